-- The words for what the runtime finds wrong with a problem while it runs. Each of these raises.
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local plain = require "searchlab.state.plain"
local problems = require "searchlab.problem"
local runtime = require "searchlab.runtime"

local complaints = {}

local SOURCES = {
  [runtime.from_predecessors] = "predecessors",
  [runtime.from_reduce] = "reduce",
  [runtime.from_canonical] = "canonical",
}

local PLACES_IN_A_RULE = { apply = 3, cost = 4 }

---@param job searchlab.Job
---@param source integer
---@param name string the callback to blame, unless the source names one
---@return string name
---@return searchlab.Place?
local function culprit(job, source, name)
  local task = job.tasks and job.tasks[source]
  if task then return task.name, errors.definition(task.callbacks[task.name]) end
  name = SOURCES[source] or name
  local callback = job.rules[source] and job.rules[source][PLACES_IN_A_RULE[name]] or job[name]
  if name == "cost" and job.outcome then name = "urgency" end
  return name, errors.definition(callback) or problems.place(job.problem)
end

---@param job searchlab.Job
---@param state any
---@param source integer
function complaints.not_plain(job, state, source)
  if source == runtime.from_user then
    local name = rawequal(state, job.start) and "start" or rawequal(state, job.goals[1]) and "goal" or "state"
    errors.raise("%s", select(2, plain.measure(state, name)))
  end
  local name, place = culprit(job, source, "apply")
  errors.raise_at(place, "after %s, %s", name, select(2, plain.measure(state, job.tasks and "x" or "s")))
end

local COMPLAINTS = {
  no_value = "%s returned %s, but the state is not a table, so it must return the new state",
  no_table = "%s returned %s, but the state is a table: change it and return nothing, or return a new table",
  cost = "%s returned %s; a cost must be a finite number that is not negative",
  given_cost = "%s gave add the cost %s; a cost must be a finite number that is not negative",
  heuristic = "the %s returned %s; it must return a number, or math.huge at a dead end",
  goal = "the %s is %s at a goal state, where it must be 0; was it written for another goal?",
  urgency = "%s returned %s; it must return a finite number that is not negative",
  f = "%s returned %s; it must return a number",
}

local BLAMED =
  { no_value = "apply", no_table = "apply", cost = "cost", heuristic = "heuristic", goal = "heuristic", f = "f" }

---@param job searchlab.Job
---@param what string
---@param source integer
---@param value any
function complaints.wrong_value(job, what, source, value)
  local name, place = culprit(job, source, BLAMED[what])
  if what == "goal" then value = math.tointeger(value) or value end
  local complaint =
    COMPLAINTS[what == "cost" and not job.rules[source] and "given_cost" or name == "urgency" and name or what]
  errors.raise_at(place, complaint, name, value ~= value and "NaN" or format.briefly(value))
end

local OF_POSITIONS = {
  outcome = "outcome returned %s; it must return a number when the game is over, and nil until then",
  heuristic = "the heuristic returned %s; it must return a number",
  player = "player returned %s; it must return 1 or 2",
  bounds = "bounds returned %s; it must return two numbers, the least and the most that the value can be",
  reversed = "bounds returned its numbers the wrong way round; the least comes first",
  no_moves = "there are no moves and no outcome; return an outcome, or add a move that passes",
  no_promising = "promising added no move, though bounds leaves the value open; it must add a best move",
}

local BLAMED_IN_A_GAME = { reversed = "bounds", no_moves = "moves", no_promising = "promising" }

---@param job { problem: table, heuristic: function? }
---@param what string
---@param value any
---@param state any
function complaints.wrong_position(job, what, value, state)
  local game = job.problem
  local callback = what == "heuristic" and job.heuristic or game[BLAMED_IN_A_GAME[what] or what]
  local complaint = OF_POSITIONS[what]:format(value ~= value and "NaN" or format.briefly(value))
  local is_shown, picture = pcall(problems.show, game, state)
  picture = game.show and is_shown and "\n" .. picture or ""
  errors.raise_at(
    errors.definition(callback) or problems.place(game),
    "%s\nThe state is %s%s",
    complaint,
    format.value(state),
    picture
  )
end

---@param job searchlab.Job
---@param state any that the path should go on to
function complaints.no_move(job, state)
  local advice = job.traits.solver and "the path that the solver returned is wrong"
    or job.searches_backward and "are `reversible` and `predecessors` right?"
    or job.canonical and "does `canonical` join only states that are truly alike?"
    or "moves and apply must depend on the state alone"
  local from, place =
    job.path.states[#job.path.states], errors.definition(job.traits.solver) or problems.place(job.problem)
  errors.raise_at(place, "no move leads from %s to %s; %s", format.briefly(from), format.briefly(state), advice)
end

return complaints
