-- The instructions of `for` loops.
local Frame = require "searchlab.compiler.frames"
local arithmetic = require "searchlab.compiler.arithmetic"
local calls = require "searchlab.compiler.calls"
local library = require "searchlab.compiler.library"
local operand = require "searchlab.compiler.operand"
local types = require "searchlab.compiler.types"

---@type table<string, searchlab.Translation>
local loops = {}

-- Loops burn no fuel if they and the loops like them around them turn only this often in all.
local FEW_TURNS = 1024

-- A loop that turns no more often than this burns all its fuel beforehand, which leaves its body free to be vectorised.
local PREPAID_TURNS = 1 << 16

---Whether the loop that begins here can be left before its last turn, other than by an error.
---@param w searchlab.Writer
---@return boolean
local function may_end_early(w)
  local code = w.frame.proto.code
  local ending = code[w.pc].target
  for pc = w.pc + 1, ending - 1 do
    local i = code[pc]
    if
      i.op:find "^RETURN"
      or i.op == "JMP" and (i.target > ending - (code[w.pc].op == "FORPREP" and 1 or 0) or i.target <= w.pc)
    then
      return true
    end
  end
  return false
end

---Notes in a register of its own how often a loop turns, or false if it must burn fuel as it goes.
---@param w searchlab.Writer
---@param a integer
---@param turns number? at most, if that is known
local function note_turns(w, a, turns)
  local product = turns or math.huge
  for id, type in pairs(w.registers) do
    local is_outer_loop = id < a + Frame.LOOPS
      and id % Frame.SIZE >= Frame.LOOPS
      and id % Frame.SIZE < Frame.VARARGS
    if is_outer_loop then product = product * (type.value or type.f and FEW_TURNS or 1) end
  end
  if not turns or turns > PREPAID_TURNS or product > FEW_TURNS and may_end_early(w) then
    return w:write(a + Frame.LOOPS, operand.FALSE)
  end
  turns = math.max(turns, 1)
  if product > FEW_TURNS then w:burn_fuel(math.ceil(turns)) end
  w:write(a + Frame.LOOPS, operand.number(turns + 0.0))
end

---@param w searchlab.Writer
---@param a integer
local function burn_fuel(w, a)
  if w.registers[a + Frame.LOOPS].has[types.FALSE] then w:burn_fuel() end
end

-- A numeric loop's registers: its counter, its last value, its step, and the copy of the counter that its body sees.
local LAST, STEP, VISIBLE = 1, 2, 3

---@param w searchlab.Writer
---@param a integer
---@param first searchlab.Operand
---@param last searchlab.Operand
---@param step searchlab.Operand
---@param turns number?
local function begin_loop(w, a, first, last, step, turns)
  w:aside(function()
    first, last = w:hold(first), w:hold(last)
    local counter = operand.of(first.type[1], first.type.f and first.f or first.i) -- no longer a constant
    w:write(a + STEP, step)
    w:write(a + LAST, last)
    w:write(a, counter)
    w:write(a + VISIBLE, counter)
    note_turns(w, a, turns)
    w:jump(w.pc + 1)
  end)
end

---@param w searchlab.Writer
---@param a integer
---@param first searchlab.Operand
---@param limit searchlab.Operand
---@param step searchlab.Operand
local function prepare_integers(w, a, first, limit, step)
  local from, to, by = first.type.value, limit.type.value, step.type.value
  local turns = from and to and by and (to + 0.0 - from) / by + 1
  local may_run = w:let("bool", "true")
  local whole = w:dispatch(limit, function(number, variant)
    if variant == types.INTEGER then return number end
    local rounded = w:temporary "int64_t"
    w:line("%s = loop_limit(%s, %s, &%s);", may_run, number.f, step.i, rounded)
    return operand.integer(rounded)
  end) --[[@as searchlab.Operand]]
  w:line("if (%s && (%s > 0 ? %s <= %s : %s >= %s)) {", may_run, step.i, first.i, whole.i, first.i, whole.i)
  begin_loop(w, a, first, operand.integer(("loop_last(%s, %s, %s)"):format(first.i, whole.i, step.i)), step, turns)
  w:line "}"
