/* A session that holds an atlas, for `check`, `distances` and `explore`. runtime.d.lua describes each function.
 * Each that may meet a limit returns an outcome; one with a `limit` is the session's last. */
#include "bindings/api/methods.h"
#include "bindings/native/engine.h"
#include "bindings/session/states.h"
#include "bindings/support/helpers.h"
#include "core/analysis/audit.h"
#include "core/support/machine.h"

#define ESTIMATES_TYPE "searchlab.estimates"

enum { MOST_BANDS = 200, USUAL_BANDS = 20 };

static Atlas *atlas_of(Session *session) { return &session->patterns.atlas; }

static Atlas *check_atlas(lua_State *L) {
  Session *session = session_check_self(L);
  luaL_argcheck(L, atlas_of(session)->toward.data && !session->budget.stop, 1, "it has no atlas");
  return atlas_of(session);
}

static int perform(lua_State *L, Protected *body, void *data) {
  Session *session = session_check_self(L);
  session_perform(session, L, body, data);
  sessions_push_outcome(session, L, SEARCH_SOLVED);
  return !session->budget.stop;
}

void atlases_add_seeds(Session *session, lua_State *L, int list) {
  for (lua_Integer i = 1; lua_rawgeti(L, list, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
    session->space.children.count = 0;
    atlas_add(atlas_of(session), states_pack(session, L, -1, &session->space.children, FROM_USER));
    session_check(session, L);
  }
  lua_pop(L, 1);
}

static void map(Session *session, lua_State *L, void *is_complete) {
  enum { JOB = 1, PLAN, SEEDS };
  Atlas *atlas = atlas_of(session);
  sessions_begin(session, L);
  session_push(session, L, REF_JOB);
  lua_getfield(L, JOB, "mapping");
  lua_getfield(L, PLAN, "seeds");
  StoreKind kind = field_boolean(L, PLAN, "keeps_classes_apart") ? STORE_EXACT : STORE_WITH_IDS;
  atlas_open(atlas, &session->space, kind, field_boolean(L, JOB, "has_costs"), &session->counters);
  sessions_start_engine(session, L);
  atlases_add_seeds(session, L, SEEDS);

  size_t most_states = (size_t)field_integer(L, PLAN, "most_states", -1);
  double deadline = machine_seconds() + field_number(L, PLAN, "seconds", INFINITY);
  if (!atlas_spread(atlas, most_states, deadline, field_boolean(L, PLAN, "follows_predecessors"))) return;
  lua_Integer walks = field_integer(L, PLAN, "walks", 0), steps = field_integer(L, PLAN, "steps", 0);
  *(bool *)is_complete = atlas->next == atlas_size(atlas);
  if (!*(bool *)is_complete && !walks) return;

  uint64_t dice = (uint64_t)field_integer(L, PLAN, "seed", 1);
  StateId origins[] = {0, walks ? atlas_add(atlas, session_held(session, HELD_START)) : 0};
  for (lua_Integer walk = 0; walk < walks && !session->budget.stop; walk++) {
    atlas_wander(atlas, origins[walk % 2], (size_t)steps, &dice);
  }
  if (!session->budget.stop) atlas_find_costs(atlas);
}

static int atlases_map(lua_State *L) {
  bool is_complete = false;
  set_flag(L, "complete", perform(L, map, &is_complete) && is_complete);
  return 1;
}

static void push_state(lua_State *L, Atlas *atlas, StateId id) {
  Session *session = lua_touserdata(L, 1);
  const Word *state = atlas_state(atlas, id);
  state ? states_push(session, L, state) : (void)luaL_error(L, "not enough memory");
}

static void find_cost(Session *session, lua_State *L, void *cost) {
  Atlas *atlas = atlas_of(session);
  session_push(session, L, REF_COLLECTED);
  session->space.children.count = 0;
  const Word *state = states_pack(session, L, 1, &session->space.children, FROM_USER);
  if (!store_reserve(&atlas->store, 0)) return;
  StateId id = store_look_up(&atlas->store, state, session->space.format.words);
  if (id != NO_STATE) *(double *)cost = atlas_cost(atlas, id);
}

static int atlases_cost(lua_State *L) {
  check_atlas(L);
  lua_settop(L, 2);
  lua_setiuservalue(L, 1, REF_COLLECTED + 1);
  double cost = NAN;
  spaces_ask(L, find_cost, &cost);
  isnan(cost) ? lua_pushnil(L) : push_tidy_number(L, cost);
  return 1;
}

static double highest_cost(const Atlas *atlas, double reach) {
  double highest = 0;
  for (StateId id = 0; id < atlas_size(atlas); id++) {
    double cost = atlas_cost(atlas, id);
    if (cost > highest && cost <= reach && isfinite(cost)) highest = cost;
  }
  return highest;
}

static void count_solutions(Session *session, lua_State *L, void *count) {
  (void)L;
  *(double *)count = atlas_count_solutions(atlas_of(session), 0);
}

static int atlases_survey(lua_State *L) {
  Atlas *atlas = check_atlas(L);
  lua_Integer most_shown = luaL_checkinteger(L, 2), dead_ends = 0, stuck = 0, hardest = 0;
  double solutions = NAN, highest = highest_cost(atlas, INFINITY);
  if (!perform(L, count_solutions, &solutions)) return 1;
  lua_newtable(L);
  for (StateId id = 0; id < atlas_size(atlas); id++) {
    Span span = edges_of(&atlas->out, id);
    dead_ends += atlas_cost(atlas, id) == INFINITY;
    stuck += span.first == span.end && !atlas_is(atlas, id, ATLAS_GOAL);
    if (is_cheaper(atlas_cost(atlas, id), highest) || isinf(atlas_cost(atlas, id)) || ++hardest > most_shown) continue;
    push_state(L, atlas, id);
    lua_rawseti(L, -2, hardest);
  }
  lua_setfield(L, -2, "hardest");
  set_integer(L, "hardest_count", hardest);
  set_tidy_number(L, "hardest_cost", hardest ? highest : NAN);
  set_integer(L, "dead_ends", dead_ends);
  set_integer(L, "stuck", stuck);
  set_tidy_number(L, "cost", atlas_cost(atlas, 0));
  (solutions <= 0x1p53 ? set_tidy_number : set_number)(L, "solutions", solutions);
  return 1;
}

/* The states from this one to a goal, if it leads to any. */
static void set_way_to_goal(lua_State *L, Atlas *atlas, StateId id) {
  if (id == NO_STATE || isinf(atlas_cost(atlas, id))) return;
  lua_newtable(L);
  for (lua_Integer step = 1; id != NO_STATE; id = ((const StateId *)atlas->toward.data)[id], step++) {
    push_state(L, atlas, id);
    lua_rawseti(L, -2, step);
  }
  lua_setfield(L, -2, "states");
}

/* `known` is the number of states that have costs. */
static void set_finding(lua_State *L, const char *name, Atlas *atlas, Finding finding, const double *h, size_t known) {
  if (finding.state == NO_STATE) return;
  lua_newtable(L);
  push_state(L, atlas, finding.state);
  lua_setfield(L, -2, "state");
  set_tidy_number(L, "cost", atlas_cost(atlas, finding.state));
  if (h) set_tidy_number(L, "h", h[finding.state]);
  if (finding.other == NO_STATE) {
    set_way_to_goal(L, atlas, finding.state);
  } else {
    push_state(L, atlas, finding.other);
    lua_setfield(L, -2, "other");
    set_tidy_number(L, "move_cost", finding.cost);
    if (finding.other < known) set_tidy_number(L, "other_cost", atlas_cost(atlas, finding.other));
    if (h) set_tidy_number(L, "other_h", h[finding.other]);
  }
  lua_setfield(L, -2, name);
}

typedef struct {
  bool is_reversible, is_complete, is_invented;
  Finding reversible, canonical, predecessors;
} Claims;

static void test_claims(Session *session, lua_State *L, void *data) {
  (void)L;
  Claims *claims = data;
  Atlas *atlas = atlas_of(session);
  if (claims->is_reversible) claims->reversible = audit_reversibility(atlas);
  if (session->has[REF_CANONICAL]) claims->canonical = audit_classes(atlas, claims->is_complete);
  if (session->has[REF_PREDECESSORS]) claims->predecessors = audit_predecessors(atlas, &claims->is_invented);
}

static int atlases_test_claims(lua_State *L) {
  Atlas *atlas = check_atlas(L);
  size_t known = atlas_size(atlas);
  Claims claims = {lua_toboolean(L, 2), lua_toboolean(L, 3), false, NO_FINDING, NO_FINDING, NO_FINDING};
  if (!perform(L, test_claims, &claims)) return 1;
  set_finding(L, "reversible", atlas, claims.reversible, NULL, known);
  set_finding(L, "canonical", atlas, claims.canonical, NULL, known);
  set_finding(L, "predecessors", atlas, claims.predecessors, NULL, known);
  set_flag(L, "is_invented", claims.is_invented);
  atlas->store.states.count = known;
  atlas->store.capacity = 0; /* so that its index is made again without a stranger */
  set_tidy_number(L, "exact_reach", audit_exact_reach(atlas));
  return 1;
}

static void estimate_all(Session *session, lua_State *L, void *data) {
  double *h = data;
  Atlas *atlas = atlas_of(session);
  session_adopt_heuristic(session, L);
  sessions_start_engine(session, L);
  for (StateId id = 0; id < atlas_size(atlas) && budget_ticks(&session->budget); id++) {
    const Word *state = atlas_state(atlas, id);
    if (state) h[id] = space_estimate(&session->space, state);
    if (!session->engine.kernel && !session->budget.stop) engine_review(session);
  }
}

static void set_bands(lua_State *L, const Atlas *atlas, const double *h, double reach) {
  double highest = highest_cost(atlas, reach);
  bool is_by_one = highest <= MOST_BANDS && highest >= 2 && highest == floor(highest);
  Band bands[MOST_BANDS] = {0};
  size_t count = is_by_one ? (size_t)highest : USUAL_BANDS;
  audit_informedness(atlas, h, highest, highest / (double)count, bands, count);
  lua_newtable(L);
  for (const Band *band = bands; band < bands + count; band++) {
    if (!band->states) continue;
    lua_createtable(L, 0, 4);
    set_integer(L, "states", (lua_Integer)band->states);
    set_tidy_number(L, "cost", band->cost / (double)band->states);
    set_tidy_number(L, "h", band->h / (double)band->states);
    set_tidy_number(L, "share", band->share / (double)band->states);
    lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1);
  }
  lua_setfield(L, -2, "by_distance");
}

