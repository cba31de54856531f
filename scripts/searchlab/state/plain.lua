-- What counts as a state: numbers, strings, booleans, and tables of those.
local format = require "searchlab.format"
local ordered = require "searchlab.ordered"
local runtime = require "searchlab.runtime"

local plain = {}

local MOST_VALUES = 1000000
local MOST_DEPTH = 1000

---@class searchlab.Inspection
---@field values integer counted so far
---@field open table<table, boolean>

---@param value any
---@param depth integer
---@param inspection searchlab.Inspection
---@return string? fault
---@return string? path to the field at fault, from `value`
local function inspect(value, depth, inspection)
  local kind = type(value)
  inspection.values = inspection.values + 1
  if inspection.values > MOST_VALUES then return ("holds more than %s values"):format(format.count(MOST_VALUES)) end
  if kind == "number" then return value ~= value and "is NaN, which equals nothing, not even itself" or nil, "" end
  if kind == "string" or kind == "boolean" then return nil end
  if kind ~= "table" then return ("is a %s; keep it outside the state, and store its name"):format(kind), "" end
  if inspection.open[value] then
    return "contains itself; store a name or an index in place of the reference", ""
  end
  if debug.getmetatable(value) then
    return "has a metatable; use a plain table, and functions for its methods", ""
  end
  if depth > MOST_DEPTH then return ("is nested more than %d deep"):format(MOST_DEPTH) end

  inspection.open[value] = true
  for _, key in ipairs(ordered.keys(value)) do
    local key_kind = type(key)
    if key_kind ~= "number" and key_kind ~= "string" and key_kind ~= "boolean" then
      return ("has a %s as a key; use a number or a string"):format(key_kind), ""
    end
    local fault, path = inspect(value[key], depth + 1, inspection)
    if fault then return fault, path and format.field(key) .. path end
  end
  inspection.open[value] = nil
end

---The number of values in a state; or nil, and why `value` is none.
---@param value any
---@param name string what the message calls it
---@return integer?
---@return string?
function plain.measure(value, name)
  local inspection = { values = 0, open = {} }
  local fault, path = inspect(value, 1, inspection)
  if fault then return nil, ("a state must be plain data, but %s%s %s"):format(name, path or "", fault) end
  return inspection.values
end

---@type fun(state: any): any
plain.copy = runtime.copy_state

local sorted_pairs = ordered.pairs

---Whether two states are the same. It is written so that it compiles.
---@param a any
---@param b any
---@return boolean
function plain.equal(a, b)
  if type(a) ~= "table" or type(b) ~= "table" then return a == b end
  for key, value in sorted_pairs(a) do
    if not plain.equal(value, b[key]) then return false end
  end
  for key in sorted_pairs(b) do
    if a[key] == nil then return false end
  end
  return true
end

return plain
