/* The built-in ways to make genomes: at random, from one, and from two. Each keeps a genome valid, given that it suits
 * its kind, which scripts/searchlab/optimize/operators.lua sees to. */
#ifndef SEARCHLAB_VARIATION_H
#define SEARCHLAB_VARIATION_H

#include "core/optimize/chance.h"
#include "core/optimize/genome.h"

typedef struct {
  Genome genome;
  Random random;
  double step;   /* a Gaussian's deviation, as a share of the gene's range; 0 for every scale in turn */
  void *scratch; /* of SCRATCH_PER_GENE bytes for each gene and one more, in a permutation */
} Breeder;

enum { SCRATCH_PER_GENE = 32 };

typedef enum {
  MUTATION_OWN,
  MUTATION_FLIP, /* these four change one gene */
  MUTATION_RESET,
  MUTATION_GAUSSIAN,
  MUTATION_POLYNOMIAL,
  MUTATION_SWAP, /* and these the order */
  MUTATION_INVERSION,
  MUTATION_SHIFT,
  MUTATION_MIXED, /* any of those three */
  MUTATION_INSERTION,
} Mutation;

/* One mutation, decided but not yet made. */
typedef struct {
  Mutation kind;
  size_t at[2];
  double value; /* that goes to at[0], for those that have one */
} Change;

static inline bool mutation_is_per_gene(Mutation kind) { return kind >= MUTATION_FLIP && kind <= MUTATION_POLYNOMIAL; }

static inline bool mutation_has_value(Mutation kind) {
  return mutation_is_per_gene(kind) || kind == MUTATION_INSERTION;
}

void mutation_randomize(Breeder *breeder, void *genes);

/* Of a kind that is per gene. */
double mutation_new_value(Breeder *breeder, Mutation kind, const void *genes, size_t at);

Change mutation_draw(Breeder *breeder, Mutation kind, const void *genes);
void mutation_apply(const Genome *genome, const Change *change, void *genes);

/* Changes each gene at this rate, where the kind is per gene. The `count` genomes are one long string to it. */
void mutation_sprinkle(Breeder *breeder, Mutation kind, double rate, void *const *genomes, size_t count);

typedef enum {
  CROSSOVER_OWN,
  CROSSOVER_ONE_POINT,
  CROSSOVER_TWO_POINT,
  CROSSOVER_UNIFORM,
  CROSSOVER_SBX,
  CROSSOVER_BLEND,
  CROSSOVER_ORDER,
  CROSSOVER_PMX,
  CROSSOVER_EDGE,
} Crossover;

typedef struct {
  const void *parents[2];
  void *children[2];
  size_t cuts[2]; /* the genes from the first up to the second are the segment, for those that have one */
} Mating;

void crossover_draw_cuts(Breeder *breeder, Crossover kind, Mating *mating);
void crossover_apply(Breeder *breeder, Crossover kind, const Mating *mating);

/* For crossover.c: one child of two permutations. */
void tours_order(Breeder *breeder, const uint32_t *first, const uint32_t *second, const size_t cuts[2],
                 uint32_t *child);
void tours_pmx(Breeder *breeder, const uint32_t *first, const uint32_t *second, const size_t cuts[2], uint32_t *child);
void tours_edge(Breeder *breeder, const uint32_t *first, const uint32_t *second, uint32_t *child);

#endif
