/* Pattern databases: a session that builds a table, and the tables themselves. runtime.d.lua describes each function.
 */
#include "bindings/api/methods.h"
#include "bindings/session/states.h"
#include "bindings/support/helpers.h"
#include "bindings/support/sealed.h"

#define PATTERNS_TYPE "searchlab.patterns"

typedef struct {
  const PatternTable *table; /* in the file, or right after this */
  Sealed file;
} Patterns;

static const PatternTable *check_table(lua_State *L) {
  const Patterns *patterns = luaL_checkudata(L, 1, PATTERNS_TYPE);
  luaL_argcheck(L, patterns->table, 1, "it has been closed");
  return patterns->table;
}

static int release(lua_State *L) {
  Patterns *patterns = luaL_checkudata(L, 1, PATTERNS_TYPE);
  sealed_close(&patterns->file);
  patterns->table = NULL;
  return 0;
}

static int describe(lua_State *L) {
  const PatternTable *table = check_table(L);
  lua_newtable(L);
  set_integer(L, "count", (lua_Integer)table->count);
  set_integer(L, "bytes", (lua_Integer)patterns_size(table));
  set_integer(L, "key_size", (lua_Integer)table->form.key_size);
  set_integer(L, "cost_size", (lua_Integer)table->form.cost_size);
  set_integer(L, "index", (lua_Integer)table->form.index);
  set_integer(L, "row_size", (lua_Integer)table->form.row_size);
  set_flag(L, "has_dead_ends", table->has_dead_ends != 0);
  lua_pushlightuserdata(L, (void *)table);
  lua_setfield(L, -2, "address");
  return 1;
}

static int look_up(lua_State *L) {
  const PatternTable *table = check_table(L);
  const Layout *layout = layout_check(L, 2);
  Word key[LONGEST_KEY / sizeof(Word)];
  luaL_argcheck(L, (layout->format.bits + 7) / 8 == table->form.key_size, 2, "it is not the table's layout");
  memset(key, 0, layout->format.words * sizeof(Word));
  if (!layout_pack(L, layout, STATE_HALF, 3, key)) return 0;
  for (size_t i = 0; i < layout->format.words; i++) key[i] &= layout->format.identity[i];
  int64_t cost = patterns_find(table, table->form, (const uint8_t *)key);
  if (cost == NOT_THERE) return 0;
  if (table->form.cost_size == sizeof(double)) {
    lua_pushnumber(L, bits_to_float(cost));
  } else {
    cost == patterns_infinity(table->form.cost_size) ? lua_pushnumber(L, INFINITY) : lua_pushinteger(L, cost);
  }
  return 1;
}

static int save(lua_State *L) {
  const PatternTable *table = check_table(L);
  Bytes note = {0};
  note.data = luaL_checklstring(L, 5, &note.size);
  lua_pushboolean(L, sealed_write(luaL_checkstring(L, 2), luaL_checkstring(L, 3), luaL_checkstring(L, 4),
                                  (Bytes){table, patterns_size(table)}, note));
  return 1;
}

static Patterns *push_patterns(lua_State *L, size_t room) {
  static const luaL_Reg methods[] = {
      {"describe", describe}, {"look_up", look_up}, {"save", save}, {"__gc", release}, {0}};
  Patterns *patterns = lua_newuserdatauv(L, sizeof(Patterns) + room, 0);
  *patterns = (Patterns){0};
  userdata_set_class(L, PATTERNS_TYPE, methods);
  return patterns;
}

static int open_patterns(lua_State *L) {
  const char *path = luaL_checkstring(L, 1), *name = luaL_checkstring(L, 2);
  Patterns *patterns = push_patterns(L, 0);
  if (!sealed_open(&patterns->file, path, name)) return 0;
  patterns->table = patterns->file.body.data;
  lua_pushlstring(L, patterns->file.note.data, patterns->file.note.size);
  return 2;
}

static void build(Session *session, lua_State *L, void *is_whole) {
  enum { JOB = 1, PLAN, SEEDS };
  PatternBuild *work = &session->patterns;
  sessions_begin(session, L);
  session_push(session, L, REF_JOB);
  lua_getfield(L, JOB, "mapping");
  lua_getfield(L, PLAN, "seeds");
  atlas_open(&work->atlas, &session->space, STORE_WITH_IDS, field_boolean(L, JOB, "has_costs"), &session->counters);
  sessions_start_engine(session, L);
  if (field_boolean(L, PLAN, "spreads_from_goals") && !patterns_spread(work, &session->goals, is_whole)) return;
  if (!*(bool *)is_whole) {
    atlases_add_seeds(session, L, SEEDS);
    if (!patterns_map(work)) return;
  }
  if (work->atlas.store.states.stride > LONGEST_KEY) {
    luaL_error(L, "an abstract state takes more than the limit of %d bytes", LONGEST_KEY);
  }
  if (!patterns_index(work)) return;
  Patterns *patterns = push_patterns(L, patterns_size(&work->header));
  patterns_write(work, (PatternTable *)(patterns + 1));
  patterns->table = (const PatternTable *)(patterns + 1);
  session_keep(session, L, REF_COLLECTED);
}

static int build_patterns(lua_State *L) {
  Session *session = session_check_self(L);
  bool is_whole = false;
  session_perform(session, L, build, &is_whole);
  sessions_push_outcome(session, L, SEARCH_SOLVED);
  set_flag(L, "is_whole", is_whole);
  lua_getiuservalue(L, 1, REF_COLLECTED + 1);
  lua_setfield(L, -2, "table");
  return 1;
}

void patterns_register(lua_State *L) {
  static const luaL_Reg functions[] = {{"build_patterns", build_patterns}, {"open_patterns", open_patterns}, {0}};
  luaL_setfuncs(L, functions, 0);
}
