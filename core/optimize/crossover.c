#include <string.h>

#include "core/optimize/variation.h"

static const double SBX_INDEX = 2;
static const double BLEND_REACH = 0.5; /* beyond each parent, as a share of the distance between them */

void crossover_draw_cuts(Breeder *breeder, Crossover kind, Mating *mating) {
  size_t length = breeder->genome.length, *cuts = mating->cuts;
  if (kind == CROSSOVER_ONE_POINT || (kind == CROSSOVER_TWO_POINT && length < 3)) {
    cuts[0] = 1 + random_below(&breeder->random, length - 1);
    cuts[1] = length;
  } else if (kind == CROSSOVER_TWO_POINT) {
    chance_pair(&breeder->random, length - 1, cuts);
    cuts[0]++, cuts[1]++;
  } else {
    chance_pair(&breeder->random, length + 1, cuts);
  }
}

static void exchange_segment(const Genome *genome, const Mating *mating) {
  size_t size = gene_size(genome->kind);
  size_t start = mating->cuts[0] * size, end = mating->cuts[1] * size, whole = genome->length * size;
  for (int i = 0; i < 2; i++) {
    char *child = mating->children[i];
    const char *own = mating->parents[i], *other = mating->parents[1 - i];
    memcpy(child, own, start);
    memcpy(child + start, other + start, end - start);
    if (end < whole) memcpy(child + end, own + end, whole - end);
  }
}

/* A word at a time. A word holds eight bits, which are 0 or 1 and so need only one random bit each; or one number. */
static void exchange_at_random(Breeder *breeder, const Mating *mating) {
  const Genome *genome = &breeder->genome;
  const char *first = mating->parents[0], *second = mating->parents[1];
  size_t words = (genome->length * gene_size(genome->kind) + sizeof(Word) - 1) / sizeof(Word);
  Word coins = 0;
  for (size_t i = 0; i < words; i++, coins >>= 1) {
    if (i % 8 == 0) coins = random_bits(&breeder->random);
    Word a = 0, b = 0;
    memcpy(&a, first + i * sizeof a, sizeof a);
    memcpy(&b, second + i * sizeof b, sizeof b);
    Word difference = (a ^ b) & (genome->kind == GENES_BITS ? coins : 0 - (coins & 1));
    a ^= difference, b ^= difference;
    memcpy((char *)mating->children[0] + i * sizeof a, &a, sizeof a);
    memcpy((char *)mating->children[1] + i * sizeof b, &b, sizeof b);
  }
}

/* Where each child's gene lies on the line from the first parent's, at 0, to the second's, at 1.
 * Simulated binary crossover, by Deb and Agrawal: half the genes spread about the parents' middle, to either side. */
static void draw_sbx(Random *random, double shares[2]) {
  uint64_t coins = random_bits(random);
  double spread = -1;
  if (coins & 1) {
    spread = pow(1 - random_fraction(random), (coins & 2 ? 1 : -1) / (SBX_INDEX + 1));
    if (coins & 4) spread = -spread;
  }
  shares[0] = (1 + spread) / 2;
  shares[1] = (1 - spread) / 2;
}

/* Eshelman and Schaffer's BLX. */
static void draw_blend(Random *random, double shares[2]) {
  for (int i = 0; i < 2; i++) shares[i] = (1 + 2 * BLEND_REACH) * random_fraction(random) - BLEND_REACH;
}

static void mix_numbers(Breeder *breeder, Crossover kind, const Mating *mating) {
  const Genome *genome = &breeder->genome;
  for (size_t at = 0; at < genome->length; at++) {
    double a = gene_get(genome->kind, mating->parents[0], at), b = gene_get(genome->kind, mating->parents[1], at);
    double shares[2];
    (kind == CROSSOVER_SBX ? draw_sbx : draw_blend)(&breeder->random, shares);
    for (int i = 0; i < 2; i++) {
      double value = shares[i] == 1 ? b : a + shares[i] * (b - a);
      gene_set(genome->kind, mating->children[i], at, gene_nearest(genome, at, value));
    }
  }
}

void crossover_apply(Breeder *breeder, Crossover kind, const Mating *mating) {
  if (kind == CROSSOVER_ONE_POINT || kind == CROSSOVER_TWO_POINT) exchange_segment(&breeder->genome, mating);
  if (kind == CROSSOVER_UNIFORM) exchange_at_random(breeder, mating);
  if (kind == CROSSOVER_SBX || kind == CROSSOVER_BLEND) mix_numbers(breeder, kind, mating);
  for (int i = 0; i < 2; i++) {
    const uint32_t *own = mating->parents[i], *other = mating->parents[1 - i];
    if (kind == CROSSOVER_ORDER) tours_order(breeder, own, other, mating->cuts, mating->children[i]);
    if (kind == CROSSOVER_PMX) tours_pmx(breeder, own, other, mating->cuts, mating->children[i]);
    if (kind == CROSSOVER_EDGE) tours_edge(breeder, own, other, mating->children[i]);
  }
}
