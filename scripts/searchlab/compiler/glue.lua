-- What stands between a problem's callbacks, written in Lua so that it is compiled along with them. It does what
-- bindings/interpreted/interpreter.c does, in the same order. Each function here returns the body of a C function.
local arithmetic = require "searchlab.compiler.arithmetic"
local library = require "searchlab.compiler.library"
local operand = require "searchlab.compiler.operand"
local packed = require "searchlab.compiler.tables.packed"
local types = require "searchlab.compiler.types"

local glue = {}

local assert, select, type, huge = assert, select, type, math.huge

---@param source string
local function copier(source)
  return library.intrinsic(function(w, role) return packed.copy(w, source, tostring(role.type.value)) end)
end

local copy_state, copy_goal = copier "state", copier "m->goal"

local make_child = library.intrinsic(function(w, state) return packed.store(w, "child", state) end)

local set_class = library.intrinsic(function(w, class)
  local part = w.program.shape.class --[[@as searchlab.Part]]
  w:line("bits_clear(state, %d, %d);", part.offset, part.size)
  packed.pack(w, "state", packed.slot(part, "0"), class)
  return operand.NIL
end)

local is_child_wanted = library.intrinsic(function(w)
  local is_valid = w:temporary "bool"
  w:line("if (!test_valid(m, child, &%s) || (%s && !classify(m, child))) return false;", is_valid, is_valid)
  return operand.boolean(("%s && !is_parent(brood, child)"):format(is_valid))
end)

---@param w searchlab.Writer
---@param x searchlab.Operand
---@param test string a C condition on the number
---@return string? # a C double
local function checked_number(w, x, test)
  local number = w:expect(x, types.is_number, "a callback returns a value that is not a number")
  if not number then return nil end
  local float = w:let("double", "%s", arithmetic.as_float(number))
  w:exit_unless((test:gsub("@", float)), "a callback returns a number that is not allowed")
  return float
end

---@param call string C, of the cost
---@return function
local function adder(call)
  return library.intrinsic(function(w, cost)
    local float = checked_number(w, cost, "@ >= 0 && @ < __builtin_inf()")
    if not float then return nil end
    w:line("if (!%s) return false;", call:format(float))
    return operand.NIL
  end)
end

local add_child, add_way = adder "add_child(m, brood, child, %s)", adder "add_way(m, brood, state, %s)"

local add_part = library.intrinsic(function(w)
  w:line "if (!add_part(m, brood, child)) return false;"
  return operand.NIL
end)

local describe_move = library.intrinsic(function(w, rule, cost, ...)
  local record = w:let("MoveRecord *", "record_of_move(m, brood)")
  w:line("if (%s) {", record)
  w:line(
    "%s->rule = %s, %s->count = %d, %s->cost = %s;",
    record,
    rule.i,
    record,
    select("#", ...),
    record,
    operand.boxed(cost)
  )
  for index, value in ipairs { ... } do
    local place = ("%s->values[%d]"):format(record, index - 1)
    w:line("%s = %s;", place, operand.boxed(value))
    w:dispatch(value, function(x, variant)
      local identity = variant.identity and variant:identity(x)
        or variant.value and w.program:identity(variant.value)
      if identity then w:line("%s = (Value){TAG_TABLE, %s};", place, identity) end
      if types.is_object(variant) and not identity then w:line "m->has_opaque_move = true;" end
      return operand.NIL
    end)
  end
  w:line "}"
  return operand.NIL
end)

---An argument of the C function, as the interpreter passes it: an integer where it is whole.
local argument = library.intrinsic(function(w, which)
  local name = which.type.value --[[@as string]]
  if name == "depth" then return operand.integer "(int64_t)depth" end
  return w:branch(
    ("float_is_integer(%s)"):format(name),
    function() return operand.integer("(int64_t)" .. name) end,
    function() return operand.float(name) end
  )
end)

local is_plain_list = library.intrinsic(function(w, value)
  return w:dispatch(value, function(t, variant)
    if not types.is_table(variant) or variant.has_metatable and variant:has_metatable() then
      return operand.FALSE
    end
    local length = variant:length(w, t)
    return length and operand.boolean(("%s == %s"):format(length.i, variant:count(w, t)))
  end)
end)

local answer_h = library.intrinsic(function(w, h)
  local float = checked_number(w, h, h.type.f and "@ > -__builtin_inf()" or "true")
  if not float then return nil end
  if h.type.f then
    w:line("if (UNLIKELY(%s == __builtin_inf()) && !confirm_dead_end(m, state)) return false;", float)
  end
  w:line("*answer = %s;", float)
  return operand.NIL
end)

local answer_truth = library.intrinsic(function(w, x)
  w:line("*answer = %s;", operand.is(x, types.is_truthy))
  return operand.NIL
end)

