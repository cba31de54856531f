/* An optimizer's tasks, done in Lua. */
#ifndef SEARCHLAB_INTERPRETED_TASKS_H
#define SEARCHLAB_INTERPRETED_TASKS_H

#include "bindings/session/session.h"

/* False when stopped. */
bool tasks_perform(Session *session, Task *task);

void tasks_push_genome(const Session *session, lua_State *L, uint32_t slot);

/* Adds the value at `index` to the optimizer's genomes, as one that the user gave. May raise. */
void tasks_add_genome(Session *session, lua_State *L, int index);

#endif
