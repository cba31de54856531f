/* A session that runs a path algorithm, all at once or a little at a time. */
#include <math.h>

#include "bindings/api/methods.h"
#include "bindings/native/engine.h"
#include "bindings/session/states.h"
#include "bindings/support/helpers.h"
#include "core/support/machine.h"

static const char *const TIES_NAMES[] = {"highest_g", "oldest", "newest", NULL};
static const char *const WANTED_NAMES[] = {"first", "every", "every_cheapest", NULL};
static const char *const DUPLICATES_NAMES[] = {"drop", "keep", NULL};
static const char *const GOAL_TEST_NAMES[] = {"expanded", "generated", NULL};
static const char *const MARK_NAMES[] = {"new", "duplicate", "improved", "reopened"};

static SearchOptions read_options(const Session *session, lua_State *L, int job) {
  lua_getfield(L, job, "options");
  return (SearchOptions){
      .weight = field_number(L, -1, "weight", 1),
      .max_depth = (uint64_t)field_integer(L, -1, "max_depth", -1),
      .beam_width = (uint64_t)field_integer(L, -1, "beam_width", 1),
      .ties = (Ties)field_choice(L, -1, "ties", TIES_NAMES),
      .wanted = (Wanted)field_choice(L, job, "wanted", WANTED_NAMES),
      .reopens = field_boolean(L, -1, "reopen"),
      .keeps_duplicates = field_choice(L, -1, "duplicates", DUPLICATES_NAMES),
      .tests_when_generated = field_choice(L, -1, "goal_test", GOAL_TEST_NAMES),
      .has_costs = field_boolean(L, job, "has_costs"),
      .has_heuristic = session->has[REF_HEURISTIC],
      .has_f = session->has[REF_F],
      .has_predecessors = session->has[REF_PREDECESSORS],
  };
}

static bool may_be_solvable(Session *session, lua_State *L, int job) {
  if (lua_getfield(L, job, "solvable") == LUA_TNIL) return true;
  states_push(session, L, session_held(session, HELD_START));
  if (session->has_one_goal) states_push(session, L, session_held(session, HELD_GOAL));
  lua_call(L, session->has_one_goal ? 2 : 1, 1);
  return lua_toboolean(L, -1);
}

bool searches_begin(Session *session, lua_State *L) {
  sessions_begin(session, L);
  session_push(session, L, REF_JOB);
  int job = lua_gettop(L);
  bool is_worth_it = may_be_solvable(session, L, job);
  lua_settop(L, job);
  sessions_start_engine(session, L);

  for (StateId id = 0; id < session->goals.states.count; id++) {
    paths_check_goal(session, L, store_load(&session->goals, id, session->space.format.words));
  }
  if (session->has[REF_HEURISTIC] && !session->has[REF_OUTCOME]) {
    set_tidy_number(L, "h_start", space_estimate(&session->space, session_held(session, HELD_START)));
    session_check(session, L);
  }
  lua_pop(L, 1);
  return is_worth_it;
}

static void start(Session *session, lua_State *L, void *data) {
  (void)data;
  Search *search = &session->search;
  if (!searches_begin(session, L)) {
    search->status = SEARCH_UNSOLVABLE;
    return;
  }
  session_push(session, L, REF_JOB);
  *search = (Search){&session->space, &session->counters, read_options(session, L, 1), &session->goals,
                     .is_watchable = field_boolean(L, 1, "is_watchable")};
  lua_getfield(L, 1, "algorithm");
  if (!search_open(search, lua_tostring(L, -1), session_held(session, HELD_START))) luaL_error(L, "no such algorithm");
}

int searches_start(lua_State *L) {
  session_perform(session_check_self(L), L, start, NULL);
  return 0;
}

static void collect_node(Session *session, lua_State *L, void *data) {
  const NodeView *node = data;
  session_push(session, L, REF_COLLECTED);
  lua_createtable(L, 0, 8);
  states_push(session, L, node->state);
  lua_setfield(L, -2, "state");
  if (node->parent) {
    states_push(session, L, node->parent);
    lua_setfield(L, -2, "parent");
  }
  set_tidy_number(L, "g", node->g);
  set_tidy_number(L, "h", node->h);
  set_tidy_number(L, "f", node->f);
  set_integer(L, "depth", node->depth);
  set_string(L, "mark", MARK_NAMES[node->mark]);
  set_flag(L, "pruned", node->is_pruned);
  set_flag(L, "backward", node->is_backward);
  lua_rawseti(L, 1, (lua_Integer)lua_rawlen(L, 1) + 1);
}

