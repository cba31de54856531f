/* Simulated annealing: take a random move that is no worse, or else with probability exp(-loss / T), while T falls.
 *
 * Unless it is told the temperatures, it first climbs for a little, to see how large the differences between neighbors
 * are. It starts where a usual loss is often taken, and ends where the smallest hardly ever are. */
#include <stdlib.h>

#include "core/optimize/walk.h"

enum { MOST_SAMPLES = 1000, LEAST_SAMPLES = 10, STAGES = 2000, LONGEST_STAGE = 256 };

static const double SAMPLING_SHARE = 0.05; /* of the run, at most */
static const double FIRST_PER_MEDIAN = 0.5, LAST_PER_SMALL = 0.1, SMALL_QUANTILE = 0.01;

typedef struct {
  Walk *walk;
  double first, last; /* temperatures */
  double began;       /* the progress at which cooling did */
} Annealing;

static int compare_numbers(const void *one, const void *other) {
  double a = *(const double *)one, b = *(const double *)other;
  return (a > b) - (a < b);
}

static bool find_temperatures(Annealing *self) {
  Optimizer *base = self->walk->base;
  double *sizes = optimizer_allocate(base, MOST_SAMPLES, sizeof *sizes);
  size_t count = 0;
  bool climbs = isnan(self->first);
  if (!sizes) return false;
  while (climbs && count < MOST_SAMPLES &&
         optimizer_progress(base) < SAMPLING_SHARE * (count < LEAST_SAMPLES ? 4 : 1)) {
    if (!walk_step(self->walk, 0) || !optimizer_conclude(base, &self->walk->here, 0)) return false;
    double size = fabs(self->walk->loss);
    if (size > 0 && isfinite(size)) sizes[count++] = size;
  }
  qsort(sizes, count, sizeof *sizes, compare_numbers);
  if (climbs) self->first = count ? FIRST_PER_MEDIAN * sizes[count / 2] : 1;
  double small = count ? LAST_PER_SMALL * sizes[(size_t)(SMALL_QUANTILE * (double)count)] : self->first / 1000;
  if (isnan(self->last)) self->last = fmin(small, self->first);
  self->began = optimizer_progress(base);
  return true;
}

/* `share` of the cooling is done, in `steps`. NaN when stopped. */
static double temperature_at(const Annealing *self, double share, uint64_t steps) {
  Optimizer *base = self->walk->base;
  double first = self->first, last = self->last;
  Task task = {TASK_COOL, .numbers = {share, first, last}};
  if (base->options.cooling == COOLING_OWN) return optimizer_perform(base, &task) ? task.answer : NAN;
  if (base->options.cooling == COOLING_FACTOR) return first * pow(base->options.cooling_factor, (double)steps);
  if (base->options.cooling == COOLING_LINEAR || first == 0) return first + share * (last - first);
  double ratio = first / fmax(last, first * 1e-30);
  if (base->options.cooling == COOLING_RECIPROCAL) return first / (1 + share * (ratio - 1));
  if (base->options.cooling == COOLING_LOGARITHMIC) return first / (1 + log1p(share * (M_E - 1)) * (ratio - 1));
  return first / pow(ratio, share);
}

/* The temperature is worked out again after each stage, whose length grows with the run's. */
static void cool(Annealing *self) {
  Optimizer *base = self->walk->base;
  double temperature = 0;
  for (uint64_t steps = 0, next_stage = 0;; steps++) {
    if (steps == next_stage) {
      double share = (optimizer_progress(base) - self->began) / (1 - self->began);
      temperature = temperature_at(self, share < 1 ? share : 1, steps);
      if (isnan(temperature)) return;
      next_stage += 1 + (steps / STAGES < LONGEST_STAGE ? steps / STAGES : LONGEST_STAGE);
    }
    if (!walk_step(self->walk, temperature * chance_exponential(&base->breeder.random))) return;
    if (!optimizer_conclude(base, &self->walk->here, temperature)) return;
  }
}

void optimize_annealing(Optimizer *self) {
  Walk *walk = walk_open(self);
  Annealing annealing = {walk, self->options.temperatures[0], .last = self->options.temperatures[1]};
  if (!walk || !walk_begin(walk) || !optimizer_conclude(self, &walk->here, NAN)) return;
  if (find_temperatures(&annealing)) cool(&annealing);
}
