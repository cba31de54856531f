/* A pattern database as it is stored and looked up: a cost for each of a set of keys, which are packed abstract states.
 * It is one block with no pointers in it, so that it can be mapped from a file. Shared with compiled code.
 *
 * The costs are in the order of the keys, and a key's rank is found by an automaton that reads it a byte at a time.
 * Sets with any regularity, such as all the placings of some tiles, have a tiny one, so the keys themselves are not
 * kept. Any other set keeps its keys, sorted.
 *
 * Where the last byte takes most of its values after each beginning, but which ones is costly to know, only the
 * beginnings are ranked, and each has a row of costs with gaps in it. */
#ifndef SEARCHLAB_PATTERNS_TABLE_H
#define SEARCHLAB_PATTERNS_TABLE_H

#include "core/space/state.h"

enum { LONGEST_KEY = 1024, NOT_THERE = -1 };

typedef enum { PATTERNS_SORTED, PATTERNS_AUTOMATON } PatternIndex;

/* What compiled code has as constants. */
typedef struct {
  uint64_t key_size;
  uint64_t cost_size; /* 8 for doubles; 1 or 2 for whole numbers, whose highest two stand for infinity and for a gap */
  uint64_t index;     /* a PatternIndex */
  uint64_t row_size;  /* or 0 */
} PatternForm;

/* It is followed by the index, and then the costs. */
typedef struct {
  PatternForm form;
  uint64_t count, index_size, cost_count, has_dead_ends;
} PatternTable;

/* A node's arcs lie at its address plus their bytes, in the gaps between other nodes' arcs; so each says its byte. */
typedef struct {
  uint32_t link;   /* the byte, and above it the address of the next node */
  uint32_t passed; /* the keys that taking it passes over */
} Arc;

ALWAYS_INLINE Arc arc_make(uint8_t byte, uint32_t next, uint32_t passed) { return (Arc){byte | next << 8, passed}; }

ALWAYS_INLINE int64_t automaton_rank(const Arc *arcs, const uint8_t *key, size_t key_size) {
  uint32_t node = 0, rank = 0, mismatch = 0;
#pragma GCC unroll 32
  for (size_t i = 0; i < key_size; i++) {
    const Arc *arc = &arcs[node + key[i]];
    uint32_t link = arc->link ^ key[i];
    mismatch |= link;
    rank += arc->passed;
    node = link >> 8;
    IN_REGISTERS(mismatch, rank);
  }
  return mismatch & 0xFF ? NOT_THERE : (int64_t)rank;
}

static inline int64_t sorted_rank(const char *keys, size_t count, const uint8_t *key, size_t key_size) {
  size_t first = 0;
  for (; count > 1; count -= count / 2) {
    first += __builtin_memcmp(keys + (first + count / 2) * key_size, key, key_size) <= 0 ? count / 2 : 0;
  }
  return __builtin_memcmp(keys + first * key_size, key, key_size) == 0 ? (int64_t)first : NOT_THERE;
}

ALWAYS_INLINE int64_t patterns_infinity(size_t cost_size) { return cost_size == 1 ? UINT8_MAX : UINT16_MAX; }

ALWAYS_INLINE int64_t patterns_gap(size_t cost_size) { return patterns_infinity(cost_size) - 1; }

/* A whole cost, or the bits of a double; or NOT_THERE. */
ALWAYS_INLINE int64_t patterns_find(const PatternTable *table, PatternForm form, const uint8_t *key) {
  size_t ranked = form.key_size - (form.row_size > 0);
  int64_t at = form.index == PATTERNS_AUTOMATON ? automaton_rank((const Arc *)(table + 1), key, ranked)
                                                : sorted_rank((const char *)(table + 1), table->count, key, ranked);
  uint64_t column = form.row_size ? key[ranked] : 0;
  if (UNLIKELY(at == NOT_THERE) || (form.row_size && UNLIKELY(column >= form.row_size))) return NOT_THERE;
  if (form.row_size) at = at * (int64_t)form.row_size + (int64_t)column;
  const void *costs = (const char *)(table + 1) + table->index_size;
  if (form.cost_size == sizeof(double)) return ((const int64_t *)costs)[at];
  int64_t cost = form.cost_size == 1 ? ((const uint8_t *)costs)[at] : ((const uint16_t *)costs)[at];
  return form.row_size && UNLIKELY(cost == patterns_gap(form.cost_size)) ? NOT_THERE : cost;
}

#endif
