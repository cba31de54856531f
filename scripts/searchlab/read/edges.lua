-- A list of edges as CSV: from, to and cost. A header may put those in any order; with no costs, each is 1.
local sheet = require "searchlab.read.sheet"

local FROM = { from = true, source = true, origin = true }
local TO = { to = true, target = true, destination = true }
local COST = { cost = true, weight = true }
local LENGTH = { distance = true, length = true }

---@param cell string
local function is_heading(cell)
  local word = cell:lower()
  return FROM[word] or TO[word] or COST[word] or LENGTH[word]
end

---Where the headings do not say, the ends come first, and the cost is the other column with numbers.
---@param self searchlab.Sheet
---@return integer from
---@return integer to
---@return integer? cost
local function find_columns(self)
  if not self.header then return 1, 2, self.rows[1][3] and 3 end
  local from, to, cost = self:column(FROM), self:column(TO), self:column(COST) or self:column(LENGTH)
  local spare = self:spare_columns(from and to and 2 or 3, from, to, cost)
  from = from or table.remove(spare, 1)
  to = to or table.remove(spare, 1) or self:fail(self.header, "a column for the edges' ends is missing")
  cost = cost or self:numeric_column(spare, "cost")
  return from, to, cost or #self.header == 3 and math.max(from, to) == 2 and 3 or nil
end

---@param path string
---@return searchlab.Edge[]
return function(path)
  local self = sheet.open(path, "edges", 2, is_heading)
  local from, to, cost = find_columns(self)
  local width = self.header and #self.header or cost or 2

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
