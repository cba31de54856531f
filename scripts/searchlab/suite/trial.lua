-- One run of a suite, from loading its script to its row.
local Job = require "searchlab.job"
local algorithms = require "searchlab.algorithms"
local digests = require "searchlab.suite.digests"
local errors = require "searchlab.errors"
local inputs = require "searchlab.inputs"
local json = require "searchlab.json"
local loader = require "searchlab.loader"
local merge = require("searchlab.options").merge
local ordered = require "searchlab.ordered"
local plain = require "searchlab.state.plain"
local plan = require "searchlab.plan"
local problems = require "searchlab.problem"
local rows = require "searchlab.suite.rows"
local runtime = require "searchlab.runtime"
local solve = require "searchlab.solve"
local uv = require "luv"

local trial = {}

local SECONDS_WITHOUT_A_LIMIT, MOST_CURVE_POINTS = 1800, 40
local BULKY_FIELDS = { "states", "actions", "closest", "tree", "steps", "history" }

---When a run is killed, if it has not stopped by itself.
---@param options searchlab.Options
---@return number seconds
function trial.deadline(options)
  return options.max_seconds and options.max_seconds * 1.1 + 2 or SECONDS_WITHOUT_A_LIMIT
end

---Closing the value returned forgets the solvers that were registered since, so that one script's are not another's.
---@return table
function trial.keep_registry()
  local registry = algorithms.problem
  local before = merge(registry)
  return setmetatable({}, {
    __close = function()
      for name in pairs(registry) do
        registry[name] = before[name]
      end
    end,
  })
end

---Each run loads its script afresh, so that nothing which one run has learnt or spoilt reaches the next.
---@param instance searchlab.Entry
---@param seed integer
---@return searchlab.Problem
function trial.load(instance, seed)
  math.randomseed(seed)
  local params = {}
  for name, value in pairs(instance.params) do
    params[name] = plain.measure(value, "") and plain.copy(value) or value
  end
  local problem = loader.run(instance.script, params)
  if not problems.kind(problem) then
    errors.raise("%s does not return a problem; end it with: return lab.problem { ... }", instance.script)
  end
  return problem
end

---Whichever run comes first compiles for the rest, and must not lose by that.
---@return table # to be closed
local function excuse_setup()
  local seconds_left = runtime.set_alarm(SECONDS_WITHOUT_A_LIMIT)
  runtime.hold_clock(true)
  return setmetatable({}, {
    __close = function()
      runtime.hold_clock(false)
      runtime.set_alarm(seconds_left)
    end,
  })
end

---The first call of a heuristic builds its pattern databases, which may take more memory than the run may.
---@param problem searchlab.Problem
---@param options searchlab.Options
local function prepare_databases(problem, options)
  if not package.loaded["searchlab.patterns"] or problems.kind(problem) ~= "problem" then return end
  local job = plan.solve(problem, options)
  if job.heuristic then
    pcall(job.heuristic, plain.copy(job.start), job.has_one_goal and plain.copy(job.goals[1]) or nil)
  end
  job:finish()
end

---The best fitness against the evaluations made: at the first, the last, and points between on a scale of logs.
---@param history searchlab.Generation[]
---@return number[][]
local function curve_of(history)
  local curve, next_at, last = {}, 0, history[#history]
  local ratio = last and (last.evaluations / math.max(history[1].evaluations, 1)) ^ (1 / MOST_CURVE_POINTS)
  for _, generation in ipairs(history) do
    if generation.evaluations >= next_at or generation == last then
      curve[#curve + 1], next_at = { generation.evaluations, generation.best_ever }, generation.evaluations * ratio
    end
  end
  return curve
end

---@param run searchlab.PlannedRun
---@param memory_mb number for a run with no limit of its own
---@return table fields
local function search(run, memory_mb)
  local _ <close> = trial.keep_registry()
  local _ <close> = inputs.fresh_modules()
  local began, options = runtime.clock(), merge(run.options, { seed = run.seed, threads = 1 })
  options.max_memory_mb = options.max_memory_mb or memory_mb
  runtime.set_alarm(SECONDS_WITHOUT_A_LIMIT)
  local problem = trial.load(run.instance, run.seed)

  Job.excuse_setup, Job.show_building = excuse_setup, nil
  runtime.set_alarm(trial.deadline(options))
  prepare_databases(problem, options)
  local prepared_in, job = runtime.clock() - began, plan.solve(problem, options)
  local result = solve.run(job)

  result.search_seconds = math.max(result.seconds - result.setup_seconds, 0)
  result.seconds, result.setup_seconds = result.seconds + prepared_in, result.setup_seconds + prepared_in
  result.curve = result.history and curve_of(result.history)
  local is_proof = result.exact
    or result.status == "unsolvable"
    or result.cost and result.cost == result.lower_bound
  result.optimal = is_proof and not run.solver.alters_problem or nil
  for _, field in ipairs(BULKY_FIELDS) do
    result[field] = nil
  end
  return result
end

---@param run searchlab.PlannedRun
---@param memory_mb number
---@return table fields of its result, or of its error
function trial.perform(run, memory_mb)
  local began = runtime.clock()
  local ok, result = xpcall(search, errors.locate, run, memory_mb)
  if not ok then
    result = { status = "error", error = errors.describe(result), seconds = runtime.clock() - began }
  end
  runtime.set_alarm(0)
  return result
end

---@param run searchlab.PlannedRun
---@param read table<string, string> the digests of its inputs
---@return string
function trial.id(run, read)
  local words = { run.key }
  for path, digest in ordered.pairs(read) do
    words[#words + 1] = path .. "\0" .. digest
  end
  return digests.of_text(table.concat(words, "\0"))
end

---@param run searchlab.PlannedRun
---@param read table<string, string>
---@param fields table
---@return string # its line of runs.jsonl
function trial.line(run, read, fields)
  local instance = run.instance
  return json.encode(merge(fields, {
    schema = rows.SCHEMA,
    run_id = trial.id(run, read),
    key = run.key,
    inputs = json.object(read),
    problem = instance.problem,
    instance = instance.name,
    group = instance.group,
    params = json.object(instance.params),
    solver = run.solver.name,
    solver_group = run.solver.group,
    options = json.object(run.options),
    seed = run.seed,
    version = require("searchlab").version,
    host = uv.os_gethostname(),
  }))
end

return trial
