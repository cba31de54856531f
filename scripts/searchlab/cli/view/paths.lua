-- The scenes of a path search, and of a whole space.
local Scene = require "searchlab.cli.view.scene"
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local parts = require "searchlab.parts"
local plan = require "searchlab.plan"
local report = require "searchlab.cli.report"
local stepper = require "searchlab.stepper"

local paths = {}

local MOST_LISTED, MOST_LABELLED, MOST_SPACE = 8, 200, 100000
local FATES = {
  { "new", "new" },
  { "improved", "re-parented" },
  { "reopened", "reopened" },
  { "duplicate", "dropped" },
  { "pruned", "pruned" },
}

---@param node searchlab.Node
---@return string
local function caption_of(node)
  local words = {}
  for _, name in ipairs { "g", "h", "f" } do
    words[#words + 1] = node[name]
      and ("%s=%s"):format(name, format.number(tonumber(("%.6g"):format(node[name])) or node[name]))
  end
  return table.concat(words, " ")
end

---@param node searchlab.Node
---@return string
local function sentence_of(node)
  local counts, words = {}, {}
  for _, child in ipairs(node.children) do
    local fate = child.pruned and "pruned" or child.mark or "new"
    counts[fate] = (counts[fate] or 0) + 1
  end
  for _, fate in ipairs(FATES) do
    words[#words + 1] = counts[fate[1]] and ("%d %s"):format(counts[fate[1]], fate[2])
  end
  return ("Expand%s: %s."):format(
    node.backward and " backwards" or "",
    words[1] and table.concat(words, ", ") or "no children"
  )
end

---@param scene searchlab.Scene
---@param node searchlab.Node
---@return table<string, string> # the label of the cheapest move to each child, while the graph is small
local function labels_from(scene, node)
  local labels, costs = {}, {}
  for _, move in
    ipairs(#scene.nodes <= MOST_LABELLED and not node.backward and parts.moves(scene.problem, node.state) or {})
  do
    local key = format.value(move.state)
    if move.cost < (costs[key] or math.huge) then
      labels[key], costs[key] = move.label, move.cost
    end
  end
  return labels
end

---@param scene searchlab.Scene
---@param node searchlab.Node
---@param parents table<integer, integer|false> of the nodes that the search holds now
local function record_children(scene, node, parents)
  local id, labels = scene:node_of(node.state, nil, node.backward), labels_from(scene, node)
  for _, child in ipairs(node.children) do
    local child_id, label = scene:node_of(child.state, id, child.backward), labels[format.value(child.state)]
    local former = parents[child_id]
    if child.mark ~= "duplicate" and not child.pruned then
      if former and former ~= id then scene:join(former, child_id, "former") end
      scene:join(id, child_id, "tree", label)
      scene:mark(
        child_id,
        child.mark == "improved" and "improved" or child.mark == "reopened" and "reopened" or "open",
        caption_of(child)
      )
      parents[child_id] = id
    elseif former == nil then
      scene:join(id, child_id, "pruned", label)
      scene:mark(child_id, "pruned", caption_of(child))
    elseif former ~= id then
      scene:join(id, child_id, "cross", label)
    end
  end
end

---@param scene searchlab.Scene
---@param search searchlab.Search
local function record_open(scene, search)
  local step, listed, count = scene.steps[#scene.steps], search:first_open(MOST_LISTED)
  step.open, step.open_count = {}, count
  for index, node in ipairs(listed) do
    step.open[index] = { scene:node_of(node.state, nil, node.backward), caption_of(node) }
  end
end

---@param scene searchlab.Scene
---@param result searchlab.Result
function paths.replay(scene, result)
  local previous
  scene.search_steps = #scene.steps
  for index = 1, math.min(#(result.states or {}), Scene.MOST_NODES) do
    local id, is_new = scene:node_of(result.states[index], previous)
    local move = result.moves[index - 1]
    scene.nodes[id].is_loose = is_new and #scene.nodes > Scene.MOST_NODES or nil
    scene:add_step(
      move and ("Move %d of %d: %s"):format(index - 1, #result.moves, move) or "The solution starts here.",
      id
    )
    scene:mark(id, "solution")
    if previous then scene:join(previous, id, "solution", move) end
    previous = id
  end
  if result.states and #result.states > Scene.MOST_NODES then
    table.insert(
      scene.facts,
      ("The first %s states of the solution are shown."):format(format.count(Scene.MOST_NODES))
    )
  end
end

---@param scene searchlab.Scene
---@param job searchlab.Job
---@return searchlab.Result
function paths.record(scene, job)
  local search <close> = stepper.open(job)
  local parents, has_begun = {}, {}
  scene:add_step("The start is on OPEN.", (scene:node_of(job.start)))
  record_open(scene, search)
  scene:mark(1, "open", scene.steps[1].open[1] and scene.steps[1].open[1][2])
  while #scene.nodes < Scene.MOST_NODES and #scene.steps <= Scene.MOST_NODES do
    local node = search:step()
    if not node then break end
    local id = scene:node_of(node.state, nil, node.backward)
    local is_again = node.depth == 0 and has_begun[id]
    scene:add_step((is_again and "Start again. " or "") .. sentence_of(node), id).clears = is_again or nil
    parents, has_begun[id] = is_again and {} or parents, true
    parents[id] = parents[id] or false
    scene:mark(id, "closed", caption_of(node))
    record_children(scene, node, parents)
    record_open(scene, search)
  end
  local shown, result = #scene.steps - 1, search:run()
  if result.expanded > shown then
    local fact = "Only the first %s are shown. The search made %s more."
    table.insert(scene.facts, fact:format(report.count(shown, "expansion"), format.count(result.expanded - shown)))
  end
  paths.replay(scene, result)
  return result
end

---Every state and move, with the goals marked.
---@param problem searchlab.Problem
---@param options searchlab.Options
---@param census searchlab.Census
---@return searchlab.Scene
function paths.whole_space(problem, options, census)
  if census.states > MOST_SPACE then
    local message = "the space has %s, and --dot takes at most %s; give a --max-depth"
    errors.raise(message, report.count(census.states, "state"), format.count(MOST_SPACE))
  end
  local scene, chosen = Scene.new(problem, "space"), { start = options.start, goal = options.goal, engine = "lua" }
  local space <close> = parts.open(plan.tool(problem, chosen, "explore", {}))
  local ids, queue, depths = { [space:start()] = 1 }, { space:start() }, { 0 }
  scene:add_step ""
  for at, here in ipairs(queue) do
    scene:add_node(space:state(here))
    scene:mark(at, space:is_goal(here) and "solution" or at == 1 and "open" or "closed")
    if depths[at] ~= options.max_depth then
      parts.each_labelled_move(problem, space, here, function(label, child)
        if not ids[child] and #queue < census.states then
          queue[#queue + 1], depths[#queue + 1], ids[child] = child, depths[at] + 1, #queue + 1
        end
        if ids[child] then scene:join(at, ids[child], "tree", label) end
      end)
    end
  end
  return scene
end

return paths
