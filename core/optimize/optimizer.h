/* What the optimizers share: the genomes, scoring them, the best so far, the history, and when to stop.
 *
 *   slot   a genome's place in the one list that holds them all. Its address holds only until the next task.
 *   cost   the fitness, or minus it where more is better: so the lower is always the better.
 *
 * Every function that returns a bool returns false once the run is over: either `ending` or the budget says why. */
#ifndef SEARCHLAB_OPTIMIZER_H
#define SEARCHLAB_OPTIMIZER_H

#include "core/optimize/selection.h"
#include "core/optimize/variation.h"
#include "core/space/space.h"

typedef enum {
  COOLING_OWN,
  COOLING_FACTOR,
  COOLING_GEOMETRIC,
  COOLING_LINEAR,
  COOLING_RECIPROCAL,
  COOLING_LOGARITHMIC,
} Cooling;

/* A count that has no limit is UINT64_MAX. */
typedef struct {
  bool maximizes;
  double target; /* a fitness, or NaN */
  uint64_t generations, evaluations, stall;
  bool stalls_on_mean;

  size_t population, tournament_size, elite;
  Selection selection;
  Crossover crossover;
  Mutation mutation;
  double crossover_rate, mutation_rates[2], competition;
  bool improves;

  Mutation neighbor;
  bool has_delta, cools;
  Cooling cooling;
  double cooling_factor, temperatures[2]; /* NaN where they are to be worked out */
  uint64_t restarts, patience;
} OptimizerOptions;

typedef enum {
  ENDING_NONE,
  ENDING_GENERATIONS,
  ENDING_EVALUATIONS,
  ENDING_TARGET,
  ENDING_STALL,
  ENDING_RESTARTS,
  ENDING_WATCHER,
  ENDING_WRONG_DELTA,
} Ending;

/* How a generation came out, in costs. */
typedef struct {
  uint64_t generation, evaluations;
  double best_ever, best, mean;
  double knob; /* the mutation rate or the temperature that made it, or NaN */
} Milestone;

typedef struct {
  uint32_t *slots;
  double *costs;
  size_t count;
} Population;

enum { BEST_SLOT = 0, FIRST_INITIAL_SLOT = 1, MOST_MILESTONES = 1024, MOST_ALLOCATIONS = 32 };

typedef struct {
  Space *space;
  OptimizerOptions options;
  Breeder breeder;
  StateList genomes; /* to start with: any valid genome, and then the script's initial ones */
  size_t initial_count, initial_used;

  /* Optional: has other threads help with groups of `width` tasks. Returns how many, from the first on, are done. */
  size_t (*share)(void *context, Task *tasks, size_t count, size_t width);
  /* Optional: is shown each generation, once it is the `latest`, and returns whether to go on. */
  bool (*watch)(void *context, const Population *population);

  /* A solver may leave this to be called however the run has ended, to confirm the best that it has in hand. */
  void (*finish)(void *unfinished);
  void *unfinished;

  Ending ending;
  bool is_noisy; /* so a score is never kept from one generation to the next */
  bool has_best;
  double best_cost, wrong_delta[2]; /* the change of fitness that was claimed, and the true one */
  uint64_t evaluations, restarts;
  Milestone latest, *history; /* which has every `history_stride`-th generation */
  size_t history_count;
  uint64_t generation, history_stride, last_gain;
  double stall_mark;

  Task *tasks;
  uint32_t *spare_slots;
  Population old; /* for `optimizer_refresh` */
  double seconds_per_score;
  Buffer allocations[MOST_ALLOCATIONS];
  int allocation_count;
} Optimizer;

/* The solvers. Each is given an optimizer whose fields down to `watch` are set. */
void optimize_genetic(Optimizer *self);
void optimize_differential(Optimizer *self);
void optimize_annealing(Optimizer *self);
void optimize_climbing(Optimizer *self);

/* `batch` is the most genomes that will be scored at once. */
bool optimizer_begin(Optimizer *self, size_t batch);
void optimizer_close(Optimizer *self);

/* Zeroed memory that lasts until the optimizer is closed. NULL when stopped. */
void *optimizer_allocate(Optimizer *self, size_t count, size_t size);
bool optimizer_add_population(Optimizer *self, Population *population, size_t count);

/* Fills a population with the script's initial genomes that are left, and then with random ones, and scores it. */
bool optimizer_populate(Optimizer *self, Population population);

bool optimizer_perform(Optimizer *self, Task *task);

/* Scores genomes, and keeps the best. Those that are `new` are first improved, if that is asked for, which changes
 * their slots. It fails unless all were scored, and leaves the target to `optimizer_conclude`. */
bool optimizer_score(Optimizer *self, Population population, bool is_new);

/* Scores one genome that has had a score before. Noise that does not come from math.random shows in a difference. */
bool optimizer_score_again(Optimizer *self, Population one, double old_cost);

/* Scores a generation whose members may stay on. Ever more seldom, the last is made a copy of its parent, to look for
 * noise. */
bool optimizer_score_children(Optimizer *self, Population children, uint32_t last_parent, double parent_cost);

/* Where the fitness is noisy, scores again the members that have kept an old score. */
bool optimizer_refresh(Optimizer *self, Population population, const bool *is_old);

/* Takes the genome as the best, if it is. */
void optimizer_consider(Optimizer *self, uint32_t slot, double cost);

/* Closes a generation: records it, shows it to the watcher, and decides whether to go on. */
bool optimizer_conclude(Optimizer *self, const Population *population, double knob);

/* The share of the run that is behind it. Only where nothing else bounds the run does this go by the clock. */
double optimizer_progress(const Optimizer *self);

static inline bool optimizer_end(Optimizer *self, Ending ending) {
  if (!self->ending) self->ending = ending;
  return false;
}

/* Counts a restart, if another is allowed. */
static inline bool optimizer_restart(Optimizer *self) {
  if (self->restarts == self->options.restarts) return optimizer_end(self, ENDING_RESTARTS);
  self->restarts++;
  return true;
}

/* A fitness from a cost, or the other way. */
static inline double optimizer_signed(const Optimizer *self, double value) {
  return self->options.maximizes ? -value : value;
}

static inline bool optimizer_meets_target(const Optimizer *self, double cost) {
  return cost <= optimizer_signed(self, self->options.target);
}

static inline Word *optimizer_genes(const Optimizer *self, uint32_t slot) {
  return state_list_record(&self->genomes, slot);
}

static inline void optimizer_copy(const Optimizer *self, uint32_t to, uint32_t from) {
  memcpy(optimizer_genes(self, to), optimizer_genes(self, from), self->genomes.stride);
}

static inline void swap_slots(uint32_t *one, uint32_t *other) {
  uint32_t held = *one;
  *one = *other;
  *other = held;
}

/* Ever rarer occasions, for checks that cost something. */
static inline bool is_power_of_two(uint64_t count) { return (count & (count - 1)) == 0; }

#endif
