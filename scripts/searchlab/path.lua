-- A path as a result shows it, built up as the runtime plays it through.
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local plain = require "searchlab.state.plain"

---@class searchlab.Path
---@field cost number
---@field moves string[]
---@field actions any[][]
---@field states any[]

local path = {}

---The name of a move that `moves` made.
---@param problem searchlab.Problem
---@param state any
---@param ... any the move's values
---@return string
function path.label(problem, state, ...)
  if problem.label then
    local label = problem.label(plain.copy(state), ...)
    if type(label) == "string" or type(label) == "number" then return tostring(label) end
    errors.raise_at(errors.definition(problem.label), "label returned %s, not a string", format.briefly(label))
  end
  local count = select("#", ...)
  if count == 1 then return format.plainly(...) end
  local words = {}
  for index = 1, count do
    words[index] = format.plainly((select(index, ...)))
  end
  return table.concat(words, " ")
end

---@param start any
---@return searchlab.Path
function path.new(start) return { cost = 0, moves = {}, actions = {}, states = { start } } end

---@param a number
---@param b number
---@return number # their sum, which does not wrap around
function path.add_costs(a, b) return a + b >= 0 and a + b or a + 0.0 + b end

---@param self searchlab.Path
---@param cost number
---@param label any a string; or false to leave it to `path.fill_labels`
---@param action any[]
---@param state any
function path.extend(self, cost, label, action, state)
  local step = #self.states
  self.cost = path.add_costs(self.cost, cost)
  self.moves[step], self.actions[step], self.states[step + 1] = label, action, state
end

---@param self searchlab.Path
---@param problem searchlab.Problem
function path.fill_labels(self, problem)
  for step, label in ipairs(self.moves) do
    self.moves[step] = label or path.label(problem, self.states[step], table.unpack(self.actions[step]))
  end
end

return path
