/* A session is one problem, opened for one use: the Space that solvers see, with all the Lua that stands behind it.
 * scripts/searchlab/job.lua describes the problem to it as a `job`, and decides the rare things for it.
 *
 * Core code never sees a Lua error. Whatever may raise runs inside session_protect, which turns an error into a
 * stopped budget and keeps it until the core has returned. */
#ifndef SEARCHLAB_SESSION_H
#define SEARCHLAB_SESSION_H

#include <lauxlib.h>

#include "bindings/native/machine.h"
#include "bindings/session/guard.h"
#include "bindings/state/layout.h"
#include "core/andor/andor.h"
#include "core/optimize/optimizer.h"
#include "core/path/search.h"
#include "core/patterns/build.h"
#include "core/support/crew.h"

#define SESSION_TYPE "searchlab.session"

/* The Lua values that a session holds. Those before REF_JOB are the job's fields of the same names. */
typedef enum {
  REF_RULES,
  REF_PREDECESSORS,
  REF_REDUCE,
  REF_VALID,
  REF_CANONICAL,
  REF_HEURISTIC,
  REF_GOAL_TEST,
  REF_F,
  REF_OUTCOME,
  REF_PLAYER,
  REF_BOUNDS,
  REF_TASKS,
  REF_ON_ERROR,
  REF_LAYOUT,
  REF_JOB,
  REF_ADD,
  REF_ERROR,
  REF_KERNEL,
  REF_COLLECTED, /* the list that a watcher or a listener adds to */
  REF_COUNT,
} Ref;

/* Places in `held`: copies that last through a change of format. */
enum { HELD_START, HELD_STATE, HELD_OTHER, HELD_GOAL };

typedef struct Session Session;

/* A move that is being described. Its values are on the stack from `first_value` up, and its cost on top. */
typedef struct {
  int rule, first_value, value_count;
  size_t number; /* among the children, from 1 */
  const Child *child;
} Move;

typedef struct Listener {
  void (*hear)(Session *session, lua_State *L, const Move *move, void *context);
  void *context;
  bool has_target; /* only moves to HELD_OTHER matter */
} Listener;

/* The expansion that the interpreter is making, of HELD_STATE. */
typedef struct {
  Ref source;       /* the callback that makes the children */
  Descent *descent; /* optional; its parent is HELD_OTHER */
  Turn *turn;       /* optional: it is a game's */
  int64_t to_skip;  /* in a random turn, the moves before the one to make; negative once it is made */
  bool may_add;
  int rule;
} Expansion;

typedef struct {
  size_t threads;
  Crew *crew;             /* once it has been needed */
  Buffer memory;          /* a machine and an arena for each thread */
  size_t calls, solitude; /* after the crew has left work undone, it sits out this many */
} Sharing;

typedef struct {
  const SpaceOperations *kernel; /* while it runs */
  SpaceOperations interpreting;  /* what stands in for it otherwise */
  Buffer arena, data, moves;
  int64_t patience; /* interpreted expansions until the job is asked again for a kernel */
  double ask_at;    /* or the time at which it is */
  unsigned version; /* of the format when those two were read */
  uint64_t interpreted;
  Sharing sharing;
} Engine;

struct Session {
  Machine machine; /* first, so that both engines take the same context */
  lua_State *L;    /* of the call in progress, if any */
  int anchor;      /* a registry reference, to the session during a call, so that it can be collected between them */
  bool has[REF_COUNT];
  bool is_open, is_lent; /* lent: a solver written in Lua has its turn, and may call the space */
  double idle_since;

  Budget budget;
  Counters counters;
  Guard guard;
  Space space;
  const Layout *layout;
  StateList held;
  Store goals; /* empty where the goal is a function */
  bool has_one_goal, heuristic_takes_goal, moves_take_goal, promises_optimum;

  Expansion expansion;
  const Listener *listener; /* optional */
  Engine engine;

  /* What it is used for: one of these. */
  Search search;
  AndOr reduction;
  PatternBuild patterns; /* or only its atlas */
  Optimizer optimizer;
  const Population *watched; /* while the script is shown a generation */
  Store states;              /* of a space */
  Buffer layers;
};

/* Pushes a session for the job at `job`, with the given methods. */
Session *session_new(lua_State *L, int job, const luaL_Reg *methods);

/* Its __close and its __gc. */
int session_close(lua_State *L);
int session_collect(lua_State *L);

typedef void Protected(Session *session, lua_State *L, void *data);

/* Runs `body` so that no error escapes, on a stack of its own. False once the run has stopped. */
bool session_protect_on(Session *session, lua_State *L, Protected *body, void *data);

static inline bool session_protect(Session *session, Protected *body, void *data) {
  return session_protect_on(session, session->L, body, data);
}

/* The session that a method is called on, which must be open and not in the middle of a call. */
Session *session_check_self(lua_State *L);

/* Every method begins and ends with these, which put up the limits and take them down; between them nothing may
 * raise. Leaving raises the error that stopped the run, if one did. */
lua_State *session_enter(Session *session, lua_State *L);
void session_leave(Session *session, lua_State *L, lua_State *previous);

/* Enters, runs `body` protected, and leaves. */
void session_perform(Session *session, lua_State *L, Protected *body, void *data);

/* Sets the counters as fields of the table on top of the stack. */
void session_set_counters(const Session *session, lua_State *L);

static inline int session_push(const Session *session, lua_State *L, Ref ref) {
  lua_rawgeti(L, LUA_REGISTRYINDEX, session->anchor);
  int type = lua_getiuservalue(L, -1, (int)ref + 1);
  lua_replace(L, -2);
  return type;
}

/* Pops a value into `ref`. It never raises. */
void session_keep(Session *session, lua_State *L, Ref ref);

/* Reads the job's heuristic again. */
void session_adopt_heuristic(Session *session, lua_State *L);

/* Pushes the job's method `name` and the job, ready for the other arguments. */
void session_push_method(const Session *session, lua_State *L, const char *name);

static inline Word *session_held(const Session *session, int place) { return state_list_state(&session->held, place); }

static inline void session_stop_kernel(Session *session) {
  session->engine.kernel = NULL;
  session->space.operations = session->engine.interpreting;
}

/* Raises, to get back to session_protect, once the run has stopped. */
void session_check(Session *session, lua_State *L);

#endif
