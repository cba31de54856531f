-- A pattern database's heuristic: copying the state, making its key, and looking that up.
local calls = require "searchlab.compiler.calls"
local constants = require "searchlab.compiler.constants"
local library = require "searchlab.compiler.library"
local operand = require "searchlab.compiler.operand"
local ordered = require "searchlab.ordered"
local packed = require "searchlab.compiler.tables.packed"
local patterns = require "searchlab.patterns"
local plain = require "searchlab.state.plain"
local recoding = require "searchlab.compiler.recoding"
local types = require "searchlab.compiler.types"

local MOST_STRINGS = 10000

local type, pairs = type, ordered.pairs

local function copy_any(value)
  if type(value) ~= "table" then return value end
  local twin = {}
  for key, inner in pairs(value) do
    twin[key] = copy_any(inner)
  end
  return twin
end

library.builtins[plain.copy] = function(w, arguments, continue)
  local state = arguments[1]
  local variant = #state.type == 1 and state.type[1]
  if variant and variant.part == w.program.shape.state then
    return continue(w, { packed.copy(w, variant.copy.name, "abstract") })
  end
  if not types.any(state.type, types.is_table) then return continue(w, { state }) end
  calls.call(w, constants.operand(w, copy_any), { state }, continue)
end

---@param w searchlab.Writer
---@param database searchlab.Database
---@return searchlab.PatternTable?
local function table_of(w, database)
  w.unit.is_unruly = true
  w.program:enlist(w.program.databases, database, database)
  database:find()
  local found = w.program.facts:field(database, "table")
  if found and (found.shape.is_frozen or found.shape.string_count > MOST_STRINGS) then
    w:refuse "the abstract states of this pattern database are strings or trees; use arrays and records"
  end
  return found or w:exit "this pattern database has yet to be built"
end

---@param w searchlab.Writer
---@param found searchlab.PatternTable
---@param fill fun(key: string, bytes: table<integer, string>) packs the abstract state in a C array, or says its bytes
---@return searchlab.Operand?
local function look_up(w, found, fill)
  local identity, layout = found.shape.layout:identity(), found.handle:describe()
  local key = ("key%d%s"):format(#identity, w:temporary "Word")
  w.unit:declare(("%s[%d]"):format(key, #identity), "Word")
  w:line("for (int i = 0; i < %d; i++) %s[i] = 0;", #identity, key)
  local bytes = {}
  fill(key, bytes)
  for index = 0, layout.key_size - 1 do
    local word, shift = index // 8, index % 8 * 8
    bytes[index] = bytes[index]
      or ("%s[%d] >> %d & %d"):format(key, word, shift, identity[word + 1] >> shift & 0xFF)
  end

  local address = ("data[%d]"):format(w.program:enlist(w.program.data, found, layout.address) - 1)
  local form = ("(PatternForm){%d, %d, %d, %d}"):format(
    layout.key_size,
    layout.cost_size,
    layout.index,
    layout.row_size
  )
  local cost = w:let(
    "int64_t",
    "patterns_find(%s, %s, (uint8_t[]){%s})",
    address,
    form,
    table.concat(bytes, ", ", 0, layout.key_size - 1)
  )
  w:exit_unless(cost .. " != NOT_THERE", "this pattern database lacks the state")
  if layout.cost_size > 2 then return operand.float(("bits_to_float(%s)"):format(cost)) end
  local is_dead_end = layout.has_dead_ends == true
    and ("%s == patterns_infinity(%d)"):format(cost, layout.cost_size)
  return w:branch(
    is_dead_end,
    function() return operand.number(math.huge) end,
    function() return operand.integer(cost) end
  )
end

library.define(patterns.cost_of, function(w, owner, state)
  local found = table_of(w, owner.type[1].members[1])
  return found
    and look_up(w, found, function(key) packed.pack(w, key, packed.slot(found.shape.state, "0"), state) end)
end)

library.builtins[patterns.estimate] = function(w, arguments, continue)
  local program, database, state = w.program, arguments[1].type[1].members[1], arguments[2]
  local found = table_of(w, database)
  if not found then return end
  local is_packed = #state.type == 1 and state.type[1].part == program.shape.state
  local tables = is_packed
    and program:once(
      recoding,
      database,
      function() return recoding.find(program, database.abstract, found.shape) or false end
    )
  if not tables then return calls.call(w, constants.operand(w, patterns.estimate_in_full), arguments, continue) end
  continue(w, { look_up(w, found, function(...) recoding.write(w, tables, state, ...) end) })
end
