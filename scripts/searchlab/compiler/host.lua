-- Calls from compiled code back to Lua's library, for functions of scalars that are not worth compiling.
local operand = require "searchlab.compiler.operand"
local types = require "searchlab.compiler.types"

local host = {}

---@param w searchlab.Writer
---@param f function that has no effect
---@param arguments searchlab.Operand[]
---@param result_types searchlab.Type[]
---@return searchlab.Operand[]
function host.call(w, f, arguments, result_types)
  local count = math.max(#arguments, #result_types)
  local values, results = "values" .. count .. w:temporary "char", {}
  w.unit:declare(("%s[%d]"):format(values, count), "Value")
  for index, argument in ipairs(arguments) do
    local is_object = operand.is(argument, types.is_object)
    if is_object == true then
      w:refuse "this passes a table or a function to Lua's library; pass numbers or strings"
    end
    w:exit_unless(operand.negated(is_object), "this passes a table or a function to Lua's library")
    w:line("%s[%d] = %s;", values, index - 1, operand.boxed(argument))
  end
  w.program.uses_scratch, w.unit.is_unruly = true, true
  local number = w.program:enlist(w.program.functions, f, f)
  local call = ("m->call_library(m, %d, %s, %d, %d)"):format(number, values, #arguments, #result_types)
  w:exit_unless(call, "this call to Lua's library fails, or makes many strings")
  for index, type in ipairs(result_types) do
    results[index] = operand.unboxed(("%s[%d]"):format(values, index - 1), type)
  end
  return results
end

return host
