-- lab.problem, lab.reduction, lab.game and lab.optimization: what they may say, and the checks on it.
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local genomes = require "searchlab.optimize.genomes"
local ordered = require "searchlab.ordered"
local plain = require "searchlab.state.plain"

---@alias searchlab.State number|string|boolean|table
---@alias searchlab.Heuristic fun(s: any, goal: any): number

---@class searchlab.Operator
---@field name? string
---@field when? fun(s: any): any
---@field apply fun(s: any): any
---@field cost? number|fun(s: any): number

---@class searchlab.Problem
---@field start searchlab.State
---@field goal? searchlab.State|fun(s: any): any
---@field goals? searchlab.State[]
---@field moves? fun(s: any, add: fun(...: any), goal: any)
---@field apply? fun(s: any, ...: any): any
---@field cost? number|fun(s: any, ...: any): number
---@field operators? searchlab.Operator[]
---@field heuristic? string|searchlab.Heuristic
---@field heuristics? table<string, searchlab.Heuristic>
---@field valid? fun(s: any): any
---@field canonical? fun(s: any): any
---@field reversible? boolean
---@field predecessors? fun(s: any, add: fun(state: searchlab.State, cost?: number))
---@field solvable? fun(start: any, goal: any): any
---@field label? fun(s: any, ...: any): string
---@field show? fun(s: any): string
---@field draw? fun(s: any): searchlab.Picture
---@field defaults? searchlab.Options
---@field genome? searchlab.Genome only in an optimization
---@field primitive? function these two only in a reduction
---@field reduce? function

---@class searchlab.Reduction
---@field start searchlab.State
---@field primitive fun(s: any): any
---@field reduce fun(s: any, add: fun(parts: searchlab.State[], cost?: number))
---@field heuristic? string|searchlab.Heuristic
---@field heuristics? table<string, searchlab.Heuristic>
---@field show? fun(s: any): string
---@field draw? fun(s: any): searchlab.Picture
---@field defaults? searchlab.Options

---Every value is from the side of player 1.
---@class searchlab.Game: searchlab.Problem
---@field outcome fun(s: any): number?
---@field player? fun(s: any): integer
---@field bounds? fun(s: any): number, number
---@field promising? fun(s: any, add: fun(...: any))
---@field urgency? fun(s: any, ...: any): number
---@field rewards_speed? boolean

---@class searchlab.ScoredMove
---@field move string|fun(x: any): ...
---@field delta fun(x: any, ...: any): number
---@field apply? fun(x: any, ...: any): any

---@alias searchlab.Neighbor string|searchlab.ScoredMove|fun(x: any): any

---@class searchlab.Optimization
---@field genome searchlab.Genome
---@field fitness fun(x: any): number
---@field minimize? boolean
---@field maximize? boolean
---@field target? number
---@field initial? any[]
---@field decode? fun(x: any): any
---@field show? fun(x: any): string
---@field draw? fun(s: any): searchlab.Picture
---@field neighbor? searchlab.Neighbor
---@field improve? fun(x: any): any
---@field noisy? boolean
---@field defaults? searchlab.Options

---@alias searchlab.Kind "problem"|"reduction"|"game"|"optimization"

local problem = {}

local FIELDS = {
  start = "any",
  goal = "any",
  goals = "table",
  moves = "function",
  apply = "function",
  cost = "function or number",
  operators = "table",
  heuristic = "function or string",
  heuristics = "table",
  valid = "function",
  canonical = "function",
  reversible = "boolean",
  predecessors = "function",
  solvable = "function",
  label = "function",
  show = "function",
}

local REDUCTION_FIELDS = {
  start = "any",
  primitive = "function",
  reduce = "function",
  heuristic = "function or string",
  heuristics = "table",
  show = "function",
}

local GAME_FIELDS = {
  start = "any",
  moves = "function",
  apply = "function",
  outcome = "function",
  player = "function",
  heuristic = "function or string",
  heuristics = "table",
  canonical = "function",
  label = "function",
  show = "function",
  bounds = "function",
  promising = "function",
  urgency = "function",
  rewards_speed = "boolean",
}

local OPTIMIZATION_FIELDS = {
  genome = "any",
  fitness = "function",
  minimize = "boolean",
  maximize = "boolean",
  target = "number",
  initial = "any",
  decode = "function",
  show = "function",
  neighbor = "function, string or table",
  improve = "function",
  noisy = "boolean",
}

local FIELDS_BY_KIND =
  { problem = FIELDS, reduction = REDUCTION_FIELDS, game = GAME_FIELDS, optimization = OPTIMIZATION_FIELDS }
for _, fields in pairs(FIELDS_BY_KIND) do
  fields.defaults, fields.draw = "table", "function"
end

local NEEDED = {
  problem = {},
  reduction = { { "primitive", "s" }, { "reduce", "s, add" } },
  game = { { "moves", "s, add" }, { "apply", "s, ..." }, { "outcome", "s" } },
  optimization = { { "fitness", "x" } },
}

