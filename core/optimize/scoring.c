/* Having the script perform tasks, and above all score genomes, with other threads' help where that pays. */
#include "core/optimize/optimizer.h"
#include "core/support/machine.h"

/* Less work than this is done before other threads could be put to it. */
static const double WORTH_SHARING_SECONDS = 100e-6;

static inline bool run_task(Optimizer *self, Task *task) {
  Space *space = self->space;
  task->genomes = self->genomes.buffer.data;
  return budget_ticks(space->budget) && space->operations.perform(space->context, task);
}

bool optimizer_perform(Optimizer *self, Task *task) {
  task->seed = random_bits(&self->breeder.random);
  return run_task(self, task);
}

static size_t run_in_order(Optimizer *self, Task *tasks, size_t count, size_t width) {
  size_t done = 0;
  while (done < count * width && run_task(self, &tasks[done])) done++;
  return width == 1 ? done : done / width;
}

/* Of `count` groups of tasks; returns how many were done. Those that this thread does alone are timed, in ever longer
 * stretches, to tell when help would pay. */
static size_t run_groups(Optimizer *self, size_t count, size_t width) {
  if (!self->share || count == 1) return run_in_order(self, self->tasks, count, width);
  size_t done = 0;
  for (size_t stretch = 1; done < count && !self->space->budget->stop; stretch *= 8) {
    if (self->seconds_per_score * (double)(count - done) > WORTH_SHARING_SECONDS) {
      double began = machine_seconds();
      size_t shared = self->share(self->space->context, self->tasks + done * width, count - done, width);
      if (shared && (machine_seconds() - began) * 4 < WORTH_SHARING_SECONDS) self->seconds_per_score = 0;
      done += shared;
      stretch = 1;
    }
    if (stretch > count - done) stretch = count - done;
    if (!stretch) break;
    double began = machine_seconds();
    done += run_in_order(self, self->tasks + done * width, stretch, width);
    self->seconds_per_score = (machine_seconds() - began) / (double)stretch;
  }
  return done;
}

void optimizer_consider(Optimizer *self, uint32_t slot, double cost) {
  if (self->has_best && cost >= self->best_cost) return;
  optimizer_copy(self, BEST_SLOT, slot);
  self->has_best = true;
  self->best_cost = cost;
}

bool optimizer_score(Optimizer *self, Population population, bool is_new) {
  bool improves = is_new && self->options.improves;
  uint64_t allowed = self->options.evaluations - self->evaluations, seed = random_bits(&self->breeder.random);
  size_t count = population.count < allowed ? population.count : allowed, width = improves ? 2 : 1;
  Task *task = self->tasks;
  for (size_t i = 0; i < count; i++, task++) {
    if (improves) {
      *task++ = (Task){TASK_IMPROVE, {population.slots[i]}, {self->spare_slots[i]}, .seed = seed++};
      swap_slots(&population.slots[i], &self->spare_slots[i]);
    }
    task->kind = TASK_SCORE, task->from[0] = population.slots[i], task->seed = seed++;
  }

  size_t done = run_groups(self, count, width), best = 0;
  for (size_t i = 0; i < done; i++) {
    const Task *score = &self->tasks[i * width + width - 1];
    population.costs[i] = optimizer_signed(self, score->answer);
    self->is_noisy |= score->has_drawn;
    if (population.costs[i] < population.costs[best]) best = i;
  }
  self->evaluations += done;
  if (done && !self->space->is_spoilt) optimizer_consider(self, population.slots[best], population.costs[best]);
  if (done == count && count < population.count) {
    return optimizer_end(self, optimizer_meets_target(self, self->best_cost) ? ENDING_TARGET : ENDING_EVALUATIONS);
  }
  return done == population.count;
}

bool optimizer_score_again(Optimizer *self, Population one, double old_cost) {
  if (!optimizer_score(self, one, false)) return false;
  self->is_noisy |= *one.costs != old_cost;
  return true;
}

bool optimizer_score_children(Optimizer *self, Population children, uint32_t last_parent, double parent_cost) {
  if (self->is_noisy || !is_power_of_two(self->generation)) return optimizer_score(self, children, true);
  size_t last = --children.count;
  optimizer_copy(self, children.slots[last], last_parent);
  return optimizer_score(self, children, true) &&
         optimizer_score_again(self, (Population){&children.slots[last], &children.costs[last], 1}, parent_cost);
}

bool optimizer_refresh(Optimizer *self, Population population, const bool *is_old) {
  if (!self->is_noisy) return true;
  Population *old = &self->old;
  old->count = 0;
  for (size_t i = 0; i < population.count; i++) {
    if (is_old[i]) old->slots[old->count++] = population.slots[i];
  }
  if (!optimizer_score(self, *old, false)) return false;
  for (size_t i = 0, next = 0; i < population.count; i++) {
    if (is_old[i]) population.costs[i] = old->costs[next++];
  }
  return true;
}
