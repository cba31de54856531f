/* An optimizer's memory, and its first genomes. */
#include "core/optimize/optimizer.h"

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

static bool create(Optimizer *self, uint32_t slot) {
  if (self->initial_used < self->initial_count) {
    optimizer_copy(self, slot, (uint32_t)(FIRST_INITIAL_SLOT + self->initial_used++));
    return true;
  }
  if (self->breeder.genome.kind == GENES_OWN) return optimizer_perform(self, &(Task){TASK_CREATE, .to = {slot}});
  mutation_randomize(&self->breeder, optimizer_genes(self, slot));
  return budget_ticks(self->space->budget);
}

bool optimizer_populate(Optimizer *self, Population population) {
  for (size_t i = 0; i < population.count; i++) {
    if (!create(self, population.slots[i])) return false;
  }
  return optimizer_score(self, population, true);
}
