-- The shortest way across a Moving AI map, in four directions or eight. No way cuts a corner.
--
-- A state is { x =, y = }, from 0 at the top left. With `jump` this is jump point search, by Harabor and Grastien: a
-- move goes straight on to the next cell where a shortest way might have to turn.
local lab = require "searchlab"

local p = lab.params { file = "", from = { -1, -1 }, to = { -1, -1 }, directions = 8, jump = false }

local EXAMPLE = { width = 8, height = 5, rows = { "...@....", ".@.@.@@.", ".@...@..", ".@@@@@.@", "........" } }

if p.directions ~= 4 and p.directions ~= 8 then error "directions must be 4 or 8" end
if p.jump and p.directions == 4 then error "jump point search needs 8 directions" end
local map = p.file == "" and EXAMPLE or lab.read.movingai_map(p.file)

-- Cells are numbered row by row, with a border that is not free, so that nothing has to look out for the edge.
local STRIDE = map.width + 2
local CELLS = STRIDE * (map.height + 2)

---@param x integer
---@param y integer
local function cell_at(x, y) return (y + 1) * STRIDE + x + 2 end

local is_free, free_cells = {}, {} -- the first has the place of each free cell in the second
for cell = 1, CELLS do
  is_free[cell] = false
end
for y, row in ipairs(map.rows) do
  for x in row:gmatch "()[.GS]" do
    table.insert(free_cells, cell_at(x - 1, y - 1))
    is_free[free_cells[#free_cells]] = #free_cells
  end
end
if not free_cells[1] then error "the map has no free cell" end

---@param s { x: integer, y: integer }
local function is_on_the_map(s) return s.x >= 0 and s.x < map.width and s.y >= 0 and s.y < map.height end

---@param name "from"|"to"
---@param otherwise integer the cell, if the param is not given
local function read_place(name, otherwise)
  local s = { x = p[name][1], y = p[name][2] }
  if s.x == -1 and s.y == -1 then return { x = (otherwise - 2) % STRIDE, y = (otherwise - 2) // STRIDE - 1 } end
  if #p[name] ~= 2 then error(("write %s=X,Y"):format(name), 2) end
  if not is_on_the_map(s) then
    error(("%s=%d,%d is off the map of %d by %d"):format(name, s.x, s.y, map.width, map.height), 2)
  end
  if not is_free[cell_at(s.x, s.y)] then error(("%s=%d,%d is blocked"):format(name, s.x, s.y), 2) end
  return s
end

local DIAGONAL = math.sqrt(2)

---@param dx integer
---@param dy integer
local function octile(dx, dy)
  dx, dy = math.abs(dx), math.abs(dy)
  return math.max(dx, dy) - math.min(dx, dy) + DIAGONAL * math.min(dx, dy)
end

---@param cell integer
---@param dx integer
---@param dy integer
local function can_step(cell, dx, dy)
  return is_free[cell + dx] and is_free[cell + dy * STRIDE] and is_free[cell + dx + dy * STRIDE]
end

local function steps(s, add)
  local cell = cell_at(s.x, s.y)
  if not (is_on_the_map(s) and is_free[cell]) then return end
  for dy = -1, 1 do
    for dx = -1, 1 do
      local is_allowed = (dx == 0) ~= (dy == 0) or dx ~= 0 and p.directions == 8
      if is_allowed and can_step(cell, dx, dy) then add(dx, dy) end
    end
  end
end

---For each free cell, the steps in one straight direction to the next cell at which a wall beside the way has just
---ended; or, where a wall ahead comes first, minus the steps that there is room for.
---@param step integer
---@param side integer
---@return integer[]
local function find_runs(step, side)
  local runs = {}
  for place = 1, p.jump and #free_cells or 0 do
    runs[place] = 0
  end
  for turn = 1, #runs do
    local place = step > 0 and #runs + 1 - turn or turn
    local cell = free_cells[place]
    local ahead, run_ahead = cell + step, runs[is_free[cell + step]]
    local opens = is_free[ahead + side] and not is_free[cell + side]
      or is_free[ahead - side] and not is_free[cell - side]
    if run_ahead then runs[place] = opens and 1 or run_ahead + (run_ahead > 0 and 1 or -1) end
  end
  return runs
end

local east, west, south, north =
  find_runs(1, STRIDE), find_runs(-1, STRIDE), find_runs(STRIDE, 1), find_runs(-STRIDE, 1)

-- A jump goes diagonally first and then straight. Where it lands, the state also has the direction of that last part.
local function jumps(s, add, goal)
  if not goal then error "jump point search needs one goal state" end

  local function straight(x, y, dx, dy)
    local place = is_free[cell_at(x, y)]
    local run = dx > 0 and east[place] or dx < 0 and west[place] or dy > 0 and south[place] or north[place]
    local to_goal = (goal.x - x) * dx + (goal.y - y) * dy
    if to_goal > 0 and to_goal <= math.abs(run) and goal.x == x + to_goal * dx and goal.y == y + to_goal * dy then
      add(goal.x - s.x, goal.y - s.y)
    elseif run > 0 then
      add(x + run * dx - s.x, y + run * dy - s.y, dx, dy)
    end
  end

  local function diagonal(dx, dy)
    local x, y = s.x, s.y
    while can_step(cell_at(x, y), dx, dy) do
      x, y = x + dx, y + dy
      if x == goal.x and y == goal.y then return add(x - s.x, y - s.y) end
      straight(x, y, dx, 0)
      straight(x, y, 0, dy)
    end
  end

  -- From the start every direction is tried. After that, only straight on, and round the end of a wall.
  local cell, heading_x, heading_y = cell_at(s.x, s.y), s.dx or 0, s.dy or 0
  if not (is_on_the_map(s) and is_free[cell]) then return end
  local behind = cell - heading_x - heading_y * STRIDE
  for dy = -1, 1 do
    for dx = -1, 1 do
      local along, aside = dx * heading_x + dy * heading_y, heading_x == 0 and dx or dy * STRIDE
      local is_tried = (dx ~= 0 or dy ~= 0)
        and (behind == cell or along >= 0 and (aside == 0 or not is_free[behind + aside]))
      if is_tried and dx ~= 0 and dy ~= 0 then
        diagonal(dx, dy)
      elseif is_tried then
        straight(s.x, s.y, dx, dy)
      end
    end
  end
end

local HEURISTICS = {
  octile = function(s, goal) return octile(s.x - goal.x, s.y - goal.y) end,
  straight_line = function(s, goal) return math.sqrt((s.x - goal.x) ^ 2 + (s.y - goal.y) ^ 2) end,
  manhattan = p.directions == 4 and function(s, goal) return math.abs(s.x - goal.x) + math.abs(s.y - goal.y) end
    or nil,
}

local LARGEST_DRAWN = 20

local COLORS = { ["@"] = "#444444", O = "#444444", T = "#444444", W = "#999999" }
local terrain -- the picture of the map, made when it is first drawn

return lab.problem {
  start = read_place("from", free_cells[1]),
  goal = read_place("to", free_cells[#free_cells]),
  reversible = not p.jump,

  moves = p.jump and jumps or steps,
  apply = function(s, dx, dy, heading_x, heading_y)
    s.x, s.y, s.dx, s.dy = s.x + dx, s.y + dy, heading_x, heading_y
  end,
  cost = p.directions == 8 and function(_, dx, dy) return octile(dx, dy) end or nil,

  heuristics = HEURISTICS,
  heuristic = p.directions == 8 and "octile" or "manhattan",

  label = function(s, dx, dy) return ("to %d,%d"):format(s.x + dx, s.y + dy) end,

  show = function(s)
    if math.max(map.width, map.height) > LARGEST_DRAWN then return ("(%d, %d)"):format(s.x, s.y) end
    local rows = table.move(map.rows, 1, map.height, 1, {})
    rows[s.y + 1] = rows[s.y + 1]:sub(1, s.x) .. "*" .. rows[s.y + 1]:sub(s.x + 2)
    return table.concat(rows, "\n")
  end,

  draw = function(s)
    terrain = terrain or { rows = map.rows, colors = COLORS }
    return { map = terrain, points = { { s.x + 1, s.y + 1, color = "#d55e00" } } }
  end,
}
