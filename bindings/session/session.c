#include "bindings/session/session.h"

#include <math.h>

#include "bindings/support/helpers.h"
#include "core/support/machine.h"

static const char *const JOB_FIELDS[REF_JOB] = {
    "rules", "predecessors", "reduce", "valid",  "canonical", "heuristic", "goal_test",
    "f",     "outcome",      "player", "bounds", "tasks",     "on_error",  "layout",
};

void session_keep(Session *session, lua_State *L, Ref ref) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, session->anchor);
  lua_insert(L, -2);
  lua_setiuservalue(L, -2, (int)ref + 1);
  lua_pop(L, 1);
}

void session_push_method(const Session *session, lua_State *L, const char *name) {
  session_push(session, L, REF_JOB);
  lua_getfield(L, -1, name);
  lua_insert(L, -2);
}

void session_adopt_heuristic(Session *session, lua_State *L) {
  session_push(session, L, REF_JOB);
  session->heuristic_takes_goal = field_boolean(L, -1, "heuristic_takes_goal");
  session->has[REF_HEURISTIC] = lua_getfield(L, -1, "heuristic") != LUA_TNIL;
  session_keep(session, L, REF_HEURISTIC);
  lua_pop(L, 1);
}

void session_check(Session *session, lua_State *L) {
  if (session->budget.stop) luaL_error(L, "the search has stopped");
}

typedef struct {
  Session *session;
  Protected *body;
  void *data;
} Call;

static int run_body(lua_State *L) {
  const Call *call = lua_touserdata(L, 1);
  lua_pop(L, 1);
  call->body(call->session, L, call->data);
  return 0;
}

bool session_protect_on(Session *session, lua_State *L, Protected *body, void *data) {
  if (!lua_checkstack(L, 4)) return budget_stop(&session->budget, STOP_MEMORY);
  int top = lua_gettop(L);
  Call call = {session, body, data};
  session_push(session, L, REF_ON_ERROR);
  lua_pushcfunction(L, run_body);
  lua_pushlightuserdata(L, &call);
  int status = lua_pcall(L, 1, 0, top + 1);
  if (UNLIKELY(status != LUA_OK) && !session->budget.stop) {
    budget_stop(&session->budget, status == LUA_ERRMEM ? STOP_MEMORY : STOP_ERROR);
    session_keep(session, L, REF_ERROR);
  }
  lua_settop(L, top);
  return !session->budget.stop;
}

Session *session_check_self(lua_State *L) {
  Session *session = luaL_checkudata(L, 1, SESSION_TYPE);
  if (!session->is_open) luaL_error(L, "this search or space has been closed");
  if (session->L && !session->is_lent) luaL_error(L, "a search or space cannot be used by its own callbacks");
  return session;
}

/* The clock runs only during calls. */
lua_State *session_enter(Session *session, lua_State *L) {
  lua_State *previous = session->L;
  session->L = L;
  session->is_lent = false;
  if (previous) return previous;
  lua_pushvalue(L, 1);
  lua_rawseti(L, LUA_REGISTRYINDEX, session->anchor);
  if (isfinite(session->budget.limits.seconds)) session->budget.started += machine_seconds() - session->idle_since;
  guard_raise(&session->guard, L);
  return NULL;
}

void session_leave(Session *session, lua_State *L, lua_State *previous) {
  bool has_failed = session->budget.stop == STOP_ERROR;
  if (has_failed) session_push(session, L, REF_ERROR);
  if (!previous) {
    guard_lower(&session->guard);
    if (isfinite(session->budget.limits.seconds)) session->idle_since = machine_seconds();
    lua_pushboolean(L, false);
    lua_rawseti(L, LUA_REGISTRYINDEX, session->anchor);
  }
  session->L = previous;
  session->is_lent = previous != NULL;
  if (has_failed) lua_error(L);
}

void session_perform(Session *session, lua_State *L, Protected *body, void *data) {
  lua_State *previous = session_enter(session, L);
  session_protect(session, body, data);
  session_leave(session, L, previous);
}

/* It is in use only if Lua is being closed from one of its callbacks, which then never returns. */
int session_collect(lua_State *L) {
  Session *session = luaL_checkudata(L, 1, SESSION_TYPE);
  while (session->guard.L) guard_lower(*session->guard.innermost);
  session->L = NULL;
  return session_close(L);
}

