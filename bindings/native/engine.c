#include "bindings/native/engine.h"

#include <math.h>

#include "bindings/interpreted/interpreter.h"
#include "bindings/interpreted/tasks.h"
#include "bindings/native/services.h"
#include "bindings/native/toolchain.h"
#include "bindings/session/states.h"
#include "bindings/support/helpers.h"
#include "core/support/machine.h"

static const size_t FIRST_ARENA = (size_t)16 << 10;
static const size_t LARGEST_ARENA = (size_t)64 << 20; /* it has no collector; beyond this, Lua's is the better */
static const size_t FIRST_CHILDREN = 16;

static void read_schedule(Session *session, lua_State *L) {
  session_push(session, L, REF_JOB);
  lua_getfield(L, -1, "engine");
  session->engine.patience = field_integer(L, -1, "patience", LUA_MAXINTEGER);
  session->engine.ask_at = field_number(L, -1, "ask_at", INFINITY);
  session->engine.version = session->space.version;
  lua_pop(L, 2);
}

static bool aim_machine(Session *session) {
  Machine *machine = &session->machine;
  const StateList *children = &session->space.children;
  size_t room = children->buffer.size / children->stride;
  if (!buffer_reserve(&session->engine.moves, room * sizeof(MoveRecord), &session->budget)) return false;
  machine->children = children->buffer.data;
  machine->children_end = machine->children + room * children->stride;
  machine->moves = session->engine.moves.data;
  machine->arena = session->engine.arena.data;
  machine->arena_end = machine->arena + session->engine.arena.size / sizeof(Value) * sizeof(Value);
  machine->data = session->engine.data.data;
  machine->strings = &session->layout->symbols->strings;
  machine->goal = session_held(session, HELD_GOAL);
  return true;
}

/* The job's program is on top of the stack: { library =, data = { string or address, ... }, functions =, objects = } */
static void install_kernel(Session *session, lua_State *L) {
  Engine *engine = &session->engine;
  Budget *budget = &session->budget;
  lua_getfield(L, -1, "library");
  const SpaceOperations *kernel = toolchain_check_kernel(L, -1);
  lua_getfield(L, -2, "data");
  size_t count = lua_rawlen(L, -1);
  if (!buffer_reserve(&engine->data, count * sizeof(void *), budget) ||
      !buffer_reserve(&engine->arena, FIRST_ARENA, budget) ||
      !state_list_reserve(&session->space.children, kernel->expand ? FIRST_CHILDREN : 0, budget)) {
    return;
  }
  for (size_t i = 0; i < count; i++) {
    bool is_string = lua_rawgeti(L, -1, (lua_Integer)i + 1) == LUA_TSTRING;
    ((const void **)engine->data.data)[i] = is_string ? lua_tostring(L, -1) : lua_touserdata(L, -1);
    lua_pop(L, 1);
  }
  lua_pop(L, 2);
  session_keep(session, L, REF_KERNEL);
  if (!aim_machine(session)) return;
  engine->kernel = kernel;
  session->space.operations = *kernel;
}

static void ask_for_kernel(Session *session, lua_State *L, void *data) {
  (void)data;
  session_push_method(session, L, "accelerate");
  lua_call(L, 1, 2);
  states_adopt_layout(session, L);
  read_schedule(session, L);
  if (!lua_isnil(L, -1)) install_kernel(session, L);
}

static void follow_schedule(Session *session, lua_State *L, void *data) {
  read_schedule(session, L);
  if (session->engine.patience == 0) ask_for_kernel(session, L, data);
}

/* After the interpreter has made `count` children. A kernel takes over from the next operation on. */
static int review(Session *session, int count) {
  Engine *engine = &session->engine;
  engine->interpreted++;
  if (count < 0) return count;
  Protected *chore = NULL;
  if (engine->version != session->space.version) {
    chore = follow_schedule;
  } else if (--engine->patience <= 0 || (isfinite(engine->ask_at) && machine_seconds() >= engine->ask_at)) {
    chore = ask_for_kernel;
  }
  return !chore || session_protect(session, chore, NULL) ? count : SPACE_STOPPED;
}

void engine_review(Session *session) { review(session, 0); }

static int interpret_expand(void *context, const Word *state) {
  return review(context, interpreter_expand(context, state, NULL));
}

static int interpret_precede(void *context, const Word *state) {
  return review(context, interpreter_precede(context, state));
}

static int interpret_play(void *context, const Word *state, Turn *turn) {
  return review(context, interpreter_play(context, state, turn));
}

static int interpret_descend(void *context, const Word *state, Descent *descent) {
  return review(context, interpreter_expand(context, state, descent));
}

static bool interpret_perform(void *context, Task *task) {
  return review(context, tasks_perform(context, task) ? 0 : SPACE_STOPPED) == 0;
}

static void tell_fault(Session *session, lua_State *L, void *data) {
  (void)data;
  const Machine *machine = &session->machine;
  session_push_method(session, L, "kernel_gave_up");
  lua_pushinteger(L, machine->fault);
  symbols_push_value(L, session->layout->symbols, machine->fault_key);
  symbols_push_value(L, session->layout->symbols, machine->fault_value);
  lua_call(L, 4, 0);
  read_schedule(session, L);
}

