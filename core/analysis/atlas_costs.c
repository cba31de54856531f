/* An atlas's true costs, by Dijkstra's algorithm backwards from the goals, and the paths that have them. */
#include <math.h>

#include "core/analysis/atlas.h"
#include "core/queues/priority.h"
#include "core/space/status.h"

static bool keeps_to_limits(const Atlas *atlas, size_t turn) {
  return turn % 16384 || budget_poll(atlas->space->budget);
}

/* A counting sort of the edges by where they lead. */
static bool reverse_edges(Atlas *atlas) {
  const Edges *out = &atlas->out;
  Edges *in = &atlas->in;
  Budget *budget = atlas->space->budget;
  if (!buffer_reserve(&in->spans, atlas_size(atlas) * sizeof(Span), budget) ||
      !buffer_reserve(&in->ends, out->count * sizeof(StateId), budget) ||
      (out->costs.data && !buffer_reserve(&in->costs, out->count * sizeof(double) + 1, budget))) {
    return false;
  }
  Span *spans = in->spans.data;
  for (size_t edge = 0; edge < out->count; edge++) spans[edge_end(out, edge)].end++;
  for (StateId id = 0; id < atlas_size(atlas); id++) {
    uint32_t first = (uint32_t)in->count;
    in->count += spans[id].end;
    spans[id] = (Span){first, first};
  }
  for (StateId id = 0; id < atlas_size(atlas); id++) {
    for (Span span = edges_of(out, id); span.first < span.end; span.first++) {
      uint32_t place = spans[edge_end(out, span.first)].end++;
      ((StateId *)in->ends.data)[place] = id;
      if (in->costs.data) ((double *)in->costs.data)[place] = edge_cost(out, span.first);
    }
    if (!keeps_to_limits(atlas, id)) return false;
  }
  return true;
}

static bool relax_from_goals(Atlas *atlas, PriorityQueue *queue) {
  double *costs = atlas->costs.data;
  StateId *toward = atlas->toward.data;
  for (StateId id = 0; id < atlas_size(atlas); id++) {
    costs[id] = atlas_is(atlas, id, ATLAS_GOAL) ? 0 : INFINITY;
    toward[id] = NO_STATE;
    if (costs[id] == 0 && !priority_push(queue, (Entry){.id = id})) return false;
  }
  for (size_t turn = 0; !priority_is_empty(queue); turn++) {
    Entry nearest = priority_pop(queue);
    if (nearest.key > costs[nearest.id]) continue;
    for (Span span = edges_of(&atlas->in, nearest.id); span.first < span.end; span.first++) {
      StateId source = edge_end(&atlas->in, span.first);
      double cost = nearest.key + edge_cost(&atlas->in, span.first);
      if (cost >= costs[source]) continue;
      costs[source] = cost;
      toward[source] = nearest.id;
      if (!priority_push(queue, (Entry){cost, 0, source})) return false;
    }
    if (!keeps_to_limits(atlas, turn)) return false;
  }
  return true;
}

bool atlas_find_costs(Atlas *atlas) {
  Budget *budget = atlas->space->budget;
  PriorityQueue queue = {budget, .oldest_first = true};
  bool is_done = reverse_edges(atlas) && buffer_reserve(&atlas->costs, atlas_size(atlas) * sizeof(double), budget) &&
                 buffer_reserve(&atlas->toward, atlas_size(atlas) * sizeof(StateId), budget) &&
                 relax_from_goals(atlas, &queue);
  priority_free(&queue);
  return is_done;
}

typedef struct {
  StateId id;
  uint32_t edge; /* the next to follow */
  double solutions;
} Branch;

/* Depth-first along the edges that lose nothing. A state's count is 0 until it is met, and infinite while it is on
 * the stack, which is what a path that comes back to it should find. */
static bool count_along_best_edges(const Atlas *atlas, StateId from, double *counts, Branch *stack) {
  const Edges *out = &atlas->out;
  size_t depth = 0;
  stack[depth++] = (Branch){from, edges_of(out, from).first, 0};
  counts[from] = INFINITY;
  for (size_t turn = 0; depth; turn++) {
    Branch *branch = &stack[depth - 1];
    if (!keeps_to_limits(atlas, turn)) return false;
    if (atlas_is(atlas, branch->id, ATLAS_GOAL) || branch->edge == edges_of(out, branch->id).end) {
      counts[branch->id] = atlas_is(atlas, branch->id, ATLAS_GOAL) ? 1 : branch->solutions;
      depth--;
      continue;
    }
    StateId child = edge_end(out, branch->edge);
    double cost = edge_cost(out, branch->edge) + atlas_cost(atlas, child);
    if (is_cheaper(atlas_cost(atlas, branch->id), cost)) {
      branch->edge++;
    } else if (counts[child] != 0) {
      branch->solutions += counts[child];
      branch->edge++;
    } else {
      stack[depth++] = (Branch){child, edges_of(out, child).first, 0};
      counts[child] = INFINITY;
    }
  }
  return true;
}

double atlas_count_solutions(const Atlas *atlas, StateId from) {
  if (atlas_cost(atlas, from) == INFINITY) return 0;
  Budget *budget = atlas->space->budget;
  Buffer counts = {0}, stack = {0};
  bool is_done = buffer_grow(&counts, atlas_size(atlas) * sizeof(double), budget) &&
                 buffer_grow(&stack, atlas_size(atlas) * sizeof(Branch), budget) &&
                 count_along_best_edges(atlas, from, counts.data, stack.data);
  double count = is_done ? ((double *)counts.data)[from] : NAN;
  buffer_free(&counts, budget);
  buffer_free(&stack, budget);
  return count;
}