local OPERATOR_FIELDS = { name = "string", when = "function", apply = "function", cost = "function or number" }

---Where each problem was written.
---@type table<searchlab.Problem, searchlab.Place|false>
local places = setmetatable({}, { __mode = "k" })

---@type table<searchlab.Problem, searchlab.Kind>
local kinds = setmetatable({}, { __mode = "k" })

---@alias searchlab.Reject fun(field: any, message: string, ...: any)

---@param record table
---@param fields table<string, string>
---@param owner string
---@param reject searchlab.Reject
function problem.check_fields(record, fields, owner, reject)
  local wrong -- the first in order, so that the message is the same on every run
  for name, value in next, record do
    local wanted = fields[name]
    local fits = wanted == type(value) or wanted == "any" or wanted and wanted:find(type(value), 1, true)
    if not fits and (wrong == nil or tostring(name) < tostring(wrong)) then wrong = name end
  end
  if fields[wrong] then
    reject(wrong, "'%s' in %s must be a %s, not %s", wrong, owner, fields[wrong], format.briefly(record[wrong]))
  elseif wrong ~= nil then
    reject(wrong, "unknown field '%s' in %s; %s", tostring(wrong), owner, errors.suggest(wrong, fields))
  end
  local cost = record.cost
  if type(cost) == "number" and not (cost >= 0 and cost < math.huge) then
    reject("cost", "the cost in %s is %s; a cost must be finite and not negative", owner, tostring(cost))
  end
end

---@param list table
---@return boolean
local function is_list(list)
  local keys = ordered.keys(list)
  return #keys == 0 or (keys[1] == 1 and keys[#keys] == #keys)
end

---@param self searchlab.Problem
---@param reject searchlab.Reject
local function check_moves(self, reject)
  if not self.operators then
    if not self.moves then reject(nil, "the problem has no 'moves'; give it moves and apply, or operators") end
    if not self.apply then
      reject(nil, "the problem has no 'apply'; add apply = function(s, ...) to make a move")
    end
    return
  end
  for _, name in ipairs { "moves", "apply", "cost", "label" } do
    if self[name] then reject(name, "'operators' stands in place of '%s'; keep one of the two", name) end
  end
  if not is_list(self.operators) then reject("operators", "'operators' must be a list of { name =, apply = }") end
  for index, operator in ipairs(self.operators) do
    local owner = "operator " .. index
    if type(operator) ~= "table" then
      reject("operators", "%s must be a table such as { name =, apply = }", owner)
    end
    problem.check_fields(operator, OPERATOR_FIELDS, owner, function(field, ...)
      local place = errors.definition(operator.when or operator.apply)
      if not place then reject(field, ...) end
      errors.raise_at(errors.field_place(place, field), ...)
    end)
    if not operator.apply then reject("operators", "%s has no 'apply'; add apply = function(s)", owner) end
  end
end

---@param self searchlab.Problem
---@param reject searchlab.Reject
local function check_heuristics(self, reject)
  for name, heuristic in pairs(self.heuristics or {}) do
    if type(name) ~= "string" or type(heuristic) ~= "function" then
      reject("heuristics", "'heuristics' must hold functions by name, such as { distance = function(s) ... end }")
    end
  end
  local default, named = self.heuristic, self.heuristics or {}
  if type(default) == "string" and not named[default] then
    reject("heuristic", "'heuristics' has no '%s'; %s", default, errors.suggest(default, named))
  end
end

---@param self searchlab.Optimization
---@param reject searchlab.Reject
local function check_optimization(self, reject)
  if not genomes.is_genome(self.genome) then
    reject(
      "genome",
      "the optimization needs a 'genome' from lab.bits, lab.integers, lab.reals, lab.permutation or lab.genome"
    )
  end
  if (self.minimize or false) == (self.maximize or false) then
    reject("maximize", "the optimization must say one of minimize = true and maximize = true")
  end
  if self.target ~= self.target then reject("target", "the target is NaN") end
end

---@param self table
---@return searchlab.Reject # which raises at the line of one of its fields
function problem.rejecter(self)
  return function(field, ...) errors.raise_at(errors.field_place(problem.place(self), field), ...) end
end

---Checks all but the states. A script may change a problem after making it, so every run checks it again.
---@param self any
function problem.check(self)
  if places[self] == nil then
    errors.raise("expected a problem, made by lab.problem or lab.load, but got %s", format.briefly(self))
  end
  local reject = problem.rejecter(self)
  local kind = kinds[self]
  problem.check_fields(self, FIELDS_BY_KIND[kind], "the " .. kind, reject)
  if kind == "optimization" then
    check_optimization(self, reject)
  elseif self.start == nil then
    reject(nil, "the %s has no 'start'; add start = the first state", kind)
  end
  check_heuristics(self, reject)
  for _, needed in ipairs(NEEDED[kind]) do
    local name, parameters = table.unpack(needed)
    if not self[name] then
      reject(nil, "the %s has no '%s'; add %s = function(%s)", kind, name, name, parameters)
    end
  end
  if kind ~= "problem" then return end
  if self.goal ~= nil and self.goals then reject("goals", "the problem has both 'goal' and 'goals'; keep one") end
  if self.goals and (self.goals[1] == nil or not is_list(self.goals)) then
    reject("goals", "'goals' must be a list of one or more states")
  end
  check_moves(self, reject)
