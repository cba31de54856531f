/* What the candidates of an optimization look like. The built-in kinds are plain arrays of genes; the script's own are
 * packed states, which only the script can read. Shared with compiled code. */
#ifndef SEARCHLAB_GENOME_H
#define SEARCHLAB_GENOME_H

#include "core/space/state.h"

typedef enum {
  GENES_OWN,
  GENES_BITS,        /* uint8_t */
  GENES_INTEGERS,    /* int64_t */
  GENES_REALS,       /* double */
  GENES_PERMUTATION, /* uint32_t, from 1 */
} GeneKind;

typedef struct {
  GeneKind kind;
  size_t length;
  const double *low, *high; /* of each integer or real; both ends are allowed */
} Genome;

ALWAYS_INLINE size_t gene_size(GeneKind kind) { return kind == GENES_BITS ? 1 : kind == GENES_PERMUTATION ? 4 : 8; }

/* Every gene is exact as a double. */
ALWAYS_INLINE double gene_get(GeneKind kind, const void *genes, size_t at) {
  switch (kind) {
    case GENES_BITS:
      return ((const uint8_t *)genes)[at];
    case GENES_INTEGERS:
      return (double)((const int64_t *)genes)[at];
    case GENES_PERMUTATION:
      return ((const uint32_t *)genes)[at];
    default:
      return ((const double *)genes)[at];
  }
}

ALWAYS_INLINE void gene_set(GeneKind kind, void *genes, size_t at, double value) {
  switch (kind) {
    case GENES_BITS:
      ((uint8_t *)genes)[at] = (uint8_t)value;
      break;
    case GENES_INTEGERS:
      ((int64_t *)genes)[at] = (int64_t)value;
      break;
    case GENES_PERMUTATION:
      ((uint32_t *)genes)[at] = (uint32_t)value;
      break;
    default:
      ((double *)genes)[at] = value;
  }
}

/* The nearest value that an integer or a real may have. */
ALWAYS_INLINE double gene_nearest(const Genome *genome, size_t at, double value) {
  if (genome->kind == GENES_INTEGERS) value = __builtin_rint(value);
  return value > genome->high[at] ? genome->high[at] : value >= genome->low[at] ? value : genome->low[at];
}

ALWAYS_INLINE bool gene_is_within(const Genome *genome, size_t at, double value) {
  if (genome->kind == GENES_BITS) return value >= 0 && value <= 1;
  if (genome->kind == GENES_PERMUTATION) return value >= 1 && value <= (double)genome->length;
  return value >= genome->low[at] && value <= genome->high[at];
}

/* The first gene that is out of bounds or, in a permutation, a repeat; or else the length. `seen` has a byte a gene. */
ALWAYS_INLINE size_t genome_find_fault(const Genome *genome, const void *genes, uint8_t *seen) {
  bool is_permutation = genome->kind == GENES_PERMUTATION;
  if (is_permutation) __builtin_memset(seen, 0, genome->length);
  for (size_t at = 0; at < genome->length; at++) {
    if (!gene_is_within(genome, at, gene_get(genome->kind, genes, at))) return at;
    if (is_permutation && seen[((const uint32_t *)genes)[at] - 1]++) return at;
  }
  return genome->length;
}

#endif
