-- The text that the commands print of an optimization's result.
local format = require "searchlab.format"
local problems = require "searchlab.problem"
local report = require "searchlab.cli.report"

local optimum = {}

local MOST_ROWS = 200

local ENDINGS = {
  target = "It meets the target.",
  stall = "The run had stalled.",
}

---@param optimization searchlab.Problem
---@param result searchlab.Result
---@return string
function optimum.describe(optimization, result)
  if result.best == nil then return report.stop(result) .. ", with nothing scored yet.\n" end
  local found = ("The best fitness%s is %s."):format(
    result.limit and " so far" or "",
    format.fitness(result.fitness)
  )
  local ending = result.status == "failed" and "It misses the target." or ENDINGS[result.stopped_by]
  local verdict = result.limit and report.stop(result) .. ". " .. found or found .. (ending and " " .. ending or "")
  return ("%s\n\n%s\n"):format(problems.show(optimization, result.best):gsub("\n$", ""), verdict)
end

---@param history searchlab.Generation[]
---@return string # a table of it, thinned if it is long
function optimum.trace(history)
  local columns, last = { "generation", "evaluations", "best_ever", "best", "mean" }, history[#history] or {}
  columns[#columns + 1] = last.mutation_rate and "mutation_rate" or last.temperature and "temperature" or nil
  local rows, stride = { {} }, #history // MOST_ROWS + 1
  for column, name in ipairs(columns) do
    rows[1][column] = name:gsub("_", " ")
  end
  for index, generation in ipairs(history) do
    local row = {}
    for column, name in ipairs(columns) do
      row[column] = generation[name] and format.fitness(generation[name]) or "-"
    end
    if (index - 1) % stride == 0 or generation == last then rows[#rows + 1] = row end
  end
  return report.columns(rows, "", 1) .. "\n"
end

return optimum
