-- The scenes of a game and of a reduction.
local Scene = require "searchlab.cli.view.scene"
local format = require "searchlab.format"
local game_trace = require "searchlab.cli.game_trace"
local merge = require("searchlab.options").merge
local parts = require "searchlab.parts"
local plain = require "searchlab.state.plain"
local plan = require "searchlab.plan"
local tree = require "searchlab.tree"

local trees = {}

local MOST_SEARCHED = Scene.MOST_NODES // 2 -- which leaves room for the moves that are cut off
local MOST_OTHER_WAYS = 3

---The tree that was asked for, if it is small enough; or else the deepest that is.
---@param job searchlab.Job that has been run
---@param algorithm string
---@return searchlab.GameNode? root
---@return integer? depth where it is not the whole
local function trace_what_fits(job, algorithm)
  local given = job.options
  local options = { algorithm = algorithm, start = given.start, player = given.player, heuristic = given.heuristic }
  local function trace(depth)
    return game_trace.within(plan.solve(job.problem, merge(options, { max_depth = depth })), MOST_SEARCHED)
  end
  local root, depth = trace(given.max_depth), 0
  if root then return root end
  for deeper = 1, MOST_SEARCHED do
    local fitting = trace(deeper)
    if not fitting then break end
    root, depth = fitting, deeper
  end
  return root, depth
end

---@param node searchlab.GameNode
---@return string
local function turn_of(node) return node.player == 1 and "MAX" or node.player and "MIN" or "" end

