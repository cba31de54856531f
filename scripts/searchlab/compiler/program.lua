-- A program is one translation of a job: the C source, and all that goes with it at run time.
local Facts = require "searchlab.compiler.facts"
local types = require "searchlab.compiler.types"

---A line that cannot be compiled.
---@class searchlab.Refusal
---@field place searchlab.Place?
---@field message string
---@field callback function? that it is reached from

---A place where compiled code may hand over to the interpreter.
---@class searchlab.Exit
---@field place searchlab.Place?
---@field reason string
---@field part searchlab.Part? where the cause is a value that this table of the state has no room for
---@field key any

---@class searchlab.Program
---@field shape searchlab.Shape
---@field layout any
---@field words integer in a packed state
---@field signature any[] the callbacks and settings that it was made for
---@field facts searchlab.Facts
---@field outline table? in place of the signature and the facts, once it has been detached from its script
---@field source string?
---@field databases searchlab.Database[] that the kernel looks states up in
---@field data (string|lightuserdata)[] arrays that are passed at run time
---@field functions function[] of Lua's library, that the kernel calls
---@field objects any[] the captured tables and functions that have an identity
---@field most_steps number
---@field exits searchlab.Exit[]
---@field refusals searchlab.Refusal[]
---@field reached table<function, boolean> the functions that were translated
---@field declarations string[] C, at file scope
---@field uses_scratch boolean?
---@field has_long_loops boolean? over plain arrays, which gain from the widest vectors
---@field draws boolean? random numbers
---@field loose table<string, boolean> the roles whose copy of the state must be real tables
---@field library any the loaded kernel
---@field known table<any, table> whatever is made once, by its kind and its key
---@field next_tag integer
---@field steps number instructions translated, counting every visit
local Program = {}
Program.__index = Program

---@param shape searchlab.Shape
---@param loose table<string, boolean>
---@param most_steps number
---@return searchlab.Program
function Program.new(shape, loose, most_steps)
  return setmetatable({
    shape = shape,
    layout = shape.layout,
    words = (shape:bits() + 63) // 64,
    loose = loose,
    facts = Facts.new(),
    data = {},
    databases = {},
    functions = {},
    objects = {},
    most_steps = most_steps,
    exits = {},
    refusals = {},
    reached = {},
    declarations = {},
    known = {},
    next_tag = types.FIRST_FREE_TAG,
    steps = 0,
  }, Program)
end

local MOST_STEPS = 300000

---Abandons the translation once it has taken too long.
---@param steps number
function Program:spend(steps)
  self.steps = self.steps + steps
  if self.steps > self.most_steps then error({ is_too_slow = true }, 0) end
  if self.steps > MOST_STEPS then error({ is_too_large = true }, 0) end
end

---What `make` returned the first time that it was asked for by this kind and key.
---@generic T
---@param kind any
---@param key any
---@param make fun(): T
---@return T
function Program:once(kind, key, make)
  local known = self.known[kind] or {}
  self.known[kind] = known
  if known[key] == nil then known[key] = make() end
  return known[key]
end

---@generic V: table
---@param variant V
---@return V
function Program:new_variant(variant)
  self.next_tag = self.next_tag + 1
  types.variant(variant, self.next_tag - 1)
  return variant
end

---@param list any[]
---@param key any
---@param item any
---@return integer # the item's position in the list, to which it is added once for each key
function Program:enlist(list, key, item)
  return self:once(list, key, function()
    list[#list + 1] = item
    return #list
  end)
end

---@param object table|function
---@return integer # the same wherever it is met
function Program:identity(object) return self:enlist(self.objects, object, object) end

local INTEGER_FORMATS = {
  { "uint8_t", "I1", 0, 0xFF },
  { "int8_t", "i1", -0x80, 0x7F },
  { "uint16_t", "I2", 0, 0xFFFF },
  { "int32_t", "i4", -0x80000000, 0x7FFFFFFF },
  { "int64_t", "i8", math.mininteger, math.maxinteger },
}
local BATCH = 128

-- Small sizes are compiled in, which lets loops unroll, and so are short lists of small numbers, such as directions,
-- which then fold away. Larger ones are not, so one kernel serves every map.
local LARGEST_COMPILED_SIZE, LONGEST_COMPILED_LIST = 64, 8

---The narrowest for a range.
---@param least integer
---@param most integer
---@return string c_type
---@return string element as `string.pack` has it
function Program.integer_format(least, most)
  local choice = 1
  while least < INTEGER_FORMATS[choice][3] or most > INTEGER_FORMATS[choice][4] do
    choice = choice + 1
  end
  return INTEGER_FORMATS[choice][1], INTEGER_FORMATS[choice][2]
end

---@param bytes string
---@param c_type string of their elements
---@return string # a C expression for the array
function Program:pass(bytes, c_type)
  self.data[#self.data + 1] = bytes
  return ("((const %s *)data[%d])"):format(c_type, #self.data - 1)
end

---Passes an array to the kernel at run time.
---@param numbers number[]
---@param c_type? string double or int64_t; by default the narrowest that holds them
---@return string # a C expression for the array
function Program:array(numbers, c_type)
  local element = c_type == "double" and "n" or "i8"
  if not c_type then
    local least, most = 0, 0
    for first = 1, #numbers, BATCH do
      local last = math.min(first + BATCH - 1, #numbers)
      least = math.min(least, table.unpack(numbers, first, last))
      most = math.max(most, table.unpack(numbers, first, last))
    end
    if
      numbers[1]
      and #numbers <= LONGEST_COMPILED_LIST
      and least >= -LARGEST_COMPILED_SIZE
      and most <= LARGEST_COMPILED_SIZE
    then
      local name = "list" .. #self.declarations
      table.insert(
        self.declarations,
        ("static const int8_t %s[] = {%s};"):format(name, table.concat(numbers, ", "))
      )
      return name
    end
    c_type, element = Program.integer_format(least, most)
  end
  local pieces = {}
  for first = 1, #numbers, BATCH do
    local last = math.min(first + BATCH - 1, #numbers)
    pieces[#pieces + 1] = string.pack(element:rep(last - first + 1), table.unpack(numbers, first, last))
  end
  return self:pass(table.concat(pieces), c_type)
end

---@param size integer
---@return string # a C expression
function Program:size(size)
  if math.abs(size) <= LARGEST_COMPILED_SIZE and size ~= math.mininteger then return ("(%dL)"):format(size) end
  return self:array({ size }, "int64_t") .. "[0]"
end

return Program
