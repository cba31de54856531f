/* Every callback gets its own new copy of the state, so whatever it writes or keeps is its own business. */
#include "bindings/interpreted/interpreter.h"

#include <math.h>

#include "bindings/interpreted/positions.h"
#include "bindings/session/states.h"
#include "bindings/support/helpers.h"

/* A rule is a list of these. Unless `when` forbids it, it has its `moves`; or else one move, as an operator.
 * Only a game has both, and where its `when` holds there must be a move. */
enum { RULE_MOVES = 1, RULE_WHEN, RULE_APPLY, RULE_COST };

static bool is_goal(Session *session, lua_State *L, const Word *state) {
  if (!session->has[REF_GOAL_TEST]) return store_contains(&session->goals, state);
  session_push(session, L, REF_GOAL_TEST);
  return states_satisfy(session, L, state);
}

static double estimate(Session *session, lua_State *L, const Word *state) {
  if (!session->has[REF_HEURISTIC]) return 0;
  session_push(session, L, REF_HEURISTIC);
  states_push(session, L, state);
  if (session->heuristic_takes_goal) states_push(session, L, session_held(session, HELD_GOAL));
  lua_call(L, session->heuristic_takes_goal ? 2 : 1, 1);
  double h = number_or_nan(L);
  if (!(h > -INFINITY)) states_complain(session, L, "heuristic", FROM_USER);
  if (h == INFINITY && session->promises_optimum && is_goal(session, L, state)) {
    states_complain(session, L, "goal", FROM_USER);
  }
  lua_pop(L, 1);
  return h;
}

/* Of the value on top of the stack. */
static double check_cost(Session *session, lua_State *L, int source) {
  double cost = number_or_nan(L);
  if (!(cost >= 0 && cost < INFINITY)) states_complain(session, L, "cost", source);
  return cost;
}

/* Pushes the cost too, as Lua gave it. The move's values are the first on the stack. */
static double cost_of_move(Session *session, lua_State *L, int rule_index, int value_count) {
  if (lua_rawgeti(L, rule_index, RULE_COST) == LUA_TFUNCTION) {
    states_push(session, L, session_held(session, HELD_STATE));
    for (int i = 1; i <= value_count; i++) lua_pushvalue(L, i);
    lua_call(L, 1 + value_count, 1);
  }
  return check_cost(session, L, session->expansion.rule);
}

static bool is_other(const Session *session, const Word *state) {
  const StateFormat *format = &session->space.format;
  return state_equal(state, session_held(session, HELD_OTHER), format->identity, format->words);
}

static Child *next_child(const Session *session) {
  return state_list_record(&session->space.children, session->space.children.count);
}

static void make_move(Session *session, lua_State *L, int rule_index, int value_count) {
  StateList *children = &session->space.children;
  const Listener *listener = session->listener;
  Descent *descent = session->expansion.descent;
  int rule = session->expansion.rule;
  Turn *turn = session->expansion.turn;
  if (turn && turn->is_random && session->expansion.to_skip-- != 0) return;
  lua_rawgeti(L, rule_index, RULE_APPLY);
  states_transform(session, L, session_held(session, HELD_STATE), value_count, rule);
  const Word *state = states_pack(session, L, -1, children, rule);
  if (!state || (descent && descent->parent && is_other(session, state))) return;

  Child *child = next_child(session);
  child->cost = cost_of_move(session, L, rule_index, value_count);
  if (descent) {
    child->h = estimate(session, L, state);
    if (!descent_admits(descent, child->cost, child->h)) return;
    child->serial = descent->generated;
  }
  if (turn) positions_judge(session, L, child, value_count, turn->wants_estimates);
  children->count++;
  if (listener && (!listener->has_target || is_other(session, state))) {
    listener->hear(session, L, &(Move){rule, 1, value_count, children->count, child}, listener->context);
  }
}

