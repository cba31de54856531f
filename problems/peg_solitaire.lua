-- Peg solitaire: jump a peg over its neighbor into a hole, and take the neighbor off, until one peg is left.
--
-- A board is `english`, `triangle`, or rows parted by slashes, with o for a peg, . for a hole and a space or - for
-- neither. The last peg must end in the board's first hole, unless `anywhere` is true.
local lab = require "searchlab"

local p = lab.params { board = "triangle", anywhere = false }

local BOARDS = {
  english = "--ooo/--ooo/ooooooo/ooo.ooo/ooooooo/--ooo/--ooo",
  triangle = "./oo/ooo/oooo/ooooo",
}
local DIRECTIONS = { { 0, 1 }, { 1, 0 }, p.board == "triangle" and { 1, 1 } or nil }

-- A state has a 1 for each place with a peg, and a 0 for each hole.
local start, places, place_at, last_hole = {}, {}, {}, nil
for text in (BOARDS[p.board] or p.board):gmatch "[^/]*" do
  local row = #place_at + 1
  place_at[row] = {}
  for column, symbol in text:gmatch "()([^ -])" do
    if symbol ~= "o" and symbol ~= "." then
      error(("the board has '%s', but must be english, triangle, or rows of o and ."):format(symbol))
    end
    table.insert(places, { row = row, column = column })
    start[#places], place_at[row][column] = symbol == "o" and 1 or 0, #places
    last_hole = last_hole or symbol == "." and #places
  end
end
if not last_hole then error "the board has no hole" end

local jumps = {}
for from, place in ipairs(places) do
  for _, direction in ipairs(DIRECTIONS) do
    for way = -1, 1, 2 do
      local function beyond(steps)
        return (place_at[place.row + way * steps * direction[1]] or {})[place.column + way * steps * direction[2]]
      end
      if beyond(1) and beyond(2) then table.insert(jumps, { from = from, over = beyond(1), to = beyond(2) }) end
    end
  end
end

-- A pagoda function is a worth for each place such that no jump gains any. One is 1 wherever a peg is an even number
-- of rows and columns from the last hole, as a peg always stays: with none of those left, the game is lost.
local can_finish = {}
for index, place in ipairs(places) do
  local is_even = (place.row - places[last_hole].row) % 2 == 0
    and (place.column - places[last_hole].column) % 2 == 0
  can_finish[index] = (is_even or p.anywhere) and 1 or 0
end

---Each jump takes one peg off.
---@param s integer[]
local function jumps_left(s)
  local pegs, finishers = 0, 0
  for place, peg in ipairs(s) do
    pegs, finishers = pegs + peg, finishers + peg * can_finish[place]
  end
  return finishers > 0 and pegs - 1 or math.huge
end

return lab.problem {
  start = start,
  goal = function(s) return (p.anywhere or s[last_hole] == 1) and jumps_left(s) == 0 end,

  moves = function(s, add)
    for _, jump in ipairs(jumps) do
      if s[jump.from] == 1 and s[jump.over] == 1 and s[jump.to] == 0 then add(jump) end
    end
  end,

  apply = function(s, jump)
    s[jump.from], s[jump.over], s[jump.to] = 0, 0, 1
  end,

  heuristics = { pagoda = jumps_left },

  label = function(_, jump) return jump.from .. " to " .. jump.to end,

  show = function(s)
    local rows = {}
    for row = 1, places[#places].row do
      rows[row] = ""
    end
    for index, place in ipairs(places) do
      local indent = p.board == "triangle" and #place_at - place.row or 0
      local text = rows[place.row]
      rows[place.row] = text .. (" "):rep(indent + 2 * (place.column - 1) - #text) .. (s[index] == 1 and "o" or ".")
    end
    return table.concat(rows, "\n")
  end,

  draw = function(s)
    local points, slant = {}, p.board == "triangle" and 0.5 or 0
    for index, place in ipairs(places) do
      points[index] =
        { place.column - slant * place.row, place.row, color = s[index] == 1 and "#0072b2" or "#e4e4e4" }
    end
    return { points = points }
  end,
}
