-- lab.bits, lab.integers, lab.reals, lab.permutation and lab.genome: what the candidates of an optimization look like.
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local ordered = require "searchlab.ordered"

---@alias searchlab.GeneKind "bits"|"integers"|"reals"|"permutation"|"own"

---@class searchlab.OwnGenome
---@field random fun(): any
---@field mutate fun(x: any): any changes x, or returns a new one
---@field crossover? fun(a: any, b: any): any, any changes both, or returns one or two new ones

---@class searchlab.Genome
---@field kind searchlab.GeneKind
---@field length integer
---@field low number[] of each gene, in integers and reals
---@field high number[]
---@field packed_low string? the same, for the runtime
---@field packed_high string?
---@field has_one_range boolean so genes may change places
---@field random function? these three only in the script's own
---@field mutate function?
---@field crossover function?

local genomes = {}

local MOST_GENES = 1000000
local LARGEST = { integers = 2 ^ 52, reals = 1e300 }
local GENE_BITS = { bits = 8, integers = 64, reals = 64, permutation = 32 }

local GENOME = { __name = "genome" }

---@param value any
---@return boolean
function genomes.is_genome(value) return getmetatable(value) == GENOME end

---@param kind searchlab.GeneKind
---@param length any
---@return searchlab.Genome
local function new(kind, length)
  local count = math.type(length) and math.tointeger(length)
  if not (count and count >= 1 and count <= MOST_GENES) then
    local message = "lab.%s takes the number of genes, from 1 to %s, not %s"
    errors.raise(message, kind, format.count(MOST_GENES), format.briefly(length))
  end
  return setmetatable({ kind = kind, length = count, has_one_range = true }, GENOME)
end

---@param self searchlab.Genome
---@param given any one number, or one for each gene
---@param name string
---@return number[]
---@return string packed
local function spread_bound(self, given, name)
  if type(given) == "table" and #given ~= self.length then
    errors.raise("lab.%s has %d genes, but %d %s bounds", self.kind, self.length, #given, name)
  end
  local bounds, pieces = {}, {}
  for at = 1, self.length do
    local bound = given
    if type(given) == "table" then bound = given[at] end
    local is_fit = math.type(bound) and math.abs(bound + 0.0) <= LARGEST[self.kind]
    bounds[at] = is_fit and (self.kind == "reals" and bound or math.tointeger(bound))
    if not bounds[at] then
      local wanted = self.kind == "reals" and "a number within 1e300 of 0" or "a whole number within 2^52 of 0"
      errors.raise("lab.%s(n, low, high) needs %s for %s, not %s", self.kind, wanted, name, format.briefly(bound))
    end
    pieces[at] = string.pack("n", bound)
    self.has_one_range = self.has_one_range and bound == bounds[1]
  end
  return bounds, table.concat(pieces)
end

---@param kind searchlab.GeneKind
---@return fun(length: integer, low: number|number[], high: number|number[]): searchlab.Genome
local function bounded(kind)
  return function(length, low, high)
    local self = new(kind, length)
    self.low, self.packed_low = spread_bound(self, low, "low")
    self.high, self.packed_high = spread_bound(self, high, "high")
    for at = 1, self.length do
      if self.low[at] > self.high[at] then
        errors.raise("lab.%s has a low bound, %s, above its high one, %s", kind, self.low[at], self.high[at])
      end
    end
    return self
  end
end

genomes.integers, genomes.reals = bounded "integers", bounded "reals"

---@param length integer
---@return searchlab.Genome
function genomes.bits(length) return new("bits", length) end

---@param length integer
---@return searchlab.Genome
function genomes.permutation(length) return new("permutation", length) end

local OWN_FIELDS = { random = "()", mutate = "(x)", crossover = "(a, b)" }

---@param fields searchlab.OwnGenome
---@return searchlab.Genome
function genomes.own(fields)
  if type(fields) ~= "table" then
    errors.raise "lab.genome takes a table: lab.genome { random =, mutate =, crossover = }"
  end
  local self = { kind = "own", length = 0 }
  for name, value in ordered.pairs(fields) do
    if not OWN_FIELDS[name] then
      errors.raise_at(
        errors.field_place(errors.caller(), name),
        "unknown field '%s' in the genome; %s",
        tostring(name),
        errors.suggest(name, OWN_FIELDS)
      )
    end
    self[name] = value
  end
  for name, parameters in ordered.pairs(OWN_FIELDS) do
    if type(self[name]) ~= "function" and (self[name] ~= nil or name ~= "crossover") then
      errors.raise("the genome needs %s = function%s, but has %s", name, parameters, format.briefly(self[name]))
    end
  end
  return setmetatable(self, GENOME)
end

---@param self searchlab.Genome
---@return integer? # nil for the script's own
function genomes.size_in_bits(self) return GENE_BITS[self.kind] and GENE_BITS[self.kind] * self.length end

---Why a value is no such genome.
---@param self searchlab.Genome
---@param value any
---@param key integer at which the runtime found it wanting
---@return string
function genomes.describe_fault(self, value, key)
  if type(value) ~= "table" then return ("it is %s, not a list"):format(format.briefly(value)) end
  local gene = rawget(value, key)
  if gene == nil or key > self.length then
    local count = rawlen(value)
    return count == self.length and ("gene %d is nil"):format(key)
      or ("it has %d genes, not %d"):format(count, self.length)
  end
  local said = ("gene %d is %s"):format(key, gene ~= gene and "NaN" or format.briefly(gene))
  if self.kind == "bits" then return said .. ", not 0 or 1" end
  local low, high = self.low and self.low[key] or 1, self.high and self.high[key] or self.length
  if type(gene) ~= "number" or gene ~= gene then return said .. ", not a number" end
  if gene < low or gene > high then return ("%s, outside its bounds of %s to %s"):format(said, low, high) end
  return said .. (math.tointeger(gene) and ", which the permutation has twice" or ", not a whole number")
end

return genomes