/* Sets the space's operations to whichever should try again. False when stopped. */
static bool recover(Session *session) {
  Machine *machine = &session->machine;
  Budget *budget = &session->budget;
  if (budget->stop) return false;
  services_undo_draws(session);
  Buffer *arena = &session->engine.arena, *children = &session->space.children.buffer;
  Buffer *full = machine->fault == FAULT_CHILDREN_FULL ? children : machine->fault == FAULT_ARENA_FULL ? arena : NULL;
  if (full == children || (full && arena->size < LARGEST_ARENA && budget_has_room(budget, 4 * arena->size))) {
    return buffer_reserve(full, 2 * full->size, budget) && aim_machine(session);
  }
  session_stop_kernel(session);
  bool is_told = session_protect(session, tell_fault, NULL);
  machine->fault_key = machine->fault_value = (Value){0};
  return is_told;
}

static int replay_expand(void *context, const Word *state) {
  Session *session = context;
  return recover(session) ? space_expand(&session->space, state) : SPACE_STOPPED;
}

static int replay_precede(void *context, const Word *state) {
  Session *session = context;
  return recover(session) ? space_precede(&session->space, state) : SPACE_STOPPED;
}

static double replay_rank(void *context, double g, double h, uint32_t depth) {
  Session *session = context;
  return recover(session) ? space_rank(&session->space, g, h, depth) : NAN;
}

static int replay_play(void *context, const Word *state, Turn *turn) {
  Session *session = context;
  return recover(session) ? session->space.operations.play(context, state, turn) : SPACE_STOPPED;
}

static int replay_descend(void *context, const Word *state, Descent *descent) {
  Session *session = context;
  return recover(session) ? space_descend(&session->space, state, descent) : SPACE_STOPPED;
}

static double replay_estimate(void *context, const Word *state) {
  Session *session = context;
  return recover(session) ? space_estimate(&session->space, state) : NAN;
}

static int replay_is_goal(void *context, const Word *state) {
  Session *session = context;
  return recover(session) ? space_is_goal(&session->space, state) : SPACE_STOPPED;
}

static bool replay_perform(void *context, Task *task) {
  Session *session = context;
  return recover(session) && session->space.operations.perform(context, task);
}

bool engine_start(Session *session) {
  services_provide(session);
  session->engine.interpreting = (SpaceOperations){
      interpret_expand,    interpret_precede, interpret_descend, interpreter_estimate,
      interpreter_is_goal, interpreter_rank,  interpret_play,    interpret_perform,
  };
  session->machine.replay = (SpaceOperations){replay_expand,  replay_precede, replay_descend, replay_estimate,
                                              replay_is_goal, replay_rank,    replay_play,    replay_perform};
  session_stop_kernel(session);
  return session_protect(session, follow_schedule, NULL);
}

void engine_stop_asking(Session *session) {
  session->engine.patience = INT64_MAX;
  session->engine.ask_at = INFINITY;
}

static void push_described(Session *session, lua_State *L, Value value) {
  if (value.tag != TAG_TABLE) {
    symbols_push_value(L, session->layout->symbols, value);
    return;
  }
  session_push(session, L, REF_KERNEL);
  lua_getfield(L, -1, "objects");
  lua_rawgeti(L, -1, value.bits);
  lua_replace(L, -3);
  lua_pop(L, 1);
}

static void relate_moves(Session *session, lua_State *L, size_t count, const Listener *listener) {
  const StateFormat *format = &session->space.format;
  int top = lua_gettop(L);
  for (size_t i = 0; i < count; i++, lua_settop(L, top)) {
    const Child *child = space_child(&session->space, i, format->words);
    const Word *target = session_held(session, HELD_OTHER);
    if (listener->has_target && !state_equal(child->state, target, format->identity, format->words)) continue;
    const MoveRecord *record = &session->machine.moves[i];
    for (int value = 0; value < record->count; value++) push_described(session, L, record->values[value]);
    push_described(session, L, record->cost);
    listener->hear(session, L, &(Move){record->rule, top + 1, record->count, i + 1, child}, listener->context);
  }
}

void engine_describe_moves(Session *session, lua_State *L, const Word *state, const Listener *listener) {
  Machine *machine = &session->machine;
  uint64_t interpreted = session->engine.interpreted;
  session->listener = listener;
  machine->describes_moves = true;
  machine->has_opaque_move = false;
  int count = space_expand(&session->space, state);
  bool is_untold = count >= 0 && session->engine.interpreted == interpreted;
  if (is_untold && machine->has_opaque_move) {
    services_undo_draws(session); /* the kernel got through, so Lua will take the same course, and change nothing */
    interpreter_expand(session, state, NULL);
    is_untold = false;
    aim_machine(session);
  }
  machine->describes_moves = false;
  session->listener = NULL;
  if (is_untold) relate_moves(session, L, (size_t)count, listener);
}
