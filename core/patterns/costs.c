/* The two ways to find the cost of every abstract state. */
#include <math.h>

#include "core/patterns/build.h"
#include "core/queues/priority.h"

/* While it spreads, a state's cost and whether it has been expanded share 16 bits. */
enum { SETTLED = 1 << 15, HIGHEST_COST = SETTLED - 1 };

typedef struct {
  PatternBuild *build;
  PriorityQueue queue;
  size_t goal_count; /* the first states */
} Spread;

static bool reserve(PatternBuild *build, size_t more) {
  Store *store = &build->atlas.store;
  return store_reserve(store, more) &&
         buffer_reserve(&build->costs, (store->states.count + more) * sizeof(uint16_t), store->space->budget);
}

/* Each move is taken to cost the same backwards. That is proved state by state: its cost must be the least that its
 * moves to the states before it give. Returns whether it is. */
ALWAYS_INLINE bool settle(Spread *self, Entry entry, size_t count, size_t words) {
  Store *store = &self->build->atlas.store;
  uint16_t *costs = self->build->costs.data;
  double least = entry.id < self->goal_count ? 0 : INFINITY;
  store_prefetch_children(store, count, words);
  for (size_t i = 0; i < count; i++) {
    const Child *child = space_child(store->space, i, words);
    StateId id = 0;
    bool is_new = store_insert(store, child->state, store_key(store, child->state, words), &id, words);
    double cost = entry.key + child->cost;
    if (!is_new && costs[id] & SETTLED) {
      double through = child->cost + (costs[id] - SETTLED);
      least = through < least ? through : least;
    } else if (is_new || cost < costs[id]) {
      if (cost > HIGHEST_COST || cost != (int)cost || !priority_push(&self->queue, (Entry){cost, 0, id})) return false;
      costs[id] = (uint16_t)cost;
    }
  }
  costs[entry.id] |= SETTLED;
  return least == entry.key;
}

static bool spread_from_goals(Spread *self) {
  Atlas *atlas = &self->build->atlas;
  Space *space = atlas->space;
  Counters *counters = atlas->counters;
  while (!priority_is_empty(&self->queue)) {
    Entry entry = priority_pop(&self->queue);
    if (((uint16_t *)self->build->costs.data)[entry.id] & SETTLED) continue;
    const Word *state = atlas_state(atlas, entry.id);
    if (!state || !budget_allows(space->budget, counters->expanded, counters->generated)) return false;
    int count = space_expand(space, state);
    if (count == SPACE_STOPPED || !reserve(self->build, (size_t)count)) return false;
    if (!WITH_WORDS(space->format.words, settle, self, entry, (size_t)count)) return false;
    counters->expanded++;
    counters->generated += (size_t)count;
    counters->stored = atlas_size(atlas);
    counters->bound = entry.key;
  }
  return true;
}

/* In place, since no cost grows. */
static void narrow_costs(PatternBuild *build, double (*read)(const void *costs, size_t index)) {
  PatternTable *header = &build->header;
  double highest = 0;
  header->count = atlas_size(&build->atlas);
  for (size_t i = 0; i < header->count; i++) {
    double cost = read(build->costs.data, i);
    header->has_dead_ends |= cost == INFINITY;
    if (cost != INFINITY && !(cost <= highest && cost == floor(cost))) highest = cost == floor(cost) ? cost : INFINITY;
  }
  header->form.cost_size = highest < UINT8_MAX - 1 ? 1 : highest < UINT16_MAX - 1 ? 2 : sizeof(double);
  for (size_t i = 0; i < header->count && header->form.cost_size != sizeof(double); i++) {
    double cost = read(build->costs.data, i);
    int64_t whole = cost == INFINITY ? patterns_infinity(header->form.cost_size) : (int64_t)cost;
    memcpy((char *)build->costs.data + i * header->form.cost_size, &whole, header->form.cost_size);
  }
}

static double read_settled(const void *costs, size_t index) { return ((const uint16_t *)costs)[index] - SETTLED; }

static double read_double(const void *costs, size_t index) { return ((const double *)costs)[index]; }

bool patterns_spread(PatternBuild *build, Store *goals, bool *is_proved) {
  Atlas *atlas = &build->atlas;
  Space *space = atlas->space;
  Spread self = {build, {space->budget, .oldest_first = true}, goals->states.count};
  for (StateId id = 0; id < self.goal_count && reserve(build, 1); id++) {
    priority_push(&self.queue, (Entry){.id = store_add(&atlas->store, store_load(goals, id, space->format.words))});
  }
  *is_proved = !space->budget->stop && spread_from_goals(&self);
  priority_free(&self.queue);
  if (*is_proved) {
    narrow_costs(build, read_settled);
  } else {
    buffer_free(&build->costs, space->budget);
    store_close(&atlas->store);
    store_open(&atlas->store, space, STORE_WITH_IDS);
    atlas->counters->stored = 0;
  }
  return !space->budget->stop;
}

bool patterns_map(PatternBuild *build) {
  Atlas *atlas = &build->atlas;
  if (!atlas_spread(atlas, SIZE_MAX, INFINITY, false) || !atlas_find_costs(atlas)) return false;
  build->costs = atlas->costs;
  atlas->costs = (Buffer){0};
  narrow_costs(build, read_double);
  return true;
}
