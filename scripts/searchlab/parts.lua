-- lab.space and lab.register, for those who write their own solver; and the small tools made of a space.
local algorithms = require "searchlab.algorithms"
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local options = require "searchlab.options"
local path = require "searchlab.path"
local plan = require "searchlab.plan"
local problems = require "searchlab.problem"
local runtime = require "searchlab.runtime"

local parts = {}

local INFORMED = { heuristic = true }

---@param job searchlab.Job
---@return searchlab.Session
function parts.open(job)
  job.engine:leave_to_the_user()
  local session = runtime.session(job)
  runtime.open_space(session)
  return session
end

---@param problem searchlab.Problem
---@param given? searchlab.Options
---@return searchlab.Space
function parts.space(problem, given) return parts.open(plan.tool(problem, given, "space", INFORMED)) end

---@alias searchlab.Solver fun(space: searchlab.Space, options: table): integer[]?

---@param name string
---@param solver searchlab.Solver
---@param details? { summary: string?, options: table<string, any>? } its own options, with their defaults
function parts.register(name, solver, details)
  if type(name) ~= "string" or type(solver) ~= "function" then
    errors.raise 'lab.register takes a name and a function: lab.register("mine", function(space, options) ... end)'
  end
  local known, own = algorithms.problem[name], details and details.options or {}
  if known and not known.solver then errors.raise("'%s' is built in; give your algorithm another name", name) end
  local takes = {}
  for _, option in ipairs(options.all) do
    takes[option.name] = true
  end
  for option in pairs(own) do
    takes[option] = true
  end
  local summary = details and details.summary or "registered from Lua"
  algorithms.problem[name] =
    { summary = summary, takes = takes, counters = { "stored" }, defaults = own, solver = solver }
end

---Gives a registered solver its turn, and checks the ends of its path. The runtime checks each move.
---@param job searchlab.Job
---@param space searchlab.Space
---@return integer[]?
function parts.run_solver(job, space)
  local solver = job.traits.solver --[[@as searchlab.Solver]]
  local ids = solver(space, job.options)
  if not ids then return nil end
  local fault = (type(ids) ~= "table" or ids[1] == nil) and "is not a list of ids"
    or ids[1] ~= space:start() and "does not begin at the start"
    or not space:is_goal(ids[#ids]) and "does not end at a goal"
    or #ids - 1 > (job.options.max_depth or #ids) and "is longer than max_depth"
  if fault then
    errors.raise_at(
      errors.definition(solver),
      "the path that '%s' returned, %s, %s",
      job.algorithm,
      format.briefly(ids),
      fault
    )
  end
  return ids
end

---A space of the problem's very states, where `canonical` would have merged them.
---@param problem searchlab.Problem
---@param tool string
---@return searchlab.Session
local function open_unmerged(problem, tool)
  problems.check(problem)
  return parts.open(plan.tool(problems.without(problem, "canonical"), { engine = "lua" }, tool, {}))
end

---Calls `visit` for each move from a state, with its label.
---@param problem searchlab.Problem
---@param space searchlab.Space
---@param id integer
---@param visit fun(label: string, child: integer, cost: number)
function parts.each_labelled_move(problem, space, id, visit)
  local state, following = space:state(id), space:successors(id)
  local function take(child, cost, ...)
    if child then visit(problem.operators and ... or path.label(problem, state, ...), child, cost) end
    return child
  end
  repeat
  until not take(following())
end

---@alias searchlab.Move { label: string, state: any, cost: number }

---The moves from a state, in the script's order.
---@param problem searchlab.Problem
---@param state any
---@return searchlab.Move[]
function parts.moves(problem, state)
  local space <close> = open_unmerged(problem, "moves")
  local moves = {}
  parts.each_labelled_move(
    problem,
    space,
    space:id(state),
    function(label, child, cost) moves[#moves + 1] = { label = label, state = space:state(child), cost = cost } end
  )
  return moves
end

---The labels of the cheapest moves from each of some states to the next.
---@param problem searchlab.Problem
---@param states any[]
---@return string[]
function parts.labels(problem, states)
  local space <close> = open_unmerged(problem, "labels")
  local labels = {}
  for step = 1, #states - 1 do
    local wanted, least = space:id(states[step + 1]), math.huge
    labels[step] = "?" -- where moves are random
    parts.each_labelled_move(problem, space, space:id(states[step]), function(label, child, cost)
      if child == wanted and cost < least then
        labels[step], least = label, cost
      end
    end)
  end
  return labels
end

---Several moves may share a label, so every state that the labels can lead to is followed.
---@param problem searchlab.Problem
---@param moves string[]
---@return number? cost
---@return string? fault
function parts.verify(problem, moves)
  local space <close> = open_unmerged(problem, "verify")
  if type(moves) ~= "table" then errors.raise("verify takes a list of labels, not %s", format.briefly(moves)) end
  local costs = { [space:start()] = 0 }
  for step, move in ipairs(moves) do
    local wanted, reached, legal = format.plainly(move), {}, {}
    for id, cost in pairs(costs) do
      parts.each_labelled_move(problem, space, id, function(label, child, move_cost)
        legal[label] = true
        if label == wanted then
          reached[child] = math.min(reached[child] or math.huge, path.add_costs(cost, move_cost))
        end
      end)
    end
    if not next(reached) then
      local shown = problems.show(problem, space:state(next(costs) --[[@as integer]])):gsub("\n", " / ")
      return nil,
        ("move %d, '%s', is not legal at %s; %s"):format(step, wanted, shown, errors.suggest(wanted, legal))
    end
    costs = reached
  end

  local classes <close> =
    parts.open(plan.tool(problems.without(problem, "heuristic"), { engine = "lua" }, "verify", {}))
  local least
  for id, cost in pairs(costs) do
    if classes:is_goal(classes:id(space:state(id))) then least = math.min(least or cost, cost) end
  end
  if least then return least end
  local shown = problems.show(problem, space:state(next(costs) --[[@as integer]])):gsub("\n", " / ")
  return nil, ("the moves are legal, but end at %s, which is not a goal"):format(shown)
end

---SplitMix64, so that a walk neither uses nor disturbs the program's own random numbers.
---@param seed integer
---@return fun(count: integer): integer
function parts.dice(seed)
  return function(count)
    seed = seed + 0x9E3779B97F4A7C15
    local mixed = (seed ~ seed >> 30) * 0xBF58476D1CE4E5B9
    mixed = (mixed ~ mixed >> 27) * 0x94D049BB133111EB
    return ((mixed ~ mixed >> 31) >> 1) % count + 1
  end
end

---@param problem searchlab.Problem
---@param steps integer
---@param seed? integer
---@return any state
function parts.random_walk(problem, steps, seed)
  local space <close> = open_unmerged(problem, "random_walk")
  if type(steps) ~= "number" or not math.tointeger(steps) or steps < 0 then
    errors.raise("random_walk takes a whole number of steps, not %s", format.briefly(steps))
  end
  local roll, here, previous = parts.dice(options.check({ seed = seed }).seed or 1), space:start(), nil
  for _ = 1, steps do
    local onward, can_go_back = {}, false
    for child in space:successors(here) do
      can_go_back = can_go_back or child == previous
      if child ~= previous then table.insert(onward, child) end
    end
    local following = onward[1] and onward[roll(#onward)] or can_go_back and previous
    if not following then break end
    here, previous = following, here
  end
  return space:state(here)
end

return parts
