-- From a problem and the user's options to a job: which algorithm, with which settings, and whether they fit.
local Job = require "searchlab.job"
local algorithms = require "searchlab.algorithms"
local errors = require "searchlab.errors"
local games = require "searchlab.games"
local options = require "searchlab.options"
local ordered = require "searchlab.ordered"
local problems = require "searchlab.problem"
local runtime = require "searchlab.runtime"

local plan = {}

---@param problem searchlab.Problem
---@param chosen searchlab.Options
---@return boolean
local function has_heuristic(problem, chosen)
  return (chosen.heuristic or problem.heuristic or problem.heuristics and next(problem.heuristics)) ~= nil
end

---@param problem searchlab.Problem
---@param chosen searchlab.Options
---@return string
local function default_algorithm(problem, chosen)
  if problem.reduce then return "aostar" end
  if problem.genome then return "genetic" end
  if games.is_game(problem) then return "pvs" end
  if chosen.f then return "best_first" end
  return has_heuristic(problem, chosen) and "astar" or problems.has_costs(problem) and "ucs" or "bfs"
end

---Why an algorithm cannot be used on a problem, if it cannot.
---@param problem searchlab.Problem
---@param name string
---@param chosen searchlab.Options
---@return string?
function plan.obstacle(problem, name, chosen)
  if problem.genome then
    local is_numeric = problem.genome.kind == "reals" or problem.genome.kind == "integers"
    return name == "differential_evolution" and not is_numeric and name .. " needs a genome of reals or integers"
      or nil
  end
  if games.is_game(problem) then return nil end
  local goal = chosen.goal
  if goal == nil then goal = problem.primitive or problem.goals or problem.goal end
  if goal == nil then return "the problem has no 'goal'; add goal = a state, or a function of one" end
  if algorithms[problems.kind(problem)][name].needs_heuristic and not has_heuristic(problem, chosen) then
    return name .. " needs a heuristic; give the problem one, or use bfs or ucs"
  end
  if name ~= "bidirectional" then return nil end
  if type(goal) == "function" then
    return "bidirectional starts from the goal too, so that must be a state, not a function"
  end
  if not (problem.reversible or problem.predecessors) then
    return "bidirectional has to go backwards; give the problem reversible = true, or predecessors"
  end
end

---@param kind searchlab.Kind
---@param given any
---@param reject searchlab.Reject
---@return searchlab.Options
local function check_options(kind, given, reject)
  local known = algorithms[kind]
  local asked = type(given) == "table" and given.algorithm
  if asked and not known[asked] then
    for other_kind, others in ordered.pairs(algorithms) do
      if others[asked] then
        local names, with_article = table.concat(ordered.keys(known), ", "), problems.with_article
        reject("algorithm", "%s is for %s; %s takes %s", asked, with_article(other_kind), with_article(kind), names)
      end
    end
    reject("algorithm", "unknown algorithm '%s'; %s", tostring(asked), errors.suggest(asked, known))
  end
  return options.check(given, asked and known[asked].solver and known[asked].defaults or nil, reject)
end

---The caller's options over the script's own, which are tuned for one algorithm, and end a run only if those do not.
---@param problem searchlab.Problem
---@param given searchlab.Options
---@return searchlab.Options
local function with_defaults(problem, given)
  local kind, reject = problems.kind(problem), problems.rejecter(problem)
  local own = check_options(kind, problem.defaults, reject)
  local name = own.algorithm or default_algorithm(problem, own)
  options.check_use(own, name, algorithms[kind][name].takes, kind, reject)
  if (given.algorithm or name) ~= name or given.preset then return options.merge(given) end
  if given.generations or given.max_evaluations or given.max_seconds then
    own.generations, own.max_evaluations, own.max_seconds, own.stall = nil, nil, nil, nil
  end
  return options.merge(own, given)
end

---@param problem searchlab.Problem
---@param unchecked any
---@return string name
---@return searchlab.Algorithm
---@return searchlab.Options chosen
---@return searchlab.Options given those that were the caller's
local function choose(problem, unchecked)
  local kind = problems.kind(problem)
  local known, given = algorithms[kind], check_options(kind, unchecked, options.reject)
  local chosen = problem.defaults and with_defaults(problem, given) or given
  local name = chosen.algorithm or default_algorithm(problem, chosen)
  options.check_use(chosen, name, known[name].takes, kind)
  if kind ~= "problem" and chosen.goal ~= nil then
    options.reject("goal", "%s has no use for option 'goal'", problems.with_article(kind))
  end
  if chosen.f and chosen.weight then
    options.reject("weight", "'f' leaves no use for 'weight'; put the weight in f")
  end
  local obstacle = plan.obstacle(problem, name, chosen)
  if obstacle then errors.raise_at(problems.place(problem), "%s", obstacle) end
  return name, known[name], chosen, given
end

---The job that `lab.solve` would run.
---@param problem searchlab.Problem
---@param given? searchlab.Options
---@return searchlab.Job
function plan.solve(problem, given)
  local started = runtime.clock()
  problems.check(problem)
  local name, algorithm, chosen, asked = choose(problem, given)
  -- A goal within the bound must be found, even by way of a state that was first met deeper.
  if chosen.max_depth and chosen.reopen == nil and algorithm.takes.reopen then chosen.reopen = true end
  for option, default in pairs(algorithm.defaults) do
    if chosen[option] == nil then chosen[option] = default end
  end

  local heuristic = algorithm.takes.heuristic and problems.heuristic(problem, chosen.heuristic) or nil
  local job = Job.new(problem, chosen, started)
  job:use_heuristic(heuristic)
  job.algorithm, job.traits = name, algorithm
  job.promises_optimum = algorithm.is_optimal
    and (algorithm.is_anytime or (chosen.weight or 1) <= 1 and chosen.goal_test ~= "generated")
  if games.is_game(problem) then games.prepare_to_solve(job) end
  if problem.genome then require("searchlab.optimize.job").adopt(job, asked) end
  if name == "bidirectional" then
    job.searches_backward, job.predecessors = true, problem.predecessors
  end
  return job
end

---The job for a tool that runs no algorithm.
---@param problem searchlab.Problem
---@param given? searchlab.Options
---@param tool string its name
---@param takes table<string, boolean>
---@return searchlab.Job
function plan.tool(problem, given, tool, takes)
  local started = runtime.clock()
  problems.demand(problem, tool, "problem", "game")
  local chosen = options.check(given)
  if chosen.algorithm then
    options.reject("algorithm", "%s has no use for option 'algorithm'; leave it out", tool)
  end
  options.check_use(chosen, tool, takes, problems.kind(problem))
  local heuristic = takes.heuristic and problems.heuristic(problem, chosen.heuristic) or nil
  local job = Job.new(problem, chosen, started)
  job:use_heuristic(heuristic)
  if games.is_game(problem) then games.prepare_as_space(job) end
  return job
end

return plan
