-- Rush Hour: slide cars along their lanes until car A can leave on the right. A slide of any length is one move.
--
-- A board is written row by row, with a letter for each car, x for a wall, and . or o for a free cell.
local lab = require "searchlab"

local p = lab.params { board = "GBB.L. GHI.LM GHIAAM CCCK.M ..JKDD EEJFF." }

local board = p.board:gsub("[%s/]", "")
local size = math.tointeger(math.sqrt(#board))
if not size or size > 8 or not board:find "A" then
  error "the board must be a square of up to 8 by 8, with a car A"
end

-- Cells count from 0, and a set of them is the bits of an integer. A state has each car's first cell along its lane.
local cars, start, walls = {}, {}, 0
for letter in ("ABCDEFGHIJKLMNOPQRSTUVWXYZ"):gmatch "." do
  local cells = {}
  for at in board:gmatch("()" .. letter) do
    table.insert(cells, at - 1)
  end
  if cells[1] then
    local stride = cells[2] == cells[1] + size and size or 1
    local place = stride == 1 and cells[1] % size or cells[1] // size
    for index, cell in ipairs(cells) do
      if #cells < 2 or cell ~= cells[1] + (index - 1) * stride or place + index > size then
        error(("car %s must be a straight line of two cells or more"):format(letter))
      end
    end
    local car = { letter = letter, length = #cells, stride = stride, covers = {} }
    for first = 0, size - #cells do
      car.covers[first] = 0
      for _, cell in ipairs(cells) do
        car.covers[first] = car.covers[first] | 1 << cell + (first - place) * stride
      end
    end
    cars[#cars + 1], start[#cars + 1] = car, place
  end
end
for at, symbol in board:gmatch "()([^%u.o])" do
  if symbol ~= "x" then error(("the board has '%s', which is no car, wall or free cell"):format(symbol)) end
  walls = walls | 1 << at - 1
end
if cars[1].stride ~= 1 then error "car A must lie along a row" end

local EXIT = size - cars[1].length

---The cells that car A has yet to drive through.
---@param s integer[]
local function way_out(s)
  local cells = 0
  for place = s[1] + 1, EXIT do
    cells = cells | cars[1].covers[place]
  end
  return cells
end

return lab.problem {
  start = start,
  goal = function(s) return s[1] == EXIT end,
  reversible = true,

  moves = function(s, add)
    local taken = walls
    for number, car in ipairs(cars) do
      taken = taken | car.covers[s[number]]
    end
    for number, car in ipairs(cars) do
      local others = taken ~ car.covers[s[number]]
      for way = -1, 1, 2 do
        local place = s[number] + way
        while car.covers[place] and car.covers[place] & others == 0 do
          add(number, place)
          place = place + way
        end
      end
    end
  end,

  apply = function(s, number, place) s[number] = place end,

  heuristics = {
    -- Car A must move, and so must each car in its way.
    blockers = function(s)
      local moves, way = 0, way_out(s)
      for number, car in ipairs(cars) do
        if car.covers[s[number]] & way ~= 0 then moves = moves + 1 end
      end
      return moves
    end,
  },

  label = function(s, number, place)
    local car, distance = cars[number], place - s[number]
    local ways = car.stride == 1 and { "left", "right" } or { "up", "down" }
    return ("%s %s %d"):format(car.letter, ways[distance < 0 and 1 or 2], math.abs(distance))
  end,

  show = function(s)
    local picture = {}
    for cell = 0, size * size - 1 do
      local symbol = walls >> cell & 1 == 1 and "x" or "."
      for number, car in ipairs(cars) do
        if car.covers[s[number]] >> cell & 1 == 1 then symbol = car.letter end
      end
      picture[cell + 1] = symbol .. (cell % size == size - 1 and "\n" or "")
    end
    return table.concat(picture):sub(1, -2)
  end,

  draw = function(s)
    local rows, cells = {}, {}
    for row in board:gmatch(("."):rep(size)) do
      rows[#rows + 1] = row:gsub("[^x]", ".")
    end
    for number, car in ipairs(cars) do
      local first, middle = board:find(car.letter) - 1, s[number] + (car.length + 1) / 2
      local cell = car.stride == 1 and { middle, first // size + 1, width = car.length - 0.1, height = 0.9 }
        or { first % size + 1, middle, width = 0.9, height = car.length - 0.1 }
      cell.color, cell.text = number == 1 and "#d55e00" or "#0072b2", car.letter
      cells[number] = cell
    end
    return { rows = rows, colors = { x = "#444444", ["."] = "#e4e4e4" }, cells = cells }
  end,
}
