-- An abstraction that maps an array cell by cell is never run: its key is made by a lookup for each chunk of the array.
local Frame = require "searchlab.compiler.frames"
local Unit = require "searchlab.compiler.unit"
local chunks = require "searchlab.compiler.chunks"
local constants = require "searchlab.compiler.constants"
local library = require "searchlab.compiler.library"
local ordered = require "searchlab.ordered"
local packed = require "searchlab.compiler.tables.packed"
local separable = require "searchlab.compiler.separable"

---@class searchlab.Recoding
---@field array searchlab.Part
---@field target searchlab.Part the array in the database's shape
---@field lookups { at: integer, bits: integer, table: string, to: integer, width: integer, may_fail: boolean }[]

local recoding = {}

local MOST_TARGET_BITS = 30
local UNFIT = 1 << MOST_TARGET_BITS

local any_state = library.intrinsic(function(w) return packed.copy(w, "state", "abstract") end)

---The same place in the database's shape, if the two shapes have the same fields all the way down to it.
---@param part searchlab.Part
---@param shape searchlab.Shape
---@return searchlab.Part?
local function counterpart(part, shape)
  local parent = part.parent --[[@as searchlab.Part]]
  local other = shape.state ---@type searchlab.Part|false|nil
  if parent.parent then
    local holder = not parent.item and counterpart(parent, shape)
    other = holder and not holder.item and holder.fields[part.key]
  end
  if not other or other.slot_size > 0 or other.field_count ~= part.field_count then return nil end
  for key in pairs(part.fields) do
    if not other.fields[key] then return nil end
  end
  return other
end

---@param item searchlab.Part of the database's shape
---@param value any
---@return integer? # as bindings/state/slot.h would have it
local function code_of(item, value)
  local first, count, index = item.booleans, item.table - item.booleans, value == true and 1 or value == false and 0
  if math.type(value) == "integer" then
    first, count, index = item.integers, item.codes - item.integers, value - item.lowest_integer
  elseif type(value) == "string" then
    first, count, index = item.strings, item.integers - item.strings, item.numbers[value]
  end
  return index and math.ult(index, count) and first + index or nil
end

---@param abstract function
---@param array searchlab.Part
---@param target searchlab.Part
---@return table<integer, integer?>[] # by the old code + 1, and by cell
local function find_codes(abstract, array, target)
  local codes, item = {}, assert(array.item)
  for old = 0, item.codes - 1 do
    local state, cells = chunks.made_up_state(array)
    for cell = 1, array.item_count do
      cells[cell] = item.lowest_integer + old
    end
    local is_sound = pcall(abstract, state) and #ordered.keys(cells) == array.item_count
    codes[old + 1] = {}
    for cell = 1, is_sound and array.item_count or 0 do
      codes[old + 1][cell] = code_of(assert(target.item), cells[cell])
    end
  end
  return codes
end

---@param program searchlab.Program
---@param abstract function
---@param shape searchlab.Shape of the database
---@return searchlab.Recoding?
function recoding.find(program, abstract, shape)
  local unit, body = Unit.new(program), constants.variant(program, function() abstract(any_state()) end)
  unit:run(Frame.new(body --[[@as searchlab.Closure]], nil, nil, 0), require "searchlab.compiler.instructions")
  unit:finish()
  local array = separable(abstract, program.shape.state, unit, "map")
  local target = array and chunks.suit(array) and counterpart(array, shape)
  local item, new_item = array and array.item, target and target.item
  if
    not (array and item and target and new_item)
    or target.first_key ~= 1
    or target.item_count ~= array.item_count
  then
    return nil
  end
  if new_item.size ~= new_item.width or new_item.size * (8 // item.size) > MOST_TARGET_BITS then return nil end

  local codes, lookups, tables = find_codes(abstract, array, target), {}, {}
  for first, count, at in chunks.of(array) do
    local entries, may_fail = {}, false
    for chunk = 0, (1 << count * item.size) - 1 do
      local entry = 0
      for index = 0, count - 1 do
        local code = codes[(chunk >> index * item.size & item.codes - 1) + 1][first + index]
        entry, may_fail = entry | (code and code << index * new_item.size or UNFIT), may_fail or not code
      end
      entries[chunk + 1] = entry
    end
    local contents = table.concat(entries, " ")
    tables[contents] = tables[contents] or program:array(entries)
    local to = chunks.address_of(new_item) + (first - 1) * new_item.size
    lookups[#lookups + 1] = {
      at = at,
      bits = count * item.size,
      table = tables[contents],
      to = to,
      width = count * new_item.size,
      may_fail = may_fail,
    }
  end
  return { array = array, target = target, lookups = lookups }
end

---Packs the abstraction of a whole packed state into zeroed words.
---@param w searchlab.Writer
---@param self searchlab.Recoding
---@param state searchlab.Operand
---@param key string
---@param bytes table<integer, string> for those that one lookup gives, in place of writing them
function recoding.write(w, self, state, key, bytes)
  local copy, part, other, skipped = state.type[1].copy, self.array, self.target, nil
  for _, lookup in ipairs(self.lookups) do
    local entry =
      w:let("Word", "%s[bits_read(%s, %d, %d, ANYWHERE)]", lookup.table, copy.name, lookup.at, lookup.bits)
    w:exit_unless(not lookup.may_fail or ("%s < %d"):format(entry, UNFIT), "this pattern database lacks the state")
    if lookup.to % 8 == 0 and lookup.width == 8 then
      bytes[lookup.to // 8] = entry
    else
      w:line("bits_add(%s, %d, %d, %s);", key, lookup.to, lookup.width, entry)
    end
  end
  while part.parent do
    for name, field in ordered.pairs(part.fields) do
      if field ~= skipped then
        packed.pack(w, key, packed.slot(other.fields[name], "0"), packed.read(w, copy, packed.slot(field, "0")))
      end
    end
    part, other, skipped = assert(part.parent), assert(other.parent), part
  end
end

return recoding
