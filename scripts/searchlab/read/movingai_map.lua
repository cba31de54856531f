-- The maps of Sturtevant's Moving AI benchmarks: a header with the size, the word map, and then the rows.
local Text = require "searchlab.read.text"
local format = require "searchlab.format"

---@class searchlab.GridMap
---@field type string?
---@field width integer
---@field height integer
---@field rows string[] so the cell at x, y, which count from 0, is rows[y + 1]:sub(x + 1, x + 1)

local LONGEST_SIDE = 100000

---@param text searchlab.Text
---@return searchlab.GridMap
local function read_header(text)
  local map = {}
  for line in text.line, text do
    local word, value = line:lower():match "^(%a*)[%s:=,;]*(.*)"
    if word == "map" and not value:find "%w" and map.width and map.height then
      return { type = map.type, width = map.width, height = map.height, rows = {} }
    end
    if word == "width" or word == "height" then
      map[word] = math.tointeger(Text.to_number(value:match "^[^,;]*") or 0)
      if not map[word] or map[word] < 1 or map[word] > LONGEST_SIDE then
        text:fail("the %s must be from 1 to %s, not %s", word, format.count(LONGEST_SIDE), format.briefly(value))
      end
    elseif word == "type" then
      map.type = value
    elseif next(map) then -- what comes before any keyword is a title
      text:fail("expected the height, the width and then the word map, not %s", format.briefly(line))
    end
  end
  return text:fail "the file ends before its height, its width and the word map"
end

---@param path string
---@return searchlab.GridMap
return function(path)
  local text = Text.open(path, "movingai_map")
  local map = read_header(text)
  for y = 1, map.height do
    local row = (text:line() or text:fail("the map ends after %d of its %d rows", y - 1, map.height)):upper()
    local stray = row:find "[^.G@OTSW]"
    if stray then
      text:fail(
        "%s in column %d is no terrain; those are . G @ O T S W",
        format.briefly(row:match(utf8.charpattern, stray) or "?"),
        stray
      )
    end
    if #row ~= map.width then text:fail("this row has %d cells, but the width is %d", #row, map.width) end
    map.rows[y] = row
  end
  if text:line() then text:fail("there are more rows than the height of %d", map.height) end
  return map
end
