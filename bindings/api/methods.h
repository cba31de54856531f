/* What can be done with a session, which scripts/searchlab builds the library from. runtime.d.lua describes each. */
#ifndef SEARCHLAB_METHODS_H
#define SEARCHLAB_METHODS_H

#include "bindings/session/session.h"

/* sessions.c: adds the functions to the table on top of the stack. */
void sessions_register(lua_State *L);

/* NULL unless a limit has stopped it. */
const char *sessions_limit_name(const Session *session);

/* Packs the start and the goals. Then the engine is started, once no more of the user's setting up is to run.
 * Both may raise. */
void sessions_begin(Session *session, lua_State *L);
void sessions_start_engine(Session *session, lua_State *L);

/* As session_perform, even after a stop, to read the results. Returns the reason that stops the reading, if any. */
StopReason sessions_perform_with_grace(Session *session, lua_State *L, Protected *body, void *data);

/* Pushes a table of the counters, with `status` and perhaps `limit`. */
void sessions_push_outcome(const Session *session, lua_State *L, SearchStatus status);

/* searches.c */
int searches_start(lua_State *L);
int searches_run(lua_State *L);
int searches_list(lua_State *L);
int searches_conclude(lua_State *L);

/* Both of those, and a check of the heuristic. False if the problem says that there is no solution. May raise. */
bool searches_begin(Session *session, lua_State *L);

/* paths.c: tells the job each move and state of the path. May raise. */
void paths_trace(Session *session, lua_State *L, StateList *path);

/* May raise. */
void paths_check_goal(Session *session, lua_State *L, const Word *goal);

/* spaces.c */
int spaces_open(lua_State *L);
int spaces_lend(lua_State *L);
int spaces_start(lua_State *L);
int spaces_is_goal(lua_State *L);
int spaces_h(lua_State *L);
int spaces_state(lua_State *L);
int spaces_id(lua_State *L);
int spaces_successors(lua_State *L);

/* As session_perform, for the session at index 1; but an error leaves it fit for use, and a limit is an error. */
void spaces_ask(lua_State *L, Protected *question, void *answer);

/* atlases.c and patterns.c: add their functions to the table on top of the stack. */
void atlases_register(lua_State *L);
void patterns_register(lua_State *L);

/* Adds a list of states to the session's atlas. May raise. */
void atlases_add_seeds(Session *session, lua_State *L, int list);

/* optimizations.c */
int optimizations_solve(lua_State *L);
int optimizations_list_population(lua_State *L);

/* explore.c, reductions.c and games.c */
int games_solve(lua_State *L);
int explore_space(lua_State *L);
int reductions_solve(lua_State *L);

#endif
