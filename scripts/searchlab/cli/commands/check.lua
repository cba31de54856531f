-- searchlab check
local format = require "searchlab.format"
local ordered = require "searchlab.ordered"
local problems = require "searchlab.problem"
local progress = require "searchlab.cli.progress"
local report = require "searchlab.cli.report"
local script = require "searchlab.cli.script"

local MOST_FRAMES, MOST_BANDS = 12, 40

---@param verdict boolean?
---@return string
local function word_for(verdict) return verdict and "yes" or verdict == false and "NO" or "not refuted" end

---@param problem searchlab.Problem
---@param subject string
---@param example searchlab.Counterexample
---@return string
local function draw(problem, subject, example)
  local frames = {}
  for index, state in ipairs(example.states or { example.state, example.other }) do
    local move = example.moves and example.moves[index - 1]
    local caption = move and ("%d. %s"):format(index - 1, move) or index == 1 and "this state" or "and this"
    if index <= MOST_FRAMES then frames[index] = { caption = caption, picture = problems.show(problem, state) } end
  end
  local rest = example.moves and example.moves[MOST_FRAMES]
  rest = rest and ("and then: %s\n"):format(table.concat(example.moves, ", ", MOST_FRAMES))
  return ("%s: %s.\n\n%s%s\n"):format(subject, example.message, report.film(frames), rest or "")
end

---@param checked searchlab.Checked
---@return string
local function by_distance(checked)
  local rows, names = { { "true cost", "states" } }, ordered.keys(checked.heuristics)
  local bands = names[1] and checked.heuristics[names[1]].by_distance or {}
  table.move(names, 1, #names, 3, rows[1])
  for index = 1, #bands, #bands // MOST_BANDS + 1 do
    local row =
      { format.number(tonumber(("%.4g"):format(bands[index].cost)) or 0), format.count(bands[index].states) }
    for column, name in ipairs(names) do
      row[column + 2] = ("%.2f"):format(checked.heuristics[name].by_distance[index].share)
    end
    rows[#rows + 1] = row
  end
  return rows[2] and "The mean of h over the true cost:\n" .. report.columns(rows, "", 1) .. "\n" or ""
end

---@param problem searchlab.Problem
---@param checked searchlab.Checked
---@return string
local function describe(problem, checked)
  local rows, claims, pictures =
    { { "heuristic", "admissible", "consistent", "informedness", "dominates" } }, {}, {}
  for name, verdict in ordered.pairs(checked.heuristics) do
    local dominated = verdict.dominates and table.concat(verdict.dominates, ", ") or "not known"
    local informedness = verdict.informedness and ("%.3f"):format(verdict.informedness) or "-"
    rows[#rows + 1] = { name, word_for(verdict.admissible), word_for(verdict.consistent), informedness, dominated }
    for _, example in ipairs(verdict.counterexamples) do
      pictures[#pictures + 1] = draw(problem, ("%s is not %s"):format(name, example.property), example)
    end
  end
  for _, claim in ipairs { "reversible", "predecessors", "canonical" } do
    local is_tested = problem[claim] and (checked[claim] ~= nil or not checked.limit)
    if is_tested then claims[#claims + 1] = { claim .. " is right", word_for(checked[claim]) } end
  end
  for _, example in ipairs(checked.counterexamples) do
    pictures[#pictures + 1] = draw(problem, example.property .. " is wrong", example)
  end
  local states = report.count(checked.states, "state")
  local scope = checked.limit and report.stop(checked --[[@as searchlab.Run]]) .. ", before all was checked."
    or checked.complete and ("Checked on all %s that can be reached."):format(states)
    or ("The space is too big to check in full. These are tests on a sample of %s, and no proof."):format(states)
  return table.concat {
    by_distance(checked),
    table.concat(pictures),
    rows[2] and report.columns(rows) .. "\n" or "",
    claims[1] and report.columns(claims) .. "\n" or "",
    scope,
    (rows[2] or claims[1]) and "\n" or " There is no heuristic or claim to check.\n",
  }
end

---@param checked searchlab.Checked
---@return searchlab.Figures
local function figures_of(checked)
  local figures = { { "states", checked.states } }
  for name, verdict in ordered.pairs(checked.heuristics) do
    table.insert(figures, { name .. ": admissible", word_for(verdict.admissible) })
    table.insert(figures, { name .. ": consistent", word_for(verdict.consistent) })
    table.insert(figures, { name .. ": informedness", verdict.informedness or "-" })
  end
  return figures
end

---@type searchlab.Command
return {
  summary = "Prove or refute that the heuristics are admissible and consistent, and say how informed they are.",

  describe = function(parser)
    parser:description "Holds the heuristics, reversible, predecessors and canonical against every state's true cost."
    parser:epilog "Example: searchlab check tiles --heuristic misplaced,manhattan"
    parser:option("--heuristic", "Names with commas. By default all that the problem has."):count "*"
    script.describe(
      parser,
      function(option) return option.name == "max_states" or option.is_common and option.name ~= "algorithm" end
    )
    script.describe_watch(parser)
  end,

  run = function(arguments, host)
    local check = require "searchlab.analysis.check"
    local problem, options, output = script.open(arguments, host)
    local names = script.split(arguments.heuristic)
    local given = require("searchlab.options").merge(options, { heuristics = names[1] and names })
    local checked = progress.run(check.run, check.plan(problem, given), host)
    if arguments.json then
      require("searchlab.json").write(output, checked)
    else
      output:write(describe(problem, checked))
    end
    return checked.status == "solved" and 0 or 1, figures_of(checked)
  end,
}
