/* Builds a pattern database from a space of abstract states. Each function returns false when the budget has stopped.
 */
#ifndef SEARCHLAB_PATTERNS_BUILD_H
#define SEARCHLAB_PATTERNS_BUILD_H

#include "core/analysis/atlas.h"
#include "core/patterns/table.h"

typedef struct {
  Atlas atlas;  /* its store has the states; only `patterns_map` uses the rest */
  Buffer costs; /* by state, of `header.form.cost_size` bytes */
  Buffer arcs;
  PatternTable header;
} PatternBuild;

/* For a space whose moves can be undone: spreads out from the goals, and keeps no edges. It proves the costs that it
 * finds; if it cannot, as where a move costs more one way than the other, `*is_proved` is false and nothing is kept. */
bool patterns_spread(PatternBuild *build, Store *goals, bool *is_proved);

/* For any space: maps all that the states in the atlas lead to. */
bool patterns_map(PatternBuild *build);

/* Sorts the states and makes their index, which spoils the store. */
bool patterns_index(PatternBuild *build);

static inline size_t patterns_size(const PatternTable *header) {
  return sizeof *header + header->index_size + header->cost_count * header->form.cost_size;
}

void patterns_write(const PatternBuild *build, PatternTable *table);
void patterns_close(PatternBuild *build);

/* Sorted keys, of which the first `size` bytes count. */
typedef struct {
  const uint8_t *bytes;
  size_t count, stride, size;
} Keys;

/* automaton.c: returns the number of arcs; 0 if they would take more than `most_bytes`, or when stopped. */
size_t automaton_build(Keys keys, size_t most_bytes, Buffer *arcs, Budget *budget);

#endif
