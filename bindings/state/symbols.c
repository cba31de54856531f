#include "bindings/state/symbols.h"

#include <lauxlib.h>
#include <string.h>

#include "bindings/support/helpers.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#define SYMBOLS_TYPE "searchlab.symbols"

enum { UNMARKED, MARKED, PINNED, FREE };

static const size_t MOST_SYMBOLS = (size_t)1 << 31;
static const size_t SWEEP_WEIGHT = (size_t)2 << 20;

Symbols *symbols_check(lua_State *L, int index) { return luaL_checkudata(L, index, SYMBOLS_TYPE); }

/* Through Lua's allocator, so that a search's memory limit covers it. */
static void *reallocate(lua_State *L, void *block, size_t old_size, size_t new_size) {
  void *context = NULL;
  lua_Alloc allocate = lua_getallocf(L, &context);
  return allocate(context, block, old_size, new_size);
}

static uint32_t *find(const Symbols *symbols, const char *text, size_t length, uint32_t hash) {
  for (size_t at = hash;; at++) {
    uint32_t *slot = &symbols->index[at & (symbols->index_size - 1)];
    if (!*slot) return slot;
    const Text *known = &symbols->strings.texts[*slot - 1];
    if (known->hash == hash && known->length == length &&
        memcmp(symbols->strings.characters + known->start, text, length) == 0) {
      return slot;
    }
  }
}

static void fill_index(Symbols *symbols) {
  memset(symbols->index, 0, symbols->index_size * sizeof *symbols->index);
  for (size_t symbol = 0; symbol < symbols->count; symbol++) {
    if (symbols->marks[symbol] == FREE) continue;
    const Text *text = &symbols->strings.texts[symbol];
    *find(symbols, symbols->strings.characters + text->start, text->length, text->hash) = (uint32_t)symbol + 1;
  }
}

/* The texts, the index and the marks share one block, in that order. */
static size_t block_size(size_t room) { return room * (sizeof(Text) + 2 * sizeof(uint32_t) + 1); }

static bool grow_block(lua_State *L, Symbols *symbols) {
  size_t old_room = symbols->room, room = old_room ? 2 * old_room : 16;
  Text *block =
      room > MOST_SYMBOLS ? NULL : reallocate(L, symbols->strings.texts, block_size(old_room), block_size(room));
  if (!block) return false;
  symbols->strings.texts = block;
  symbols->room = room;
  symbols->index = (uint32_t *)(block + room);
  symbols->index_size = 2 * room;
  symbols->marks = (uint8_t *)(symbols->index + symbols->index_size);
  memmove(symbols->marks, (char *)block + block_size(old_room) - old_room, old_room);
  fill_index(symbols);
  return true;
}

static bool reserve_characters(lua_State *L, Symbols *symbols, size_t more) {
  size_t needed = symbols->character_count + more + 1;
  if (needed <= symbols->character_room) return true;
  size_t room = needed + needed / 2;
  char *characters = reallocate(L, symbols->strings.characters, symbols->character_room, room);
  if (!characters) return false;
  symbols->strings.characters = characters;
  symbols->character_room = room;
  return true;
}

int64_t symbols_intern(lua_State *L, Symbols *symbols, const char *text, size_t length) {
  bool is_full = symbols->count == symbols->room && !symbols->first_free;
  if (length > UINT32_MAX || (is_full && !grow_block(L, symbols))) return NO_SYMBOL;
  uint32_t hash = (uint32_t)XXH3_64bits(text, length), *slot = find(symbols, text, length, hash);
  if (*slot) return *slot - 1;
  if (!reserve_characters(L, symbols, length)) return NO_SYMBOL;

  size_t symbol = symbols->first_free ? symbols->first_free - 1 : symbols->count++;
  if (symbols->first_free) symbols->first_free = symbols->strings.texts[symbol].start;
  symbols->strings.texts[symbol] = (Text){symbols->character_count, (uint32_t)length, hash};
  memcpy(symbols->strings.characters + symbols->character_count, text, length);
  symbols->character_count += length;
  symbols->weight += length + sizeof(Text);
  symbols->marks[symbol] = UNMARKED;
  *slot = (uint32_t)symbol + 1;
  return (int64_t)symbol;
}

bool symbols_to_value(lua_State *L, Symbols *symbols, int index, Value *value) {
  size_t length = 0;
  switch (lua_type(L, index)) {
    case LUA_TNUMBER:
      *value = lua_isinteger(L, index) ? (Value){TAG_INTEGER, lua_tointeger(L, index)}
                                       : (Value){TAG_FLOAT, float_to_bits(lua_tonumber(L, index))};
      return true;
    case LUA_TSTRING: {
      const char *text = lua_tolstring(L, index, &length);
      *value = (Value){TAG_STRING, symbols_intern(L, symbols, text, length)};
      if (value->bits != NO_SYMBOL) return true;
      lua_pushliteral(L, "not enough memory"); /* which lua_error raises as LUA_ERRMEM */
      return lua_error(L);
    }
    case LUA_TBOOLEAN:
      *value = (Value){TAG_FALSE + lua_toboolean(L, index), 0};
      return true;
    default:
      *value = (Value){TAG_NIL, 0};
      return lua_isnil(L, index);
  }
}

