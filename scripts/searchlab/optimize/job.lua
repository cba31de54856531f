-- The job of an optimization: what the runtime asks of it beyond what it asks of any job, and its result.
local Job = require "searchlab.job"
local errors = require "searchlab.errors"
local genomes = require "searchlab.optimize.genomes"
local plain = require "searchlab.state.plain"
local problems = require "searchlab.problem"
local results = require "searchlab.results"
local runtime = require "searchlab.runtime"
local settle = require "searchlab.optimize.settings"
local tasks = require "searchlab.optimize.tasks"

---How one generation came out. In annealing and hill climbing, each move is a generation of one.
---@class searchlab.Generation
---@field generation integer from 0
---@field evaluations integer so far
---@field best_ever number
---@field best number of this generation
---@field mean number
---@field mutation_rate? number
---@field temperature? number
---@field population? any[] these two only while `on_generation` runs
---@field fitnesses? number[]

---@class searchlab.OptimizationJob: searchlab.Job
---@field problem searchlab.Optimization
---@field settings searchlab.Settings
---@field tasks table<integer, searchlab.Task>
local Optimizing = setmetatable({}, Job)
Optimizing.__index = Optimizing

---@param job searchlab.Job
---@param given searchlab.Options
function Optimizing.adopt(job, given)
  local self = setmetatable(job, Optimizing) --[[@as searchlab.OptimizationJob]]
  self.settings = settle(self.problem, self.algorithm, self.options, given)
  self.tasks = tasks.of(self.problem, self.settings)
end

---@return any # a genome that shows their shape, where they are the script's own
function Optimizing:begin()
  Job.begin(self)
  local create = self.tasks[tasks.CREATE]
  if not create then return nil end
  local _, sample = create.run()
  if not plain.measure(sample, "") then require("searchlab.complaints").not_plain(self, sample, tasks.CREATE) end
  return sample
end

---@param value any
---@param key integer
---@param source integer
function Optimizing:complain_of_genome(value, key, source)
  local fault, task = genomes.describe_fault(self.problem.genome, value, key), self.tasks[source]
  if task then
    errors.raise_at(
      errors.definition(task.callbacks[task.name]),
      "%s made a genome that is not valid: %s",
      task.name,
      fault
    )
  end
  local field = self.options.start ~= nil and "start" or "initial"
  local reject = self.options[field] and require("searchlab.options").reject or problems.rejecter(self.problem)
  reject(field, "an initial genome is not valid: %s", fault)
end

---The population is made only if it is looked at, since that takes longer than a compiled generation.
---@param generation searchlab.Generation
---@param session searchlab.Session
---@return boolean goes_on
---@return boolean has_lost_kernel
function Optimizing:show_generation(generation, session)
  local function fetch(_, name)
    if name ~= "population" and name ~= "fitnesses" then return nil end
    generation.population, generation.fitnesses = runtime.list_population(session)
    return rawget(generation, name)
  end
  local wants_to_stop = self.settings.on_generation(setmetatable(generation, { __index = fetch })) == true
  setmetatable(generation, nil)
  return not wants_to_stop, self.engine:drop_if_stale(self.settings.on_generation)
end

---@param outcome table
function Optimizing:complain_of_delta(outcome)
  local message = "delta says that the fitness changes by %s, but it changes by %s%s"
  local advice = outcome.noisy and "; a delta cannot be checked against a noisy fitness" or ""
  errors.raise_at(
    errors.definition(self.settings.own.delta),
    message,
    outcome.claimed or "NaN",
    outcome.actual or "NaN",
    advice
  )
end

---@param outcome table
---@return searchlab.Result
function Optimizing:result(outcome)
  if outcome.ending == "wrong_delta" then self:complain_of_delta(outcome) end
  outcome.expanded = outcome.evaluations
  local result, settings = results.common(self, outcome), self.settings
  result.algorithm, result.expanded, result.generated = self.algorithm, nil, nil
  result.history, result.noisy = outcome.history, outcome.noisy
  for _, counter in ipairs(self.traits.counters) do
    result[counter] = outcome[counter]
  end
  self.has_value = settings.genome.kind ~= "own"
  if outcome.best == nil then
    result.status, result.limit = "limit", outcome.limit or "evaluations"
    return result
  end

  result.best, result.fitness, result.stopped_by = outcome.best, outcome.fitness, outcome.limit or outcome.ending
  if self.problem.decode then result.decoded = self.problem.decode(plain.copy(outcome.best)) end
  if outcome.limit and outcome.limit ~= "seconds" then return result end
  result.status, result.limit = settings.target and not outcome.meets_target and "failed" or "solved", nil
  return result
end

return Optimizing
