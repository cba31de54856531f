-- From an optimization and its options to every setting of the run: what was not said is chosen to suit the genome.
local errors = require "searchlab.errors"
local operators = require "searchlab.optimize.operators"
local options = require "searchlab.options"
local plain = require "searchlab.state.plain"
local problems = require "searchlab.problem"

---bindings/api/optimizations.c reads these. An operator that is a function is named "own", and is kept in `own`.
---@class searchlab.Settings
---@field genome searchlab.Genome
---@field own table<string, function?>
---@field maximizes boolean
---@field target number?
---@field initial any[]
---@field population integer?
---@field neighbor_is_per_gene boolean?
---@field [string] any

local DEFAULT_EVALUATIONS = 100000
local FEW_VALUES = 16
local ELITE_SHARE = 0.2

local USUAL = {
  bits = { crossover = "uniform", mutation = "flip" },
  integers = { crossover = "uniform", mutation = "gaussian" },
  reals = { crossover = "sbx", mutation = "gaussian" },
  permutation = { crossover = "order", mutation = "mixed" },
}

local SIMPLE = { population = 50, selection = "roulette", crossover_rate = 0.8, elite = 0, improve = false }
local SIMPLE_GENERATIONS = 100
local SIMPLE_OPERATORS = {
  bits = { crossover = "one_point", mutation = "flip" },
  integers = { crossover = "one_point", mutation = "reset" },
  reals = { crossover = "one_point", mutation = "reset" },
  permutation = { crossover = "order", mutation = "insertion" },
}
local SIMPLE_RATE_PER_GENE, SIMPLE_RATE_PER_CHILD = 0.01, 0.1

---@param genome searchlab.Genome
---@return string|function
local function usual_mutation(genome)
  if genome.mutate then return genome.mutate end
  local has_few_values = genome.kind == "integers"
  for at = 1, has_few_values and genome.length or 0 do
    has_few_values = has_few_values and genome.high[at] - genome.low[at] < FEW_VALUES
  end
  return has_few_values and "reset" or USUAL[genome.kind].mutation
end

---@param self searchlab.Settings
---@param option string
---@param family "selection"|"crossover"|"mutation"
---@param choice string|function
---@param reject searchlab.Reject
---@return searchlab.BuiltIn?
local function use_operator(self, option, family, choice, reject)
  choice = operators.names[choice] or choice
  if type(choice) == "function" then
    self[option], self.own[option] = "own", choice
    return nil
  end
  local known = operators.all[family]
  if not known[choice] then reject(option, "unknown %s '%s'; %s", option, choice, errors.suggest(choice, known)) end
  local misfit = operators.misfit(family, choice, self.genome)
  if misfit then reject(option, "the %s %s", option, misfit) end
  self[option] = choice
  return known[choice]
end

---@param chosen searchlab.Options
---@param option string
---@param has_use any
---@param user string
local function demand_use(chosen, option, has_use, user)
  if chosen[option] ~= nil and not has_use then
    options.reject(option, "option '%s' is of use only with %s; leave it out", option, user)
  end
end

