-- What a script's `draw` returns: checked, and in the form that the viewer reads.
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local json = require "searchlab.json"
local plain = require "searchlab.state.plain"
local problems = require "searchlab.problem"

---@class searchlab.Mark
---@field [1] number x
---@field [2] number y
---@field color? string
---@field text? string|number
---@field width? number these only for a cell
---@field height? number

---@class searchlab.Picture
---@field rows? string[]
---@field colors? table<string, string>
---@field cells? searchlab.Mark[]
---@field lines? { [integer]: number[], color: string? }[]
---@field points? searchlab.Mark[]
---@field map? searchlab.Picture

local picture = {}

local FIELDS =
  { rows = "table", colors = "table", cells = "table", lines = "table", points = "table", map = "table" }
local MARK_FIELDS =
  { "number", "number", color = "string", text = "string or number", width = "number", height = "number" }

---@param mark any
---@param reject searchlab.Reject
---@return any[] # x, y, colour, text, width, height
local function read_mark(mark, reject)
  local x, y = type(mark) == "table" and mark[1], type(mark) == "table" and mark[2]
  if not (math.type(x) and math.type(y) and math.abs(x) + math.abs(y) < math.huge) then
    reject(nil, "a place in a picture is { x, y }, not %s", format.briefly(mark))
  end
  problems.check_fields(mark, MARK_FIELDS, "a cell or point", reject)
  return { x, y, mark.color or "", tostring(mark.text or ""), mark.width or 1, mark.height or 1 }
end

---@param marks any
---@param reject searchlab.Reject
---@return any[][]
local function read_marks(marks, reject)
  if type(marks) ~= "table" then reject(nil, "a line is a list of { x, y }, not %s", format.briefly(marks)) end
  local all = {}
  for index, mark in ipairs(marks) do
    all[index] = read_mark(mark, reject)
  end
  return all
end

---@param given any
---@param reject searchlab.Reject
---@return table
local function read(given, reject)
  if type(given) ~= "table" then reject(nil, "draw returned %s, not a table", format.briefly(given)) end
  problems.check_fields(given, FIELDS, "the picture", reject)
  local lines = {}
  for index, line in ipairs(given.lines or {}) do
    lines[index] = { points = read_marks(line, reject), color = line.color }
  end
  for _, row in ipairs(given.rows or {}) do
    if type(row) ~= "string" then reject(nil, "a row of a picture is a string, not %s", format.briefly(row)) end
  end
  return {
    rows = given.rows and plain.copy(given.rows),
    colors = given.colors and json.object(given.colors),
    cells = given.cells and read_marks(given.cells, reject),
    points = given.points and read_marks(given.points, reject),
    lines = lines[1] and lines,
  }
end

---@param problem searchlab.Problem
---@param state any
---@param maps { given: table, read: table }[] those met so far, to add to
---@return table? # whose `map` is a position in `maps`; nil if the problem has no `draw`
function picture.of(problem, state, maps)
  if not problem.draw then return nil end
  local function reject(_, ...) errors.raise_at(errors.definition(problem.draw), ...) end
  local given = problem.draw(problems.presented(problem, state))
  local made = given ~= nil and read(given, reject) or nil
  if not (made and given.map) then return made end
  local last = maps[#maps]
  if not (last and (last.given == given.map or plain.equal(last.given, given.map))) then
    maps[#maps + 1] = { given = given.map, read = read(given.map, reject) }
  end
  made.map = #maps
  made.is_place = made.points and #made.points == 1 and not (made.cells or made.rows or made.lines) or nil
  return made
end

return picture
