-- Grades a folder of heuristics: each file is a Lua script that returns a function of a state.
-- Usage: searchlab exec grade.lua PROBLEM FILE...
local lab = require "searchlab"

local SECONDS = 5

if #arg < 2 then error("usage: searchlab exec grade.lua PROBLEM FILE...", 0) end
local problem = lab.load(arg[1])

---Lua's harmless parts. The libraries are copies, so that what one student does to them touches nobody else.
---@return table
local function new_globals()
  local globals = { math = {}, string = {}, table = {}, utf8 = {} }
  for library, copy in pairs(globals) do
    for name, value in pairs(_G[library]) do
      copy[name] = value
    end
  end
  for name in ("assert error ipairs next pairs select setmetatable tonumber tostring type"):gmatch "%S+" do
    globals[name] = _G[name]
  end
  function globals.print() end -- one that was left in from debugging is no fault
  return globals
end

---Runs a student's script, which may take only so many steps.
---@param path string
---@return function
local function heuristic_in(path)
  local chunk, failure = loadfile(path, "t", new_globals())
  local script = coroutine.create(chunk or error(failure, 0))
  debug.sethook(script, function() error("it takes too long to load", 0) end, "", 100000000)
  local has_run, result = coroutine.resume(script)
  if not has_run then error(result, 0) end
  return type(result) == "function" and result or error("it does not return a function", 0)
end

---@param path string
---@return string
local function grade(path)
  local checked = lab.check(problem, { heuristics = { theirs = heuristic_in(path) }, max_seconds = SECONDS })
  if checked.limit then return "stopped at the limit on " .. checked.limit end
  local verdict = checked.heuristics.theirs
  local example = verdict.counterexamples[1]
  if example then return ("not %s: %s"):format(example.property, example.message) end
  local standing = verdict.consistent and "admissible and consistent" or "no fault in a sample"
  return ("%s; informedness %.2f"):format(standing, verdict.informedness or 0)
end

for index = 2, #arg do
  local is_graded, remark = pcall(grade, arg[index])
  print(("%s: %s%s"):format(arg[index], is_graded and "" or "error: ", remark))
end
