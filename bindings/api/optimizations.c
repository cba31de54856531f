/* A session that optimizes. */
#include "bindings/api/methods.h"
#include "bindings/api/operators.h"
#include "bindings/interpreted/tasks.h"
#include "bindings/native/engine.h"
#include "bindings/native/sharing.h"
#include "bindings/state/genes.h"
#include "bindings/support/helpers.h"
#include "core/support/machine.h"

static const char *const SOLVER_NAMES[] = {"genetic", "differential_evolution", "annealing", "hill_climbing", NULL};
static void (*const SOLVERS[])(Optimizer *self) = {optimize_genetic, optimize_differential, optimize_annealing,
                                                   optimize_climbing};

static const char *const COOLING_NAMES[] = {"own", "factor", "geometric", "linear", "reciprocal", "logarithmic", NULL};
static const char *const ENDING_NAMES[] = {NULL,    "generations", "evaluations",   "target",
                                           "stall", "restarts",    "on_generation", "wrong_delta"};

enum { MOST_THREADS = 1024 };

static uint64_t field_limit(lua_State *L, int table, const char *name) {
  return (uint64_t)field_integer(L, table, name, -1);
}

static OptimizerOptions read_options(lua_State *L, int settings) {
  return (OptimizerOptions){
      .maximizes = field_boolean(L, settings, "maximizes"),
      .target = field_number(L, settings, "target", NAN),
      .generations = field_limit(L, settings, "generations"),
      .evaluations = field_limit(L, settings, "evaluations"),
      .stall = field_limit(L, settings, "stall"),
      .stalls_on_mean = field_boolean(L, settings, "stalls_on_mean"),
      .population = (size_t)field_integer(L, settings, "population", 1),
      .tournament_size = (size_t)field_integer(L, settings, "tournament_size", 1),
      .elite = (size_t)field_integer(L, settings, "elite", 0),
      .selection = (Selection)field_choice(L, settings, "selection", SELECTION_NAMES),
      .crossover = (Crossover)field_choice(L, settings, "crossover", CROSSOVER_NAMES),
      .mutation = (Mutation)field_choice(L, settings, "mutation", MUTATION_NAMES),
      .crossover_rate = field_number(L, settings, "crossover_rate", 0),
      .mutation_rates = {field_number(L, settings, "low_rate", 0), field_number(L, settings, "high_rate", 0)},
      .competition = field_number(L, settings, "competition", 0),
      .improves = field_boolean(L, settings, "improves"),
      .neighbor = (Mutation)field_choice(L, settings, "neighbor", MUTATION_NAMES),
      .has_delta = field_boolean(L, settings, "has_delta"),
      .cools = field_boolean(L, settings, "cooling"),
      .cooling = (Cooling)field_choice(L, settings, "cooling", COOLING_NAMES),
      .cooling_factor = field_number(L, settings, "cooling_factor", 1),
      .temperatures = {field_number(L, settings, "first_temperature", NAN),
                       field_number(L, settings, "last_temperature", NAN)},
      .restarts = field_limit(L, settings, "restarts"),
      .patience = field_limit(L, settings, "patience"),
  };
}

static void push_fitness(const Optimizer *optimizer, lua_State *L, double cost) {
  push_tidy_number(L, optimizer_signed(optimizer, cost));
}

static void push_milestone(const Optimizer *optimizer, lua_State *L, const Milestone *milestone) {
  lua_createtable(L, 0, 6);
  set_integer(L, "generation", (lua_Integer)milestone->generation);
  set_integer(L, "evaluations", (lua_Integer)milestone->evaluations);
  set_tidy_number(L, "best_ever", optimizer_signed(optimizer, milestone->best_ever));
  set_tidy_number(L, "best", optimizer_signed(optimizer, milestone->best));
  set_tidy_number(L, "mean", optimizer_signed(optimizer, milestone->mean));
  set_tidy_number(L, optimizer->options.cools ? "temperature" : "mutation_rate", milestone->knob);
}

