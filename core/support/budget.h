/* A budget holds a run's limits and decides when it must stop.
 * The first reason to stop is final: whoever sees a failure only has to return. */
#ifndef SEARCHLAB_BUDGET_H
#define SEARCHLAB_BUDGET_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/support/inline.h"

typedef enum {
  STOP_NONE,
  STOP_SECONDS,
  STOP_EXPANDED,
  STOP_EVALUATIONS,
  STOP_MEMORY,
  STOP_INTERRUPT,
  STOP_ERROR, /* a callback failed; the space knows why */
} StopReason;

typedef struct {
  double seconds;       /* INFINITY for no limit */
  uint64_t expanded;    /* UINT64_MAX for no limit */
  uint64_t evaluations; /* likewise; in a path search, each child generated is one */
  size_t memory;        /* bytes; 0 for a safe share of what is free */
} Limits;

typedef struct Budget {
  Limits limits;
  bool has_given_memory; /* rather than the default, which varies with the machine */
  StopReason stop;
  double started;
  size_t memory_used, memory_peak;

  const volatile sig_atomic_t *interrupt; /* optional: stops the run once it is set */
  struct Budget *outer;                   /* optional: the run that this one is nested in, whose limits hold too */
  const uint64_t *expanded;               /* the run's count; needed only for nesting */
  unsigned holds;                         /* while there are any, its clock stands still */
  double held_since;
  bool is_setting_up; /* for the outer run, whose expansions these are therefore not */
  bool is_cramped;    /* the outer one refused its last request for memory, and so must stop if it does */
  uint64_t own_limit, expanded_when_nested;
  void (*report)(void *reader); /* optional: called a few times a second */
  void *reader;

  uint64_t pause_expanded; /* a run that goes a little at a time pauses at this count, */
  double pause_time;       /* or at this time */

  uint64_t ticks, next_review, review_stride;
  double last_review, last_report;
} Budget;

Budget budget_start(Limits limits);

/* Always returns false, so that `return budget_stop(...)` reads as the failure that it is. */
bool budget_stop(Budget *budget, StopReason reason);

/* Looks at the clock and the interrupt. False once the run must stop. */
bool budget_poll(Budget *budget);

/* The time between a hold and its release counts against no limit, here or in the outer runs. `budget` may be NULL. */
void budget_hold_clock(Budget *budget, bool is_held);

bool budget_review(Budget *budget, uint64_t expanded, uint64_t generated);

/* Whether one more state may be expanded. Nearly always a single comparison. */
static inline bool budget_allows(Budget *budget, uint64_t expanded, uint64_t generated) {
  return LIKELY(expanded < budget->next_review) || budget_review(budget, expanded, generated);
}

bool budget_review_ticks(Budget *budget);

/* As budget_allows, for work that is not an expansion. */
static inline bool budget_ticks(Budget *budget) {
  return LIKELY(++budget->ticks < budget->next_review) || budget_review_ticks(budget);
}

bool budget_is_pause_due(const Budget *budget, uint64_t expanded);

/* Whether to hand control back between two expansions. Unlike a stop, a pause can be taken up again. */
static inline bool budget_pauses(const Budget *budget, uint64_t expanded) {
  return UNLIKELY(expanded >= budget->next_review) && budget_is_pause_due(budget, expanded);
}

void budget_set_pause(Budget *budget, uint64_t expanded, double time);

/* Makes the run count against `outer`, with all that it holds and the expansions that it goes on to make; or,
 * with NULL, against nothing. It is nested in one at a time. */
void budget_nest(Budget *budget, Budget *outer);

bool budget_has_room(Budget *budget, size_t bytes);
void budget_charge(Budget *budget, size_t bytes);
void budget_refund(Budget *budget, size_t bytes);

#endif
