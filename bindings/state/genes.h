/* The built-in genomes as Lua lists, and back. */
#ifndef SEARCHLAB_GENES_H
#define SEARCHLAB_GENES_H

#include <lua.h>

#include "core/optimize/genome.h"

/* Of a genome from scripts/searchlab/optimize/genomes.lua, which must outlive the result. */
Genome genes_describe(lua_State *L, int index);

void genes_push(lua_State *L, const Genome *genome, const void *genes);

/* 0 if the value is such a genome; or else the first key, from 1, at which it is not. `seen` has a byte a gene. */
lua_Integer genes_read(lua_State *L, int index, const Genome *genome, void *genes, uint8_t *seen);

#endif
