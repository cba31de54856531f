#include "bindings/native/services.h"

#include "bindings/support/helpers.h"

static const int64_t FUEL_PER_LIBRARY_CALL = 64;

static bool refuel(Machine *machine) {
  machine->fuel = FULL_TANK;
  return budget_poll(&((Session *)machine)->budget);
}

/* Unused strings can only be swept between operations, so the kernel is made to give up. */
static bool needs_sweep(const Session *session) {
  const Symbols *symbols = session->layout->symbols;
  return symbols_need_sweep(symbols, 0) && symbols_need_sweep(symbols, space_population(&session->space));
}

static int64_t intern(Machine *machine, const char *text, size_t length) {
  Session *session = (Session *)machine;
  return needs_sweep(session) ? NO_SYMBOL : symbols_intern(session->L, session->layout->symbols, text, length);
}

typedef struct {
  Session *session;
  int function, argument_count, result_count;
  Value *values;
} LibraryCall;

static int run_library_call(lua_State *L) {
  const LibraryCall *call = lua_touserdata(L, 1);
  Symbols *symbols = call->session->layout->symbols;
  luaL_checkstack(L, call->argument_count + call->result_count + LUA_MINSTACK, NULL);
  session_push(call->session, L, REF_KERNEL);
  lua_getfield(L, -1, "functions");
  lua_rawgeti(L, -1, call->function);
  for (int i = 0; i < call->argument_count; i++) symbols_push_value(L, symbols, call->values[i]);
  lua_call(L, call->argument_count, call->result_count);
  for (int i = 0; i < call->result_count; i++) symbols_to_value(L, symbols, i - call->result_count, &call->values[i]);
  return 0;
}

/* An error is dropped: the replay will meet it again, where it has a line number. */
static bool call_library(Machine *machine, int function, Value *values, int argument_count, int result_count) {
  Session *session = (Session *)machine;
  lua_State *L = session->L;
  if (needs_sweep(session)) return false;
  machine->fuel -= FUEL_PER_LIBRARY_CALL;

  LibraryCall call = {session, function, argument_count, result_count, values};
  lua_pushcfunction(L, run_library_call);
  lua_pushlightuserdata(L, &call);
  if (lua_pcall(L, 1, 0, 0) == LUA_OK) return true;
  lua_pop(L, 1);
  return false;
}

static bool is_listed_goal(Machine *machine, const Word *state) {
  return store_contains(&((Session *)machine)->goals, state);
}

void services_provide(Session *session) {
  Machine *machine = &session->machine;
  machine->random = session->guard.random;
  machine->refuel = refuel;
  machine->intern = intern;
  machine->call_library = call_library;
  machine->is_listed_goal = is_listed_goal;
}

void services_undo_draws(Session *session) {
  Machine *machine = &session->machine;
  if (machine->has_drawn) *machine->random = machine->random_before;
  machine->has_drawn = false;
}
