-- A search as nodes, and as steps that change how the nodes and the edges between them look.
local format = require "searchlab.format"
local picture = require "searchlab.cli.view.picture"
local problems = require "searchlab.problem"

---@alias searchlab.NodeLook "open"|"closed"|"improved"|"reopened"|"pruned"|"discarded"|"solution"
---@alias searchlab.EdgeLook "tree"|"cross"|"former"|"pruned"|"solution"

---@class searchlab.SceneNode
---@field state any nil for the joint of an AND
---@field parent integer? the node that it was first reached from
---@field is_loose boolean? it is on the solution, but beyond the part of the search that is shown

---@class searchlab.SceneStep
---@field say string
---@field focus integer?
---@field nodes [integer, searchlab.NodeLook, string|false][] each with its caption, or false to keep that
---@field edges [integer, integer, searchlab.EdgeLook, string|false][] each with its label, likewise
---@field open? [integer, string][] the first of OPEN
---@field open_count? integer
---@field clears? boolean the search starts again

---@class searchlab.Scene
---@field problem searchlab.Problem
---@field title string
---@field facts string[]
---@field nodes searchlab.SceneNode[]
---@field steps searchlab.SceneStep[]
---@field search_steps integer? those after so many replay the solution
---@field history searchlab.Generation[]?
---@field ids table<string, integer>
---@field maps table[]
local Scene = { MOST_NODES = 3000 }
Scene.__index = Scene

local MOST_LINES, LONGEST_LINE = 30, 80

---@param problem searchlab.Problem
---@param title string
---@return searchlab.Scene
function Scene.new(problem, title)
  return setmetatable(
    { problem = problem, title = title, facts = {}, nodes = {}, steps = {}, ids = {}, maps = {} },
    Scene
  )
end

---@param state any
---@param parent integer?
---@return integer
function Scene:add_node(state, parent)
  table.insert(self.nodes, { state = state, parent = parent })
  return #self.nodes
end

---The node of a state, which is added if need be.
---@param state any
---@param parent integer?
---@param prefix string? keeps nodes of one state apart, as in the two halves of a bidirectional search
---@return integer
---@return boolean is_new
function Scene:node_of(state, parent, prefix)
  local key = (prefix or "") .. format.value(state)
  local is_new = not self.ids[key]
  self.ids[key] = self.ids[key] or self:add_node(state, parent)
  return self.ids[key], is_new
end

---@param say string
---@param focus integer?
---@return searchlab.SceneStep
function Scene:add_step(say, focus)
  table.insert(self.steps, { say = say, focus = focus, nodes = {}, edges = {} })
  return self.steps[#self.steps]
end

---These two belong to the last step.
---@param id integer
---@param look searchlab.NodeLook
---@param caption string|false|nil
function Scene:mark(id, look, caption) table.insert(self.steps[#self.steps].nodes, { id, look, caption or false }) end

---@param from integer
---@param to integer
---@param look searchlab.EdgeLook
---@param label string|false|nil
function Scene:join(from, to, look, label)
  table.insert(self.steps[#self.steps].edges, { from, to, look, label or false })
end

---@param node searchlab.SceneNode
---@return table? # see picture.of
function Scene:picture_of(node)
  if node.state ~= nil then return picture.of(self.problem, node.state, self.maps) end
end

---@param node searchlab.SceneNode
---@param drawn table? its picture
---@return string[] # what `show` gives, cut to a size that a node can hold; for a place on a map, just that
function Scene:lines_of(node, drawn)
  if node.state == nil then return {} end
  if drawn and drawn.is_place then
    local x, y, _, name = table.unpack(drawn.points[1])
    return { name ~= "" and name or ("%s,%s"):format(x, y) }
  end
  local lines = {}
  for line in
    (problems.show(self.problem, node.state):gsub("\27%[[%d;]*m", ""):gsub("\n$", "") .. "\n"):gmatch "(.-)\n"
  do
    if #lines == MOST_LINES then return table.move({ "..." }, 1, 1, #lines, lines) end
    lines[#lines + 1] = format.cut(line:gsub("%c", " "), LONGEST_LINE)
  end
  return lines
end

return Scene
