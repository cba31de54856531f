-- A scene in Graphviz's language, and the places that Graphviz gives its nodes.
local disk = require "searchlab.disk"
local errors = require "searchlab.errors"
local folders = require "searchlab.folders"
local json = require "searchlab.json"
local runtime = require "searchlab.runtime"

local graphviz = {}

local POINTS_PER_INCH = 72
local NODE_LOOKS = {
  open = 'fillcolor="#cfe8f7"',
  closed = 'fillcolor="#eeeeee"',
  improved = 'fillcolor="#fbe3b0"',
  reopened = 'fillcolor="#f3d3e5"',
  pruned = 'fillcolor=white, color="#aaaaaa", fontcolor="#888888"',
  discarded = 'fillcolor="#f6f1e4", color="#b5a67c", fontcolor="#888888"',
  solution = 'fillcolor="#c8eedf", color="#009e73", penwidth=2',
}
local EDGE_LOOKS = {
  tree = 'color="#333333"',
  cross = 'color="#999999", style=dotted, constraint=false',
  former = 'color="#d55e00", style=dashed, constraint=false',
  pruned = 'color="#aaaaaa", fontcolor="#888888", style=dashed',
  solution = 'color="#009e73", penwidth=3',
}
local ESCAPES = { ['"'] = '\\"', ["\\"] = "\\\\", ["&"] = "&amp;" }

---@param text string
---@return string
local function escaped(text) return (json.unicode(text):gsub("%c", " "):gsub("%p", ESCAPES)) end

---@param scene searchlab.Scene
---@return table<integer, table> nodes as the last step leaves them, by id
---@return table[] edges likewise
local function last_frame(scene)
  local nodes, edges, by_ends = {}, {}, {}
  for _, step in ipairs(scene.steps) do
    if step.clears then
      nodes, edges, by_ends = {}, {}, {}
    end
    for _, mark in ipairs(step.nodes) do
      nodes[mark[1]] = { look = mark[2], caption = mark[3] or (nodes[mark[1]] or {}).caption }
    end
    for _, join in ipairs(step.edges) do
      local ends = ("%d -> %d"):format(join[1], join[2])
      local edge = by_ends[ends]
      if not edge or edge.step == step and edge.look == join[3] then -- two moves between the same states
        edge = { ends = ends }
        edges[#edges + 1], by_ends[ends] = edge, edge
      end
      edge.look, edge.label, edge.step = join[3], join[4] or edge.label, step
    end
  end
  return nodes, edges
end

---@param scene searchlab.Scene
---@return string
function graphviz.text(scene)
  local lines, nodes, edges = { "digraph search {" }, last_frame(scene)
  local function add(line, ...) lines[#lines + 1] = "  " .. line:format(...) end
  add 'node [shape=box, style="rounded,filled", fontname=monospace]; edge [fontname=sans, fontsize=11];'
  for _, fact in ipairs(scene.facts) do
    add("// %s", escaped(fact))
  end
  for id, node in ipairs(scene.nodes) do
    local now, label = nodes[id], scene:lines_of(node, scene:picture_of(node))
    label[#label + 1] = now and now.caption or nil
    for index, line in ipairs(label) do
      label[index] = escaped(line) .. "\\l"
    end
    local shape = node.state == nil and ", shape=point" or ""
    if now then add('%d [label="%s", %s%s];', id, table.concat(label), NODE_LOOKS[now.look], shape) end
  end
  for _, edge in ipairs(edges) do
    add('%s [label="%s", %s];', edge.ends, escaped(edge.label or ""), EDGE_LOOKS[edge.look])
  end
  return table.concat(lines, "\n") .. "\n}\n"
end

---Lays out the tree in which each node hangs from the one that first reached it.
---@param nodes { parent: integer?, is_loose: boolean?, width: number, height: number }[]
---@param count integer of the first nodes, which make a tree of their own
---@return integer[] # x and y of each in turn, with y downwards
function graphviz.lay_out(nodes, count)
  local lines = {
    'digraph { ordering=out; splines=none; nodesep=0.2; ranksep=0.6; node [shape=box, fixedsize=true, label=""]',
  }
  for id = 1, count do
    local node = nodes[id]
    lines[#lines + 1] = ("%d [width=%.2f, height=%.2f]"):format(
      id,
      node.width / POINTS_PER_INCH,
      node.height / POINTS_PER_INCH
    )
    lines[#lines + 1] = node.parent and ("%d -> %d"):format(node.parent, id)
  end
  local workshop <close>, folder = runtime.workshop(folders.temporary())
  if not workshop then errors.raise("there is nowhere to lay the graph out: %s", folder) end
  disk.replace(folder .. "/tree.dot", table.concat(lines, "\n") .. "}\n")
  local answer, failure = disk.run("graphviz", "dot", "-Tplain", folder .. "/tree.dot")
  local places = {}
  for id, x, y in (answer or errors.raise("%s", failure)):gmatch "\nnode (%d+) (%S+) (%S+)" do
    places[2 * id - 1], places[2 * id] = math.floor(x * POINTS_PER_INCH), math.floor(-y * POINTS_PER_INCH)
  end
  return places
end

return graphviz
