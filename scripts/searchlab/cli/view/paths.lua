-- The scenes of a path search, and of a whole space.
local Naming = require "searchlab.cli.view.naming"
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
  local words = { node.backward and "←" or nil }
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

---@class searchlab.Recording
---@field scene searchlab.Scene
---@field search searchlab.Search
---@field naming searchlab.Naming
---@field parents table<integer, integer|false> of the nodes that have been reached since the search last began
---@field open table<integer, boolean> the nodes that are drawn as on OPEN
---@field open_count integer

---@param recording searchlab.Recording
---@param id integer
---@param look searchlab.NodeLook
---@param caption string?
local function mark(recording, id, look, caption)
  local is_open = look == "open" or look == "improved" or look == "reopened"
  recording.open_count = recording.open_count + (is_open and 1 or 0) - (recording.open[id] and 1 or 0)
  recording.open[id] = is_open or nil
  recording.scene:mark(id, look, caption)
end

---@param recording searchlab.Recording
---@param node searchlab.Node
---@param id integer
local function record_children(recording, node, id)
  local scene, naming, parents = recording.scene, recording.naming, recording.parents
  local labels = labels_from(scene, node)
  for _, child in ipairs(node.children) do
    local child_id, label = naming:below(child.state, id, child.backward), labels[format.value(child.state)]
    local former = parents[child_id]
    if child.mark ~= "duplicate" and not child.pruned then
      if former and former ~= id then scene:join(former, child_id, "former") end
      scene:join(id, child_id, "tree", label)
      local look = child.mark == "improved" and "improved" or child.mark == "reopened" and "reopened" or "open"
      mark(recording, child_id, look, caption_of(child))
      naming:expect(child, child_id)
      parents[child_id] = id
    elseif former == nil then
      scene:join(id, child_id, "pruned", label)
      scene:mark(child_id, "pruned", child.pruned and caption_of(child) or "duplicate")
    elseif former ~= id then
      scene:join(id, child_id, "cross", label)
    end
  end
end

---The stepper does not tell of nodes that fall out of a beam, say, or that rbfs puts back; OPEN itself does.
---@param recording searchlab.Recording
---@param left integer[] those that the search has backed out of
local function record_departures(recording, left)
  local nodes, is_open, gone = recording.search:open(), {}, {}
  for index, id in ipairs(recording.naming:find_all(nodes)) do
    is_open[id] = true
    if not recording.open[id] then mark(recording, id, "open", caption_of(nodes[index])) end
  end
  for id in pairs(recording.open) do
    gone[#gone + 1] = id
  end
  table.sort(table.move(left, 1, #left, #gone + 1, gone))
  for _, id in ipairs(gone) do
    if not is_open[id] then mark(recording, id, "discarded") end
  end
end

---@param recording searchlab.Recording
---@param left integer[]
local function record_open(recording, left)
  local steps, listed, count = recording.scene.steps, recording.search:first_open(MOST_LISTED)
  local step = steps[#steps]
  step.open, step.open_count = {}, count
  for index, id in ipairs(recording.naming:find_all(listed)) do
    step.open[index] = { id, caption_of(listed[index]) }
  end
  if #steps == 1 or left[1] or recording.open_count > count then record_departures(recording, left) end
end

---A bidirectional search's solution runs down one tree and up the other.
---@param recording searchlab.Recording
---@param states any[]
---@return integer # the position of the state where the halves meet, or else of the last
local function meeting_point(recording, states)
  local ids, meeting = recording.scene.ids, #states
  while meeting > 1 do
    local behind = ids["<" .. format.value(states[meeting])]
    if not behind or recording.parents[ids["<" .. format.value(states[meeting - 1])]] ~= behind then break end
    meeting = meeting - 1
  end
  return meeting
end

---@param scene searchlab.Scene
---@param result searchlab.Result
---@param recording searchlab.Recording?
function paths.replay(scene, result, recording)
  local states, previous = result.states or {}, nil
  local meeting = recording and meeting_point(recording, states) or #states
  scene.search_steps = #scene.steps
  for index = 1, math.min(#states, Scene.MOST_NODES) do
    local id, is_new
    if recording then
      id, is_new = recording.naming:below(states[index], previous, index > meeting)
    else
      id, is_new = scene:node_of(states[index], previous)
    end
    local move = result.moves[index - 1]
    scene.nodes[id].is_loose = is_new and #scene.nodes > Scene.MOST_NODES or scene.nodes[id].is_loose
    scene:add_step(
      move and ("Move %d of %d: %s"):format(index - 1, #result.moves, move) or "The solution starts here.",
      id
    )
    scene:mark(id, "solution")
    if previous then scene:join(previous, id, "solution", move) end
    previous = index == meeting and scene.ids["<" .. format.value(states[index])] or id
    if previous ~= id then scene:mark(previous, "solution") end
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
  local naming, has_begun = Naming.new(scene, job), {}
  local recording = { scene = scene, search = search, naming = naming, parents = {}, open = {}, open_count = 0 }
  local first = scene:add_step("The start is on OPEN.", (scene:node_of(job.start)))
  record_open(recording, {})
  if first.open_count == 0 then
    first.say = "The search begins with nothing on OPEN."
    scene:mark(1, "discarded")
  elseif first.open_count > 1 then
    first.say = "Both ends are on OPEN."
  end
  while #scene.nodes < Scene.MOST_NODES and #scene.steps <= Scene.MOST_NODES do
    local node = search:step()
    if not node then break end
    local id, left = naming:take(node)
    local is_again = node.depth == 0 and has_begun[id]
    scene:add_step((is_again and "Start again. " or "") .. sentence_of(node), id).clears = is_again or nil
    if is_again then
      recording.parents, recording.open, recording.open_count, left = {}, {}, 0, {}
    end
    has_begun[id], recording.parents[id] = true, recording.parents[id] or false
    mark(recording, id, "closed", caption_of(node))
    record_children(recording, node, id)
    record_open(recording, left)
  end
  local shown, result = #scene.steps - 1, search:run()
  if result.expanded > shown then
    local fact = "Only the first %s are shown. The search made %s more."
    table.insert(scene.facts, fact:format(report.count(shown, "expansion"), format.count(result.expanded - shown)))
  end
  paths.replay(scene, result, recording)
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
