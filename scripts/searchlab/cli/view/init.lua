-- --view and --dot: running a job so that it can be shown, and writing the files.
local Scene = require "searchlab.cli.view.scene"
local disk = require "searchlab.disk"
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local paths = require "searchlab.cli.view.paths"
local problems = require "searchlab.problem"
local report = require "searchlab.cli.report"
local solve = require "searchlab.solve"
local trees = require "searchlab.cli.view.trees"

local view = {}

---@param scene searchlab.Scene
---@param result searchlab.Result
local function record_optimization(scene, result)
  local best = result.best ~= nil and scene:add_node(result.best) or nil
  scene.history = result.history or {}
  for _, generation in ipairs(scene.history) do
    local say, fitness = "Generation %s: the best is %s, the mean %s, and the best so far %s.", format.fitness
    scene:add_step(
      say:format(
        format.count(generation.generation),
        fitness(generation.best),
        fitness(generation.mean),
        fitness(generation.best_ever)
      ),
      best
    )
  end
end

---@param result searchlab.Result
---@return string
local function summary_of(result)
  local outcome = result.fitness and ("The best fitness is %s."):format(format.fitness(result.fitness))
    or result.value and report.advice(result)
    or result.cost and ("Solved at a cost of %s."):format(format.number(result.cost))
    or result.limit and "No solution yet."
    or result.status == "unsolvable" and "Unsolvable."
    or "It gave up."
  local work = result.generated
      and ("Expanded %s, generated %s."):format(format.count(result.expanded), format.count(result.generated))
    or report.count(result.evaluations, "evaluation") .. "."
  return ("%s%s %s"):format(result.limit and report.stop(result) .. ". " or "", outcome, work)
end

---@param job searchlab.Job
---@return searchlab.Result
---@return searchlab.Scene
function view.run(job)
  local heuristic, kind = job.options.heuristic, problems.kind(job.problem)
  local scene = Scene.new(job.problem, job.algorithm .. (type(heuristic) == "string" and ", " .. heuristic or ""))
  local is_stepped = kind == "problem" and not job.traits.solver
  local result = is_stepped and paths.record(scene, job) or solve.run(job)
  if kind == "optimization" then
    record_optimization(scene, result)
  elseif kind == "reduction" then
    trees.record_reduction(scene, job, result)
  elseif kind == "game" and result.limit ~= "interrupt" then
    trees.record_game(scene, job, result)
  elseif kind == "problem" and not is_stepped then
    table.insert(scene.facts, "A solver written in Lua cannot be stepped, so this is its solution alone.")
    paths.replay(scene, result)
  end
  table.insert(scene.facts, 1, summary_of(result))
  return result, scene
end

---A slip such as `--view puzzle.lua` must not cost the user a file, nor a missing folder a long search.
---@param arguments table
function view.check_paths(arguments)
  for flag, endings in pairs { view = { "html", "htm" }, dot = { "dot", "gv" } } do
    local path = arguments[flag]
    local ending = path and path:lower():match "%.(%l+)$"
    if path and ending ~= endings[1] and ending ~= endings[2] and disk.exists(path) then
      errors.raise("--%s would overwrite %s; give it a name that ends in .%s", flag, path, endings[1])
    elseif path and not disk.exists(path:match "^.*/" or ".") then
      errors.raise("cannot write %s: there is no such folder", path)
    end
  end
end

---@param arguments table
---@param scenes searchlab.Scene[]
function view.write(arguments, scenes)
  if arguments.dot then disk.replace(arguments.dot, require("searchlab.cli.view.graphviz").text(scenes[1])) end
  if arguments.view then
    local title = table.concat({ arguments.script:match "[^/]*$", table.unpack(arguments.params) }, " ")
    disk.replace(arguments.view, require "searchlab.cli.view.page"(title, scenes))
  end
end

return view
