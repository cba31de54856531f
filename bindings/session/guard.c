#include "bindings/session/guard.h"

#include <lauxlib.h>
#include <math.h>

#define INNERMOST_KEY "searchlab.guard"

enum { HOOK_INSTRUCTIONS = 2000, BLOCK_OVERHEAD = 16, FINALIZER_BYTES = 1 << 17 };

static Guard **innermost_guard(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, INNERMOST_KEY) == LUA_TNIL) {
    lua_pop(L, 1);
    *(Guard **)lua_newuserdatauv(L, sizeof(Guard *), 0) = NULL;
    lua_pushvalue(L, -1);
    lua_setfield(L, LUA_REGISTRYINDEX, INNERMOST_KEY);
  }
  Guard **innermost = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return innermost;
}

Budget *guard_current_budget(lua_State *L) {
  Guard *guard = *innermost_guard(L);
  return guard ? guard->budget : NULL;
}

static void poll_budget(lua_State *L, lua_Debug *event) {
  (void)event;
  Budget *budget = guard_current_budget(L);
  if (!budget) {
    lua_sethook(L, NULL, 0, 0); /* a coroutine that outlived its search */
  } else if (!budget_poll(budget)) {
    guard_insist(L);
    luaL_error(L, "the search has stopped");
  } else if (lua_gethookcount(L) == 1) {
    lua_sethook(L, poll_budget, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
  }
}

void guard_insist(lua_State *L) { lua_sethook(L, poll_budget, LUA_MASKCOUNT, 1); }

void interrupt_request(Interrupt *interrupt) {
  interrupt->is_requested = 1;
  lua_State *L = interrupt->searching;
  if (L) guard_insist(L);
}

/* Lua drops a finalizer that it has no room to call, and so whatever that would have freed. lua_gc answers -1 to
 * anything while one runs, without touching the state. */
static bool is_room_for_a_finalizer(const Guard *guard, size_t bytes) {
  const Budget *budget = guard->budget;
  return lua_gc(guard->L, LUA_GCISRUNNING) < 0 &&
         budget->memory_used + bytes <= budget->limits.memory + FINALIZER_BYTES;
}

/* Lua answers a refusal with a full collection and asks again. The second answer is final, and wants some slack
 * as well, lest the run crawl on from one full collection to the next. */
static bool may_grow(Guard *guard, size_t bytes) {
  Budget *budget = guard->budget;
  bool is_retry = guard->has_refused;
  guard->has_refused = !budget_has_room(budget, is_retry ? bytes + budget->limits.memory / 32 : bytes);
  if (guard->has_refused && is_room_for_a_finalizer(guard, bytes)) guard->has_refused = false;
  if (guard->has_refused && is_retry) budget_stop(budget, STOP_MEMORY);
  return !guard->has_refused;
}

/* What is freed may be garbage of an outer search's, or older than any. */
static void account(Guard *guard, size_t before, size_t after) {
  if (after > before) {
    guard->heap_charged += after - before;
    budget_charge(guard->budget, after - before);
  }
  for (size_t freed = after < before ? before - after : 0; guard && freed; guard = guard->outer) {
    size_t share = freed < guard->heap_charged ? freed : guard->heap_charged;
    guard->heap_charged -= share;
    budget_refund(guard->budget, share);
    freed -= share;
  }
}

static void *allocate_within_budget(void *context, void *block, size_t old_size, size_t new_size) {
  Guard *guard = context;
  size_t before = block ? old_size + BLOCK_OVERHEAD : 0, after = new_size ? new_size + BLOCK_OVERHEAD : 0;
  if (after > before && !may_grow(guard, after - before)) return NULL;
  void *moved = guard->allocate(guard->allocator, block, old_size, new_size);
  if (moved || !new_size) account(guard, before, after);
  return moved;
}

bool guard_account(lua_State *L, size_t before, size_t after) {
  Guard *guard = *innermost_guard(L);
  if (!guard) return true;
  bool has_room = after <= before || budget_has_room(guard->budget, after - before);
  account(guard, before, after);
  return has_room || budget_stop(guard->budget, STOP_MEMORY);
}

/* lmathlib keeps its generator in a userdata, the one upvalue of math.random. */
static Random *find_random_state(lua_State *L, int random) {
  if (!lua_getupvalue(L, random, 1) || lua_type(L, -1) != LUA_TUSERDATA || lua_rawlen(L, -1) != sizeof(Random)) {
    luaL_error(L, "searchlab must be loaded before math.random is replaced");
  }
  Random *state = lua_touserdata(L, -1);
  lua_pop(L, 1);
  return state;
}

/* A search's own tables cannot ask Lua for a collection, so an inner one has the garbage cleared before it starts. */
static void make_room_for_inner(Guard *outer, lua_State *L) {
  Budget *budget = outer->budget;
  if (budget_has_room(budget, outer->heap_charged)) return;
  if (outer->heap_charged < outer->heap_kept + budget->limits.memory / 8) return;
  lua_gc(L, LUA_GCCOLLECT);
  outer->heap_kept = outer->heap_charged;
}

void guard_prepare(Guard *guard, lua_State *L, Budget *budget, int random) {
  *guard = (Guard){.budget = budget, .random = find_random_state(L, random), .innermost = innermost_guard(L)};
  if (*guard->innermost) make_room_for_inner(*guard->innermost, L);
  lua_getfield(L, LUA_REGISTRYINDEX, INTERRUPT_KEY);
  guard->interrupt = lua_touserdata(L, -1);
  lua_pop(L, 1);
  if (!guard->interrupt) return;
  if (guard->interrupt->is_requested && !*guard->innermost) luaL_error(L, "interrupted");
  budget->interrupt = &guard->interrupt->is_requested;
}

static void swap_random_streams(Guard *guard) {
  Random current = *guard->random;
  *guard->random = guard->aside;
  guard->aside = current;
}

void guard_raise(Guard *guard, lua_State *L) {
  Budget *budget = guard->budget;
  Guard *outer = *guard->innermost;
  guard->L = L;
  guard->outer = outer;
  *guard->innermost = guard;
  budget_nest(budget, outer ? outer->budget : NULL);
  swap_random_streams(guard);

  /* Budgets are chained already, so an inner guard goes around the outer one's allocator. */
  guard->allocate = outer ? outer->allocate : lua_getallocf(L, &guard->allocator);
  if (outer) guard->allocator = outer->allocator;
  lua_setallocf(L, allocate_within_budget, guard);

  guard->old_hook = lua_gethook(L);
  guard->old_mask = lua_gethookmask(L);
  guard->old_count = lua_gethookcount(L);
  /* A hook slows Lua down, so only a deadline has one from the start; an interrupt sets its own. */
  if (isfinite(budget->limits.seconds)) lua_sethook(L, poll_budget, LUA_MASKCOUNT, HOOK_INSTRUCTIONS);
  if (guard->interrupt) guard->interrupt->searching = L;
}

void guard_lower(Guard *guard) {
  lua_State *L = guard->L;
  if (!L) return;
  Guard *outer = guard->outer;
  if (guard->interrupt) guard->interrupt->searching = outer ? outer->L : NULL;
  if (lua_gethook(L) == poll_budget) lua_sethook(L, guard->old_hook, guard->old_mask, guard->old_count);
  /* What Lua has allocated is now the caller's to keep or drop. */
  budget_refund(guard->budget, guard->heap_charged);
  budget_nest(guard->budget, NULL);
  if (outer) {
    outer->heap_charged += guard->heap_charged;
    budget_charge(outer->budget, guard->heap_charged);
    lua_setallocf(L, allocate_within_budget, outer);
    if (!budget_poll(outer->budget)) guard_insist(L);
  } else {
    lua_setallocf(L, guard->allocate, guard->allocator);
  }
  guard->heap_charged = guard->heap_kept = 0;
  swap_random_streams(guard);
  *guard->innermost = outer;
  guard->L = NULL;
}
