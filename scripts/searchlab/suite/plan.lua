-- The runs of a suite, and the check that each of them can start.
local algorithms = require "searchlab.algorithms"
local digests = require "searchlab.suite.digests"
local errors = require "searchlab.errors"
local fingerprint = require "searchlab.fingerprint"
local inputs = require "searchlab.inputs"
local json = require "searchlab.json"
local merge = require("searchlab.options").merge
local ordered = require "searchlab.ordered"
local plain = require "searchlab.state.plain"
local problems = require "searchlab.problem"
local runtime = require "searchlab.runtime"
local solving = require "searchlab.plan"
local trial = require "searchlab.suite.trial"

---@class searchlab.PlannedRun
---@field key string stands for all that the suite says of it, apart from names
---@field instance searchlab.Instance
---@field solver searchlab.Entry
---@field seed integer
---@field options searchlab.Options

---@class searchlab.Instance: searchlab.Entry
---@field kind? searchlab.Kind these once it has been checked
---@field maximizes? boolean

local plan = {}

local SECONDS_TO_START_A_WORKER = 0.02

---@param suite searchlab.Suite
---@param list "problems"|"solvers"
---@param message string
---@param word string? a field that may be the cause
local function reject(suite, list, message, word)
  errors.raise_at(errors.field_place(errors.field_place(suite.place, list), word), "%s", message)
end

---@param settings table
---@return boolean
local function holds_code(settings)
  for _, value in pairs(settings) do
    if type(value) ~= "number" and not plain.measure(value, "") then return true end
  end
  return false
end

---@param suite searchlab.Suite
---@param entry searchlab.Entry
---@param list "problems"|"solvers"
---@return string
local function identify(suite, entry, list)
  local registered = algorithms.problem[entry.options.algorithm]
  local own = registered and registered.solver and { registered.solver, registered.defaults }
  local all, began = { entry.script or "", entry.params or {}, entry.options, own }, runtime.clock()
  local name = fingerprint(all, true)
  entry.code_name = runtime.clock() - began < SECONDS_TO_START_A_WORKER and name or nil
  entry.code = (own or holds_code(entry.options) or holds_code(entry.params or {})) and all or nil
  if not name and suite.file then -- any edit of the suite's own files may have changed it
    local words, digest = { entry.name, json.encode(all) }, digests.tracker()
    for path in ordered.pairs(suite.paths) do
      words[#words + 1] = digest(path)
    end
    return digests.of_text(table.concat(words, " "))
  end
  local message = "'%s' holds something whose changes cannot be seen, such as an open file or a table as a key"
  return name or reject(suite, list, message:format(entry.name)) or ""
end

---Every instance with every solver and seed. The current folder must be the suite's.
---@param suite searchlab.Suite
---@return searchlab.PlannedRun[]
function plan.multiply(suite)
  local runs, uses, solver_names = {}, {}, {}
  for index, solver in ipairs(suite.solvers) do
    solver_names[index] = identify(suite, solver, "solvers")
  end
  for _, instance in ipairs(suite.instances) do
    local instance_name = identify(suite, instance, "problems")
    for index, solver in ipairs(suite.solvers) do
      local options, limits = merge(merge(suite.limits, instance.options), solver.options), ""
      for limit in ordered.pairs(suite.limits) do
        limits = ("%s %s=%s"):format(limits, limit, options[limit])
      end
      local pair = instance_name .. solver_names[index] .. limits
      uses[pair] = (uses[pair] or 0) + 1 -- entries that differ only in name are run apart all the same
      for _, seed in ipairs(suite.seeds) do
        local key = digests.of_text(("%s %d %d"):format(pair, uses[pair], seed))
        runs[#runs + 1] = { key = key, instance = instance, solver = solver, seed = seed, options = options }
      end
    end
  end
  return runs
end

---@param algorithm any
---@param kind searchlab.Kind
---@return boolean
local function is_for_another_kind(algorithm, kind)
  for _, known in pairs(algorithms) do
    if known[algorithm] then return not algorithms[kind][algorithm] end
  end
  return false
end

---Calls `f`, and blames the suite for its error.
---@param suite searchlab.Suite
---@param list "problems"|"solvers"
---@param subject string
---@param f function
---@param ... any
---@return any
local function attempt(suite, list, subject, f, ...)
  local ok, result = xpcall(f, errors.locate, ...)
  if ok then return result end
  local message, here = errors.describe(result), errors.placed(errors.caller(), "")
  if message:sub(1, #here) == here then message = message:sub(#here + 1) end
  return reject(suite, list, ("%s: %s"):format(subject, message), message:match "'([%w_]+)'")
end

---@param problem searchlab.Problem
---@param options searchlab.Options
local function check_options(problem, options)
  local job = solving.solve(problem, options)
  job:finish()
end

---Loads every instance and checks every solver against it. Where a suite mixes kinds of problem, a solver goes with
---those of its own kind.
---@param suite searchlab.Suite
---@return searchlab.PlannedRun[]
---@return table<string, boolean> paths that were read
function plan.check(suite)
  local all, paths = plan.multiply(suite), {}
  local runs, is_used, misfits, seeds = {}, {}, {}, #suite.seeds
  local _ <close> = inputs.watch(function(path) paths[path] = true end)
  for first = 1, #all, #suite.solvers * seeds do
    local instance = all[first].instance
    local _ <close> = trial.keep_registry()
    local _ <close> = inputs.fresh_modules()
    local problem = attempt(suite, "problems", instance.name, trial.load, instance, suite.seeds[1])
    instance.kind, instance.maximizes = problems.kind(problem), problem.maximize == true
    for at = first, first + (#suite.solvers - 1) * seeds, seeds do
      local solver, options = all[at].solver, all[at].options
      local subject = ("%s on %s"):format(solver.name, instance.name)
      local function check() attempt(suite, "solvers", subject, check_options, problem, options) end
      if is_for_another_kind(options.algorithm, instance.kind) then
        misfits[solver], misfits[instance] = misfits[solver] or check, check
      else
        check()
        table.move(all, at, at + seeds - 1, #runs + 1, runs)
        is_used[solver], is_used[instance] = true, true
      end
    end
    if not is_used[instance] then misfits[instance]() end
    misfits[instance] = nil
  end
  for _, solver in ipairs(suite.solvers) do
    if not is_used[solver] then misfits[solver]() end
  end
  return runs, paths
end

return plan
