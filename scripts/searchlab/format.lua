-- Values as text for people.
local ordered = require "searchlab.ordered"

local format = {}

---@param key any
---@return boolean
local function is_name(key) return type(key) == "string" and key:find "^[%a_][%w_]*$" ~= nil end

---@param value any
---@param open table<table, boolean> the tables being written, to cut cycles short
---@return string
local function write(value, open)
  if type(value) == "string" then return (("%q"):format(value):gsub("\\\n", "\\n")) end
  if type(value) == "number" or type(value) == "boolean" or value == nil then return tostring(value) end
  if type(value) ~= "table" then return "<" .. type(value) .. ">" end
  if open[value] then return "{...}" end
  open[value] = true
  local parts, listed = {}, 0
  for _, key in ipairs(ordered.keys(value)) do
    local text = write(rawget(value, key), open)
    if key == listed + 1 then
      listed = key
    else
      text = (is_name(key) and key or "[" .. write(key, open) .. "]") .. " = " .. text
    end
    parts[#parts + 1] = text
  end
  open[value] = nil
  return #parts == 0 and "{}" or "{ " .. table.concat(parts, ", ") .. " }"
end

---A value as one would write it in Lua, on one line, and the same on every run.
---@param value any
---@return string
function format.value(value) return write(value, {}) end

---As `format.value`, but a string stands for itself, and an object may have its say.
---@param value any
---@return string
function format.plainly(value)
  local metatable = type(value) == "table" and getmetatable(value)
  if type(value) == "string" or (type(metatable) == "table" and metatable.__tostring) then
    return tostring(value)
  end
  return format.value(value)
end

---@param text string
---@param most integer bytes
---@return string # with no part of a letter at its end
function format.cut(text, most)
  return #text > most and text:sub(1, most - 3):gsub("[\194-\244][\128-\191]*$", "") .. "..." or text
end

---As `format.value`, cut short for a message.
---@param value any
---@return string
function format.briefly(value) return format.cut(format.value(value), 60) end

---How `key` is written after the name of a table: `.name` or `[3]`.
---@param key any
---@return string
function format.field(key) return is_name(key) and "." .. key or "[" .. format.briefly(key) .. "]" end

---@param count integer
---@return string # such as "1,234,567"
function format.count(count)
  local backwards = tostring(count):reverse():gsub("%d%d%d", "%0,")
  return (backwards:reverse():gsub("^,", ""))
end

---@param number number
---@return string # whole, or to six decimals at most
function format.number(number)
  return tostring(math.tointeger(number) or tonumber(("%.6f"):format(number)) or number)
end

---@param number number
---@return string # whole, or to eight significant digits, since a fitness may be tiny
function format.fitness(number)
  return math.type(number) == "integer" and tostring(number) or ("%.8g"):format(number)
end

return format
