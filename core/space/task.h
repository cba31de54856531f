/* All that an optimizer may ask of a script. Compiled code implements this header too. */
#ifndef SEARCHLAB_TASK_H
#define SEARCHLAB_TASK_H

#include "core/space/state.h"

/* scripts/searchlab/optimize/tasks.lua has a function for each, in this order, and says what it takes and gives. */
typedef enum {
  TASK_SCORE,
  TASK_IMPROVE,
  TASK_CREATE,
  TASK_MUTATE,
  TASK_CROSS,
  TASK_STEP,
  TASK_TRY,
  TASK_SELECT,
  TASK_COOL,
  TASK_KINDS,
} TaskKind;

/* A task's outcome depends on nothing but these fields, so tasks may run in any order and on any thread. */
typedef struct {
  TaskKind kind;
  uint32_t from[2], to[2]; /* the places of genomes; none is both read and written */
  uint64_t seed;           /* of the script's random numbers */
  double numbers[3];
  Word *genomes;

  const double *fitnesses; /* for TASK_SELECT, with a place in `picks` for each */
  int64_t *picks;

  double answer;
  int made; /* genomes */
  bool has_drawn;
} Task;

#endif
