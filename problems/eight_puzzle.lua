-- The textbook's 8-puzzle, whose goal has the blank in the middle. For other sizes, and for speed, see `tiles`.
local lab = require "searchlab"

local p = lab.params { start = "283 164 7_5", goal = "123 8_4 765" }

local BLANK = 0

---A state is its nine cells, row by row.
---@param text string
---@return integer[]
local function board(text)
  local cells = {}
  for symbol in text:gmatch "[^%s,/]" do
    table.insert(cells, symbol == "_" and BLANK or tonumber(symbol) or -1)
  end
  local sorted = { table.unpack(cells) }
  table.sort(sorted)
  if table.concat(sorted) ~= "012345678" then error(("'%s' must hold 1 to 8 and _, once each"):format(text)) end
  return cells
end

---@param s integer[]
---@param wanted integer
---@return integer row from 0
---@return integer column from 0
local function find(s, wanted)
  local cell = 0
  while s[cell + 1] ~= wanted do
    cell = cell + 1
  end
  return cell // 3, cell % 3
end

-- The ways that the blank can go, in the book's order.
local DIRECTIONS = {
  { name = "left", down = 0, across = -1 },
  { name = "up", down = -1, across = 0 },
  { name = "right", down = 0, across = 1 },
  { name = "down", down = 1, across = 0 },
}

return lab.problem {
  start = board(p.start),
  goal = board(p.goal),
  reversible = true,

  moves = function(s, add)
    local row, column = find(s, BLANK)
    for _, direction in ipairs(DIRECTIONS) do
      local to_row, to_column = row + direction.down, column + direction.across
      if to_row >= 0 and to_row < 3 and to_column >= 0 and to_column < 3 then add(direction) end
    end
  end,

  apply = function(s, direction)
    local row, column = find(s, BLANK)
    local from = 3 * row + column + 1
    local to = from + 3 * direction.down + direction.across
    s[from], s[to] = s[to], BLANK
  end,

  heuristic = "misplaced",
  heuristics = {
    -- The book's W.
    misplaced = function(s, goal)
      local count = 0
      for cell, tile in ipairs(s) do
        if tile ~= BLANK and tile ~= goal[cell] then count = count + 1 end
      end
      return count
    end,

    -- The book's P.
    manhattan = function(s, goal)
      local sum = 0
      for tile = 1, 8 do
        local row, column = find(s, tile)
        local home_row, home_column = find(goal, tile)
        sum = sum + math.abs(row - home_row) + math.abs(column - home_column)
      end
      return sum
    end,
  },

  label = function(_, direction) return direction.name end,

  show = function(s) return (("%d%d%d\n%d%d%d\n%d%d%d"):format(table.unpack(s)):gsub("0", "_")) end,

  -- A tile that is home is blue.
  draw = function(s)
    local cells, goal = {}, board(p.goal)
    for cell, tile in ipairs(s) do
      local x, y, color = (cell - 1) % 3 + 1, (cell - 1) // 3 + 1, tile == goal[cell] and "#0072b2" or "#e69f00"
      cells[cell] = tile == BLANK and { x, y, color = "#e4e4e4" } or { x, y, color = color, text = tostring(tile) }
    end
    return { cells = cells }
  end,
}
