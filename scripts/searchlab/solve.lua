-- lab.solve, lab.solve_each and lab.explore: the runs that go from start to end in one call.
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local games = require "searchlab.games"
local merge = require("searchlab.options").merge
local path = require "searchlab.path"
local plain = require "searchlab.state.plain"
local plan = require "searchlab.plan"
local results = require "searchlab.results"
local runtime = require "searchlab.runtime"

local solve = {}

---@param job searchlab.Job
---@return table outcome
local function perform(job)
  local session <close> = runtime.session(job)
  if not job.traits then return runtime.explore(session, job.options.max_depth) end
  if job.tasks then return runtime.optimize(session) end
  if job.outcome then return runtime.solve_game(session) end
  if job.reduce then return runtime.reduce(session) end
  if job.traits.solver then
    job.engine:leave_to_the_user()
    return runtime.lend(session)
  end
  runtime.start_search(session)
  runtime.run_search(session)
  return runtime.conclude(session, true)
end

---@param job searchlab.Job from `plan.solve`, or from `solve.plan_exploring`
---@return any result
function solve.run(job)
  local outcome = perform(job)
  local conclude = job.result or job.outcome and results.of_game or job.traits and results.of_search
  local result = (conclude or results.of_exploring)(job, outcome)
  job:finish(outcome.limit)
  return result
end

---@param problem searchlab.Problem|searchlab.Reduction|searchlab.Optimization
---@param options? searchlab.Options
---@return searchlab.Result
function solve.solve(problem, options)
  return solve.run(plan.solve(problem --[[@as searchlab.Problem]], options))
end

---@param problem searchlab.Problem
---@param options? searchlab.Options
---@return searchlab.Job
function solve.plan_exploring(problem, options)
  return plan.tool(problem, options, "explore", { max_depth = true, survey = true })
end

-- A survey holds every edge, so it takes several times the time and the memory of counting.
local MOST_SURVEYED = 2000000

---@param job searchlab.Job from `solve.plan_exploring`
---@return searchlab.Census
function solve.run_exploring(job)
  local census, chosen = solve.run(job), job.options
  local has_goal = not games.is_game(job.problem) and (job.goal_test or job.goals[1] ~= nil)
  local is_wanted = chosen.survey or chosen.survey == nil and census.states <= MOST_SURVEYED
  if not (census.complete and has_goal and is_wanted) then return census end
  local seconds_left = chosen.max_seconds and math.max(chosen.max_seconds - census.seconds, 0)
  local again = solve.plan_exploring(job.problem, merge(chosen, { max_seconds = seconds_left }))
  again.on_progress = job.on_progress
  require("searchlab.analysis.atlas").survey(census, again)
  return census
end

---@param problem searchlab.Problem
---@param options? searchlab.Options
---@return searchlab.Census
function solve.explore(problem, options) return solve.run_exploring(solve.plan_exploring(problem, options)) end

local QUERY_FIELDS = { start = true, goal = true }

---@param query any
---@param index integer
---@param options searchlab.Options?
---@return searchlab.Options
local function options_for(query, index, options)
  if type(query) ~= "table" then
    errors.raise("query %d must be { start =, goal = }, not %s", index, format.briefly(query))
  end
  for name in pairs(query) do
    if not QUERY_FIELDS[name] then
      errors.raise("unknown field '%s' in query %d; %s", tostring(name), index, errors.suggest(name, QUERY_FIELDS))
    end
  end
  return merge(options, query)
end

local SAMPLED_QUERIES = 16

---A kernel is made for one layout of states, so that had better fit the later queries from the first.
---@param job searchlab.Job
---@param queries any[]
local function make_room_for(job, queries)
  local shape = job.memory.shape
  for index = #queries, 2, -(#queries // SAMPLED_QUERIES + 1) do
    local query = type(queries[index]) == "table" and not job.tasks and queries[index] or {}
    for _, state in pairs { query.start, query.goal } do
      if not shape.is_frozen and plain.measure(state, "") then shape:admit(shape.state, state) end
    end
  end
  if shape.has_grown or shape.is_unwieldy then shape:lay_out(0) end
  job.layout = shape.layout
end

---While a kernel does the work, none of the user's Lua runs between queries, not even `label`, which waits until the
---end. So nothing that the kernel has captured can change, and it is not checked again for each.
---@param problem searchlab.Problem
---@param queries { start: searchlab.State?, goal: searchlab.State? }[]
---@param options? searchlab.Options
---@return searchlab.Result[]
function solve.solve_each(problem, queries, options)
  if type(queries) ~= "table" or next(queries) ~= nil and queries[1] == nil then
    errors.raise "solve_each takes a list of queries: { { start = a, goal = b }, ... }"
  end
  if options ~= nil and type(options) ~= "table" then require("searchlab.options").check(options) end
  local all, trusted = {}, nil
  for index, query in ipairs(queries) do
    local job = plan.solve(problem, options_for(query, index, options))
    job.defers_labels = not job.outcome
    if index == 1 then make_room_for(job, queries) end
    if trusted then job.engine:trust(trusted) end
    all[index] = solve.run(job)
    trusted = job.engine.is_running
      and not job.solvable
      and not job.tasks
      and not job.has_labelled
      and not job.traits.solver
      and job.engine.program
    if all[index].limit == "interrupt" then break end
  end
  for _, result in ipairs(all) do
    if result.moves or result.closest then
      path.fill_labels(result.closest or result --[[@as searchlab.Path]], problem)
    end
  end
  return all
end

return solve
