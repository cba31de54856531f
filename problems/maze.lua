-- A way through a maze, in four directions. S is the start, G the goal and # a wall; a slash ends each row.
local lab = require "searchlab"

local p = lab.params { rows = "S..#..../.#.#.##./.#...#../.####.#./......#G" }

local is_free = {}
local start, goal
for row in p.rows:gmatch "[^/\r\n]+" do
  local y = #is_free + 1
  is_free[y] = {}
  for x, symbol in row:upper():gmatch "()(.)" do
    is_free[y][x] = symbol ~= "#"
    if symbol == "S" then start = { x = x, y = y } end
    if symbol == "G" then goal = { x = x, y = y } end
  end
end
if not (start and goal) then error "the maze needs an S and a G" end

local DIRECTIONS = {
  { name = "north", dx = 0, dy = -1 },
  { name = "east", dx = 1, dy = 0 },
  { name = "south", dx = 0, dy = 1 },
  { name = "west", dx = -1, dy = 0 },
}

local map -- made when it is first drawn

---@return searchlab.Picture
local function draw_map()
  local rows = {}
  for row in p.rows:upper():gmatch "[^/\r\n]+" do
    table.insert(rows, row)
  end
  return { rows = rows, colors = { ["#"] = "#444444", G = "#009e73" } }
end

return lab.problem {
  start = start,
  goal = goal,
  reversible = true,

  moves = function(s, add)
    for _, direction in ipairs(DIRECTIONS) do
      local row = is_free[s.y + direction.dy]
      if row and row[s.x + direction.dx] then add(direction) end
    end
  end,

  apply = function(s, direction)
    s.x, s.y = s.x + direction.dx, s.y + direction.dy
  end,

  heuristics = { manhattan = function(s, to) return math.abs(s.x - to.x) + math.abs(s.y - to.y) end },

  label = function(_, direction) return direction.name end,

  show = function(s) return ("(%d, %d)"):format(s.x, s.y) end,

  draw = function(s)
    map = map or draw_map()
    return { map = map, points = { { s.x, s.y, color = "#d55e00" } } }
  end,
}