static void see(void *context, const NodeView *node) {
  Session *session = context;
  if (!session->budget.stop) session_protect(session, collect_node, (void *)node);
}

static void collect_into(lua_State *L, int list) {
  lua_pushvalue(L, list);
  lua_setiuservalue(L, 1, REF_COLLECTED + 1);
}

static void run(Session *session, lua_State *L, void *data) {
  (void)L, (void)data;
  if (session->search.loop && !session->budget.stop) search_run(&session->search);
}

int searches_run(lua_State *L) {
  Session *session = session_check_self(L);
  uint64_t more = (uint64_t)luaL_optinteger(L, 2, LUA_MAXINTEGER);
  double seconds = luaL_optnumber(L, 3, INFINITY);
  bool is_watched = lua_istable(L, 4);
  if (is_watched) collect_into(L, 4);
  session->search.watcher = (Watcher){is_watched ? see : NULL, session};
  budget_set_pause(&session->budget, session->counters.expanded + more, machine_seconds() + seconds);
  session_perform(session, L, run, NULL);
  lua_pushboolean(L, session->search.status == SEARCH_RUNNING && !session->budget.stop);
  return 1;
}

typedef struct {
  Session *session;
  bool is_closed;
  lua_Integer most, counts[2]; /* of each direction */
} Listing;

static void see_first(void *context, const NodeView *node) {
  Listing *listing = context;
  if (listing->counts[node->is_backward]++ < listing->most) see(listing->session, node);
}

static void list(Session *session, lua_State *L, void *data) {
  (void)L;
  Listing *listing = data;
  if (session->search.loop) search_list(&session->search, listing->is_closed, (Watcher){see_first, listing});
}

int searches_list(lua_State *L) {
  Session *session = session_check_self(L);
  Listing listing = {session, lua_toboolean(L, 2), luaL_optinteger(L, 3, LUA_MAXINTEGER), {0}};
  lua_newtable(L);
  collect_into(L, -1);
  if (sessions_perform_with_grace(session, L, list, &listing))
    return luaL_error(L, "the list is too long for the search's limits");
  lua_pushinteger(L, listing.counts[0] + listing.counts[1]);
  return 2;
}

static void trace(Session *session, lua_State *L, void *is_last) {
  Search *search = &session->search;
  search_salvage(search);
  if (*(bool *)is_last) search_end(search);
  session->budget.stop = STOP_NONE; /* no room for the closest path is no reason to lose an older one */
  if (search->found == FOUND_NOTHING) return;
  engine_stop_asking(session);
  paths_trace(session, L, &search->path);
  if (search->found == FOUND_PATH)
    paths_check_goal(session, L, state_list_state(&search->path, search->path.count - 1));
}

static void set_improvements(const Search *search, lua_State *L) {
  lua_createtable(L, (int)search->improvement_count, 0);
  for (size_t i = 0; i < search->improvement_count; i++) {
    const Improvement *improvement = (Improvement *)search->improvements.data + i;
    lua_createtable(L, 0, 2);
    set_tidy_number(L, "cost", improvement->cost);
    set_integer(L, "expanded", (lua_Integer)improvement->expanded);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "improvements");
}

int searches_conclude(lua_State *L) {
  Session *session = session_check_self(L);
  const Search *search = &session->search;
  bool is_last = lua_toboolean(L, 2), wants_path = search->loop && !lua_toboolean(L, 3);
  StopReason trouble = wants_path ? sessions_perform_with_grace(session, L, trace, &is_last) : STOP_NONE;
  if (trouble && search->status == SEARCH_SOLVED) budget_stop(&session->budget, trouble);

  sessions_push_outcome(session, L, search->status);
  if (search->found != FOUND_NOTHING && wants_path && !trouble) {
    set_string(L, "found", search->found == FOUND_PATH ? "path" : "closest");
    set_tidy_number(L, "cost", search->cost);
  }
  if (search->improvement_count) set_improvements(search, L);
  return 1;
}
