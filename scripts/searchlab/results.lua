-- From what the runtime reports to what the user gets.
local errors = require "searchlab.errors"
local games = require "searchlab.games"
local plain = require "searchlab.state.plain"
local problems = require "searchlab.problem"
local runtime = require "searchlab.runtime"

---@class searchlab.Run
---@field status "solved"|"unsolvable"|"failed"|"limit"|"running"
---@field limit? "seconds"|"expanded"|"evaluations"|"memory"|"interrupt"
---@field expanded integer
---@field generated integer
---@field seconds number
---@field setup_seconds number
---@field memory_mb number
---@field engine "native"|"lua"
---@field engine_reason? string

---@class searchlab.Result: searchlab.Run
---@field algorithm string
---@field cost? number
---@field moves? string[]
---@field actions? any[][]
---@field states? any[]
---@field closest? searchlab.Path
---@field tree? searchlab.Tree
---@field steps? any[]
---@field reopened? integer
---@field stored? integer
---@field max_open? integer
---@field iterations? integer
---@field improvements? { cost: number, expanded: integer }[]
---@field h_start? number
---@field lower_bound? number
---@field branching_factor? number
---@field value? number these only for a game
---@field move? string
---@field action? any[]
---@field exact? boolean
---@field depth? integer
---@field evaluations? integer
---@field simulations? integer
---@field best? any these only for an optimization
---@field decoded? any
---@field fitness? number
---@field generations? integer
---@field restarts? integer
---@field history? searchlab.Generation[]
---@field stopped_by? string
---@field noisy? boolean

---@class searchlab.Census: searchlab.Run
---@field states integer
---@field edges integer
---@field goals integer
---@field depth integer
---@field layers integer[]
---@field farthest any
---@field complete boolean
---@field dead_ends? integer these only where the space was surveyed
---@field stuck? integer
---@field cost? number
---@field optimal_solutions? number
---@field hardest? { cost: number, count: integer, states: any[] }

local results = {}

---The b for which a uniform tree of this depth has this many nodes below its root.
---@param nodes integer
---@param depth integer
---@return number
local function branching_factor(nodes, depth)
  if nodes <= depth or depth == 1 then return math.max(nodes / depth, 1.0) end
  local low, high = 1.0, nodes ^ (1 / depth)
  while high - low > 1e-7 * low do
    local b = (low + high) / 2
    if b * (b ^ depth - 1) / (b - 1) < nodes then
      low = b
    else
      high = b
    end
  end
  return high
end

---@param job searchlab.Job
---@param outcome table
---@return table # the fields of every run
function results.common(job, outcome)
  local engine, reason = job.engine:verdict(outcome)
  return {
    status = outcome.status,
    limit = outcome.limit,
    expanded = outcome.expanded,
    generated = outcome.generated,
    memory_mb = outcome.memory_mb,
    engine = engine,
    engine_reason = reason,
    setup_seconds = job.engine.born - job.started + job.engine.seconds + job.engine.built_seconds,
    seconds = runtime.clock() - job.started,
  }
end

---@param job searchlab.Job
---@return boolean # whether the search's bound is one on the cost of every solution
local function has_sound_bound(job)
  local chosen, traits = job.options, job.traits --[[@as searchlab.Algorithm]]
  if traits.counts_moves then return not job.has_costs end
  return job.promises_optimum and chosen.reopen ~= false and not chosen.max_depth or false
end

---@param job searchlab.Job
---@param outcome table
---@return searchlab.Path?
local function take_path(job, outcome)
  local path, has_lost_move = outcome.found and job.path, job.has_lost_move
  job.path, job.has_lost_move = nil, nil
  if not path then return nil end
  if has_lost_move then path.cost = outcome.cost end
  if job.searches_backward and not job.is_watchable and path.cost > outcome.cost * (1 + 1e-9) then
    local message = "the path costs %s forwards, but %s as it was found; are `reversible` and `predecessors` right?"
    errors.raise_at(problems.place(job.problem), message, path.cost, outcome.cost)
  end
  return path
end

---@param job searchlab.Job
---@param outcome table
---@return searchlab.Result
function results.of_search(job, outcome)
  local result, path = results.common(job, outcome), take_path(job, outcome)
  result.algorithm, result.h_start = job.algorithm, job.h_start
  for _, counter in ipairs(job.traits.counters) do
    result[counter] = outcome[counter]
  end
  if job.traits.is_anytime then result.improvements = outcome.improvements or {} end

  if path and outcome.found == "path" then
    result.cost, result.moves, result.actions, result.states = path.cost, path.moves, path.actions, path.states
    result.branching_factor = path.actions[1] and branching_factor(result.generated, #path.actions)
    -- Nodes on the way may have become cheaper since the goal was reached.
    if outcome.improvements then outcome.improvements[#outcome.improvements].cost = path.cost end
  elseif result.status == "solved" then
    result.cost, result.tree, result.steps = job.tree.cost, job.tree, job.steps
  else
    result.closest = path
  end
  if has_sound_bound(job) and result.status ~= "unsolvable" and not job.wanted then
    result.lower_bound = result.status == "solved" and result.cost or outcome.bound
  end
  return result
end

---@param job searchlab.Job
---@param outcome table
---@return searchlab.Result
function results.of_game(job, outcome)
  local result, line = results.common(job, outcome), take_path(job, outcome)
  result.algorithm, job.has_value = job.algorithm, line ~= nil
  for _, counter in ipairs(job.traits.counters) do
    result[counter] = outcome[counter] or 0
  end
  if line then
    result.value, result.exact, result.depth = outcome.value, outcome.exact or false, outcome.depth
    result.moves, result.actions, result.states = line.moves, line.actions, line.states
    result.move, result.action = line.moves[1], line.actions[1]
  elseif not result.limit then
    result.value, result.exact = games.value_on_sight(job)
    result.depth, result.moves, result.actions, result.states = 0, {}, {}, { plain.copy(job.start) }
  end
  return result
end

---@param job searchlab.Job
---@param outcome table
---@return searchlab.Census
function results.of_exploring(job, outcome)
  local census = results.common(job, outcome)
  census.states, census.edges, census.goals = outcome.stored, outcome.generated, outcome.goals
  census.layers, census.depth = outcome.layers, math.max(#outcome.layers - 1, 0)
  census.farthest, census.complete = outcome.farthest, outcome.complete
  return census
end

return results
