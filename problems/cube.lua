-- The 2x2x2 Rubik's cube. A move turns a face by a quarter either way, or by a half.
--
-- Turning one face is the same as turning the opposite one, so the corner at the bottom, back and left stays put, and
-- only U, R and F move. A state says which of the other seven corners is in each place, and how it is twisted there.
local lab = require "searchlab"

local p = lab.params { scramble = "R U F' R2 U' F R' U2 F2 R" }

-- Each place by its faces: the top or bottom one first, and then clockwise.
local PLACES = { "URF", "UFL", "ULB", "UBR", "DFR", "DLF", "DRB" }

-- A quarter turn clockwise moves the corner in each of its places to the next, and twists it on the way.
local FACES = {
  { name = "U", places = { 1, 2, 3, 4 }, twists = { 0, 0, 0, 0 } },
  { name = "R", places = { 1, 4, 7, 5 }, twists = { 1, 2, 1, 2 } },
  { name = "F", places = { 1, 5, 6, 2 }, twists = { 2, 1, 2, 1 } },
}
local SUFFIXES = { "", "2", "'" }

---@class Cube
---@field corner integer[]
---@field twist integer[]

---@param s Cube
---@param face table
---@param quarters integer
local function turn(s, face, quarters)
  for _ = 1, quarters do
    local corner, twist = s.corner[face.places[4]], s.twist[face.places[4]] + face.twists[4]
    for step, place in ipairs(face.places) do
      corner, s.corner[place] = s.corner[place], corner
      twist, s.twist[place] = s.twist[place] + face.twists[step], twist % 3
    end
  end
end

---@return Cube
local function solved() return { corner = { 1, 2, 3, 4, 5, 6, 7 }, twist = { 0, 0, 0, 0, 0, 0, 0 } } end

local QUARTERS = { [""] = 1, ["2"] = 2, ["2'"] = 2, ["'"] = 3, ["’"] = 3 }

local start = solved()
for word in p.scramble:gmatch "[^%s,]+" do
  local face, quarters = ("URF"):find(word:sub(1, 1):upper(), 1, true), QUARTERS[word:sub(2)]
  if not (face and quarters) then
    error(("'%s' is no move; those are U, R and F, with 2 or ' after"):format(word))
  end
  turn(start, FACES[face], quarters)
end

-- Where each sticker is in the picture: the place of its corner, and its face. X is the corner that stays put.
local NET = [[
      3U 4U
      2U 1U
3L 2L 2F 1F 1R 4R 4B 3B
XL 6L 6F 5F 5R 7R 7B XB
      6D 5D
      XD 7D]]

local COLORS = { U = "#e4e4e4", D = "#f0e442", F = "#009e73", B = "#0072b2", R = "#d55e00", L = "#cc79a7" }

---A sticker is shown by the face that it belongs on.
---@param s Cube
---@return string
local function show(s)
  local function sticker(digit, face)
    local place = tonumber(digit)
    if not place then return face end
    local side = (PLACES[place]:find(face) - 1 - s.twist[place]) % 3 + 1
    return PLACES[s.corner[place]]:sub(side, side)
  end
  return (NET:gsub("(%w)(%u)", sticker):gsub("      ", "    "))
end

local puzzle = lab.problem {
  start = start,
  goal = solved(),
  reversible = true,

  moves = function(_, add)
    for _, face in ipairs(FACES) do
      for quarters = 1, 3 do
        add(face, quarters)
      end
    end
  end,
  apply = turn,

  label = function(_, face, quarters) return face.name .. SUFFIXES[quarters] end,

  show = show,

  draw = function(s)
    local rows = {}
    for row in show(s):gmatch "[^\n]+" do
      rows[#rows + 1] = row:gsub("(.) ", "%1")
    end
    return { rows = rows, colors = COLORS }
  end,
}

---The turns that it takes to untwist all the corners, and to place those from `first` to `last`.
---The others are all taken for corner 4.
---@param first integer
---@param last integer
local function database_of(first, last)
  return lab.pattern_database(puzzle, {
    abstract = function(s)
      for place, corner in ipairs(s.corner) do
        if corner < first or corner > last then s.corner[place] = 4 end
      end
    end,
  })
end

local top, bottom = database_of(1, 3), database_of(5, 7)

puzzle.heuristics = { pdb = function(s) return math.max(top(s), bottom(s)) end }

return puzzle
