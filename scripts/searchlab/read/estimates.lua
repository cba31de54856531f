-- A heuristic as CSV: a name, and its estimate.
local format = require "searchlab.format"
local sheet = require "searchlab.read.sheet"

---@param path string
---@return table<string, number>
return function(path)
  local self, estimates = sheet.open(path, "estimates", 1, function() end), {}
  for _, row in ipairs(self.rows) do
    if #row > (self.header and #self.header or 2) then
      self:fail(row, "this row has %d cells; put a number with a decimal comma in quotes", #row)
    end
    local name = self:name(row, 1)
    if estimates[name] then self:fail(row, "%s has an estimate already", format.briefly(name)) end
    estimates[name] = self:number(row, 2, "estimate")
  end
  return estimates
end
