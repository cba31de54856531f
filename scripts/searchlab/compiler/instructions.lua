-- Translates a block, an instruction at a time. lopcodes.h in Lua's source says what each one means.
local Frame = require "searchlab.compiler.frames"
local access = require "searchlab.compiler.tables.access"
local arithmetic = require "searchlab.compiler.arithmetic"
local bytecode = require "searchlab.compiler.bytecode"
local calls = require "searchlab.compiler.calls"
local comparison = require "searchlab.compiler.comparison"
local constants = require "searchlab.compiler.constants"
local fresh = require "searchlab.compiler.tables.fresh"
local loops = require "searchlab.compiler.loops"
local operand = require "searchlab.compiler.operand"
local strings = require "searchlab.compiler.library.strings"
local types = require "searchlab.compiler.types"

---Returns something true if control goes on to the next instruction. `a` is the number of register A.
---@alias searchlab.Translation fun(w: searchlab.Writer, i: searchlab.Instruction, a: integer): any

---@type table<string, searchlab.Translation>
local effects = setmetatable({}, { __index = loops })

---Instructions that set register A to what these return.
---@type table<string, fun(w: searchlab.Writer, i: searchlab.Instruction, a: integer): searchlab.Operand?>
local values = {}

---@param w searchlab.Writer
---@param index integer
local function register(w, index) return w:read(w.frame.base + index) end

---@param w searchlab.Writer
---@param index integer
local function constant(w, index) return w:scalar(w.frame.proto.constants[index]) end

---@param w searchlab.Writer
---@param i searchlab.Instruction
local function register_or_constant(w, i) return (i.k and constant or register)(w, i.c) end

---@param biased integer
local function immediate(biased) return operand.number(biased - bytecode.SMALL_BIAS) end

---@param w searchlab.Writer
---@return integer
local function extra_argument(w) return w.frame.proto.code[w.pc + 1].ax end

---@param w searchlab.Writer
---@param first integer
---@param count integer negative for all up to the top
---@return searchlab.Operand[]
local function read_list(w, first, count)
  local list = {}
  for index = 1, count < 0 and w.top - first or count do
    list[index] = w:read(first + index - 1)
  end
  return list
end

---@param w searchlab.Writer
---@param first integer
---@param count integer negative for all of them
---@param list searchlab.Operand[]
---@return integer? top
local function write_list(w, first, count, list)
  local held = {}
  if count < 0 and first + #list > w.frame.base + Frame.LOOPS then
    w:refuse "this yields too many values; use a table"
  end
  for index = 1, count < 0 and #list or count do
    held[index] = #list == 1 and list[index] or w:hold(list[index] or operand.NIL)
  end
  for index, value in ipairs(held) do
    w:write(first + index - 1, value)
  end
  return count < 0 and first + #list or nil
end

-- Loading

function values.MOVE(w, i) return register(w, i.b) end
function values.LOADI(_, i) return operand.number(i.bx - bytecode.LARGE_BIAS) end
function values.LOADF(_, i) return operand.number(i.bx - bytecode.LARGE_BIAS + 0.0) end
function values.LOADK(w, i) return constant(w, i.bx) end
function values.LOADKX(w) return constant(w, extra_argument(w)) end
function values.LOADFALSE() return operand.FALSE end
function values.LOADTRUE() return operand.TRUE end

function effects.LFALSESKIP(w, i, a)
  w:write(a, operand.FALSE)
  w:jump(i.target)
end

function effects.LOADNIL(w, i, a)
  write_list(w, a, i.b + 1, {})
  return true
end

-- These only matter to metamethods, to the stack's layout, or to the instruction before.
for _, name in ipairs { "MMBIN", "MMBINI", "MMBINK", "VARARGPREP", "EXTRAARG" } do
  effects[name] = function() return true end
end

-- Upvalues

---@param w searchlab.Writer
---@param index integer
---@return searchlab.Operand
local function upvalue(w, index)
  local place = w.frame:upvalue(index)
  if place.register then return w:read(place.register) end
  return constants.operand(w, w.program.facts:upvalue(place.owner, place.index))
end

---Lua fetches `error` before it works out the message, so none of that needs compiling.
---@param w searchlab.Writer
---@param value searchlab.Operand?
---@return searchlab.Operand?
local function unless_error(w, value)
  if value and #value.type == 1 and value.type[1].value == error then return w:exit "this raises an error" end
  return value
end

function values.GETUPVAL(w, i) return unless_error(w, upvalue(w, i.b)) end
function values.GETTABUP(w, i) return unless_error(w, access.get(w, upvalue(w, i.b), constant(w, i.c))) end

