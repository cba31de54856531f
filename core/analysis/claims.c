/* What a script may claim of its moves, and the solvers take on trust: `reversible`, `predecessors` and `canonical`. */
#include "core/analysis/audit.h"

/* The cheapest move to each of some states. Emptying it takes no time, so a state with many moves costs no more. */
typedef struct {
  Buffer buffer;
  uint64_t round;
} Prices;

typedef struct {
  uint64_t round;
  double cost;
} Price;

static bool prices_open(Prices *prices, const Atlas *atlas) {
  *prices = (Prices){.round = 1};
  return buffer_grow(&prices->buffer, atlas_size(atlas) * sizeof(Price), atlas->space->budget);
}

static double price_of(const Prices *prices, StateId id) {
  const Price *price = (const Price *)prices->buffer.data + id;
  return price->round == prices->round ? price->cost : INFINITY;
}

static void offer(Prices *prices, StateId id, double cost) {
  ((Price *)prices->buffer.data)[id] = (Price){prices->round, fmin(cost, price_of(prices, id))};
}

static StateId end_of(const Edges *edges, size_t edge, const StateId *classes) {
  return classes ? classes[edge_end(edges, edge)] : edge_end(edges, edge);
}

/* Makes them the prices of a state's edges, to their other ends or to the classes of those. */
static void price_edges(Prices *prices, const Edges *edges, StateId id, const StateId *classes) {
  prices->round++;
  for (Span span = edges_of(edges, id); span.first < span.end; span.first++) {
    offer(prices, end_of(edges, span.first, classes), edge_cost(edges, span.first));
  }
}

/* An edge of the state that is cheaper than any on offer. */
static Finding find_unmatched(const Prices *prices, const Edges *edges, StateId id, const StateId *classes) {
  for (Span span = edges_of(edges, id); span.first < span.end; span.first++) {
    Finding move = {id, edge_end(edges, span.first), edge_cost(edges, span.first)};
    if (exceeds(price_of(prices, end_of(edges, span.first, classes)), move.cost)) return move;
  }
  return NO_FINDING;
}

static bool goes_on(const Atlas *atlas, StateId id, Finding finding) {
  return id < atlas_size(atlas) && finding.state == NO_STATE && budget_ticks(atlas->space->budget);
}

Finding audit_reversibility(Atlas *atlas) {
  Prices ways_back;
  Finding finding = NO_FINDING;
  prices_open(&ways_back, atlas);
  for (StateId id = 0; goes_on(atlas, id, finding); id++) {
    if (!atlas_is(atlas, id, ATLAS_EXPANDED)) continue;
    price_edges(&ways_back, &atlas->out, id, NULL);
    finding = find_unmatched(&ways_back, &atlas->in, id, NULL);
  }
  buffer_free(&ways_back.buffer, atlas->space->budget);
  return finding.state == NO_STATE ? finding : (Finding){finding.other, finding.state, finding.cost};
}

typedef struct {
  Atlas *atlas;
  Prices listed, real;
  StateList strangers; /* of Child: predecessors whose moves the atlas does not have */
} Ancestry;

/* The cheapest move from a stranger to a state, found by making them. */
static double price_from_stranger(Ancestry *self, size_t stranger, StateId id) {
  Space *space = self->atlas->space;
  int count = space_expand(space, state_list_state(&self->strangers, stranger));
  const Word *state = count == SPACE_STOPPED ? NULL : atlas_state(self->atlas, id);
  double least = state ? INFINITY : 0;
  for (int i = 0; state && i < count; i++) {
    const Child *child = space_child(space, (size_t)i, space->format.words);
    if (state_equal(child->state, state, space->format.identity, space->format.words)) least = fmin(least, child->cost);
  }
  return least;
}