static void add_move(Session *session, lua_State *L) {
  int count = lua_gettop(L);
  if (count > MOST_MOVE_VALUES) {
    luaL_error(L, "add takes at most %d values, and was given %d: put them in a table", MOST_MOVE_VALUES, count);
  }
  session_push(session, L, REF_RULES);
  lua_rawgeti(L, -1, session->expansion.rule);
  make_move(session, L, count + 2, count);
}

/* The second argument of `add`, which is 1 by default. */
static double optional_cost(Session *session, lua_State *L, int source) {
  lua_settop(L, 2);
  return lua_isnil(L, 2) ? 1 : check_cost(session, L, source);
}

static void add_predecessor(Session *session, lua_State *L) {
  double cost = optional_cost(session, L, FROM_PREDECESSORS);
  if (!states_pack(session, L, 1, &session->space.children, FROM_PREDECESSORS)) return;
  next_child(session)->cost = cost;
  session->space.children.count++;
}

static void add_way(Session *session, lua_State *L) {
  StateList *children = &session->space.children;
  double cost = optional_cost(session, L, FROM_REDUCE);
  if (!lua_istable(L, 1) || (lua_rawlen(L, 1) == 0 && (lua_pushnil(L), lua_next(L, 1)))) {
    luaL_error(L, "add takes a list of parts, as in add({ part }), even where there is only one");
  }
  size_t count = lua_rawlen(L, 1);
  Word *head = state_list_add(children, &session->space);
  if (!head) session_check(session, L);
  state_copy(head, session_held(session, HELD_STATE), session->space.format.words);
  *(Child *)state_list_record(children, children->count - 1) = (Child){.cost = cost};
  for (size_t head_index = children->count - 1, part = 1; part <= count; part++, lua_pop(L, 1)) {
    lua_rawgeti(L, 1, (lua_Integer)part);
    states_pack(session, L, -1, children, FROM_REDUCE);
    children->count++;
    ((Child *)state_list_record(children, head_index))->serial = part;
  }
}

static int add(lua_State *L) {
  Session *session = lua_touserdata(L, lua_upvalueindex(1));
  Expansion *expansion = &session->expansion;
  if (!expansion->may_add)
    return luaL_error(L, "add may only be called by the callback that was given it, while it runs");
  expansion->may_add = false;
  (expansion->source == REF_RULES ? add_move : expansion->source == REF_REDUCE ? add_way : add_predecessor)(session, L);
  expansion->may_add = true;
  return 0;
}

/* Of the function on top of the stack. */
static void call_with_add(Session *session, lua_State *L) {
  states_push(session, L, session_held(session, HELD_STATE));
  session_push(session, L, REF_ADD);
  bool takes_goal = session->moves_take_goal && session->expansion.source == REF_RULES;
  if (takes_goal) states_push(session, L, session_held(session, HELD_GOAL));
  session->expansion.may_add = true;
  lua_call(L, takes_goal ? 3 : 2, 0);
  session->expansion.may_add = false;
}

static void follow_rule(Session *session, lua_State *L, int rule_index) {
  bool has_condition = lua_rawgeti(L, rule_index, RULE_WHEN) == LUA_TFUNCTION;
  if (has_condition && !states_satisfy(session, L, session_held(session, HELD_STATE))) return;
  if (lua_rawgeti(L, rule_index, RULE_MOVES) == LUA_TFUNCTION) {
    call_with_add(session, L);
    if (has_condition && !session->space.children.count) {
      states_complain_about(session, L, "no_moves", session_held(session, HELD_STATE));
    }
  } else {
    make_move(session, L, rule_index, 0);
  }
}

/* A random turn goes through the moves twice: to count them, and to make one. */
static void take_turn(Session *session, lua_State *L, Turn *turn) {
  Expansion *expansion = &session->expansion;
  if (!positions_open_turn(session, L, turn)) return;
  session_push(session, L, REF_RULES);
  expansion->rule = turn->is_selective && lua_rawgeti(L, 1, FROM_PROMISING) != LUA_TNIL ? FROM_PROMISING : 1;
  lua_settop(L, 1);
  lua_rawgeti(L, 1, expansion->rule);
  if (turn->is_random) {
    expansion->to_skip = INT32_MAX;
    follow_rule(session, L, 2);
    expansion->to_skip = turn_pick(turn, INT32_MAX - expansion->to_skip);
  }
  follow_rule(session, L, 2);
  if (session->space.children.count) return;
  states_complain_about(session, L, expansion->rule == 1 ? "no_moves" : "no_promising",
                        session_held(session, HELD_STATE));
}

