/* All that a solver may ask of a space. Compiled code implements this header too. */
#ifndef SEARCHLAB_OPERATIONS_H
#define SEARCHLAB_OPERATIONS_H

#include "core/space/task.h"

typedef struct {
  double cost;
  double h;        /* set by `descend` alone */
  uint64_t serial; /* from `descend`, the value of `generated` once this child had been counted */
  Word state[];
} Child;

/* What a depth-first solver wants of an expansion. The space applies it as each child is made, since a child that
 * is dropped at once costs half as much as one that is handed over first. */
typedef struct {
  const Word *parent; /* children equal to it are neither kept nor counted; may be NULL */
  double g;           /* of the state being expanded */
  double weight;      /* on h */
  double limit;       /* on f */
  double least_cut;   /* the lowest f beyond the limit, so far */
  uint64_t generated; /* so far */
} Descent;

/* Counts a child, and says whether it is within the limit. */
ALWAYS_INLINE bool descent_admits(Descent *descent, double cost, double h) {
  double f = descent->g + cost + descent->weight * h;
  descent->generated++;
  if (f <= descent->limit) return true;
  if (UNLIKELY(f < descent->least_cut)) descent->least_cut = f;
  return false;
}

/* What a solver of games wants of a position that is not over, and what it learns of it.
 * A child's `h` is its outcome if it is over, or else its estimate if those are wanted; its `cost` is its urgency. */
typedef struct {
  int player;           /* 1 or 2; if it is 0, the space sets it */
  bool wants_estimates; /* the children are leaves */
  bool is_random;       /* only one child is made, chosen by `dice` */
  uint32_t dice;

  /* Only the script's promising moves are made; and none, if its bounds on the value settle the window. */
  bool is_selective;
  double alpha, beta, low, high;
} Turn;

ALWAYS_INLINE bool turn_is_settled(const Turn *turn) {
  return turn->low >= turn->beta || turn->high <= turn->alpha || turn->low >= turn->high;
}

ALWAYS_INLINE int64_t turn_pick(const Turn *turn, int64_t count) {
  return (int64_t)(turn->dice * (uint64_t)count >> 32);
}

/* In a game a child's `serial` says whether it is over, and which move made it: a mix of the move's integer values,
 * which is the same for the same move in other positions. */
ALWAYS_INLINE uint32_t move_key_mix(uint32_t key, int64_t value) { return key * 37 + (uint32_t)value + 1; }
ALWAYS_INLINE uint64_t game_serial(uint32_t key, bool has_ended) { return (uint64_t)key << 1 | has_ended; }
ALWAYS_INLINE uint32_t move_key(const Child *child) { return (uint32_t)(child->serial >> 1); }
ALWAYS_INLINE bool is_over(const Child *child) { return child->serial & 1; }

enum {
  SPACE_STOPPED = -1, /* the budget says why */
  SPACE_AT_GOAL = -2,
};

typedef struct {
  /* Puts the children of `state` in the space's `children`, in the order of the moves, and returns their number.
   * In a reduction each way to split a state is one child, whose `serial` is the number of parts that follow it. */
  int (*expand)(void *context, const Word *state);

  /* As `expand`, but gives the states from which a move leads to `state`. */
  int (*precede)(void *context, const Word *state);

  /* One step of a depth-first solver, in one call: SPACE_AT_GOAL, or else as `expand` with only the children that
   * the descent admits. */
  int (*descend)(void *context, const Word *state, Descent *descent);

  /* h: infinite at a dead end, 0 where there is no heuristic, NaN when stopped. */
  double (*estimate)(void *context, const Word *state);

  /* 1, 0 or SPACE_STOPPED. */
  int (*is_goal)(void *context, const Word *state);

  /* The user's own f; NaN when stopped. */
  double (*rank)(void *context, double g, double h, uint32_t depth);

  /* As `expand`, for a game. */
  int (*play)(void *context, const Word *state, Turn *turn);

  /* The only operation of an optimization. False when stopped. */
  bool (*perform)(void *context, Task *task);
} SpaceOperations;

#endif
