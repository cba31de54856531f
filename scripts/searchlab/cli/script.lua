-- What the commands that take a script share: its params, the options as flags, and where the output goes.
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local kinds = require "searchlab.options.kinds"
local loader = require "searchlab.loader"
local options = require "searchlab.options"
local problems = require "searchlab.problem"

local script = {}

---@param option searchlab.Option
---@return boolean
function script.is_for_solving(option) return option.name ~= "max_states" and option.name ~= "survey" end

---@param parser any
---@param has_flag fun(option: searchlab.Option): any
---@param is_interactive? boolean so that it has no --json
function script.describe(parser, has_flag, is_interactive)
  parser:argument(
    "script",
    "A Lua file that returns a problem, a game or an optimization, or the name of a bundled one (see: searchlab list)."
  )
  parser
    :argument("params", "Overrides for the script's lab.params, such as discs=8.")
    :args("*")
    :argname "<name=value>"
  for _, option in ipairs(options.all) do
    if has_flag(option) and not option.kind.is_lua_only then
      local flag = (option.name == "algorithm" and "-a --" or "--") .. option.name:gsub("_", "-")
      parser:option(flag, option.help):argname(option.kind.is_numeric and "<n>" or "<value>"):target(option.name)
    end
  end
  if not is_interactive then
    parser:flag("--json", "Print one JSON object. Whatever the script prints goes to standard error.")
  end
  parser:usage(("Usage: searchlab %s <script> [<name=value> ...] [<options>]"):format(parser._name))
end

---@param parser any
function script.describe_watch(parser)
  parser:flag("--watch", "Run again whenever the script, a module of it or a file that it reads is saved.")
end

---@param flags string[] each a list with commas
---@return string[]
function script.split(flags)
  local names = {}
  for name in table.concat(flags, ","):gmatch "[^,%s]+" do
    names[#names + 1] = name
  end
  return names
end

---@param words string[]
---@return table<string, string>
local function read_params(words)
  local params = {}
  for _, word in ipairs(words) do
    local name, value = word:match "^([^=]+)=(.*)$"
    if not name then
      errors.raise("'%s' is not a param; write name=value, in quotes if it has spaces: start=\"1 0 2 3\"", word)
    end
    params[name] = value
  end
  return params
end

---A Lua value such as {1, 2} or 7; or, where it is none or the problem's states are strings, the text itself.
---@param text string
---@param flag string
---@param problem searchlab.Problem
---@return any
local function read_state(text, flag, problem)
  if type(problem.start) == "string" and not text:find "^[\"']" then return text end
  if problem.genome and problem.genome.kind == "bits" and text:find "^[01]+$" then
    text = "{" .. text:gsub(".", "%0,") .. "}"
  end
  local ok, state = pcall(load("return " .. text, "=" .. flag, "t", {}) or error)
  if ok and state ~= nil then return state end
  local message = "--%s must be a state as Lua writes it, such as '%s'; a script's params are written %s=..."
  errors.raise(message, flag, format.briefly(problem.start or { 1, 2, 3 }), flag)
end

---@param text string
---@return function
local function read_formula(text)
  local chunk = load(("return function(g, h, depth) return %s end"):format(text), "=--f", "t", _G)
  return chunk and chunk() or errors.raise "--f must be a Lua expression of g, h and depth, such as 'g + 2 * h'"
end

---@param text string
---@return any # true, false, a number, or a list of numbers; or else the text itself
local function read_literal(text)
  if text == "true" or text == "false" then return text == "true" end
  local numbers = {}
  for word in text:gmatch "[^%s,{}]+" do
    if not tonumber(word) then return text end
    numbers[#numbers + 1] = tonumber(word)
  end
  return numbers[2] and numbers or numbers[1] or text
end

---@param arguments table
---@param problem searchlab.Problem
---@return searchlab.Options
local function read_options(arguments, problem)
  local chosen = {}
  for _, option in ipairs(options.all) do
    local name = option.name
    ---@type any
    local value = type(arguments[name]) == "string" and arguments[name] or nil
    if value and option.kind == kinds.STATE then
      value = read_state(value, name, problem)
    elseif value and option.kind.is_numeric then
      value = tonumber(value) or value
    elseif value and name == "f" then
      value = read_formula(value)
    elseif value and option.kind.is_literal then
      value = read_literal(value)
    end
    chosen[name] = value
  end
  return chosen
end

---@param arguments table
---@param host searchlab.Host
---@return searchlab.Problem
---@return searchlab.Options
---@return file* output
function script.open(arguments, host)
  local output = arguments.json and host.take_stdout() or io.stdout
  local problem = loader.run(arguments.script, read_params(arguments.params))
  if not problems.kind(problem) then
    local message = "%s returns %s, which is not a problem; end it with: return lab.problem { ... }"
    errors.raise(message, arguments.script, type(problem) == "table" and "a plain table" or format.briefly(problem))
  end
  return problem, read_options(arguments, problem), output
end

return script
