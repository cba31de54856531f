-- A writer holds the C statements of one block while it is being translated, and the types of its registers.
--
-- A method that yields an operand yields nil where control never gets past it. Its caller then returns nil too.
local errors = require "searchlab.errors"
local operand = require "searchlab.compiler.operand"
local types = require "searchlab.compiler.types"

---@alias searchlab.Registers table<integer, searchlab.Type> those that are set, of every frame

---@class searchlab.Writer
---@field program searchlab.Program
---@field unit searchlab.Unit
---@field block searchlab.Block
---@field frame searchlab.Frame
---@field pc integer
---@field top integer? the register after the last value of an open list of results
---@field registers searchlab.Registers
---@field lines (string|fun(): string)[]
---@field temporaries integer
local Writer = {}
Writer.__index = Writer

-- One instruction on a deeply nested state may write any number of lines.
local STEPS_A_LINE = 0.2

---@param registers searchlab.Registers
---@return searchlab.Registers
function Writer.copy_registers(registers)
  local copy = {}
  for id, type in pairs(registers) do
    copy[id] = type
  end
  return copy
end

---@param unit searchlab.Unit
---@param block searchlab.Block
---@return searchlab.Writer
function Writer.new(unit, block)
  return setmetatable({
    program = unit.program,
    unit = unit,
    block = block,
    frame = block.frame,
    pc = block.pc,
    top = block.top,
    registers = Writer.copy_registers(block.registers),
    lines = block.lines,
    temporaries = 0,
  }, Writer)
end

