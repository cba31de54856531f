/* Sorts the abstract states where they lie, with their costs, and lays the table out. */
#include "core/patterns/build.h"

enum { MOST_INSERTED = 24, FREE_INDEX_BYTES = 1 << 16 };

typedef struct {
  uint8_t *keys, *costs;
  size_t key_size, cost_size;
  Budget *budget;
} Records;

static inline uint8_t *key_at(const Records *records, size_t index) {
  return records->keys + index * records->key_size;
}

static inline void swap_bytes(uint8_t *one, uint8_t *other, size_t count) {
  for (; count >= sizeof(Word); count -= sizeof(Word), one += sizeof(Word), other += sizeof(Word)) {
    Word held = 0;
    memcpy(&held, one, sizeof held);
    memcpy(one, other, sizeof held);
    memcpy(other, &held, sizeof held);
  }
  while (count--) {
    uint8_t held = one[count];
    one[count] = other[count];
    other[count] = held;
  }
}

static inline void swap_records(const Records *records, size_t one, size_t other) {
  swap_bytes(key_at(records, one), key_at(records, other), records->key_size);
  swap_bytes(records->costs + one * records->cost_size, records->costs + other * records->cost_size,
             records->cost_size);
}

static void sort_by_insertion(const Records *records, size_t first, size_t end) {
  for (size_t next = first + 1; next < end; next++) {
    for (size_t at = next; at > first && memcmp(key_at(records, at - 1), key_at(records, at), records->key_size) > 0;
         at--) {
      swap_records(records, at - 1, at);
    }
  }
}

/* The American flag sort, of keys that agree before the byte at `place`. */
static bool sort(const Records *records, uint32_t first, uint32_t end, size_t place) {
  if (end - first <= MOST_INSERTED) {
    sort_by_insertion(records, first, end);
    return true;
  }
  uint32_t ends[256] = {0}, next[256];
  for (uint32_t i = first; i < end; i++) ends[key_at(records, i)[place]]++;
  for (uint32_t byte = 0, at = first; byte < 256; byte++) {
    next[byte] = at;
    ends[byte] = at += ends[byte];
  }
  for (int byte = 0; byte < 256; byte++) {
    while (next[byte] < ends[byte]) {
      uint32_t at = next[byte], home = next[key_at(records, at)[place]]++;
      if (home != at) swap_records(records, at, home);
      if (home % (1 << 20) == 0 && !budget_poll(records->budget)) return false;
    }
  }
  for (int byte = 0; byte < 256; first = ends[byte++]) {
    if (ends[byte] - first > 1 && !sort(records, first, ends[byte], place + 1)) return false;
  }
  return true;
}

bool patterns_index(PatternBuild *build) {
  Store *store = &build->atlas.store;
  PatternTable *header = &build->header;
  Records records = {store->states.buffer.data, build->costs.data, store->states.stride, header->cost_size,
                     store->space->budget};
  buffer_free(&store->index, records.budget);
  const uint8_t *identity = (const uint8_t *)store->space->format.identity;
  for (size_t i = 0; i < header->count; i++) {
    for (size_t place = 0; place < records.key_size; place++) key_at(&records, i)[place] &= identity[place];
  }
  size_t arc_count = 0, keys_size = header->count * records.key_size;
  if (!sort(&records, 0, (uint32_t)header->count, 0) ||
      !automaton_build(records.keys, header->count, records.key_size, keys_size + FREE_INDEX_BYTES, &build->arcs,
                       &arc_count, records.budget)) {
    return false;
  }
  header->key_size = records.key_size;
  header->has_automaton = arc_count > 0;
  header->index_size =
      arc_count ? arc_count * sizeof(Arc) : (keys_size + sizeof(Word) - 1) / sizeof(Word) * sizeof(Word);
  return true;
}

/* A dense list has a spare word after its last state. */
void patterns_write(const PatternBuild *build, PatternTable *table) {
  *table = build->header;
  memcpy(table + 1, table->has_automaton ? build->arcs.data : build->atlas.store.states.buffer.data, table->index_size);
  memcpy((char *)(table + 1) + table->index_size, build->costs.data, table->count * table->cost_size);
}

void patterns_close(PatternBuild *build) {
  if (!build->atlas.space) return;
  buffer_free(&build->costs, build->atlas.space->budget);
  buffer_free(&build->arcs, build->atlas.space->budget);
  atlas_close(&build->atlas);
}
