/* Passes over whole tables that are too slow in Lua: they may have millions of entries, or be copied for each move. */
#ifndef SEARCHLAB_BULK_H
#define SEARCHLAB_BULK_H

#include <lua.h>

/* Adds the functions to the table on top of the stack. runtime.d.lua describes each. */
void bulk_register(lua_State *L);

#endif
