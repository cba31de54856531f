-- Everything that a translation read from the Lua heap. It is read only through here, so a translation can be
-- used again exactly when all of its facts still hold.
local runtime = require "searchlab.runtime"
local types = require "searchlab.compiler.types"

---@alias searchlab.Reading { read: (fun(object: any, aspect: any): any), aspect: any, value: any }

---@class searchlab.Facts
---@field count integer values that `hold` has to look at
---@field readings table<any, searchlab.Reading[]> by object
---@field copies table<table, { entries: table, size: integer }> of the tables that were read whole
---@field seen table<any, table> what has been recorded, by object
local Facts = {}
Facts.__index = Facts

local same_value, next, rawget = types.same_value, next, rawget

-- Keys in `seen` that no table has.
local CONTENTS, METATABLE, LENGTH = {}, {}, {}

---@param aspect any
---@return boolean
function Facts.is_key(aspect) return aspect ~= METATABLE and aspect ~= LENGTH end

---@return searchlab.Facts
function Facts.new() return setmetatable({ count = 0, readings = {}, copies = {}, seen = {} }, Facts) end

---@param object any
---@param aspect any
---@return boolean
function Facts:is_new(object, aspect)
  local seen = self.seen[object] or {}
  local is_new = not seen[aspect]
  self.seen[object], seen[aspect] = seen, true
  return is_new
end

---@param object any
---@param aspect any
---@param read fun(object: any, aspect: any): any
---@return any
function Facts:record(object, aspect, read)
  local value = read(object, aspect)
  if self:is_new(object, aspect) then
    self.count = self.count + 1
    self.readings[object] = self.readings[object] or {}
    table.insert(self.readings[object], { read = read, aspect = aspect, value = value })
  end
  return value
end

---@param f function
---@param index integer
---@return any
local function read_upvalue(f, index) return (select(2, debug.getupvalue(f, index))) end

---@param f function
---@param index integer from 1
---@return any
function Facts:upvalue(f, index) return self:record(f, index, read_upvalue) end

---@param t table
---@param key any
---@return any
function Facts:field(t, key) return self:record(t, key, rawget) end

---@param t table
---@return integer
function Facts:length(t) return self:record(t, LENGTH, rawlen) end

---@param object any
---@return table?
function Facts:metatable(object) return self:record(object, METATABLE, debug.getmetatable) end

---@param object any
---@param event string such as "__index"
---@return any
function Facts:metamethod(object, event)
  local metatable = self:metatable(object)
  return metatable and self:field(metatable, event)
end

---Records every entry of `t`, after which the caller may read it freely.
---@param t table
function Facts:contents(t)
  if not self:is_new(t, CONTENTS) then return end
  local copy, size = runtime.copy_entries(t)
  self.count = self.count + size
  self.copies[t] = { entries = copy, size = size }
end

---@return boolean
function Facts:hold()
  for object, readings in next, self.readings do
    for _, reading in ipairs(readings) do
      if not same_value(reading.value, (reading.read(object, reading.aspect))) then return false end
    end
  end
  for t, copy in next, self.copies do
    if not runtime.has_entries(t, copy.entries, copy.size) then return false end
  end
  return true
end

---Those that may change if only these tables do, and any upvalue.
---@param tables table<table, boolean>
---@return searchlab.Facts
function Facts:about(tables)
  local some = Facts.new()
  for object, readings in next, self.readings do
    if tables[object] or type(object) == "function" then some.readings[object] = readings end
  end
  for t, copy in next, self.copies do
    if tables[t] then some.copies[t] = copy end
  end
  return some
end

return Facts
