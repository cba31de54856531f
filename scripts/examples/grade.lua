-- Grades a folder of heuristics: each file is a Lua script that returns a function of a state.
-- Usage: searchlab exec grade.lua PROBLEM FILE...
local lab = require "searchlab"

local SECONDS = 5

local problem = lab.load(arg[1])

---Runs a student's script, which sees only Lua's harmless parts and may take only so many steps.
---@param path string
---@return function
local function heuristic_in(path)
  local harmless = { math = math, string = string, table = table, ipairs = ipairs, pairs = pairs, type = type }
  harmless.select, harmless.tonumber, harmless.tostring, harmless.assert, harmless.error =
    select, tonumber, tostring, assert, error
  local script = coroutine.create(assert(loadfile(path, "t", harmless)))
  debug.sethook(script, function() error "it takes too long to load" end, "", 100000000)
  local _, heuristic = assert(coroutine.resume(script))
  return type(heuristic) == "function" and heuristic or error("it does not return a function", 0)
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
