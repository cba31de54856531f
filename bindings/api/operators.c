/* Each function takes an operator's name and a table of settings, which scripts/searchlab/optimize has checked. */
#include "bindings/api/operators.h"

#include <string.h>

#include "bindings/state/genes.h"
#include "bindings/support/helpers.h"
#include "core/optimize/selection.h"
#include "core/optimize/variation.h"

const char *const SELECTION_NAMES[] = {
    [SELECTION_OWN] = "own",
    [SELECTION_TOURNAMENT] = "tournament",
    [SELECTION_ROULETTE] = "roulette",
    [SELECTION_UNIVERSAL] = "stochastic_universal",
    [SELECTION_RANK] = "rank",
    [SELECTION_EVERYONE] = "everyone",
    NULL,
};
const char *const CROSSOVER_NAMES[] = {
    [CROSSOVER_OWN] = "own",
    [CROSSOVER_ONE_POINT] = "one_point",
    [CROSSOVER_TWO_POINT] = "two_point",
    [CROSSOVER_UNIFORM] = "uniform",
    [CROSSOVER_SBX] = "sbx",
    [CROSSOVER_BLEND] = "blend",
    [CROSSOVER_ORDER] = "order",
    [CROSSOVER_PMX] = "pmx",
    [CROSSOVER_EDGE] = "edge_recombination",
    NULL,
};
const char *const MUTATION_NAMES[] = {
    [MUTATION_OWN] = "own",
    [MUTATION_FLIP] = "flip",
    [MUTATION_RESET] = "reset",
    [MUTATION_GAUSSIAN] = "gaussian",
    [MUTATION_POLYNOMIAL] = "polynomial",
    [MUTATION_SWAP] = "swap",
    [MUTATION_INVERSION] = "inversion",
    [MUTATION_SHIFT] = "shift",
    [MUTATION_MIXED] = "mixed",
    [MUTATION_INSERTION] = "insertion",
    NULL,
};

enum { NAME = 1, SETTINGS, FIRST, SECOND };

/* It lasts until the function returns. */
static void *scratch(lua_State *L, size_t count, size_t size) {
  return memset(lua_newuserdatauv(L, count * size, 0), 0, count * size);
}

static Random read_random(lua_State *L) { return random_from_seed((uint64_t)field_integer(L, SETTINGS, "seed", 0)); }

static Breeder read_breeder(lua_State *L) {
  lua_getfield(L, SETTINGS, "genome");
  Genome genome = genes_describe(L, -1);
  return (Breeder){genome, read_random(L), field_number(L, SETTINGS, "step", 0),
                   scratch(L, genome.length + 1, SCRATCH_PER_GENE)};
}

static void *read_genes(lua_State *L, int index, const Breeder *breeder) {
  void *genes = scratch(L, breeder->genome.length, sizeof(Word));
  if (genes_read(L, index, &breeder->genome, genes, breeder->scratch)) luaL_argerror(L, index, "not such a genome");
  return genes;
}

static int find_fault(lua_State *L) {
  Genome genome = genes_describe(L, 1);
  void *genes = scratch(L, genome.length, sizeof(Word));
  lua_Integer fault = genes_read(L, 2, &genome, genes, scratch(L, genome.length, 1));
  fault ? lua_pushinteger(L, fault) : lua_pushnil(L);
  return 1;
}

static int cross(lua_State *L) {
  Crossover kind = (Crossover)luaL_checkoption(L, NAME, NULL, CROSSOVER_NAMES);
  Breeder breeder = read_breeder(L);
  Mating mating = {{read_genes(L, FIRST, &breeder), read_genes(L, SECOND, &breeder)},
                   .children = {read_genes(L, FIRST, &breeder), read_genes(L, SECOND, &breeder)}};
  crossover_draw_cuts(&breeder, kind, &mating);
  mating.cuts[0] = (size_t)field_integer(L, SETTINGS, "first", (lua_Integer)mating.cuts[0]);
  mating.cuts[1] = (size_t)field_integer(L, SETTINGS, "second", (lua_Integer)mating.cuts[1]);
  crossover_apply(&breeder, kind, &mating);
  for (int i = 0; i < 2; i++) genes_push(L, &breeder.genome, mating.children[i]);
  return 2;
}

static int mutate(lua_State *L) {
  Mutation kind = (Mutation)luaL_checkoption(L, NAME, NULL, MUTATION_NAMES);
  Breeder breeder = read_breeder(L);
  void *genes = read_genes(L, FIRST, &breeder);
  double rate = field_number(L, SETTINGS, "rate", NAN);
  if (!isnan(rate)) {
    mutation_sprinkle(&breeder, kind, rate, &genes, 1);
  } else {
    Change change = mutation_draw(&breeder, kind, genes);
    lua_Integer first = field_integer(L, SETTINGS, "first", 0), second = field_integer(L, SETTINGS, "second", 0);
    if (first) change.at[0] = (size_t)first - 1;
    if (first && mutation_is_per_gene(kind)) change.value = mutation_new_value(&breeder, kind, genes, change.at[0]);
    if (second && kind == MUTATION_INSERTION) change.value = (double)second;
    if (second) change.at[1] = (size_t)second - 1;
    mutation_apply(&breeder.genome, &change, genes);
  }
  genes_push(L, &breeder.genome, genes);
  return 1;
}

static int pick(lua_State *L) {
  size_t population = lua_rawlen(L, FIRST), count = (size_t)field_integer(L, SETTINGS, "count", 1);
  Selector selector = {(Selection)luaL_checkoption(L, NAME, NULL, SELECTION_NAMES),
                       (size_t)field_integer(L, SETTINGS, "size", 1),
                       field_boolean(L, SETTINGS, "maximize"),
                       population,
                       scratch(L, population, sizeof(double)),
                       scratch(L, population, sizeof(Ranked))};
  double *costs = scratch(L, population, sizeof *costs);
  for (size_t i = 0; i < population; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, FIRST, (lua_Integer)i + 1);
    costs[i] = selector.maximizes ? -lua_tonumber(L, -1) : lua_tonumber(L, -1);
  }
  Random random = read_random(L);
  uint32_t *picks = scratch(L, count, sizeof *picks);
  selection_pick(&selector, &random, costs, picks, count);
  for (size_t i = 0; i < count; i++) picks[i]++;
  genes_push(L, &(Genome){GENES_PERMUTATION, .length = count}, picks);
  return 1;
}

void operators_register(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"find_fault", find_fault}, {"cross", cross}, {"mutate", mutate}, {"pick", pick}, {0},
  };
  luaL_setfuncs(L, functions, 0);
}
