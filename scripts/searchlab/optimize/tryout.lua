-- lab.selection, lab.crossover and lab.mutation: the built-in operators, to try on lists and strings.
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local genomes = require "searchlab.optimize.genomes"
local operators = require "searchlab.optimize.operators"
local ordered = require "searchlab.ordered"
local runtime = require "searchlab.runtime"

---@class searchlab.OperatorSettings
---@field at? integer|integer[] where it acts; by default at random
---@field rate? number for each gene; by default a mutation changes one
---@field step? number
---@field low? number|number[]
---@field high? number|number[]
---@field count? integer of picks
---@field size? integer of a tournament
---@field maximize? boolean
---@field minimize? boolean

local random = math.random

local function is_count(value) return math.type(value) == "integer" and value >= 1 and value <= 1e7 end
local function is_share(value) return type(value) == "number" and value >= 0 and value <= 1 end
local function is_given(value) return value ~= nil end
local function is_boolean(value) return type(value) == "boolean" end

local COUNT, SHARE = { is_count, "a whole number from 1 to 10,000,000" }, { is_share, "a number from 0 to 1" }
local CHECKED_LATER, BOOLEAN = { is_given }, { is_boolean, "true or false" }

---@param name string
---@param given any
---@param takes table<string, table?>
---@return table # a copy, with a seed
local function check_settings(name, given, takes)
  if given ~= nil and type(given) ~= "table" then
    errors.raise("the settings of %s must be a table such as { at = 3 }, not %s", name, format.briefly(given))
  end
  local settings = { seed = random(0) }
  for key, value in ordered.pairs(given or {}) do
    local kind = takes[key]
      or errors.raise("%s has no setting '%s'; %s", name, tostring(key), errors.suggest(key, takes))
    if not kind[1](value) then errors.raise("'%s' must be %s, not %s", key, kind[2], format.briefly(value)) end
    settings[key] = value
  end
  return settings
end

