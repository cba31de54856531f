-- What a function can get at: its upvalues; or, of one that it only ever reads named fields of, just those fields.
-- That is how a function uses the globals and the params, most of which have nothing to do with it.
local bytecode = require "searchlab.compiler.bytecode"
local errors = require "searchlab.errors"
local ordered = require "searchlab.ordered"

local reach = {}

---@param proto searchlab.Proto
---@param index integer of an upvalue, from 0
---@param names table<string, boolean> to add those that are read to
---@return boolean # false if the upvalue is used in any other way
local function find_names(proto, index, names)
  for _, i in ipairs(proto.code) do
    if i.op == "GETTABUP" and i.b == index then names[proto.constants[i.c]] = true end
    local is_whole = (i.op == "GETUPVAL" or i.op == "SETUPVAL") and i.b == index
      or i.op == "SETTABUP" and i.a == index
    if is_whole then return false end
  end
  for _, inner in pairs(proto.protos) do
    for inner_index, upvalue in pairs(inner.upvalues) do
      local is_same = not upvalue.in_stack and upvalue.index == index
      if is_same and not find_names(inner, inner_index, names) then return false end
    end
  end
  return true
end

local UNKNOWN = {}

---@param t any
---@param name string
---@return any
local function field(t, name)
  for _ = 1, 100 do
    if type(t) ~= "table" then break end
    if rawget(t, name) ~= nil then return rawget(t, name) end
    t = rawget(debug.getmetatable(t) or {}, "__index")
  end
  return t and UNKNOWN -- a function decides, or the chain has no end
end

---Whether it is written in the user's Lua, rather than in C or in the library.
---@param f function
---@return boolean
function reach.is_users(f)
  local info = debug.getinfo(f, "S")
  return info.what ~= "C" and not errors.is_library(info.source)
end

---Calls `visit` on each value that a function written in Lua holds, in a fixed order.
---@param f function
---@param visit fun(value: any)
function reach.each_captured(f, visit)
  local proto = bytecode.read(f)
  for index = 0, debug.getinfo(f, "u").nups - 1 do
    local _, value = debug.getupvalue(f, index + 1)
    local names = {}
    local is_by_name = type(value) == "table" and find_names(proto, index, names)
    for name in pairs(is_by_name and names or {}) do
      is_by_name = is_by_name and field(value, name) ~= UNKNOWN
    end
    if not is_by_name then visit(value) end
    for _, name in ipairs(is_by_name and ordered.keys(names) or {}) do
      visit(field(value, name))
    end
  end
end

local OPEN_DOORS = { [require] = true, [load] = true, [loadfile] = true, [dofile] = true, [debug] = true }

---The tables that calling `f` may change.
---@param f function
---@return table<table, boolean>? # nil where that may be any
function reach.tables(f)
  local is_met, pending = {}, { f }
  local function visit(value)
    local is_object = type(value) == "table" or type(value) == "function" or type(value) == "thread"
    if is_object and not is_met[value] then
      is_met[value], pending[#pending + 1] = true, value
    end
  end
  while pending[1] do
    local value = table.remove(pending)
    if OPEN_DOORS[value] or type(value) == "thread" then return nil end
    if type(value) == "table" then
      visit(debug.getmetatable(value))
      for key, inner in next, value do
        visit(key)
        visit(inner)
      end
    elseif debug.getinfo(value, "S").what ~= "C" then
      reach.each_captured(value, visit)
    end
  end
  return is_met
end

return reach
