/* A guard makes a budget hold inside Lua code, even code that never returns. It charges Lua's heap to the budget,
 * polls it from a hook, and lends the callbacks a random stream of their own. */
#ifndef SEARCHLAB_GUARD_H
#define SEARCHLAB_GUARD_H

#include <lua.h>

#include "core/support/budget.h"
#include "core/support/random.h"

/* How a host program stops searches on a signal, since the module installs no handler. The host owns one of these
 * and puts its address in the registry under INTERRUPT_KEY. */
typedef struct {
  volatile sig_atomic_t is_requested;
  lua_State *volatile searching; /* the thread that runs the innermost search, if any */
} Interrupt;

#define INTERRUPT_KEY "searchlab.interrupt"

/* Safe in a signal handler. */
void interrupt_request(Interrupt *interrupt);

typedef struct Guard {
  lua_State *L; /* NULL unless the guard is up */
  Budget *budget;
  struct Guard *outer, **innermost;
  Interrupt *interrupt;

  lua_Alloc allocate;
  void *allocator;
  size_t heap_charged;
  size_t heap_kept; /* of that, by the last collection that the guard asked for */
  bool has_refused;

  lua_Hook old_hook;
  int old_mask, old_count;

  Random *random; /* Lua's generator */
  Random aside;   /* the stream that is not in it: the program's while the guard is up, else the callbacks' */
} Guard;

/* `random` is the stack index of math.random. May raise. */
void guard_prepare(Guard *guard, lua_State *L, Budget *budget, int random);

/* A guard may go up and down many times. */
void guard_raise(Guard *guard, lua_State *L);
void guard_lower(Guard *guard);

/* For a search that has stopped: makes any more Lua on this thread raise, so that a pcall cannot carry on. */
void guard_insist(lua_State *L);

/* Counts memory that a Lua object holds outside Lua's heap as if it were inside. False if that stops a search. */
bool guard_account(lua_State *L, size_t before, size_t after);

/* The budget of the innermost search, or NULL. */
Budget *guard_current_budget(lua_State *L);

#endif
