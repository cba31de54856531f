/* What a suite needs of the system and libuv lacks: workers that are copies of this process, and locks on files. */
#ifndef SEARCHLAB_PROCESSES_H
#define SEARCHLAB_PROCESSES_H

#include <lauxlib.h>

/* Adds the functions to the table on top of the stack. */
void processes_register(lua_State *L);

#endif
