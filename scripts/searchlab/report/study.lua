-- A folder's rows, arranged for comparing: a study for each kind of problem, since each has measures of its own.
local records = require "searchlab.suite.records"

---@class searchlab.Measure
---@field field string of a row
---@field title string
---@field noun string for a sentence
---@field floor number? what smaller values count as on a scale of logs

---@class searchlab.Case an instance, and what became of it
---@field name string
---@field group string by default its problem
---@field maximizes boolean
---@field rows table<string, searchlab.RunRow[]> by solver, in the order of the seeds
---@field planned table<string, integer> likewise

---@class searchlab.Study
---@field name string
---@field quality searchlab.Measure?
---@field effort searchlab.Measure
---@field measures searchlab.Measure[]
---@field cases searchlab.Case[]
---@field groups { name: string, cases: searchlab.Case[] }[] none unless there are several
---@field solvers string[]
---@field alters_problem table<string, boolean> by solver
---@field has_seeds boolean?
---@field has_target boolean? some optimization has met one

local studies = {}

studies.SECONDS = { field = "search_seconds", title = "seconds", noun = "seconds", floor = 1e-6 }
local COST, FITNESS =
  { field = "cost", title = "cost", noun = "cost" }, { field = "fitness", title = "fitness", noun = "fitness" }
local EXPANDED = { field = "expanded", title = "expanded", noun = "expansions", floor = 1 }
local GENERATED = { field = "generated", title = "generated", noun = "positions", floor = 1 }
local EVALUATIONS = { field = "evaluations", title = "evaluations", noun = "evaluations", floor = 1 }

local KINDS = {
  problem = { "paths", COST, EXPANDED, { COST, EXPANDED, GENERATED, studies.SECONDS } },
  reduction = { "reductions", COST, EXPANDED, { COST, EXPANDED, GENERATED, studies.SECONDS } },
  game = { "games", false, GENERATED, { GENERATED, studies.SECONDS } },
  optimization = { "optimizations", FITNESS, EVALUATIONS, { FITNESS, EVALUATIONS, studies.SECONDS } },
}

---Whether a run's measures count. An optimization that misses its target still has a fitness.
---@param row searchlab.RunRow
---@return boolean
function studies.has_answer(row) return row.status == "solved" or row.fitness ~= nil and row.fitness == row.fitness end

---A run with no answer is worse than any other by every measure, and one that missed its target by its effort.
---@param case searchlab.Case
---@param row searchlab.RunRow
---@param measure searchlab.Measure
---@return number
function studies.value(case, row, measure)
  local worst = measure == FITNESS and case.maximizes and -math.huge or math.huge
  local counts = row.status == "solved" or measure == FITNESS and studies.has_answer(row)
  return counts and row[measure.field] or worst
end

---@param case searchlab.Case
---@param solver string
---@param measure searchlab.Measure
---@return number[] # one for each seed that has been run
function studies.values(case, solver, measure)
  local values = {}
  for index, row in ipairs(case.rows[solver] or {}) do
    values[index] = studies.value(case, row, measure)
  end
  return values
end

---@param study searchlab.Study
---@param cases searchlab.Case[]
---@return searchlab.Case[] # those on which every solver has an answer for every seed
function studies.common(study, cases)
  local common = {}
  for _, case in ipairs(cases) do
    local missing = 0
    for _, solver in ipairs(study.solvers) do
      missing = missing + (case.planned[solver] or 1)
      for _, row in ipairs(case.rows[solver] or {}) do
        missing = missing - (studies.has_answer(row) and 1 or 0)
      end
    end
    if missing == 0 then common[#common + 1] = case end
  end
  return common
end

---@param cases searchlab.Case[]
---@return { name: string, cases: searchlab.Case[] }[]
local function groups_of(cases)
  local groups, by_name = {}, {}
  for _, case in ipairs(cases) do
    local name = case.group
    if not by_name[name] then
      by_name[name] = { name = name, cases = {} }
      groups[#groups + 1] = by_name[name]
    end
    table.insert(by_name[name].cases, case)
  end
  return groups[2] and groups or {}
end

local UNUSED_FIELDS = { "moves", "best", "decoded", "improvements", "inputs", "options", "params" }

---@param row table
local function trim(row)
  for _, field in ipairs(UNUSED_FIELDS) do
    row[field] = nil
  end
end

---@param path string of a folder of results
---@return searchlab.Study[]
---@return searchlab.Rows
---@return searchlab.Manifest
function studies.load(path)
  local rows, manifest = records.current(path, trim)
  local all, by_kind, cases, has_solver, alters_problem = {}, {}, {}, {}, {}
  for _, solver in ipairs(manifest.solvers) do
    alters_problem[solver.name] = solver.alters_problem
  end
  for _, planned in ipairs(manifest.runs) do
    local instance, solver = manifest.instances[planned[2]], manifest.solvers[planned[3]].name
    local study, case = by_kind[instance.kind], cases[instance.name]
    if not study then
      local name, quality, effort, measures = table.unpack(KINDS[instance.kind])
      study =
        { name = name, quality = quality or nil, effort = effort, measures = measures, cases = {}, solvers = {} }
      all[#all + 1], by_kind[instance.kind], has_solver[study] = study, study, {}
    end
    if not case then
      case = {
        name = instance.name,
        group = instance.group or instance.problem,
        maximizes = instance.maximizes,
        rows = {},
        planned = {},
      }
      study.cases[#study.cases + 1], cases[instance.name] = case, case
    end
    if not has_solver[study][solver] then table.insert(study.solvers, solver) end
    has_solver[study][solver], study.has_seeds = true, study.has_seeds or case.planned[solver] ~= nil
    case.planned[solver], case.rows[solver] = (case.planned[solver] or 0) + 1, case.rows[solver] or {}
  end
  for _, row in ipairs(rows) do
    table.insert(cases[row.instance].rows[row.solver], row)
    if row.stopped_by == "target" then by_kind.optimization.has_target = true end
  end
  for _, study in ipairs(all) do
    study.groups, study.alters_problem = groups_of(study.cases), alters_problem
  end
  return all, rows, manifest
end

return studies
