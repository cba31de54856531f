-- From what the runtime finds wrong with a heuristic or a claim, to a counterexample that a person can follow.
local format = require "searchlab.format"
local parts = require "searchlab.parts"

---@class searchlab.Counterexample
---@field property "admissible"|"consistent"|"reversible"|"predecessors"|"canonical"
---@field message string
---@field state any
---@field cost number? from it to a goal
---@field is_exact boolean? or else that is the cost of some path, and the least may be lower
---@field h number?
---@field moves string[]? a path from it that proves the point; where that is one move, to the `other`
---@field states any[]?
---@field other any
---@field other_h number?
---@field other_cost number?

local counterexamples = {}

local number = format.number

---@type table<string, fun(found: table): string>
local MESSAGES = {
  admissible = function(found)
    local bound = found.is_exact and "the true cost is" or "a goal can be reached for"
    return ("h is %s, but %s %s"):format(number(found.h), bound, number(found.cost))
  end,
  consistent = function(found)
    if found.other == nil then return ("h is %s at a goal, not 0"):format(number(found.h)) end
    return ("h falls from %s to %s over a move that costs %s"):format(
      number(found.h),
      number(found.other_h),
      number(found.move_cost)
    )
  end,
  reversible = function(found)
    return ("no move undoes this one for its cost of %s"):format(number(found.move_cost))
  end,
  predecessors = function(found)
    local message = found.is_invented
        and "the first state is listed as a predecessor of the second at a cost of %s, but has no such move"
      or "this move costs %s, but is not listed among the predecessors of the state that it leads to at that cost"
    return message:format(number(found.move_cost))
  end,
  canonical = function(found)
    local difference = "their moves lead to different classes, or at different costs"
    if found.cost ~= found.other_cost and (found.is_exact or math.min(found.cost, found.other_cost) == 0) then
      difference = ("their costs to a goal are %s and %s"):format(number(found.cost), number(found.other_cost))
    end
    return "these two states are put in one class, but " .. difference
  end,
}

---@param problem searchlab.Problem
---@param property string
---@param found table as the runtime gives it
---@param exact_reach number the costs up to which are the least
---@return searchlab.Counterexample
function counterexamples.new(problem, property, found, exact_reach)
  if property == "predecessors" then
    found.state, found.other, found.cost, found.other_cost = found.other, found.state, found.other_cost, found.cost
  end
  found.property, found.is_exact = property, found.cost and found.cost <= exact_reach
  found.message = MESSAGES[property](found)
  if found.move_cost and not found.is_invented then found.states = { found.state, found.other } end
  found.moves = found.states and parts.labels(problem, found.states)
  found.move_cost, found.is_invented = nil, nil
  return found
end

return counterexamples
