-- lab.pattern_database: a heuristic that looks up the true cost of a state's abstraction.
local Job = require "searchlab.job"
local errors = require "searchlab.errors"
local folders = require "searchlab.folders"
local format = require "searchlab.format"
local options = require "searchlab.options"
local plain = require "searchlab.state.plain"
local problems = require "searchlab.problem"
local runtime = require "searchlab.runtime"

---@class searchlab.Pattern
---@field abstract fun(s: any): any changes s, or returns a new state
---@field cost? number|fun(s: any, ...: any): number in place of the problem's
---@field goal? searchlab.State|fun(s: any): any among abstract states, in place of what becomes of the problem's

---@class searchlab.Database: searchlab.Pattern
---@field source searchlab.Problem
---@field problem searchlab.Problem as that was when the database was made
---@field goals any[] its goal states
---@field vetted table<searchlab.Job, boolean>
---@field table searchlab.PatternTable?
local Database = {}
Database.__index = Database

local patterns = {}

local LONGEST_WAIT_SECONDS = 1200
local FIELDS = { abstract = "function", cost = "function or number", goal = "any" }

---@param problem searchlab.Problem
---@return any[]
local function goal_states(problem)
  if problem.goal == nil or type(problem.goal) == "function" then return problem.goals or {} end
  return { problem.goal }
end

---@param state any
---@return any
function Database:abstraction_of(state)
  local copy = plain.copy(state)
  local made = self.abstract(copy)
  if made == nil and type(copy) == "table" then made = copy end
  self:check_abstraction(made)
  return made
end

---@param made any
function Database:check_abstraction(made)
  local _, fault = plain.measure(made, "s")
  if made == nil then fault = "the state is not a table, so it must return the abstract one" end
  if fault then errors.raise_at(errors.definition(self.abstract), "after abstract, %s", fault) end
end

---A goal state stands for its whole class, whose other members can only be recognised, not listed.
---@param canonical function
---@param goals any[] abstract
---@return function
local function goal_by_class(canonical, goals)
  local function class_of(s)
    local class = canonical(s)
    if class == nil then return s end
    return class
  end
  local classes = {}
  for index, goal in ipairs(goals) do
    classes[index] = class_of(plain.copy(goal))
  end
  return function(s)
    local class = class_of(s)
    for index = 1, #classes do
      if plain.equal(class, classes[index]) then return true end
    end
    return false
  end
end

---All of the abstract problem but its start.
---@return table
function Database:rules()
  local problem, cost = self.problem, self.cost
  local rules = { moves = problem.moves, apply = problem.apply, valid = problem.valid, goal = self.goal }
  rules.cost = problem.moves and (cost or problem.cost)
  rules.operators = problem.operators and {}
  for index, operator in ipairs(problem.operators or {}) do
    local name = operator.name or ("operator " .. index)
    local own_cost = type(cost) == "function" and function(s) return cost(s, name) end or cost
    rules.operators[index] = options.merge(operator, { cost = own_cost })
  end
  if self.goal ~= nil then return rules end

  local goals = {}
  for index, goal in ipairs(self.goals) do
    goals[index] = self:abstraction_of(goal)
  end
  rules.goal = goals[1] == nil and problem.goal
    or problem.canonical and goal_by_class(problem.canonical, goals)
    or nil
  rules.goals = not rules.goal and goals or nil
  return rules
end

---@return searchlab.Problem
function Database:abstraction()
  return problems.new(options.merge(self:rules(), { start = self:abstraction_of(self.problem.start) }))
end

---@return string? # in the cache, of a table that is built from its functions as they are now
function Database:name()
  local made_of = { require("searchlab").version, self:rules(), self.abstract, self.problem.reversible or false }
  return require "searchlab.fingerprint"(made_of)
end

---@return searchlab.PatternTable? # unless it has yet to be built
function Database:find()
  if self.table then return self.table end
  local name = self:name()
  self.table = name and require("searchlab.patterns.shelf").find(name)
  return self.table
end

