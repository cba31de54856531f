/* Making an atlas. atlas_costs.c works out what follows from it. */
#include "core/analysis/atlas.h"

#include "core/support/machine.h"
#include "core/support/random.h"

void atlas_open(Atlas *atlas, Space *space, StoreKind kind, bool has_costs, Counters *counters) {
  *atlas = (Atlas){space, counters, .has_costs = has_costs};
  store_open(&atlas->store, space, kind);
}

void atlas_close(Atlas *atlas) {
  if (!atlas->space) return;
  Buffer *buffers[] = {&atlas->marks,     &atlas->costs,    &atlas->toward,  &atlas->out.spans, &atlas->out.ends,
                       &atlas->out.costs, &atlas->in.spans, &atlas->in.ends, &atlas->in.costs};
  for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++) buffer_free(buffers[i], atlas->space->budget);
  store_close(&atlas->store);
  atlas->space = NULL;
}

static bool reserve_states(Atlas *atlas, size_t more) {
  size_t count = atlas_size(atlas) + more;
  Budget *budget = atlas->space->budget;
  return store_reserve(&atlas->store, more) && buffer_reserve(&atlas->marks, count, budget) &&
         buffer_reserve(&atlas->out.spans, count * sizeof(Span), budget);
}

ALWAYS_INLINE StateId insert(Atlas *atlas, const Word *state, size_t words) {
  StateId id = NO_STATE;
  if (!store_insert(&atlas->store, state, store_key(&atlas->store, state, words), &id, words)) return id;
  atlas->counters->stored++;
  int is_goal = space_is_goal(atlas->space, state);
  ((uint8_t *)atlas->marks.data)[id] = is_goal == 1 ? ATLAS_GOAL : 0;
  return is_goal == SPACE_STOPPED ? NO_STATE : id;
}

StateId atlas_add(Atlas *atlas, const Word *state) {
  return reserve_states(atlas, 1) ? insert(atlas, state, atlas->space->format.words) : NO_STATE;
}

const Word *atlas_state(Atlas *atlas, StateId id) {
  return store_reserve(&atlas->store, 0) ? WITH_WORDS(atlas->space->format.words, store_load, &atlas->store, id) : NULL;
}

ALWAYS_INLINE bool add_edges(Atlas *atlas, size_t count, size_t words) {
  Edges *out = &atlas->out;
  store_prefetch_children(&atlas->store, count, words);
  for (size_t i = 0; i < count; i++, out->count++) {
    const Child *child = space_child(atlas->space, i, words);
    if ((((StateId *)out->ends.data)[out->count] = insert(atlas, child->state, words)) == NO_STATE) return false;
    if (atlas->has_costs) ((double *)out->costs.data)[out->count] = child->cost;
  }
  return true;
}

bool atlas_expand(Atlas *atlas, StateId id) {
  if (atlas_is(atlas, id, ATLAS_EXPANDED)) return true;
  Space *space = atlas->space;
  Edges *out = &atlas->out;
  Counters *counters = atlas->counters;
  const Word *state = atlas_state(atlas, id);
  if (!state || !budget_allows(space->budget, counters->expanded, counters->generated)) return false;
  int made = space_expand(space, state);
  if (made == SPACE_STOPPED) return false;

  size_t count = (size_t)made, first = out->count, end = first + count;
  if (end >= UINT32_MAX) return budget_stop(space->budget, STOP_MEMORY);
  if (!reserve_states(atlas, count) || !buffer_reserve(&out->ends, end * sizeof(StateId), space->budget) ||
      (atlas->has_costs && !buffer_reserve(&out->costs, end * sizeof(double), space->budget)) ||
      !WITH_WORDS(space->format.words, add_edges, atlas, count)) {
    return false;
  }
  ((Span *)out->spans.data)[id] = (Span){(uint32_t)first, (uint32_t)end};
  ((uint8_t *)atlas->marks.data)[id] |= ATLAS_EXPANDED;
  counters->expanded++;
  counters->generated += count;
  return true;
}

static bool add_predecessors(Atlas *atlas, StateId id) {
  const Word *state = atlas_state(atlas, id);
  int count = state ? space_precede(atlas->space, state) : SPACE_STOPPED;
  for (int i = 0; i < count; i++) {
    if (atlas_add(atlas, space_child(atlas->space, (size_t)i, atlas->space->format.words)->state) == NO_STATE)
      return false;
  }
  return count != SPACE_STOPPED;
}

bool atlas_spread(Atlas *atlas, size_t most_states, double deadline, bool follows_predecessors) {
  for (; atlas->next < atlas_size(atlas) && atlas_size(atlas) <= most_states; atlas->next++) {
    if (atlas->next % 256 == 255 && machine_seconds() > deadline) break;
    if (follows_predecessors && !add_predecessors(atlas, atlas->next)) return false;
    if (!atlas_expand(atlas, atlas->next)) return false;
  }
  return true;
}

bool atlas_wander(Atlas *atlas, StateId from, size_t steps, uint64_t *dice) {
  for (StateId here = from, previous = NO_STATE; steps--;) {
    if (!atlas_expand(atlas, here)) return false;
    Span span = edges_of(&atlas->out, here);
    if (span.first == span.end) break;
    size_t count = span.end - span.first, choice = random_split(dice) % count;
    if (edge_end(&atlas->out, span.first + choice) == previous) choice = (choice + 1) % count;
    previous = here;
    here = edge_end(&atlas->out, span.first + choice);
  }
  return true;
}
