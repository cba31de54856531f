-- The built-in operators, and the genomes that each suits. The operators themselves are in core/optimize.
local ordered = require "searchlab.ordered"

local operators = {}

---@class searchlab.BuiltIn
---@field suits table<string, boolean> kinds of genome
---@field positions integer that `at` may give, when Lua calls it
---@field is_per_gene boolean?
---@field moves_genes boolean?

local ARRAYS = { bits = true, integers = true, reals = true }
local NUMBERS = { integers = true, reals = true }
local TOURS = { permutation = true }
local BUILT_IN = { bits = true, integers = true, reals = true, permutation = true }
local ANY =
  { suits = { bits = true, integers = true, reals = true, permutation = true, own = true }, positions = 0 }

---@type table<string, table<string, searchlab.BuiltIn>>
operators.all = {
  selection = { tournament = ANY, roulette = ANY, stochastic_universal = ANY, rank = ANY, everyone = ANY },
  crossover = {
    one_point = { suits = ARRAYS, positions = 1 },
    two_point = { suits = ARRAYS, positions = 2 },
    uniform = { suits = ARRAYS, positions = 0 },
    sbx = { suits = NUMBERS, positions = 0 },
    blend = { suits = NUMBERS, positions = 0 },
    order = { suits = TOURS, positions = 2 },
    pmx = { suits = TOURS, positions = 2 },
    edge_recombination = { suits = TOURS, positions = 0 },
  },
  mutation = {
    flip = { suits = { bits = true }, positions = 1, is_per_gene = true },
    reset = { suits = ARRAYS, positions = 1, is_per_gene = true },
    gaussian = { suits = NUMBERS, positions = 1, is_per_gene = true },
    polynomial = { suits = NUMBERS, positions = 1, is_per_gene = true },
    swap = { suits = BUILT_IN, positions = 2, moves_genes = true },
    inversion = { suits = BUILT_IN, positions = 2, moves_genes = true },
    shift = { suits = BUILT_IN, positions = 2, moves_genes = true },
    mixed = { suits = BUILT_IN, positions = 0, moves_genes = true },
    insertion = { suits = TOURS, positions = 2 },
  },
}

---The functions of lab.selection, lab.crossover and lab.mutation, which may be given in place of their names.
---@type table<function, string>
operators.names = {}

local NOUNS = {
  bits = "bits",
  integers = "integers",
  reals = "reals",
  permutation = "a permutation",
  own = "a genome of the script's own",
}

---@param operator searchlab.BuiltIn
---@param genome searchlab.Genome
---@return boolean
local function suits(operator, genome)
  return operator.suits[genome.kind] and (genome.has_one_range or not operator.moves_genes) or false
end

---Why an operator does not suit a genome, if it does not.
---@param family "selection"|"crossover"|"mutation"
---@param name string
---@param genome searchlab.Genome
---@return string?
function operators.misfit(family, name, genome)
  local operator, choices = operators.all[family][name], {}
  if suits(operator, genome) then return nil end
  for other, candidate in ordered.pairs(operators.all[family]) do
    choices[#choices + 1] = suits(candidate, genome) and other or nil
  end
  choices[#choices + 1] = "a function"
  local noun = operator.suits[genome.kind] and "genes whose bounds differ" or NOUNS[genome.kind]
  return ("'%s' does not suit %s; use %s"):format(name, noun, table.concat(choices, ", "):gsub("(.*), ", "%1 or "))
end

return operators
