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
  double checked_cost, travel; /* the last full cost, and the sum of the sizes of the differences since */
} Walk;

bool walk_open(Walk *self, Optimizer *base);

/* Goes to a new start. */
bool walk_begin(Walk *self);

/* Tries a random move, and takes it unless it loses more than `tolerance`. */
bool walk_step(Walk *self, double tolerance);

/* Sees that the optimizer knows of the genome that the walk is at. */
bool walk_settle(Walk *self);

/* Settles, unless a limit or an error has ended the run. */
void walk_close(Walk *self);

#endif
