-- The tables of a report, as cells.
local statistics = require "searchlab.report.statistics"
local studies = require "searchlab.report.study"

---@class searchlab.Table
---@field name string of its files
---@field title string
---@field note string
---@field header string[]
---@field texts integer how many columns come before the numbers
---@field rows (string|number|false)[][] false where there is no value
---@field is_summary boolean? it comes first, and is printed too
---@field is_printed boolean? even so
---@field is_alarm boolean?

local tables = {}

local STATUSES = { "solved", "unsolvable", "failed", "limit", "error" }
local MOST_FULLY_PAIRED, FEWEST_PAIRS = 6, 6 -- no test of fewer pairs can reach 5%

---@param study searchlab.Study
---@param cases searchlab.Case[]
---@return string[] header
---@return any[][] rows
local function coverage(study, cases)
  local rows = {}
  for index, solver in ipairs(study.solvers) do
    local counts, planned, made = {}, 0, 0
    for _, case in ipairs(cases) do
      planned = planned + (case.planned[solver] or 0)
      for _, row in ipairs(case.rows[solver] or {}) do
        counts[row.status], made = (counts[row.status] or 0) + 1, made + 1
      end
    end
    rows[index] = { solver, planned }
    for _, status in ipairs(STATUSES) do
      table.insert(rows[index], counts[status] or 0)
    end
    table.insert(rows[index], planned - made)
  end
  local header = { "solver", "runs", table.unpack(STATUSES) }
  header[#header + 1] = "not run"
  return header, rows
end

---@param cases searchlab.Case[]
---@param solver string
---@param measure searchlab.Measure
---@return number[] # each one's mean over the seeds
function tables.means_of(cases, solver, measure)
  local means = {}
  for index, case in ipairs(cases) do
    local values = {}
    for position, row in ipairs(case.rows[solver]) do
      values[position] = row[measure.field]
    end
    means[index] = statistics.mean(values)
  end
  return means
end

---@param cases searchlab.Case[]
---@return boolean # whether all are minimized, or all maximized
local function have_one_direction(cases)
  for _, case in ipairs(cases) do
    if case.maximizes ~= cases[1].maximizes then return false end
  end
  return true
end

---@param average fun(values: number[], floor: number?): number?
---@return fun(study: searchlab.Study, cases: searchlab.Case[]): string[], any[][]
local function averages(average)
  return function(study, cases)
    local header, rows, common = { "solver", "instances" }, {}, studies.common(study, cases)
    for index, solver in ipairs(study.solvers) do
      rows[index] = { solver, #common }
      for column, measure in ipairs(study.measures) do
        header[column + 2] = measure.title
        local is_meaningful = measure ~= study.quality or have_one_direction(common)
        rows[index][column + 2] = is_meaningful and average(tables.means_of(common, solver, measure), measure.floor)
          or false
      end
    end
    return header, rows
  end
end

local COMMON =
  "Over the instances that every solver solved with every seed. Seconds leave out loading and compiling."
---@type [string, string, string, function][]
local SUMMARIES = {
  { "coverage", "Coverage", "How the runs ended.", coverage },
  { "means", "Means", COMMON, averages(statistics.mean) },
  { "geometric_means", "Geometric means", COMMON, averages(statistics.geometric_mean) },
}

---@param study searchlab.Study
---@param all searchlab.Table[] to add to
local function add_summaries(study, all)
  for _, summary in ipairs(SUMMARIES) do
    local name, title, note, tabulate = summary[1], summary[2], summary[3], summary[4]
    local header, rows = tabulate(study, study.cases)
    all[#all + 1] =
      { name = name, title = title, note = note, header = header, rows = rows, texts = 1, is_summary = true }
    local grouped = {}
    for _, group in ipairs(study.groups) do
      for _, row in ipairs((select(2, tabulate(study, group.cases)))) do
        grouped[#grouped + 1] = { group.name, table.unpack(row) }
      end
    end
    header, title = { "group", table.unpack(header) }, title .. " by group"
    all[#all + 1] = {
      name = name .. "_by_group",
      title = title,
      note = note,
      header = header,
      rows = grouped,
      texts = 2,
      is_printed = name == "means",
    }
  end
end

---@param study searchlab.Study
---@return searchlab.Measure[]
local function main_measures(study)
  return study.quality and { study.quality, study.effort, studies.SECONDS } or { study.effort, studies.SECONDS }
end

---@param study searchlab.Study
---@return searchlab.Table
local function medians(study)
  local rows = {}
  for _, case in ipairs(study.has_seeds and study.cases or {}) do
    for _, measure in ipairs(main_measures(study)) do
      for _, solver in ipairs(study.solvers) do
        local values = studies.values(case, solver, measure)
        if values[1] then
          local median, rank, confidence = statistics.median(values), statistics.median_interval(#values)
          local low, high = values[rank], values[#values + 1 - rank]
          rows[#rows + 1] = { case.name, measure.title, solver, #values, median, low, high, confidence }
        end
      end
    end
  end
  return {
    name = "medians",
    title = "Medians over seeds",
    note = "The true median lies between low and high with the confidence shown, which takes six seeds to reach 0.95. "
      .. "A run with no answer counts as infinitely bad.",
    header = { "instance", "measure", "solver", "seeds", "median", "low", "high", "confidence" },
    rows = rows,
    texts = 3,
  }
end

---@param study searchlab.Study
---@param measure searchlab.Measure
---@return { name: string, scores: table<string, table<integer, number>> }[] # lower is better; equal keys are a pair
local function samples_of(study, measure)
  local across, samples = { name = "instances", scores = {} }, {}
  for index, case in ipairs(study.cases) do
    local own, sign = { name = "seeds of " .. case.name, scores = {} }, 1
    if case.maximizes and measure == study.quality then sign = -1 end
    if study.has_seeds and #study.cases < FEWEST_PAIRS then samples[#samples + 1] = own end
    for _, solver in ipairs(study.solvers) do
      local median = statistics.median(studies.values(case, solver, measure))
      across.scores[solver], own.scores[solver] = across.scores[solver] or {}, {}
      across.scores[solver][index] = median and sign * median
      for _, row in ipairs(samples[1] and case.rows[solver] or {}) do
        own.scores[solver][row.seed] = sign * studies.value(case, row, measure)
      end
    end
  end
  return samples[1] and samples or { across }
end

---@param first table<integer, number>
---@param second table<integer, number>
---@return number[] cells the first's wins, its losses, the ties, and p
local function duel(first, second)
  local differences, wins, ties = {}, 0, 0
  for key, score in pairs(first) do
    local other = second[key]
    if other == score then
      ties = ties + 1
    elseif other then
      differences[#differences + 1], wins = score - other, wins + (score < other and 1 or 0)
    end
  end
  return { wins, #differences - wins, ties, statistics.signed_rank(differences) }
end

---@param study searchlab.Study
---@return searchlab.Table
local function significance(study)
  local rows, solvers = {}, study.solvers
  for _, measure in ipairs(main_measures(study)) do
    for _, sample in ipairs(samples_of(study, measure)) do
      local family, ps = {}, {}
      for first = 1, #solvers <= MOST_FULLY_PAIRED and #solvers or 1 do
        for second = first + 1, #solvers do
          local cells = duel(sample.scores[solvers[first]], sample.scores[solvers[second]])
          family[#family + 1] = { sample.name, measure.title, solvers[first], solvers[second], table.unpack(cells) }
          ps[#family] = cells[4]
        end
      end
      local adjusted = statistics.holm(ps)
      for index, row in ipairs(family) do
        row[#row + 1], rows[#rows + 1] = adjusted[index], row
      end
    end
  end
  return {
    name = "significance",
    title = "Paired tests",
    note = "Wilcoxon's signed-rank test, two-sided, and p with Holm's correction for the pairs of solvers. "
      .. "An instance counts once, with its median over the seeds. A run with no answer loses to any other.",
    header = { "paired over", "measure", "A", "B", "A better", "B better", "ties", "p", "corrected p" },
    rows = rows,
    texts = 4,
  }
end

---@param row searchlab.RunRow
---@return number
local function claim_of(row) return row.cost or row.value or math.huge end

---@param a number
---@param b number
---@return boolean
local function differ(a, b) return a ~= b and math.abs(a - b) > 1e-9 * math.min(math.abs(a), math.abs(b)) end

---@param study searchlab.Study
---@return searchlab.Table
local function disagreements(study)
  local rows = {}
  for _, case in ipairs(study.cases) do
    local best, answers = {}, {}
    for _, solver in ipairs(study.solvers) do
      for _, row in ipairs(not study.alters_problem[solver] and case.rows[solver] or {}) do
        if row.optimal or row.cost then answers[#answers + 1] = row end
        local rival = best[row.seed]
        local is_cheaper = row.cost and rival and row.cost < claim_of(rival)
        if (row.optimal or row.cost) and not rival or is_cheaper then best[row.seed] = row end
      end
    end
    for _, row in ipairs(answers) do
      local rival = best[row.seed]
      if row.optimal and differ(claim_of(row), claim_of(rival)) then
        rows[#rows + 1] = { case.name, row.solver, rival.solver, row.seed, claim_of(row), claim_of(rival) }
      end
    end
  end
  return {
    name = "disagreements",
    title = "Optimal solvers disagree",
    note = "Each of these solvers claimed the optimum, yet another found a different one. "
      .. "A heuristic that overestimates is the usual cause, and searchlab check finds it.",
    header = { "instance", "solver", "other solver", "seed", "its result", "the other's" },
    rows = rows,
    texts = 3,
    is_summary = true,
    is_alarm = true,
  }
end

---@param study searchlab.Study
---@return searchlab.Table
local function failures(study)
  local rows, by_message = {}, {}
  for _, case in ipairs(study.cases) do
    for _, solver in ipairs(study.solvers) do
      for _, row in ipairs(case.rows[solver] or {}) do
        if row.error and not by_message[row.error] then
          by_message[row.error] = { row.error, case.name, solver, 0 }
          rows[#rows + 1] = by_message[row.error]
        end
        if row.error then by_message[row.error][4] = by_message[row.error][4] + 1 end
      end
    end
  end
  return {
    name = "errors",
    title = "Errors",
    note = "Each message, with the first run that gave it.",
    header = { "message", "instance", "solver", "runs" },
    rows = rows,
    texts = 3,
    is_summary = true,
    is_alarm = true,
  }
end

---@param study searchlab.Study
---@return searchlab.Table[] # some of which may have no rows
function tables.of(study)
  local all = { disagreements(study), failures(study) }
  add_summaries(study, all)
  all[#all + 1] = significance(study)
  all[#all + 1] = medians(study)
  return all
end

local RUN_FIELDS = {}
for field in
  ([[problem instance group solver solver_group seed status limit cost value fitness expanded generated evaluations
  search_seconds setup_seconds memory_mb engine error run_id]]):gmatch "%S+"
do
  RUN_FIELDS[#RUN_FIELDS + 1] = field
end

---@param rows searchlab.Rows
---@return { header: string[], rows: any[][] }
function tables.of_runs(rows)
  local all = {}
  for index, row in ipairs(rows) do
    local cells = {}
    for column, field in ipairs(RUN_FIELDS) do
      cells[column] = row[field] or false
    end
    all[index] = cells
  end
  return { header = RUN_FIELDS, rows = all }
end

return tables
