/* A walk from one genome to a neighbor to the next, which annealing and hill climbing share.
 *
 * Where the script scores a move by its difference alone, the walk's cost is a running sum. That is checked now and
 * then against the full fitness, and always before a genome is taken as the best. */
#ifndef SEARCHLAB_WALK_H
#define SEARCHLAB_WALK_H

#include "core/optimize/optimizer.h"

typedef struct {
  Optimizer *base;
  Population here, next; /* of one each */
  double loss;           /* of the last move that was tried */
  uint64_t steps, next_check;
  double checked_cost; /* the last that was worked out in full */
  double drift;        /* how far rounding may have taken the sum from the truth since; 0 if it has not moved */
  double largest;      /* cost or difference so far */
} Walk;

/* It lasts until the optimizer is closed. NULL when stopped. */
Walk *walk_open(Optimizer *base);

/* Goes to a new start. */
bool walk_begin(Walk *self);

/* Tries a random move, and takes it unless it loses more than `tolerance`. */
bool walk_step(Walk *self, double tolerance);

/* Sees that the optimizer knows of the genome that the walk is at. */
bool walk_confirm(Walk *self);

#endif
