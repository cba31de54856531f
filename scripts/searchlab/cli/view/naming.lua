-- Which node of a scene stands for a node of a path search.
--
-- A graph search has one for each state. A tree search has one for each path, or else a dearer way to a state would
-- seem to replace a cheaper one. The stepper names only a node's state and its parent's, so paths are inferred here.
local format = require "searchlab.format"

---@class searchlab.Naming
---@field scene searchlab.Scene
---@field is_tree boolean
---@field line integer[]? for a search that keeps only the path that it is on: that path
---@field takes_oldest boolean
---@field waiting table<string, integer[]> the nodes on OPEN that the stepper describes alike, oldest first
local Naming = {}
Naming.__index = Naming

---@param node searchlab.Node
---@return string
local function description_of(node)
  return ("%d %a %s %s"):format(node.depth, node.g, format.value(node.parent), format.value(node.state))
end

---@param scene searchlab.Scene whose first node is the start
---@param job searchlab.Job
---@return searchlab.Naming
function Naming.new(scene, job)
  local is_line, options = job.traits.stores_no_states, job.options
  return setmetatable({
    scene = scene,
    is_tree = is_line or job.algorithm == "branch_and_bound" or options.duplicates == "keep",
    line = is_line and {} or nil,
    takes_oldest = job.algorithm == "bfs" or job.algorithm == "beam" or options.ties == "oldest",
    waiting = {},
  }, Naming)
end

---@param state any
---@param parent integer?
---@param is_backward boolean?
---@return integer
---@return boolean is_new
function Naming:below(state, parent, is_backward)
  return self.scene:node_of(state, parent, is_backward and "<" or self.is_tree and parent and parent .. ">" or nil)
end

---@param node searchlab.Node a child that has been put on OPEN
---@param id integer
function Naming:expect(node, id)
  if not self.is_tree or self.line then return end
  local key = description_of(node)
  self.waiting[key] = self.waiting[key] or {}
  table.insert(self.waiting[key], id)
end

---@param node searchlab.Node on OPEN
---@param rank integer? among those that are described alike
---@return integer
function Naming:find(node, rank)
  if not self.is_tree then return (self:below(node.state, nil, node.backward)) end
  if node.depth == 0 then return 1 end
  if self.line then return (self:below(node.state, self.line[node.depth])) end
  local alike = self.waiting[description_of(node)] or {}
  return alike[self.takes_oldest and (rank or 1) or #alike + 1 - (rank or 1)] or (self:below(node.state))
end

---@param nodes searchlab.Node[] the first of OPEN
---@return integer[]
function Naming:find_all(nodes)
  local ids, ranks = {}, {}
  for index, node in ipairs(nodes) do
    local key = self.is_tree and description_of(node) or index
    ranks[key] = (ranks[key] or 0) + 1
    ids[index] = self:find(node, ranks[key])
  end
  return ids
end

---@param node searchlab.Node that is being expanded
---@return integer
---@return integer[] # the nodes that it backs out of, if it keeps only a path
function Naming:take(node)
  local id, left, line = self:find(node), {}, self.line
  local alike = self.is_tree and self.waiting[description_of(node)]
  if alike then table.remove(alike, self.takes_oldest and 1 or #alike) end
  if line then
    while #line > node.depth do
      left[#left + 1] = table.remove(line)
    end
    line[#line + 1] = id
  end
  return id, left
end

return Naming
