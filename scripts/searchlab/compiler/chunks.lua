-- An array of small integers in a packed state, as chunks of as many cells as fit in a byte: each can index a table.
local chunks = {}

local CHUNK_BITS = 8
local MOST_TERMS = 4096

---@param part searchlab.Part
---@return integer # in a packed state
function chunks.address_of(part) return part.parent and chunks.address_of(part.parent) + part.offset or 0 end

---@param array searchlab.Part
---@return boolean
function chunks.suit(array)
  local item = assert(array.item)
  return item.integers == 0
    and item.size > 0
    and item.size <= CHUNK_BITS
    and array.item_count * item.codes <= MOST_TERMS
end

---@param array searchlab.Part
---@return fun(): integer?, integer, integer # each chunk's first cell, its number of cells, and its address
function chunks.of(array)
  local item, first = assert(array.item), 1
  return function()
    local cell, count = first, math.min(CHUNK_BITS // item.size, array.item_count - first + 1)
    first = first + count
    return count > 0 and cell or nil, count, chunks.address_of(item) + (cell - 1) * item.size
  end
end

---A state that has only the array, which is empty.
---@param array searchlab.Part
---@return table state
---@return table cells
function chunks.made_up_state(array)
  local cells = {}
  local state, part = cells, array
  while part.parent.parent do
    state, part = { [part.key] = state }, part.parent --[[@as searchlab.Part]]
  end
  return state, cells
end

return chunks
