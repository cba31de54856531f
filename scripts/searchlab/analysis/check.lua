-- lab.check: proves or refutes a problem's heuristics and claims over its whole space, or else tests them on a sample.
local Engine = require "searchlab.native.engine"
local atlas = require "searchlab.analysis.atlas"
local counterexamples = require "searchlab.analysis.counterexamples"
local format = require "searchlab.format"
local options = require "searchlab.options"
local ordered = require "searchlab.ordered"
local plan = require "searchlab.plan"
local problems = require "searchlab.problem"
local runtime = require "searchlab.runtime"
local solve = require "searchlab.solve"

---Each property is true where it is proved, false where it is refuted, and nil where a sample found nothing against it.
---@class searchlab.Verdict
---@field admissible boolean?
---@field consistent boolean?
---@field dominates string[]? the heuristics that it is never below and somewhere above; nil for a sample
---@field counterexamples searchlab.Counterexample[]
---@field informedness number? the mean of h over the true cost
---@field by_distance { cost: number, states: integer, h: number, share: number }[]

---@class searchlab.Checked
---@field status "solved"|"failed"|"limit"
---@field limit string?
---@field complete boolean whether every state that can be reached was looked at
---@field states integer
---@field heuristics table<string, searchlab.Verdict>
---@field reversible boolean? these three where the problem claims them
---@field predecessors boolean?
---@field canonical boolean?
---@field counterexamples searchlab.Counterexample[] to those
---@field seconds number

---@class searchlab.CheckOptions: searchlab.Options
---@field heuristics? table<any, string|searchlab.Heuristic> names, or functions by name; by default all the problem's
---@field max_states? integer

---@class searchlab.Checking
---@field problem searchlab.Problem
---@field options searchlab.CheckOptions
---@field heuristics table<string, searchlab.Heuristic>
---@field most_states integer
---@field started number
---@field on_progress function?

local check = {}

local MOST_STATES, MAPPING_SECONDS = 20000000, 30
local SAMPLE_STATES, SAMPLE_SECONDS, WALKS, STEPS = 200000, 5, 200, 100
local CLAIMS = { "reversible", "predecessors", "canonical" }

---A list that also says of a name whether it is among its items.
local BY_NAME = {
  __index = function(list, name)
    for index = 1, rawlen(list) do
      local item = rawget(list, index)
      if item == name or type(item) == "table" and item.property == name then return item == name or item end
    end
  end,
}

---@param problem searchlab.Problem
---@param asked any
---@return table<string, searchlab.Heuristic>
local function choose_heuristics(problem, asked)
  if asked == nil then
    return options.merge(
      problem.heuristics,
      { default = type(problem.heuristic) == "function" and problem.heuristic or nil }
    )
  end
  local chosen = {}
  for key, choice in ordered.pairs(type(asked) == "table" and asked or { asked }) do
    if type(choice) ~= "string" and type(choice) ~= "function" then
      options.reject("heuristics", "'heuristics' must hold names and functions, not %s", format.briefly(choice))
    end
    local is_by_place = type(key) ~= "string" and type(choice) == "string"
    chosen[is_by_place and choice or tostring(key)] = problems.heuristic(problem, choice)
  end
  return chosen
end

---@param problem searchlab.Problem
---@param given? searchlab.CheckOptions
---@return searchlab.Checking
function check.plan(problem, given)
  problems.demand(problem, "check", "problem")
  local chosen = type(given) == "table" and options.merge(given) or options.check(given)
  local asked = chosen.heuristics or chosen.heuristic
  chosen.heuristics, chosen.heuristic = nil, nil
  atlas.demand_goal(plan.tool(problem, chosen, "check", { max_states = true }))
  return {
    problem = problem,
    options = chosen,
    heuristics = choose_heuristics(problem, asked),
    most_states = chosen.max_states or MOST_STATES,
    started = runtime.clock(),
  }
end

---@param self searchlab.Checking
---@return number
local function seconds_left(self)
  return math.max((self.options.max_seconds or math.huge) - (runtime.clock() - self.started), 0)
end

---@param self searchlab.Checking
---@param is_sample boolean
---@return searchlab.Job
local function new_job(self, is_sample)
  local chosen = options.merge(self.options, { max_seconds = seconds_left(self) })
  if is_sample then
    chosen.max_expanded, chosen.max_evaluations = nil, nil
  end
  local job = plan.tool(self.problem, chosen, "check", { max_states = true })
  job.predecessors, job.on_progress = self.problem.predecessors, self.on_progress
  return job
end