end

---@param fields table
---@param kind searchlab.Kind
---@param place searchlab.Place?
---@return any
local function adopt(fields, kind, place)
  local self = {}
  for name, value in pairs(fields) do
    self[name] = value
  end
  places[self], kinds[self] = place or false, kind
  return self
end

---@param fields table
---@param kind searchlab.Kind
---@return any
local function new(fields, kind)
  if type(fields) ~= "table" then errors.raise("lab.%s takes a table: lab.%s { ... }", kind, kind) end
  local self = adopt(fields, kind, errors.caller())
  problem.check(self)

  local function check_state(field, state, name)
    local _, fault = plain.measure(state, name)
    if fault then problem.rejecter(self)(field, "%s", fault) end
  end
  if self.start ~= nil then check_state("start", self.start, "start") end
  if self.goal ~= nil and type(self.goal) ~= "function" then check_state("goal", self.goal, "goal") end
  for index, goal in ipairs(self.goals or {}) do
    check_state("goals", goal, ("goals[%d]"):format(index))
  end
  return self
end

---@param fields searchlab.Problem
---@return searchlab.Problem
function problem.new(fields) return new(fields, "problem") end

---@param fields searchlab.Reduction
---@return searchlab.Reduction
function problem.new_reduction(fields) return new(fields, "reduction") end

---@param fields searchlab.Game
---@return searchlab.Game
function problem.new_game(fields) return new(fields, "game") end

---@param fields searchlab.Optimization
---@return searchlab.Optimization
function problem.new_optimization(fields) return new(fields, "optimization") end

---@param kind searchlab.Kind
---@return string # such as "a game"
function problem.with_article(kind) return (kind == "optimization" and "an " or "a ") .. kind end

---Refuses the kinds of script that a tool has no use for.
---@param self any
---@param tool string
---@param ... searchlab.Kind those that it takes
function problem.demand(self, tool, ...)
  problem.check(self)
  local taken = {}
  for index, kind in ipairs { ... } do
    if kind == kinds[self] then return end
    taken[index] = problem.with_article(kind)
  end
  errors.raise("%s takes %s, not %s", tool, table.concat(taken, " or "), problem.with_article(kinds[self]))
end

---@param self searchlab.Problem
---@param ... string
---@return searchlab.Problem # a copy that lacks those fields
function problem.without(self, ...)
  local copy = adopt(self, kinds[self], problem.place(self))
  for _, field in ipairs { ... } do
    copy[field] = nil
  end
  return copy
end

---@param value any
---@return searchlab.Kind # nil for anything else
function problem.kind(value) return kinds[value] end

---@param self searchlab.Problem
---@return searchlab.Place?
function problem.place(self) return places[self] or nil end

---@param self searchlab.Problem
---@return boolean
function problem.has_costs(self)
  for _, operator in ipairs(self.operators or {}) do
    if operator.cost then return true end
  end
  return self.cost ~= nil
end

---The heuristic that `choice` stands for, or else the problem's default.
---@param self searchlab.Problem
---@param choice? string|searchlab.Heuristic
---@return searchlab.Heuristic?
function problem.heuristic(self, choice)
  local named = self.heuristics or {}
  choice = choice or self.heuristic
  if choice == nil then
    local name, only = next(named)
    if name and next(named, name) then
      local names = table.concat(ordered.keys(named), ", ")
      problem.rejecter(self)(
        "heuristics",
        "the problem has several heuristics and no default; set heuristic to one of %s",
        names
      )
    end
    return only
  end
  if type(choice) == "function" then return choice end
  if choice == "default" and not named.default and self.heuristic then return problem.heuristic(self) end
  return named[choice]
    or errors.raise("the problem has no heuristic '%s'; %s", choice, errors.suggest(choice, named))
end

---@param self searchlab.Problem
---@param state searchlab.State or a genome
---@return string
function problem.show(self, state)
  state = problem.presented(self, state)
  if not self.show then return format.plainly(state) end
  local text = self.show(state)
  if type(text) == "string" or type(text) == "number" then return tostring(text) end
  return errors.raise_at(errors.definition(self.show), "show returned %s, not a string", format.briefly(text))
end

---What `show` and `draw` are given.
---@param self searchlab.Problem
---@param state any
---@return any
function problem.presented(self, state)
  local decode = (self --[[@as searchlab.Optimization]]).decode
  if decode then return decode(plain.copy(state)) end
  return plain.copy(state)
end

return problem
