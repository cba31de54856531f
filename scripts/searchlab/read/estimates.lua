-- A heuristic as CSV: a name, and its estimate.
local format = require "searchlab.format"
local sheet = require "searchlab.read.sheet"

local ESTIMATE = { estimate = true, heuristic = true, h = true }

---@param self searchlab.Sheet
---@return integer name
---@return integer estimate
local function find_columns(self)
  local estimate = self:column(ESTIMATE)
  local spare = self:spare_columns(2, estimate)
  local name = table.remove(spare, 1) or 1
  return name, estimate or self:numeric_column(spare, "estimate") or 2
end

---@param path string
---@return table<string, number>
return function(path)
  local self, estimates = sheet.open(path, "estimates", 1, function() end), {}
  local name_column, estimate_column = find_columns(self)
  for _, row in ipairs(self.rows) do
    if #row > (self.header and #self.header or 2) then
      self:fail(row, "this row has %d cells; put a number with a decimal comma in quotes", #row)
    end
    local name = self:name(row, name_column)
    if estimates[name] then self:fail(row, "%s has an estimate already", format.briefly(name)) end
    estimates[name] = self:number(row, estimate_column, "estimate")
  end
  return estimates
end
