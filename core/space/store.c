#include "core/space/store.h"

enum {
  FEWEST_SLOT_BITS = 6,
  SMALL_SLOT_BITS = 13, /* up to here an index grows eightfold, since making it again costs more than its memory */
  MOST_SLOT_BITS = 31,
  BITMAP_GAIN_BITS = 5,  /* a slot's worth of memory holds 2^5 bits */
  DIRECT_BONUS_BITS = 1, /* a direct index is so much faster that it may take twice the memory */
  BATCH = 16,
};

void store_open(Store *store, Space *space, StoreKind purpose) {
  *store = (Store){.space = space, .purpose = purpose};
  state_list_open_dense(&store->states, space);
}

void store_close(Store *store) {
  state_list_close(&store->states, store->space);
  buffer_free(&store->index, store->space->budget);
  buffer_free(&store->loaded, store->space->budget);
  buffer_free(&store->every_bit, store->space->budget);
}

static size_t hashed_capacity(unsigned slot_bits) { return ((size_t)3 << slot_bits) / 4; }

/* Picks the fastest index that is not much larger than a hash table for `count` states. Returns its slots. */
static size_t choose_index(Store *store, size_t count) {
  if (store->purpose == STORE_WITH_DUPLICATES) {
    store->kind = INDEX_NONE;
    store->capacity = hashed_capacity(MOST_SLOT_BITS);
    return 0;
  }
  bool needs_ids = store->purpose != STORE_AS_SET;
  unsigned slot_bits = FEWEST_SLOT_BITS;
  while (hashed_capacity(slot_bits) <= count) slot_bits += slot_bits + 3 <= SMALL_SLOT_BITS ? 3 : 1;
  size_t state_bits = store->space->format.bits;
  size_t affordable_bits = slot_bits + DIRECT_BONUS_BITS + (needs_ids ? 0 : BITMAP_GAIN_BITS);
  if (state_bits > affordable_bits) {
    store->kind = INDEX_HASHED;
    store->slot_bits = slot_bits;
    store->capacity = hashed_capacity(slot_bits);
    return (size_t)1 << slot_bits;
  }
  store->kind = needs_ids ? INDEX_DIRECT : INDEX_BITMAP;
  store->capacity = hashed_capacity(MOST_SLOT_BITS);
  return needs_ids ? (size_t)1 << state_bits : (((size_t)1 << state_bits) + 31) / 32;
}

static void index_again(Store *store, StateId id, uint64_t key) {
  uint32_t *slot = store_home(store, key);
  if (store->kind == INDEX_BITMAP) {
    *slot |= 1U << key % 32;
    return;
  }
  while (*slot) slot = store_next_slot(store, slot);
  *slot = store_signature(store, key) | (id + 1);
}

/* Each slot is asked for a batch of states before it is filled. */
ALWAYS_INLINE bool index_all(Store *store, size_t words) {
  uint64_t keys[BATCH] = {0};
  size_t count = store->states.count;
  for (size_t id = 0; id < count + BATCH; id++) {
    if (id >= BATCH) index_again(store, (StateId)(id - BATCH), keys[id % BATCH]);
    if (id >= count) continue;
    keys[id % BATCH] = store_key(store, store_load(store, (StateId)id, words), words);
    __builtin_prefetch(store_home(store, keys[id % BATCH]));
    if (id % 65536 == 65535 && !budget_poll(store->space->budget)) return false;
  }
  return true;
}

static bool choose_identity(Store *store) {
  const StateFormat *format = &store->space->format;
  store->identity = format->identity;
  if (store->purpose != STORE_EXACT) return true;
  if (!buffer_reserve(&store->every_bit, format->words * sizeof(Word), store->space->budget)) return false;
  Word *mask = memset(store->every_bit.data, 0xFF, format->words * sizeof(Word));
  mask[format->words - 1] >>= -format->bits & 63;
  store->identity = mask;
  return true;
}

bool store_rebuild_index(Store *store, size_t count) {
  Space *space = store->space;
  if (count >= hashed_capacity(MOST_SLOT_BITS)) return budget_stop(space->budget, STOP_MEMORY);
  buffer_free(&store->index, space->budget);
  store->version = space->version;
  bool is_built = choose_identity(store) &&
                  buffer_reserve(&store->index, choose_index(store, count) * sizeof(uint32_t), space->budget) &&
                  buffer_reserve(&store->loaded, space->format.words * sizeof(Word), space->budget) &&
                  (store->kind == INDEX_NONE || WITH_WORDS(space->format.words, index_all, store));
  if (!is_built) store->capacity = 0;
  return is_built;
}

StateId store_add(Store *store, const Word *state) {
  StateId id = NO_STATE;
  size_t words = store->space->format.words;
  if (store_reserve(store, 1)) store_insert(store, state, store_key(store, state, words), &id, words);
  return id;
}

bool store_contains(const Store *store, const Word *state) {
  return store->states.count && store_look_up(store, state, store->space->format.words) != NO_STATE;
}
