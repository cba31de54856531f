-- A job is a problem with its options settled, ready for the runtime. The runtime reads its fields, and calls its
-- methods for whatever is rare: a new shape of state, a kernel, an error to word, a step of the path.
local Engine = require "searchlab.native.engine"
local errors = require "searchlab.errors"
local memory = require "searchlab.memory"
local path = require "searchlab.path"
local plain = require "searchlab.state.plain"
local problems = require "searchlab.problem"
local runtime = require "searchlab.runtime"

---One way to make children: all of `moves`, or one operator. The runtime reads it as a list.
---@class searchlab.Rule
---@field [1] function|false moves
---@field [2] function|false when
---@field [3] function apply
---@field [4] function|number cost
---@field name string? of an operator

---@class searchlab.Progress
---@field expanded integer
---@field generated integer
---@field stored integer
---@field bound number
---@field memory_mb number
---@field seconds number
---@field engine "lua"|"native"
---@field evaluations integer? these two in an optimization
---@field fitness number?

---@class searchlab.Job
---@field problem searchlab.Problem
---@field options searchlab.Options
---@field started number
---@field memory searchlab.Memory
---@field layout any
---@field engine searchlab.Engine
---@field start any
---@field goals any[]
---@field has_one_goal boolean
---@field moves_take_goal boolean?
---@field has_costs boolean
---The callbacks that this job uses:
---@field rules searchlab.Rule[]
---@field valid function?
---@field canonical function?
---@field goal_test function?
---@field heuristic function?
---@field heuristic_takes_goal boolean?
---@field predecessors function?
---@field reduce function?
---@field f function?
---@field solvable function?
---@field outcome function? these three only where a game is being solved
---@field player function?
---@field bounds function?
---@field tasks table<integer, searchlab.Task>? in an optimization, in place of all of those
---What it is for:
---@field result function? where it makes its own
---@field algorithm string?
---@field traits searchlab.Algorithm?
---@field promises_optimum boolean?
---@field searches_backward boolean?
---@field wanted? "every"|"every_cheapest"
---@field is_watchable boolean? the user's code runs between its steps
---@field mapping searchlab.Mapping?
---@field is_setting_up boolean? for another job, against whose limit on expansions it does not count
---@field is_waiting boolean? for one that is
---@field show_building fun(progress: searchlab.Progress?)? of any pattern database; with nothing once it is built
---@field defers_labels boolean?
---@field on_progress fun(progress: searchlab.Progress)?
---@field first_player integer? where turns alternate
---@field is_limited boolean?
---@field has_urgency boolean?
---@field is_timed boolean?
---@field on_node fun(node: table)?
---What it finds:
---@field has_value boolean? a game's solver got as far as tracing its line
---@field h_start number?
---@field path searchlab.Path?
---@field has_labelled boolean?
---@field has_lost_move boolean? the problem has changed under a path
---@field move_action any[]? of the best move so far that leads to the path's next state
---@field move_cost number
---@field move_label string|false
---@field tree searchlab.Tree?
---@field steps any[]?
---@field excuse_setup (fun(): table)? set on the class: holds off the limits on time until its value is closed
local Job = { on_error = errors.locate, random = math.random }
Job.__index = Job

local randomseed = math.randomseed

---@param f function
---@return boolean
local function takes_two_arguments(f)
  local info = debug.getinfo(f, "u")
  return info.nparams > 1 or info.isvararg
end

---A `moves` that cannot call `add` may be written to return a list, which would look like having no moves.
---@type table<function, function>
local watched_moves = setmetatable({}, { __mode = "k" })

---@param moves function
---@return function
local function watch_for_a_list(moves)
  local message = "moves returned a table; it takes a second argument, add, and calls add(...) once for each move"
  message = errors.placed(errors.definition(moves), message)
  watched_moves[moves] = watched_moves[moves]
    or function(s)
      if type((moves(s))) == "table" then error(message, 0) end
    end
  return watched_moves[moves]
end

---@param problem searchlab.Problem
---@return searchlab.Rule[]
local function rules_of(problem)
  local moves = problem.moves
  if moves then
    return {
      { takes_two_arguments(moves) and moves or watch_for_a_list(moves), false, problem.apply, problem.cost or 1 },
    }
  end
  local rules = {}
  for index, operator in ipairs(problem.operators or {}) do
    local name = operator.name or ("operator " .. index)
    rules[index] = { false, operator.when or false, operator.apply, operator.cost or 1, name = name }
  end
  return rules
