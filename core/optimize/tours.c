/* The crossovers of permutations. Their genes are called cities here, and count from 1. */
#include <string.h>

#include "core/optimize/variation.h"

/* Davis's: the first parent's segment stays, and the other cities follow it in the second parent's order. */
void tours_order(Breeder *breeder, const uint32_t *first, const uint32_t *second, const size_t cuts[2],
                 uint32_t *child) {
  size_t length = breeder->genome.length;
  bool *is_taken = memset(breeder->scratch, 0, length + 1);
  for (size_t at = cuts[0]; at < cuts[1]; at++) is_taken[child[at] = first[at]] = true;
  for (size_t count = 0, from = cuts[1], to = cuts[1]; count < length; count++, from++) {
    if (from == length) from = 0;
    if (to == length) to = 0;
    if (!is_taken[second[from]]) child[to++] = second[from];
  }
}

/* Goldberg and Lingle's: the first parent, with the second's segment swapped into place. */
void tours_pmx(Breeder *breeder, const uint32_t *first, const uint32_t *second, const size_t cuts[2], uint32_t *child) {
  uint32_t *place = breeder->scratch;
  for (uint32_t at = 0; at < breeder->genome.length; at++) place[child[at] = first[at]] = at;
  for (size_t at = cuts[0]; at < cuts[1]; at++) {
    uint32_t wanted = second[at], displaced = child[at];
    child[place[displaced] = place[wanted]] = displaced;
    child[at] = wanted;
  }
}

typedef struct {
  uint32_t neighbors[4]; /* in either parent, and not yet visited */
  uint32_t count;
  uint32_t place; /* in the child, whose end holds the cities that are left */
} City;

_Static_assert(sizeof(City) <= SCRATCH_PER_GENE, "the scratch memory has a City for each gene");

static void join_to(City *city, uint32_t neighbor) {
  for (uint32_t i = 0; i < city->count; i++) {
    if (city->neighbors[i] == neighbor) return;
  }
  city->neighbors[city->count++] = neighbor;
}

static void part_from(City *city, uint32_t neighbor) {
  for (uint32_t i = 0; i < city->count; i++) {
    if (city->neighbors[i] == neighbor) city->neighbors[i] = city->neighbors[--city->count];
  }
}

/* The neighbor that has the fewest of its own, or 0. Ties go by chance. */
static uint32_t loneliest_neighbor(Random *random, const City *cities, const City *city) {
  uint32_t best = 0, ties = 0;
  for (uint32_t i = 0; i < city->count; i++) {
    uint32_t neighbor = city->neighbors[i];
    if (best && cities[neighbor].count > cities[best].count) continue;
    ties = best && cities[neighbor].count == cities[best].count ? ties + 1 : 1;
    if (ties == 1 || random_below(random, ties) == 0) best = neighbor;
  }
  return best;
}

/* Whitley's edge recombination: a walk along the edges of both parents, which jumps only from a dead end. */
void tours_edge(Breeder *breeder, const uint32_t *first, const uint32_t *second, uint32_t *child) {
  uint32_t length = (uint32_t)breeder->genome.length;
  City *cities = breeder->scratch;
  for (uint32_t at = 0; at < length; at++) cities[child[at] = first[at]] = (City){.place = at};
  for (uint32_t at = 0; at < length && length > 1; at++) {
    uint32_t after = at + 1 < length ? at + 1 : 0;
    join_to(&cities[first[at]], first[after]);
    join_to(&cities[first[after]], first[at]);
    join_to(&cities[second[at]], second[after]);
    join_to(&cities[second[after]], second[at]);
  }
  for (uint32_t at = 0; at + 1 < length; at++) {
    const City *city = &cities[child[at]];
    for (uint32_t i = 0; i < city->count; i++) part_from(&cities[city->neighbors[i]], child[at]);
    uint32_t next = loneliest_neighbor(&breeder->random, cities, city), displaced = child[at + 1];
    if (!next) next = child[at + 1 + random_below(&breeder->random, length - at - 1)];
    child[cities[displaced].place = cities[next].place] = displaced;
    child[at + 1] = next;
  }
}