---Builds it, or builds it again so that it has a state that it lacks. The time is the run's setting up.
---@param state any abstract
function Database:build(state)
  local began, job, name = runtime.clock(), runtime.current_job(), self:name()
  local _ <close> = Job.excuse_setup and Job.excuse_setup()
  local _ <close> = name and folders.take_turn("patterns", name, LONGEST_WAIT_SECONDS)
  if self.table or not self:find() then -- or else another process has just built it
    local seeds = self.table and plain.copy(self.table.seeds) or { self:abstraction_of(self.problem.start) }
    if not plain.equal(state, seeds[1]) then table.insert(seeds, state) end
    self.table = require "searchlab.patterns.build"(self, seeds)
  end
  if job then job.engine:count_as_setup(runtime.clock() - began) end
end

---Refuses a run of its problem that has another goal.
---@param job searchlab.Job
function Database:vet(job)
  local goal = self.problem.goal
  local function is_ours(test, states)
    if type(goal) == "function" then return test == goal end
    return plain.equal(states, self.goals)
  end
  local is_of_ours = job.problem == self.source or is_ours(job.problem.goal, goal_states(job.problem))
  if is_of_ours and not job.is_setting_up and not is_ours(job.goal_test or job.problem.goal, job.goals) then
    local message =
      "this pattern database holds the costs to another goal, %s; make one from a problem with the new goal"
    errors.raise_at(errors.definition(self.abstract), message, format.briefly(goal or self.goals))
  end
  self.vetted[job] = true
end

---1.0 is the same state as 1, but a table that never met a float has no key for one.
---@param value any
---@return any
local function with_integers(value)
  if type(value) ~= "table" then return math.type(value) == "float" and math.tointeger(value) or value end
  local twin = {}
  for key, inner in next, value do
    twin[key] = with_integers(inner)
  end
  return twin
end

---@param self searchlab.Database
---@param state any abstract
---@return number
function patterns.cost_of(self, state)
  local job = runtime.current_job()
  if job and not self.vetted[job] then self:vet(job) end
  local found = self.table or self:find()
  local cost = found and found.handle:look_up(found.shape.layout, state)
  if cost then return cost end
  self:check_abstraction(state)
  cost = found and found.handle:look_up(found.shape.layout, with_integers(state))
  if cost then return cost end
  if found and found.is_whole then -- a start need not be valid, and then no move from the goals' side comes to it
    local valid = self.problem.valid
    return valid and not valid(plain.copy(state)) and 0 or math.huge
  end
  self:build(state)
  return patterns.cost_of(self, state)
end

local cost_of, copy, type = patterns.cost_of, plain.copy, type

---@param self searchlab.Database
---@param state any
---@return number
function patterns.estimate_in_full(self, state)
  local own = copy(state)
  local made = self.abstract(own)
  if made == nil and type(own) == "table" then return cost_of(self, own) end
  return cost_of(self, made)
end

---compiler/library/patterns.lua stands in for this, `plain.copy` and `cost_of`.
---@param self searchlab.Database
---@param state any
---@return number
function patterns.estimate(self, state) return patterns.estimate_in_full(self, state) end

local estimate = patterns.estimate

---@param problem searchlab.Problem
---@param pattern searchlab.Pattern
---@return fun(s: any): number
function patterns.new(problem, pattern)
  problems.demand(problem, "pattern_database", "problem")
  if type(pattern) ~= "table" then
    errors.raise "lab.pattern_database takes a problem and a table: { abstract = function(s) ... end }"
  end
  problems.check_fields(pattern, FIELDS, "the pattern database", options.reject)
  if not pattern.abstract then errors.raise "the pattern database has no 'abstract'; add abstract = function(s)" end
  if problem.goal == nil and not problem.goals and pattern.goal == nil then
    errors.raise "the problem has no 'goal' for the pattern database to hold the costs to"
  end
  local database = setmetatable(options.merge(pattern), Database)
  database.source, database.problem = problem, problems.without(problem, "heuristic", "heuristics")
  database.goals, database.vetted = plain.copy(goal_states(problem)), setmetatable({}, { __mode = "k" })

  return function(s) return estimate(database, s) end
end

return patterns
