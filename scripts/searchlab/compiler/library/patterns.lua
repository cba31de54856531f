-- The two steps of a pattern database's heuristic that are not the script's: copying the state, and looking it up.
local calls = require "searchlab.compiler.calls"
local constants = require "searchlab.compiler.constants"
local library = require "searchlab.compiler.library"
local operand = require "searchlab.compiler.operand"
local ordered = require "searchlab.ordered"
local packed = require "searchlab.compiler.tables.packed"
local patterns = require "searchlab.patterns"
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

library.builtins[patterns.copy] = function(w, arguments, continue)
  local state = arguments[1]
  local variant = #state.type == 1 and state.type[1]
  if variant and variant.part == w.program.shape.state then
    return continue(w, { packed.copy(w, variant.copy.name, "abstract") })
  end
  if not types.any(state.type, types.is_table) then return continue(w, { state }) end
  calls.call(w, constants.operand(w, copy_any), { state }, continue)
end

---@param w searchlab.Writer
---@param found searchlab.PatternTable
---@param state searchlab.Operand
---@return string # the C array that it is packed in
local function make_key(w, found, state)
  local identity, key = found.shape.layout:identity(), w:temporary "Word"
  key = ("key%d%s"):format(#identity, key)
  w.unit:declare(("%s[%d]"):format(key, #identity), "Word")
  w:line("for (int i = 0; i < %d; i++) %s[i] = 0;", #identity, key)
  packed.pack(w, key, packed.slot(found.shape.state, "0"), state)
  for index, mask in ipairs(identity) do
    w:line("%s[%d] &= 0x%XU;", key, index - 1, mask)
  end
  return key
end

library.define(patterns.cost_of, function(w, owner, state)
  local program, database = w.program, owner.type[1].members[1]
  w.unit.is_unruly = true
  program:enlist(program.databases, database, database)
  database:find()
  local found = program.facts:field(database, "table")
  if not found then return w:exit "this pattern database has yet to be built" end
  if found.shape.is_frozen or found.shape.string_count > MOST_STRINGS then
    w:refuse "the abstract states of this pattern database are strings or trees; use arrays and records"
  end

  local layout = found.handle:describe()
  local address = ("(const PatternTable *)data[%d]"):format(program:enlist(program.data, found, layout.address) - 1)
  local key = make_key(w, found, state)
  local rank =
    w:let("int64_t", "patterns_rank(%s, %s, %d, %s)", address, key, layout.key_size, layout.has_automaton == true)
  w:exit_unless(rank .. " != NO_RANK", "this pattern database lacks the state")
  if layout.cost_size > 2 then
    return operand.float(w:let("double", "((const double *)patterns_costs(%s))[%s]", address, rank))
  end
  local cost = operand.integer(w:let("int64_t", "patterns_whole_cost(%s, %s, %d)", address, rank, layout.cost_size))
  local is_dead_end = layout.has_dead_ends == true
    and ("%s == patterns_infinity(%d)"):format(cost.i, layout.cost_size)
  return w:branch(is_dead_end, function() return operand.number(math.huge) end, function() return cost end)
end)
