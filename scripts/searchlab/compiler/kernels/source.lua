-- The pieces that every kind of kernel is put together from.
local Frame = require "searchlab.compiler.frames"
local Unit = require "searchlab.compiler.unit"
local constants = require "searchlab.compiler.constants"
local runtime = require "searchlab.runtime"
local translate_block = require "searchlab.compiler.instructions"

require "searchlab.compiler.library.basic"
require "searchlab.compiler.library.math"
require "searchlab.compiler.library.patterns"
require "searchlab.compiler.library.tables"

local source = {}

---A file of the runtime's own source, with all that it includes, so that a kernel needs no file of ours to build.
---@param name string within bindings/native
---@return string
function source.include(name)
  local files, is_included = runtime.files(), {}
  local function expand(path)
    if is_included[path] then return "" end
    is_included[path] = true
    return (files[path]:gsub('#include "(.-)"', expand))
  end
  return expand("bindings/native/" .. name)
end

---A C function, from a body of glue; or, for a callback that the job does not have, from one statement.
---@param program searchlab.Program
---@param head string its name and parameters
---@param body function|false|nil
---@param otherwise string
---@param most_lines integer that are worth inlining
---@return string
---@return searchlab.Unit?
function source.c_function(program, head, body, otherwise, most_lines)
  if not body then return ("ALWAYS_INLINE bool %s { %s; return true; }\n"):format(head, otherwise) end
  local unit = Unit.new(program)
  unit:run(Frame.new(constants.variant(program, body) --[[@as searchlab.Closure]], nil, nil, 0), translate_block)
  local lines = unit:finish()
  local linkage = #lines <= most_lines and "ALWAYS_INLINE" or "static __attribute__((noinline))"
  local opening = "const void *const *restrict data = m->data;\nWord child[WORDS];"
  return ("%s bool %s {\n%s\n%s\n}\n"):format(linkage, head, opening, table.concat(lines, "\n")), unit
end

---@param program searchlab.Program
---@param flags string C enumerators that the kernel's fixed parts need
---@param ... string C
---@return string
function source.whole(program, flags, ...)
  return table.concat({
    source.include "prelude/prelude.h",
    ("enum { WORDS = %d, USES_SCRATCH = %s, %s };"):format(program.words, program.uses_scratch == true, flags),
    table.concat(program.declarations, "\n"),
    ...,
  }, "\n")
end

return source