static int atlases_judge(lua_State *L) {
  static const luaL_Reg no_methods[] = {{0}};
  Atlas *atlas = check_atlas(L);
  double reach = luaL_checknumber(L, 2), *h = lua_newuserdatauv(L, atlas_size(atlas) * sizeof *h, 0);
  userdata_set_class(L, ESTIMATES_TYPE, no_methods);
  if (!perform(L, estimate_all, h)) return 1;
  lua_pushvalue(L, -2);
  lua_setfield(L, -2, "estimates");
  set_finding(L, "admissible", atlas, audit_overestimate(atlas, h), h, atlas_size(atlas));
  set_finding(L, "consistent", atlas, audit_inconsistency(atlas, h), h, atlas_size(atlas));
  set_bands(L, atlas, h, reach);
  return 1;
}

static int atlases_is_ever_above(lua_State *L) {
  const Atlas *atlas = check_atlas(L);
  lua_pushboolean(
      L, audit_is_ever_above(atlas, luaL_checkudata(L, 2, ESTIMATES_TYPE), luaL_checkudata(L, 3, ESTIMATES_TYPE)));
  return 1;
}

void atlases_register(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"map", atlases_map},
      {"true_cost", atlases_cost},
      {"survey", atlases_survey},
      {"test_claims", atlases_test_claims},
      {"judge", atlases_judge},
      {"is_ever_above", atlases_is_ever_above},
      {0},
  };
  luaL_setfuncs(L, functions, 0);
}
