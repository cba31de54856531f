/* A session as a space for Lua code, in which each state has an integer id. Lua's ids count from 1. */
#include <math.h>

#include "bindings/api/methods.h"
#include "bindings/native/engine.h"
#include "bindings/session/states.h"
#include "bindings/support/helpers.h"

static void store_start(Session *session) {
  store_add(&session->states, session_held(session, HELD_START));
  session->counters.stored = 1;
}

static void open_space(Session *session, lua_State *L, void *data) {
  (void)data;
  sessions_begin(session, L);
  sessions_start_engine(session, L);
  store_start(session);
}

static void raise_if_stopped(Session *session, lua_State *L) {
  const char *limit = sessions_limit_name(session);
  if (limit && !session->L) luaL_error(L, "the space has met its limit on %s", limit);
  if (limit) guard_insist(L);
  session_check(session, L);
}

int spaces_open(lua_State *L) {
  Session *session = session_check_self(L);
  session_perform(session, L, open_space, NULL);
  raise_if_stopped(session, L);
  return 0;
}

/* An error in a callback is the caller's to deal with, and leaves the space as it was. */
static void leave(Session *session, lua_State *L, lua_State *previous) {
  bool has_failed = session->budget.stop == STOP_ERROR && !session->space.is_spoilt;
  if (has_failed) {
    session->budget.stop = STOP_NONE;
    session_push(session, L, REF_ERROR);
  }
  session_leave(session, L, previous);
  if (has_failed) lua_error(L);
  raise_if_stopped(session, L);
}

void spaces_ask(lua_State *L, Protected *question, void *answer) {
  Session *session = session_check_self(L);
  lua_State *previous = session_enter(session, L);
  session_protect(session, question, answer);
  leave(session, L, previous);
}

static Session *check_space(lua_State *L) {
  Session *session = session_check_self(L);
  if (!session->budget.stop) store_reserve(&session->states, 0);
  raise_if_stopped(session, L);
  return session;
}

static const Word *check_state(Session *session, lua_State *L, int index) {
  int is_integer = 0;
  lua_Integer id = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &is_integer) : 0;
  if (!is_integer || id < 1 || (size_t)id > session->states.states.count) {
    luaL_error(L, "%s is not the id of a state of this space", luaL_tolstring(L, index, NULL));
  }
  return store_load(&session->states, (StateId)(id - 1), session->space.format.words);
}

int spaces_start(lua_State *L) {
  check_space(L);
  lua_pushinteger(L, 1);
  return 1;
}

int spaces_is_goal(lua_State *L) {
  Session *session = check_space(L);
  const Word *state = check_state(session, L, 2);
  lua_State *previous = session_enter(session, L);
  int is_goal = space_is_goal(&session->space, state);
  leave(session, L, previous);
  lua_pushboolean(L, is_goal);
  return 1;
}

int spaces_h(lua_State *L) {
  Session *session = check_space(L);
  const Word *state = check_state(session, L, 2);
  lua_State *previous = session_enter(session, L);
  double h = space_estimate(&session->space, state);
  leave(session, L, previous);
  push_tidy_number(L, h);
  return 1;
}

int spaces_state(lua_State *L) {
  Session *session = check_space(L);
  states_push(session, L, check_state(session, L, 2));
  return 1;
}

static lua_Integer id_of(Session *session, lua_State *L, const Word *state) {
  StateId id = store_add(&session->states, state);
  session_check(session, L);
  session->counters.stored = session->states.states.count;
  return (lua_Integer)id + 1;
}

static void find_id(Session *session, lua_State *L, void *id) {
  session_push(session, L, REF_COLLECTED);
  session->space.children.count = 0;
  *(lua_Integer *)id = id_of(session, L, states_pack(session, L, 1, &session->space.children, FROM_USER));
}

int spaces_id(lua_State *L) {
  check_space(L);
  luaL_checkany(L, 2);
  lua_settop(L, 2);
  lua_setiuservalue(L, 1, REF_COLLECTED + 1);
  lua_Integer id = 0;
  spaces_ask(L, find_id, &id);
  lua_pushinteger(L, id);
  return 1;
}

