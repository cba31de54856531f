#include <string.h>

#include "core/optimize/variation.h"

static const double POLYNOMIAL_INDEX = 20;

/* The scales that a Gaussian takes in turn, as shares of the range. Half are coarse, to get from one valley to the
 * next; the others go as fine as this, to find the bottom. */
static const double COARSEST = 0.5, LEAST_COARSE = 0.02, FINEST = 1e-7;

static double any_value(Breeder *breeder, size_t at) {
  const Genome *genome = &breeder->genome;
  double low = genome->low[at], range = genome->high[at] - low;
  if (genome->kind == GENES_INTEGERS) return low + (double)random_below(&breeder->random, (uint64_t)range + 1);
  return gene_nearest(genome, at, low + range * random_fraction(&breeder->random));
}

void mutation_randomize(Breeder *breeder, void *genes) {
  GeneKind kind = breeder->genome.kind;
  for (size_t at = 0; at < breeder->genome.length; at++) {
    double value = kind == GENES_PERMUTATION ? (double)at + 1
                   : kind == GENES_BITS      ? (double)random_below(&breeder->random, 2)
                                             : any_value(breeder, at);
    gene_set(kind, genes, at, value);
  }
  if (kind == GENES_PERMUTATION) chance_shuffle(&breeder->random, genes, breeder->genome.length);
}

static double reset_value(Breeder *breeder, size_t at, double old) {
  const Genome *genome = &breeder->genome;
  double low = genome->low[at], range = genome->high[at] - low;
  if (genome->kind == GENES_REALS || range == 0) return any_value(breeder, at);
  return low + (double)chance_other(&breeder->random, (size_t)range + 1, (size_t)(old - low));
}

static double gaussian_share(Breeder *breeder, double range) {
  Random *random = &breeder->random;
  double deviation = breeder->step;
  if (deviation == 0) {
    double finest = breeder->genome.kind == GENES_INTEGERS ? fmin(COARSEST / range, COARSEST) : FINEST;
    if (chance_happens(random, 0.5)) finest = fmax(finest, LEAST_COARSE);
    deviation = COARSEST * pow(finest / COARSEST, random_fraction(random));
  }
  return deviation * chance_normal(random);
}

/* Deb and Goyal's. */
static double polynomial_share(Random *random) {
  double size = 1 - pow(random_fraction(random), 1 / (POLYNOMIAL_INDEX + 1));
  return chance_happens(random, 0.5) ? size : -size;
}

static double nearby_value(Breeder *breeder, Mutation kind, size_t at, double old) {
  const Genome *genome = &breeder->genome;
  double range = genome->high[at] - genome->low[at];
  double step =
      range * (kind == MUTATION_GAUSSIAN ? gaussian_share(breeder, range) : polynomial_share(&breeder->random));
  if (genome->kind == GENES_INTEGERS && fabs(step) < 1) step = copysign(1, step);
  double value = gene_nearest(genome, at, old + step);
  return value != old ? value : gene_nearest(genome, at, old - step);
}

double mutation_new_value(Breeder *breeder, Mutation kind, const void *genes, size_t at) {
  double old = gene_get(breeder->genome.kind, genes, at);
  if (breeder->genome.kind == GENES_BITS) return 1 - old;
  return kind == MUTATION_RESET ? reset_value(breeder, at, old) : nearby_value(breeder, kind, at, old);
}

Change mutation_draw(Breeder *breeder, Mutation kind, const void *genes) {
  Random *random = &breeder->random;
  size_t length = breeder->genome.length;
  Change change = {.kind = kind == MUTATION_MIXED ? MUTATION_SWAP + (Mutation)random_below(random, 3) : kind};
  if (change.kind == MUTATION_SWAP || change.kind == MUTATION_INVERSION) {
    chance_pair(random, length, change.at);
    return change;
  }
  change.at[0] = random_below(random, length);
  if (mutation_is_per_gene(kind)) change.value = mutation_new_value(breeder, kind, genes, change.at[0]);
  if (kind == MUTATION_INSERTION) change.value = (double)random_below(random, length) + 1;
  if (change.kind == MUTATION_SHIFT && length > 1) change.at[1] = chance_other(random, length, change.at[0]);
  return change;
}

ALWAYS_INLINE void swap(char *genes, size_t size, size_t one, size_t other) {
  uint64_t first = 0, second = 0;
  memcpy(&first, genes + one * size, size);
  memcpy(&second, genes + other * size, size);
  memcpy(genes + one * size, &second, size);
  memcpy(genes + other * size, &first, size);
}

ALWAYS_INLINE void invert(char *genes, size_t size, size_t first, size_t last) {
  for (; first < last; first++, last--) swap(genes, size, first, last);
}

static void shift(char *genes, size_t size, size_t from, size_t to) {
  uint64_t gene = 0;
  memcpy(&gene, genes + from * size, size);
  if (from < to) memmove(genes + from * size, genes + (from + 1) * size, (to - from) * size);
  if (to < from) memmove(genes + (to + 1) * size, genes + to * size, (from - to) * size);
  memcpy(genes + to * size, &gene, size);
}

/* The city takes the position, the one that was there goes to the end, and the city's old place closes up. */
static void insert(uint32_t *tour, size_t length, size_t position, uint32_t city) {
  size_t old_place = 0;
  while (tour[old_place] != city) old_place++;
  if (old_place == position) return;
  swap((char *)tour, sizeof *tour, position, old_place);
  shift((char *)tour, sizeof *tour, old_place, length - 1);
}

void mutation_apply(const Genome *genome, const Change *change, void *genes) {
  size_t size = gene_size(genome->kind), first = change->at[0], second = change->at[1];
  switch (change->kind) {
    case MUTATION_SWAP:
      swap(genes, size, first, second);
      break;
    case MUTATION_INVERSION:
      size == sizeof(uint32_t) ? invert(genes, sizeof(uint32_t), first, second) : invert(genes, size, first, second);
      break;
    case MUTATION_SHIFT:
      shift(genes, size, first, second);
      break;
    case MUTATION_INSERTION:
      insert(genes, genome->length, first, (uint32_t)change->value);
      break;
    default:
      gene_set(genome->kind, genes, first, change->value);
  }
}

/* It draws the gaps between changes, so its time goes with their number rather than with the length. */
void mutation_sprinkle(Breeder *breeder, Mutation kind, double rate, void *const *genomes, size_t count) {
  if (rate == 0) return;
  const Genome *genome = &breeder->genome;
  double scale = -1 / log1p(-rate), total = (double)(count * genome->length);
  for (size_t which = 0, at = 0;; at++) {
    double gap = chance_exponential(&breeder->random) * scale;
    if (!(gap < total)) return;
    at += (size_t)(int64_t)gap;
    which += at / genome->length;
    at %= genome->length;
    if (which >= count) return;
    gene_set(genome->kind, genomes[which], at, mutation_new_value(breeder, kind, genomes[which], at));
  }
}
