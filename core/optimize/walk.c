#include "core/optimize/walk.h"

#include <float.h>

/* Each of the first moves is checked; later ones so seldom that checking takes a small share of the time. */
enum { FIRST_CHECKS = 100, LEAST_CHECK_STRIDE = 200 };

/* What rounding may explain, as shares of each difference and of the largest number that the walk has met. */
static const double ROUNDING_OF_DIFFERENCE = 1e-9, ROUNDING_OF_WHOLE = 1e-13;

static void note_size(Walk *self, double number) {
  if (fabs(number) > self->largest && isfinite(number)) self->largest = fabs(number);
}

static void finish(void *walk) { walk_confirm(walk); }

Walk *walk_open(Optimizer *base) {
  Walk *self = optimizer_allocate(base, 1, sizeof(Walk));
  if (!self || !optimizer_begin(base, 1) || !optimizer_add_population(base, &self->here, 1) ||
      !optimizer_add_population(base, &self->next, 1)) {
    return NULL;
  }
  self->base = base;
  base->finish = base->options.has_delta ? finish : NULL;
  base->unfinished = self;
  return self;
}

bool walk_begin(Walk *self) {
  self->drift = 0;
  if (!optimizer_populate(self->base, self->here)) return false;
  note_size(self, self->checked_cost = *self->here.costs);
  return true;
}

static double difference(double to, double from) { return to == from ? 0 : to - from; }

static void move_on(Walk *self, double cost) {
  swap_slots(self->here.slots, self->next.slots);
  *self->here.costs = cost;
}

static void make_change(Walk *self, const Change *change) {
  Optimizer *base = self->base;
  optimizer_copy(base, *self->next.slots, *self->here.slots);
  mutation_apply(&base->breeder.genome, change, optimizer_genes(base, *self->next.slots));
}

static Change draw_change(Walk *self) {
  Optimizer *base = self->base;
  return mutation_draw(&base->breeder, base->options.neighbor, optimizer_genes(base, *self->here.slots));
}

static bool step_in_full(Walk *self, double tolerance) {
  Optimizer *base = self->base;
  if (base->options.neighbor != MUTATION_OWN) {
    Change change = draw_change(self);
    make_change(self, &change);
  } else if (!optimizer_perform(base, &(Task){TASK_STEP, {*self->here.slots}, .to = {*self->next.slots}})) {
    return false;
  }
  if (!optimizer_score(base, self->next, false)) return false;
  self->loss = difference(*self->next.costs, *self->here.costs);
  if (self->loss <= tolerance) {
    move_on(self, *self->next.costs);
    return true;
  }
  if (base->is_noisy) return optimizer_score(base, self->here, false);
  return !is_power_of_two(++self->steps) || optimizer_score_again(base, self->here, *self->here.costs);
}

/* Scores a genome in full, which must come to `*cost`, but for the rounding that this puts right. */
static bool check(Walk *self, uint32_t slot, double *cost) {
  Optimizer *base = self->base;
  Task task = {TASK_SCORE, .from = {slot}};
  if (!optimizer_perform(base, &task)) return false;
  double truth = optimizer_signed(base, task.answer);
  double allowed = self->drift + ROUNDING_OF_WHOLE * self->largest;
  if (truth != *cost && isfinite(self->checked_cost) && !(fabs(truth - *cost) <= allowed && isfinite(allowed))) {
    base->wrong_delta[0] = optimizer_signed(base, *cost - self->checked_cost);
    base->wrong_delta[1] = optimizer_signed(base, truth - self->checked_cost);
    base->ending = ENDING_WRONG_DELTA;
    return false;
  }
  note_size(self, *cost = truth);
  optimizer_consider(base, slot, truth);
  return true;
}

bool walk_confirm(Walk *self) {
  if (self->drift == 0) return true;
  if (!check(self, *self->here.slots, self->here.costs)) return false;
  self->checked_cost = *self->here.costs;
  self->drift = 0;
  return true;
}

/* Has the script score a move, and make it if it is its own and within the tolerance. */
static bool try_move(Walk *self, Change *change, double tolerance) {
  Optimizer *base = self->base;
  Task task = {TASK_TRY, {*self->here.slots}, {*self->next.slots}, .numbers = {tolerance}};
  if (base->options.neighbor != MUTATION_OWN) {
    *change = draw_change(self);
    task.numbers[0] = (double)change->at[0] + 1;
    task.numbers[1] = mutation_has_value(change->kind) ? change->value : (double)change->at[1] + 1;
  }
  if (!optimizer_perform(base, &task)) return false;
  base->evaluations++;
  note_size(self, self->loss = optimizer_signed(base, task.answer));
  return true;
}

static bool step_with_check(Walk *self, double tolerance) {
  Optimizer *base = self->base;
  Change change = {0};
  if (!walk_confirm(self) || !try_move(self, &change, INFINITY)) return false;
  if (change.kind != MUTATION_OWN) make_change(self, &change);
  double cost = *self->here.costs + self->loss;
  self->drift = ROUNDING_OF_DIFFERENCE * fabs(self->loss);
  bool is_right = check(self, *self->next.slots, &cost);
  self->drift = 0;
  if (!is_right) return false;
  self->loss = difference(cost, *self->here.costs);
  if (self->loss <= tolerance) move_on(self, self->checked_cost = cost);
  self->next_check = self->steps + (self->steps < FIRST_CHECKS ? 1 : LEAST_CHECK_STRIDE + base->genomes.stride);
  return true;
}

static bool step_by_difference(Walk *self, double tolerance) {
  Optimizer *base = self->base;
  if (++self->steps >= self->next_check || isinf(*self->here.costs)) return step_with_check(self, tolerance);
  Change change = {0};
  if (!try_move(self, &change, tolerance)) return false;
  if (self->loss > tolerance) return true;
  bool leaves_the_best = self->loss > 0 && *self->here.costs < base->best_cost;
  if (leaves_the_best && !walk_confirm(self)) return false;
  if (change.kind == MUTATION_OWN) swap_slots(self->here.slots, self->next.slots);
  if (change.kind != MUTATION_OWN)
    mutation_apply(&base->breeder.genome, &change, optimizer_genes(base, *self->here.slots));
  *self->here.costs += self->loss;
  self->drift += ROUNDING_OF_DIFFERENCE * fabs(self->loss) + DBL_EPSILON * self->largest + DBL_MIN;
  return !optimizer_meets_target(base, *self->here.costs) || walk_confirm(self);
}

bool walk_step(Walk *self, double tolerance) {
  return (self->base->options.has_delta ? step_by_difference : step_in_full)(self, tolerance);
}
