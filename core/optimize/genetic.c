/* The genetic algorithm. Each generation selects parents, crosses them in pairs, mutates the children and scores them;
 * then competition and elitism let some parents stay on in their children's places. */
#include "core/optimize/optimizer.h"

/* The mean is rising fast while one generation closes this share of its gap to the best. */
static const double FAST_RISE = 0.1;

enum { LONGEST_CHUNK = 1 << 17 };

typedef struct {
  Optimizer *base;
  Selector selector;
  Population members, children; /* where their number is odd, the children have one slot to spare */
  uint32_t *picks;              /* each child's parent; its other parent is its twin's */
  uint32_t spare_slot;
  double mutation_rate;
  double record;      /* the lowest cost since the last start, */
  uint64_t fruitless; /* and the generations since it was reached */

  int64_t *own_picks;
  void **addresses;
  Ranked *child_ranking;
  bool *has_stayed, *is_old; /* by member, and by child */
} Genetic;

/* The items of so many steps each that may go by between two looks at the limits. */
static size_t chunk_size(size_t left, size_t steps) {
  size_t most = LONGEST_CHUNK / steps + 1;
  return left < most ? left : most;
}

static bool select_parents(Genetic *self) {
  Optimizer *base = self->base;
  size_t count = self->members.count;
  if (self->selector.kind != SELECTION_OWN) {
    for (size_t done = 0, chunk = count; done < count; done += chunk) {
      if (self->selector.kind == SELECTION_TOURNAMENT) chunk = chunk_size(count - done, self->selector.tournament_size);
      if (done && !budget_poll(base->space->budget)) return false;
      selection_pick(&self->selector, &base->breeder.random, self->members.costs, self->picks + done, chunk);
    }
  } else {
    for (size_t i = 0; i < count; i++) self->selector.wheel[i] = optimizer_signed(base, self->members.costs[i]);
    Task task = {TASK_SELECT, .fitnesses = self->selector.wheel, .picks = self->own_picks};
    if (!optimizer_perform(base, &task)) return false;
    for (size_t i = 0; i < count; i++) self->picks[i] = (uint32_t)self->own_picks[i] - 1;
  }
  self->picks[count] = self->picks[0];
  return true;
}

static bool cross(Genetic *self, const uint32_t parents[2], const uint32_t children[2]) {
  Optimizer *base = self->base;
  Crossover kind = base->options.crossover;
  if (kind == CROSSOVER_OWN) {
    Task task = {TASK_CROSS, {parents[0], parents[1]}, .to = {children[0], children[1]}};
    Task twin = {TASK_CROSS, {parents[1], parents[0]}, .to = {children[1], self->spare_slot}};
    return optimizer_perform(base, &task) && (task.made == 2 || optimizer_perform(base, &twin));
  }
  Mating mating = {{optimizer_genes(base, parents[0]), optimizer_genes(base, parents[1])},
                   .children = {optimizer_genes(base, children[0]), optimizer_genes(base, children[1])}};
  crossover_draw_cuts(&base->breeder, kind, &mating);
  crossover_apply(&base->breeder, kind, &mating);
  return budget_ticks(base->space->budget);
}

static bool cross_pairs(Genetic *self) {
  Optimizer *base = self->base;
  for (size_t i = 0; i < self->children.count; i += 2) {
    uint32_t parents[2] = {self->members.slots[self->picks[i]], self->members.slots[self->picks[i + 1]]};
    const uint32_t *children = &self->children.slots[i];
    if (chance_happens(&base->breeder.random, base->options.crossover_rate)) {
      if (!cross(self, parents, children)) return false;
    } else {
      for (int twin = 0; twin < 2; twin++) optimizer_copy(base, children[twin], parents[twin]);
    }
  }
  return true;
}

static bool mutate_children(Genetic *self) {
  Optimizer *base = self->base;
  Breeder *breeder = &base->breeder;
  Mutation kind = base->options.mutation;
  uint32_t *slots = self->children.slots;
  if (mutation_is_per_gene(kind)) {
    for (size_t i = 0; i < self->children.count; i++) self->addresses[i] = optimizer_genes(base, slots[i]);
    for (size_t done = 0, chunk = 0; done < self->children.count; done += chunk) {
      chunk = chunk_size(self->children.count - done, breeder->genome.length);
      if (done && !budget_poll(base->space->budget)) return false;
      mutation_sprinkle(breeder, kind, self->mutation_rate, self->addresses + done, chunk);
    }
    return true;
  }
  for (size_t i = 0; i < self->children.count; i++) {
    if (!chance_happens(&breeder->random, self->mutation_rate)) continue;
    if (kind == MUTATION_OWN) {
      if (!optimizer_perform(base, &(Task){TASK_MUTATE, {slots[i]}, .to = {self->spare_slot}})) return false;
      swap_slots(&slots[i], &self->spare_slot);
    } else {
      Change change = mutation_draw(breeder, kind, optimizer_genes(base, slots[i]));
      mutation_apply(&breeder->genome, &change, optimizer_genes(base, slots[i]));
      if (!budget_ticks(base->space->budget)) return false;
    }
  }
  return true;
}

