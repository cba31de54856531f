-- Values as the prompt prints them: on one line if they fit, and never at great length.
local format = require "searchlab.format"
local ordered = require "searchlab.ordered"

local WIDTH, MOST_ITEMS, MOST_DEPTH = 100, 30, 4
local RESULT_BULK = { states = true, actions = true, history = true, closest = true, tree = true, steps = true }

---@param value any
---@param indent string
---@param depth integer
---@return string
local function write(value, indent, depth)
  if math.type(value) == "float" and depth > 0 then return tostring(tonumber(("%.6g"):format(value)) or value) end
  if type(value) ~= "table" then return type(value) == "function" and "<function>" or format.value(value) end
  local metatable = getmetatable(value)
  if type(metatable) == "table" and metatable.__tostring then return tostring(value) end
  local keys, items, has_tables = ordered.keys(value), {}, false
  if not keys[1] and keys[1] ~= false then return "{}" end
  if depth == MOST_DEPTH then return "{...}" end

  local is_result = rawget(value, "status") and rawget(value, "seconds")
  for index = 1, math.min(#keys, MOST_ITEMS) do
    local key, field = keys[index], rawget(value, keys[index])
    local is_folded = is_result and RESULT_BULK[key] and type(field) == "table"
    local text = is_folded and (field[1] ~= nil and ("{ %d of them }"):format(#field) or "{...}")
      or write(field, indent .. "  ", depth + 1)
    items[index] = key == index and text or format.field(key):gsub("^%.", "") .. " = " .. text
    has_tables = has_tables or type(field) == "table" or key ~= index
  end
  if #keys > MOST_ITEMS then items[#items + 1] = ("... %s more"):format(format.count(#keys - MOST_ITEMS)) end

  local line = "{ " .. table.concat(items, ", ") .. " }"
  local is_board = #keys > 2 and type(value[1]) == "table" and value[1][3] ~= nil and depth < 2
  if #indent + #line <= WIDTH and not line:find "\n" and not is_board then return line end
  local lines = {}
  for _, item in ipairs(items) do
    local fits = not has_tables and lines[1] and #lines[#lines] + #item + 2 <= WIDTH
    lines[#lines + (fits and 0 or 1)] = (fits and lines[#lines] .. " " or indent .. "  ") .. item .. ","
  end
  return ("{\n%s\n%s}"):format(table.concat(lines, "\n"), indent)
end

---@param value any
---@return string
return function(value) return type(value) == "string" and value:find "\n" and value or write(value, "", 0) end
