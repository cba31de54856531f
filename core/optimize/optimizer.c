#include "core/optimize/optimizer.h"

#include "core/support/machine.h"

/* Less work than this is done before other threads could be put to it. */
static const double WORTH_SHARING_SECONDS = 100e-6;

void *optimizer_allocate(Optimizer *self, size_t count, size_t size) {
  Buffer *buffer = &self->allocations[self->allocation_count++];
  return buffer_grow(buffer, count * size + 1, self->space->budget) ? buffer->data : NULL;
}

void optimizer_close(Optimizer *self) {
  while (self->allocation_count) buffer_free(&self->allocations[--self->allocation_count], self->space->budget);
}

/* New slots hold a valid genome, since a change of format rewrites them all. */
static uint32_t *add_slots(Optimizer *self, size_t count) {
  StateList *genomes = &self->genomes;
  uint32_t *slots = optimizer_allocate(self, count, sizeof *slots);
  if (!slots || !state_list_reserve(genomes, genomes->count + count, self->space->budget)) return NULL;
  for (size_t i = 0; i < count; i++) {
    slots[i] = (uint32_t)genomes->count++;
    if (self->breeder.genome.kind == GENES_OWN) optimizer_copy(self, slots[i], BEST_SLOT);
  }
  return slots;
}

bool optimizer_add_population(Optimizer *self, Population *population, size_t count) {
  *population = (Population){add_slots(self, count), optimizer_allocate(self, count, sizeof(double)), count};
  return population->slots && population->costs;
}

bool optimizer_begin(Optimizer *self, size_t batch) {
  const Genome *genome = &self->breeder.genome;
  self->initial_count = self->genomes.count - FIRST_INITIAL_SLOT;
  self->history_stride = 1;
  self->best_cost = self->stall_mark = INFINITY;
  self->history = optimizer_allocate(self, MOST_MILESTONES, sizeof(Milestone));
  self->tasks = optimizer_allocate(self, 2 * batch, sizeof(Task));
  self->old.slots = optimizer_allocate(self, batch, sizeof(uint32_t));
  self->old.costs = optimizer_allocate(self, batch, sizeof(double));
  if (self->options.improves) self->spare_slots = add_slots(self, batch);
  if (genome->kind == GENES_PERMUTATION) {
    self->breeder.scratch = optimizer_allocate(self, genome->length + 1, SCRATCH_PER_GENE);
  }
  return !self->space->budget->stop;
}

static inline bool run_task(Optimizer *self, Task *task) {
  Space *space = self->space;
  task->genomes = self->genomes.buffer.data;
  return budget_ticks(space->budget) && space->operations.perform(space->context, task);
}

bool optimizer_perform(Optimizer *self, Task *task) {
  task->seed = random_bits(&self->breeder.random);
  return run_task(self, task);
}

static bool create(Optimizer *self, uint32_t slot) {
  if (self->initial_used < self->initial_count) {
    optimizer_copy(self, slot, (uint32_t)(FIRST_INITIAL_SLOT + self->initial_used++));
    return true;
  }
  if (self->breeder.genome.kind == GENES_OWN) return optimizer_perform(self, &(Task){TASK_CREATE, .to = {slot}});
  mutation_randomize(&self->breeder, optimizer_genes(self, slot));
  return budget_ticks(self->space->budget);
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
  if (done == count && count < population.count) return optimizer_end(self, ENDING_EVALUATIONS);
  return done == population.count;
}

bool optimizer_populate(Optimizer *self, Population population) {
  for (size_t i = 0; i < population.count; i++) {
    if (!create(self, population.slots[i])) return false;
  }
  return optimizer_score(self, population, true);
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

/* The history is halved whenever it is full, so a run of any length leaves one of the same size. */
static void record(Optimizer *self) {
  if (self->generation & (self->history_stride - 1)) return;
  if (self->history_count == MOST_MILESTONES) {
    self->history_count /= 2;
    self->history_stride *= 2;
    for (size_t i = 1; i < self->history_count; i++) self->history[i] = self->history[2 * i];
  }
  self->history[self->history_count++] = self->latest;
}

static bool has_stalled(Optimizer *self) {
  double mark = self->options.stalls_on_mean ? self->latest.mean : self->latest.best_ever;
  if (mark < self->stall_mark) self->stall_mark = mark, self->last_gain = self->generation;
  return self->generation - self->last_gain >= self->options.stall;
}

bool optimizer_conclude(Optimizer *self, const Population *population, double setting) {
  double best = INFINITY, sum = 0;
  for (size_t i = 0; i < population->count; i++) {
    best = population->costs[i] < best ? population->costs[i] : best;
    sum += population->costs[i];
  }
  double best_ever = best < self->best_cost ? best : self->best_cost;
  double mean = isnan(sum) ? INFINITY : sum / (double)population->count;
  self->latest = (Milestone){self->generation, self->evaluations, best_ever, best, mean, setting};
  record(self);

  bool may_go_on = !self->watch || self->watch(self->space->context, population);
  if (self->space->budget->stop) return false;
  if (optimizer_meets_target(self, self->best_cost)) return optimizer_end(self, ENDING_TARGET);
  if (!may_go_on) return optimizer_end(self, ENDING_WATCHER);
  if (self->generation >= self->options.generations) return optimizer_end(self, ENDING_GENERATIONS);
  if (self->evaluations >= self->options.evaluations) return optimizer_end(self, ENDING_EVALUATIONS);
  if (has_stalled(self)) return optimizer_end(self, ENDING_STALL);
  self->generation++;
  return true;
}

double optimizer_progress(const Optimizer *self) {
  const OptimizerOptions *options = &self->options;
  if (options->generations == UINT64_MAX && options->evaluations == UINT64_MAX) {
    return (machine_seconds() - self->space->budget->started) / self->space->budget->limits.seconds;
  }
  return fmax((double)self->generation / (double)options->generations,
              (double)self->evaluations / (double)options->evaluations);
}
