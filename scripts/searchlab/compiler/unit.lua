-- A unit is one C function: a callback with everything that it calls inlined into it.
--
-- Types are inferred and C is written in the same pass. A block is translated with the types that reach it, and
-- again each time that they grow; when nothing grows any more, the last translation of each block is the right one.
local Writer = require "searchlab.compiler.writer"
local types = require "searchlab.compiler.types"

---@class searchlab.Block
---@field label string
---@field frame searchlab.Frame
---@field pc integer
---@field top integer?
---@field registers searchlab.Registers on entry
---@field lines (string|fun(): string)[]
---@field successors searchlab.Block[]
---@field refusal searchlab.Refusal?
---@field is_queued boolean?

---@class searchlab.Unit
---@field program searchlab.Program
---@field blocks searchlab.Block[]
---@field queue searchlab.Block[]
---@field watchers table<table, searchlab.Block[]|table<searchlab.Block, boolean>>
---@field declarations (string|fun(): string)[]
---@field is_unruly boolean? it may run for long, draw random numbers, or lead Lua into code that was not translated
---@field is_declared table<string, boolean>
local Unit = {}
Unit.__index = Unit

---@param program searchlab.Program
---@return searchlab.Unit
function Unit.new(program)
  return setmetatable(
    { program = program, blocks = {}, queue = {}, watchers = {}, declarations = {}, is_declared = {} },
    Unit
  )
end

---@param name string
---@param kind? string a C type; by default the three variables of an operand
function Unit:declare(name, kind)
  if self.is_declared[name] then return end
  self.is_declared[name] = true
  local template = kind and kind .. " @;" or "int @t = 0; int64_t @i = 0; double @f = 0;"
  self.declarations[#self.declarations + 1] = template:gsub("@", name)
end

---@param block searchlab.Block
function Unit:enqueue(block)
  if block.is_queued then return end
  block.is_queued = true
  self.queue[#self.queue + 1] = block
end

---@param subject table
---@param block searchlab.Block
function Unit:watch(subject, block)
  local watchers = self.watchers[subject] or {}
  self.watchers[subject] = watchers
  if not watchers[block] then
    watchers[block], watchers[#watchers + 1] = true, block
  end
end

---@param subject table
function Unit:changed(subject)
  for _, block in ipairs(self.watchers[subject] or {}) do
    self:enqueue(block)
  end
end

---A register that is not set on every path is dead, since Lua never reads a local before setting it.
---@param into searchlab.Registers
---@param from searchlab.Registers
---@return boolean has_grown
function Unit.merge(into, from)
  local has_grown = false
  for id, type in pairs(into) do
    local joined = from[id] and types.join(type, from[id])
    into[id], has_grown = joined, has_grown or (joined ~= nil and joined ~= type)
  end
  return has_grown
end

---Lets `registers` flow to an instruction, and returns the label of the block that starts there.
---@param from searchlab.Block?
---@param frame searchlab.Frame
---@param pc integer
---@param top integer?
---@param registers searchlab.Registers
---@return string
function Unit:flow(from, frame, pc, top, registers)
  local key = top and pc .. " " .. top or pc
  local block = frame.blocks[key]
  if not block then
    block = {
      label = "block" .. #self.blocks + 1,
      frame = frame,
      pc = pc,
      top = top,
      registers = Writer.copy_registers(registers),
      lines = {},
      successors = {},
    }
    frame.blocks[key], self.blocks[#self.blocks + 1] = block, block
    self:enqueue(block)
  elseif Unit.merge(block.registers, registers) then
    self:enqueue(block)
  end
  if from then from.successors[#from.successors + 1] = block end
  return block.label
end

---@param frame searchlab.Frame of a function that takes no arguments
---@param translate fun(w: searchlab.Writer)
function Unit:run(frame, translate)
  self:flow(nil, frame, 1, nil, {})
  local taken = 0
  while taken < #self.queue do
    taken = taken + 1
    local block = self.queue[taken]
    block.is_queued, block.lines, block.successors, block.refusal = false, {}, {}, nil
    local w = Writer.new(self, block)
    local ok, refusal = pcall(translate, w)
    if not ok and not (type(refusal) == "table" and refusal.message) then error(refusal, 0) end
    block.refusal = refusal
  end
end

---@param f function
---@return searchlab.Frame? # the first in which it is inlined
function Unit:frame_of(f)
  for _, block in ipairs(self.blocks) do
    if block.frame.closure.value == f then return block.frame end
  end
end

---The body of the C function. What stands in its way is added to the program's refusals.
---@return string[] lines
function Unit:finish()
  local is_reached, pending, lines = {}, { self.blocks[1] }, {}
  while pending[1] do
    local block = table.remove(pending)
    if not is_reached[block] then table.move(block.successors, 1, #block.successors, #pending + 1, pending) end
    is_reached[block] = true
  end

  local function add(more)
    for _, line in ipairs(more) do
      lines[#lines + 1] = type(line) == "function" and line() or line
    end
  end
  add(self.declarations)
  for _, block in ipairs(self.blocks) do
    if is_reached[block] then
      self.program.refusals[#self.program.refusals + 1] = block.refusal
      add { block.label .. ":;" }
      add(block.lines)
    end
  end
  return lines
end

return Unit