static void let_stay(Genetic *self, uint32_t member, uint32_t place) {
  optimizer_copy(self->base, self->children.slots[place], self->members.slots[member]);
  self->children.costs[place] = self->members.costs[member];
  self->has_stayed[member] = true;
  self->is_old[place] = true;
}

static void compete(Genetic *self) {
  Optimizer *base = self->base;
  for (uint32_t i = 0; i < self->children.count; i++) {
    bool is_fitter = self->members.costs[self->picks[i]] < self->children.costs[i];
    if (is_fitter && chance_happens(&base->breeder.random, base->options.competition)) {
      let_stay(self, self->picks[i], i);
    }
  }
}

/* The best members that are not there already replace the worst children, as long as they are better. */
static void keep_elite(Genetic *self) {
  size_t count = self->members.count, elite = self->base->options.elite;
  const Ranked *best = self->selector.ranking, *worst = self->child_ranking;
  selection_best(self->members.costs, count, 1, self->selector.ranking, elite);
  selection_best(self->children.costs, count, -1, self->child_ranking, elite);
  for (size_t i = 0; i < elite && best[i].cost < self->children.costs[worst->member]; i++) {
    if (!self->has_stayed[best[i].member]) let_stay(self, best[i].member, (worst++)->member);
  }
}

static bool score_and_let_parents_stay(Genetic *self) {
  Optimizer *base = self->base;
  if (!base->options.elite && base->options.competition == 0) return optimizer_score(base, self->children, true);
  uint32_t last = self->picks[self->children.count - 1];
  if (!optimizer_score_children(base, self->children, self->members.slots[last], self->members.costs[last]))
    return false;
  memset(self->has_stayed, 0, self->members.count);
  memset(self->is_old, 0, self->members.count);
  if (base->options.competition > 0) compete(self);
  if (base->options.elite) keep_elite(self);
  return optimizer_refresh(base, self->children, self->is_old);
}

static bool breed(Genetic *self) {
  Optimizer *base = self->base;
  Milestone before = base->latest;
  if (!select_parents(self) || !cross_pairs(self) || !mutate_children(self)) return false;
  if (!score_and_let_parents_stay(self)) return false;
  Population parents = self->members;
  self->members = self->children;
  self->children = parents;
  if (!optimizer_conclude(base, &self->members, self->mutation_rate)) return false;
  bool is_rising_fast = before.mean - base->latest.mean > FAST_RISE * (before.mean - before.best);
  self->mutation_rate = base->options.mutation_rates[is_rising_fast ? 0 : 1];
  return true;
}

static bool open_genetic(Genetic *self) {
  Optimizer *base = self->base;
  const OptimizerOptions *options = &base->options;
  size_t count = options->population;
  Population spare = {0};
  if (!optimizer_begin(base, count) || !optimizer_add_population(base, &spare, 1) ||
      !optimizer_add_population(base, &self->members, count + count % 2) ||
      !optimizer_add_population(base, &self->children, count + count % 2)) {
    return false;
  }
  self->spare_slot = spare.slots[0];
  self->members.count = self->children.count = count;
  self->selector = (Selector){options->selection, options->tournament_size, options->maximizes, .population = count};
  self->selector.wheel = optimizer_allocate(base, count, sizeof(double));
  self->selector.ranking = optimizer_allocate(base, count, sizeof(Ranked));
  self->picks = optimizer_allocate(base, count + 1, sizeof(uint32_t));
  self->own_picks = optimizer_allocate(base, count, sizeof(int64_t));
  self->addresses = optimizer_allocate(base, count, sizeof(void *));
  self->child_ranking = optimizer_allocate(base, count, sizeof(Ranked));
  self->has_stayed = optimizer_allocate(base, count, sizeof(bool));
  self->is_old = optimizer_allocate(base, count, sizeof(bool));
  return !base->space->budget->stop;
}

static bool start_afresh(Genetic *self) {
  Optimizer *base = self->base;
  self->mutation_rate = base->options.mutation_rates[0];
  self->record = INFINITY;
  self->fruitless = 0;
  return optimizer_populate(base, self->members) && optimizer_conclude(base, &self->members, NAN);
}

static bool evolve(Genetic *self) {
  Optimizer *base = self->base;
  self->fruitless = base->latest.best < self->record ? 0 : self->fruitless + 1;
  self->record = fmin(self->record, base->latest.best);
  if (self->fruitless < base->options.patience) return breed(self);
  return optimizer_restart(base) && start_afresh(self);
}

void optimize_genetic(Optimizer *self) {
  Genetic genetic = {.base = self};
  bool goes_on = open_genetic(&genetic) && start_afresh(&genetic);
  while (goes_on) goes_on = evolve(&genetic);
}
