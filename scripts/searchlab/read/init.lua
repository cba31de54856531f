-- lab.read: the file formats of the field. Each reader is loaded when it is first called.
local runtime = require "searchlab.runtime"

---@param name string
---@return function
local function reader(name)
  return runtime.entry(function(...) return require("searchlab.read." .. name)(...) end)
end

return {
  ---@type fun(path: string): searchlab.Tsplib
  tsplib = reader "tsplib",
  ---@type fun(path: string): searchlab.Knapsack
  knapsack = reader "knapsack",
  ---@type fun(path: string): searchlab.GridMap
  movingai_map = reader "movingai_map",
  ---@type fun(path: string): searchlab.Scenario[]
  movingai_scenarios = reader "movingai_scenarios",
  ---@type fun(path: string): searchlab.Dimacs
  dimacs = reader "dimacs",
  ---@type fun(path: string): searchlab.Edge[]
  edges = reader "edges",
  ---@type fun(path: string): table<string, number>
  estimates = reader "estimates",
  ---@type fun(path: string): searchlab.Level[]
  sokoban = reader "sokoban",
}
