-- Klotski: slide the blocks until the large square is at the bottom, in the middle. One block's slide, however far
-- and round whatever corners, is one move.
--
-- A board has four columns and five rows, with a letter for each block and . for a free cell.
local lab = require "searchlab"

local p = lab.params { board = "ABBC ABBC DEEF DGHF I..J" }

-- Cells are numbered with a border all round, so that a set of them is the bits of an integer and nothing wraps.
local WIDTH, HEIGHT, STRIDE = 4, 5, 5

---@param row integer from 1
---@param column integer from 1
local function cell_at(row, column) return row * STRIDE + column end

-- The small, wide, tall and large blocks, by the cells that each covers from its top left one.
local LARGE = 4
local SHAPES = { 1, 3, 1 | 1 << STRIDE, 3 | 3 << STRIDE }
local PICTURES =
  { { "o" }, { "<", ">" }, { "^", [STRIDE + 1] = "v" }, { "#", "#", [STRIDE + 1] = "#", [STRIDE + 2] = "#" } }
local STEPS = { -STRIDE, -1, 1, STRIDE }
local EXIT = cell_at(4, 2)

-- Blocks of a kind are all alike, so a state only says where each kind has its top left cells.
local text, start, floor, blocks = p.board:gsub("[%s/]", ""), { 0, 0, 0, 0 }, 0, {}
if text:find "[^%w.]" then error "the board must have a letter for each block, and . for a free cell" end
if #text ~= WIDTH * HEIGHT then error "the board must have five rows of four cells" end
for at, letter in text:gmatch "()(.)" do
  local bit = 1 << cell_at((at - 1) // WIDTH + 1, (at - 1) % WIDTH + 1)
  floor, blocks[letter] = floor | bit, (blocks[letter] or 0) | bit
end
blocks["."] = nil
for letter, cells in pairs(blocks) do
  local corner, kind = cells & -cells, 1
  while SHAPES[kind] and SHAPES[kind] * corner ~= cells do
    kind = kind + 1
  end
  if not SHAPES[kind] then error(("block %s must be a rectangle of 1 or 2 cells each way"):format(letter)) end
  start[kind] = start[kind] | corner
end
if start[LARGE] == 0 or start[LARGE] & start[LARGE] - 1 ~= 0 then error "the board must have one large square" end
local is_crowded = select(2, text:gsub("%.", "")) < 4

---Calls `add` for each other cell that a block can slide its corner to.
---@param kind integer
---@param corner integer as a bit
---@param free integer with the block lifted off
---@param add function
local function slide(kind, corner, free, add)
  local reached, frontier = corner, corner
  while frontier ~= 0 do
    local from = frontier & -frontier
    frontier = frontier ~ from
    for _, step in ipairs(STEPS) do
      local to = from << step
      if to & reached == 0 and SHAPES[kind] * to & ~free == 0 then
        reached, frontier = reached | to, frontier | to
        add(kind, corner, to)
      end
    end
  end
end

---@param bit integer
---@return integer row
---@return integer column
local function place_of(bit)
  local cell = 0
  while bit >> cell > 1 do
    cell = cell + 1
  end
  return cell // STRIDE, cell % STRIDE
end

return lab.problem {
  start = start,
  goal = function(s) return s[LARGE] == 1 << EXIT end,
  reversible = true,

  moves = function(s, add)
    local free = floor
    for kind, shape in ipairs(SHAPES) do
      free = free ~ shape * s[kind]
    end
    for kind, shape in ipairs(SHAPES) do
      local corners = s[kind]
      while corners ~= 0 do
        local corner = corners & -corners
        corners = corners ~ corner
        slide(kind, corner, free | shape * corner, add)
      end
    end
  end,

  apply = function(s, kind, from, to) s[kind] = s[kind] ~ from ~ to end,

  heuristics = {
    -- With fewer than four cells free, the large square cannot go more than one step in a move.
    distance = function(s)
      local row, column = place_of(s[LARGE])
      local steps = math.abs(row - EXIT // STRIDE) + math.abs(column - EXIT % STRIDE)
      return is_crowded and steps or math.min(steps, 1)
    end,
  },

  label = function(_, _, from, to)
    local function name(row, column) return string.char(96 + column) .. row end
    return name(place_of(from)) .. "-" .. name(place_of(to))
  end,

  show = function(s)
    local picture = {}
    for cell = cell_at(1, 1), cell_at(HEIGHT, WIDTH) do
      for kind, parts in ipairs(PICTURES) do
        for offset, symbol in pairs(s[kind] >> cell & 1 == 1 and parts or {}) do
          picture[cell + offset - 1] = symbol
        end
      end
      picture[cell] = picture[cell] or cell % STRIDE == 0 and "\n" or "."
    end
    return table.concat(picture, "", cell_at(1, 1), cell_at(HEIGHT, WIDTH))
  end,

  draw = function(s)
    local cells = { { (WIDTH + 1) / 2, (HEIGHT + 1) / 2, width = WIDTH, height = HEIGHT, color = "#e4e4e4" } }
    for kind, color in ipairs { "#e69f00", "#009e73", "#0072b2", "#d55e00" } do
      local width, height = 2 - kind % 2, (kind + 1) // 2
      for cell = cell_at(1, 1), cell_at(HEIGHT, WIDTH) do
        if s[kind] >> cell & 1 == 1 then
          local x, y = cell % STRIDE + (width - 1) / 2, cell // STRIDE + (height - 1) / 2
          table.insert(cells, { x, y, width = width - 0.1, height = height - 0.1, color = color })
        end
      end
    end
    return { cells = cells }
  end,
}
