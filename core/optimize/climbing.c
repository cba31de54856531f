/* Hill climbing: take any random move that is no worse, and start again somewhere else once none has helped for long.
 */
#include "core/optimize/walk.h"

static bool climb(Walk *walk) {
  Optimizer *base = walk->base;
  double record = *walk->here.costs;
  for (uint64_t fruitless = 0; fruitless < base->options.patience;) {
    if (!walk_step(walk, 0) || !optimizer_conclude(base, &walk->here, NAN)) return false;
    fruitless = *walk->here.costs < record ? 0 : fruitless + 1;
    record = fmin(record, *walk->here.costs);
  }
  return walk_confirm(walk);
}

void optimize_climbing(Optimizer *self) {
  Walk *walk = walk_open(self);
  bool goes_on = walk != NULL;
  while (goes_on) {
    goes_on = walk_begin(walk) && optimizer_conclude(self, &walk->here, NAN) && climb(walk) && optimizer_restart(self);
  }
}