function effects.SETUPVAL(w, i, a)
  local place, value, name = w.frame:upvalue(i.b), w:read(a), w.frame.proto.upvalues[i.b].name
  if not place.register then
    w:refuse("this assigns to '%s', which outlives the callback; make it a local, or keep it in the state", name)
  elseif types.any(value.type, function(variant) return variant.highest_register end) then
    w:refuse("this stores a function that uses local variables in '%s'; pass it as an argument", name)
  end
  w:write(place.register, value)
  return true
end

function effects.SETTABUP(w, i)
  if w.frame.proto.upvalues[i.a].name == "_ENV" then
    w:refuse("this assigns to the global '%s'; declare it with local", w.frame.proto.constants[i.b])
  end
  return access.set(w, upvalue(w, i.a), constant(w, i.b), register_or_constant(w, i))
end

function values.CLOSURE(w, i) return operand.of(w.frame:make_closure(w, w.frame.proto.protos[i.bx])) end

function effects.CLOSE(w, _, a)
  Frame.close(w, a)
  return true
end

function effects.TBC(w) w:refuse "a <close> variable cannot be compiled; use a plain local" end

-- Tables

function values.GETTABLE(w, i) return access.get(w, register(w, i.b), register(w, i.c)) end
function values.GETI(w, i) return access.get(w, register(w, i.b), operand.number(i.c)) end
function values.GETFIELD(w, i) return access.get(w, register(w, i.b), constant(w, i.c)) end
function values.LEN(w, i) return access.length(w, register(w, i.b)) end

function effects.SETTABLE(w, i, a) return access.set(w, w:read(a), register(w, i.b), register_or_constant(w, i)) end
function effects.SETI(w, i, a) return access.set(w, w:read(a), operand.number(i.b), register_or_constant(w, i)) end
function effects.SETFIELD(w, i, a) return access.set(w, w:read(a), constant(w, i.b), register_or_constant(w, i)) end

function values.SELF(w, i, a)
  local object = w:hold(register(w, i.b))
  local method = access.get(w, object, register_or_constant(w, i))
  method = method and w:hold(method)
  if method then w:write(a + 1, object) end
  return method
end

---@param w searchlab.Writer
---@param i searchlab.Instruction
---@return integer
local function extended_c(w, i) return i.c + (i.k and extra_argument(w) * 256 or 0) end

function values.NEWTABLE(w, i) return fresh.new(w, w.frame:site(w.pc), extended_c(w, i)) end

function effects.SETLIST(w, i, a)
  for index, value in ipairs(read_list(w, a + 1, i.b > 0 and i.b or -1)) do
    access.set(w, w:read(a), operand.number(extended_c(w, i) + index), value)
  end
  return true
end

-- Operators

for _, name in ipairs { "ADD", "SUB", "MUL", "MOD", "POW", "DIV", "IDIV", "BAND", "BOR", "BXOR", "SHL", "SHR" } do
  values[name] = function(w, i) return arithmetic.apply(w, name, register(w, i.b), register(w, i.c)) end
  values[name .. "K"] = function(w, i) return arithmetic.apply(w, name, register(w, i.b), constant(w, i.c)) end
end

for _, name in ipairs { "UNM", "BNOT" } do
  values[name] = function(w, i)
    local x = register(w, i.b)
    return arithmetic.apply(w, name, x, x)
  end
end

function values.ADDI(w, i) return arithmetic.apply(w, "ADD", register(w, i.b), immediate(i.c)) end
function values.SHRI(w, i) return arithmetic.apply(w, "SHR", register(w, i.b), immediate(i.c)) end
function values.SHLI(w, i) return arithmetic.apply(w, "SHL", immediate(i.c), register(w, i.b)) end
function values.NOT(w, i) return operand.boolean(operand.is(register(w, i.b), types.is_falsy)) end
function values.CONCAT(w, i, a) return strings.join(w, read_list(w, a, i.b)) end

-- Jumps

function effects.JMP(w, i)
  if i.target <= w.pc then w:burn_fuel() end
  w:jump(i.target)
end

---A test is followed by a jump, which is taken when the test comes out as `k` and skipped otherwise.
---@param w searchlab.Writer
---@param i searchlab.Instruction
---@param condition searchlab.Condition
---@param learn? fun(outcome: boolean) what each way says of the registers
local function test(w, i, condition, learn)
  local function way(outcome)
    return function()
      w:aside(function()
        if learn then learn(outcome) end
        if outcome ~= i.k then return w:jump(w.pc + 2) end
        w.pc = w.pc + 1
        effects.JMP(w, w.frame.proto.code[w.pc], 0)
      end)
    end
  end
  w:branch(condition, way(true), way(false))
end

---@param w searchlab.Writer
---@param id integer
---@param is_kind fun(variant: searchlab.Variant): boolean
---@param outcome boolean
local function narrow(w, id, is_kind, outcome)
  w.registers[id] = types.filter(w.registers[id], function(variant) return is_kind(variant) == outcome end)
end

function effects.TEST(w, i, a)
  test(w, i, operand.is(w:read(a), types.is_truthy), function(outcome) narrow(w, a, types.is_truthy, outcome) end)
