-- Othello, on bitboards. Black (X) is player 1, and the value is Black's lead in discs.
local lab = require "searchlab"

-- A set of squares is an integer: a1 is bit 0, b1 is bit 1, and h8 is bit 63.
local INNER_FILES, CORNERS = 0x7E7E7E7E7E7E7E7E, 0x8100000000000081
local STEPS = { 1, 7, 8, 9, -1, -7, -8, -9 } -- in Lua, a shift by a negative number goes the other way
local PASS = 64

---@param squares integer
---@return integer
local function count(squares)
  local total = 0
  while squares ~= 0 do
    squares, total = squares & (squares - 1), total + 1
  end
  return total
end

---The unbroken rows of their discs that lead away from some squares.
---@param squares integer
---@param theirs integer
---@param step integer
---@return integer
local function rows_from(squares, theirs, step)
  if step % 8 ~= 0 then theirs = theirs & INNER_FILES end -- so that no row wraps round an edge
  local rows = 0
  for _ = 1, 6 do
    rows = (rows | squares) << step & theirs
  end
  return rows
end

---@param mine integer
---@param theirs integer
---@return integer
local function legal_squares(mine, theirs)
  local squares = 0
  for _, step in ipairs(STEPS) do
    squares = squares | rows_from(mine, theirs, step) << step
  end
  return squares & ~(mine | theirs)
end

---@param s { player: integer }
---@param value number for the player to move
---@return number
local function for_black(s, value) return s.player == 1 and value or -value end

return lab.game {
  start = { mine = 1 << 28 | 1 << 35, theirs = 1 << 27 | 1 << 36, player = 1 },
  player = function(s) return s.player end,

  moves = function(s, add)
    local squares = legal_squares(s.mine, s.theirs)
    if squares == 0 then add(PASS) end
    while squares ~= 0 do
      add(count(~squares & (squares - 1))) -- the number of the lowest
      squares = squares & (squares - 1)
    end
  end,

  apply = function(s, square)
    local disc, flipped = 1 << square, 0 -- a pass shifts the disc off the board
    for _, step in ipairs(STEPS) do
      local row = rows_from(disc, s.theirs, step)
      if row << step & s.mine ~= 0 then flipped = flipped | row end
    end
    s.mine, s.theirs, s.player = s.theirs ~ flipped, s.mine | flipped | disc, 3 - s.player
  end,

  outcome = function(s)
    if legal_squares(s.mine, s.theirs) == 0 and legal_squares(s.theirs, s.mine) == 0 then
      return for_black(s, count(s.mine) - count(s.theirs))
    end
  end,

  -- Both stay between -1 and 1, so that a sure win beats any hope of one.
  heuristic = "mobility",
  heuristics = {
    discs = function(s) return for_black(s, count(s.mine) - count(s.theirs)) / 128 end,

    mobility = function(s)
      local freedom = count(legal_squares(s.mine, s.theirs)) - count(legal_squares(s.theirs, s.mine))
      return for_black(s, freedom + 10 * (count(s.mine & CORNERS) - count(s.theirs & CORNERS))) / 128
    end,
  },

  label = function(_, square) return square == PASS and "pass" or string.char(97 + square % 8, 49 + square // 8) end,

  show = function(s)
    local black, lines = s.player == 1 and s.mine or s.theirs, { "  a b c d e f g h" }
    for rank = 1, 8 do
      local cells = { tostring(rank) }
      for file = 1, 8 do
        local disc = 1 << 8 * (rank - 1) + file - 1
        cells[file + 1] = black & disc ~= 0 and "X" or (s.mine | s.theirs) & disc ~= 0 and "O" or "."
      end
      lines[rank + 1] = table.concat(cells, " ")
    end
    return table.concat(lines, "\n")
  end,

  draw = function(s)
    local black, points = s.player == 1 and s.mine or s.theirs, {}
    for square = 0, 63 do
      if (s.mine | s.theirs) >> square & 1 == 1 then
        table.insert(
          points,
          { square % 8 + 1, square // 8 + 1, color = black >> square & 1 == 1 and "black" or "white" }
        )
      end
    end
    return { cells = { { 4.5, 4.5, width = 8, height = 8, color = "#009e73" } }, points = points }
  end,
}
