/* The store keeps each state once, bit-packed, and numbers states in the order that they arrive.
 * Everything else holds these ids.
 *
 *   index   finds a state's id. It can always be rebuilt from the states, so it is freed before it grows.
 *   key     a state's hash, or the state itself where the index is direct. It holds until the next store_reserve.
 */
#ifndef SEARCHLAB_STORE_H
#define SEARCHLAB_STORE_H

#include "core/space/space.h"

typedef uint32_t StateId;
#define NO_STATE UINT32_MAX

typedef enum {
  INDEX_HASHED, /* open addressing; a slot holds id + 1 in its low bits and a piece of the hash above them */
  INDEX_DIRECT, /* a slot for every possible state */
  INDEX_BITMAP, /* a bit for every possible state, where nobody asks for the id of an old one */
  INDEX_NONE,   /* every state is new */
} IndexKind;

typedef enum {
  STORE_WITH_IDS,
  STORE_EXACT, /* likewise, but every bit of a state counts, so those of one class are kept apart */
  STORE_AS_SET,
  STORE_WITH_DUPLICATES,
} StoreKind;

typedef struct {
  Space *space;
  StateList states;
  Buffer index, loaded, every_bit;
  const Word *identity;
  IndexKind kind;
  StoreKind purpose;
  unsigned slot_bits, version;
  size_t capacity; /* the index can take fewer states than this */
} Store;

/* In a set, the id that store_insert gives for a state met before is meaningless. */
void store_open(Store *store, Space *space, StoreKind purpose);
void store_close(Store *store);

bool store_rebuild_index(Store *store, size_t count);

/* Must come between a change of format and the next use of a key. */
static inline bool store_reserve(Store *store, size_t more) {
  size_t count = store->states.count + more;
  bool is_ready = count < store->capacity && store->version == store->space->version;
  return (LIKELY(is_ready) || store_rebuild_index(store, count)) &&
         state_list_reserve(&store->states, count, store->space->budget);
}

ALWAYS_INLINE uint64_t store_key(const Store *store, const Word *state, size_t words) {
  const Word *identity = store->identity;
  if (words == 1 && store->kind != INDEX_HASHED) return state[0] & identity[0];
  uint64_t hash = 0x243F6A8885A308D3U;
  for (size_t i = 0; i < words; i++) {
    __uint128_t product = (__uint128_t)(hash ^ (state[i] & identity[i])) * 0x9E3779B97F4A7C15U;
    hash = (uint64_t)product ^ (uint64_t)(product >> 64);
  }
  return hash * 0xD6E8FEB86659FD93U;
}

static inline uint32_t *store_home(const Store *store, uint64_t key) {
  size_t at = store->kind == INDEX_HASHED   ? key >> (64 - store->slot_bits)
              : store->kind == INDEX_DIRECT ? key
                                            : key / 32;
  return (uint32_t *)store->index.data + at;
}

static inline uint32_t store_signature(const Store *store, uint64_t key) {
  return store->kind == INDEX_HASHED ? (uint32_t)key >> store->slot_bits << store->slot_bits : 0;
}

static inline uint32_t *store_next_slot(const Store *store, uint32_t *slot) {
  uint32_t *slots = store->index.data;
  return slots + ((size_t)(slot + 1 - slots) & (((size_t)1 << store->slot_bits) - 1));
}

ALWAYS_INLINE bool store_holds_at(const Store *store, StateId id, const Word *state, size_t words) {
  const char *stored = state_list_record(&store->states, id);
  Word difference = 0;
  for (size_t i = 0; i < words; i++) {
    Word word = 0;
    memcpy(&word, stored + i * sizeof word, sizeof word);
    difference |= (word ^ state[i]) & store->identity[i];
  }
  return difference == 0;
}

/* The slot that holds `state`, or the empty one where it belongs. Not for a bitmap. */
ALWAYS_INLINE uint32_t *store_find(const Store *store, const Word *state, uint64_t key, size_t words) {
  uint32_t *slot = store_home(store, key);
  if (store->kind == INDEX_DIRECT) return slot;
  uint32_t signature = store_signature(store, key);
  for (; *slot; slot = store_next_slot(store, slot)) {
    uint32_t entry = *slot ^ signature;
    if (entry >> store->slot_bits == 0 && store_holds_at(store, entry - 1, state, words)) break;
  }
  return slot;
}

/* Returns whether the state is new. Room for it has been reserved. */
ALWAYS_INLINE bool store_insert(Store *store, const Word *state, uint64_t key, StateId *id, size_t words) {
  StateId fresh = (StateId)store->states.count;
  bool is_new = true;
  *id = fresh;
  if (store->kind == INDEX_BITMAP) {
    uint32_t *bits = store_home(store, key), bit = 1U << key % 32;
    is_new = !(*bits & bit);
    *bits |= bit;
  } else if (store->kind != INDEX_NONE) {
    uint32_t *slot = store_find(store, state, key, words), signature = store_signature(store, key);
    if (*slot) {
      *id = (*slot ^ signature) - 1;
      return false;
    }
    *slot = signature | (fresh + 1);
  }
  /* Written even if it is not new: that is cheaper than a branch that cannot be predicted. */
  char *record = state_list_record(&store->states, fresh);
  for (size_t i = 0; i < words; i++) memcpy(record + i * sizeof(Word), &state[i], sizeof(Word));
  store->states.count += is_new;
  return is_new;
}

/* Asks for the slots of all the space's children at once, so that their cache misses overlap. */
ALWAYS_INLINE void store_prefetch_children(const Store *store, size_t count, size_t words) {
  if (store->kind >= INDEX_BITMAP) return;
  for (size_t i = 0; i < count; i++) {
    __builtin_prefetch(store_home(store, store_key(store, space_child(store->space, i, words)->state, words)));
  }
}

/* A copy of a stored state, good until the next call. */
ALWAYS_INLINE const Word *store_load(Store *store, StateId id, size_t words) {
  state_list_load(&store->states, id, store->loaded.data, store->space->format.bits, words);
  return store->loaded.data;
}

/* Reserves and inserts, for callers with no hurry. NO_STATE when stopped. */
StateId store_add(Store *store, const Word *state);

/* NO_STATE if it is not there. Needs ids. */
ALWAYS_INLINE StateId store_look_up(const Store *store, const Word *state, size_t words) {
  uint64_t key = store_key(store, state, words);
  uint32_t slot = *store_find(store, state, key, words);
  return slot ? (slot ^ store_signature(store, key)) - 1 : NO_STATE;
}

bool store_contains(const Store *store, const Word *state);

#endif
