-- searchlab list
local algorithms = require "searchlab.algorithms"
local format = require "searchlab.format"
local loader = require "searchlab.loader"
local ordered = require "searchlab.ordered"
local report = require "searchlab.cli.report"

---@return { problems: table[], algorithms: table[] }
local function catalogue()
  local listed = { problems = {}, algorithms = {} }
  for name, source in ordered.pairs(loader.bundled()) do
    local problem, params = loader.run(name)
    local heuristics = ordered.keys(problem.heuristics or {})
    table.insert(
      listed.problems,
      { name = name, summary = source:match "^%-%- ([^\n]*)", params = params, heuristics = heuristics }
    )
  end
  for kind, known in ordered.pairs(algorithms) do
    for name, algorithm in ordered.pairs(known) do
      local entry =
        { name = name, kind = kind, summary = algorithm.summary, options = ordered.keys(algorithm.takes) }
      table.insert(listed.algorithms, entry)
    end
  end
  return listed
end

---@param listed { problems: table[], algorithms: table[] }
---@return string
local function describe(listed)
  local problem_rows, algorithm_rows = {}, {}
  for _, problem in ipairs(listed.problems) do
    table.insert(problem_rows, { problem.name, problem.summary })
    for name, default in ordered.pairs(problem.params) do
      table.insert(problem_rows, { "", ("  %s=%s"):format(name, format.value(default)) })
    end
    if problem.heuristics[1] then
      table.insert(problem_rows, { "", "  heuristics: " .. table.concat(problem.heuristics, ", ") })
    end
  end
  for index, algorithm in ipairs(listed.algorithms) do
    algorithm_rows[index] = {
      algorithm.name .. (algorithm.kind ~= "problem" and (" (%ss)"):format(algorithm.kind) or ""),
      algorithm.summary,
    }
  end
  return ("Problems\n%s\nAlgorithms\n%s"):format(
    report.columns(problem_rows, "  "),
    report.columns(algorithm_rows, "  ")
  )
end

---@type searchlab.Command
return {
  summary = "List the bundled problems, their params, and the algorithms.",

  describe = function(parser)
    parser:description "Lists the bundled problems, with the defaults of their params, and the algorithms."
    parser:flag("--json", "Print one JSON object.")
  end,

  run = function(arguments)
    if arguments.json then
      require("searchlab.json").write(io.stdout, catalogue())
    else
      io.stdout:write(describe(catalogue()))
    end
    return 0
  end,
}