---Where no search can go backwards from the goals, a path to one shows some states that are near it.
---@param self searchlab.Checking
---@return any[]
local function states_of_a_solution(self)
  local chosen, _, heuristic = self.options, ordered.pairs(self.heuristics)()
  local limits = { max_expanded = SAMPLE_STATES, max_seconds = math.min(SAMPLE_SECONDS, seconds_left(self) / 4) }
  local search = { start = chosen.start, goal = chosen.goal, engine = chosen.engine, heuristic = heuristic }
  search.algorithm = heuristic and "greedy" or "dfs"
  local states, backwards = solve.solve(self.problem, options.merge(search, limits)).states or {}, {}
  for index, state in ipairs(states) do
    backwards[#states + 1 - index] = state
  end
  return backwards
end

---@param self searchlab.Checking
---@return searchlab.Job
local function plan_sample(self)
  local job = new_job(self, true)
  local goes_backward = job.goals[1] ~= nil and (self.problem.reversible or job.predecessors)
  local seeds = goes_backward and job.goals or states_of_a_solution(self)
  job.options.max_seconds = seconds_left(self)
  job.mapping = {
    seeds = seeds[1] ~= nil and seeds or { job.start },
    most_states = math.min(SAMPLE_STATES, self.most_states),
    seconds = math.min(SAMPLE_SECONDS, seconds_left(self) / 4),
    keeps_classes_apart = true,
    follows_predecessors = goes_backward and not self.problem.reversible,
    walks = WALKS,
    steps = STEPS,
    seed = self.options.seed,
  }
  return job
end

---From now on the job is only asked for this heuristic, which makes for a small kernel.
---@param job searchlab.Job
---@param heuristic function
local function turn_to(job, heuristic)
  job.rules, job.valid, job.canonical, job.predecessors, job.goal_test = {}, nil, nil, nil, nil
  job:use_heuristic(heuristic)
  job.started = runtime.clock()
  job.engine = Engine.new(job)
end

---@param by_distance table[]
---@return number?
local function mean_share(by_distance)
  local sum, states = 0, 0
  for _, band in ipairs(by_distance) do
    sum, states = sum + band.share * band.states, states + band.states
  end
  return states > 0 and sum / states or nil
end

---Sets each of the properties on `verdict`, from what the runtime has found.
---@param self searchlab.Checking
---@param checked searchlab.Checked
---@param verdict table
---@param properties string[]
---@param outcome table
---@param exact_reach number
local function conclude(self, checked, verdict, properties, outcome, exact_reach)
  verdict.counterexamples = setmetatable({}, BY_NAME)
  for _, property in ipairs(properties) do
    local found = outcome[property]
    verdict[property] = checked.complete or nil
    if found then
      found.is_invented = property == "predecessors" and outcome.is_invented
      table.insert(verdict.counterexamples, counterexamples.new(self.problem, property, found, exact_reach))
      verdict[property], checked.status = false, "failed"
    end
  end
end

---@param session searchlab.Session
---@param estimates table<string, any>
---@param verdicts table<string, searchlab.Verdict>
local function rank(session, estimates, verdicts)
  for name, own in pairs(estimates) do
    verdicts[name].dominates = setmetatable({}, BY_NAME)
    for rival, other in ordered.pairs(estimates) do
      if runtime.is_ever_above(session, own, other) and not runtime.is_ever_above(session, other, own) then
        table.insert(verdicts[name].dominates, rival)
      end
    end
  end
end

---@param self searchlab.Checking
---@param job searchlab.Job
---@param checked searchlab.Checked
---@param is_sample boolean
---@return string? limit
---@return boolean? is_too_big
local function examine(self, job, checked, is_sample)
  local session <close> = runtime.session(job)
  local outcome = runtime.map(session)
  checked.states, checked.complete = outcome.stored, not is_sample and outcome.complete or false
  if outcome.limit or not (is_sample or outcome.complete) then return outcome.limit, true end

  outcome = runtime.test_claims(session, self.problem.reversible, checked.complete)
  if outcome.limit then return outcome.limit, true end
  local is_symmetric = self.problem.reversible and not outcome.reversible and job.goals[1] ~= nil
  local exact_reach, claims = checked.complete and math.huge or is_symmetric and outcome.exact_reach or 0, {}
  -- The goals' classes may hold goals outside the sample, which is whole only around those that it began from.
  if self.problem.canonical then exact_reach = exact_reach / 2 end
  for _, claim in ipairs(CLAIMS) do
    claims[#claims + 1] = self.problem[claim] and claim or nil
  end
  conclude(self, checked, checked, claims, outcome, exact_reach)

  local estimates = {}
  for name, heuristic in ordered.pairs(self.heuristics) do
    turn_to(job, heuristic)
    outcome = runtime.judge(session, exact_reach)
    if outcome.limit then return outcome.limit end
    local verdict = { by_distance = outcome.by_distance, informedness = mean_share(outcome.by_distance) }
    conclude(self, checked, verdict, { "admissible", "consistent" }, outcome, exact_reach)
    checked.heuristics[name], estimates[name] = verdict, outcome.estimates
  end
  if checked.complete then rank(session, estimates, checked.heuristics) end
  session:close()
  job:finish()
end

---@param self searchlab.Checking
---@return searchlab.Checked
function check.run(self)
  local checked = { status = "solved", heuristics = {}, counterexamples = {} }
  local job = new_job(self, false)
  local seconds = self.options.max_seconds and self.options.max_seconds / 2 or self.options.max_states and math.huge
  job.mapping = {
    seeds = { job.start },
    most_states = self.most_states,
    seconds = seconds or MAPPING_SECONDS,
    keeps_classes_apart = true,
  }
  local limit, is_too_big = examine(self, job, checked, false)
  if is_too_big and limit ~= "interrupt" and limit ~= "seconds" then
    job:finish(limit)
    limit = examine(self, plan_sample(self), checked, true)
  end
  if limit then
    checked.status, checked.limit = checked.status == "failed" and "failed" or "limit", limit
  end
  checked.seconds = runtime.clock() - self.started
  return checked
end

---@param problem searchlab.Problem
---@param given? searchlab.CheckOptions
---@return searchlab.Checked
function check.check(problem, given) return check.run(check.plan(problem, given)) end

return check