end

---@param problem searchlab.Problem
---@param options searchlab.Options
---@param started number
---@return searchlab.Job
function Job.new(problem, options, started)
  local start, goal = options.start, options.goal
  if start == nil then start = problem.start end
  if goal == nil then goal = problem.primitive or problem.goal end
  local goal_test = type(goal) == "function" and goal or nil
  local goals = goal_test and {} or goal == nil and problem.goals or { goal }

  local self = setmetatable({
    problem = problem,
    options = options,
    started = started,
    memory = memory.borrow(problem),
    start = start,
    goals = goals,
    has_one_goal = #goals == 1,
    moves_take_goal = #goals == 1 and problem.moves and debug.getinfo(problem.moves, "u").nparams > 2,
    has_costs = problems.has_costs(problem),
    rules = rules_of(problem),
    valid = problem.valid,
    canonical = problem.canonical,
    goal_test = goal_test,
    reduce = problem.reduce,
    f = options.f,
    solvable = problem.solvable,
  }, Job)
  self.layout = self.memory.shape.layout or self:widen(start, runtime.from_user, 0)
  self.engine = Engine.new(self)
  return self
end

---@param heuristic function?
function Job:use_heuristic(heuristic)
  self.heuristic = heuristic
  self.heuristic_takes_goal = heuristic and self.has_one_goal and takes_two_arguments(heuristic)
end

---Once its session is closed.
---@param limit string? that stopped it
function Job:finish(limit)
  self.engine:finish()
  memory.give_back(self.problem, self.memory, limit == nil or limit == "expanded" or self.has_value == true)
end

function Job:begin() randomseed(self.options.seed or 1) end

---@param state any
---@param source integer
---@param population integer
---@return any layout
function Job:widen(state, source, population)
  local values = plain.measure(state, "")
  if not values then return require("searchlab.complaints").not_plain(self, state, source) end
  local shape = self.memory.shape
  if shape.is_frozen then error "not enough memory" end
  shape:widen(source == runtime.from_canonical and shape.class or shape.state, state, values, population)
  if self.engine then self.engine:note_new_layout() end
  return shape.layout
end

---@return searchlab.Program?
---@return any layout
function Job:accelerate() return self.engine:accelerate(), self.memory.shape.layout end

---@param fault integer
---@param key any
---@param value any
function Job:kernel_gave_up(fault, key, value) self.engine:give_up(fault, key, value) end

---@param what string
---@param source integer
---@param value any
function Job:complain(what, source, value) require("searchlab.complaints").wrong_value(self, what, source, value) end

---@param what string
---@param value any
---@param state any
function Job:complain_about(what, value, state)
  require("searchlab.complaints").wrong_position(self, what, value, state)
end

---@param counters searchlab.Progress
function Job:report(counters)
  if self.is_waiting then return end
  counters.seconds = runtime.clock() - self.started
  counters.engine = self.engine.is_running and "native" or "lua"
  self.on_progress(counters)
end

---A move that leads to the path's next state, and is better than any before. It is labelled at once, since its values
---may be tables that `moves` goes on to change.
---@param rule integer
---@param cost number
---@param ... any the move's values
function Job:take_move(rule, cost, ...)
  local name = self.rules[rule].name
  local action = name and { name } or { ... }
  local label = name or false
  if not (name or self.defers_labels and self.engine.is_running and #action == select("#", ...)) then
    local states = self.path.states
    label, self.has_labelled = path.label(self.problem, states[#states], ...), true
  end
  self.move_cost, self.move_label, self.move_action = cost, label, action
end

---@param state any the path's next state
function Job:reach(state)
  local action = self.move_action
  self.move_action = nil
  if not self.path then
    self.path = path.new(state)
  elseif action then
    path.extend(self.path, self.move_cost, self.move_label, action, state)
  elseif self.is_watchable then
    self.has_lost_move = true
    path.extend(self.path, 0, "?", {}, state)
  else
    require("searchlab.complaints").no_move(self, state)
  end
end

---@param describe function
function Job:take_tree(describe)
  local tree = require "searchlab.tree"
  self.tree = tree.build(describe)
  self.steps = tree.steps(self.tree)
end

---@param space searchlab.Space
---@return integer[]? ids
function Job:run_solver(space) return require("searchlab.parts").run_solver(self, space) end

return Job