---@param template string
---@param ... any
function Writer:line(template, ...)
  self.lines[#self.lines + 1] = template:format(...)
  self.program:spend(STEPS_A_LINE)
end

---A C variable that is good until the next instruction.
---@param kind? string a C type; by default it holds an operand
---@return string
function Writer:temporary(kind)
  self.temporaries = self.temporaries + 1
  local name = (kind and kind:lower():gsub("%*", "at"):gsub("%W", "") .. "_" or "x") .. self.temporaries
  self.unit:declare(name, kind)
  return name
end

---@param kind string a C type
---@param template string
---@param ... any
---@return string # a variable that holds the expression's value as it is now
function Writer:let(kind, template, ...)
  local name = self:temporary(kind)
  self:line("%s = %s;", name, template:format(...))
  return name
end

---@param name string
---@param x searchlab.Operand
function Writer:assign(name, x)
  local tag = operand.tag(x)
  if #x.type > 1 then -- each of its expressions may read what another is about to set
    local i, f = x.type.i and x.i or "0", x.type.f and x.f or "0"
    return self:line("ASSIGN(%s, %s, %s, %s);", name, tag, i, f)
  end
  local payload = x.type[1].payload
  self:line("%s%st = %s;", payload and ("%s%s = %s; "):format(name, payload, x[payload]) or "", name, tag)
end

---A string is given a symbol only if it is needed at run time, which most field names never are.
local STRING_CONSTANT = {
  __index = function(x, key) return key == "i" and x.symbols:pin(x.type.value) .. "L" or nil end,
}

---@param value number|string|boolean|nil
---@return searchlab.Operand
function Writer:scalar(value)
  if type(value) == "number" then return operand.number(value) end
  if type(value) ~= "string" then return value == nil and operand.NIL or operand.boolean(value == true) end
  return setmetatable({ type = types.constant(value), symbols = self.program.shape.symbols }, STRING_CONSTANT)
end

---@param name string
---@param type searchlab.Type
---@return searchlab.Operand
function Writer:variable(name, type)
  return type.value ~= nil and self:scalar(type.value) or operand.variable(name, type)
end

---A copy of `x` that later assignments leave alone.
---@param x searchlab.Operand
---@return searchlab.Operand
function Writer:hold(x)
  if operand.known(x) then return x end
  local name = self:temporary()
  self:assign(name, x)
  return operand.variable(name, x.type)
end

---@param id integer
---@return searchlab.Operand
function Writer:read(id)
  local type = self.registers[id]
  if not type or type.has[types.EXPIRED] then
    self:refuse "this function is used after the locals that it captured have gone; pass them as arguments"
  end
  return self:variable("r" .. id, type)
end

---@param id integer
---@param x searchlab.Operand
function Writer:write(id, x)
  self.unit:declare("r" .. id)
  self:assign("r" .. id, x)
  self.registers[id] = x.type
end

---Forgets the registers from `first` up.
---@param first integer
---@param last integer?
function Writer:forget(first, last)
  for id in pairs(self.registers) do
    if id >= first and id <= (last or id) then self.registers[id] = nil end
  end
end

---Runs `write` on a path of its own, which ends in a jump, and leaves this one as it was.
---@param write fun()
function Writer:aside(write)
  local registers, frame, pc = self.registers, self.frame, self.pc
  self.registers = Writer.copy_registers(registers)
  write()
  self.registers, self.frame, self.pc = registers, frame, pc
end

---The user's line that is being translated, and the callback that it is reached from.
---@return searchlab.Place?
---@return function?
function Writer:place()
  local frame, pc, place, callback = self.frame, self.pc, nil, nil
  while frame do
    if pc and not errors.is_library(frame.proto.source) then
      place = place or { source = frame.proto.source, line = frame.proto.code[pc].line }
      callback = frame.closure.value
      if frame.caller and frame.caller.is_glue then break end
    end
    pc = frame.call_pc
    frame = frame.caller
  end
  return place, callback
end

---Abandons the block: this line cannot be compiled.
---@param message string what is wrong; what to write instead
---@param ... any
function Writer:refuse(message, ...)
  local place, callback = self:place()
  error({ place = place, callback = callback, message = message:format(...) }, 0)
end

---@param reason string
---@param part searchlab.Part?
---@param key any
---@return integer
function Writer:exit_number(reason, part, key)
  local place = self:place()
  local identity = ("%s %s %s"):format(errors.placed(place, reason), part and part.id, key)
  return self.program:enlist(
    self.program.exits,
    identity,
    { place = place, reason = reason, part = part, key = key }
  )
end

---Hands the operation to the interpreter, which will raise Lua's own error or find the answer.
---@param reason string
---@return nil
function Writer:exit(reason) self:line("GIVE_UP(%d)", self:exit_number(reason)) end

---@param condition searchlab.Condition
---@param reason string
---@return boolean # whether control can get past it
function Writer:exit_unless(condition, reason)
  if condition == false then self:exit(reason) end
  if type(condition) == "string" then
    self:line("if (UNLIKELY(!(%s))) GIVE_UP(%d)", condition, self:exit_number(reason))
  end
  return condition ~= false
end

---For a call that has set the fault itself when it fails.
---@param template string
---@param ... any
function Writer:require(template, ...)
  self.program.uses_scratch = true
  self:line("if (UNLIKELY(!(%s))) return false;", template:format(...))
end

---`x` without the variants that fail `test`, which exit.
---@param x searchlab.Operand?
---@param test fun(variant: searchlab.Variant): any
---@param reason string
---@return searchlab.Operand?
function Writer:expect(x, test, reason)
  if not x or not self:exit_unless(operand.is(x, test), reason) then return nil end
  return operand.narrowed(x, types.filter(x.type, test))
end

---@alias searchlab.Body fun(): searchlab.Operand?

---An `if` chain whose value is that of the arm that runs. The last arm's condition is taken for granted.
---@param arms { [1]: searchlab.Condition, [2]: searchlab.Body }[]
---@return searchlab.Operand?
function Writer:cases(arms)
  local possible = {}
  for _, arm in ipairs(arms) do
    if arm[1] then possible[#possible + 1] = arm end
    if arm[1] == true then break end
  end
  if #possible == 1 then return possible[1][2]() end

  local name, type = self:temporary(), types.NOTHING
  for index, arm in ipairs(possible) do
    self:line(index == 1 and "if (%s) {" or index < #possible and "} else if (%s) {" or "} else {", arm[1])
    local value = arm[2]()
    if value then
      self:assign(name, value)
      type = types.join(type, value.type)
    end
  end
  self:line "}"
  return #type > 0 and self:variable(name, type) or nil
end

---@param condition searchlab.Condition
---@param yes searchlab.Body
---@param no searchlab.Body?
---@return searchlab.Operand?
function Writer:branch(condition, yes, no)
  return self:cases { { condition, yes }, { true, no or function() return operand.NIL end } }
end

---Runs `body` once for each variant that `x` may be.
---@param x searchlab.Operand?
---@param body fun(x: searchlab.Operand, variant: searchlab.Variant): searchlab.Operand?
---@return searchlab.Operand?
function Writer:dispatch(x, body)
  if not x then return nil end
  if #x.type == 1 then return body(x, x.type[1]) end
  local arms = {}
  for index, variant in ipairs(x.type) do
    local condition = ("%s == %d"):format(x.t, variant.tag)
    arms[index] = { condition, function() return body(operand.narrowed(x, variant.type), variant) end }
  end
  return self:cases(arms)
end

---For a loop that may be long.
---@param turns integer? 1 by default
function Writer:burn_fuel(turns)
  self.unit.is_unruly = true
  self:line("BURN_FUEL(%d);", turns or 1)
end

---A C loop from `first` to `last`.
---@param first string|integer
---@param last string|integer
---@param body fun(index: searchlab.Operand)
function Writer:count(first, last, body)
  local index = self:temporary "int64_t"
  self:line("for (%s = %s; %s <= %s; %s++) {", index, first, index, last, index)
  body(operand.integer(index))
  self:line "}"
end

---Has this block translated again whenever `subject` is said to have changed.
---@param subject table
function Writer:watch(subject) self.unit:watch(subject, self.block) end

---Goes on at `pc` of the current frame, with the registers as they are.
---@param pc integer
---@param top integer?
---@return nil
function Writer:jump(pc, top) self:line("goto %s;", self.unit:flow(self.block, self.frame, pc, top, self.registers)) end

return Writer
