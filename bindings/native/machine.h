/* What compiled code, a kernel, and the runtime know of each other.
 *
 * A kernel implements SpaceOperations with a Machine as its context. It writes to nothing but its results and its
 * own scratch memory, so at any point it may give up and let the interpreter replay the whole operation. */
#ifndef SEARCHLAB_NATIVE_MACHINE_H
#define SEARCHLAB_NATIVE_MACHINE_H

#include "bindings/state/value.h"
#include "core/optimize/genome.h"
#include "core/space/operations.h"
#include "core/support/random.h"

#define KERNEL_SYMBOL "searchlab_kernel"

/* Why a kernel gave up. Positive faults number the guards in the compiled source. */
enum { FAULT_HOST = 0, FAULT_CHILDREN_FULL = -1, FAULT_ARENA_FULL = -2 };

enum { MOST_MOVE_VALUES = 4 };

/* The move that made a child. A captured table or function is TAG_TABLE, with its place among the kernel's objects. */
typedef struct {
  int rule, count;
  Value cost, values[MOST_MOVE_VALUES];
} MoveRecord;

typedef struct Machine Machine;

struct Machine {
  char *children, *children_end;
  MoveRecord *moves; /* one for each child, filled in by `expand` while `describes_moves` is set */
  bool describes_moves;
  bool has_opaque_move;    /* a value of one was a table that the kernel made, so the interpreter must describe them */
  char *arena, *arena_end; /* scratch memory for one operation */
  char *free, *free_end;   /* what is left of it: local tables take from below, recursive calls from above */
  const void *const *data; /* the contents of the captured tables */
  const SymbolTexts *strings;
  const Word *goal;     /* where the goal is one state */
  int64_t fuel;         /* turns of a loop that may go by before `refuel` */
  int depth;            /* of recursive calls */
  const Genome *genome; /* in an optimization */

  Random *random, random_before; /* the generator, and what it was before this operation drew from it, */
  bool has_drawn;                /* if it has */

  int fault;
  Value fault_key, fault_value; /* what a state could not hold */
  SpaceOperations replay;

  /* Each of these fails by returning false, or NO_SYMBOL. */
  bool (*refuel)(Machine *machine);
  int64_t (*intern)(Machine *machine, const char *text, size_t length);
  bool (*call_library)(Machine *machine, int function, Value *values, int argument_count, int result_count);

  bool (*is_listed_goal)(Machine *machine, const Word *state);
};

#endif
