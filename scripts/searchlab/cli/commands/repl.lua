-- searchlab repl
local errors = require "searchlab.errors"
local folders = require "searchlab.folders"
local problems = require "searchlab.problem"

local GREETING = [[
searchlab %s. `lab` is the module, `_` the last value, and show(problem, state or result) draws. Ctrl-D ends.
Try: p = lab.load "tiles"   then: lab.solve(p)   then: show(p, _)
]]

---The names that a word such as `lab.so` may become.
---@param word string
---@return string[]
local function complete(word)
  ---@type any
  local owner = _G
  local names, prefix, start = {}, word:match "^(.-)([%w_]*)$"
  for name in prefix:gmatch "[%w_]+" do
    owner = type(owner) == "table" and rawget(owner, name)
  end
  for name in pairs(type(owner) == "table" and owner or {}) do
    if type(name) == "string" and name:sub(1, #start) == start then names[#names + 1] = prefix .. name end
  end
  return names
end

---@return fun(prompt: string): string?
local function line_editor()
  local readline, cache = require "readline", folders.cache()
  readline.set_options { histfile = cache and cache .. "/history" or "", keeplines = 1000, minlength = 1 }
  readline.set_complete_function(function(line, from, to) return complete(line:sub(from, to - 1)) end)
  readline.set_completion_append_character ""
  return function(prompt)
    local line = readline.readline(prompt)
    if not line then readline.save_history() end
    return line
  end
end

---Reads lines until they make an expression or a statement.
---@param read fun(prompt: string): string?
---@return function? chunk nil at the end of the input
local function read_chunk(read)
  local text = read "> "
  while text do
    local chunk, message = load("return " .. text, "=input")
    local is_unfinished = message and message:find "<eof>$"
    if not chunk then
      local global = text:gsub("^%s*local%s+([%w_%s,<>]+=)", function(names)
        if not names:find "<%s*close" then return (names:gsub("<%s*const%s*>", "")) end
      end)
      chunk, message = load(global:gsub("^%s*local%s+(function%s)", "%1"), "=input")
    end
    local line = not chunk and (is_unfinished or (message or ""):find "<eof>$") and read ">> "
    if not line then return chunk or function() error(message, 0) end end
    text = text .. "\n" .. line
  end
end

---@param problem searchlab.Problem
---@param value any a state or a result; by default the start
local function show(problem, value)
  problems.check(problem)
  local is_result = type(value) == "table" and value.status and value.seconds
  if is_result and value.states then
    return io.write(require("searchlab.cli.report").path(problem, value)) and nil
  end
  if is_result then value = value.best or errors.raise "this result has no states to show" end
  print((problems.show(problem, value == nil and problem.start or value):gsub("\n$", "")))
end

---@param chunk function
local function evaluate(chunk)
  local values, texts = table.pack(chunk()), {}
  for index = 1, values.n do
    texts[index] = require "searchlab.cli.pretty"(values[index])
  end
  if values[1] == nil and values.n < 2 then return end
  rawset(_G, "_", values[1])
  print(table.concat(texts, "\t"))
end

---@type searchlab.Command
return {
  summary = "A Lua prompt, with the searchlab module at hand.",

  describe = function(parser)
    parser:description "Reads Lua a line at a time, and prints its values. Tab completes names. Ctrl-C stops a line."
  end,

  run = function(_, host)
    local lab, is_typed = require "searchlab", require("luv").guess_handle(0) == "tty"
    local read = is_typed and line_editor() or function() return io.stdin:read() end
    rawset(_G, "lab", lab)
    rawset(_G, "show", show)
    if is_typed then io.write(GREETING:format(lab.version)) end
    host.call_interruptibly(function() end)
    for chunk in read_chunk, read do
      local ok, failure = host.call_interruptibly(function() return evaluate(chunk) end, errors.locate)
      io.stdout:flush()
      if not ok then io.stderr:write(errors.describe(failure), "\n") end
    end
    if is_typed then print() end
    return 0
  end,
}
