-- A space held as a graph, with each state's true remaining cost: lab.distances, and what `explore` says of the goals.
local errors = require "searchlab.errors"
local plan = require "searchlab.plan"
local problems = require "searchlab.problem"
local runtime = require "searchlab.runtime"

local atlas = {}

---How much of a space to map. bindings/api/atlases.c reads it.
---@class searchlab.Mapping
---@field seeds any[] the states to spread out from
---@field most_states integer?
---@field seconds number?
---@field keeps_classes_apart boolean?
---@field follows_predecessors boolean?
---@field walks integer? from the first seed and from the start in turn, after spreading
---@field steps integer? in each
---@field seed integer?
---@field spreads_from_goals boolean? for a pattern database

local HARDEST_SHOWN = 10

---@param job searchlab.Job
function atlas.demand_goal(job)
  local obstacle = plan.obstacle(job.problem, "bfs", job.options)
  if obstacle then errors.raise_at(problems.place(job.problem), "%s", obstacle) end
end

---@param problem searchlab.Problem
---@param options? searchlab.Options
---@return fun(state: searchlab.State): number? # math.huge at a dead end; nil for a state that cannot be reached
function atlas.distances(problem, options)
  problems.demand(problem, "distances", "problem")
  local job = plan.tool(problem, options, "distances", {})
  atlas.demand_goal(job)
  job.mapping = { seeds = { job.start } }
  local session = runtime.session(job)
  local limit = runtime.map(session).limit
  if limit then
    session:close()
    errors.raise("distances needs the whole space, but met its limit on %s", limit)
  end
  runtime.lift_limits(session)
  return runtime.entry(function(state) return runtime.true_cost(session, state) end)
end

---Adds to a census what takes the whole graph to know. A limit leaves it as it was.
---@param census searchlab.Census
---@param job searchlab.Job of the same problem, for the sake of this
function atlas.survey(census, job)
  job.mapping = { seeds = { job.start } }
  local session <close> = runtime.session(job)
  local outcome = runtime.map(session)
  if not outcome.limit then outcome = runtime.survey(session, HARDEST_SHOWN) end
  session:close()
  job:finish(outcome.limit)
  census.seconds = census.seconds + runtime.clock() - job.started
  census.memory_mb = math.max(census.memory_mb, outcome.memory_mb)
  if outcome.limit == "interrupt" then
    census.status, census.limit = "limit", outcome.limit
  end
  if outcome.limit then return end
  census.dead_ends, census.stuck, census.optimal_solutions = outcome.dead_ends, outcome.stuck, outcome.solutions
  census.cost = outcome.cost < math.huge and outcome.cost or nil
  census.hardest = outcome.hardest_cost
    and { cost = outcome.hardest_cost, count = outcome.hardest_count, states = outcome.hardest }
end

return atlas