void symbols_push_value(lua_State *L, const Symbols *symbols, Value value) {
  if (value.tag == TAG_INTEGER) {
    lua_pushinteger(L, value.bits);
  } else if (value.tag == TAG_STRING) {
    const Text *text = &symbols->strings.texts[value.bits];
    lua_pushlstring(L, symbols->strings.characters + text->start, text->length);
  } else if (value.tag == TAG_FLOAT) {
    lua_pushnumber(L, bits_to_float(value.bits));
  } else if (value.tag == TAG_FALSE || value.tag == TAG_TRUE) {
    lua_pushboolean(L, value.tag == TAG_TRUE);
  } else {
    lua_pushnil(L);
  }
}

bool symbols_need_sweep(const Symbols *symbols, size_t population) {
  return symbols->weight > 2 * symbols->swept_weight + SWEEP_WEIGHT + population;
}

void symbols_mark(Symbols *symbols, int64_t symbol) {
  if (symbols->marks[symbol] == UNMARKED) symbols->marks[symbol] = MARKED;
}

static void pack_characters(lua_State *L, Symbols *symbols, size_t live) {
  char *characters = reallocate(L, NULL, 0, live + 1);
  if (!characters) return;
  symbols->character_count = 0;
  for (size_t symbol = 0; symbol < symbols->count; symbol++) {
    if (symbols->marks[symbol] == FREE) continue;
    Text *text = &symbols->strings.texts[symbol];
    memcpy(characters + symbols->character_count, symbols->strings.characters + text->start, text->length);
    text->start = symbols->character_count;
    symbols->character_count += text->length;
  }
  reallocate(L, symbols->strings.characters, symbols->character_room, 0);
  symbols->strings.characters = characters;
  symbols->character_room = live + 1;
}

void symbols_sweep(lua_State *L, Symbols *symbols) {
  size_t live_characters = 0;
  symbols->first_free = symbols->weight = 0;
  for (size_t symbol = symbols->count; symbol-- > 0;) { /* downwards, so that low symbols are used again first */
    uint8_t *mark = &symbols->marks[symbol];
    Text *text = &symbols->strings.texts[symbol];
    if (*mark == UNMARKED || *mark == FREE) {
      *mark = FREE;
      text->start = symbols->first_free;
      symbols->first_free = symbol + 1;
      continue;
    }
    if (*mark == MARKED) *mark = UNMARKED;
    live_characters += text->length;
    symbols->weight += text->length + sizeof(Text);
  }
  symbols->swept_weight = symbols->weight;
  if (live_characters < symbols->character_count / 4 * 3) pack_characters(L, symbols, live_characters);
  fill_index(symbols);
}

static int pin(lua_State *L) {
  Symbols *symbols = symbols_check(L, 1);
  luaL_checktype(L, 2, LUA_TSTRING);
  Value value = {0};
  symbols_to_value(L, symbols, 2, &value);
  symbols->marks[value.bits] = PINNED;
  lua_pushinteger(L, value.bits);
  return 1;
}

static int list(lua_State *L) {
  const Symbols *symbols = symbols_check(L, 1);
  lua_createtable(L, (int)symbols->count, 0);
  for (size_t symbol = 0; symbol < symbols->count; symbol++) {
    symbols_push_value(L, symbols, (Value){symbols->marks[symbol] == FREE ? TAG_FALSE : TAG_STRING, (int64_t)symbol});
    lua_rawseti(L, -2, (lua_Integer)symbol + 1);
  }
  return 1;
}

static int count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)symbols_check(L, 1)->count);
  return 1;
}

static int release(lua_State *L) {
  Symbols *symbols = symbols_check(L, 1);
  reallocate(L, symbols->strings.texts, block_size(symbols->room), 0);
  reallocate(L, symbols->strings.characters, symbols->character_room, 0);
  *symbols = (Symbols){0};
  return 0;
}

int symbols_new(lua_State *L) {
  static const luaL_Reg methods[] = {{"pin", pin},      {"list", list},       {"__len", count},
                                     {"__gc", release}, {"release", release}, {0}};
  *(Symbols *)lua_newuserdatauv(L, sizeof(Symbols), 0) = (Symbols){0};
  userdata_set_class(L, SYMBOLS_TYPE, methods);
  return 1;
}