---@param self searchlab.Settings
---@param optimization searchlab.Optimization
---@param chosen searchlab.Options
local function settle_population(self, optimization, chosen)
  local improve = chosen.improve
  if improve == true and not optimization.improve then
    options.reject("improve", "the optimization has no 'improve'")
  end
  if improve == nil or improve == true then improve = optimization.improve end
  self.own.improve, self.improves = type(improve) == "function" and improve or nil, improve
  self.population = chosen.population
  if #self.initial > self.population then
    errors.raise("there are %d initial genomes, but the population is %d", #self.initial, self.population)
  end
end

local SETTLE = {}

---@param self searchlab.Settings
---@param optimization searchlab.Optimization
---@param chosen searchlab.Options
---@param given searchlab.Options
function SETTLE.genetic(self, optimization, chosen, given)
  local genome, is_simple = self.genome, chosen.preset == "simple"
  if is_simple then chosen = options.merge(options.merge(SIMPLE, SIMPLE_OPERATORS[genome.kind]), chosen) end
  chosen.population = chosen.population or math.max(100, #self.initial)
  settle_population(self, optimization, chosen)

  use_operator(self, "selection", "selection", chosen.selection or "tournament", options.reject)
  self.tournament_size = chosen.tournament_size or 3
  demand_use(given, "tournament_size", self.selection == "tournament", 'selection = "tournament"')

  local crossover = chosen.crossover or genome.crossover or USUAL[genome.kind] and USUAL[genome.kind].crossover
  if crossover then use_operator(self, "crossover", "crossover", crossover, options.reject) end
  self.crossover_rate = crossover and (chosen.crossover_rate or 0.9)
  demand_use(given, "crossover_rate", crossover or given.crossover_rate == 0, "a crossover")

  local mutation =
    use_operator(self, "mutation", "mutation", chosen.mutation or usual_mutation(genome), options.reject)
  local rate = is_simple and SIMPLE_RATE_PER_CHILD or crossover and 0.5 or 1
  if mutation and mutation.is_per_gene then
    rate = is_simple and SIMPLE_RATE_PER_GENE or 1 / math.max(genome.length, 2)
  end
  local rates = chosen.mutation_rate or { rate }
  self.low_rate, self.high_rate = rates[1], rates[2] or rates[1]
  demand_use(given, "restarts", self.patience, "'patience'")
  demand_use(given, "step", self.mutation == "gaussian", 'mutation = "gaussian"')

  if (given.elite or 0) > self.population then
    options.reject("elite", "an elite of %d is more than the population of %d", given.elite, self.population)
  end
  local elite = tonumber(chosen.elite) or math.ceil(self.population * ELITE_SHARE)
  self.elite, self.competition = math.min(elite, self.population), chosen.competition
end

---@param self searchlab.Settings
---@param optimization searchlab.Optimization
---@param chosen searchlab.Options
function SETTLE.differential_evolution(self, optimization, chosen)
  chosen.population = chosen.population or math.max(50, #self.initial)
  if chosen.population < 4 then
    options.reject("population", "differential_evolution needs a population of 4 or more")
  end
  settle_population(self, optimization, chosen)
end

local MOVE_FIELDS = { move = true, delta = true, apply = true }

---@param self searchlab.Settings
---@param neighbor table { move =, delta =, apply = }
---@param reject searchlab.Reject
---@return string? # the name of its move, if that is built in
local function use_scored_move(self, neighbor, reject)
  for name in pairs(neighbor) do
    if not MOVE_FIELDS[name] then
      reject(name, "unknown field '%s' in the neighbor; %s", tostring(name), errors.suggest(name, MOVE_FIELDS))
    end
  end
  local move = operators.names[neighbor.move] or neighbor.move
  local apply_type = type(move) == "function" and "function" or type(move) == "string" and "nil"
  if type(neighbor.delta) ~= "function" or type(neighbor.apply) ~= apply_type then
    reject(
      "neighbor",
      "a neighbor is { move = a name, delta = a function }, or three functions { move =, delta =, apply = }"
    )
  end
  if move == "mixed" then reject("move", "a delta is for one kind of move, and 'mixed' is three") end
  if self.noisy then reject("neighbor", "a delta cannot be checked against a noisy fitness; leave it out") end
  self.has_delta, self.own.delta, self.own.apply = true, neighbor.delta, neighbor.apply
  if type(move) == "string" then return move end
  self.own.move = move
end

---@param self searchlab.Settings
---@param optimization searchlab.Optimization
---@param chosen searchlab.Options
---@param given searchlab.Options
local function settle_walk(self, optimization, chosen, given)
  local reject = chosen.neighbor and options.reject or problems.rejecter(optimization)
  ---@type any
  local neighbor = chosen.neighbor or optimization.neighbor or usual_mutation(self.genome)
  if type(neighbor) == "table" then neighbor = use_scored_move(self, neighbor, reject) end
  local move = neighbor and use_operator(self, "neighbor", "mutation", neighbor, reject)
  self.neighbor_is_per_gene = move and move.is_per_gene
  demand_use(given, "step", self.neighbor == "gaussian", 'neighbor = "gaussian"')
end

---@param self searchlab.Settings
---@param optimization searchlab.Optimization
---@param chosen searchlab.Options
---@param given searchlab.Options
function SETTLE.annealing(self, optimization, chosen, given)
  settle_walk(self, optimization, chosen, given)
  local temperatures = chosen.temperature or {} --[[@as number[] ]]
  self.first_temperature, self.last_temperature = temperatures[1], temperatures[2]
  local cooling = chosen.cooling or "geometric"
  self.cooling = type(cooling) == "function" and "own" or type(cooling) == "number" and "factor" or cooling
  self.own.cooling, self.cooling_factor = type(cooling) == "function" and cooling or nil, tonumber(cooling)
  -- A schedule needs an end to be fitted to.
  if not (self.generations or self.evaluations or chosen.max_seconds) then
    self.evaluations = DEFAULT_EVALUATIONS
  end
end

local NEIGHBORS_A_NUMBER, NEIGHBORS_OF_OWN = 16, 200

---About as many tries as it takes to meet every neighbor.
---@param self searchlab.Settings
---@return integer
local function usual_patience(self)
  local length = self.genome.length
  local neighbors = self.genome.kind == "own" and NEIGHBORS_OF_OWN
    or self.neighbor_is_per_gene and length * (self.genome.kind == "bits" and 1 or NEIGHBORS_A_NUMBER)
    or length * length
  return math.ceil(neighbors * (1 + math.log(neighbors) / 2))
end

---@param self searchlab.Settings
---@param optimization searchlab.Optimization
---@param chosen searchlab.Options
---@param given searchlab.Options
function SETTLE.hill_climbing(self, optimization, chosen, given)
  settle_walk(self, optimization, chosen, given)
  self.patience = self.patience or usual_patience(self)
end

---@param optimization searchlab.Optimization
---@param chosen searchlab.Options
---@return any[]
local function initial_genomes(optimization, chosen)
  local initial = chosen.start ~= nil and { chosen.start } or chosen.initial or optimization.initial or {}
  if chosen.start ~= nil and chosen.initial then
    options.reject("start", "'start' is one initial genome; give it or 'initial'")
  end
  local is_own = optimization.genome.kind == "own"
  if
    type(initial) ~= "table"
    or next(initial) and initial[1] == nil
    or not is_own and type(initial[1]) == "number"
  then
    initial = { initial }
  end
  for index = 1, is_own and #initial or 0 do
    local _, fault = plain.measure(initial[index], ("initial[%d]"):format(index))
    if fault then errors.raise("%s", fault) end
  end
  return initial
end

---@param optimization searchlab.Optimization
---@param algorithm string
---@param chosen searchlab.Options
---@param given searchlab.Options those of them that the caller gave, rather than the script
---@return searchlab.Settings
return function(optimization, algorithm, chosen, given)
  local self = {
    genome = optimization.genome,
    own = {},
    maximizes = optimization.maximize == true,
    noisy = optimization.noisy,
    target = chosen.target or optimization.target,
    initial = initial_genomes(optimization, chosen),
    generations = chosen.generations,
    evaluations = chosen.max_evaluations,
    stall = chosen.stall,
    stalls_on_mean = chosen.stall_on == "mean",
    restarts = chosen.restarts,
    patience = chosen.patience,
    step = chosen.step,
    seed = chosen.seed,
    threads = chosen.threads,
    on_generation = chosen.on_generation,
  }
  demand_use(given, "stall_on", self.stall, "'stall'")
  if chosen.max_seconds == math.huge then chosen.max_seconds = nil end
  local is_ended_by_restarts = self.restarts and (self.patience or algorithm == "hill_climbing")
  if not (self.generations or self.evaluations or self.stall or chosen.max_seconds or is_ended_by_restarts) then
    self.generations = chosen.preset and SIMPLE_GENERATIONS
    self.evaluations = not chosen.preset and DEFAULT_EVALUATIONS or nil
  end
  SETTLE[algorithm](self, optimization, chosen, given)
  return self
end
