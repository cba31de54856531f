-- Gives each part of a shape its codes and its place among the bits. bindings/state/slot.h explains the codes.
local ordered = require "searchlab.ordered"

local PAYLOAD_BITS, FORM_BITS = 64, 2

-- A lone number is cheap to give room to; one that is repeated through an array is not.
local LEAST_LONE_WIDTH = 4
-- A number that outgrows this many bits is likely to go on, and each step means repacking every state.
local ROOMY_WIDTH, ROOMY_STEP = 8, 4

---@param count integer
---@return integer
local function bits_for(count)
  local bits = 0
  while 1 << bits < count do
    bits = bits + 1
  end
  return bits
end

---Ranges start at round numbers, so that other instances of a problem get the same layout and the same kernel.
---@param least integer
---@return integer
local function round_down(least) return least >= 0 and math.min(least, 1) or -(1 << bits_for(-least)) end

---@param part searchlab.Part
---@param symbol_count integer
---@param is_repeated boolean
local function assign_codes(part, symbol_count, is_repeated)
  -- States that fitted were never looked at, so every code of the old layout may be in use.
  if part.width and part.codes > part.integers then
    part.least = math.min(part.least, part.lowest_integer)
    part.most = math.max(part.most, part.lowest_integer + part.codes - part.integers - 1)
  end
  symbol_count = math.max(symbol_count, part.width and part.integers - part.strings or 0)

  part.booleans = part.may_be_nil and 1 or 0
  part.table = part.booleans + (part.may_be_boolean and 2 or 0)
  part.wide = part.table + (part.fields and 1 or 0)
  part.strings = part.wide + (part.may_be_float and 2 or part.may_be_huge and 1 or 0)
  part.integers = part.strings + (part.may_be_string and symbol_count or 0)
  part.codes = part.integers

  local width = bits_for(part.codes)
  if part.least and part.strings == part.wide then
    local lowest, old_width = round_down(part.least), part.width or 0
    if lowest < math.min(part.lowest_integer or 0, 0) and old_width >= ROOMY_WIDTH then lowest = lowest << 2 end
    width = math.max(bits_for(part.integers + part.most - lowest + 1), is_repeated and 0 or LEAST_LONE_WIDTH)
    local is_nearly_full = width >= ROOMY_WIDTH and part.integers + part.most - lowest > 7 << width - 3
    if is_nearly_full and not is_repeated and width > old_width then width = width + 1 end
    if old_width >= ROOMY_WIDTH then
      width = width > old_width and math.max(width, old_width + ROOMY_STEP) or old_width
    end
    part.lowest_integer, part.codes = lowest, 1 << width
  elseif part.may_be_string then
    part.integers, part.codes = 1 << width, 1 << width
  end
  part.lowest_integer = part.lowest_integer or 0
  part.width = width
  part.slot_size = width + (part.strings > part.wide and PAYLOAD_BITS or 0) + (part.may_be_float and FORM_BITS or 0)
end

---Larger parts go first, so that arrays tend to start on a word.
---@param part searchlab.Part
---@param fields searchlab.Part[]
local function assign_offsets(part, fields)
  local inner = table.move(fields, 1, #fields, 1, {})
  inner[#inner + 1] = part.item
  local function extent(p) return p == part.item and p.size * part.item_count or p.size end
  local turn = {}
  for position, p in ipairs(inner) do
    turn[p] = position
  end
  table.sort(
    inner,
    function(a, b) return extent(a) > extent(b) or (extent(a) == extent(b) and turn[a] < turn[b]) end
  )
  for _, p in ipairs(inner) do
    p.offset = part.size
    part.size = part.size + extent(p)
  end
end

---@param part searchlab.Part
---@param symbol_count integer
---@param is_repeated boolean
local function arrange(part, symbol_count, is_repeated)
  assign_codes(part, symbol_count, is_repeated)
  part.size = part.slot_size
  if not part.fields then return end

  local fields, required = {}, 0
  for position, key in ipairs(ordered.keys(part.fields)) do
    local field = part.fields[key]
    arrange(field, symbol_count, is_repeated)
    field.next_field, fields[position] = nil, field
    if position > 1 then fields[position - 1].next_field = field.id end
    required = required + (field.may_be_nil and 0 or 1)
  end
  if part.item then
    arrange(part.item, symbol_count, true)
    part.item_id = part.item.id
    if part.item.fields then part.item.size = math.max(part.item.size, 1) end -- or two tables would be at one address
    required = required + (part.item.may_be_nil and 0 or part.item_count)
  end
  part.first_field, part.field_count, part.required_count = fields[1] and fields[1].id, #fields, required
  assign_offsets(part, fields)
end

return arrange
