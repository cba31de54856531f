/* Hill climbing: take any random move that is no worse, and start again somewhere else once none has helped for long.
 */
#include "core/optimize/walk.h"

static bool climb(Walk *walk) {
  Optimizer *base = walk->base;
  for (uint64_t fruitless = 0; fruitless < base->options.patience; fruitless = walk->loss < 0 ? 0 : fruitless + 1) {
    if (!walk_step(walk, 0) || !optimizer_conclude(base, &walk->here, NAN)) return false;
  }
  return walk_settle(walk);
}

void optimize_climbing(Optimizer *self) {
  Walk walk;
  if (!walk_open(&walk, self)) return;
  bool goes_on = true;
  while (goes_on)
    goes_on = walk_begin(&walk) && optimizer_conclude(self, &walk.here, NAN) && climb(&walk) && optimizer_restart(self);
  walk_close(&walk);
}
