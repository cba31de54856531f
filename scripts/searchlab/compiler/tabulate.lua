-- A heuristic that is a sum over cells becomes a few lookups, each of which covers as many cells as fit in a byte.
--
-- Its terms are found by calling it on a made-up state with one cell changed. A value for which it raises an error
-- gets a term so large that the sum is plainly wrong, and the kernel then leaves it to the interpreter.
local chunks = require "searchlab.compiler.chunks"
local separable = require "searchlab.compiler.separable"

local LARGEST_TERM, UNKNOWN = 1 << 20, 1 << 40

---@param job searchlab.Job
---@param array searchlab.Part
---@return integer[][]? terms by cell and code + 1, the first of which include the constant
local function find_terms(job, array)
  local item = assert(array.item)
  local state, cells = chunks.made_up_state(array)
  local function evaluate()
    local ok, h = pcall(job.heuristic, state)
    if not ok then return UNKNOWN end
    return math.type(h) == "integer" and h > -LARGEST_TERM and h < LARGEST_TERM and h
  end
  ---@type integer|false
  local base = UNKNOWN
  local terms = {}
  for code = 0, item.codes - 1 do
    if base ~= UNKNOWN then break end
    for cell = 1, array.item_count do
      cells[cell] = item.lowest_integer + code
    end
    base = evaluate()
  end
  if not base or base == UNKNOWN then return nil end
  for cell = 1, array.item_count do
    local original = cells[cell]
    terms[cell] = {}
    for code = 0, item.codes - 1 do
      cells[cell] = item.lowest_integer + code
      local h = evaluate()
      if not h then return nil end
      terms[cell][code + 1] = h - (cell > 1 and base or 0)
    end
    cells[cell] = original
  end
  return terms
end

---@param program searchlab.Program
---@param job searchlab.Job
---@param unit searchlab.Unit of the heuristic
---@return string? # C statements that stand for it
return function(program, job, unit)
  local array = separable(job.heuristic, program.shape.state, unit, "sum")
  if not (array and chunks.suit(array)) then return nil end
  local item, terms = assert(array.item), find_terms(job, array)
  if not terms then return nil end

  local sums, lookups = {}, {}
  for first, count, at in chunks.of(array) do
    local bits = count * item.size
    lookups[#lookups + 1] = ("(int64_t)sums[%d + bits_read(state, %d, %d, ANYWHERE)]"):format(#sums, at, bits)
    for chunk = 0, (1 << bits) - 1 do
      local sum = 0
      for index = 0, count - 1 do
        sum = sum + terms[first + index][(chunk >> index * item.size & item.codes - 1) + 1]
      end
      sums[#sums + 1] = sum
    end
  end
  local guard = math.max(table.unpack(sums)) < UNKNOWN // 2 and ""
    or ("if (h > %d) GIVE_UP(FAULT_HOST)\n"):format(UNKNOWN // 2)
  local template =
    "const void *const *data = m->data;\n__auto_type sums = %s;\nint64_t h = %s;\n%s*answer = (double)h"
  return template:format(program:array(sums), table.concat(lookups, " + "), guard)
end
