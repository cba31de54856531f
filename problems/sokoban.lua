-- Sokoban: push every box onto a goal, with the fewest pushes. Walking is free, so a move is one push.
--
-- `file` is a collection of levels, and `level` the number or the title of one of them.
local lab = require "searchlab"

local p = lab.params { file = "", level = "1" }

local EXAMPLE = { rows = { "#######", "#  .  #", "# $#$ #", "#. @  #", "#######" } }

local levels, level = p.file == "" and { EXAMPLE } or lab.read.sokoban(p.file), nil
for _, candidate in ipairs(levels) do
  if candidate.title == p.level then level = candidate end
end
level = levels[tonumber(p.level) or 0]
  or level
  or error(("there is no level '%s'; give a title, or a number from 1 to %d"):format(p.level, #levels))

-- The floor that the player can ever reach is numbered from 1. beside[way][cell] is the next cell that way, or 0.
local WAYS = { { "up", 0, -1 }, { "left", -1, 0 }, { "right", 1, 0 }, { "down", 0, 1 } }
local UP, LEFT, RIGHT, DOWN = 1, 2, 3, 4

---@param x integer
---@param y integer
local function symbol_at(x, y) return level.rows[y]:sub(x, x) end

local floor, cell_at, beside = {}, {}, { { [0] = 0 }, { [0] = 0 }, { [0] = 0 }, { [0] = 0 } }
for y, row in ipairs(level.rows) do
  cell_at[y] = {}
  local x = row:find "[@+]"
  if x then
    floor[1], cell_at[y][x] = { x = x, y = y }, 1
  end
end
for cell, place in ipairs(floor) do
  for way, step in ipairs(WAYS) do
    local x, y = place.x + step[2], place.y + step[3]
    if symbol_at(x, y) ~= "#" and not cell_at[y][x] then
      table.insert(floor, { x = x, y = y })
      cell_at[y][x] = #floor
    end
    beside[way][cell] = cell_at[y][x] or 0
  end
end

local boxes, goals, is_goal = {}, {}, {}
for cell, place in ipairs(floor) do
  is_goal[cell] = symbol_at(place.x, place.y):find "[.*+]" ~= nil
  if is_goal[cell] then table.insert(goals, cell) end
  if symbol_at(place.x, place.y):find "[$*]" then table.insert(boxes, cell) end
end

local is_walled_off = false -- a box or a goal that the player cannot get to
for y, row in ipairs(level.rows) do
  for x in row:gmatch "()[$.]" do
    is_walled_off = is_walled_off or not cell_at[y][x]
  end
end

-- pushes[goal][cell] is what it takes to get a box from the cell to the goal with no other box in the way. It is found
-- by pulling one from there. A cell from which no goal can be reached is a dead square.
local NEVER = 1000000
local pushes, is_alive = {}, { [0] = false }
for index, goal in ipairs(goals) do
  local distance, queue = { [goal] = 0 }, { goal }
  for _, cell in ipairs(queue) do
    for _, next_to in ipairs(beside) do
      local from = next_to[cell]
      if next_to[from] ~= 0 and not distance[from] then
        distance[from], queue[#queue + 1] = distance[cell] + 1, from
      end
    end
  end
  pushes[index] = {}
  for cell = 1, #floor do
    pushes[index][cell], is_alive[cell] = distance[cell] or NEVER, is_alive[cell] or distance[cell] ~= nil
  end
end

---@class Warehouse
---@field boxes integer[] their cells, in order
---@field player integer

local FREE, BOX, WALL, WALKED = 0, 1, 2, 3

---@param s Warehouse
---@return integer[] # what is on each cell
local function survey(s)
  local on = { [0] = WALL }
  for cell = 1, #floor do
    on[cell] = FREE
  end
  for _, box in ipairs(s.boxes) do
    on[box] = BOX
  end
  return on
end

---Marks all the cells that the player can walk to, and returns the lowest.
---@param on integer[]
---@param player integer
---@return integer
local function walk(on, player)
  local pending, count, lowest = { player }, 1, player
  on[player] = WALKED
  while count > 0 do
    local cell = pending[count]
    count, lowest = count - 1, math.min(lowest, cell)
    for way = 1, 4 do
      local next_cell = beside[way][cell]
      if on[next_cell] == FREE then
        on[next_cell], pending[count + 1], count = WALKED, next_cell, count + 1
      end
    end
  end
  return lowest
end

---Whether a box can never move again; and if so, whether it or a box that holds it is off a goal. While its neighbors
---are asked the same, it counts as a wall.
---@param on integer[]
---@param box integer
---@return boolean is_frozen
---@return boolean is_lost
local function freezes(on, box)
  local is_frozen, is_lost = true, not is_goal[box]
  on[box] = WALL
  for axis = 1, 2 do
    local one, other = beside[axis == 1 and UP or LEFT][box], beside[axis == 1 and DOWN or RIGHT][box]
    local is_held = on[one] == WALL or on[other] == WALL or not (is_alive[one] or is_alive[other])
    for side = 1, 2 do
      local neighbor = side == 1 and one or other
      if is_frozen and not is_held and on[neighbor] == BOX then
        local holds, loses = freezes(on, neighbor)
        is_held, is_lost = holds, is_lost or holds and loses
      end
    end
    is_frozen = is_frozen and is_held
  end
  on[box] = BOX
  return is_frozen, is_frozen and is_lost
end

---Each box needs at least the pushes to its nearest goal.
---@param s Warehouse
local function nearest(s)
  local sum = 0
  for _, box in ipairs(s.boxes) do
    local least = NEVER
    for _, distance in ipairs(pushes) do
      least = math.min(least, distance[box])
    end
    sum = sum + least
  end
  return sum < NEVER and sum or math.huge
end

---But each needs a goal of its own. This is the cheapest way to share those out, by the Hungarian method.
---@param s Warehouse
local function matching(s)
  if is_walled_off then return math.huge end
  local box_price, goal_price, owner, came_from, slack, is_seen = {}, {}, {}, {}, {}, {}
  for index = 0, #goals do
    box_price[index], goal_price[index], owner[index] = 0, 0, 0
  end
  for box = 1, #goals do
    local goal = 0 -- a spare one, which the new box has until a real one is free
    for index = 0, #goals do
      slack[index], is_seen[index] = math.maxinteger, false
    end
    owner[0] = box
    repeat
      local holder, least, best = owner[goal], math.maxinteger, 0
      is_seen[goal] = true
      for other = 1, #goals do
        if not is_seen[other] then
          local price = pushes[other][s.boxes[holder]] - box_price[holder] - goal_price[other]
          if price < slack[other] then
            slack[other], came_from[other] = price, goal
          end
          if slack[other] < least then
            least, best = slack[other], other
          end
        end
      end
      for other = 0, #goals do
        if is_seen[other] then
          box_price[owner[other]], goal_price[other] = box_price[owner[other]] + least, goal_price[other] - least
        else
          slack[other] = slack[other] - least
        end
      end
      goal = best
    until owner[goal] == 0
    repeat
      owner[goal], goal = owner[came_from[goal]], came_from[goal]
    until goal == 0
  end
  return -goal_price[0] < NEVER and -goal_price[0] or math.huge
end

return lab.problem {
  start = { boxes = boxes, player = 1 },
  solvable = function() return not is_walled_off end,

  goal = function(s)
    for _, box in ipairs(s.boxes) do
      if not is_goal[box] then return false end
    end
    return not is_walled_off
  end,

  -- No box is pushed onto a dead square, or so that one freezes off a goal.
  moves = function(s, add)
    local on = survey(s)
    walk(on, s.player)
    for index, box in ipairs(s.boxes) do
      for way = 1, 4 do
        local behind, ahead = beside[5 - way][box], beside[way][box]
        local was_ahead = on[ahead]
        if on[behind] == WALKED and is_alive[ahead] and was_ahead ~= BOX then
          on[box] = FREE
          local _, is_lost = freezes(on, ahead)
          on[box], on[ahead] = BOX, was_ahead
          if not is_lost then add(index, way) end
        end
      end
    end
  end,

  apply = function(s, index, way)
    local list, moved = s.boxes, beside[way][s.boxes[index]]
    s.player = list[index]
    while index > 1 and list[index - 1] > moved do
      list[index], index = list[index - 1], index - 1
    end
    while index < #list and list[index + 1] < moved do
      list[index], index = list[index + 1], index + 1
    end
    list[index] = moved
  end,

  -- Where exactly the player stands makes no difference, only the cells within walking distance.
  canonical = function(s) s.player = walk(survey(s), s.player) end,

  heuristics = { nearest = nearest, matching = matching },
  heuristic = "matching",

  label = function(s, index, way)
    local place = floor[s.boxes[index]]
    return ("%d,%d %s"):format(place.x, place.y, WAYS[way][1])
  end,

  show = function(s)
    local on, rows = survey(s), {}
    for y, row in ipairs(level.rows) do
      rows[y] = row:gsub("().", function(x)
        local cell = cell_at[y][x]
        local symbols = cell == s.player and "@+" or on[cell] == BOX and "$*" or " ."
        return cell and (is_goal[cell] and symbols:sub(2) or symbols:sub(1, 1))
      end)
    end
    return table.concat(rows, "\n")
  end,

  -- Goals are blue, and a box turns green on one.
  draw = function(s)
    local cells, player = {}, floor[s.player]
    for index, box in ipairs(s.boxes) do
      cells[index] = { floor[box].x, floor[box].y, color = is_goal[box] and "#009e73" or "#e69f00" }
    end
    return {
      rows = level.rows,
      colors = { ["#"] = "#444444", ["."] = "#56b4e9", ["*"] = "#56b4e9", ["+"] = "#56b4e9" },
      cells = cells,
      points = { { player.x, player.y, color = "#d55e00" } },
    }
  end,
}
