/* Sorts the abstract states where they lie, with their costs, and lays the table out. */
#include "core/patterns/build.h"

enum { MOST_INSERTED = 24, FREE_INDEX_BYTES = 1 << 16, CACHED_INDEX_BYTES = 1 << 18 };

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

static bool starts_row(Keys keys, size_t index) {
  return !index ||
         memcmp(keys.bytes + (index - 1) * keys.stride, keys.bytes + index * keys.stride, keys.stride - 1) != 0;
}

/* Sets the size of a row, and the number of costs, if rows would be at least half full. */
static bool measure_rows(Keys keys, PatternTable *header) {
  size_t rows = 0, size = 0;
  for (size_t i = 0; i < keys.count; i++) {
    size_t column = keys.bytes[(i + 1) * keys.stride - 1];
    rows += starts_row(keys, i);
    size = column < size ? size : column + 1;
  }
  if (keys.size == 1 || header->form.cost_size == sizeof(double) || rows * size > 2 * keys.count) return false;
  header->form.row_size = size;
  header->cost_count = rows * size;
  return true;
}

/* An automaton that stays in the processor's cache is worth some gaps. Returns its arcs. */
static size_t choose_automaton(PatternBuild *build, Keys keys, Budget *budget) {
  size_t most_bytes = keys.count * keys.size + FREE_INDEX_BYTES;
  bool is_small = most_bytes <= CACHED_INDEX_BYTES;
  size_t arcs = automaton_build(keys, is_small ? most_bytes : CACHED_INDEX_BYTES, &build->arcs, budget);
  if (arcs || is_small) return arcs;
  PatternTable with_rows = build->header;
  if (measure_rows(keys, &with_rows)) {
    arcs = automaton_build((Keys){keys.bytes, keys.count, keys.stride, keys.size - 1}, CACHED_INDEX_BYTES, &build->arcs,
                           budget);
  }
  if (arcs) build->header = with_rows;
  return arcs ? arcs : automaton_build(keys, most_bytes, &build->arcs, budget);
}

static Keys keys_of(const PatternBuild *build) {
  const StateList *states = &build->atlas.store.states;
  return (Keys){states->buffer.data, states->count, states->stride, states->stride};
}

bool patterns_index(PatternBuild *build) {
  Store *store = &build->atlas.store;
  PatternTable *header = &build->header;
  Records records = {store->states.buffer.data, build->costs.data, store->states.stride, header->form.cost_size,
                     store->space->budget};
  buffer_free(&store->index, records.budget);
  const uint8_t *identity = (const uint8_t *)store->space->format.identity;
  for (size_t i = 0; i < header->count; i++) {
    for (size_t place = 0; place < records.key_size; place++) key_at(&records, i)[place] &= identity[place];
  }
  if (!sort(&records, 0, (uint32_t)header->count, 0)) return false;
  header->form.key_size = records.key_size;
  header->cost_count = header->count;
  size_t arcs = choose_automaton(build, keys_of(build), records.budget);
  size_t key_words = (header->count * records.key_size + sizeof(Word) - 1) / sizeof(Word);
  header->form.index = arcs ? PATTERNS_AUTOMATON : PATTERNS_SORTED;
  header->index_size = arcs ? arcs * sizeof(Arc) : key_words * sizeof(Word);
  return !records.budget->stop;
}

static void write_rows(const PatternBuild *build, char *row) {
  PatternForm form = build->header.form;
  Keys keys = keys_of(build);
  int64_t gap = patterns_gap(form.cost_size);
  for (size_t i = 0; i < keys.count; i++) {
    if (starts_row(keys, i)) {
      row += i ? form.row_size * form.cost_size : 0;
      for (size_t column = 0; column < form.row_size; column++)
        memcpy(row + column * form.cost_size, &gap, form.cost_size);
    }
    size_t column = keys.bytes[(i + 1) * keys.stride - 1];
    memcpy(row + column * form.cost_size, (char *)build->costs.data + i * form.cost_size, form.cost_size);
  }
}

/* A dense list has a spare word after its last state. */
void patterns_write(const PatternBuild *build, PatternTable *table) {
  *table = build->header;
  char *costs = (char *)(table + 1) + table->index_size;
  memcpy(table + 1, table->form.index == PATTERNS_AUTOMATON ? build->arcs.data : keys_of(build).bytes,
         table->index_size);
  table->form.row_size ? write_rows(build, costs)
                       : (void)memcpy(costs, build->costs.data, table->count * table->form.cost_size);
}

void patterns_close(PatternBuild *build) {
  if (!build->atlas.space) return;
  buffer_free(&build->costs, build->atlas.space->budget);
  buffer_free(&build->arcs, build->atlas.space->budget);
  atlas_close(&build->atlas);
}
