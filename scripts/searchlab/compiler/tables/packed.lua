-- The tables of a state, which compiled code reads and writes where they lie, in the packed bits.
--
-- A copy is the words of one private copy of a state. A table is a part of the shape within a copy, and its address
-- is a number of bits. Scalars can be written in place; a callback that moves whole tables about is translated again
-- with a loose copy, made of fresh tables.
local access = require "searchlab.compiler.tables.access"
local constants = require "searchlab.compiler.constants"
local fresh = require "searchlab.compiler.tables.fresh"
local operand = require "searchlab.compiler.operand"
local ordered = require "searchlab.ordered"
local types = require "searchlab.compiler.types"

---@class searchlab.Copy
---@field name string of its words in C
---@field role string the callback that it is made for
---@field is_written boolean?

---@class searchlab.Packed: searchlab.TableVariant
---@field copy searchlab.Copy
---@field part searchlab.Part
local Packed = { name = "table", payload = "i", has_sorted_keys = true }
Packed.__index = Packed

local packed = {}

local CODES = { "booleans", "table", "wide", "strings", "integers", "codes", "lowest_integer", "width" }

---@param program searchlab.Program
---@param part searchlab.Part
---@return string # a C pointer to the part's Codes
local function codes_of(program, part)
  local numbers = {}
  for index, name in ipairs(CODES) do
    numbers[index] = part[name]
  end
  local initializer = table.concat(numbers, ", ")
  return program:once("codes", initializer, function()
    local name = "codes" .. #program.declarations
    table.insert(program.declarations, ("static const Codes %s = {%s};"):format(name, initializer))
    return "&" .. name
  end)
end

---The lowest and highest addresses that a part has in a state, and a power of two that they are all apart by.
---@param part searchlab.Part
---@return integer lowest
---@return integer highest
---@return integer spacing
local function extent(part)
  local parent = part.parent
  if not parent then return 0, 0, 64 end
  local lowest, highest, spacing = extent(parent)
  local repeats = part == parent.item and parent.item_count - 1 or 0
  if repeats > 0 and part.size > 0 then spacing = math.min(spacing, part.size & -part.size) end
  return lowest + part.offset, highest + part.offset + repeats * part.size, spacing
end

---@param part searchlab.Part
---@return string # what bindings/state/slot.h calls its place
local function place_of(part)
  local lowest, highest, spacing = extent(part)
  if lowest // 64 == (highest + part.slot_size - 1) // 64 then return tostring(lowest // 64) end
  return lowest % spacing + part.slot_size <= spacing and "IN_SOME_WORD" or "ANYWHERE"
end

---A slot of a packed state.
---@class searchlab.Slot
---@field part searchlab.Part
---@field at string its address in C
---@field place string?

---@param part searchlab.Part
---@param table_at string
---@param index string? from 0, of an item
---@return searchlab.Slot
function packed.slot(part, table_at, index)
  local lowest, highest = extent(part)
  if lowest == highest then return { part = part, at = lowest .. "L" } end
  return { part = part, at = ("(%s + %d + %s * %d)"):format(table_at, part.offset, index or 0, part.size) }
end

---@param program searchlab.Program
---@param words string
---@param slot searchlab.Slot
---@param value string a C expression of type Value
---@return string # a C condition: whether it fitted
function packed.write(program, words, slot, value)
  local place = slot.place or place_of(slot.part)
  return ("slot_write(%s, %s, %s, %s, %s)"):format(codes_of(program, slot.part), words, slot.at, place, value)
end

