-- searchlab explore
local format = require "searchlab.format"
local problems = require "searchlab.problem"
local progress = require "searchlab.cli.progress"
local report = require "searchlab.cli.report"
local script = require "searchlab.cli.script"
local solve = require "searchlab.solve"

local LONGEST_BAR = 40
local MOST_ROWS = 100

---Each depth with its number of states. In a very deep space a row stands for several depths.
---@param layers integer[]
---@return string
local function histogram(layers)
  local span, counts, largest = (#layers + MOST_ROWS - 1) // MOST_ROWS, {}, 1
  for depth, size in ipairs(layers) do
    local row = (depth - 1) // span + 1
    counts[row] = (counts[row] or 0) + size
    largest = math.max(largest, counts[row])
  end
  local rows, digits = { { "depth", "states" } }, math.max(#format.count(largest), #"states")
  for row, count in ipairs(counts) do
    local first, last = (row - 1) * span, math.min(row * span, #layers) - 1
    local bar = ("#"):rep(math.ceil(count / largest * LONGEST_BAR))
    rows[row + 1] =
      { first .. (last > first and "-" .. last or ""), ("%" .. digits .. "s"):format(format.count(count)), bar }
  end
  return report.columns(rows)
end

---@param problem searchlab.Problem
---@param hardest { cost: number, count: integer, states: any[] }?
---@return string
local function hardest_starts(problem, hardest)
  if not hardest then return "" end
  local frames = {}
  for index, state in ipairs(hardest.states) do
    frames[index] = { caption = index .. ".", picture = problems.show(problem, state) }
  end
  local heading = "The hardest starts, at a cost of %s from a goal (%s):\n%s\n"
  return heading:format(format.number(hardest.cost), report.count(hardest.count, "state"), report.film(frames))
end

---@param census searchlab.Census
---@param rows string[][] to add to
local function add_survey(census, rows)
  local solutions = census.optimal_solutions --[[@as number]]
  local count = math.type(solutions) == "integer" and format.count(solutions --[[@as integer]])
    or ("%.3g"):format(solutions)
  table.insert(rows, {
    "dead ends",
    ("%s, of which %s have no move"):format(format.count(census.dead_ends), format.count(census.stuck)),
  })
  table.insert(rows, {
    "optimal solutions",
    census.cost and ("%s, at a cost of %s"):format(count, format.number(census.cost)) or "none",
  })
end

---@param problem searchlab.Problem
---@param census searchlab.Census
---@return string
local function describe(problem, census)
  local farthest = census.farthest ~= nil
    and report.film { { caption = "A farthest state:", picture = problems.show(problem, census.farthest) } }
  local opening = census.limit and report.stop(census) .. " after"
    or census.complete and "The space has"
    or "Within --max-depth lie"
  local verdict = ("%s %s, up to %s from the start.\n"):format(
    opening,
    report.count(census.states, "state"),
    report.count(census.depth, "move")
  )
  local rows = { { "edges", format.count(census.edges) }, { "goals", format.count(census.goals) } }
  if census.dead_ends then add_survey(census, rows) end
  if census.complete and census.goals > 0 and not census.dead_ends and problems.kind(problem) ~= "game" then
    table.insert(rows, { "dead ends", "not counted; --survey true asks for them, and for the hardest starts" })
  end
  return ("%s\n%s%s%s%s"):format(
    histogram(census.layers),
    farthest and farthest .. "\n" or "",
    hardest_starts(problem, census.hardest),
    verdict,
    report.figures(census, rows)
  )
end

---@type searchlab.Command
return {
  summary = "Count every state that can be reached, by its distance from the start.",

  describe = function(parser)
    parser:description "Walks the whole space breadth-first, on through any goals, and counts what it finds."
    parser:epilog 'Example: searchlab explore tiles start="1 2 3 4 5 6 7 8 0"'
    script.describe(
      parser,
      function(option)
        return option.name == "max_depth"
          or option.name == "survey"
          or option.is_common and option.name ~= "algorithm"
      end
    )
    parser:option("--dot", "Write every state and move for Graphviz."):argname "<file.dot>"
  end,

  run = function(arguments, host)
    local problem, options, output = script.open(arguments, host)
    local view = arguments.dot and require "searchlab.cli.view"
    if view then view.check_paths(arguments) end
    local census = progress.run(solve.run_exploring, solve.plan_exploring(problem, options), host)
    if arguments.json then
      require("searchlab.json").write(output, census)
    else
      output:write(describe(problem, census))
    end
    if view and census.limit ~= "interrupt" then
      view.write(arguments, { require("searchlab.cli.view.paths").whole_space(problem, options, census) })
    end
    return census.limit and 1 or 0
  end,
}
