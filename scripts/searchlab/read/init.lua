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
}
