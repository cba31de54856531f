-- What the native engine makes of a problem: which callbacks compile, and how its states are stored.
local cache = require "searchlab.native.cache"
local compiler = require "searchlab.compiler"
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local merge = require("searchlab.options").merge
local ordered = require "searchlab.ordered"
local plan = require "searchlab.plan"
local runtime = require "searchlab.runtime"
local solve = require "searchlab.solve"

---@class searchlab.CallbackVerdict
---@field name string
---@field line integer?
---@field compiled boolean
---@field reasons string[] each with its file and line

---@class searchlab.Explanation
---@field engine "native"|"lua"
---@field engine_reason string?
---@field callbacks searchlab.CallbackVerdict[]
---@field state { bits: integer, parts: { path: string, holds: string, bits: integer }[] }
---@field source string?

local SAMPLE = { engine = "lua", max_expanded = 1000, max_seconds = 1 }
local SAMPLE_OF_GENOMES = { engine = "lua", max_evaluations = 300, max_seconds = 1 }

---@param part searchlab.Part
---@return string
local function contents(part)
  local kinds = {}
  local function add(is_possible, kind) kinds[#kinds + 1] = is_possible and kind or nil end
  local is_narrow = part.codes > part.integers
  add(part.fields, "table")
  add(
    is_narrow,
    ("room for %d to %d"):format(part.lowest_integer, part.lowest_integer + part.codes - part.integers - 1)
  )
  add(not is_narrow and (part.least or part.may_be_huge), "integer")
  add(part.may_be_float, "float")
  add(part.may_be_string, "string")
  add(part.may_be_boolean, "boolean")
  add(part.may_be_nil, "nil")
  return table.concat(kinds, ", or ")
end

---@param part searchlab.Part
---@param path string
---@param rows table[]
---@return table[]
local function list_parts(part, path, rows)
  if part.slot_size > 0 or not part.fields then
    table.insert(rows, { path = path, holds = contents(part), bits = part.slot_size })
  end
  if part.item then
    list_parts(part.item, ("%s[%d..%d]"):format(path, part.first_key, part.first_key + part.item_count - 1), rows)
  end
  for key, field in ordered.pairs(part.fields or {}) do
    list_parts(field, path .. format.field(key), rows)
  end
  return rows
end

---@param name string
---@param callback function
---@param program searchlab.Program
---@return searchlab.CallbackVerdict
local function judge(name, callback, program)
  local reasons, is_listed = {}, {}
  for _, refusal in ipairs(program.refusals) do
    local reason = errors.placed(refusal.place, refusal.message)
    if (refusal.callback or callback) == callback and not is_listed[reason] then
      reasons[#reasons + 1], is_listed[reason] = reason, true
    end
  end
  local place, is_compiled = errors.definition(callback), program.reached[callback] and not reasons[1]
  return { name = name, line = place and place.line, compiled = is_compiled or false, reasons = reasons }
end

---@param job searchlab.Job
---@param program searchlab.Program of the job as it is
---@return searchlab.CallbackVerdict[]
local function judge_all(job, program)
  local verdicts, chosen = {}, job.heuristic
  local function add(name, callback)
    if type(callback) == "function" then table.insert(verdicts, judge(name, callback, program)) end
  end
  for _, task in ordered.pairs(job.tasks or {}) do
    for name, callback in ordered.pairs(task.callbacks) do
      add(name, callback)
    end
  end
  for _, rule in ipairs(job.rules) do
    for index, role in ipairs { "moves", "when", "apply", "cost" } do
      role = job.outcome and role == "cost" and "urgency" or role
      add(rule.name and rule.name .. ": " .. role or role, rule[index])
    end
  end
  for _, name in ipairs { "reduce", "predecessors", "valid", "canonical", "f", "outcome", "player", "bounds" } do
    add(name, job[name])
  end
  add("promising", (job.rules[runtime.from_promising] or {})[1])
  add(job.reduce and "primitive" or "goal", job.goal_test)

  local heuristics = {}
  if type(job.problem.heuristic) == "function" then heuristics.heuristic = job.problem.heuristic end
  for name, heuristic in pairs(job.problem.heuristics or {}) do
    heuristics["heuristics." .. name] = heuristic
  end
  for name, heuristic in ordered.pairs(heuristics) do
    job:use_heuristic(heuristic)
    table.insert(
      verdicts,
      judge(name, heuristic, heuristic == chosen and program or assert(compiler.translate(job)))
    )
  end
  return verdicts
end

---@param problem searchlab.Problem
---@param options searchlab.Options
---@return searchlab.Explanation
---@return string? source in C, if it compiles
return function(problem, options)
  local sample = merge({ start = options.start, goal = options.goal, seed = options.seed }, SAMPLE)
  if problem.genome then sample = merge(options, SAMPLE_OF_GENOMES) end
  solve.run(((problem.reduce or problem.genome) and plan.solve or solve.plan_exploring)(problem, sample))

  local job = plan.solve(problem, options)
  local program, shape = assert(compiler.translate(job)), job.memory.shape
  local refusal = program.refusals[1]
  local reason = refusal and errors.placed(refusal.place, refusal.message)
  if not reason and not cache.find(program) then reason = select(2, cache.build(program)) end
  return {
    engine = reason and "lua" or "native",
    engine_reason = reason,
    callbacks = judge_all(job, program),
    state = {
      bits = shape.fixed_bits or shape.parts[1].size,
      parts = (shape.is_frozen or shape.fixed_bits) and {}
        or list_parts(shape.state, problem.genome and "x" or "s", {}),
    },
  },
    not refusal and program.source or nil
end
