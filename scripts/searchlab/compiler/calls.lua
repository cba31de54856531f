-- Calling any value: a Lua function is inlined, and one of Lua's library is replaced by what `library` says.
local Frame = require "searchlab.compiler.frames"
local constants = require "searchlab.compiler.constants"
local library = require "searchlab.compiler.library"
local operators = require "searchlab.optimize.operators"
local ordered = require "searchlab.ordered"

local calls = {}

---@param f function
---@return string
local function name_of(f)
  local libraries = { "_G", "math", "string", "table", "os", "io", "utf8", "coroutine", "debug", "searchlab" }
  for _, module in ipairs(libraries) do
    local members = type(package.loaded[module]) == "table" and package.loaded[module] or {}
    for _, name in ipairs(ordered.keys(members)) do
      if rawget(members, name) == f then return module == "_G" and name or module .. "." .. name end
    end
  end
  if operators.names[f] then return "the built-in " .. operators.names[f] .. ", when Lua calls it," end
  return "a function written in C"
end

local ADVICE = {
  print = "remove it, or put it under a flag that is false",
  ["io.write"] = "remove it, or put it under a flag that is false",
  next = "use pairs, whose order is defined",
  pairs = "Lua's own pairs has no fixed order; use ipairs, or load the script with lab.load",
  pcall = "test for the trouble beforehand",
  setmetatable = "use a plain table and functions",
  ["string.gmatch"] = "use string.find or string.sub",
  ["string.gsub"] = "use string.sub and ..",
  ["string.match"] = "use string.find and string.sub",
}

---@param w searchlab.Writer
---@param variant searchlab.Variant
---@param arguments searchlab.Operand[]
---@param continuation searchlab.Continuation
local function call_variant(w, variant, arguments, continuation)
  if variant.name ~= "function" then
    if variant.has_metamethod and variant:has_metamethod "__call" then
      w:refuse "this uses __call; call a function"
    end
    return w:exit "this calls a value that is not a function"
  end
  local f = variant.value
  if library.builtins[f] then return library.builtins[f](w, arguments, continuation) end
  if library.models[f] then
    variant = constants.variant(w.program, library.models[f])
  elseif f and debug.getinfo(f, "S").what == "C" then
    local name = name_of(f)
    w:refuse(
      "%s cannot be compiled; %s",
      name,
      ADVICE[name] or "call it outside the callbacks, and capture the result"
    )
  end
  Frame.call(w, variant --[[@as searchlab.Closure]], arguments, continuation)
end

---Ends the block.
---@param w searchlab.Writer
---@param callee searchlab.Operand
---@param arguments searchlab.Operand[]
---@param continue searchlab.Continuation which runs in the frame and at the instruction of the call
function calls.call(w, callee, arguments, continue)
  local frame, pc = w.frame, w.pc
  local function continuation(writer, results)
    writer:aside(function()
      writer.frame, writer.pc = frame, pc
      continue(writer, results)
    end)
  end
  w:dispatch(callee, function(_, variant)
    w:aside(function() call_variant(w, variant, arguments, continuation) end)
  end)
end

return calls