end

---@param w searchlab.Writer
---@param a integer
---@param ... searchlab.Operand the first value, the limit and the step
local function prepare_floats(w, a, ...)
  local floats = {}
  for index, number in ipairs { ... } do
    floats[index] = operand.float(w:let("double", "%s", arithmetic.as_float(number)))
  end
  local first, limit, step = table.unpack(floats)
  w:line("if (!(%s > 0 ? %s < %s : %s < %s)) {", step.f, limit.f, first.f, first.f, limit.f)
  begin_loop(w, a, first, limit, step)
  w:line "}"
end

function loops.FORPREP(w, i, a)
  local first = arithmetic.number(w, w:read(a))
  local limit = first and arithmetic.number(w, w:read(a + LAST))
  local step = limit and arithmetic.number(w, w:read(a + STEP))
  if not (first and limit and step) then return end
  w:exit_unless(step.type.value ~= 0 and arithmetic.as_float(step) .. " != 0", "this loop's step is zero")
  if step.type.value == 0 then return end
  w:branch(
    arithmetic.both(operand.is(first, types.is_integer), operand.is(step, types.is_integer)),
    function()
      prepare_integers(
        w,
        a,
        operand.narrowed(first, types.INTEGER.type),
        limit,
        operand.narrowed(step, types.INTEGER.type)
      )
    end,
    function() prepare_floats(w, a, first, limit, step) end
  )
  w:jump(i.target)
end

function loops.FORLOOP(w, i, a)
  local last, step = w:read(a + LAST), w:read(a + STEP)
  w:dispatch(w:read(a), function(counter, variant)
    local field = variant.payload
    local following = operand.of(variant, ("(%s + %s)"):format(counter[field], step[field]))
    if variant == types.INTEGER then
      w:line("if (%s > 0 ? %s < %s : %s > %s) {", step.i, counter.i, last.i, counter.i, last.i)
    else
      w:line("if (%s > 0 ? %s <= %s : %s <= %s) {", step.f, following.f, last.f, last.f, following.f)
    end
    w:aside(function()
      burn_fuel(w, a)
      w:write(a, following)
      w:write(a + VISIBLE, w:read(a))
      w:jump(i.target)
    end)
    w:line "}"
  end)
  w:jump(w.pc + 1)
end

-- A generic loop's registers: its function, its state, its control value, a value to close, and then its variables.
local STATE, CONTROL, CLOSING, VARIABLES = 1, 2, 3, 4

function loops.TFORPREP(w, i, a)
  if not w:expect(w:read(a + CLOSING), types.is_falsy, "this loop has a value to close") then return end
  local iterator, turns = w:read(a).type, 0
  for _, variant in ipairs(w:read(a + STATE).type) do
    if types.is_table(variant) then turns = math.max(turns, variant:longest(w)) end
  end
  note_turns(w, a, #iterator == 1 and iterator[1].value == library.IPAIRS_STEP and turns or nil)
  w:jump(i.target)
end

---This does the work of the TFORLOOP after it too, so that the nil that ends a loop never meets its variables.
function loops.TFORCALL(w, i, a)
  local iterator, state = w:read(a), w:read(a + STATE)
  burn_fuel(w, a)
  calls.call(w, iterator, { state, w:read(a + CONTROL) }, function(writer, results)
    local control, pc = results[1] or operand.NIL, writer.pc
    writer:branch(operand.is(control, types.is_nil), function() writer:jump(pc + 2) end, function()
      writer:aside(function()
        local values = { writer:hold(operand.narrowed(control, types.filter(control.type, types.is_present))) }
        for index = 2, i.c do
          values[index] = writer:hold(results[index] or operand.NIL)
        end
        writer:write(a + CONTROL, values[1])
        for index, value in ipairs(values) do
          writer:write(a + VARIABLES + index - 1, value)
        end
        writer:jump(writer.frame.proto.code[pc + 1].target)
      end)
    end)
  end)
end

return loops