---@param name string
---@param x any
---@return any[]
local function as_list(name, x)
  if type(x) == "table" and x[1] ~= nil then return x end
  if type(x) ~= "string" or x == "" or not utf8.len(x) then
    errors.raise("%s takes a list or a string, not %s", name, format.briefly(x))
  end
  local list = {}
  for character in x:gmatch(utf8.charpattern) do
    list[#list + 1] = tonumber(character) or character
  end
  return list
end

---The genome that an operator is to take the lists for. One that only moves genes about is given their numbers.
---@param operator searchlab.BuiltIn
---@param lists any[][] which it replaces by those that the operator is given
---@param settings table
---@return searchlab.Genome
---@return any[]? values by their numbers
---@return table<any, integer>? numbers
local function choose_genome(operator, lists, settings)
  local length = #lists[1]
  if operator.is_per_gene and operator.suits.bits and not (settings.low or settings.high) then
    return genomes.bits(length)
  elseif operator.is_per_gene or not (operator.suits.bits or operator.suits.permutation) then
    local is_whole = operator.suits.bits and math.type(lists[1][1]) == "integer"
    return (is_whole and genomes.integers or genomes.reals)(length, settings.low, settings.high)
  end
  local values, numbers = {}, {}
  for index, list in ipairs(lists) do
    lists[index] = {}
    for at, value in ipairs(list) do
      if not numbers[value] then
        values[#values + 1], numbers[value] = value, #values + 1
      end
      lists[index][at] = numbers[value]
    end
  end
  return operator.suits.bits and genomes.integers(length, 1, #values) or genomes.permutation(length),
    values,
    numbers
end

---@param name string
---@param operator searchlab.BuiltIn
---@param settings table
---@param numbers table<any, integer>?
local function read_positions(name, operator, settings, numbers)
  local at, length = type(settings.at) == "table" and settings.at or { settings.at }, settings.genome.length
  local first, second = at[1], at[2]
  if name == "insertion" and numbers then second = numbers[second] end
  local function is_position(value) return math.type(value) == "integer" and value >= 1 and value <= length end
  if #at ~= operator.positions or not is_position(first) or at[2] and not is_position(second) then
    local wanted = name == "insertion" and "{ position, city }"
      or operator.positions == 1 and "a position"
      or "two positions"
    errors.raise("'at' must be %s, from 1 to %d, not %s", wanted, length, format.briefly(settings.at))
  end
  if second and first > second and name ~= "shift" and name ~= "insertion" then
    first, second = second, first
  end
  local starts_segment = second and operators.all.crossover[name]
  settings.first, settings.second = starts_segment and first - 1 or first, second
end

---@param name string
---@param operator searchlab.BuiltIn
---@param apply function of the runtime's
---@param parents any[]
---@param given any
---@return any ...
local function vary(name, operator, apply, parents, given)
  local has_bounds = operator.suits.reals and (operator.is_per_gene or not operator.suits.bits) or nil
  local settings = check_settings(name, given, {
    at = operator.positions > 0 and CHECKED_LATER or nil,
    rate = operator.is_per_gene and SHARE or nil,
    step = name == "gaussian" and SHARE or nil,
    low = has_bounds and CHECKED_LATER,
    high = has_bounds and CHECKED_LATER,
  })
  if settings.at and settings.rate then errors.raise("%s takes 'at' or 'rate', not both", name) end
  if has_bounds and not operator.suits.bits and not (settings.low and settings.high) then
    errors.raise("%s needs the bounds of the genes, as in { low = 0, high = 1 }", name)
  end
  local lists = { as_list(name, parents[1]), apply == runtime.cross and as_list(name, parents[2]) or nil }
  if lists[2] and #lists[2] ~= #lists[1] then
    errors.raise("%s takes parents of one length, not of %d and %d", name, #lists[1], #lists[2])
  end
  local genome, values, numbers = choose_genome(operator, lists, settings)
  for _, list in ipairs(lists) do
    local fault = runtime.find_fault(genome, list)
    local cause = fault
      and (values and "it needs the same genes in each, none twice" or genomes.describe_fault(genome, list, fault))
    if cause then errors.raise("%s cannot take this: %s", name, cause) end
  end
  settings.genome = genome
  if settings.at then read_positions(name, operator, settings, numbers) end

  local children = { apply(name, settings, lists[1], lists[2]) }
  for index, child in ipairs(children) do
    for at = 1, values and #child or 0 do
      child[at] = values and values[child[at]]
    end
    if type(parents[1]) == "string" then children[index] = table.concat(child) end
  end
  return table.unpack(children)
end

---@param name string
---@param fitnesses any
---@param given any
---@return integer|integer[]
local function pick(name, fitnesses, given)
  local takes =
    { maximize = BOOLEAN, minimize = BOOLEAN, count = COUNT, size = name == "tournament" and COUNT or nil }
  local settings = check_settings(name, given, takes)
  if (settings.maximize or false) == (settings.minimize or false) then
    errors.raise("%s needs one of { maximize = true } and { minimize = true }", name)
  end
  local list = {}
  for index = 1, math.max(type(fitnesses) == "table" and #fitnesses or 0, 1) do
    list[index] = type(fitnesses) == "table" and fitnesses[index]
    if type(list[index]) ~= "number" or list[index] ~= list[index] then
      errors.raise("%s takes a list of fitnesses, which are numbers, not %s", name, format.briefly(fitnesses))
    end
  end
  settings.size = settings.size or 2
  local picks = runtime.pick(name, settings, list)
  return settings.count and picks or picks[1]
end

local MAKERS = {
  selection = function(name)
    return function(fitnesses, settings) return pick(name, fitnesses, settings) end
  end,
  crossover = function(name, operator)
    return function(a, b, settings) return vary(name, operator, runtime.cross, { a, b }, settings) end
  end,
  mutation = function(name, operator)
    return function(x, settings) return vary(name, operator, runtime.mutate, { x }, settings) end
  end,
}

---@class searchlab.Tryout
---@field selection table<string, fun(fitnesses: number[], settings: searchlab.OperatorSettings): any>
---@field crossover table<string, fun(a: any, b: any, settings?: searchlab.OperatorSettings): any, any>
---@field mutation table<string, fun(x: any, settings?: searchlab.OperatorSettings): any>
local tryout = {}

for family, make in pairs(MAKERS) do
  local functions = {}
  for name, operator in pairs(operators.all[family]) do
    functions[name] = runtime.entry(make(name, operator))
    operators.names[functions[name]] = name
  end
  tryout[family] = functions
end

return tryout
