-- searchlab solve
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local games = require "searchlab.games"
local plan = require "searchlab.plan"
local problems = require "searchlab.problem"
local progress = require "searchlab.cli.progress"
local report = require "searchlab.cli.report"
local script = require "searchlab.cli.script"
local solve = require "searchlab.solve"

local DEEPEST_JSON = 10000
local MOST_STEPS_UNSHARED = 10000
local COUNTERS = {
  "expanded",
  "generated",
  "reopened",
  "stored",
  "max_open",
  "evaluations",
  "iterations",
  "generations",
  "restarts",
}

---A subtree that is shared is drawn the first time only.
---@param problem searchlab.Problem
---@param root searchlab.Tree
---@return string
local function drawn_tree(problem, root)
  local lines, is_drawn = {}, {}
  require("searchlab.tree").walk(
    root,
    report.with_branches(function(node, branches)
      local is_repeat = node.parts and is_drawn[node]
      local note = node.parts
        and ("  (cost %s%s)"):format(format.number(node.cost), is_repeat and ", as above" or "")
      lines[#lines + 1] = branches .. report.on_one_line(problems.show(problem, node.state)) .. (note or "") .. "\n"
      is_drawn[node] = true
      return not is_repeat
    end)
  )
  return table.concat(lines)
end

---JSON cannot share, so in a large tree a subtree that has occurred before is only marked as `repeated`.
---@param result searchlab.Result
---@return table
local function tree_for_json(result)
  local copies, is_written, is_large = {}, {}, #result.steps > MOST_STEPS_UNSHARED
  require("searchlab.tree").walk(result.tree, function(node, depth)
    if depth > DEEPEST_JSON then
      errors.raise("the tree is more than %d deep, too deep for --json", DEEPEST_JSON)
    end
    local is_repeat = is_large and node.parts and is_written[node] or nil
    copies[depth] = {
      state = node.state,
      cost = node.cost,
      parts = not is_repeat and node.parts and {} or nil,
      repeated = is_repeat,
    }
    if depth > 0 then table.insert(copies[depth - 1].parts, copies[depth]) end
    is_written[node] = true
    return not is_repeat
  end)
  return copies[0]
end

---@param problem searchlab.Problem
---@param result searchlab.Result
---@return string
local function solution(problem, result)
  local closest = result.closest
  if result.tree then return drawn_tree(problem, result.tree) .. "\n" end
  if result.value then
    local line = result.moves[1] and "The line expected: " .. table.concat(result.moves, ", ") .. "\n" or ""
    return problems.show(problem, result.states[1]):gsub("\n$", "") .. "\n\n" .. line
  end
  if result.states then return report.path(problem, result) .. "\n" end
  if not (closest and closest.moves[1]) then return "" end
  local caption = ("The closest state, %s from the start:"):format(report.count(#closest.moves, "move"))
  return report.film { { caption = caption, picture = problems.show(problem, closest.states[#closest.states]) } }
    .. "\n"
end

---@param problem searchlab.Problem
---@param result searchlab.Result
---@return string
local function verdict(problem, result)
  if games.is_game(problem) then
    if not result.value then return report.stop(result) .. ", with no move yet." end
    return (result.limit and report.stop(result) .. ". " or "") .. report.advice(result)
  end
  local size = result.steps and report.count(#result.steps, "step")
    or result.moves and report.count(#result.moves, "move")
  local found = size and ("%s, at a cost of %s."):format(size, format.number(result.cost))
  if result.status == "solved" then return "Solved in " .. found end
  if result.status == "unsolvable" then
    return problem.reduce and "Unsolvable: no way to split it leads to primitive problems alone."
      or "Unsolvable: no sequence of moves reaches a goal."
  end
  local bound = result.lower_bound
    and (" Any solution costs at least %s."):format(format.number(result.lower_bound))
  if not result.limit then
    return ("Failed: %s gave up, though there may be a solution.%s"):format(result.algorithm, bound or "")
  end
  return report.stop(result)
    .. (found and ". The best so far has " .. found or ", with no solution yet.")
    .. (bound or "")
end

---@param result searchlab.Result
---@return string
local function figures(result)
  local rows = { { "algorithm", result.algorithm } }
  if result.h_start then table.insert(rows, { "h at start", format.number(result.h_start) }) end
  for _, name in ipairs(COUNTERS) do
    if result[name] then table.insert(rows, { (name:gsub("_", " ")), format.count(result[name]) }) end
  end
  local costs = {}
  for index, improvement in ipairs(result.improvements or {}) do
    costs[index] = format.number(improvement.cost)
  end
  if costs[1] then table.insert(rows, { "improvements", table.concat(costs, ", ") }) end
  return report.figures(result, rows)
end

---@type searchlab.Command
return {
  summary = "Find a path to a goal, the best move in a game or the fittest genome, and show it.",

  describe = function(parser)
    parser:description "Finds a path, a move or a genome. Ctrl-C stops it with the result so far."
    parser:epilog 'Example: searchlab solve tiles start="8 6 7 2 5 4 3 0 1" goal="1 2 3 4 5 6 7 8 0" -a idastar'
    script.describe(parser, script.is_for_solving)
    parser:flag(
      "--trace",
      "Show each step: the node, its children, OPEN and CLOSED. "
        .. "For a game, show the tree; for an optimization, the generations."
    )
    parser:option("--view", "Write a page that plays the search."):argname "<file.html>"
    parser:option("--dot", "Write the search's tree for Graphviz."):argname "<file.dot>"
    script.describe_watch(parser)
  end,

  run = function(arguments, host)
    local problem, options, output = script.open(arguments, host)
    local function run_traced(job)
      local trace, steps = require "searchlab.cli.trace", {}
      local ok, result = xpcall(trace.run, errors.locate, job, steps)
      if not arguments.json and (ok or steps[1]) then
        output:write(trace.describe(problem, steps, ok and result.expanded or 0), "\n")
      end
      if not ok then error(result, 0) end
      return result, steps
    end
    local function run_traced_game(job)
      local game_trace = require "searchlab.cli.game_trace"
      local result, root = game_trace.run(job)
      if root and not arguments.json then output:write(game_trace.describe(root), "\n") end
      return result, root
    end
    local run = (not arguments.trace or problem.genome) and solve.run
      or games.is_game(problem) and run_traced_game
      or run_traced
    local view = (arguments.view or arguments.dot) and require "searchlab.cli.view"
    if view and run ~= solve.run then
      errors.raise "--trace shows the same as --view and --dot; give one or the other"
    end
    if arguments.dot and problem.genome then
      errors.raise "an optimization has no tree for --dot; --view plots it"
    end
    if view then view.check_paths(arguments) end
    if run == run_traced_game then options.algorithm = options.algorithm or "alphabeta" end
    local result, recording = progress.run(view and view.run or run, plan.solve(problem, options), host)
    if arguments.json then
      result.trace, result.tree = not view and recording or nil, result.tree and tree_for_json(result)
      require("searchlab.json").write(output, result)
    elseif problem.genome then
      local optimum = require "searchlab.cli.optimum"
      output:write(
        arguments.trace and optimum.trace(result.history) or "",
        optimum.describe(problem, result),
        figures(result)
      )
    else
      output:write(solution(problem, result), verdict(problem, result), "\n", figures(result))
    end
    if view then view.write(arguments, { recording }) end
    return result.status == "solved" and 0 or 1, report.add_watched(result, "", {})
  end,
}
