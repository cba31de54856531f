/* The strings of a problem, each kept once under a small number, so that states and compiled code hold numbers.
 * A symbol keeps its number until a sweep finds it neither marked nor pinned. */
#ifndef SEARCHLAB_SYMBOLS_H
#define SEARCHLAB_SYMBOLS_H

#include <lua.h>

#include "bindings/state/value.h"

#define NO_SYMBOL (-1)

typedef struct {
  SymbolTexts strings;
  uint8_t *marks;
  uint32_t *index; /* open addressing: symbol + 1 */
  size_t count, room, index_size;
  size_t character_count, character_room;
  size_t first_free;           /* symbol + 1; free symbols are chained through `start` */
  size_t weight, swept_weight; /* bytes in use, now and after the last sweep */
} Symbols;

Symbols *symbols_check(lua_State *L, int index);

/* Never raises: NO_SYMBOL where memory is short. `text` may not lie inside `symbols`. */
int64_t symbols_intern(lua_State *L, Symbols *symbols, const char *text, size_t length);

/* Of a value that is not a table: false if it is not plain data either. Raises where memory is short. */
bool symbols_to_value(lua_State *L, Symbols *symbols, int index, Value *value);

/* Pushes a value that is not a table. */
void symbols_push_value(lua_State *L, const Symbols *symbols, Value value);

/* Whether enough strings have come since the last sweep to pay for one that visits `population` states. */
bool symbols_need_sweep(const Symbols *symbols, size_t population);
void symbols_mark(Symbols *symbols, int64_t symbol);
void symbols_sweep(lua_State *L, Symbols *symbols);

/* Lua: symbols() makes an empty set. `set:pin(text)` gives a symbol for good, `#set` is above every symbol,
 * `set:list()` has the texts in order, with false for the unused, and `set:release()` empties it. */
int symbols_new(lua_State *L);

#endif
