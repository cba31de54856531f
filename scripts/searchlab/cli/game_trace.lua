-- solve --trace on a game: the tree that a student draws by hand, with its backed-up values and cut-offs.
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local parts = require "searchlab.parts"
local report = require "searchlab.cli.report"
local solve = require "searchlab.solve"

---@class searchlab.GameNode
---@field state any
---@field depth integer
---@field number integer? of the move that leads to it
---@field move string?
---@field value number
---@field player integer? unless it is a leaf
---@field alpha number? as they stood when the search left it
---@field beta number?
---@field over boolean?
---@field repeated boolean?
---@field skipped integer?
---@field parts searchlab.GameNode[]? the children that were searched
---@field cut_off string[]? the moves that were not

local game_trace = {}

local MOST_NODES = 10000

---@param game searchlab.Problem
---@param root searchlab.GameNode
local function name_moves(game, root)
  require("searchlab.tree").walk(root --[[@as searchlab.Tree]], function(visited)
    local node = visited --[[@as searchlab.GameNode]]
    for index, move in ipairs(node.parts and parts.moves(game, node.state) or {}) do
      if node.parts[index] then
        node.parts[index].move = move.label
      else
        node.cut_off = node.cut_off or {}
        table.insert(node.cut_off, move.label)
      end
    end
    node.number, node.skipped = nil, nil
    return true
  end)
end

---@param job searchlab.Job
---@param most integer nodes
---@param overflow fun() raises an error
---@return searchlab.Result
---@return searchlab.GameNode? root of the deepest search that was finished
local function collect(job, most, overflow)
  local finished, count, root = {}, 0, nil -- by depth, the nodes whose parents are not finished
  function job.on_node(node)
    count = count + 1
    if count > most then overflow() end
    node.parts, finished[node.depth + 1] = finished[node.depth + 1], nil
    if job.algorithm == "minimax" then
      node.alpha, node.beta = nil, nil
    end
    finished[node.depth] = finished[node.depth] or {}
    table.insert(finished[node.depth], node)
    if node.depth == 0 then
      root, count = node, 0
    end
  end
  local result = solve.run(job)
  if root then name_moves(job.problem, root) end
  return result, root
end

---@param job searchlab.Job
---@return searchlab.Result
---@return searchlab.GameNode?
function game_trace.run(job)
  if job.algorithm ~= "minimax" and job.algorithm ~= "alphabeta" then
    errors.raise("only minimax and alphabeta can be traced, not %s", job.algorithm)
  end
  local message = "the tree has over %s nodes, too many to trace; give a lower --max-depth"
  return collect(job, MOST_NODES, function() errors.raise_at(nil, message, format.count(MOST_NODES)) end)
end

---@param job searchlab.Job
---@param most integer
---@return searchlab.GameNode? root nil if the tree has more nodes than that
function game_trace.within(job, most)
  local too_many = {}
  local ok, failure, root = pcall(collect, job, most, function() error(too_many) end)
  if not ok and failure ~= too_many then error(failure, 0) end
  return root
end

---@param node searchlab.GameNode
---@return string
local function remark(node)
  if node.cut_off then return "cut-off, skips " .. table.concat(node.cut_off, ", ") end
  return node.repeated and "a repetition" or not node.parts and not node.over and "an estimate" or ""
end

---@param root searchlab.GameNode
---@return string
function game_trace.describe(root)
  local rows = { { "move", "turn", "value", root.alpha and "alpha" or "", root.beta and "beta" or "" } }
  require("searchlab.tree").walk(
    root --[[@as searchlab.Tree]],
    report.with_branches(function(node, branch)
      local turn = node.player and (node.player == 1 and "MAX" or "MIN") or ""
      local alpha, beta =
        node.alpha and format.number(node.alpha) or "", node.beta and format.number(node.beta) or ""
      table.insert(
        rows,
        { branch .. (node.move or "start"), turn, format.number(node.value), alpha, beta, remark(node) }
      )
      return true
    end)
  )
  return report.columns(rows)
end

return game_trace
