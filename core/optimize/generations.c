/* What happens after each generation: the history, the watcher, and the reasons to stop. */
#include "core/optimize/optimizer.h"
#include "core/support/machine.h"

/* The history is halved whenever it is full, so a run of any length leaves one of the same size. */
static void record(Optimizer *self) {
  if (self->generation & (self->history_stride - 1)) return;
  if (self->history_count == MOST_MILESTONES) {
    self->history_count /= 2;
    self->history_stride *= 2;
    for (size_t i = 1; i < self->history_count; i++) self->history[i] = self->history[2 * i];
  }
  self->history[self->history_count++] = self->latest;
}

static bool has_stalled(Optimizer *self) {
  double mark = self->options.stalls_on_mean ? self->latest.mean : self->latest.best_ever;
  if (mark < self->stall_mark) self->stall_mark = mark, self->last_gain = self->generation;
  return self->generation - self->last_gain >= self->options.stall;
}

bool optimizer_conclude(Optimizer *self, const Population *population, double knob) {
  double best = INFINITY, sum = 0;
  for (size_t i = 0; i < population->count; i++) {
    best = population->costs[i] < best ? population->costs[i] : best;
    sum += population->costs[i];
  }
  double best_ever = best < self->best_cost ? best : self->best_cost;
  double mean = isnan(sum) ? INFINITY : sum / (double)population->count;
  self->latest = (Milestone){self->generation, self->evaluations, best_ever, best, mean, knob};
  record(self);

  bool may_go_on = !self->watch || self->watch(self->space->context, population);
  if (self->space->budget->stop) return false;
  if (optimizer_meets_target(self, self->best_cost)) return optimizer_end(self, ENDING_TARGET);
  if (!may_go_on) return optimizer_end(self, ENDING_WATCHER);
  if (self->generation >= self->options.generations) return optimizer_end(self, ENDING_GENERATIONS);
  if (self->evaluations >= self->options.evaluations) return optimizer_end(self, ENDING_EVALUATIONS);
  if (has_stalled(self)) return optimizer_end(self, ENDING_STALL);
  self->generation++;
  return true;
}

double optimizer_progress(const Optimizer *self) {
  const OptimizerOptions *options = &self->options;
  if (options->generations == UINT64_MAX && options->evaluations == UINT64_MAX) {
    return (machine_seconds() - self->space->budget->started) / self->space->budget->limits.seconds;
  }
  return fmax((double)self->generation / (double)options->generations,
              (double)self->evaluations / (double)options->evaluations);
}
