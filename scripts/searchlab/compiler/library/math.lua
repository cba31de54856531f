-- The builtins of Lua's math library.
local arithmetic = require "searchlab.compiler.arithmetic"
local comparison = require "searchlab.compiler.comparison"
local host = require "searchlab.compiler.host"
local library = require "searchlab.compiler.library"
local operand = require "searchlab.compiler.operand"
local types = require "searchlab.compiler.types"

---Defines a function whose first argument is a number. On constants it is simply called.
---@param f function
---@param write fun(w: searchlab.Writer, x: searchlab.Operand, ...: searchlab.Operand): searchlab.Operand?
local function numeric(f, write)
  library.define(f, function(w, first, ...)
    local x = arithmetic.number(w, first or operand.NIL)
    if x and x.type.value and not ... then
      local ok, value = pcall(f, x.type.value)
      if ok then return w:scalar(value) end
    end
    return x and write(w, x, ...)
  end)
end

---@param f function
---@param result searchlab.Type
local function in_lua(f, result)
  library.define(f, function(w, ...) return host.call(w, f, { ... }, { result })[1] end)
end

for name, c_name in pairs {
  sqrt = "__builtin_sqrt",
  sin = "sin",
  cos = "cos",
  tan = "tan",
  asin = "asin",
  acos = "acos",
  exp = "exp",
} do
  numeric(math[name], function(_, x) return operand.float(("%s(%s)"):format(c_name, arithmetic.as_float(x))) end)
end

numeric(math.log, function(w, x, base)
  if base then return host.call(w, math.log, { x, base }, { types.FLOAT.type })[1] end
  return operand.float(("log(%s)"):format(arithmetic.as_float(x)))
end)

numeric(math.atan, function(w, y, second)
  local x = arithmetic.number(w, second or operand.number(1))
  return x and operand.float(("atan2(%s, %s)"):format(arithmetic.as_float(y), arithmetic.as_float(x)))
end)

for f, factor in pairs { [math.deg] = 180 / math.pi, [math.rad] = math.pi / 180 } do
  numeric(f, function(w, x) return arithmetic.apply(w, "MUL", x, operand.number(factor)) end)
end

numeric(math.fmod, function(w, x, y) return arithmetic.apply(w, "FMOD", x, y or operand.NIL) end)

numeric(math.abs, function(w, number)
  return w:dispatch(number, function(x, variant)
    if variant == types.FLOAT then return operand.float(("__builtin_fabs(%s)"):format(x.f)) end
    return operand.integer(("integer_abs(%s)"):format(x.i))
  end)
end)

---A rounded float is an integer wherever one can hold it.
---@param w searchlab.Writer
---@param number searchlab.Operand
---@param c_name string
---@return searchlab.Operand?
local function round(w, number, c_name)
  return w:dispatch(number, function(x, variant)
    if variant == types.INTEGER then return x end
    local rounded = w:let("double", "%s(%s)", c_name, x.f)
    return w:branch(
      ("LIKELY(float_fits_integer(%s))"):format(rounded),
      function() return operand.integer("(int64_t)" .. rounded) end,
      function() return operand.float(rounded) end
    )
  end)
end

numeric(math.floor, function(w, x) return round(w, x, "__builtin_floor") end)
numeric(math.ceil, function(w, x) return round(w, x, "__builtin_ceil") end)

local NUMBER = types.join(types.INTEGER.type, types.FLOAT.type)

library.builtins[math.modf] = function(w, arguments, continue)
  continue(w, host.call(w, math.modf, arguments, { NUMBER, types.FLOAT.type }))
end

---@param f function
---@param is_better fun(w: searchlab.Writer, new: searchlab.Operand, old: searchlab.Operand): searchlab.Operand?
local function extreme(f, is_better)
  numeric(f, function(w, best, ...)
    for _, argument in ipairs { ... } do
      local candidate = arithmetic.number(w, argument)
      local answer = candidate and is_better(w, candidate, best)
      if not answer then return nil end
      local previous = best
      local is_taken = operand.is(answer, types.is_truthy)
      best = assert(w:branch(is_taken, function() return candidate end, function() return previous end))
    end
    return best
  end)
end

extreme(math.min, function(w, candidate, best) return comparison.order(w, candidate, "<", best) end)
extreme(math.max, function(w, candidate, best) return comparison.order(w, best, "<", candidate) end)

library.define(math.tointeger, function(w, value)
  if not value then return w:exit "this call has a wrong argument" end
  return w:dispatch(value, function(x, variant)
    if variant == types.STRING then return w:exit "this turns a string into a number" end
    if variant ~= types.FLOAT then return variant == types.INTEGER and x or operand.NIL end
    return w:branch(("float_is_integer(%s)"):format(x.f), function() return operand.integer("(int64_t)" .. x.f) end)
  end)
end)

library.define(math.type, function(w, value)
  if not value then return w:exit "this call has a wrong argument" end
  return w:dispatch(
    value,
    function(_, variant)
      return w:scalar(variant == types.INTEGER and "integer" or variant == types.FLOAT and "float" or nil)
    end
  )
end)

library.define(math.ult, function(w, first, second)
  local a = arithmetic.whole(w, first or operand.NIL)
  local b = a and arithmetic.whole(w, second or operand.NIL)
  return a and b and operand.boolean(("(uint64_t)%s < (uint64_t)%s"):format(a.i, b.i))
end)

library.define(math.random, function(w, first, second, extra)
  w.program.uses_scratch, w.program.draws, w.unit.is_unruly = true, true, true
  if not first then return operand.float(w:let("double", "random_fraction(generator(m))")) end
  if extra then return w:exit "this call has too many arguments" end
  local low = arithmetic.whole(w, second and first or operand.number(1))
  local high = low and arithmetic.whole(w, second or first)
  if not (low and high) then return nil end
  return w:branch(
    not second and high.i .. " == 0",
    function() return operand.integer(w:let("int64_t", "(int64_t)random_bits(generator(m))")) end,
    function()
      w:exit_unless(("%s <= %s"):format(low.i, high.i), "this asks for a random number in an empty interval")
      return operand.integer(w:let("int64_t", "random_between(generator(m), %s, %s)", low.i, high.i))
    end
  )
end)

-- Debian builds Lua with these leftovers from 5.3.
for _, name in ipairs { "pow", "cosh", "sinh", "tanh", "log10", "ldexp" } do
  if math[name] then in_lua(math[name], types.FLOAT.type) end
end
