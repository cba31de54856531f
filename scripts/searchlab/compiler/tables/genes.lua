-- The built-in genomes, which compiled code reads and writes as plain C arrays.
--
-- A callback reads the stored genome itself until its first write, which makes a copy. One that stores anything but
-- genes, as table.remove does, is translated again with a loose copy, which is a fresh table.
local access = require "searchlab.compiler.tables.access"
local arithmetic = require "searchlab.compiler.arithmetic"
local fresh = require "searchlab.compiler.tables.fresh"
local operand = require "searchlab.compiler.operand"
local types = require "searchlab.compiler.types"

---@class searchlab.Genes: searchlab.TableVariant
---@field array string its variable in C
---@field source string the array that it starts as
---@field role string the callback that it is made for
---@field element string a C type
---@field gene searchlab.Variant
---@field size integer
local Genes = { name = "table", has_sorted_keys = true }
Genes.__index = Genes

local genes = {}

local ELEMENTS = { bits = "uint8_t", integers = "int64_t", reals = "double", permutation = "uint32_t" }

local NOT_A_GENOME = "this makes a genome that is not valid"

---@param w searchlab.Writer
---@param key searchlab.Operand
---@param found fun(place: string): searchlab.Operand?
---@param missing searchlab.Body?
---@return searchlab.Operand?
function Genes:find(w, key, found, missing)
  local known = key.type.value
  ---@type searchlab.Condition
  local is_within = key.type[1] == types.INTEGER and ("LIKELY((uint64_t)%s - 1 < %d)"):format(key.i, self.size)
  if is_within and known then is_within = known >= 1 and known <= self.size end
  return w:branch(is_within, function() return found(("%s[%s - 1]"):format(self.array, key.i)) end, missing)
end

function Genes:get(w, _, key)
  local c_type = self.gene == types.FLOAT and "double" or "int64_t"
  return self:find(w, key, function(place) return operand.of(self.gene, w:let(c_type, "%s", place)) end)
end

function Genes:set(w, _, key, value)
  local function is_gene(variant) return variant == self.gene end
  local is_foreign = types.any(
    value.type,
    function(variant) return variant ~= self.gene and variant ~= types.NIL end
  )
  if is_foreign or not value.type.has[self.gene] or not types.is_number(key.type[1]) then
    error({ loosen = self.role }, 0)
  end
  local gene = assert(w:expect(value, is_gene, "this stores nil in a genome"))[self.gene.payload]
  if self.gene == types.INTEGER then
    w:exit_unless(("(%s)%s == %s"):format(self.element, gene, gene), "this stores a number that no gene can hold")
  end
  return self:find(w, key, function(place)
    w:require(
      "%s != (void *)%s || (%s = arena_copy(m, %s, sizeof *%s * %d))",
      self.array,
      self.source,
      self.array,
      self.source,
      self.array,
      self.size
    )
    w:line("%s = %s;", place, gene)
    return operand.NIL
  end, function() return w:exit "this makes a genome longer" end)
end

function Genes:longest() return self.size end

function Genes:length() return operand.number(self.size) end

function Genes:count() return tostring(self.size) end

function Genes:keys(w)
  local list, add_if = fresh.list(w, self)
  w:count(1, self.size, function(key) add_if(true, key) end)
  return list
end

---A private copy of a genome, or of any other array of numbers.
---@param w searchlab.Writer
---@param genome { kind: string, length: integer }
---@param source string its address in C
---@param role string
---@return searchlab.Operand
function genes.copy(w, genome, source, role)
  local self = w.program:once(w.frame:site(w.pc), source, function()
    local fields = {
      array = "genes" .. #w.unit.declarations,
      source = source,
      role = role,
      element = ELEMENTS[genome.kind],
      gene = genome.kind == "reals" and types.FLOAT or types.INTEGER,
      size = genome.length,
    }
    w.unit:declare(fields.array, fields.element .. " *")
    return w.program:new_variant(setmetatable(fields, Genes))
  end)
  w:line("%s = (void *)%s;", self.array, source)
  if not w.program.loose[role] then return operand.of(self) end
  local loose = fresh.new(w, self.type, self.size)
  w:count(1, self.size, function(key)
    local gene = ("%s[%s - 1]"):format(self.array, key.i)
    access.set(w, loose, key, operand.of(self.gene, self.gene == types.FLOAT and gene or "(int64_t)" .. gene))
  end)
  return loose
end

---@param w searchlab.Writer
---@param genome { kind: string, length: integer }
---@param target string
---@param t searchlab.Operand
---@param variant searchlab.TableVariant
---@return searchlab.Operand?
local function store_table(w, genome, target, t, variant)
  local element = ELEMENTS[genome.kind]
  if variant.element == element then
    w:line("__builtin_memcpy(%s, %s, sizeof(%s) * %d);", target, variant.array, element, genome.length)
    return operand.NIL
  end
  if variant.has_metatable and variant:has_metatable() then return w:exit "this gives a genome a metatable" end
  w:count(1, genome.length, function(key)
    local gene = w:expect(variant:get(w, t, key), types.is_number, NOT_A_GENOME)
    if gene and element ~= "double" then gene = arithmetic.whole(w, gene) end
    if not gene then return end
    if element ~= "double" then w:exit_unless(("(%s)%s == %s"):format(element, gene.i, gene.i), NOT_A_GENOME) end
    w:line(
      "((%s *)%s)[%s - 1] = %s;",
      element,
      target,
      key.i,
      element == "double" and arithmetic.as_float(gene) or gene.i
    )
  end)
  return w:expect(variant:get(w, t, operand.number(genome.length + 1)), types.is_nil, NOT_A_GENOME)
end

---Writes a list of numbers to an array.
---@param w searchlab.Writer
---@param genome { kind: string, length: integer }
---@param target string its address in C
---@param value searchlab.Operand
---@return searchlab.Operand?
function genes.write(w, genome, target, value)
  return w:dispatch(w:expect(value, types.is_table, NOT_A_GENOME), function(t, variant)
    return store_table(w, genome, target, t, variant --[[@as searchlab.TableVariant]])
  end)
end

---As `genes.write`, for a genome of the optimization, which must be valid.
---@param w searchlab.Writer
---@param genome { kind: string, length: integer }
---@param target string
---@param value searchlab.Operand
---@return searchlab.Operand?
function genes.store(w, genome, target, value)
  if not genes.write(w, genome, target, value) then return nil end
  local seen = w:let("uint8_t *", "arena_take(m, %d)", genome.kind == "permutation" and genome.length or 0)
  w:require(seen)
  local described = ("&(Genome){GENES_%s, %d, m->genome->low, m->genome->high}"):format(
    genome.kind:upper(),
    genome.length
  )
  w:exit_unless(
    ("genome_find_fault(%s, %s, %s) == %d"):format(described, target, seen, genome.length),
    NOT_A_GENOME
  )
  return operand.NIL
end

return genes
