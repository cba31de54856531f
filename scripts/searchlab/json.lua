-- Results as JSON. dkjson writes the text; this says how Lua's values map onto JSON's.
local dkjson = require "dkjson"
local format = require "searchlab.format"
local ordered = require "searchlab.ordered"

local json = {}

local OBJECT, READY = {}, {}
local VERBATIM = { __tojson = function(holder) return holder.text end }

---dkjson keeps only 14 digits.
---@param number number a float
---@return any
local function exactly(number)
  if number ~= number or math.abs(number) == math.huge then
    return number ~= number and "nan" or tostring(number)
  end
  local text = tostring(number)
  for digits = 15, 17 do
    if tonumber(text) ~= number then text = ("%." .. digits .. "g"):format(number) end
  end
  return setmetatable({ text = text }, VERBATIM)
end

---JSON is Unicode, so a string that is not UTF-8 is read as Latin-1.
---@param text string
---@return string
local function unicode(text)
  return utf8.len(text) and text or (text:gsub("[\128-\255]", function(byte) return utf8.char(byte:byte()) end))
end

json.unicode = unicode

---@param value any
---@param open table<table, boolean>
---@return any
local function prepare(value, open)
  if type(value) == "string" then return unicode(value) end
  if math.type(value) == "float" then return exactly(value) end
  if type(value) == "number" or type(value) == "boolean" then return value end
  if type(value) ~= "table" or open[value] then return type(value) == "table" and "{...}" or format.value(value) end
  if getmetatable(value) == READY then return value[1] end

  open[value] = true
  local keys, prepared, names = ordered.keys(value), {}, {}
  local is_array = getmetatable(value) ~= OBJECT and (#keys == 0 or (keys[1] == 1 and keys[#keys] == #keys))
  for index, key in ipairs(keys) do
    names[index] = is_array and key or unicode(format.plainly(key))
    prepared[names[index]] = prepare(rawget(value, key), open)
  end
  open[value] = nil
  -- dkjson takes a number in a field `n` for the length of an array.
  if math.type(prepared.n) then prepared.n = setmetatable({ text = tostring(prepared.n) }, VERBATIM) end
  return setmetatable(prepared, { __jsonorder = names, __jsontype = not is_array and "object" or nil })
end

---A copy that is written as an object, even if it is empty.
---@param fields table
---@return table
function json.object(fields) return setmetatable(require("searchlab.options").merge(fields), OBJECT) end

---Saves the time of looking through a long list that holds only lists, whole numbers and ASCII.
---@param list table
---@return table
function json.as_it_is(list) return setmetatable({ list }, READY) end

---@param value any
---@return string # a line, with its end
function json.encode(value) return dkjson.encode(prepare(value, {})) .. "\n" end

local decode

---@param text string
---@return any
---@return boolean is_faulty
function json.decode(text)
  decode = decode or dkjson.use_lpeg().decode
  local value, stop, fault = decode(text, 1, nil, nil, nil)
  return value, fault ~= nil or text:find("%S", stop) ~= nil
end

---@param file file*
---@param value any
function json.write(file, value)
  file:write(json.encode(value))
  local is_written, failure = file:flush()
  if not is_written then error("the output could not be written: " .. failure, 0) end
end

return json
