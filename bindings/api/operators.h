/* The built-in operators by name, and as functions that Lua can try on genomes of its own. */
#ifndef SEARCHLAB_OPERATORS_H
#define SEARCHLAB_OPERATORS_H

#include <lua.h>

extern const char *const SELECTION_NAMES[], *const CROSSOVER_NAMES[], *const MUTATION_NAMES[];

/* Adds the functions to the table on top of the stack. runtime.d.lua describes each. */
void operators_register(lua_State *L);

#endif
