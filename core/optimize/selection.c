#include "core/optimize/selection.h"

#include <stdlib.h>

enum { MOST_INSERTED = 64 }; /* up to this many, sorting by insertion is the quicker */

static int compare_ranked(const void *one, const void *other) {
  const Ranked *a = one, *b = other;
  if (a->cost != b->cost) return a->cost < b->cost ? -1 : 1;
  return a->member < b->member ? -1 : 1;
}

void selection_best(const double *costs, size_t count, double sign, Ranked *ranking, size_t wanted) {
  if (wanted > MOST_INSERTED) {
    for (uint32_t i = 0; i < count; i++) ranking[i] = (Ranked){sign * costs[i], i};
    qsort(ranking, count, sizeof *ranking, compare_ranked);
    return;
  }
  for (uint32_t i = 0; i < count; i++) {
    size_t hole = i < wanted ? i : wanted;
    for (; hole > 0 && sign * costs[i] < ranking[hole - 1].cost; hole--) ranking[hole] = ranking[hole - 1];
    ranking[hole] = (Ranked){sign * costs[i], i};
  }
}

static void hold_tournaments(const Selector *selector, Random *shared, const double *costs, uint32_t *picks,
                             size_t count) {
  Random random = *shared; /* so that it can stay in registers */
  for (size_t i = 0; i < count; i++) {
    size_t winner = random_below(&random, selector->population);
    for (size_t round = 1; round < selector->tournament_size; round++) {
      size_t rival = random_below(&random, selector->population);
      winner = costs[rival] < costs[winner] ? rival : winner;
    }
    picks[i] = (uint32_t)winner;
  }
  *shared = random;
}

/* A member's share of the wheel, from 0 to 1. `best` and `worst` are finite costs, and differ. */
static double share_by_fitness(bool maximizes, double cost, double best, double worst) {
  if (maximizes && worst <= 0) return cost / best;
  if (!maximizes && best > 0) return best / cost;
  return (worst / 2 - cost / 2) / (worst / 2 - best / 2);
}

static void weigh_by_fitness(const Selector *selector, const double *costs) {
  double best = INFINITY, worst = -INFINITY;
  for (size_t i = 0; i < selector->population; i++) {
    best = fmin(best, costs[i]);
    if (isfinite(costs[i])) worst = fmax(worst, costs[i]);
  }
  for (size_t i = 0; i < selector->population; i++) {
    double share = costs[i] == best;
    if (costs[i] != best && isfinite(best) && isfinite(costs[i])) {
      share = share_by_fitness(selector->maximizes, costs[i], best, worst);
    }
    selector->wheel[i] = share;
  }
}

/* From the size of the population for the best, down to 1. Members that tie share their ranks. */
static void weigh_by_rank(const Selector *selector, const double *costs) {
  size_t count = selector->population;
  const Ranked *ranking = selector->ranking;
  selection_best(costs, count, 1, selector->ranking, count);
  for (size_t first = 0, end = 0; first < count; first = end) {
    while (end < count && ranking[end].cost == ranking[first].cost) end++;
    for (size_t i = first; i < end; i++)
      selector->wheel[ranking[i].member] = (double)count - (double)(first + end - 1) / 2;
  }
}

/* The member whose stretch of the wheel holds the point, which is a share of the whole. */
static uint32_t member_at(const Selector *selector, double point) {
  const double *wheel = selector->wheel;
  double whole = wheel[selector->population - 1];
  point = fmin(point, 1 - 0x1p-52) * whole;
  size_t first = 0;
  for (size_t count = selector->population; count > 1; count -= count / 2) {
    first += wheel[first + count / 2 - 1] <= point ? count / 2 : 0;
  }
  return (uint32_t)first;
}

static void spin_wheel(const Selector *selector, Random *random, const double *costs, uint32_t *picks, size_t count) {
  (selector->kind == SELECTION_RANK ? weigh_by_rank : weigh_by_fitness)(selector, costs);
  for (size_t i = 1; i < selector->population; i++) selector->wheel[i] += selector->wheel[i - 1];
  if (selector->kind != SELECTION_UNIVERSAL) {
    for (size_t i = 0; i < count; i++) picks[i] = member_at(selector, random_fraction(random));
    return;
  }
  double offset = random_fraction(random);
  for (size_t i = 0; i < count; i++) picks[i] = member_at(selector, ((double)i + offset) / (double)count);
  chance_shuffle(random, picks, count);
}

void selection_pick(const Selector *selector, Random *random, const double *costs, uint32_t *picks, size_t count) {
  if (selector->kind == SELECTION_TOURNAMENT) {
    hold_tournaments(selector, random, costs, picks, count);
  } else if (selector->kind == SELECTION_EVERYONE) {
    for (size_t i = 0; i < count; i++) picks[i] = (uint32_t)(i % selector->population);
    chance_shuffle(random, picks, count);
  } else {
    spin_wheel(selector, random, costs, picks, count);
  }
}
