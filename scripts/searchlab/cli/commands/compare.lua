-- searchlab compare
local algorithms = require "searchlab.algorithms"
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local options = require "searchlab.options"
local ordered = require "searchlab.ordered"
local plan = require "searchlab.plan"
local problems = require "searchlab.problem"
local progress = require "searchlab.cli.progress"
local report = require "searchlab.cli.report"
local script = require "searchlab.cli.script"
local solve = require "searchlab.solve"

local DEFAULT_SECONDS, DEFAULT_EVALUATIONS = 10, 100000
local USUAL = {
  problem = { "bfs", "ucs", "greedy", "astar", "idastar" },
  reduction = { "bfs", "dfs", "aostar" },
  game = { "minimax", "alphabeta", "pvs", "mcts" },
  optimization = { "genetic", "annealing", "hill_climbing", "differential_evolution" },
}

local PAIRS = { reduction = "dfs,aostar", game = "minimax,alphabeta", optimization = "genetic,annealing" }
local MOST_VIEWED = 3

---Those that were named; or else the usual ones and any that the script registered, as far as they can be used.
---@param problem searchlab.Problem
---@param named string[]
---@param shared searchlab.Options
---@return string[]
local function choose_algorithms(problem, named, shared)
  local kind = problems.kind(problem)
  if named[1] and named[1] ~= "all" then return named end
  local candidates, usable = named[1] and {} or { table.unpack(USUAL[kind]) }, {}
  for name, algorithm in ordered.pairs(algorithms[kind]) do
    if named[1] or algorithm.solver then table.insert(candidates, name) end
  end
  for _, name in ipairs(candidates) do
    if name == "bfs" or not plan.obstacle(problem, name, shared) then table.insert(usable, name) end
  end
  return usable
end

---@param problem searchlab.Problem
---@param named string[]
---@return (string|false)[] # false where there is none
local function choose_heuristics(problem, named)
  if named[1] then return named end
  local names = ordered.keys(problem.heuristics or {})
  if type(problem.heuristic) == "function" then table.insert(names, 1, "default") end
  return names[1] and names or { false }
end

---A page has room for few runs, so by default it gets a blind one and an informed one, or the like.
---@param problem searchlab.Problem
---@param arguments table
local function narrow_for_viewing(problem, arguments)
  local is_informed = problem.heuristic or problem.heuristics
  local pair = PAIRS[problems.kind(problem)] or is_informed and "bfs,astar" or "dfs,ucs"
  arguments.algorithm[1] = arguments.algorithm[1] or script.split(arguments.heuristic)[2] and "astar" or pair
  arguments.heuristic[1] = arguments.heuristic[1]
    or type(problem.heuristic) == "string" and problem.heuristic
    or choose_heuristics(problem, {})[1]
    or nil
end

---The options of each run. One that only some of the algorithms take goes to those.
---@param problem searchlab.Problem
---@param arguments table
---@param shared searchlab.Options
---@return searchlab.Options[]
local function plan_runs(problem, arguments, shared)
  local known, runs, is_used = algorithms[problems.kind(problem)], {}, {}
  local heuristics = choose_heuristics(problem, script.split(arguments.heuristic))
  for _, name in ipairs(choose_algorithms(problem, script.split(arguments.algorithm), shared)) do
    local takes = known[name] and known[name].takes or {}
    for _, heuristic in ipairs(takes.heuristic and heuristics or { false }) do
      local run = { algorithm = name, heuristic = heuristic or nil }
      for option, value in pairs(shared) do
        if options.is_taken(option, takes) then
          run[option], is_used[option] = value, true
        end
      end
      plan.solve(problem, run) -- so that a mistake shows before any time is spent
      table.insert(runs, run)
    end
  end
  for option in ordered.pairs(shared) do
    if not is_used[option] then errors.raise("none of these algorithms has a use for option '%s'", option) end
  end
  return runs
end

---@param results table[]
---@return string
local function describe(results)
  local rows =
    { { "algorithm", "heuristic", "result", "cost", "expanded", "generated", "reopened", "MiB", "seconds", "b*" } }
  for index, result in ipairs(results) do
    rows[index + 1] = {
      result.algorithm,
      result.heuristic or "-",
      result.limit and "limit: " .. result.limit or result.status,
      result.cost and format.number(result.cost) or "-",
      format.count(result.expanded),
      format.count(result.generated),
      result.reopened and format.count(result.reopened) or "-",
      ("%.1f"):format(result.memory_mb),
      ("%.3f"):format(result.seconds - result.setup_seconds),
      result.branching_factor and ("%.2f"):format(result.branching_factor) or "-",
    }
  end
  return report.columns(rows, "", 4) .. "\nThe seconds leave out compiling. b* is the effective branching factor.\n"
