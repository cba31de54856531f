-- The options of the optimizers. searchlab/optimize/settings.lua checks them against the genome, and has the defaults.
local kinds = require "searchlab.options.kinds"
local ordered = require "searchlab.ordered"

local such_that, numeric, one_of, literal = kinds.such_that, kinds.numeric, kinds.one_of, kinds.literal

local MOST_MEMBERS = 10000000
local COOLINGS = { geometric = true, linear = true, reciprocal = true, logarithmic = true }

local function is_share(value) return type(value) == "number" and value >= 0 and value <= 1 end
local function is_temperature(value) return type(value) == "number" and value >= 0 and value < math.huge end
local function is_operator(value) return type(value) == "string" or type(value) == "function" end

---@param kind searchlab.OptionKind
---@return searchlab.OptionKind # in which true and false stand for 1 and 0
local function or_switch(kind)
  return literal(kind.wanted, function(value) return kind.accept(value == true and 1 or value or 0) end)
end

---@param wanted string
---@param test fun(value: any): boolean
---@param is_in_order fun(first: number, second: number): boolean
---@return searchlab.OptionKind # whose value is always a list
local function one_or_two(wanted, test, is_in_order)
  return literal(wanted, function(value)
    if type(value) ~= "table" then return test(value) and { value } or nil end
    local first, second = value[1], value[2]
    if #ordered.keys(value) == 1 and test(first) then return { first } end
    return #ordered.keys(value) == 2
        and test(first)
        and test(second)
        and is_in_order(first, second)
        and { first, second }
      or nil
  end)
end

local SHARE = numeric("a number from 0 to 1", is_share)
local OPERATOR = such_that("a name or a function", is_operator)
local SIZE = numeric(
  "a whole number from 1 to 10,000,000",
  function(n) return n >= 1 and n <= MOST_MEMBERS end,
  math.tointeger
)

---@type searchlab.Option[]
return {
  { name = "preset", kind = one_of { simple = true }, help = "simple: the textbook's simple genetic algorithm." },
  { name = "population", kind = SIZE, help = "The genomes in each generation." },
  { name = "generations", kind = kinds.COUNT, help = "Stop after this many. In a walk, each move is one." },
  {
    name = "selection",
    kind = OPERATOR,
    help = "tournament (the default), roulette, stochastic_universal, rank or everyone.",
  },
  { name = "tournament_size", kind = SIZE, help = "The rivals in each tournament." },
  {
    name = "crossover",
    kind = OPERATOR,
    help = "one_point, two_point, uniform, sbx, blend, order, pmx or edge_recombination.",
  },
  { name = "crossover_rate", kind = SHARE, help = "The share of pairs that are crossed." },
  {
    name = "mutation",
    kind = OPERATOR,
    help = "flip, reset, gaussian, polynomial, swap, inversion, shift, mixed or insertion.",
  },
  {
    name = "mutation_rate",
    kind = one_or_two(
      "a number from 0 to 1, or two such as { low, high }",
      is_share,
      function(low, high) return low <= high end
    ),
    help = "For each gene or each child. With LOW,HIGH the low one holds while the mean is rising fast.",
  },
  {
    name = "step",
    kind = numeric("a number above 0 and at most 1", function(n) return n > 0 and n <= 1 end),
    help = "The deviation of gaussian, as a share of a gene's range. By default it takes every scale in turn.",
  },
  { name = "elite", kind = or_switch(kinds.COUNT), help = "The best parents that replace the worst children." },
  {
    name = "competition",
    kind = or_switch(SHARE),
    help = "The probability that a parent which is fitter than its child keeps its place.",
  },
  {
    name = "improve",
    kind = literal("true, false or a function", function(value)
      if type(value) == "boolean" or type(value) == "function" then return value end
    end),
    help = "false leaves out the script's improve step.",
  },
  {
    name = "neighbor",
    kind = such_that(
      "a name, a function or { move =, delta = }",
      function(value) return is_operator(value) or type(value) == "table" end
    ),
    help = "The move of annealing and hill_climbing: any mutation.",
  },
  {
    name = "temperature",
    kind = one_or_two(
      "a number, 0 or more, or two such as { first, last }",
      is_temperature,
      function(first, last) return first >= last end
    ),
    help = "FIRST, or FIRST,LAST. By default they are worked out from the problem.",
  },
  {
    name = "cooling",
    kind = literal(
      "geometric, linear, reciprocal, logarithmic, a factor from 0 to 1, or a function",
      function(value) return (COOLINGS[value] or is_share(value) or type(value) == "function") and value or nil end
    ),
    help = "geometric (the default), linear, reciprocal, logarithmic, or a factor for each move.",
  },
  { name = "restarts", kind = kinds.COUNT, help = "The most times to start again." },
  {
    name = "patience",
    kind = kinds.POSITIVE_COUNT,
    help = "Start again after this many generations with no gain.",
  },
  { name = "stall", kind = kinds.POSITIVE_COUNT, help = "Stop after this many generations with no gain." },
  {
    name = "stall_on",
    kind = one_of { best = true, mean = true },
    help = "In what: the best (the default) or the mean.",
  },
  { name = "target", kind = numeric("a number", function(n) return n == n end), help = "Stop at this fitness." },
  { name = "initial", kind = kinds.STATE, help = "A list of genomes to start with, in Lua." },
  {
    name = "on_generation",
    kind = { wanted = "a function", accept = kinds.of_type "function", is_lua_only = true },
    help = "Is shown each generation.",
  },
}