---@param w searchlab.Writer
---@param copy searchlab.Copy
---@param slot searchlab.Slot
---@return searchlab.Operand
function packed.read(w, copy, slot)
  local program, part = w.program, slot.part
  local inner = part.fields
    and program:once(
      copy,
      part,
      function() return program:new_variant(setmetatable({ copy = copy, part = part }, Packed)) end
    )
  local type = inner and inner.type or types.NOTHING
  local function allow(is_possible, more) type = is_possible and types.join(type, more) or type end
  allow(part.may_be_nil, types.NIL.type)
  allow(part.may_be_boolean, types.BOOLEAN)
  allow(part.least or part.may_be_huge, types.INTEGER.type)
  allow(part.may_be_float, types.FLOAT.type)
  allow(part.may_be_string, types.STRING.type)
  if inner and #type == 1 then return w:hold(operand.of(inner, slot.at)) end

  local place = slot.place or place_of(part)
  local value = w:let("Value", "slot_read(%s, %s, %s, %s)", codes_of(program, part), copy.name, slot.at, place)
  if inner then w:line("if (%s.tag == TAG_TABLE) %s.tag = %d;", value, value, inner.tag) end
  return operand.unboxed(value, type)
end

---Fields that are stored alike need only one piece of code, and a table of their offsets.
---@param program searchlab.Program
---@param part searchlab.Part
---@return { field: searchlab.Part, offsets: table<any, integer> }[]
local function field_groups(program, part)
  return program:once("groups", part, function()
    local groups, by_codes = {}, {}
    for _, key in ipairs(ordered.keys(part.fields)) do
      local field = part.fields[key]
      local kind = (field.fields or field.slot_size > field.width) and field or codes_of(program, field)
      if not by_codes[kind] then
        by_codes[kind] = { field = field, offsets = {} }
        groups[#groups + 1] = by_codes[kind]
      end
      by_codes[kind].offsets[key] = field.offset
    end
    return groups
  end)
end

---@param w searchlab.Writer
---@param t searchlab.Operand
---@param key searchlab.Operand
---@param found fun(slot: searchlab.Slot): searchlab.Operand?
---@param missing searchlab.Body
---@return searchlab.Operand?
function Packed:find(w, t, key, found, missing)
  local part, is_known, known = self.part, operand.known(key)
  if key.type[1] == types.INTEGER then
    if not part.item then return missing() end
    local index = w:let("uint64_t", "%s - %s", key.i, operand.literal(part.first_key))
    ---@type searchlab.Condition
    local is_within = ("LIKELY(%s < %d)"):format(index, part.item_count)
    if is_known then is_within = math.ult(known - part.first_key, part.item_count) end
    return w:branch(is_within, function() return found(packed.slot(part.item, t.i, index)) end, missing)
  elseif is_known then
    if not part.fields[known] then return missing() end
    return found(packed.slot(part.fields[known], t.i))
  end

  local groups = field_groups(w.program, part)
  local function try(index)
    local group = groups[index]
    if not group then return missing() end
    local offset = access.get(w, constants.operand(w, group.offsets), key) --[[@as searchlab.Operand]]
    return w:branch(
      operand.is(offset, types.is_number),
      function()
        return found { part = group.field, at = w:let("int64_t", "%s + %s", t.i, offset.i), place = "ANYWHERE" }
      end,
      function() return try(index + 1) end
    )
  end
  return try(1)
end

function Packed:get(w, t, key)
  return self:find(
    w,
    t,
    key,
    function(slot) return packed.read(w, self.copy, slot) end,
    function() return operand.NIL end
  )
end

function Packed:set(w, t, key, value)
  local function loosen() error({ loosen = self.copy.role }, 0) end
  if types.any(value.type, types.is_object) or types.is_object(key.type[1]) then loosen() end
  self.copy.is_written = true

  local function ask_for_room()
    local is_known, known = operand.known(key)
    if not is_known then w:line("m->fault_key = %s;", operand.boxed(key)) end
    w:line("m->fault_value = %s;", operand.boxed(value))
    w:line("GIVE_UP(%d)", w:exit_number("this stores a value that the state has no room for", self.part, known))
  end
  return self:find(w, t, key, function(slot)
    if slot.part.fields then loosen() end
    local fits = packed.write(w.program, self.copy.name, slot, operand.boxed(value))
    return w:branch(("UNLIKELY(!%s)"):format(fits), ask_for_room)
  end, function() return w:branch(operand.is(value, types.is_present), ask_for_room) end)
end

---Runs `body` for each key that the table has a slot for, in order.
---@param w searchlab.Writer
---@param t searchlab.Operand
---@param body fun(key: searchlab.Operand, value: searchlab.Operand)
function Packed:each(w, t, body)
  local part = self.part
  if part.item then
    w:count(0, part.item_count - 1, function(index)
      local key = operand.integer(("(%s + %s)"):format(index.i, operand.literal(part.first_key)))
      body(key, packed.read(w, self.copy, packed.slot(part.item, t.i, index.i)))
    end)
  end
  for _, key in ipairs(ordered.keys(part.fields)) do
    body(w:scalar(key), packed.read(w, self.copy, packed.slot(part.fields[key], t.i)))
  end
end

---@param value searchlab.Operand
---@return searchlab.Condition
local function is_present(value) return operand.is(value, types.is_present) end

function Packed:longest() return self.part.item_count end

function Packed:length(w, t)
  local part = self.part
  local last = part.first_key + part.item_count - 1
  if not part.item or last < 1 then return operand.number(0) end
  if not part.item.may_be_nil and part.first_key <= 1 then return operand.number(last) end
  local count, highest = w:let("int64_t", "0"), w:let("int64_t", "0")
  w:count(math.max(part.first_key, 1), last, function(key)
    local present = is_present(self:get(w, t, key) --[[@as searchlab.Operand]])
    w:line("if (%s) %s++, %s = %s;", present, count, highest, key.i)
  end)
  w:exit_unless(("%s == %s"):format(count, highest), access.HOLES)
  return operand.integer(count)
end

function Packed:count(w, t)
  local count = w:let("int64_t", "0")
  self:each(w, t, function(_, value) w:line("%s += %s;", count, is_present(value)) end)
  return count
end

function Packed:keys(w, t)
  for key in pairs(self.part.fields) do
    if type(key) == "number" then
      w:refuse "pairs goes over keys that are fractions; use whole numbers or strings"
    end
  end
  local list, add_if = fresh.list(w, self)
  self:each(w, t, function(key, value) add_if(is_present(value), key) end)
  return list
end

---The same value, in fresh tables.
---@param w searchlab.Writer
---@param value searchlab.Operand
---@return searchlab.Operand
function packed.loosen(w, value)
  return w:dispatch(value, function(t, variant)
    if not variant.part then return t end
    local loose = fresh.new(w, variant.type, variant.part.first_key == 1 and variant.part.item_count or 0)
    variant:each(w, t, function(key, inner)
      w:branch(is_present(inner), function() return access.set(w, loose, key, packed.loosen(w, inner)) end)
    end)
    return loose
  end) --[[@as searchlab.Operand]]
end

local NEW_SHAPE = "this makes a state of a new shape"

local PLACING = { "size", "first_key", "item_count", "field_count", table.unpack(CODES) }

---Whether the same bits mean the same in two parts, of which the second may be of another shape.
---@param a searchlab.Part
---@param b searchlab.Part?
---@return boolean
local function are_alike(a, b)
  if not b or a.may_be_string and b.numbers then return false end
  for _, name in ipairs(PLACING) do
    if a[name] ~= b[name] then return false end
  end
  local function is_matched(inner, other) return are_alike(inner, other) and inner.offset == other.offset end
  for key, field in pairs(a.fields or {}) do
    if not is_matched(field, b.fields[key]) then return false end
  end
  return not a.item or is_matched(a.item, b.item)
end

---A value as a slot of another shape holds it, whose strings have other numbers.
---@param w searchlab.Writer
---@param part searchlab.Part
---@param value searchlab.Operand
---@return searchlab.Operand?
local function renumbered(w, part, value)
  return w:branch(part.numbers ~= nil and operand.is(value, types.is_string), function()
    local number = access.get(
      w,
      constants.operand(w, part.numbers),
      operand.narrowed(value, types.filter(value.type, types.is_string))
    )
    number = w:expect(number, types.is_integer, NEW_SHAPE)
    return number and operand.of(types.STRING, number.i)
  end, function() return value end)
end

---@param w searchlab.Writer
---@param words string
---@param slot searchlab.Slot
---@param t searchlab.Operand
---@param variant searchlab.TableVariant
local function pack_table(w, words, slot, t, variant)
  if variant.part and are_alike(variant.part, slot.part) then
    local copy = "bits_write(%s, %s + %d, %d, ANYWHERE, bits_read(%s, %s + %d, %d, ANYWHERE));"
    for done = 0, slot.part.size - 1, 64 do
      local width = math.min(slot.part.size - done, 64)
      w:line(copy, words, slot.at, done, width, variant.copy.name, t.i, done, width)
    end
    return
  end
  local part, count = slot.part, w:let("int64_t", "0")
  local function pack_inner(key, inner_slot)
    local value = variant:get(w, t, key)
    if not value then return end
    w:line("%s += %s;", count, is_present(value))
    packed.pack(w, words, inner_slot, value)
  end
  w:line("%s;", packed.write(w.program, words, slot, "((Value){TAG_TABLE, 0})"))
  if part.item then
    w:count(0, part.item_count - 1, function(index)
      local key = operand.integer(("(%s + %s)"):format(index.i, operand.literal(part.first_key)))
      pack_inner(key, packed.slot(part.item, slot.at, index.i))
    end)
  end
  for _, key in ipairs(ordered.keys(part.fields)) do
    pack_inner(w:scalar(key), packed.slot(part.fields[key], slot.at))
  end
  w:exit_unless(("%s == %s"):format(count, variant:count(w, t)), NEW_SHAPE)
end

---Packs any value into a slot whose bits are zero.
---@param w searchlab.Writer
---@param words string
---@param slot searchlab.Slot
---@param value searchlab.Operand
function packed.pack(w, words, slot, value)
  w:branch(operand.is(value, types.is_table), function()
    if not slot.part.fields then return w:exit(NEW_SHAPE) end
    return w:dispatch(operand.narrowed(value, types.filter(value.type, types.is_table)), function(t, variant)
      if variant.has_metatable and variant:has_metatable() then return w:exit "this puts a metatable in a state" end
      pack_table(w, words, slot, t, variant --[[@as searchlab.TableVariant]])
      return operand.NIL
    end)
  end, function()
    local stored = renumbered(w, slot.part, value)
    if not stored then return nil end
    w:exit_unless(packed.write(w.program, words, slot, operand.boxed(stored)), NEW_SHAPE)
    return operand.NIL
  end)
end

-- A state this small is copied even to be read, which keeps it in registers.
local WORDS_IN_REGISTERS = 2

---A private copy of a state.
---@param w searchlab.Writer
---@param source string its words in C
---@param role string
---@return searchlab.Operand
function packed.copy(w, source, role)
  local program = w.program
  local copy = program:once(w.frame:site(w.pc), source, function()
    local new = { name = "copy" .. #w.unit.declarations, role = role }
    w.unit:declare(new.name .. "_words[WORDS]", "Word")
    w.unit:declare(new.name, "Word *")
    return new
  end)
  table.insert(w.lines, function()
    local is_shared = not copy.is_written and program.words > WORDS_IN_REGISTERS
    if is_shared then return ("%s = (Word *)%s;"):format(copy.name, source) end
    return ("state_copy(%s = %s_words, %s, WORDS);"):format(copy.name, copy.name, source)
  end)
  local value = packed.read(w, copy, packed.slot(program.shape.state, "0"))
  return program.loose[copy.role] and packed.loosen(w, value) or value
end

---Packs any value as a whole state.
---@param w searchlab.Writer
---@param words string where to, in C
---@param state searchlab.Operand
---@return searchlab.Operand?
function packed.store(w, words, state)
  local whole = w.program.shape.state
  return w:dispatch(state, function(x, variant)
    if variant.part == whole then
      w:line("state_copy(%s, %s, WORDS);", words, variant.copy.name)
    else
      w:line("for (int i = 0; i < WORDS; i++) %s[i] = 0;", words)
      packed.pack(w, words, packed.slot(whole, "0"), x)
    end
    return operand.NIL
  end)
end

return packed
