-- The shape of a problem's states is the union of all those seen so far. It only ever grows.
--
-- It is a tree of parts, one for each place that a value can be in. A table's integer keys share one part, its
-- `item`, and each other key has its own. Where that union would be far larger than any one state, as with trees or
-- sparse sets, the shape gives up and states are frozen into strings.
local arrange = require "searchlab.state.arrange"
local ordered = require "searchlab.ordered"
local runtime = require "searchlab.runtime"

---@class searchlab.Part
---@field id integer
---@field depth integer
---@field parent searchlab.Part?
---@field key any in its parent, unless it is the item
---@field may_be_nil boolean?
---@field may_be_boolean boolean?
---@field may_be_string boolean?
---@field may_be_float boolean?
---@field may_be_huge boolean?
---@field least integer? of the integers seen that are not huge
---@field most integer?
---@field fields table<any, searchlab.Part>? where it may be a table
---@field item searchlab.Part?
---@field first_key integer
---@field item_count integer
---@field rides_along boolean?
---@field [string] any what `arrange` adds

---@class searchlab.Shape
---@field parts searchlab.Part[] the first holds the next two
---@field state searchlab.Part
---@field class searchlab.Part? what `canonical` makes of the state
---@field symbols any
---@field symbol_count integer the symbols that a string's slot has codes for
---@field layout any
---@field depth integer of the tables within a state
---@field string_count integer of one that was restored
---@field fixed_bits integer?
---@field is_frozen boolean?
---@field largest integer values in one state
---@field repacked integer states rewritten for the sake of new keys
---@field has_grown boolean?
---@field has_new_keys boolean?
---@field is_unwieldy boolean?
local Shape = {}
Shape.__index = Shape

local HUGE = 1 << 40
local LONGEST_ARRAY = 1 << 21
local SPARE_BITS, BITS_PER_VALUE = 4096, 256
local SPARE_REPACKING, REPACKINGS_PER_STATE = 200000, 64

---@param has_classes boolean
---@return searchlab.Shape
function Shape.new(has_classes)
  local self = setmetatable({ symbols = runtime.symbols(), symbol_count = 1, largest = 0, repacked = 0 }, Shape)
  self:start_afresh(has_classes)
  return self
end

---An optimization has no start, so its first layout holds nothing; or else plain arrays of genes, and is its last.
---@param fixed_bits integer?
---@return searchlab.Shape
function Shape.for_genomes(fixed_bits)
  local self = Shape.new(false)
  self.fixed_bits = fixed_bits
  self:lay_out(0)
  return self
end

---@return integer # in a packed state
function Shape:bits() return self.fixed_bits or math.max(self.parts[1].size, 1) end

---@param has_classes boolean
function Shape:start_afresh(has_classes)
  self.parts, self.is_unwieldy, self.depth = {}, false, 0
  local root = self:new_part()
  root.fields = {}
  self.state, self.class = self:field(root, "state"), has_classes and self:field(root, "class") or nil
  self.state.rides_along = has_classes
end

