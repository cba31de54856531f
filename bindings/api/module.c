/* The entry point. `searchlab.runtime` is the C half of the library; the Lua half is built on it. */
#include "bindings/api/module.h"

#include <string.h>

#include "bindings/api/bulk.h"
#include "bindings/api/embedded.h"
#include "bindings/api/methods.h"
#include "bindings/api/operators.h"
#include "bindings/api/processes.h"
#include "bindings/api/queue.h"
#include "bindings/native/toolchain.h"
#include "bindings/state/layout.h"
#include "bindings/support/helpers.h"
#include "core/support/machine.h"

static int clock_seconds(lua_State *L) {
  lua_pushnumber(L, machine_seconds());
  return 1;
}

/* files(): the embedded files that are not modules, by path. */
static int files(lua_State *L) {
  lua_newtable(L);
  for (const EmbeddedFile *file = EMBEDDED_FILES; file->name; file++) {
    lua_pushlstring(L, (const char *)file->contents, file->size);
    lua_setfield(L, -2, file->name);
  }
  return 1;
}

static int call_through(lua_State *L) {
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_insert(L, 1);
  lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
  return lua_gettop(L);
}

/* entry(f): f as a C function. A tail call to a Lua function, such as `return lab.problem { ... }`, would erase the
 * caller's line, which error messages need. */
static int entry(lua_State *L) {
  luaL_checktype(L, 1, LUA_TFUNCTION);
  lua_settop(L, 1);
  lua_pushcclosure(L, call_through, 1);
  return 1;
}

static int open_runtime(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"priority_queue", queue_new},
      {"symbols", symbols_new},
      {"layout", layout_new},
      {"clock", clock_seconds},
      {"files", files},
      {"entry", entry},
      {0},
  };
  luaL_newlib(L, functions);
  sessions_register(L);
  atlases_register(L);
  patterns_register(L);
  bulk_register(L);
  operators_register(L);
  processes_register(L);
  toolchain_register(L);
  set_integer(L, "most_layout_depth", LAYOUT_MOST_DEPTH);
  return 1;
}

/* Its upvalue is the library's globals. */
static int open_embedded(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  const EmbeddedFile *module = EMBEDDED_MODULES;
  while (module->name && strcmp(module->name, name) != 0) module++;
  if (!module->name) return luaL_error(L, "no module '%s' is built into searchlab", name);
  if (luaL_loadbufferx(L, (const char *)module->contents, module->size, name, "b") != LUA_OK) return lua_error(L);
  lua_pushvalue(L, lua_upvalueindex(1));
  lua_setupvalue(L, -2, 1);
  lua_call(L, 0, 1);
  return 1;
}

/* The library has its own copy of the globals, so that what a program does to them does not reach it. */
static void push_copy_of_globals(lua_State *L) {
  lua_newtable(L);
  lua_pushglobaltable(L);
  for (lua_pushnil(L); lua_next(L, -2); lua_rawset(L, -5)) {
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
  lua_pop(L, 1);
}

int luaopen_searchlab(lua_State *L) {
  luaL_checkversion(L);
  luaL_requiref(L, "searchlab.runtime", open_runtime, false);
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  push_copy_of_globals(L);
  lua_pushcclosure(L, open_embedded, 1);
  for (const EmbeddedFile *module = EMBEDDED_MODULES; module->name; module++) {
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, module->name);
  }
  lua_pushliteral(L, "searchlab");
  lua_call(L, 1, 1);
  return 1;
}
