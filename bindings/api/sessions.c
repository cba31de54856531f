/* Making a session, and what all its uses begin and end with. */
#include <math.h>

#include "bindings/api/methods.h"
#include "bindings/interpreted/interpreter.h"
#include "bindings/native/engine.h"
#include "bindings/session/states.h"
#include "bindings/support/helpers.h"
#include "core/support/machine.h"

static const char *const STATUS_NAMES[] = {"running", "solved", "unsolvable", "failed", "limit"};
static const char *const LIMIT_NAMES[] = {NULL, "seconds", "expanded", "evaluations", "memory", "interrupt", NULL};

static void refresh_engine(Session *session, lua_State *L, void *data) {
  (void)L, (void)data;
  if (!session->budget.stop) engine_start(session);
}

static int refresh(lua_State *L) {
  session_perform(session_check_self(L), L, refresh_engine, NULL);
  return 0;
}

static int lift_limits(lua_State *L) {
  session_check_self(L)->budget.limits = (Limits){INFINITY, UINT64_MAX, UINT64_MAX, 0};
  return 0;
}

static int current_job(lua_State *L) {
  Budget *budget = guard_current_budget(L);
  if (budget) session_push(budget->reader, L, REF_JOB);
  return budget != NULL;
}

/* A session's own methods are those of a space, since users are given those. The rest are functions of the runtime. */
static int new_session(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"start", spaces_start},   {"is_goal", spaces_is_goal},
      {"h", spaces_h},           {"state", spaces_state},
      {"id", spaces_id},         {"successors", spaces_successors},
      {"close", session_close},  {"__close", session_close},
      {"__gc", session_collect}, {0},
  };
  luaL_checktype(L, 1, LUA_TTABLE);
  session_new(L, 1, methods);
  return 1;
}

void sessions_register(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"session", new_session},
      {"current_job", current_job},
      {"lift_limits", lift_limits},
      {"start_search", searches_start},
      {"run_search", searches_run},
      {"list_nodes", searches_list},
      {"conclude", searches_conclude},
      {"refresh", refresh},
      {"open_space", spaces_open},
      {"lend", spaces_lend},
      {"explore", explore_space},
      {"reduce", reductions_solve},
      {"solve_game", games_solve},
      {"optimize", optimizations_solve},
      {"list_population", optimizations_list_population},
      {0},
  };
  luaL_setfuncs(L, functions, 0);
  set_integer(L, "from_user", FROM_USER);
  set_integer(L, "from_predecessors", FROM_PREDECESSORS);
  set_integer(L, "from_reduce", FROM_REDUCE);
  set_integer(L, "from_promising", FROM_PROMISING);
  set_integer(L, "from_canonical", FROM_CANONICAL);
}

const char *sessions_limit_name(const Session *session) { return LIMIT_NAMES[session->budget.stop]; }

/* No move leads to a goal that is not valid, so a search from the goals must not set out from one. */
static bool can_be_reached(Session *session, lua_State *L, const Word *goal) {
  const StateFormat *format = &session->space.format;
  if (state_equal(goal, session_held(session, HELD_START), format->identity, format->words)) return true;
  return session_push(session, L, REF_VALID) == LUA_TNIL || states_satisfy(session, L, goal);
}

void sessions_begin(Session *session, lua_State *L) {
  int top = lua_gettop(L), job = top + 1, goals = top + 2;
  interpreter_prepare(session, L);
  session_push_method(session, L, "begin");
  lua_call(L, 1, 0);
  session_push(session, L, REF_JOB);
  lua_getfield(L, job, "goals");
  lua_getfield(L, job, "start");
  StateList *held = &session->held;
  states_pack(session, L, -1, held, FROM_USER);
  if (!state_list_reserve(held, HELD_GOAL + 1, &session->budget)) session_check(session, L);
  for (held->count = 1; held->count <= HELD_GOAL; held->count++) {
    state_copy(session_held(session, (int)held->count), session_held(session, HELD_START), session->space.format.words);
  }

  bool searches_backward = field_boolean(L, job, "searches_backward");
  for (lua_Integer i = 1; lua_rawgeti(L, goals, i) != LUA_TNIL; i++, lua_settop(L, goals)) {
    held->count = HELD_GOAL;
    const Word *goal = states_pack(session, L, -1, held, FROM_USER);
    held->count++;
    if (!searches_backward || can_be_reached(session, L, goal)) store_add(&session->goals, goal);
    session_check(session, L);
  }
  lua_settop(L, top);
}

void sessions_start_engine(Session *session, lua_State *L) {
  engine_start(session);
  session_check(session, L);
}

/* Writing a path down may take this long for each move, whatever limit the search has run into. */
static const double GRACE_SECONDS = 1;

StopReason sessions_perform_with_grace(Session *session, lua_State *L, Protected *body, void *data) {
  Budget *budget = &session->budget, before = *budget;
  if (budget->stop == STOP_ERROR) session_leave(session, L, session_enter(session, L));
  double idle_since = session->idle_since;
  if (budget->stop) budget->interrupt = NULL;
  if (budget->stop || isfinite(budget->limits.seconds)) {
    double allowance = isfinite(budget->limits.seconds) ? fmax(budget->limits.seconds, GRACE_SECONDS) : GRACE_SECONDS;
    budget->limits.seconds = allowance;
    budget->started = session->idle_since = machine_seconds();
  }
  Random random = session->guard.aside; /* looking must not change what comes next */
  uint64_t interpreted = session->engine.interpreted;
  budget->stop = STOP_NONE;
  session_perform(session, L, body, data);
  StopReason reason = budget->stop;
  budget->limits.seconds = before.limits.seconds;
  budget->started = before.started;
  session->idle_since = idle_since;
  budget->interrupt = before.interrupt;
  budget->stop = before.stop;
  session->guard.aside = random;
  session->engine.interpreted = interpreted;
  return reason;
}

void sessions_push_outcome(const Session *session, lua_State *L, SearchStatus status) {
  lua_createtable(L, 0, 16);
  session_set_counters(session, L);
  set_string(L, "status", STATUS_NAMES[session->budget.stop ? SEARCH_STOPPED : status]);
  set_string(L, "limit", sessions_limit_name(session));
}
