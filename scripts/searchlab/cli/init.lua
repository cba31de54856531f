-- The command: reads its arguments, hands over to a subcommand, and turns errors into exit status 2.
local errors = require "searchlab.errors"
local ordered = require "searchlab.ordered"

---What bindings/main.c lends the command.
---@class searchlab.Host
---@field take_stdout fun(): file*
---@field call_interruptibly fun(f: function, handler: function?): boolean, any
---@field has_terminal boolean whether standard error is one

---@class searchlab.Command
---@field summary string
---@field describe fun(parser: any) adds its arguments
---@field run fun(arguments: table, host: searchlab.Host): integer, searchlab.Figures? the exit status

local WRONG_CALL = 2
local COMMANDS =
  { "solve", "compare", "check", "explore", "explain", "play", "run", "report", "exec", "repl", "list", "new" }

---@param name string
---@return searchlab.Command
local function command(name) return (require("searchlab.cli.commands." .. name)) end

---@param wanted string? the one command to describe, which saves loading the others
---@return any
local function new_parser(wanted)
  local parser = require "argparse"("searchlab", "Solves search problems written in plain Lua, at the speed of C.")
    :epilog(table.concat({
      "Try: searchlab solve tiles",
      "     searchlab solve --help",
      "",
      "Exit status: 0 solved or done; 1 no solution, a limit or a failed check; 2 a wrong call, script or file.",
    }, "\n"))
    :command_target("command")
    :help_max_width(100)
  parser:flag("--version", "Show the version and exit."):action(function()
    print("searchlab " .. require("searchlab").version)
    os.exit(0)
  end)
  for _, name in ipairs(wanted and { wanted } or COMMANDS) do
    command(name).describe(parser:command(name):summary(command(name).summary))
  end
  return parser
end

---The parser would take a negative number for a flag, unless it is joined to its own.
---@param words string[]
---@return string[]
local function join_negatives(words)
  local joined = {}
  for _, word in ipairs(words) do
    local is_value = word:find "^%-" and tonumber(word) and (joined[#joined] or ""):find "^%-%-[^=]+$"
    joined[#joined + (is_value and 0 or 1)] = is_value and joined[#joined] .. "=" .. word or word
  end
  return joined
end

---@param words string[] from 0
---@param host searchlab.Host
---@return integer
local function run(words, host)
  -- A program's own arguments may look like flags, so they never meet the parser.
  if words[1] == "exec" and words[2] and not words[2]:find "^%-" then
    return command("exec").run({ file = words[2], args = table.move(words, 3, #words, 1, {}) }, host)
  end
  local is_command = ("\0" .. table.concat(COMMANDS, "\0") .. "\0"):find("\0" .. (words[1] or "") .. "\0", 1, true)
  local parser = new_parser(is_command and words[1])
  if not words[1] then
    io.stderr:write(parser:get_help(), "\n")
    return WRONG_CALL
  end
  local ok, arguments =
    parser:pparse(words[1] == "help" and { words[2] or "--help", "--help" } or join_negatives(words))
  if ok and arguments.watch then
    return require "searchlab.cli.watch"(command(arguments.command), arguments, host)
  end
  if ok then return (command(arguments.command).run(arguments, host)) end
  local topic = is_command and " " .. words[1] or ""
  error(("%s\nSee: searchlab%s --help"):format(arguments, topic), 0)
end

---@param words string[] from 0
---@param host searchlab.Host
---@return integer
return function(words, host)
  _G.pairs = ordered.pairs
  if host.has_terminal then require("searchlab.cli.progress").show_building() end
  local ok, result = xpcall(run, errors.locate, words, host)
  local is_written, failure = io.stdout:flush()
  if ok and is_written then return result end
  if ok then result = "the output could not be written: " .. failure end
  io.stderr:write("searchlab: ", errors.describe(result), "\n")
  return WRONG_CALL
end