local is_chosen = library.intrinsic(function(w) return operand.boolean(w:let("bool", "is_chosen(brood)")) end)

local has_children = library.intrinsic(function() return operand.boolean "(brood->end != m->children)" end)

local judge_child = library.intrinsic(function(w, ...)
  local key = w:let("uint32_t", "0")
  for _, value in ipairs { ... } do
    w:dispatch(value, function(x, variant)
      if types.is_integer(variant) then w:line("%s = move_key_mix(%s, %s);", key, key, x.i) end
      return operand.NIL
    end)
  end
  w:line("if (!judge_child(m, brood, child, %s)) return false;", key)
  return operand.NIL
end)

---@param statement string C, of the number
---@return function
local function answerer(statement)
  return library.intrinsic(function(w, x)
    local float = checked_number(w, x, "@ == @")
    if float then w:line(statement, float) end
    return float and operand.NIL or nil
  end)
end

local answer_number, answer_outcome = answerer "*answer = %s;", answerer "*answer = (Verdict){true, %s};"
local answer_low, answer_high = answerer "answer->low = %s;", answerer "answer->high = %s;"

local answer_player = library.intrinsic(function(w, is_first)
  w:line("answer->player = %s ? 1 : 2;", operand.is(is_first, types.is_truthy))
  return operand.NIL
end)

---Hands on what a function such as `apply` made of `s`, given what it returned.
local function pass_on(s, result, take)
  if type(s) ~= "table" then
    assert(result ~= nil)
    take(result)
  elseif result == nil then
    take(s)
  else
    assert(type(result) == "table")
    take(result)
  end
end

---@param rule searchlab.Rule
---@param number integer
---@param plays? boolean in a game that is being solved
---@param takes_goal? boolean
---@return function
function glue.rule(rule, number, plays, takes_goal)
  local moves, when, apply, cost = table.unpack(rule)

  local function add(...)
    assert(select("#", ...) <= 4)
    if plays and not is_chosen() then return end
    local s = copy_state "apply"
    pass_on(s, (apply(s, ...)), make_child)
    if not is_child_wanted() then return end
    local price = cost
    if type(cost) == "function" then price = cost(copy_state "cost", ...) end
    add_child(price)
    if plays then judge_child(...) end
    describe_move(number, price, ...)
  end

  return function()
    if when and not when(copy_state "when") then return end
    if not moves then return add() end
    if takes_goal then return moves(copy_state "moves", add, copy_goal "moves") end
    moves(copy_state "moves", add)
    if when then assert(has_children()) end
  end
end

---@param predecessors function
---@return function
function glue.predecessors(predecessors)
  local function add(state, cost)
    if cost == nil then cost = 1 end
    assert(type(cost) == "number" and cost >= 0 and cost < huge)
    make_child(state)
    if is_child_wanted() then add_child(cost) end
  end
  return function() predecessors(copy_state "predecessors", add) end
end

---@param reduce function
---@return function
function glue.reduce(reduce)
  local function add(parts, cost)
    if cost == nil then cost = 1 end
    assert(is_plain_list(parts))
    add_way(cost)
    for index = 1, #parts do
      make_child(parts[index])
      add_part()
    end
  end
  return function() reduce(copy_state "reduce", add) end
end

---@param canonical function
---@return function
function glue.classify(canonical)
  return function()
    local s = copy_state "canonical"
    pass_on(s, (canonical(s)), set_class)
  end
end

---@param f function
---@return function
function glue.rank(f)
  return function() answer_number((f(argument "g", argument "h", argument "depth"))) end
end

---@param heuristic function
---@param takes_goal boolean
---@return function
function glue.estimate(heuristic, takes_goal)
  return function()
    if takes_goal then
      answer_h((heuristic(copy_state "heuristic", copy_goal "heuristic")))
    else
      answer_h((heuristic(copy_state "heuristic")))
    end
  end
end

---@param heuristic function
---@return function
function glue.evaluate(heuristic)
  return function() answer_number((heuristic(copy_state "heuristic"))) end
end

---@param outcome function
---@return function
function glue.judge(outcome)
  return function()
    local value = outcome(copy_state "outcome")
    if value ~= nil then answer_outcome(value) end
  end
end

---@param player function
---@return function
function glue.player(player)
  return function()
    local number = player(copy_state "player")
    assert(number == 1 or number == 2)
    answer_player(number == 1)
  end
end

---@param bounds function
---@return function
function glue.bounds(bounds)
  return function()
    local low, high = bounds(copy_state "bounds")
    answer_low(low)
    answer_high(high)
    assert(low <= high)
  end
end

---@param test function
---@return function
function glue.test(test)
  return function() answer_truth((test(copy_state "test"))) end
end

return glue
