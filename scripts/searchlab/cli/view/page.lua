-- Scenes as one page, which scripts/viewer plays.
local graphviz = require "searchlab.cli.view.graphviz"
local json = require "searchlab.json"
local runtime = require "searchlab.runtime"

local SCRIPTS = { "pictures.js", "stages.js", "panels.js", "player.js" }
local PICTURE_SIZE, JOINT_SIZE, CAPTION_HEIGHT, NARROWEST, LETTER_WIDTH, LINE_HEIGHT = 84, 14, 18, 44, 8.5, 17

-- A layout of the whole would put the first few nodes miles apart, so there is one for each stage of growth.
local LAYOUT_SIZES, MOST_IN_ONE_LAYOUT = { 12, 30, 80, 250, 900 }, 50

---@param scene searchlab.Scene
---@return table<integer, number> # the length of each node's longest caption
local function caption_lengths(scene)
  local lengths = {}
  for _, step in ipairs(scene.steps) do
    for _, mark in ipairs(step.nodes) do
      lengths[mark[1]] = math.max(lengths[mark[1]] or 0, utf8.len(mark[3] or "") or 0)
    end
  end
  return lengths
end

---@param scene searchlab.Scene
---@return table[]
local function nodes_of(scene)
  local nodes, captions = {}, caption_lengths(scene)
  for id, node in ipairs(scene.nodes) do
    local drawn = scene:picture_of(node)
    local lines = (not drawn or drawn.is_place) and scene:lines_of(node, drawn) or nil
    local width, height = lines and NARROWEST or PICTURE_SIZE, lines and #lines * LINE_HEIGHT + 10 or PICTURE_SIZE
    for _, line in ipairs(lines or {}) do
      width = math.max(width, (utf8.len(line) or #line) * LETTER_WIDTH + 14)
    end
    width, height = math.max(width, (captions[id] or 0) * 7.3 + 14), height + CAPTION_HEIGHT
    if node.state == nil then
      width, height = JOINT_SIZE, JOINT_SIZE
    end
    nodes[id] = { picture = drawn, lines = lines, width = math.ceil(width), height = height }
    nodes[id].parent, nodes[id].is_joint = node.parent, node.state == nil or nil
  end
  return nodes
end

---@param scene searchlab.Scene
---@return table
local function data_of(scene)
  local nodes, layouts, maps, placed = nodes_of(scene), {}, {}, 0
  while not scene.history and scene.nodes[placed + 1] and not scene.nodes[placed + 1].is_loose do
    placed = placed + 1
  end
  for _, size in ipairs(placed > MOST_IN_ONE_LAYOUT and LAYOUT_SIZES or {}) do
    if 1.5 * size < placed then table.insert(layouts, graphviz.lay_out(nodes, size)) end
  end
  if placed > 0 then table.insert(layouts, graphviz.lay_out(nodes, placed)) end
  for index, map in ipairs(scene.maps) do
    maps[index] = map.read
  end
  return {
    title = scene.title,
    facts = scene.facts,
    nodes = nodes,
    maps = maps,
    layouts = json.as_it_is(layouts),
    steps = scene.steps,
    search_steps = scene.search_steps or #scene.steps,
    history = scene.history,
  }
end

---@param title string
---@param scenes searchlab.Scene[]
---@return string
return function(title, scenes)
  local files, all, code = runtime.files(), {}, {}
  for index, scene in ipairs(scenes) do
    all[index] = data_of(scene)
  end
  for index, name in ipairs(SCRIPTS) do
    code[index] = files["scripts/viewer/" .. name]
      :gsub("^import [^\n]*\n", "")
      :gsub("\nimport [^\n]*", "")
      :gsub("\nexport ", "\n")
  end
  return (
    files["scripts/viewer/page.html"]:gsub("{{(%l+)}}", {
      style = files["scripts/viewer/page.css"],
      code = table.concat(code, "\n"),
      data = json.encode({ title = title, scenes = all }):gsub("<", "\\u003c"),
    })
  )
end