static void expand(Session *session, lua_State *L, void *data) {
  int *count = data;
  Expansion *expansion = &session->expansion;
  states_tidy_symbols(session, L);
  if (expansion->descent && is_goal(session, L, session_held(session, HELD_STATE))) {
    *count = SPACE_AT_GOAL;
    return;
  }
  if (expansion->turn) {
    take_turn(session, L, expansion->turn);
  } else if (session_push(session, L, expansion->source) == LUA_TFUNCTION) {
    call_with_add(session, L);
  } else {
    for (expansion->rule = 1; lua_rawgeti(L, 1, expansion->rule) != LUA_TNIL; expansion->rule++, lua_settop(L, 1)) {
      follow_rule(session, L, 2);
    }
  }
  *count = (int)session->space.children.count;
}

void interpreter_prepare(Session *session, lua_State *L) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, session->anchor);
  lua_pushcclosure(L, add, 1);
  session_keep(session, L, REF_ADD);
}

static int run_expansion(Session *session, const Word *state, Expansion expansion) {
  const Descent *descent = expansion.descent;
  size_t words = session->space.format.words;
  state_copy(session_held(session, HELD_STATE), state, words);
  if (descent && descent->parent) state_copy(session_held(session, HELD_OTHER), descent->parent, words);
  session->space.children.count = 0;
  session->expansion = expansion;

  int count = 0;
  bool is_done = session_protect(session, expand, &count);
  session->expansion.may_add = false;
  return is_done ? count : SPACE_STOPPED;
}

int interpreter_expand(Session *session, const Word *state, Descent *descent) {
  return run_expansion(session, state,
                       (Expansion){.source = session->has[REF_REDUCE] ? REF_REDUCE : REF_RULES, .descent = descent});
}

int interpreter_precede(Session *session, const Word *state) {
  return run_expansion(session, state, (Expansion){.source = REF_PREDECESSORS});
}

int interpreter_play(Session *session, const Word *state, Turn *turn) {
  return run_expansion(session, state, (Expansion){.source = REF_RULES, .turn = turn});
}

typedef struct {
  const Word *state;
  double arguments[3];
  double answer;
} Question;

static void ask_estimate(Session *session, lua_State *L, void *data) {
  Question *question = data;
  question->answer = estimate(session, L, question->state);
}

static void ask_is_goal(Session *session, lua_State *L, void *data) {
  Question *question = data;
  question->answer = is_goal(session, L, question->state);
}

static void ask_rank(Session *session, lua_State *L, void *data) {
  Question *question = data;
  session_push(session, L, REF_F);
  for (int i = 0; i < 3; i++) push_tidy_number(L, question->arguments[i]);
  lua_call(L, 3, 1);
  question->answer = number_or_nan(L);
  if (isnan(question->answer)) states_complain(session, L, "f", FROM_USER);
}

double interpreter_estimate(void *context, const Word *state) {
  Session *session = context;
  Question question = {.state = state};
  return !session->has[REF_HEURISTIC] || session_protect(session, ask_estimate, &question) ? question.answer : NAN;
}

int interpreter_is_goal(void *context, const Word *state) {
  Session *session = context;
  if (!session->has[REF_GOAL_TEST]) return is_goal(session, NULL, state);
  Question question = {.state = state};
  return session_protect(session, ask_is_goal, &question) ? (int)question.answer : SPACE_STOPPED;
}

double interpreter_rank(void *context, double g, double h, uint32_t depth) {
  Question question = {.arguments = {g, h, depth}};
  return session_protect(context, ask_rank, &question) ? question.answer : NAN;
}
