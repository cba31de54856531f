-- Reinelt's TSPLIB format: symmetric and asymmetric instances, and tours.
local Text = require "searchlab.read.text"
local distances = require "searchlab.read.distances"
local format = require "searchlab.format"
local ordered = require "searchlab.ordered"

---@class searchlab.Tsplib
---@field type "TSP"|"ATSP"|"TOUR"
---@field name? string
---@field comment? string
---@field dimension integer
---@field edge_weight_type? string
---@field edge_weight_format? string
---@field x? number[] where the file places the cities, if only to draw them
---@field y? number[]
---@field weights? number[][] where the file lists them
---@field symmetric? boolean
---@field distance? fun(from: integer, to: integer): number
---@field tour? integer[]

local MOST_CITIES = 1000000

---The columns of each row that a format lists. By columns, a symmetric matrix reads as its mirror image does by rows.
---@type table<string, fun(row: integer, count: integer): integer, integer>
local ROWS = {
  FULL_MATRIX = function(_, count) return 1, count end,
  UPPER_ROW = function(row, count) return row + 1, count end,
  LOWER_ROW = function(row) return 1, row - 1 end,
  UPPER_DIAG_ROW = function(row, count) return row, count end,
  LOWER_DIAG_ROW = function(row) return 1, row end,
}
ROWS.UPPER_COL, ROWS.LOWER_COL = ROWS.LOWER_ROW, ROWS.UPPER_ROW
ROWS.UPPER_DIAG_COL, ROWS.LOWER_DIAG_COL = ROWS.LOWER_DIAG_ROW, ROWS.UPPER_DIAG_ROW

