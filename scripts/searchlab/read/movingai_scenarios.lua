-- The queries of Sturtevant's Moving AI benchmarks. The oldest have no version line and no size of the map.
local Text = require "searchlab.read.text"

---@class searchlab.Scenario
---@field bucket integer
---@field map string
---@field width integer?
---@field height integer?
---@field start { x: integer, y: integer }
---@field goal { x: integer, y: integer }
---@field length number

---A map's name may have spaces in it, so the numbers are counted from the end.
---@param text searchlab.Text
---@param line string
---@param count integer of the numbers after the name
---@return searchlab.Scenario
local function read_scenario(text, line, count)
  local words = {}
  for word in line:gmatch "[^%s,;]+" do
    words[#words + 1] = word
  end
  if #words < count + 2 then
    text:fail(
      "expected a bucket, a map, %sa start, a goal and a length, but there are %d fields",
      count > 5 and "its size, " or "",
      #words
    )
  end
  local numbers = text:numbers(words[1] .. " " .. table.concat(words, " ", #words - count + 1))
  for index = 1, count do
    numbers[index] = numbers[index] >= 0 and math.tointeger(numbers[index])
      or text:fail("%s is not a whole number, 0 or more", numbers[index])
  end
  local x, y, to_x, to_y, length = table.unpack(numbers, count - 3)
  local scenario = { bucket = numbers[1], start = { x = x, y = y }, goal = { x = to_x, y = to_y }, length = length }
  scenario.map = table.concat(words, " ", 2, #words - count)
  if scenario.map:lower():find "%.map [%d. ]+$" then
    text:fail("expected %d numbers after the map's name, but there are more", count)
  end
  if count == 5 then return scenario end
  scenario.width, scenario.height = numbers[2], numbers[3]
  if math.max(x, to_x) >= scenario.width or math.max(y, to_y) >= scenario.height then
    text:fail("this query lies outside its map of %d by %d", scenario.width, scenario.height)
  end
  return scenario
end

---@param path string
---@return searchlab.Scenario[]
return function(path)
  local text, scenarios, count = Text.open(path, "movingai_scenarios"), {}, nil
  for line in text.line, text do
    local version = not scenarios[1] and line:lower():match "^version[%s:=,;]*([^%s,;]*)"
    local row = line:gsub("([%s;]%d+),(%d+)[%s;]*$", "%1.%2") -- a decimal comma in the length
    if version then
      count = ({ [0] = 5, 7 })[tonumber(version) or -1]
        or text:fail("version '%s' is not supported; 0 and 1 are", version)
    elseif count or line:find "^%d" then -- what comes before is a title
      count = count or row:find("[^%s,;]+" .. ("[%s,;]+[^%s,;]+"):rep(8)) and 7 or 5
      scenarios[#scenarios + 1] = read_scenario(text, row, count)
    end
  end
  if not count then text:fail "there is no version line, and no query" end
  return scenarios
end