end

---@param results table[]
---@return string
local function describe_games(results)
  local rows = { { "algorithm", "heuristic", "result", "move", "value", "depth", "generated", "MiB", "seconds" } }
  for index, result in ipairs(results) do
    rows[index + 1] = {
      result.algorithm,
      result.heuristic or "-",
      result.limit and "limit: " .. result.limit or result.exact and "exact" or "estimate",
      result.move or "-",
      result.value and format.number(result.value) or "-",
      tostring(result.depth or "-"),
      format.count(result.generated),
      ("%.1f"):format(result.memory_mb),
      ("%.3f"):format(result.seconds - result.setup_seconds),
    }
  end
  return report.columns(rows, "", 5) .. "\nThe seconds leave out compiling.\n"
end

---@param results table[]
---@return string
local function describe_optimizations(results)
  local rows = { { "algorithm", "result", "fitness", "evaluations", "MiB", "seconds" } }
  for index, result in ipairs(results) do
    rows[index + 1] = {
      result.algorithm,
      result.limit and "limit: " .. result.limit or result.status,
      result.fitness and format.fitness(result.fitness) or "-",
      format.count(result.evaluations),
      ("%.1f"):format(result.memory_mb),
      ("%.3f"):format(result.seconds - result.setup_seconds),
    }
  end
  return report.columns(rows, "", 3) .. "\nThe seconds leave out compiling.\n"
end

local DESCRIBERS =
  { problem = describe, reduction = describe, game = describe_games, optimization = describe_optimizations }

---@type searchlab.Command
return {
  summary = "Run several algorithms and heuristics on one problem, side by side.",

  describe = function(parser)
    parser:description "Runs each algorithm with each heuristic, for at most 10 seconds each unless told otherwise."
    parser:epilog "Example: searchlab compare tiles -a astar,idastar --heuristic manhattan,linear_conflict"
    parser
      :option(
        "-a --algorithm",
        "Names with commas, or all. By default bfs, ucs, greedy, astar and idastar; all, for a game or an optimization."
      )
      :count "*"
    parser:option("--heuristic", "Names with commas. By default all that the problem has."):count "*"
    script.describe(
      parser,
      function(option)
        return script.is_for_solving(option) and option.name ~= "algorithm" and option.name ~= "heuristic"
      end
    )
    parser:option("--view", "Write a page that plays two or three of the runs side by side."):argname "<file.html>"
    script.describe_watch(parser)
  end,

  run = function(arguments, host)
    local problem, shared, output = script.open(arguments, host)
    if problem.genome and not (shared.max_seconds or shared.generations) then
      shared.max_evaluations = shared.max_evaluations or DEFAULT_EVALUATIONS
    end
    shared.max_seconds = shared.max_seconds or DEFAULT_SECONDS
    local view = arguments.view and require "searchlab.cli.view"
    if view then
      view.check_paths(arguments)
      narrow_for_viewing(problem, arguments)
    end
    local runs, results, scenes, figures, is_interrupted = plan_runs(problem, arguments, shared), {}, {}, {}, false
    if view and #runs > MOST_VIEWED then
      errors.raise("--view has room for %d runs, not %d; name fewer, as in -a bfs,astar", MOST_VIEWED, #runs)
    end
    for index, run in ipairs(runs) do
      local result, scene = progress.run(view and view.run or solve.run, plan.solve(problem, run), host)
      result.heuristic, results[index], scenes[index] = run.heuristic, result, scene
      report.add_watched(result, table.concat({ run.algorithm, run.heuristic }, " ") .. ": ", figures)
      result.actions, result.states, result.closest, result.tree = nil, nil, nil, nil
      is_interrupted = result.limit == "interrupt"
      if is_interrupted then break end
    end
    if arguments.json then
      require("searchlab.json").write(output, { runs = results })
    else
      output:write(DESCRIBERS[problems.kind(problem)](results))
    end
    if view then view.write(arguments, scenes) end
    return is_interrupted and 1 or 0, figures
  end,
}