end

function effects.TESTSET(w, i, a)
  test(w, i, operand.is(register(w, i.b), types.is_truthy), function(outcome)
    narrow(w, w.frame.base + i.b, types.is_truthy, outcome)
    if outcome == i.k then w:write(a, register(w, i.b)) end
  end)
end

function effects.EQ(w, i, a) test(w, i, comparison.equal(w, w:read(a), register(w, i.b))) end
function effects.EQI(w, i, a) test(w, i, comparison.equal(w, w:read(a), immediate(i.b))) end

---`type(x) == "table"` is a test of x itself, which tells each branch what x is.
---@param w searchlab.Writer
---@param i searchlab.Instruction
---@return boolean # whether this was one
local function test_type(w, i)
  local call = w.frame:site(w.pc - 1)
  w:watch(call)
  if not call.type_of or w.frame.proto.code[w.pc - 1].a ~= i.a or w.frame.proto.is_target[w.pc] then
    return false
  end
  local function is_named(variant) return variant.name == w.frame.proto.constants[i.b] end
  test(
    w,
    i,
    operand.is(w:read(call.type_of), is_named),
    function(outcome) narrow(w, call.type_of, is_named, outcome) end
  )
  return true
end

function effects.EQK(w, i, a)
  if test_type(w, i) then return end
  local is_nil_test = w.frame.proto.constants[i.b] == nil
  test(w, i, comparison.equal(w, w:read(a), constant(w, i.b)), function(outcome)
    if is_nil_test then narrow(w, a, types.is_nil, outcome) end
  end)
end

---@param w searchlab.Writer
---@param i searchlab.Instruction
---@param left searchlab.Operand
---@param relation "<"|"<="
---@param right searchlab.Operand
local function test_order(w, i, left, relation, right)
  local answer = comparison.order(w, left, relation, right)
  if answer then test(w, i, operand.is(answer, types.is_truthy)) end
end

function effects.LT(w, i, a) test_order(w, i, w:read(a), "<", register(w, i.b)) end
function effects.LE(w, i, a) test_order(w, i, w:read(a), "<=", register(w, i.b)) end
function effects.LTI(w, i, a) test_order(w, i, w:read(a), "<", immediate(i.b)) end
function effects.LEI(w, i, a) test_order(w, i, w:read(a), "<=", immediate(i.b)) end
function effects.GTI(w, i, a) test_order(w, i, immediate(i.b), "<", w:read(a)) end
function effects.GEI(w, i, a) test_order(w, i, immediate(i.b), "<=", w:read(a)) end

-- Calls

---@param w searchlab.Writer
---@param i searchlab.Instruction
---@param a integer
---@param continue searchlab.Continuation
local function call(w, i, a, continue)
  local callee, arguments = w:read(a), read_list(w, a + 1, i.b - 1)
  w:forget(a, w.frame.base + Frame.LOOPS - 1)
  calls.call(w, callee, arguments, continue)
end

function effects.CALL(w, i, a)
  local site, callee, before = w.frame:site(w.pc), w:read(a).type, w.frame.proto.code[w.pc - 1]
  local is_of_local = i.b == 2 and before.op == "MOVE" and before.a == i.a + 1 and not w.frame.proto.is_target[w.pc]
  local type_of = is_of_local and #callee == 1 and callee[1].value == type and w.frame.base + before.b
  if type_of ~= site.type_of then w.unit:changed(site) end
  site.type_of, site.callee = type_of, #callee == 1 and callee[1].value
  call(w, i, a, function(writer, results) writer:jump(writer.pc + 1, write_list(writer, a, i.c - 1, results)) end)
end

---The RETURN that follows every tail call passes its results on.
function effects.TAILCALL(w, i, a)
  call(w, i, a, function(writer, results) writer:jump(writer.pc + 1, write_list(writer, a, -1, results)) end)
end

function effects.RETURN(w, i, a) w.frame:leave(w, read_list(w, a, i.b - 1)) end
function effects.RETURN0(w) w.frame:leave(w, {}) end
function effects.RETURN1(w, _, a) w.frame:leave(w, { w:read(a) }) end

function effects.VARARG(w, i, a)
  w.top = write_list(w, a, i.c - 1, read_list(w, w.frame.base + Frame.VARARGS, w.frame.vararg_count))
  return true
end

---@param w searchlab.Writer
return function(w)
  local proto = w.frame.proto
  repeat
    local i = proto.code[w.pc]
    local a = w.frame.base + i.a
    w.temporaries = 0
    w.program:spend(1)
    if values[i.op] then
      local value = values[i.op](w, i, a)
      if not value then return end
      w:write(a, value)
    elseif not effects[i.op](w, i, a) then
      return
    end
    w.pc = w.pc + 1
  until proto.is_target[w.pc]
  w:jump(w.pc)
end
