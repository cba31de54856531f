-- Connect Four, with all that a solver needs to play it perfectly. X is player 1.
--
-- A win scores 1 with the winner's last stone, 2 with the one before, and so on. The scoring, the bounds and the move
-- ordering are the ideas of Pascal Pons's solver.
local lab = require "searchlab"

local p = lab.params { played = "" } -- the columns played so far, such as "4453"

-- A set of cells is an integer with seven bits a column, from the bottom up. The seventh stays empty.
local BOTTOM = 0x40810204081
local BOARD = BOTTOM * 0x3F
local CENTRE_FIRST = { 4, 3, 5, 2, 6, 1, 7 }
local UP, ACROSS, DIRECTIONS = 1, { 6, 7, 8 }, { 1, 6, 7, 8 }

---@class Connect4
---@field mine integer the stones of the player to move
---@field all integer
---@field count integer

---@param column integer
---@return integer
local function cells_of(column) return 0x3F << 7 * (column - 1) end

---@param s Connect4
---@return integer # the lowest empty cell of each column
local function playable(s) return (s.all + BOTTOM) & BOARD end

---@param cells integer
---@return integer
local function count(cells)
  local total = 0
  while cells ~= 0 do
    cells, total = cells & (cells - 1), total + 1
  end
  return total
end

---@param stones integer
---@return boolean
local function has_four(stones)
  local fours = 0
  for _, step in ipairs(DIRECTIONS) do
    local twos = stones & stones >> step
    fours = fours | twos & twos >> 2 * step
  end
  return fours ~= 0
end

---The empty cells where one more stone would make four.
---@param stones integer
---@param all integer
---@return integer
local function threats(stones, all)
  local cells = stones << UP & stones << 2 * UP & stones << 3 * UP
  for _, step in ipairs(ACROSS) do
    local left, right = stones << step, stones >> step
    cells = cells | left & stones << 2 * step & (stones << 3 * step | right)
    cells = cells | right & stones >> 2 * step & (stones >> 3 * step | left)
  end
  return cells & BOARD & ~all
end

---The cells that can be played without losing to the very next stone.
---@param s Connect4
---@return integer
local function safe_cells(s)
  local danger = threats(s.mine ~ s.all, s.all)
  local forced = playable(s) & danger
  if forced & (forced - 1) ~= 0 then return 0 end
  return (forced ~= 0 and forced or playable(s)) & ~(danger >> UP)
end

---@param stone integer of the game, from 1 to 42
---@return integer # the score of winning with it
local function win_with(stone) return math.max(22 - (stone + 1) // 2, 0) end

---@param s Connect4
---@return integer, integer # the least and the most that the player to move can score
local function own_bounds(s)
  if playable(s) & threats(s.mine, s.all) ~= 0 then return win_with(s.count + 1), win_with(s.count + 1) end
  if safe_cells(s) == 0 then return -win_with(s.count + 2), -win_with(s.count + 2) end
  return -win_with(s.count + 4), win_with(s.count + 3)
end

---@param cells integer
---@param add fun(column: integer)
local function add_columns(cells, add)
  for _, column in ipairs(CENTRE_FIRST) do
    if cells & cells_of(column) ~= 0 then add(column) end
  end
end

---@param s Connect4
---@param column integer
local function drop(s, column)
  s.mine, s.all, s.count = s.mine ~ s.all, s.all | playable(s) & cells_of(column), s.count + 1
end

---@param s Connect4
---@return integer?
local function outcome(s)
  if has_four(s.mine ~ s.all) then return s.count % 2 == 1 and win_with(s.count) or -win_with(s.count) end
  if s.count == 42 then return 0 end
end

local start = { mine = 0, all = 0, count = 0 }
for digit in p.played:gmatch "[^%s,]" do
  local column = math.tointeger(tonumber(digit)) or 0
  if playable(start) & cells_of(column) == 0 or outcome(start) then
    error(("played: move %d, '%s', is not legal"):format(start.count + 1, digit))
  end
  drop(start, column)
end

return lab.game {
  start = start,
  player = function(s) return s.count % 2 + 1 end,
  moves = function(s, add) add_columns(playable(s), add) end,
  apply = drop,
  outcome = outcome,
  rewards_speed = true,

  -- It stays between -1 and 1, so that a sure win beats any hope of one.
  heuristic = function(s)
    local lead = count(threats(s.mine, s.all)) - count(threats(s.mine ~ s.all, s.all))
    return (s.count % 2 == 0 and lead or -lead) / 64
  end,

  bounds = function(s)
    local low, high = own_bounds(s)
    if s.count % 2 == 0 then return low, high end
    return -high, -low
  end,

  promising = function(s, add) add_columns(safe_cells(s), add) end,

  -- The more threats a stone leaves, the sooner it is tried.
  urgency = function(s, column) return count(threats(s.mine | playable(s) & cells_of(column), s.all)) end,

  show = function(s)
    local first, lines = s.count % 2 == 0 and s.mine or s.mine ~ s.all, { [7] = "1 2 3 4 5 6 7" }
    for row = 1, 6 do
      local cells = {}
      for column = 1, 7 do
        local cell = 1 << 7 * (column - 1) + row - 1
        cells[column] = first & cell ~= 0 and "X" or s.all & cell ~= 0 and "O" or "."
      end
      lines[7 - row] = table.concat(cells, " ")
    end
    return table.concat(lines, "\n")
  end,

  draw = function(s)
    local first, points = s.count % 2 == 0 and s.mine or s.mine ~ s.all, {}
    for column = 1, 7 do
      for row = 1, 6 do
        local cell = 1 << 7 * (column - 1) + row - 1
        local color = first & cell ~= 0 and "#d55e00" or s.all & cell ~= 0 and "#0072b2" or "#e4e4e4"
        table.insert(points, { column, 7 - row, color = color })
      end
    end
    return { points = points }
  end,
}