---@param choices table<string, any>
---@param ... string more of them
---@return fun(text: searchlab.Text, value: string, keyword: string): string
local function one_of(choices, ...)
  local names = table.move({ ... }, 1, select("#", ...), #ordered.keys(choices) + 1, ordered.keys(choices))
  return function(text, value, keyword)
    local word = value:match("^[%w_]*"):upper()
    for _, name in ipairs(names) do
      if word == name then return word end
    end
    return text:fail(
      "%s %s is not supported; these are: %s",
      keyword,
      format.briefly(value),
      table.concat(names, ", ")
    )
  end
end

local function as_it_is(_, value) return value end

---How to read the value of each keyword.
local HEADERS = {
  NAME = as_it_is,
  COMMENT = as_it_is,
  TYPE = one_of({}, "TSP", "ATSP", "TOUR"),
  EDGE_WEIGHT_TYPE = one_of(distances.FORMULAS, "EXPLICIT"),
  EDGE_WEIGHT_FORMAT = one_of(ROWS, "FUNCTION"),
  NODE_COORD_TYPE = one_of({}, "TWOD_COORDS", "NO_COORDS"),
  DISPLAY_DATA_TYPE = as_it_is,
  DIMENSION = function(text, value)
    local count = math.tointeger(Text.to_number(value) or 0) or 0
    if count >= 1 and count <= MOST_CITIES then return count end
    return text:fail("DIMENSION must be from 1 to %s, not %s", format.count(MOST_CITIES), format.briefly(value))
  end,
}

---Iterates over the numbers on each line of a section, which ends at the next keyword.
---@param text searchlab.Text
---@return fun(): number[]?
local function rows_of_section(text)
  return function()
    local at, number = text.at, text.number
    local line = text:line()
    if line and not line:find "^%a" then return text:numbers(line) end
    text:go_back(at, number)
  end
end

---@param text searchlab.Text
---@param file searchlab.Tsplib
---@param number number
---@param taken table<integer, any>
---@return integer
local function new_city(text, file, number, taken)
  local city = math.tointeger(number)
  if not city or city < 1 or city > (file.dimension or MOST_CITIES) then
    return text:fail("there is no city %s; they count from 1 to the DIMENSION", number)
  end
  if taken[city] then text:fail("city %d comes twice", city) end
  return city
end

local SECTIONS = {}

---@param text searchlab.Text
---@param file searchlab.Tsplib
function SECTIONS.NODE_COORD_SECTION(text, file)
  local x, y, count = {}, {}, 0
  for row in rows_of_section(text) do
    if #row ~= 3 then
      text:fail("expected three numbers, a city and its two coordinates, but there are %d", #row)
    end
    local city = new_city(text, file, row[1], x)
    x[city], y[city], count = row[2] + 0.0, row[3] + 0.0, count + 1
    if math.max(math.abs(x[city]), math.abs(y[city])) > 1e12 then
      text:fail "a coordinate is beyond the limit of 1e12"
    end
  end
  if count < file.dimension then text:fail("the section ends after %d of its %d cities", count, file.dimension) end
  file.x, file.y = x, y
end

---@param text searchlab.Text
---@param file searchlab.Tsplib
function SECTIONS.DISPLAY_DATA_SECTION(text, file)
  SECTIONS.NODE_COORD_SECTION(text, file.x and { dimension = file.dimension } or file)
end

---@param text searchlab.Text
---@param file searchlab.Tsplib
function SECTIONS.EDGE_WEIGHT_SECTION(text, file)
  local columns = ROWS[file.edge_weight_format]
    or text:fail "the weights need an EDGE_WEIGHT_FORMAT above them, such as FULL_MATRIX"
  local count, listed, wanted = file.dimension, {}, 0
  for row = 1, count do
    local first, last = columns(row, count)
    wanted = wanted + last - first + 1
  end
  for row in rows_of_section(text) do
    table.move(row, 1, #row, #listed + 1, listed)
    if #listed > wanted then text:fail("there are more than the %d weights of %d cities", wanted, count) end
  end
  if #listed < wanted then text:fail("the section ends after %d of its %d weights", #listed, wanted) end

  local weights, taken = {}, 0
  for row = 1, count do
    weights[row] = {}
  end
  for row = 1, count do
    local first, last = columns(row, count)
    for column = first, last do
      taken = taken + 1
      weights[row][column] = listed[taken]
      if columns ~= ROWS.FULL_MATRIX then weights[column][row] = listed[taken] end
    end
    weights[row][row] = 0 -- what a file has there is filler
  end
  file.weights = weights
end

---@param text searchlab.Text
---@param file searchlab.Tsplib
function SECTIONS.TOUR_SECTION(text, file)
  local tour, is_visited, has_ended = {}, {}, false
  for row in rows_of_section(text) do
    for _, number in ipairs(row) do
      if has_ended and number ~= -1 then text:fail "a second tour is not supported" end
      has_ended = number == -1
      if not has_ended then tour[#tour + 1] = new_city(text, file, number, is_visited) end
      is_visited[number] = true
    end
  end
  file.tour, file.dimension = tour, file.dimension or math.max(#tour, 1)
  for city = 1, file.dimension do
    if not is_visited[city] then text:fail("the tour leaves out city %d", city) end
  end
end

---@param text searchlab.Text
---@param file searchlab.Tsplib
local function read_parts(text, file)
  local is_read = {}
  for line in text.line, text do
    local keyword, value = line:match "^([%w_]*)%s*[:=]?%s*(.*)"
    keyword = keyword:upper()
    if keyword == "EOF" then return end
    if is_read[keyword] and keyword ~= "COMMENT" then text:fail("%s comes twice", keyword) end
    if HEADERS[keyword] then
      file[keyword:lower()] = HEADERS[keyword](text, value, keyword)
    elseif SECTIONS[keyword] then
      if not file.dimension and keyword ~= "TOUR_SECTION" then
        text:fail("%s needs a DIMENSION above it", keyword)
      end
      if value ~= "" then text:fail("%s must stand alone on its line", keyword) end
      SECTIONS[keyword](text, file)
    elseif next(is_read) or keyword:find "_SECTION$" then -- what comes before any keyword is a title
      text:fail("%s is not a keyword that is supported", format.briefly(keyword:find "^%a" and keyword or line))
    end
    is_read[keyword] = (HEADERS[keyword] or SECTIONS[keyword]) and true
  end
end

---@param path string
---@return searchlab.Tsplib
return function(path)
  local text, file = Text.open(path, "tsplib"), {}
  read_parts(text, file)
  if not next(file) then text:fail "there are no TSPLIB keywords, such as DIMENSION" end
  file.type = file.type or file.tour and "TOUR" or "TSP"
  if file.type == "TOUR" then return file.tour and file or text:fail "the file ends with no TOUR_SECTION" end

  local kind = file.edge_weight_type or text:fail "the file has no EDGE_WEIGHT_TYPE"
  local needed = kind == "EXPLICIT" and not file.weights and "EDGE_WEIGHT_SECTION"
    or kind ~= "EXPLICIT" and not file.x and "NODE_COORD_SECTION"
  if needed then text:fail("the file ends with no %s", needed) end
  if kind ~= "EXPLICIT" and file.weights then
    text:fail("the file lists weights, but its EDGE_WEIGHT_TYPE is %s", kind)
  end
  file.distance, file.symmetric = distances.of(file)
  return file
end