int optimizations_list_population(lua_State *L) {
  const Session *session = luaL_checkudata(L, 1, SESSION_TYPE);
  const Population *population = session->watched;
  if (!population) return 0;
  lua_createtable(L, (int)population->count, 0);
  lua_createtable(L, (int)population->count, 0);
  for (size_t i = 0; i < population->count; i++) {
    tasks_push_genome(session, L, population->slots[i]);
    lua_rawseti(L, -3, (lua_Integer)i + 1);
    push_fitness(&session->optimizer, L, population->costs[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 2;
}

static void tell_generation(Session *session, lua_State *L, void *data) {
  const Optimizer *optimizer = &session->optimizer;
  Random ahead = optimizer->breeder.random; /* a copy, since watching must not change what comes next */
  *session->guard.random = random_from_seed(~random_bits(&ahead));
  session_push_method(session, L, "show_generation");
  push_milestone(optimizer, L, &optimizer->latest);
  lua_rawgeti(L, LUA_REGISTRYINDEX, session->anchor);
  lua_call(L, 3, 2);
  *(bool *)data = lua_toboolean(L, -2);
  if (lua_toboolean(L, -1)) sessions_start_engine(session, L);
}

static bool watch(void *context, const Population *population) {
  Session *session = context;
  bool goes_on = false;
  session->watched = population;
  session_protect(session, tell_generation, &goes_on);
  session->watched = NULL;
  return goes_on;
}

/* The first genome only holds the best's place. It is a sample where the shape of genomes has yet to be seen. */
static void add_first_genomes(Session *session, lua_State *L, int settings) {
  Optimizer *optimizer = &session->optimizer;
  state_list_open(&optimizer->genomes, &session->space, 0);
  session_push_method(session, L, "begin");
  lua_call(L, 1, 1);
  if (optimizer->breeder.genome.kind == GENES_OWN) {
    tasks_add_genome(session, L, -1);
  } else if (!state_list_add(&optimizer->genomes, &session->space)) {
    session_check(session, L);
  }
  lua_getfield(L, settings, "initial");
  for (lua_Integer i = 1; lua_rawgeti(L, -1, i) != LUA_TNIL; i++, lua_pop(L, 1)) tasks_add_genome(session, L, -1);
}

static void optimize(Session *session, lua_State *L, void *data) {
  (void)data;
  enum { JOB = 1, SETTINGS, GENOME };
  session_push(session, L, REF_JOB);
  lua_getfield(L, JOB, "settings");
  lua_getfield(L, SETTINGS, "genome");
  lua_Integer threads = session->budget.outer ? 1 : field_integer(L, SETTINGS, "threads", 0);
  session->engine.sharing.threads = !threads                 ? machine_cores()
                                    : threads < MOST_THREADS ? (size_t)threads
                                                             : MOST_THREADS;
  session->optimizer = (Optimizer){
      .space = &session->space,
      .options = read_options(L, SETTINGS),
      .breeder = {genes_describe(L, GENOME), random_from_seed((uint64_t)field_integer(L, SETTINGS, "seed", 1)),
                  .step = field_number(L, SETTINGS, "step", 0)},
      .share = session->engine.sharing.threads > 1 ? sharing_perform : NULL,
      .watch = field_boolean(L, SETTINGS, "on_generation") ? watch : NULL,
      .is_noisy = field_boolean(L, SETTINGS, "noisy"),
  };
  session->machine.genome = &session->optimizer.breeder.genome;
  add_first_genomes(session, L, SETTINGS);
  sessions_start_engine(session, L);
  SOLVERS[field_choice(L, JOB, "algorithm", SOLVER_NAMES)](&session->optimizer);
}

static void finish(Session *session, lua_State *L, void *data) {
  (void)L, (void)data;
  engine_stop_asking(session);
  session->optimizer.finish(session->optimizer.unfinished);
}

/* It ends with the last generation, wherever that falls. */
static void push_history(const Optimizer *optimizer, lua_State *L) {
  size_t count = optimizer->history_count;
  lua_createtable(L, (int)count + 1, 0);
  for (size_t i = 0; i < count; i++) {
    push_milestone(optimizer, L, &optimizer->history[i]);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  if (!count || optimizer->history[count - 1].generation == optimizer->latest.generation) return;
  push_milestone(optimizer, L, &optimizer->latest);
  lua_rawseti(L, -2, (lua_Integer)count + 1);
}

int optimizations_solve(lua_State *L) {
  Session *session = session_check_self(L);
  const Optimizer *optimizer = &session->optimizer;
  session_perform(session, L, optimize, NULL);
  if (optimizer->finish && optimizer->ending != ENDING_WRONG_DELTA && !session->space.is_spoilt) {
    sessions_perform_with_grace(session, L, finish, NULL);
  }
  sessions_push_outcome(session, L, SEARCH_SOLVED);
  set_flag(L, "meets_target", optimizer->has_best && optimizer_meets_target(optimizer, optimizer->best_cost));
  set_string(L, "ending", ENDING_NAMES[optimizer->ending]);
  set_integer(L, "generations", (lua_Integer)optimizer->latest.generation);
  set_integer(L, "restarts", (lua_Integer)optimizer->restarts);
  set_flag(L, "noisy", optimizer->is_noisy);
  set_tidy_number(L, "claimed", optimizer->wrong_delta[0]);
  set_tidy_number(L, "actual", optimizer->wrong_delta[1]);
  push_history(optimizer, L);
  lua_setfield(L, -2, "history");
  if (optimizer->has_best && !session->space.is_spoilt) {
    tasks_push_genome(session, L, BEST_SLOT);
    lua_setfield(L, -2, "best");
  }
  return 1;
}
