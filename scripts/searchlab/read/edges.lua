-- A list of edges as CSV: from, to and cost. A header may put those in any order; with no costs, each is 1.
local sheet = require "searchlab.read.sheet"

local FROM = { from = true, source = true, origin = true }
local TO = { to = true, target = true, destination = true }
local COST = { cost = true, weight = true, distance = true, length = true }

---@param path string
---@return searchlab.Edge[]
return function(path)
  local self = sheet.open(
    path,
    "edges",
    2,
    function(cell) return FROM[cell:lower()] or TO[cell:lower()] or COST[cell:lower()] end
  )
  local from, to, cost = self:column(FROM), self:column(TO), self:column(COST)
  local width = self.header and #self.header or self.rows[1] and math.min(#self.rows[1], 3) or 0
  if not (from and to) and cost and cost <= 2 then
    self:fail(self.header, "a column for the edges' ends is missing")
  end
  if not (from and to) then
    from, to = 1, 2
  end
  cost = cost or width > 2 and math.max(from, to) == 2 and 3 or nil

  local edges = {}
  for index, row in ipairs(self.rows) do
    if #row > width then
      self:fail(
        row,
        "this row has %d cells, not %d; is a cost missing above, or a decimal comma not in quotes?",
        #row,
        width
      )
    end
    edges[index] =
      { from = self:name(row, from), to = self:name(row, to), cost = cost and self:number(row, cost, "cost") or 1 }
    if edges[index].cost == math.huge then self:fail(row, "a cost must be finite") end
  end
  return edges
end