/* Prices the predecessors that are listed for a state, and returns one that is invented. */
static Finding read_predecessors(Ancestry *self, StateId id) {
  Atlas *atlas = self->atlas;
  Space *space = atlas->space;
  const Word *state = atlas_state(atlas, id);
  int count = state ? space_precede(space, state) : SPACE_STOPPED;
  if (count == SPACE_STOPPED || !store_reserve(&atlas->store, 0)) return NO_FINDING;
  price_edges(&self->real, &atlas->in, id, NULL);
  self->listed.round++;
  self->strangers.count = 0;
  for (size_t i = 0; i < (size_t)count; i++) {
    const Child *listed = space_child(space, i, space->format.words);
    StateId source = store_look_up(&atlas->store, listed->state, space->format.words);
    if (source != NO_STATE && atlas_is(atlas, source, ATLAS_EXPANDED)) {
      if (exceeds(price_of(&self->real, source), listed->cost)) return (Finding){id, source, listed->cost};
      offer(&self->listed, source, listed->cost);
    } else if (state_list_add(&self->strangers, space)) {
      memcpy(state_list_record(&self->strangers, self->strangers.count - 1), listed, self->strangers.stride);
    }
  }
  for (size_t i = 0; i < self->strangers.count; i++) {
    double cost = ((const Child *)state_list_record(&self->strangers, i))->cost;
    if (exceeds(price_from_stranger(self, i, id), cost)) {
      return (Finding){id, atlas_add(atlas, state_list_state(&self->strangers, i)), cost};
    }
  }
  return NO_FINDING;
}

Finding audit_predecessors(Atlas *atlas, bool *is_invented) {
  Ancestry self = {.atlas = atlas};
  Finding finding = NO_FINDING;
  prices_open(&self.listed, atlas);
  prices_open(&self.real, atlas);
  state_list_open(&self.strangers, atlas->space, sizeof(Child));
  for (StateId id = 0; goes_on(atlas, id, finding); id++) {
    finding = read_predecessors(&self, id);
    *is_invented = finding.state != NO_STATE;
    if (!*is_invented) finding = find_unmatched(&self.listed, &atlas->in, id, NULL);
  }
  state_list_close(&self.strangers, atlas->space);
  buffer_free(&self.listed.buffer, atlas->space->budget);
  buffer_free(&self.real.buffer, atlas->space->budget);
  return finding;
}

/* Names each state's class by the first state of it. */
static bool find_classes(Atlas *atlas, StateId *classes) {
  Store known;
  Buffer firsts = {0};
  store_open(&known, atlas->space, STORE_WITH_IDS);
  buffer_grow(&firsts, atlas_size(atlas) * sizeof(StateId), atlas->space->budget);
  for (StateId id = 0; goes_on(atlas, id, NO_FINDING); id++) {
    size_t count = known.states.count;
    const Word *state = atlas_state(atlas, id);
    StateId number = state ? store_add(&known, state) : NO_STATE;
    if (number == count) ((StateId *)firsts.data)[number] = id;
    if (number != NO_STATE) classes[id] = ((StateId *)firsts.data)[number];
  }
  buffer_free(&firsts, atlas->space->budget);
  store_close(&known);
  return !atlas->space->budget->stop;
}

static bool leads_elsewhere(const Atlas *atlas, Prices *prices, StateId one, StateId other, const StateId *classes) {
  price_edges(prices, &atlas->out, other, classes);
  return find_unmatched(prices, &atlas->out, one, classes).state != NO_STATE;
}

static Finding compare_classmates(Atlas *atlas, const StateId *classes, Prices *prices, bool are_costs_exact) {
  for (StateId id = 0; goes_on(atlas, id, NO_FINDING); id++) {
    double cost = atlas_cost(atlas, id), first_cost = atlas_cost(atlas, classes[id]);
    if (atlas_is(atlas, id, ATLAS_GOAL) != atlas_is(atlas, classes[id], ATLAS_GOAL) ||
        (are_costs_exact && exceeds(fmax(cost, first_cost), fmin(cost, first_cost)))) {
      return (Finding){classes[id], id, NAN};
    }
  }
  for (StateId id = 0; goes_on(atlas, id, NO_FINDING); id++) {
    StateId first = classes[id];
    if (first == id || !atlas_is(atlas, id, ATLAS_EXPANDED) || !atlas_is(atlas, first, ATLAS_EXPANDED)) continue;
    if (leads_elsewhere(atlas, prices, id, first, classes) || leads_elsewhere(atlas, prices, first, id, classes)) {
      return (Finding){first, id, NAN};
    }
  }
  return NO_FINDING;
}

Finding audit_classes(Atlas *atlas, bool are_costs_exact) {
  Budget *budget = atlas->space->budget;
  Buffer classes = {0};
  Prices prices;
  bool is_ready = prices_open(&prices, atlas) && buffer_grow(&classes, atlas_size(atlas) * sizeof(StateId), budget) &&
                  find_classes(atlas, classes.data);
  Finding finding = is_ready ? compare_classmates(atlas, classes.data, &prices, are_costs_exact) : NO_FINDING;
  buffer_free(&classes, budget);
  buffer_free(&prices.buffer, budget);
  return finding;
}
