/* An atlas is a space, or a part of one, held as a graph: from which each state's true remaining cost is worked out.
 *
 * In a part, some states are known but not expanded. Its costs are then those of real paths, but may not be the least.
 * Every function that returns a bool returns false when the budget has stopped. */
#ifndef SEARCHLAB_ATLAS_H
#define SEARCHLAB_ATLAS_H

#include "core/space/counters.h"
#include "core/space/store.h"

/* Some edges of each state: the ids at their other ends, and their costs unless those are all 1. */
typedef struct {
  Buffer spans, ends, costs;
  size_t count;
} Edges;

typedef struct {
  uint32_t first, end;
} Span;

enum { ATLAS_GOAL = 1, ATLAS_EXPANDED = 2 };

typedef struct {
  Space *space;
  Counters *counters;
  bool has_costs;
  Store store;
  Buffer marks; /* a byte a state */
  Edges out, in;
  StateId next;         /* the states before it are expanded */
  Buffer costs, toward; /* the cost to a goal, and the next state on the way */
} Atlas;

void atlas_open(Atlas *atlas, Space *space, StoreKind kind, bool has_costs, Counters *counters);
void atlas_close(Atlas *atlas);

/* NO_STATE when stopped. */
StateId atlas_add(Atlas *atlas, const Word *state);

bool atlas_expand(Atlas *atlas, StateId id);

/* Expands breadth-first until nothing is left, or there are so many states, or the clock reads `deadline`. */
bool atlas_spread(Atlas *atlas, size_t most_states, double deadline, bool follows_predecessors);

/* Expands the states along a random walk. */
bool atlas_wander(Atlas *atlas, StateId from, size_t steps, uint64_t *dice);

/* Once nothing more is to be expanded: fills in `in`, `costs` and `toward`. */
bool atlas_find_costs(Atlas *atlas);

/* The cheapest paths from a state to their first goal; infinitely many round a loop of no cost. NaN when stopped. */
double atlas_count_solutions(const Atlas *atlas, StateId from);

/* A copy, good until the next call or expansion. NULL when stopped. */
const Word *atlas_state(Atlas *atlas, StateId id);

static inline size_t atlas_size(const Atlas *atlas) { return atlas->store.states.count; }

static inline bool atlas_is(const Atlas *atlas, StateId id, int mark) {
  return ((const uint8_t *)atlas->marks.data)[id] & mark;
}

static inline double atlas_cost(const Atlas *atlas, StateId id) { return ((const double *)atlas->costs.data)[id]; }

static inline Span edges_of(const Edges *edges, StateId id) { return ((const Span *)edges->spans.data)[id]; }

static inline StateId edge_end(const Edges *edges, size_t edge) { return ((const StateId *)edges->ends.data)[edge]; }

static inline double edge_cost(const Edges *edges, size_t edge) {
  return edges->costs.data ? ((const double *)edges->costs.data)[edge] : 1;
}

#endif
