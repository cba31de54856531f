/* Random numbers: xoshiro256**, by Blackman and Vigna. It is Lua's generator too, and with the same state, so compiled
 * code can carry on Lua's stream. */
#ifndef SEARCHLAB_RANDOM_H
#define SEARCHLAB_RANDOM_H

#include <stdint.h>

#include "core/support/inline.h"

typedef struct {
  uint64_t words[4];
} Random;

/* SplitMix64: a lesser generator, whose streams are unrelated even where their seeds are close. */
ALWAYS_INLINE uint64_t random_split(uint64_t *state) {
  uint64_t mixed = *state += 0x9E3779B97F4A7C15U;
  mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9U;
  mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EBU;
  return mixed ^ mixed >> 31;
}

ALWAYS_INLINE Random random_from_seed(uint64_t seed) {
  Random random;
  for (int i = 0; i < 4; i++) random.words[i] = random_split(&seed);
  return random;
}

ALWAYS_INLINE uint64_t rotate_left(uint64_t bits, int by) { return bits << by | bits >> (64 - by); }

ALWAYS_INLINE uint64_t random_bits(Random *random) {
  uint64_t *words = random->words;
  uint64_t a = words[0], b = words[1], c = words[2] ^ a, d = words[3] ^ b;
  *random = (Random){{a ^ d, b ^ c, c ^ b << 17, rotate_left(d, 45)}};
  return rotate_left(b * 5, 7) * 9;
}

/* At least 0, and below 1. */
ALWAYS_INLINE double random_fraction(Random *random) { return (double)(int64_t)(random_bits(random) >> 11) * 0x1p-53; }

ALWAYS_INLINE uint64_t random_below(Random *random, uint64_t count) {
  return (uint64_t)((unsigned __int128)random_bits(random) * count >> 64);
}

#endif
