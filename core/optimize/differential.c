/* Differential evolution that tunes itself: Tanabe and Fukunaga's SHADE. Each member is challenged by a trial that
 * moves it towards one of the best and along the difference of two others. The scale of that move and the share of
 * the genes that it touches are drawn around values that have lately succeeded. */
#include "core/optimize/optimizer.h"

enum { MEMORY = 10 };

static const double SPREAD = 0.1;     /* of the draws around a remembered value */
static const double BEST_SHARE = 0.2; /* of the population, at most, that a trial is drawn towards */

static const double SAME_COST = 1e-14, SAME_GENE = 1e-6;

typedef struct {
  double scale, crossover_rate;
} Control;

typedef struct {
  Optimizer *base;
  Population members, trials, archive; /* the archive holds members that were beaten, for their differences */
  Control *controls;                   /* of each trial */
  Control memory[MEMORY];
  size_t oldest_memory;
  Ranked *ranking;
  bool *is_old;
} Differential;

static Control draw_control(Differential *self) {
  Random *random = &self->base->breeder.random;
  Control control = self->memory[random_below(random, MEMORY)];
  double scale = 0;
  while (scale <= 0) scale = control.scale + SPREAD * chance_cauchy(random);
  return (Control){fmin(scale, 1), fmin(fmax(control.crossover_rate + SPREAD * chance_normal(random), 0), 1)};
}

static void make_trial(Differential *self, size_t member) {
  Optimizer *base = self->base;
  const Genome *genome = &base->breeder.genome;
  Random *random = &base->breeder.random;
  size_t count = self->members.count, leaders = (size_t)(random_fraction(random) * BEST_SHARE * (double)count) + 2;
  size_t one = chance_other(random, count, member), other = member;
  while (other == member || other == one) other = random_below(random, count + self->archive.count);
  const uint32_t *slots = self->members.slots;
  const Word *own = optimizer_genes(base, slots[member]), *plus = optimizer_genes(base, slots[one]);
  const Word *minus = optimizer_genes(base, other < count ? slots[other] : self->archive.slots[other - count]);
  const Word *leader = optimizer_genes(base, slots[self->ranking[random_below(random, leaders)].member]);
  Word *trial = optimizer_genes(base, self->trials.slots[member]);

  Control control = self->controls[member] = draw_control(self);
  GeneKind kind = genome->kind;
  for (size_t at = 0, certain = random_below(random, genome->length); at < genome->length; at++) {
    double old = gene_get(kind, own, at), value = old;
    if (chance_happens(random, control.crossover_rate) || at == certain) {
      value +=
          control.scale * (gene_get(kind, leader, at) - old + gene_get(kind, plus, at) - gene_get(kind, minus, at));
      if (value < genome->low[at]) value = genome->low[at] / 2 + old / 2;
      if (value > genome->high[at]) value = genome->high[at] / 2 + old / 2;
    }
    gene_set(kind, trial, at, gene_nearest(genome, at, value));
  }
}

/* Means of the controls that succeeded, weighted by their gains. The scale's leans high, against stagnation. */
static void remember_successes(Differential *self) {
  double gains = 0, rates = 0, scales = 0, squares = 0;
  for (size_t i = 0; i < self->members.count; i++) {
    double gain = self->members.costs[i] - self->trials.costs[i];
    if (!(gain > 0 && gain < INFINITY)) continue;
    const Control *control = &self->controls[i];
    gains += gain;
    rates += gain * control->crossover_rate;
    scales += gain * control->scale;
    squares += gain * control->scale * control->scale;
  }
  if (!(squares > 0 && gains < INFINITY)) return;
  self->memory[self->oldest_memory++ % MEMORY] = (Control){squares / scales, rates / gains};
}

static void retire(Differential *self, uint32_t *slot) {
  Population *archive = &self->archive;
  size_t room = self->members.count;
  swap_slots(
      slot,
      &archive->slots[archive->count < room ? archive->count++ : random_below(&self->base->breeder.random, room)]);
}

static bool replace_members(Differential *self) {
  Population *members = &self->members;
  for (size_t i = 0; i < members->count; i++) {
    self->is_old[i] = self->trials.costs[i] > members->costs[i];
    if (self->is_old[i]) continue;
    if (self->trials.costs[i] < members->costs[i]) retire(self, &members->slots[i]);
    swap_slots(&members->slots[i], &self->trials.slots[i]);
    members->costs[i] = self->trials.costs[i];
  }
  return optimizer_refresh(self->base, *members, self->is_old);
}

static bool start_afresh(Differential *self) {
  for (size_t i = 0; i < MEMORY; i++) self->memory[i] = (Control){0.5, 0.5};
  self->archive.count = 0;
  return optimizer_populate(self->base, self->members);
}

/* With no differences left, no trial can go anywhere. On a plateau there are still some. */
static bool has_converged(const Differential *self) {
  const Ranked *best = self->ranking, *worst = best + self->members.count - 1;
  const Genome *genome = &self->base->breeder.genome;
  const Word *one = optimizer_genes(self->base, self->members.slots[best->member]);
  const Word *other = optimizer_genes(self->base, self->members.slots[worst->member]);
  if (worst->cost - best->cost > SAME_COST * fabs(best->cost)) return false;
  for (size_t at = 0; at < genome->length; at++) {
    double gap = fabs(gene_get(genome->kind, one, at) - gene_get(genome->kind, other, at));
    if (gap > SAME_GENE * (genome->high[at] - genome->low[at])) return false;
  }
  return true;
}

static bool evolve(Differential *self) {
  Optimizer *base = self->base;
  size_t count = self->members.count;
  selection_best(self->members.costs, count, 1, self->ranking, count);
  if (has_converged(self)) return optimizer_restart(base) && start_afresh(self);
  for (size_t i = 0; i < count; i++) {
    make_trial(self, i);
    if (!budget_ticks(base->space->budget)) return false;
  }
  const Population *members = &self->members;
  if (!optimizer_score_children(base, self->trials, members->slots[count - 1], members->costs[count - 1])) return false;
  remember_successes(self);
  return replace_members(self);
}

void optimize_differential(Optimizer *self) {
  size_t count = self->options.population;
  Differential run = {.base = self};
  if (!optimizer_begin(self, count) || !optimizer_add_population(self, &run.members, count) ||
      !optimizer_add_population(self, &run.trials, count) || !optimizer_add_population(self, &run.archive, count)) {
    return;
  }
  run.controls = optimizer_allocate(self, count, sizeof(Control));
  run.ranking = optimizer_allocate(self, count, sizeof(Ranked));
  run.is_old = optimizer_allocate(self, count, sizeof(bool));
  bool goes_on = !self->space->budget->stop && start_afresh(&run);
  while (goes_on) goes_on = optimizer_conclude(self, &run.members, NAN) && evolve(&run);
}
