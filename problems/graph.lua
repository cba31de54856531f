-- The cheapest route through a graph, from a DIMACS file or from a CSV file of edges: from, to and cost.
--
-- Edges are one-way unless `two_way` is true. `estimates` is a CSV file with a heuristic's value for each node.
local lab = require "searchlab"

local p = lab.params { file = "", from = "", to = "", two_way = false, estimates = "" }

local EXAMPLE = {
  { from = "home", to = "park", cost = 4 },
  { from = "home", to = "shop", cost = 2 },
  { from = "shop", to = "park", cost = 1 },
  { from = "shop", to = "work", cost = 7 },
  { from = "park", to = "work", cost = 3 },
}

---@param path string
---@return boolean # whether it has DIMACS's line `p sp NODES ARCS` near its top
local function is_dimacs(path)
  local file <close> = io.open(path, "rb")
  local top = file and file:read(1 << 16) or ""
  return path:lower():find "%.gr$" ~= nil or (" " .. top):lower():find "[^%w]p[ \t]+sp[ \t]+%d" ~= nil
end

local edges = p.file == "" and EXAMPLE or (is_dimacs(p.file) and lab.read.dimacs or lab.read.edges)(p.file)
local node_count = edges.nodes

local leaving, entering = {}, {}

---@param from any
---@param to any
---@param cost number
local function connect(from, to, cost)
  for _, node in ipairs { from, to } do
    leaving[node], entering[node] = leaving[node] or {}, entering[node] or {}
  end
  table.insert(leaving[from], { node = to, cost = cost })
  table.insert(entering[to], { node = from, cost = cost })
end

for _, edge in ipairs(edges) do
  connect(edge.from, edge.to, edge.cost)
  if p.two_way then connect(edge.to, edge.from, edge.cost) end
end

---DIMACS numbers its nodes, and a CSV file names them.
---@param name string
---@return any
local function node_named(name)
  local number = node_count and math.tointeger(tonumber(name) or 0)
  if number and number >= 1 and number <= node_count then return number end
  return leaving[name] and name or error(("the graph has no node '%s'"):format(name), 2)
end

local is_example = p.file == ""
if not is_example and p.from == "" then error "say where to start, as in from=A to=B" end
local start = node_named(p.from ~= "" and p.from or "home")
local goal = (p.to ~= "" or is_example) and node_named(p.to ~= "" and p.to or "work") or nil

local estimates = {}
for name, estimate in pairs(p.estimates ~= "" and lab.read.estimates(p.estimates) or {}) do
  estimates[node_named(name)] = estimate
end

local NONE = {}

return lab.problem {
  start = start,
  goal = goal,

  moves = function(node, add)
    for _, edge in ipairs(leaving[node] or NONE) do
      add(edge.node, edge.cost)
    end
  end,
  apply = function(_, to) return to end,
  cost = function(_, _, cost) return cost end,

  predecessors = function(node, add)
    for _, edge in ipairs(entering[node] or NONE) do
      add(edge.node, edge.cost)
    end
  end,

  heuristics = p.estimates ~= "" and { estimates = function(node) return estimates[node] or 0 end } or nil,

  label = function(_, to) return to end,
  show = tostring,
}
