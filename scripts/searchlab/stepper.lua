-- lab.search and lab.solutions: the searches that hand control back as they go.
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local plan = require "searchlab.plan"
local problems = require "searchlab.problem"
local results = require "searchlab.results"
local runtime = require "searchlab.runtime"
local solve = require "searchlab.solve"

---@class searchlab.Node
---@field state any
---@field parent any its state; nil for the start
---@field g number
---@field h number? where the algorithm has one
---@field f number? likewise
---@field depth integer
---@field backward boolean? it belongs to the backward half of `bidirectional`
---@field children searchlab.Node[]? of a node that `step` returns
---@field mark? "new"|"duplicate"|"improved"|"reopened" of a child
---@field pruned boolean? a child that is a dead end, or beyond a bound

---@class searchlab.Search
---@field status string
---@field private job searchlab.Job
---@field private session searchlab.Session
---@field private seconds number spent in calls
---@field private is_closed boolean?
---@field private final searchlab.Result?
local Search = {}
Search.__index = Search

local stepper = {}

---@param job searchlab.Job
---@return searchlab.Search
function stepper.open(job)
  if job.reduce or job.outcome or job.tasks or job.traits.solver then
    errors.raise(
      "only the built-in path algorithms can be stepped or traced, and %s is not one here",
      job.algorithm
    )
  end
  job.is_watchable = true
  local session = runtime.session(job)
  runtime.start_search(session)
  return setmetatable(
    { status = "running", job = job, session = session, seconds = runtime.clock() - job.started },
    Search
  )
end

---@private
function Search:check_open()
  if self.is_closed then errors.raise "this search has been closed" end
end

---The user's code has had its turn, and may have changed what a kernel has captured.
---@private
function Search:resume()
  self:check_open()
  self.job.started = runtime.clock() - self.seconds
  if self.job.engine:resume() then runtime.refresh(self.session) end
end

---@private
---@param skips_path boolean?
---@return searchlab.Result
function Search:conclude(skips_path)
  self.job.path = nil
  local result = results.of_search(self.job, runtime.conclude(self.session, false, skips_path))
  self.seconds = result.seconds
  return result
end

---@private
---@param expanded integer?
---@param seconds number?
---@param seen searchlab.Node[]?
function Search:advance(expanded, seconds, seen)
  if self.final then return end
  self:resume()
  local is_running = runtime.run_search(self.session, expanded, seconds, seen)
  self.seconds = runtime.clock() - self.job.started
  if is_running then return end
  self.final = self:conclude()
  self.status = self.final.status
end

---Expands one node.
---@return searchlab.Node? # nil once the search has ended
function Search:step()
  local seen = {}
  self:advance(1, nil, seen)
  local node = seen[1]
  if node then
    node.mark, node.children = nil, table.move(seen, 2, #seen, 1, {})
  end
  return node
end

local STRETCH_FIELDS = { expanded = "a whole number", seconds = "a number" }

---Goes on for so many more expansions, or for so long; by default, to the end.
---@param stretch? { expanded: integer?, seconds: number? }
---@return searchlab.Result
function Search:run(stretch)
  if stretch ~= nil and type(stretch) ~= "table" then
    errors.raise "run takes a table such as { expanded = 100 }"
  end
  for name, value in pairs(stretch or {}) do
    local wanted = STRETCH_FIELDS[name]
    if not wanted then
      errors.raise("unknown field '%s'; %s", tostring(name), errors.suggest(name, STRETCH_FIELDS))
    end
    if type(value) ~= "number" or value ~= math.abs(value) or name == "expanded" and not math.tointeger(value) then
      errors.raise("'%s' must be %s, 0 or more, not %s", name, wanted, format.briefly(value))
    end
  end
  self:advance(stretch and stretch.expanded, stretch and stretch.seconds)
  return self.final or self:conclude(true)
end

---@return searchlab.Result # the result so far
function Search:result()
  if self.final then return self.final end
  self:resume()
  return self:conclude()
end

---@private
---@param is_closed boolean
---@param most integer? from each direction
---@return searchlab.Node[]
---@return integer count of all
function Search:list(is_closed, most)
  self:check_open()
  local turns, nodes, count = {}, runtime.list_nodes(self.session, is_closed, most)
  for turn, node in ipairs(nodes) do
    node.mark, turns[node] = nil, turn
  end
  local is_two_way = self.job.searches_backward
    and not is_closed
    and nodes[1]
    and (nodes[1].depth > 0 or nodes[1].backward)
  if is_two_way then
    table.sort(nodes, function(a, b) return a.f < b.f or a.f == b.f and turns[a] < turns[b] end)
  end
  return nodes, count
end

---@return searchlab.Node[] # in the order that they would be taken
function Search:open() return (self:list(false)) end

---@param most integer
---@return searchlab.Node[]
---@return integer count of all of OPEN
function Search:first_open(most) return self:list(false, most) end

---@return searchlab.Node[] # in the order that they were closed
function Search:closed() return (self:list(true)) end

---Frees the search's memory at once, rather than when it is collected.
function Search:close()
  if self.is_closed then return end
  self.session:close()
  self.is_closed = true
  if self.final then self.job:finish(self.final.limit) end
end
Search.__close = Search.close

---The next solution of a search for many.
---@return searchlab.Result?
function Search:next_solution()
  self.final = nil
  self:advance()
  local result = self.final --[[@as searchlab.Result]]
  if result.status == "solved" then return result end
  self:close()
  if result.limit then
    errors.raise("there may be more solutions, but the search met its limit on %s", result.limit)
  end
end

---@param problem searchlab.Problem
---@param options? searchlab.Options
---@return searchlab.Search
function stepper.search(problem, options) return stepper.open(plan.solve(problem, options)) end

local ORDERS_BY_COST = { astar = true, ucs = true, branch_and_bound = true }

---@param problem searchlab.Problem
---@param given? searchlab.Options|{ optimal: boolean? }
---@return fun(): searchlab.Result?
---@return nil
---@return nil
---@return searchlab.Search # for the loop to close
function stepper.solutions(problem, given)
  problems.demand(problem, "solutions", "problem")
  local options = type(given) == "table" and require("searchlab.options").merge(given)
    or require("searchlab.options").check(given)
  local optimal = options.optimal
  options.optimal = nil
  local is_informed = options.heuristic or problem.heuristic or problem.heuristics
  options.algorithm = options.algorithm or is_informed and "astar" or "ucs"
  for _, name in ipairs { "weight", "goal_test", "duplicates", "reopen" } do
    if options[name] ~= nil then errors.raise("solutions has no use for option '%s'; leave it out", name) end
  end
  if optimal ~= nil and type(optimal) ~= "boolean" then errors.raise "option 'optimal' must be true or false" end
  if not ORDERS_BY_COST[options.algorithm] then
    errors.raise "solutions come cheapest first, so by astar or ucs alone"
  end

  -- Loop-free paths can be countless even in a small space, so a plain search first sees whether any leads to a goal.
  local scout = solve.solve(problem, options)
  local is_hopeless = scout.status == "unsolvable" or scout.status == "failed"
  local job = plan.solve(problem, options)
  job.wanted = optimal and "every_cheapest" or "every"
  local search, is_over = stepper.open(job), is_hopeless
  return function()
    local solution = not is_over and search:next_solution() or nil
    is_over = not solution
    return solution
  end,
    nil,
    nil,
    search
end

return stepper