---@param parent searchlab.Part?
---@param key any
---@return searchlab.Part
function Shape:new_part(parent, key)
  local depth = parent and parent.depth + 1 or 1
  local part = { id = #self.parts + 1, parent = parent, key = key, depth = depth, first_key = 0, item_count = 0 }
  self.parts[part.id], self.depth = part, math.max(self.depth, depth - 2)
  self.has_grown, self.has_new_keys = true, true
  self.is_unwieldy = self.is_unwieldy or depth > runtime.most_layout_depth
  return part
end

---@param part searchlab.Part
---@param possibility string
function Shape:allow(part, possibility)
  if part[possibility] then return end
  part[possibility], self.has_grown = true, true
end

---@param part searchlab.Part
---@param value integer
function Shape:admit_integer(part, value)
  if value <= -HUGE or value >= HUGE then return self:allow(part, "may_be_huge") end
  local is_wide = part.may_be_huge or part.may_be_float
  local code = part.width and value - part.lowest_integer
  if not (is_wide or code and code >= 0 and code < part.codes - part.integers) then self.has_grown = true end
  part.least, part.most = math.min(part.least or value, value), math.max(part.most or value, value)
end

---Makes the array reach from `first` to `last`. One that has had to grow is given room to grow further.
---@param part searchlab.Part
---@param first integer
---@param last integer
function Shape:admit_keys(part, first, last)
  local old_first, old_last = part.first_key, part.first_key + part.item_count - 1
  if part.item then
    if first >= old_first and last <= old_last then return end
    local room = part.item_count // 2 + 1
    first = first >= old_first and old_first
      or first >= 0 and math.max(first - room, math.min(first, 1))
      or first - room
    last = last <= old_last and old_last or last + room
    self:allow(part.item, "may_be_nil")
  end
  if first <= -HUGE or last >= HUGE or last < first or last - first >= LONGEST_ARRAY then
    self.is_unwieldy = true
    return
  end
  part.item = part.item or self:new_part(part)
  part.first_key, part.item_count, self.has_grown = first, last - first + 1, true
end

---@param part searchlab.Part
---@param key any not an integer
---@return searchlab.Part
function Shape:field(part, key)
  part.fields[key] = part.fields[key] or self:new_part(part, key)
  return part.fields[key]
end

---@param part searchlab.Part
---@param t table
function Shape:admit_table(part, t)
  local is_first, had_item = not part.fields, part.item
  if is_first then
    part.fields, self.has_grown = {}, true
  end
  for key, field in pairs(part.fields) do
    if t[key] == nil then self:allow(field, "may_be_nil") end
  end

  local indexes = {}
  for _, key in ipairs(ordered.keys(t)) do
    if math.type(key) == "integer" then
      indexes[#indexes + 1] = key
    else
      if not is_first and not part.fields[key] then self:allow(self:field(part, key), "may_be_nil") end
      self:admit(self:field(part, key), t[key])
    end
  end

  if indexes[1] then self:admit_keys(part, indexes[1], indexes[#indexes]) end
  if not part.item then return end
  if #indexes < part.item_count or not (is_first or had_item) then self:allow(part.item, "may_be_nil") end
  for _, index in ipairs(indexes) do
    self:admit(part.item, t[index])
  end
end

---@param part searchlab.Part
---@param value any plain data, or nil
function Shape:admit(part, value)
  if self.is_unwieldy then return end
  if type(value) == "table" then return self:admit_table(part, value) end
  if math.type(value) == "integer" then return self:admit_integer(part, value) end
  self:allow(part, "may_be_" .. (math.type(value) or type(value)))
end

function Shape:freeze()
  self:start_afresh(self.class ~= nil)
  self.is_frozen, self.symbol_count = true, 1 << 31
  for _, half in ipairs { self.state, self.class } do
    self:admit(half, { identity = "", exact = "" })
    half.fields.exact.rides_along = true
  end
  arrange(self.parts[1], self.symbol_count, false)
end

---As a float, which cannot overflow.
---@param part searchlab.Part
---@return number
local function count_slots(part)
  local slots = 1.0 + (part.item and part.item_count * count_slots(part.item) or 0)
  for _, field in pairs(part.fields or {}) do
    slots = slots + count_slots(field)
  end
  return slots
end

---@param population integer
---@return boolean # false where the time or the memory would be out of proportion to the states
function Shape:try_to_arrange(population)
  local root, most_bits = self.parts[1], SPARE_BITS + self.largest * BITS_PER_VALUE
  if self.is_unwieldy or count_slots(root) > most_bits then return false end
  if self.repacked > SPARE_REPACKING + population * REPACKINGS_PER_STATE then return false end
  arrange(root, self.symbol_count, false)
  return root.size <= most_bits
end

---Makes a new layout, now that something did not fit the old one.
---@param population integer the states that will have to be repacked
function Shape:lay_out(population)
  if not self.has_grown then -- then it was a string's symbol that did not fit
    local count = math.max(#self.symbols, self.symbol_count + 1)
    self.symbol_count = math.min(count * (count <= 16 and 1 or count <= 256 and 2 or 64), 1 << 31)
  end
  self.repacked = self.repacked + (self.has_new_keys and population or 0)
  if not self:try_to_arrange(population) then self:freeze() end
  self.has_grown, self.has_new_keys = false, false
  self:make_layout()
end

function Shape:make_layout()
  local keys = {}
  for id, part in ipairs(self.parts) do
    keys[id], keys[-id] = part.key, part.fields and {}
    if part.key ~= nil then keys[-part.parent.id][part.key] = id end
  end
  local frozen = self.is_frozen and require "searchlab.state.frozen" or {}
  self.layout = runtime.layout {
    bits = self:bits(),
    state = self.state.id,
    class = self.class and self.class.id,
    parts = self.parts,
    keys = keys,
    symbols = self.symbols,
    freeze = frozen.freeze,
    thaw = frozen.thaw,
  }
end

---@return table # plain data, from which `Shape.restore` makes the same layout
function Shape:describe()
  local parts, texts = {}, {}
  for id, part in ipairs(self.parts) do
    parts[id] = { parent = part.parent and part.parent.id, fields = part.fields and true }
    for name, value in pairs(part) do
      if type(value) ~= "table" then parts[id][name] = value end
    end
  end
  for symbol, text in ipairs(self.symbols:list()) do
    texts[symbol] = string.pack("s4", text or ("\0unused " .. symbol))
  end
  return { parts = parts, texts = table.concat(texts), is_frozen = self.is_frozen }
end

---A shape that only packs, and never grows. Each part has the `numbers` of the strings, for the compiler.
---@param description table
---@return searchlab.Shape
function Shape.restore(description)
  local self = setmetatable({ parts = description.parts, is_frozen = description.is_frozen }, Shape)
  local numbers, at = {}, 1
  self.symbols = runtime.symbols()
  while at <= #description.texts do
    local text
    text, at = string.unpack("s4", description.texts, at)
    numbers[text] = self.symbols:pin(text)
  end
  for _, part in ipairs(self.parts) do
    part.parent, part.fields, part.numbers = self.parts[part.parent], part.fields and {}, numbers
    if part.key ~= nil then part.parent.fields[part.key] = part end
    part.item = self.parts[part.item_id]
  end
  self.state, self.string_count = self.parts[1].fields.state, #self.symbols
  self:make_layout()
  return self
end

---Widens the layout so that it can hold `state`, or at least more of it.
---@param half searchlab.Part
---@param state any
---@param values integer in the state
---@param population integer
function Shape:widen(half, state, values, population)
  if self.is_frozen then return end
  self.largest = math.max(self.largest, values)
  self:admit(half, state)
  self:lay_out(population)
end

---Widens the layout for a value that a callback puts in a state for a while, which no stored state may ever show.
---@param part searchlab.Part a table
---@param key any
---@param value any not a table
function Shape:widen_at(part, key, value)
  if self.is_frozen or key ~= key or value ~= value then return end
  local is_index = math.type(key) == "integer"
  local is_new = not (is_index and part.item or not is_index and part.fields[key])
  if is_index then self:admit_keys(part, key, key) end
  local inner = is_index and part.item or not is_index and self:field(part, key)
  if inner and is_new then self:allow(inner, "may_be_nil") end
  if inner then self:admit(inner, value) end
  if self.has_grown or self.is_unwieldy or type(value) == "string" then self:lay_out(0) end
end

return Shape
