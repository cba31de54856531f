#include "bindings/state/genes.h"

#include "bindings/support/helpers.h"

static const char *const KIND_NAMES[] = {"own", "bits", "integers", "reals", "permutation", NULL};

static const double *field_doubles(lua_State *L, int table, const char *name) {
  lua_getfield(L, table, name);
  const void *packed = lua_tostring(L, -1);
  lua_pop(L, 1);
  return packed;
}

Genome genes_describe(lua_State *L, int index) {
  return (Genome){(GeneKind)field_choice(L, index, "kind", KIND_NAMES), (size_t)field_integer(L, index, "length", 0),
                  field_doubles(L, index, "packed_low"), field_doubles(L, index, "packed_high")};
}

void genes_push(lua_State *L, const Genome *genome, const void *genes) {
  const Genome local = *genome; /* which the calls to Lua cannot change, so it stays in registers */
  lua_createtable(L, (int)local.length, 0);
  for (size_t at = 0; at < local.length; at++) {
    double gene = gene_get(local.kind, genes, at);
    local.kind == GENES_REALS ? lua_pushnumber(L, gene) : lua_pushinteger(L, (lua_Integer)gene);
    lua_rawseti(L, -2, (lua_Integer)at + 1);
  }
}

lua_Integer genes_read(lua_State *L, int index, const Genome *genome, void *genes, uint8_t *seen) {
  if (!lua_istable(L, index)) return 1;
  lua_Integer key = 1;
  for (size_t at = 0; at < genome->length; at++, key++) {
    lua_rawgeti(L, index, key);
    double gene = number_or_nan(L);
    lua_pop(L, 1);
    if (!gene_is_within(genome, at, gene) || (genome->kind != GENES_REALS && gene != floor(gene))) return key;
    gene_set(genome->kind, genes, at, gene);
  }
  bool has_more = lua_rawgeti(L, index, key) != LUA_TNIL;
  lua_pop(L, 1);
  size_t fault = genome_find_fault(genome, genes, seen);
  return has_more ? key : fault < genome->length ? (lua_Integer)fault + 1 : 0;
}
