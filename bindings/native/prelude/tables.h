/* Tables that compiled code makes. They live in the arena, which is emptied at the start of each operation.
 *
 * Keys that the code names are `fields`, at places fixed by the compiler. Small integer keys are `items`. All other
 * keys are hashed `entries`, which are never removed, only set to nil. */
#ifndef SEARCHLAB_PRELUDE_TABLES_H
#define SEARCHLAB_PRELUDE_TABLES_H

#include "bindings/native/machine.h"

typedef struct {
  Value key, value;
} TableEntry;

typedef struct {
  Value *items;
  TableEntry *entries;
  int64_t count, highest; /* of the keys from 1 up, in tables that `#` is used on; `highest` may be too high */
  uint32_t item_room, entry_room, entry_count;
  uint32_t hashes_integers; /* which stops the items from growing over them */
  Value fields[];
} Table;

enum { LONGEST_GAP = 256 };

ALWAYS_INLINE void *arena_take(Machine *m, size_t size) {
  size = (size + sizeof(Value) - 1) / sizeof(Value) * sizeof(Value);
  if (UNLIKELY(size > (size_t)(m->free_end - m->free))) {
    m->fault = FAULT_ARENA_FULL;
    return NULL;
  }
  m->free += size;
  return m->free - size;
}

__attribute__((noinline, unused)) static void *arena_copy(Machine *m, const void *bytes, size_t size) {
  void *copy = arena_take(m, size);
  return copy ? __builtin_memcpy(copy, bytes, size) : NULL;
}

ALWAYS_INLINE Table *table_new(Machine *m, uint32_t field_count, uint32_t item_room) {
  Table *table = arena_take(m, sizeof(Table) + (field_count + item_room) * sizeof(Value));
  if (!table) return NULL;
  *table = (Table){.items = table->fields + field_count, .item_room = item_room};
  for (uint32_t i = 0; i < field_count + item_room; i++) table->fields[i].tag = TAG_NIL;
  return table;
}

static inline TableEntry *table_find(const Table *table, Value key) {
  for (uint64_t at = (uint64_t)key.bits * 0x9E3779B97F4A7C15U >> 32;; at++) {
    TableEntry *entry = &table->entries[at & (table->entry_room - 1)];
    if (entry->key.tag == TAG_NIL || (entry->key.tag == key.tag && entry->key.bits == key.bits)) return entry;
  }
}

static inline Value table_get_hashed(const Table *table, Value key) {
  return table->entry_room ? table_find(table, key)->value : (Value){TAG_NIL, 0};
}

ALWAYS_INLINE Value table_get_item(const Table *table, int64_t key) {
  if (LIKELY((uint64_t)key < table->item_room)) return table->items[key];
  return table_get_hashed(table, (Value){TAG_INTEGER, key});
}

static inline bool table_grow_entries(Machine *m, Table *table) {
  Table old = *table;
  uint32_t room = old.entry_room ? 4 * old.entry_room : 8;
  TableEntry *entries = arena_take(m, room * sizeof *entries);
  if (!entries) return false;
  for (uint32_t i = 0; i < room; i++) entries[i].key.tag = entries[i].value.tag = TAG_NIL;
  table->entries = entries;
  table->entry_room = room;
  for (uint32_t i = 0; i < old.entry_room; i++) {
    if (old.entries[i].key.tag != TAG_NIL) *table_find(table, old.entries[i].key) = old.entries[i];
  }
  return true;
}

/* Where the value for a key goes; NULL if the arena is full. */
static inline Value *table_place_hashed(Machine *m, Table *table, Value key) {
  if (2 * table->entry_count >= table->entry_room && !table_grow_entries(m, table)) return NULL;
  TableEntry *entry = table_find(table, key);
  table->entry_count += entry->key.tag == TAG_NIL;
  entry->key = key;
  return &entry->value;
}

__attribute__((noinline, unused)) static Value *table_place_far_item(Machine *m, Table *table, int64_t key) {
  if (table->hashes_integers || (uint64_t)key >= 2 * (uint64_t)table->item_room + LONGEST_GAP) {
    table->hashes_integers |= key >= 0;
    return table_place_hashed(m, table, (Value){TAG_INTEGER, key});
  }
  uint32_t room = (uint32_t)key + table->item_room + 8;
  Value *items = arena_take(m, room * sizeof *items);
  if (!items) return NULL;
  for (uint32_t i = 0; i < table->item_room; i++) items[i] = table->items[i];
  for (uint32_t i = table->item_room; i < room; i++) items[i].tag = TAG_NIL;
  table->items = items;
  table->item_room = room;
  return &items[key];
}

ALWAYS_INLINE bool table_set_item(Machine *m, Table *table, int64_t key, Value value, bool is_measured) {
  Value *place = table->items + key;
  if (UNLIKELY((uint64_t)key >= table->item_room)) {
    place = table_place_far_item(m, table, key);
    if (!place) return false;
  }
  if (is_measured && key > 0) {
    table->count += (value.tag != TAG_NIL) - (place->tag != TAG_NIL);
    if (value.tag != TAG_NIL && key > table->highest) table->highest = key;
  }
  *place = value;
  return true;
}

/* -1 for a table with holes, whose length only Lua can tell. */
ALWAYS_INLINE int64_t table_length(Table *table) {
  if (LIKELY(table->count == table->highest)) return table->count;
  if (table->highest - table->count > LONGEST_GAP + (int64_t)table->item_room) return -1;
  while (table->highest > table->count && table_get_item(table, table->highest).tag == TAG_NIL) table->highest--;
  return table->count == table->highest ? table->count : -1;
}

static inline int64_t table_count(const Table *table, uint32_t field_count) {
  int64_t count = 0;
  for (uint32_t i = 0; i < field_count; i++) count += table->fields[i].tag != TAG_NIL;
  for (uint32_t i = 0; i < table->item_room; i++) count += table->items[i].tag != TAG_NIL;
  for (uint32_t i = 0; i < table->entry_room; i++) count += table->entries[i].value.tag != TAG_NIL;
  return count;
}

/* The position of `key` among the sorted keys of a captured table, which lie in [from, to); or -1. */
ALWAYS_INLINE int64_t find_key(const int64_t *keys, int64_t from, int64_t to, int64_t key) {
  if (from == to) return -1;
  uint64_t guess = (uint64_t)key - (uint64_t)keys[from]; /* right wherever the keys have no gaps */
  if (guess < (uint64_t)(to - from) && keys[from + (int64_t)guess] == key) return from + (int64_t)guess;
  for (int64_t count = to - from; count > 1; count -= count / 2) from += keys[from + count / 2] <= key ? count / 2 : 0;
  return keys[from] == key ? from : -1;
}

#endif