int session_close(lua_State *L) {
  Session *session = luaL_checkudata(L, 1, SESSION_TYPE);
  if (session->L) return luaL_error(L, "a search or space cannot be closed by its own callbacks");
  if (!session->is_open) return 0;
  search_close(&session->search);
  andor_close(&session->reduction);
  patterns_close(&session->patterns);
  optimizer_close(&session->optimizer);
  crew_dismiss(session->engine.sharing.crew);
  store_close(&session->states);
  store_close(&session->goals);
  space_close(&session->space);
  Engine *engine = &session->engine;
  Buffer *buffers[] = {&session->layers, &engine->arena, &engine->data, &engine->moves, &engine->sharing.memory};
  for (size_t i = 0; i < sizeof buffers / sizeof buffers[0]; i++) buffer_free(buffers[i], &session->budget);
  luaL_unref(L, LUA_REGISTRYINDEX, session->anchor);
  session->is_open = false;
  return 0;
}

static void tell_progress(Session *session, lua_State *L, void *data) {
  (void)data;
  session_push_method(session, L, "report");
  lua_newtable(L);
  session_set_counters(session, L);
  lua_call(L, 2, 0);
}

static void report(void *reader) { session_protect(reader, tell_progress, NULL); }

void session_set_counters(const Session *session, lua_State *L) {
  const Counters *counters = &session->counters;
  set_integer(L, "expanded", (lua_Integer)counters->expanded);
  set_integer(L, "generated", (lua_Integer)counters->generated);
  set_integer(L, "reopened", (lua_Integer)counters->reopened);
  set_integer(L, "stored", (lua_Integer)counters->stored);
  set_integer(L, "max_open", (lua_Integer)counters->max_open);
  set_integer(L, "iterations", (lua_Integer)counters->iterations);
  set_integer(L, "interpreted", (lua_Integer)session->engine.interpreted);
  set_tidy_number(L, "bound", counters->bound);
  set_number(L, "memory_mb", (double)session->budget.memory_peak / (1 << 20));
  if (!session->has[REF_TASKS]) return;
  const Optimizer *optimizer = &session->optimizer;
  set_integer(L, "evaluations", (lua_Integer)optimizer->evaluations);
  if (optimizer->has_best) set_tidy_number(L, "fitness", optimizer_signed(optimizer, optimizer->best_cost));
}

static Limits read_limits(lua_State *L, int job) {
  lua_getfield(L, job, "options");
  double bytes = field_number(L, -1, "max_memory_mb", 0) * (1 << 20);
  Limits limits = {
      .seconds = field_number(L, -1, "max_seconds", INFINITY),
      .expanded = (uint64_t)field_integer(L, -1, "max_expanded", -1),
      .evaluations = (uint64_t)field_integer(L, -1, "max_evaluations", -1),
      .memory = bytes < 0x1p62 ? (size_t)ceil(bytes) : (size_t)1 << 62,
  };
  lua_pop(L, 1);
  return limits;
}

Session *session_new(lua_State *L, int job, const luaL_Reg *methods) {
  Session *session = memset(lua_newuserdatauv(L, sizeof(Session), REF_COUNT), 0, sizeof(Session));
  userdata_set_class(L, SESSION_TYPE, methods);
  for (Ref ref = 0; ref < REF_JOB; ref++) {
    session->has[ref] = lua_getfield(L, job, JOB_FIELDS[ref]) != LUA_TNIL;
    if (ref == REF_LAYOUT) session->layout = layout_check(L, -1);
    lua_setiuservalue(L, -2, (int)ref + 1);
  }
  lua_pushvalue(L, job);
  lua_setiuservalue(L, -2, REF_JOB + 1);

  session->has_one_goal = field_boolean(L, job, "has_one_goal");
  session->heuristic_takes_goal = field_boolean(L, job, "heuristic_takes_goal");
  session->moves_take_goal = field_boolean(L, job, "moves_take_goal");
  session->promises_optimum = field_boolean(L, job, "promises_optimum");
  session->budget = budget_start(read_limits(L, job));
  session->budget.report = field_boolean(L, job, "on_progress") ? report : NULL;
  session->budget.reader = session;
  session->budget.is_setting_up = field_boolean(L, job, "is_setting_up");
  session->budget.expanded = &session->counters.expanded;
  session->idle_since = session->budget.started;
  lua_getfield(L, job, "random");
  guard_prepare(&session->guard, L, &session->budget, lua_gettop(L));
  lua_pop(L, 1);

  lua_pushboolean(L, false);
  session->anchor = luaL_ref(L, LUA_REGISTRYINDEX);
  space_open(&session->space, session->layout->format, &session->budget);
  session->space.context = session;
  state_list_open(&session->held, &session->space, 0);
  store_open(&session->goals, &session->space, STORE_WITH_IDS);
  store_open(&session->states, &session->space, STORE_WITH_IDS);
  session->is_open = true;
  return session;
}
