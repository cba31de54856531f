-- Tic-tac-toe, with the textbook's estimate. X is player 1.
local lab = require "searchlab"

-- Cells are numbered 1 to 9, by rows. `played` lists those taken so far, such as "51".
local p = lab.params { played = "", symmetry = true }

local EMPTY, X, O = 0, 1, 2
local LINES =
  { { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 }, { 1, 4, 7 }, { 2, 5, 8 }, { 3, 6, 9 }, { 1, 5, 9 }, { 3, 5, 7 } }

-- The board's four rotations, and their mirror images.
local VIEWS = {
  { 1, 2, 3, 4, 5, 6, 7, 8, 9 },
  { 7, 4, 1, 8, 5, 2, 9, 6, 3 },
  { 9, 8, 7, 6, 5, 4, 3, 2, 1 },
  { 3, 6, 9, 2, 5, 8, 1, 4, 7 },
  { 3, 2, 1, 6, 5, 4, 9, 8, 7 },
  { 1, 4, 7, 2, 5, 8, 3, 6, 9 },
  { 7, 8, 9, 4, 5, 6, 1, 2, 3 },
  { 9, 6, 3, 8, 5, 2, 7, 4, 1 },
}

---@param s integer[]
---@return integer
local function count_marks(s)
  local marks = 0
  for cell = 1, 9 do
    if s[cell] ~= EMPTY then marks = marks + 1 end
  end
  return marks
end

---@param s integer[]
---@return integer
local function player(s) return count_marks(s) % 2 == 0 and X or O end

---@param s integer[]
---@return number?
local function outcome(s)
  for _, line in ipairs(LINES) do
    local mark = s[line[1]]
    if mark ~= EMPTY and mark == s[line[2]] and mark == s[line[3]] then
      return mark == X and math.huge or -math.huge
    end
  end
  if count_marks(s) == 9 then return 0 end
end

---@param s integer[]
---@param mark integer
---@return integer
local function lines_without(s, mark)
  local count = 0
  for _, line in ipairs(LINES) do
    if s[line[1]] ~= mark and s[line[2]] ~= mark and s[line[3]] ~= mark then count = count + 1 end
  end
  return count
end

---Of the board's eight views, the one that reads as the least number in base 3.
---@param s integer[]
---@return integer[]
local function least_view(s)
  local best, least = VIEWS[1], math.maxinteger
  for _, view in ipairs(VIEWS) do
    local number = 0
    for cell = 1, 9 do
      number = 3 * number + s[view[cell]]
    end
    if number < least then
      best, least = view, number
    end
  end
  local board = {}
  for cell = 1, 9 do
    board[cell] = s[best[cell]]
  end
  return board
end

local start = { EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY, EMPTY }
for digit in p.played:gmatch "[^%s,]" do
  local cell = tonumber(digit) or 0
  if start[cell] ~= EMPTY or outcome(start) then error(("played: '%s' is not a legal move"):format(digit)) end
  start[cell] = player(start)
end

return lab.game {
  start = start,
  player = player,
  outcome = outcome,
  canonical = p.symmetry and least_view or nil,

  moves = function(s, add)
    for cell = 1, 9 do
      if s[cell] == EMPTY then add(cell) end
    end
  end,

  apply = function(s, cell) s[cell] = player(s) end,

  -- The lines still open to X, less those still open to O.
  heuristic = function(s) return lines_without(s, O) - lines_without(s, X) end,

  show = function(s)
    local marks = {}
    for cell = 1, 9 do
      marks[cell] = s[cell] == X and "X" or s[cell] == O and "O" or "."
    end
    return ("%s %s %s\n%s %s %s\n%s %s %s"):format(table.unpack(marks))
  end,

  draw = function(s)
    local cells, colors, texts =
      {}, { [EMPTY] = "#e4e4e4", [X] = "#d55e00", [O] = "#0072b2" }, { [X] = "X", [O] = "O" }
    for cell, mark in ipairs(s) do
      cells[cell] = { (cell - 1) % 3 + 1, (cell - 1) // 3 + 1, color = colors[mark], text = texts[mark] }
    end
    return { cells = cells }
  end,
}