/* The successors wait in a flat list: for each, how many values follow, then its id, its cost and its move's values. */
typedef struct {
  const Word *state;
  lua_Integer length;
} Successors;

static void collect_successor(Session *session, lua_State *L, const Move *move, void *context) {
  lua_Integer *length = &((Successors *)context)->length;
  int cost = lua_gettop(L), list = cost + 1;
  bool is_operator = move->value_count == 0;
  session_push(session, L, REF_COLLECTED);
  if (is_operator) {
    session_push(session, L, REF_RULES);
    lua_rawgeti(L, -1, move->rule);
    is_operator = lua_getfield(L, -1, "name") != LUA_TNIL;
  }
  lua_pushinteger(L, 2 + move->value_count + is_operator);
  lua_rawseti(L, list, ++*length);
  lua_pushinteger(L, id_of(session, L, move->child->state));
  lua_rawseti(L, list, ++*length);
  lua_pushvalue(L, cost);
  lua_rawseti(L, list, ++*length);
  if (is_operator) lua_rawseti(L, list, ++*length);
  for (int i = 0; i < move->value_count; i++) {
    lua_pushvalue(L, move->first_value + i);
    lua_rawseti(L, list, ++*length);
  }
  session->counters.generated++;
}

static void find_successors(Session *session, lua_State *L, void *data) {
  Successors *successors = data;
  Counters *counters = &session->counters;
  if (!budget_allows(&session->budget, counters->expanded, counters->generated)) return;
  counters->expanded++;
  engine_describe_moves(session, L, successors->state, &(Listener){collect_successor, successors, false});
}

/* Its upvalues are the list, and how much of it has been read. */
static int next_successor(lua_State *L) {
  lua_Integer position = lua_tointeger(L, lua_upvalueindex(2)) + 1;
  if (lua_rawgeti(L, lua_upvalueindex(1), position) == LUA_TNIL) return 1;
  int count = (int)lua_tointeger(L, -1);
  for (int i = 1; i <= count; i++) lua_rawgeti(L, lua_upvalueindex(1), position + i);
  lua_pushinteger(L, position + count);
  lua_replace(L, lua_upvalueindex(2));
  return count;
}

int spaces_successors(lua_State *L) {
  enum { USUAL_LENGTH = 16 };
  Session *session = check_space(L);
  lua_createtable(L, USUAL_LENGTH, 0);
  lua_pushvalue(L, -1);
  lua_setiuservalue(L, 1, REF_COLLECTED + 1);
  Successors successors = {check_state(session, L, 2), 0};
  spaces_ask(L, find_successors, &successors);
  lua_pushinteger(L, 0);
  lua_pushcclosure(L, next_successor, 2);
  return 1;
}

static void trace_ids(Session *session, lua_State *L, int ids) {
  StateList *path = &session->search.path;
  state_list_open(path, &session->space, sizeof(Step));
  for (lua_Integer i = 1; lua_rawgeti(L, ids, i) != LUA_TNIL; i++, lua_pop(L, 1)) {
    Word *state = store_reserve(&session->states, 0) ? state_list_add(path, &session->space) : NULL;
    session_check(session, L);
    if (state) state_copy(state, check_state(session, L, lua_gettop(L)), session->space.format.words);
  }
  engine_stop_asking(session);
  paths_trace(session, L, path);
}

static void lend(Session *session, lua_State *L, void *data) {
  SearchStatus *status = data;
  if (!searches_begin(session, L)) return;
  store_start(session);
  session_push_method(session, L, "run_solver");
  lua_rawgeti(L, LUA_REGISTRYINDEX, session->anchor);
  session->is_lent = true;
  lua_call(L, 2, 1);
  session->is_lent = false;
  session_check(session, L);
  *status = lua_isnil(L, -1) ? SEARCH_FAILED : SEARCH_SOLVED;
  if (*status == SEARCH_SOLVED) trace_ids(session, L, lua_gettop(L));
}

int spaces_lend(lua_State *L) {
  Session *session = session_check_self(L);
  SearchStatus status = SEARCH_UNSOLVABLE;
  session_perform(session, L, lend, &status);
  sessions_push_outcome(session, L, status);
  if (status == SEARCH_SOLVED && !session->budget.stop) set_string(L, "found", "path");
  return 1;
}
