/* math.random, draw for draw as in Lua's lmathlib.c. */
#ifndef SEARCHLAB_PRELUDE_RANDOM_H
#define SEARCHLAB_PRELUDE_RANDOM_H

#include "bindings/native/machine.h"

/* The generator, noted as it was before the operation's first draw, for the sake of a replay. */
ALWAYS_INLINE Random *generator(Machine *m) {
  if (!m->has_drawn) m->random_before = *m->random;
  m->has_drawn = true;
  return m->random;
}

/* Both ends are allowed, and `low` is not above `high`. */
ALWAYS_INLINE int64_t random_between(Random *random, int64_t low, int64_t high) {
  uint64_t span = (uint64_t)high - (uint64_t)low, mask = span ? ~(uint64_t)0 >> __builtin_clzll(span) : 0;
  uint64_t drawn = random_bits(random) & mask;
  while (drawn > span) drawn = random_bits(random) & mask;
  return (int64_t)(drawn + (uint64_t)low);
}

#endif
