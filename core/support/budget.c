#include "core/support/budget.h"

#include <math.h>

#include "core/support/machine.h"

static const double REVIEW_SECONDS = 0.001;
static const double REPORT_SECONDS = 0.2;
static const uint64_t LONGEST_STRIDE = 4096;
static const size_t SURELY_FREE = (size_t)4 << 20; /* runs below this never pay for asking the system */

Budget budget_start(Limits limits) {
  double now = machine_seconds();
  return (Budget){.limits = limits,
                  .has_given_memory = limits.memory != 0,
                  .started = now,
                  .last_review = now,
                  .last_report = now,
                  .review_stride = 1,
                  .pause_expanded = UINT64_MAX,
                  .pause_time = INFINITY};
}

bool budget_stop(Budget *budget, StopReason reason) {
  if (!budget->stop) budget->stop = reason;
  budget->next_review = 0;
  return false;
}

bool budget_poll(Budget *budget) {
  if (budget->stop) return false;
  if (budget->outer && !budget_poll(budget->outer)) return budget_stop(budget, budget->outer->stop);
  if (budget->interrupt && *budget->interrupt) return budget_stop(budget, STOP_INTERRUPT);
  double now = machine_seconds();
  if (!budget->holds && now - budget->started >= budget->limits.seconds) return budget_stop(budget, STOP_SECONDS);
  if (budget->report && now - budget->last_report >= REPORT_SECONDS) {
    budget->last_report = now;
    budget->report(budget->reader);
  }
  return !budget->stop;
}

void budget_hold_clock(Budget *budget, bool is_held) {
  double now = machine_seconds();
  for (; budget; budget = budget->outer) {
    if (is_held && budget->holds++ == 0) budget->held_since = now;
    if (!is_held && budget->holds && --budget->holds == 0) budget->started += now - budget->held_since;
  }
}

/* The stride follows the cost of an expansion, so that slow callbacks do not delay the clock. */
static void adjust_stride(Budget *budget) {
  double now = machine_seconds();
  if (now - budget->last_review > REVIEW_SECONDS) {
    budget->review_stride = budget->review_stride / 4 + 1;
  } else if (budget->review_stride < LONGEST_STRIDE) {
    budget->review_stride *= 2;
  }
  budget->last_review = now;
}

bool budget_review_ticks(Budget *budget) {
  if (!budget_poll(budget)) return false;
  adjust_stride(budget);
  budget->next_review = budget->ticks + budget->review_stride;
  return true;
}

bool budget_review(Budget *budget, uint64_t expanded, uint64_t generated) {
  if (expanded >= budget->limits.expanded) return budget_stop(budget, STOP_EXPANDED);
  if (generated >= budget->limits.evaluations) return budget_stop(budget, STOP_EVALUATIONS);
  if (!budget_poll(budget)) return false;
  adjust_stride(budget);
  uint64_t next = expanded + (budget->limits.evaluations == UINT64_MAX ? budget->review_stride : 1);
  if (budget->limits.expanded < next) next = budget->limits.expanded;
  budget->next_review = budget->pause_expanded < next ? budget->pause_expanded : next;
  return true;
}

bool budget_is_pause_due(const Budget *budget, uint64_t expanded) {
  if (budget->stop) return false;
  return expanded >= budget->pause_expanded ||
         (isfinite(budget->pause_time) && machine_seconds() >= budget->pause_time);
}

void budget_set_pause(Budget *budget, uint64_t expanded, double time) {
  budget->pause_expanded = expanded;
  budget->pause_time = time;
  budget->next_review = 0;
}

static void leave_outer(Budget *budget) {
  Budget *outer = budget->outer;
  budget_refund(outer, budget->memory_used);
  bool is_outers_limit = budget->is_setting_up || budget->is_cramped;
  if (is_outers_limit && budget->stop == STOP_MEMORY) budget_stop(outer, STOP_MEMORY);
  budget->is_cramped = false;
  if (outer->limits.expanded == UINT64_MAX || budget->is_setting_up) return;
  uint64_t spent = *budget->expanded - budget->expanded_when_nested;
  if (budget->stop == STOP_EXPANDED && *budget->expanded < budget->own_limit) budget_stop(outer, STOP_EXPANDED);
  outer->limits.expanded -= spent < outer->limits.expanded ? spent : outer->limits.expanded;
  outer->next_review = 0;
  budget->limits.expanded = budget->own_limit;
}

void budget_nest(Budget *budget, Budget *outer) {
  if (budget->outer) leave_outer(budget);
  budget->outer = outer;
  budget_charge(outer, budget->memory_used);
  if (!outer || outer->limits.expanded == UINT64_MAX || budget->is_setting_up) return;
  uint64_t left = outer->limits.expanded > *outer->expanded ? outer->limits.expanded - *outer->expanded : 0;
  budget->own_limit = budget->limits.expanded;
  budget->expanded_when_nested = *budget->expanded;
  if (*budget->expanded + left < budget->limits.expanded) budget->limits.expanded = *budget->expanded + left;
  budget->next_review = 0;
}

bool budget_has_room(Budget *budget, size_t bytes) {
  bool is_cramped = budget->outer && !budget_has_room(budget->outer, bytes);
  if (!budget->stop) budget->is_cramped = is_cramped;
  if (is_cramped) return false;
  if (!budget->limits.memory) {
    if (budget->memory_used <= SURELY_FREE && bytes <= SURELY_FREE - budget->memory_used) return true;
    budget->limits.memory = budget->memory_used + machine_free_memory() / 5 * 4;
  }
  return budget->memory_used <= budget->limits.memory && bytes <= budget->limits.memory - budget->memory_used;
}

void budget_charge(Budget *budget, size_t bytes) {
  for (; budget; budget = budget->outer) {
    budget->memory_used += bytes;
    if (budget->memory_used > budget->memory_peak) budget->memory_peak = budget->memory_used;
  }
}

void budget_refund(Budget *budget, size_t bytes) {
  for (; budget; budget = budget->outer) budget->memory_used -= bytes;
}
