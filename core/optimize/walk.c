#include "core/optimize/walk.h"

#include <float.h>

/* Each of the first moves is checked; later ones so seldom that checking takes a small share of the time. */
enum { FIRST_CHECKS = 100, LEAST_CHECK_STRIDE = 200 };

static const double ROUNDING = 1e-9;

bool walk_open(Walk *self, Optimizer *base) {
  *self = (Walk){.base = base};
  return optimizer_begin(base, 1) && optimizer_add_population(base, &self->here, 1) &&
         optimizer_add_population(base, &self->next, 1);
}

bool walk_begin(Walk *self) {
  if (!optimizer_populate(self->base, self->here)) return false;
  self->checked_cost = *self->here.costs;
  self->travel = 0;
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
  /* Noise that does not come from math.random shows when a genome scores otherwise than it did. */
  if (!base->is_noisy && !is_power_of_two(++self->steps)) return true;
  double old_cost = *self->here.costs;
  if (!optimizer_score(base, self->here, false)) return false;
  base->is_noisy |= *self->here.costs != old_cost;
  return true;
}

/* Scores a genome in full, which must come to `*cost`, but for the rounding that this puts right. */
static bool check(Walk *self, uint32_t slot, double *cost) {
  Optimizer *base = self->base;
  Task task = {TASK_SCORE, .from = {slot}};
  if (!optimizer_perform(base, &task)) return false;
  double truth = optimizer_signed(base, task.answer);
  double allowed = ROUNDING * (fabs(self->checked_cost) + self->travel);
  if (truth != *cost && isfinite(self->checked_cost) && !(fabs(truth - *cost) <= allowed && isfinite(allowed))) {
    base->wrong_delta[0] = optimizer_signed(base, *cost - self->checked_cost);
    base->wrong_delta[1] = optimizer_signed(base, truth - self->checked_cost);
    base->ending = ENDING_WRONG_DELTA;
    return false;
  }
  *cost = truth;
  optimizer_consider(base, slot, truth);
  return true;
}

bool walk_settle(Walk *self) {
  if (self->travel == 0) return true;
  if (!check(self, *self->here.slots, self->here.costs)) return false;
  self->checked_cost = *self->here.costs;
  self->travel = 0;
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
  self->loss = optimizer_signed(base, task.answer);
  return true;
}

static bool step_with_check(Walk *self, double tolerance) {
  Optimizer *base = self->base;
  Change change = {0};
  if (!walk_settle(self) || !try_move(self, &change, INFINITY)) return false;
  if (change.kind != MUTATION_OWN) make_change(self, &change);
  double cost = *self->here.costs + self->loss;
  self->travel = fabs(self->loss);
  if (!check(self, *self->next.slots, &cost)) return false;
  self->travel = 0;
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
  if (leaves_the_best && !walk_settle(self)) return false;
  if (change.kind == MUTATION_OWN) swap_slots(self->here.slots, self->next.slots);
  if (change.kind != MUTATION_OWN)
    mutation_apply(&base->breeder.genome, &change, optimizer_genes(base, *self->here.slots));
  *self->here.costs += self->loss;
  self->travel += fabs(self->loss) + DBL_MIN;
  return !optimizer_meets_target(base, *self->here.costs) || walk_settle(self);
}

bool walk_step(Walk *self, double tolerance) {
  return (self->base->options.has_delta ? step_by_difference : step_in_full)(self, tolerance);
}

void walk_close(Walk *self) {
  if (self->base->ending && self->base->ending != ENDING_WRONG_DELTA) walk_settle(self);
}
