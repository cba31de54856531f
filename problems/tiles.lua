-- The sliding-tile puzzle, of any width and height: the 8-puzzle, the 15-puzzle and their kin.
--
-- A board is written row by row, with 0, _ or . for the blank. Unless it is square, give its `width` or part its rows
-- with slashes. The goal is 0 1 2 ... unless you say otherwise.
local lab = require "searchlab"

local p = lab.params { start = "7 2 4 5 0 6 8 3 1", goal = "", width = 0, height = 0 }

---@class Board
---@field tiles integer[] by cell, counting from 1 at the top left
---@field blank integer the cell with no tile

---@param name string of the param
---@param text string
---@return Board
---@return integer? width if the text has several rows
local function read_board(name, text)
  local board, is_used, row_width = { tiles = {} }, {}, nil
  local is_compact = text:find "^[%d_.%s,/]*$" and select(2, text:gsub("[%d_.]", "")) <= 10 -- such as "283 164 7_5"
  for row in text:gmatch "[^/]*[^/%s]" do
    local before = #board.tiles
    for word in row:gmatch(is_compact and "[^%s,]" or "[^%s,]+") do
      local tile = word:find "^[_.]$" and 0 or word:find "^%d+$" and math.tointeger(tonumber(word))
      if not tile then error(("%s has '%s' where a tile's number should be"):format(name, word)) end
      if is_used[tile] then error(("%s has tile %d twice"):format(name, tile)) end
      table.insert(board.tiles, tile)
      is_used[tile] = true
      if tile == 0 then board.blank = #board.tiles end
    end
    row_width = row_width or #board.tiles
    if #board.tiles - before ~= row_width then error(name .. " has rows of different lengths") end
  end
  for tile = 0, math.max(#board.tiles - 1, 0) do
    if not is_used[tile] then
      error(("%s lacks tile %d: number the tiles from 1, and the blank 0"):format(name, tile))
    end
  end
  return board, text:find "/" and row_width or nil
end

local start, start_width = read_board("start", p.start)
local cells = #start.tiles

local in_order = {}
for cell = 1, cells do
  in_order[cell] = cell - 1
end
local goal, goal_width = read_board("goal", p.goal ~= "" and p.goal or table.concat(in_order, " "))
if #goal.tiles ~= cells then error(("goal has %d cells, but start has %d"):format(#goal.tiles, cells)) end

for _, side in ipairs { p.width, p.height } do
  if side < 0 or side > 0 and cells % side ~= 0 then
    error(("%d cells make no board with a side of %d"):format(cells, side))
  end
end
local width = p.width ~= 0 and p.width or start_width or goal_width
width = width or math.tointeger(p.height ~= 0 and cells // p.height or math.sqrt(cells))
if not width then error(("start has %d cells, which is no square: give its width, as in width=3"):format(cells)) end
local height = p.height ~= 0 and p.height or cells // width
if width * height ~= cells or (start_width or width) ~= width or (goal_width or width) ~= width then
  error(("start and goal do not both fit a board of width %d and height %d"):format(width, height))
end

---@param cell integer
local function row_of(cell) return (cell - 1) // width end

---@param cell integer
local function column_of(cell) return (cell - 1) % width end

---@param from integer
---@param to integer
local function steps(from, to)
  return math.abs(row_of(from) - row_of(to)) + math.abs(column_of(from) - column_of(to))
end

-- Worked out once, so that the heuristics only look things up. The blank is no tile, and counts for nothing.
local home, distance = {}, {}
for home_cell, tile in ipairs(goal.tiles) do
  home[tile], distance[tile] = home_cell, {}
  for cell = 1, cells do
    distance[tile][cell] = tile == 0 and 0 or steps(cell, home_cell)
  end
end

---Every tile that is out of place must move at least once.
---@param s Board
local function misplaced(s)
  local count = 0
  for cell, tile in ipairs(s.tiles) do
    if tile ~= 0 and home[tile] ~= cell then count = count + 1 end
  end
  return count
end

---Every tile must travel at least its distance from home.
---@param s Board
local function manhattan(s)
  local sum = 0
  for cell, tile in ipairs(s.tiles) do
    sum = sum + distance[tile][cell]
  end
  return sum
end

---Of the tiles that are in a line and belong in it, the fewest that must leave so that the rest can pass to their
---homes: all but the longest run that is already in order.
---@param s Board
---@param first integer the line's first cell
---@param stride integer from each of its cells to the next
---@param length integer
---@param line_of fun(cell: integer): integer
local function must_leave(s, first, stride, length, line_of)
  local run_ends, longest, leaving = {}, 0, 0 -- run_ends[n] is the lowest home that ends an ordered run of n tiles
  for cell = first, first + stride * (length - 1), stride do
    local tile = s.tiles[cell]
    if tile ~= 0 and line_of(home[tile]) == line_of(first) then
      local run = 1
      while run <= longest and run_ends[run] < home[tile] do
        run = run + 1
      end
      run_ends[run] = home[tile]
      if run > longest then
        longest = run
      else
        leaving = leaving + 1
      end
    end
  end
  return leaving
end

---A tile that leaves its line and comes back makes two moves that the Manhattan distance does not count.
---@param s Board
local function linear_conflict(s)
  local leaving = 0
  for row = 0, height - 1 do
    leaving = leaving + must_leave(s, row * width + 1, 1, width, row_of)
  end
  for column = 1, width do
    leaving = leaving + must_leave(s, column, width, height, column_of)
  end
  return manhattan(s) + 2 * leaving
end

---A move swaps two cells' contents and takes the blank one step. So the swaps that turn one board into another and
---the steps between their blanks are both even or both odd. In a single line, tiles cannot pass each other at all.
---@param from Board
---@param to Board? nil where a solve has several goals, or a function for one
local function solvable(from, to)
  for _, board in ipairs { from, to } do
    if
      type(board) ~= "table"
      or type(board.tiles) ~= "table"
      or #board.tiles ~= cells
      or board.tiles[board.blank] ~= 0
    then
      error(
        ("a state here is { tiles = { %d numbers }, blank = the cell of the 0 }; or use the params"):format(cells)
      )
    end
  end
  if not to then return true end
  local tiles, cell_of, swaps = from.tiles, {}, 0
  if width == 1 or height == 1 then
    table.insert(tiles, to.blank, table.remove(tiles, from.blank))
    return table.concat(tiles, " ") == table.concat(to.tiles, " ")
  end
  for cell, tile in ipairs(to.tiles) do
    cell_of[tile] = cell
  end
  for cell = 1, cells do
    while cell_of[tiles[cell]] ~= cell do
      local target = cell_of[tiles[cell]]
      if tiles[target] == tiles[cell] then return false end
      tiles[cell], tiles[target], swaps = tiles[target], tiles[cell], swaps + 1
    end
  end
  return swaps % 2 == steps(from.blank, to.blank) % 2
end

local puzzle = lab.problem {
  start = start,
  goal = goal,
  reversible = true,
  solvable = solvable,

  -- A move is the cell that the blank goes to: up, left, right or down, as in Korf's published counts.
  moves = function(s, add)
    local blank = s.blank
    if blank > width then add(blank - width) end
    if column_of(blank) > 0 then add(blank - 1) end
    if column_of(blank) < width - 1 then add(blank + 1) end
    if blank <= cells - width then add(blank + width) end
  end,

  apply = function(s, cell)
    s.tiles[s.blank], s.tiles[cell] = s.tiles[cell], 0
    s.blank = cell
  end,

  heuristic = "manhattan",
  heuristics = { misplaced = misplaced, manhattan = manhattan, linear_conflict = linear_conflict },

  label = function(s, cell) return "slide " .. s.tiles[cell] end,

  show = function(s)
    local text, cell_format = {}, "%" .. #tostring(cells - 1) .. "s"
    for cell, tile in ipairs(s.tiles) do
      text[cell] = cell_format:format(tile == 0 and "." or tile) .. (cell % width == 0 and "\n" or " ")
    end
    return table.concat(text):sub(1, -2)
  end,

  -- A tile that is home is blue.
  draw = function(s)
    local squares = {}
    for cell, tile in ipairs(s.tiles) do
      local x, y, color = column_of(cell) + 1, row_of(cell) + 1, home[tile] == cell and "#0072b2" or "#e69f00"
      squares[cell] = tile == 0 and { x, y, color = "#e4e4e4" } or { x, y, color = color, text = tostring(tile) }
    end
    return { cells = squares }
  end,
}

-- Pattern databases. Each knows the fewest moves of its own tiles that bring those home, whatever the others are.
-- No move is counted by two of them, so their sum is admissible.

---The home cells of the tiles that each database knows. Tiles that are neighbors at home get in each other's way the
---most. On larger boards fewer go together, to keep each table under 60 million entries.
---@return integer[][]
local function partition()
  if width == 4 and height == 4 and goal.blank == 1 then
    return { { 2, 5, 6, 9, 10, 13 }, { 3, 4, 7, 8, 11, 12 }, { 14, 15, 16 } }
  end
  local size, entries, groups = 0, cells, { {} }
  while size < (cells - 1) / 2 and entries * (cells - size - 1) < (cells <= 16 and 6e7 or 1e7) do
    size, entries = size + 1, entries * (cells - size - 1)
  end
  for cell = 1, cells do
    if #groups[#groups] == size and cell ~= goal.blank then table.insert(groups, {}) end
    if cell ~= goal.blank then table.insert(groups[#groups], cell) end
  end
  return groups
end

local databases = {}
for index, group in ipairs(partition()) do
  local is_known = {}
  for _, cell in ipairs(group) do
    is_known[goal.tiles[cell]] = true
  end
  databases[index] = lab.pattern_database(puzzle, {
    abstract = function(s)
      for cell, tile in ipairs(s.tiles) do
        if not is_known[tile] then s.tiles[cell] = 0 end
      end
    end,
    cost = function(s, cell) return s.tiles[cell] == 0 and 0 or 1 end,
  })
end

---@param s Board
local function sum_of_databases(s)
  local sum = 0
  for _, database in ipairs(databases) do
    sum = sum + database(s)
  end
  return sum
end

---@param cell integer
local function across_diagonal(cell) return column_of(cell) * width + row_of(cell) + 1 end

local has_mirror = width == height and across_diagonal(goal.blank) == goal.blank
local mirror_tile = {}
for cell, tile in ipairs(has_mirror and goal.tiles or {}) do
  mirror_tile[tile] = goal.tiles[across_diagonal(cell)]
end

---A board's mirror image in the diagonal is just as far from the goal, and the same tables may know more about it.
---@param s Board
function puzzle.heuristics.pdb(s)
  local direct, tiles = sum_of_databases(s), s.tiles
  if not has_mirror then return direct end
  for row = 0, height - 1 do
    for column = 0, width - 1 do
      local cell, across = row * width + column + 1, column * width + row + 1
      if cell <= across then
        tiles[cell], tiles[across] = mirror_tile[tiles[across]], mirror_tile[tiles[cell]]
      end
    end
  end
  s.blank = across_diagonal(s.blank)
  return math.max(direct, sum_of_databases(s))
end

return puzzle
