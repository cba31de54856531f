/* The built-in ways to choose parents. They go by cost: the fitness, or minus it where more is better. */
#ifndef SEARCHLAB_SELECTION_H
#define SEARCHLAB_SELECTION_H

#include "core/optimize/chance.h"

typedef enum {
  SELECTION_OWN,
  SELECTION_TOURNAMENT,
  SELECTION_ROULETTE,
  SELECTION_UNIVERSAL,
  SELECTION_RANK,
  SELECTION_EVERYONE,
} Selection;

typedef struct {
  double cost;
  uint32_t member;
} Ranked;

typedef struct {
  Selection kind;
  size_t tournament_size;
  bool maximizes;
  size_t population;
  double *wheel; /* scratch memory, with a place for each member */
  Ranked *ranking;
} Selector;

/* Starts `ranking`, which has room for all, with the `wanted` lowest of sign * cost; ties in the members' order. */
void selection_best(const double *costs, size_t count, double sign, Ranked *ranking, size_t wanted);

void selection_pick(const Selector *selector, Random *random, const double *costs, uint32_t *picks, size_t count);

#endif
