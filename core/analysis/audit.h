/* Holds a script's heuristics and claims against an atlas whose costs are known. `h` has a number for each state. */
#ifndef SEARCHLAB_AUDIT_H
#define SEARCHLAB_AUDIT_H

#include <math.h>

#include "core/analysis/atlas.h"

/* A counterexample, unless `state` is NO_STATE: a state, and perhaps a second one and the cost of a move between them.
 */
typedef struct {
  StateId state, other;
  double cost;
} Finding;

#define NO_FINDING ((Finding){NO_STATE, NO_STATE, NAN})

/* Beyond what rounding may explain. Never by as much as 1, so whole numbers are compared exactly. */
static inline bool exceeds(double value, double bound) {
  return value > bound + fmin(1e-14 + 1e-9 * fabs(bound), 0.25);
}

/* Of those, the one that is nearest to a goal. */
Finding audit_overestimate(const Atlas *atlas, const double *h);

/* A move over which h falls by more than its cost; or, with no `other`, a goal at which h is not 0. */
Finding audit_inconsistency(const Atlas *atlas, const double *h);

/* Whether `h` is above `rival` anywhere. */
bool audit_is_ever_above(const Atlas *atlas, const double *h, const double *rival);

typedef struct {
  uint64_t states;
  double h, cost, share; /* sums; the share is h over the cost */
} Band;

/* Band i is for the states whose cost is above i * width, and at most (i + 1) * width and `reach`. */
void audit_informedness(const Atlas *atlas, const double *h, double reach, double width, Band *bands, size_t count);

/* In a part of a space that is reversible, the costs up to this are the least. */
double audit_exact_reach(const Atlas *atlas);

/* claims.c. Each may find that the budget has stopped. */

/* A move from `state` to `other` that cannot be undone at its cost. */
Finding audit_reversibility(Atlas *atlas);

/* A move from `other` to `state` that is not among the predecessors of `state`; or, if `*is_invented`, one that is
 * there but cannot be made. That may be from a new state, which is added to the store and has no cost. */
Finding audit_predecessors(Atlas *atlas, bool *is_invented);

/* Two states of one class that differ in being a goal, in their true cost, or in the classes that they lead to. The
 * atlas keeps the states of a class apart. */
Finding audit_classes(Atlas *atlas, bool are_costs_exact);

#endif
