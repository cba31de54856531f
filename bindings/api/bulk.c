#include "bindings/api/bulk.h"

#include <string.h>

#include "bindings/state/value.h"
#include "bindings/support/helpers.h"

enum { DEEPEST_COPY = 2000 };

/* Anything but nil, a boolean or a number is only TAG_TABLE. */
static Value identify(lua_State *L, int index) {
  int type = lua_type(L, index);
  if (type == LUA_TNUMBER) {
    return lua_isinteger(L, index) ? (Value){TAG_INTEGER, lua_tointeger(L, index)}
                                   : (Value){TAG_FLOAT, float_to_bits(lua_tonumber(L, index))};
  }
  if (type == LUA_TBOOLEAN) return (Value){TAG_FALSE + lua_toboolean(L, index), 0};
  return (Value){type == LUA_TNIL ? TAG_NIL : TAG_TABLE, 0};
}

static bool are_the_same(lua_State *L, int one, int other) {
  Value a = identify(L, one), b = identify(L, other);
  return a.tag == b.tag && (a.tag == TAG_TABLE ? lua_rawequal(L, one, other) : a.bits == b.bits);
}

static int copy_entries(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 1);
  lua_Unsigned length = lua_rawlen(L, 1);
  bool is_list = length < 1 << 28 && lua_rawgeti(L, 1, (lua_Integer)length / 3 + 1) != LUA_TNIL;
  lua_settop(L, 1);
  lua_createtable(L, is_list ? (int)length : 0, 0);
  lua_Integer size = 0;
  for (lua_pushnil(L); lua_next(L, 1); size++) {
    if (lua_isinteger(L, -2)) {
      lua_rawseti(L, 2, lua_tointeger(L, -2));
    } else {
      lua_pushvalue(L, -2);
      lua_insert(L, -2);
      lua_rawset(L, 2);
    }
  }
  lua_pushinteger(L, size);
  return 2;
}

/* Replaces the value on top of the stack. Each copy is made at its full size, since growing one takes longer than
 * filling it. */
static void copy_deeply(lua_State *L, int depth) {
  if (!lua_istable(L, -1)) return;
  if (depth > DEEPEST_COPY) luaL_error(L, "a state is nested too deeply, or contains itself");
  luaL_checkstack(L, 5, NULL);
  int size = 0, listed = 0;
  for (lua_pushnil(L); lua_next(L, -2); lua_pop(L, 1), size++) {
    listed += lua_isinteger(L, -2) && lua_tointeger(L, -2) == listed + 1;
  }
  lua_createtable(L, listed, size - listed);
  for (lua_pushnil(L); lua_next(L, -3); lua_rawset(L, -4)) {
    copy_deeply(L, depth + 1);
    lua_pushvalue(L, -2);
    lua_insert(L, -2);
  }
  lua_replace(L, -2);
}

static int copy_state(lua_State *L) {
  lua_settop(L, 1);
  copy_deeply(L, 0);
  return 1;
}

static int has_entries(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  luaL_checktype(L, 2, LUA_TTABLE);
  lua_Integer left = luaL_checkinteger(L, 3);
  for (lua_pushnil(L); lua_next(L, 1); lua_pop(L, 2), left--) {
    lua_pushvalue(L, -2);
    lua_rawget(L, 2);
    if (!are_the_same(L, -1, -2)) return 0;
  }
  lua_pushboolean(L, left == 0);
  return 1;
}

typedef struct {
  lua_Integer count, least, most;
} Range;

static void widen(Range *range, lua_Integer number) {
  *range = (Range){range->count + 1, number < range->least ? number : range->least,
                   number > range->most ? number : range->most};
}

static int survey_rows(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 1);
  Range keys = {0, LUA_MAXINTEGER, LUA_MININTEGER}, integers = {0};
  lua_Integer tags = 0;
  for (lua_Integer row = 1; lua_rawgeti(L, 1, row) == LUA_TTABLE; row++, lua_pop(L, 1)) {
    for (lua_pushnil(L); lua_next(L, 2); lua_pop(L, 1)) {
      if (!lua_isinteger(L, -2)) continue;
      Value value = identify(L, -1);
      widen(&keys, lua_tointeger(L, -2));
      tags |= 1 << value.tag;
      if (value.tag == TAG_INTEGER) widen(&integers, value.bits);
    }
  }
  lua_createtable(L, 0, 6);
  set_integer(L, "count", keys.count);
  set_integer(L, "first_key", keys.least);
  set_integer(L, "last_key", keys.most);
  set_integer(L, "tags", tags);
  set_integer(L, "least", integers.least);
  set_integer(L, "most", integers.most);
  return 1;
}

static int pack_rows(lua_State *L) {
  static const char *const ASPECTS[] = {"tag", "integer", "float", NULL};
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_Integer first = luaL_checkinteger(L, 2);
  size_t width = (size_t)luaL_checkinteger(L, 3), size = (size_t)luaL_checkinteger(L, 5), rows = lua_rawlen(L, 1);
  int aspect = luaL_checkoption(L, 4, NULL, ASPECTS), wanted = aspect == 1 ? TAG_INTEGER : TAG_FLOAT;
  luaL_Buffer buffer;
  char *cell = luaL_buffinitsize(L, &buffer, rows * width * size + sizeof(int64_t));
  for (size_t row = 1; row <= rows; row++, lua_pop(L, 1)) {
    lua_rawgeti(L, 1, (lua_Integer)row);
    for (size_t column = 0; column < width; column++, cell += size, lua_pop(L, 1)) {
      lua_rawgeti(L, -1, first + (lua_Integer)column);
      Value value = identify(L, -1);
      int64_t bits = aspect == 0 ? value.tag : value.tag == wanted ? value.bits : 0;
      memcpy(cell, &bits, sizeof bits); /* its high bytes are overwritten by the next */
    }
  }
  luaL_pushresultsize(&buffer, rows * width * size);
  return 1;
}

void bulk_register(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"copy_entries", copy_entries}, {"copy_state", copy_state}, {"has_entries", has_entries},
      {"survey_rows", survey_rows},   {"pack_rows", pack_rows},   {0},
  };
  luaL_setfuncs(L, functions, 0);
}
