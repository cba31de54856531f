/* The distributions that optimizers draw from. */
#ifndef SEARCHLAB_CHANCE_H
#define SEARCHLAB_CHANCE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "core/support/random.h"

static inline bool chance_happens(Random *random, double probability) { return random_fraction(random) < probability; }

/* With mean 1. */
static inline double chance_exponential(Random *random) { return -log(1 - random_fraction(random)); }

/* With mean 0 and deviation 1, by Box and Muller's method. */
static inline double chance_normal(Random *random) {
  double radius = sqrt(2 * chance_exponential(random));
  return radius * cos(2 * M_PI * random_fraction(random));
}

static inline double chance_cauchy(Random *random) { return tan(M_PI * (random_fraction(random) - 0.5)); }

/* Below `count`, which is at least 2, and not `taken`. */
static inline size_t chance_other(Random *random, size_t count, size_t taken) {
  size_t other = random_below(random, count - 1);
  return other + (other >= taken);
}

/* Two different numbers below `count`, the lower first; both 0 if there are not two. */
static inline void chance_pair(Random *random, size_t count, size_t pair[2]) {
  size_t one = random_below(random, count), other = count > 1 ? chance_other(random, count, one) : one;
  pair[0] = one < other ? one : other;
  pair[1] = one < other ? other : one;
}

static inline void chance_shuffle(Random *random, uint32_t *items, size_t count) {
  for (; count > 1; count--) {
    size_t at = random_below(random, count);
    uint32_t last = items[count - 1];
    items[count - 1] = items[at];
    items[at] = last;
  }
}

#endif
