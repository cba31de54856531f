/* How compiled code gives up, keeps to the limits, and recurses. Every compiled function returns false to give up. */
#ifndef SEARCHLAB_PRELUDE_CONTROL_H
#define SEARCHLAB_PRELUDE_CONTROL_H

#include "bindings/native/machine.h"

/* Far below the depth at which Lua's own stack overflows, so that the interpreter has the last word on that. */
enum { DEEPEST_RECURSION = 3000 };

__attribute__((cold, noinline, unused)) static void note_fault(Machine *m, int fault) { m->fault = fault; }

#define GIVE_UP(exit)    \
  {                      \
    note_fault(m, exit); \
    return false;        \
  }

/* Every operation starts with this. */
ALWAYS_INLINE void begin(Machine *m, bool uses_scratch) {
  if (!uses_scratch) return;
  m->free = m->arena;
  m->free_end = m->arena_end;
  m->depth = 0;
  m->has_drawn = false;
}

typedef struct {
  bool is_over;
  double value;
} Verdict;

/* Sets the three variables of a register as if at one stroke. */
#define ASSIGN(name, tag, integer, number)             \
  do {                                                 \
    int new_t = (tag);                                 \
    int64_t new_i = (integer);                         \
    double new_f = (number);                           \
    name##t = new_t, name##i = new_i, name##f = new_f; \
  } while (0)

/* For the turns of a loop that may be long. */
#define BURN_FUEL(turns) \
  if (UNLIKELY((m->fuel -= (turns)) < 0) && !m->refuel(m)) return false

/* A recursive call is a jump: the registers that it would overwrite wait here. */
ALWAYS_INLINE Value *stack_push(Machine *m, size_t count) {
  if (UNLIKELY(count * sizeof(Value) > (size_t)(m->free_end - m->free))) {
    m->fault = FAULT_ARENA_FULL;
    return NULL;
  }
  m->depth++;
  m->free_end -= count * sizeof(Value);
  return (Value *)m->free_end;
}

ALWAYS_INLINE const Value *stack_pop(Machine *m, size_t count) {
  m->depth--;
  m->free_end += count * sizeof(Value);
  return (const Value *)m->free_end - count;
}

#endif
