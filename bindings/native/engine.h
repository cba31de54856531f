/* Chooses, from moment to moment, whether the interpreter or a kernel stands behind the space.
 *
 * A run starts in the interpreter, and now and then asks the job for a kernel. When a kernel gives up, the
 * interpreter replays the operation and stays in charge until the job hands over a kernel again: so whatever
 * a replay changes, no kernel runs on a stale copy of it. */
#ifndef SEARCHLAB_ENGINE_H
#define SEARCHLAB_ENGINE_H

#include "bindings/session/session.h"

/* Puts the interpreter in charge, and asks for a kernel at once if the job has no patience. False when stopped. */
bool engine_start(Session *session);

/* Counts some work of the interpreter's other than an expansion towards asking for a kernel. */
void engine_review(Session *session);

/* From now on, whatever is left to do is too little to compile for. */
void engine_stop_asking(Session *session);

/* Expands a state for the sake of the listener, on whichever engine is in charge. May raise. */
void engine_describe_moves(Session *session, lua_State *L, const Word *state, const Listener *listener);

#endif
