-- The plots of a report, as series of points.
local statistics = require "searchlab.report.statistics"
local studies = require "searchlab.report.study"
local tables = require "searchlab.report.tables"

---@class searchlab.Plot
---@field name string of its file
---@field caption string
---@field x string the title of that axis
---@field y string
---@field logs string the axes that have a scale of logs
---@field series { name: string, points: number[][] }[]
---@field style "steps"|"lines"|"linespoints"|"points"
---@field square? [number, number] the range of both axes, which then have a diagonal
---@field ticks? string[] names for 1, 2, ... on x
---@field svg? string

local plots = {}

local MOST_LINE_POINTS, MOST_SCATTERS, MOST_CURVES, MOST_GROUPS = 300, 8, 12, 30
local SCATTER_CELLS, CURVE_POINTS, WIDE_RANGE = 150, 60, 50

---@param study searchlab.Study
---@param measure searchlab.Measure
---@return searchlab.Plot
local function cactus(study, measure)
  local series = {}
  for index, solver in ipairs(study.solvers) do
    local values, points = {}, {}
    for _, case in ipairs(study.cases) do
      for _, row in ipairs(case.rows[solver] or {}) do
        if row.status == "solved" then values[#values + 1] = math.max(row[measure.field] or 0, measure.floor) end
      end
    end
    table.sort(values)
    local stride = #values // MOST_LINE_POINTS + 1
    for count, value in ipairs(values) do
      if (count - 1) % stride == 0 or count == #values then points[#points + 1] = { count, value } end
    end
    series[index] = { name = solver, points = points }
  end
  return {
    name = "cactus_" .. measure.title,
    caption = ("Runs solved within so many %s. Lower and further right is better."):format(measure.noun),
    x = "runs solved",
    y = measure.title,
    logs = "y",
    series = series,
    style = #study.cases < 3 and not study.has_seeds and "linespoints" or "lines",
  }
end

---@param study searchlab.Study
---@param measure searchlab.Measure
---@param position integer of the solver that is set against the first
---@return searchlab.Plot?
local function scatter(study, measure, position)
  local first, second, all, low, high = study.solvers[1], study.solvers[position], {}, math.huge, 0
  local function place(case, row)
    local value = math.max(studies.value(case, row, measure), measure.floor or -math.huge)
    if math.abs(value) == math.huge then return math.huge end
    low, high = math.min(low, value), math.max(high, value)
    return value
  end
  for _, case in ipairs(study.cases) do
    local by_seed = {}
    for _, row in ipairs(case.rows[first] or {}) do
      by_seed[row.seed] = row
    end
    for _, row in ipairs(case.rows[second] or {}) do
      if by_seed[row.seed] then all[#all + 1] = { place(case, by_seed[row.seed]), place(case, row) } end
    end
  end
  if low <= 0 or low > high then return nil end
  local margin = math.max(high / low, 1.01) ^ 0.08
  low, high = low / margin, high * margin
  local points, is_drawn, scale = {}, {}, SCATTER_CELLS / math.log(high / low)
  for _, point in ipairs(all) do
    local x, y = math.min(point[1], high), math.min(point[2], high)
    local cell = math.floor(math.log(x / low) * scale) * (SCATTER_CELLS + 1) + math.floor(math.log(y / low) * scale)
    if not is_drawn[cell] then points[#points + 1] = { x, y } end
    is_drawn[cell] = true
  end
  return {
    name = ("scatter_%s_%d"):format(measure.title, position),
    caption = ("Each run's %s under two solvers. One with no answer is on the far edge."):format(measure.noun),
    x = first,
    y = second,
    logs = "xy",
    series = { { name = "", points = points } },
    style = "points",
    square = { low, high },
  }
end

---@param series { points: number[][] }[]
---@return string # "y" if the values are all above 0 and far apart
local function logs_for(series)
  local low, high = math.huge, -math.huge
  for _, one in ipairs(series) do
    for _, point in ipairs(one.points) do
      low, high = math.min(low, point[2]), math.max(high, point[2])
    end
  end
  return low > 0 and high > WIDE_RANGE * low and "y" or ""
end

---@param study searchlab.Study
---@param measure searchlab.Measure
---@return searchlab.Plot
local function by_group(study, measure)
  local series, ticks = {}, {}
  for index, solver in ipairs(study.solvers) do
    series[index] = { name = solver, points = {} }
  end
  for position, group in ipairs(study.groups) do
    local common = studies.common(study, group.cases)
    ticks[position] = group.name
    for index, solver in ipairs(common[1] and study.solvers or {}) do
      table.insert(series[index].points, { position, statistics.mean(tables.means_of(common, solver, measure)) })
    end
  end
  return {
    name = "groups_" .. measure.title,
    caption = ("Mean %s in each group, over the instances that every solver solved."):format(measure.noun),
    x = "group",
    y = measure.title,
    logs = logs_for(series),
    series = series,
    style = "linespoints",
    ticks = ticks,
  }
end

---The median of the seeds' best so far, from when all have one until the last has stopped.
---@param rows searchlab.RunRow[]
---@return number[][]
local function median_curve(rows)
  local curves, reached, first, last, points = {}, {}, 1, 1, {}
  for _, row in ipairs(rows) do
    local curve = row.curve
    if curve and curve[1] then
      curves[#curves + 1], reached[#curves + 1] = curve, 1
      first, last = math.max(first, curve[1][1]), math.max(last, curve[#curve][1])
    end
  end
  for step = 0, curves[1] and CURVE_POINTS or -1 do
    local evaluations, bests = math.floor(first * (last / first) ^ (step / CURVE_POINTS) + 0.5), {}
    for index, curve in ipairs(curves) do
      while curve[reached[index] + 1] and curve[reached[index] + 1][1] <= evaluations do
        reached[index] = reached[index] + 1
      end
      bests[#bests + 1] = tonumber(curve[reached[index]][2])
    end
    if bests[1] then points[#points + 1] = { evaluations, statistics.median(bests) } end
  end
  return points
end

---@param study searchlab.Study
---@param position integer of the instance
---@return searchlab.Plot
local function convergence(study, position)
  local case, series = study.cases[position], {}
  for index, solver in ipairs(study.solvers) do
    series[index] = { name = solver, points = median_curve(case.rows[solver] or {}) }
  end
  return {
    name = "convergence_" .. position,
    caption = ("The best fitness so far on %s: the median over the seeds."):format(case.name),
    x = "evaluations",
    y = "fitness",
    logs = "x" .. logs_for(series),
    series = series,
    style = "steps",
  }
end

---@param study searchlab.Study
---@return searchlab.Plot[]
function plots.of(study)
  local all, is_optimizing = {}, study.name == "optimizations"
  local function add(plot)
    for _, series in ipairs(plot and plot.series or {}) do
      if series.points[1] then return table.insert(all, plot) end
    end
  end
  for position = 1, is_optimizing and math.min(#study.cases, MOST_CURVES) or 0 do
    add(convergence(study, position))
  end
  if study.groups[3] and #study.groups <= MOST_GROUPS and not is_optimizing then
    add(by_group(study, study.effort))
  end
  if study.has_target or not is_optimizing then -- or else every run is solved, at the end of its budget
    add(cactus(study, study.effort))
    add(cactus(study, studies.SECONDS))
  end
  for position = 2, math.min(#study.solvers, MOST_SCATTERS + 1) do
    add(
      is_optimizing and study.quality and scatter(study, study.quality, position)
        or scatter(study, study.effort, position)
    )
  end
  return all
end

return plots