---@param scene searchlab.Scene
---@param node searchlab.GameNode
---@param parent integer?
---@param ids table<searchlab.GameNode, integer>
---@return number least that its true value can be, given what was cut off below it
---@return number most
local function record_position(scene, node, parent, ids)
  local id, value = scene:add_node(node.state, parent), format.number(node.value)
  local leaf = ("%s is worth %s."):format(
    node.repeated and "A repetition" or node.over and "The end" or "By estimate, it",
    value
  )
  ids[node] = id
  scene:add_step(node.parts and turn_of(node) .. " is to move." or leaf, id)
  scene:mark(id, node.parts and "open" or "closed", node.parts and turn_of(node) or value)
  if parent then scene:join(parent, id, "tree", node.move) end
  if not node.parts then return node.value, node.value end
  local better = node.player == 1 and math.max or math.min
  local least = node.player == 1 and -math.huge or math.huge
  local most = least
  for _, child in ipairs(node.parts) do
    local low, high = record_position(scene, child, id, ids)
    least, most = better(least, low), better(most, high)
  end
  if node.cut_off then
    least, most = better(least, -math.huge), better(most, math.huge)
  end
  local bound = least == most and "" or least >= node.value and "≥ " or "≤ "

  local window = node.alpha and (" (α = %s, β = %s)"):format(format.number(node.alpha), format.number(node.beta))
  local cut = node.cut_off and (", and cuts off %d of its moves"):format(#node.cut_off)
  scene:add_step(("%s backs up %s%s%s."):format(turn_of(node), bound .. value, window or "", cut or ""), id)
  scene:mark(id, "closed", ("%s %s%s"):format(turn_of(node), bound, value))
  for index, move in ipairs(cut and parts.moves(scene.problem, node.state) or {}) do
    if index > #node.parts and #scene.nodes < 2 * Scene.MOST_NODES then
      scene:mark(scene:add_node(move.state, id), "pruned", "cut off")
      scene:join(id, #scene.nodes, "pruned", move.label)
    end
  end
  return least, most
end

---@param scene searchlab.Scene
---@param job searchlab.Job that has been run
---@param result searchlab.Result
function trees.record_game(scene, job, result)
  if result.value and result.expanded == 0 and not result.moves[1] and not result.limit then
    scene:add_step("There is no move to search.", scene:add_node(job.start))
    return scene:mark(1, "closed", format.number(result.value))
  end
  local algorithm = job.algorithm == "minimax" and "minimax" or "alphabeta"
  local root, depth = trace_what_fits(job, algorithm)
  if algorithm ~= job.algorithm then
    table.insert(scene.facts, ("The tree is that of alphabeta, since %s keeps none to show."):format(job.algorithm))
  end
  if depth then
    table.insert(scene.facts, ("The whole tree is too big. This is a search to depth %d."):format(depth))
  end
  local ids = {}
  if root then record_position(scene, root, nil, ids) end
  scene.search_steps = #scene.steps

  local node, previous = root, nil
  for index, state in ipairs(result.states or {}) do
    local move, following = result.moves[index - 1], nil
    for _, child in ipairs(move and node and node.parts or {}) do
      if child.move == move and plain.equal(child.state, state) then following = following or child end
    end
    node = move and following or not move and node or nil
    local id = ids[node] or scene:add_node(state, previous)
    scene:add_step(
      move and ("Move %d of the line expected: %s"):format(index - 1, move) or "The line expected starts here.",
      id
    )
    scene:mark(id, "solution")
    if previous then scene:join(previous, id, "solution", move) end
    previous = id
  end
end

---@param problem searchlab.Problem
---@param node searchlab.Tree
---@return any[][] # the parts of each way to split it but the solution's
local function other_ways(problem, node)
  local chosen, ways = {}, {}
  for index, part in ipairs(node.parts) do
    chosen[index] = part.state
  end
  problem.reduce(plain.copy(node.state), function(way)
    if not plain.equal(way, chosen) then ways[#ways + 1] = plain.copy(way) end
  end)
  return ways
end

---The solution from the top down, with the ways that it passed over beside it.
---@param scene searchlab.Scene
---@param job searchlab.Job that has been run
---@param result searchlab.Result
function trees.record_reduction(scene, job, result)
  if not result.tree then
    scene:add_step(
      result.status == "unsolvable" and "There is no solution tree." or "No solution tree was found.",
      scene:add_node(job.start)
    )
    return scene:mark(1, "pruned")
  end
  local function add_joint(whole, look)
    local joint = scene:add_node(nil, whole)
    scene:mark(joint, look)
    scene:join(whole, joint, look)
    return joint
  end
  local unvisited, is_split, is_cut = { [0] = { scene:add_node(result.tree.state) } }, {}, false
  tree.walk(result.tree, function(node, depth)
    local id, cost = table.remove(unvisited[depth], 1), "cost " .. format.number(node.cost)
    is_cut = is_cut or node.parts ~= nil and #scene.nodes >= Scene.MOST_NODES
    if not node.parts or is_split[node] or is_cut then
      scene:add_step(
        not node.parts and "This is primitive."
          or is_split[node] and "This is solved as before."
          or "This is not shown.",
        id
      )
      return scene:mark(id, "solution", node.parts and cost or "primitive")
    end
    local others = other_ways(job.problem, node)
    local way = others[1] and ("one of %d ways"):format(#others + 1) or "the only way"
    scene:add_step(("Split into %d, by %s."):format(#node.parts, way), id)
    scene:mark(id, "solution", cost)
    local joint = add_joint(id, "solution")
    is_split[node], unvisited[depth + 1] = true, {}
    for index, part in ipairs(node.parts) do
      unvisited[depth + 1][index] = scene:add_node(part.state, joint)
      scene:mark(#scene.nodes, "open")
      scene:join(joint, #scene.nodes, "solution")
    end
    for index = 1, math.min(#others, MOST_OTHER_WAYS) do
      joint = add_joint(id, "pruned")
      for _, part in ipairs(others[index]) do
        scene:mark(scene:add_node(part, joint), "pruned")
        scene:join(joint, #scene.nodes, "pruned")
      end
    end
    return true
  end)
  if is_cut then
    table.insert(scene.facts, ("Only the first %s nodes are shown."):format(format.count(Scene.MOST_NODES)))
  end
end

return trees
