-- Pancakes: sort a stack by size, with a spatula that turns over any number of the top ones.
--
-- A state lists the pancakes from the top, and 1 is the smallest.
local lab = require "searchlab"

local p = lab.params { stack = { 3, 7, 1, 5, 8, 2, 6, 4 } }

if #p.stack == 0 then error "it takes at least 1 pancake" end

local count, sorted, is_there = #p.stack, {}, {}
for place, pancake in ipairs(p.stack) do
  if pancake < 1 or pancake > count or is_there[pancake] then
    error(("the stack must have each of 1 to %d once"):format(count))
  end
  sorted[place], is_there[pancake] = place, true
end

local puzzle = lab.problem {
  start = p.stack,
  goal = sorted,
  reversible = true,

  moves = function(_, add)
    for turned = 2, count do
      add(turned)
    end
  end,

  apply = function(s, turned)
    for place = 1, turned // 2 do
      s[place], s[turned + 1 - place] = s[turned + 1 - place], s[place]
    end
  end,

  label = function(_, turned) return "flip " .. turned end,
  show = function(s) return table.concat(s, " ") end,

  -- A pancake that is in its place is blue.
  draw = function(s)
    local cells = {}
    for place, pancake in ipairs(s) do
      cells[place] = { 0, place, width = pancake + 1, color = pancake == place and "#0072b2" or "#e69f00" }
    end
    return { cells = cells }
  end,
}

---Helmert's gap heuristic. Where two pancakes touch that should not, the spatula must go between them some time.
---@param s integer[]
local function gaps(s)
  local found = s[count] == count and 0 or 1 -- the plate counts as the largest
  for place = 2, count do
    if math.abs(s[place] - s[place - 1]) > 1 then found = found + 1 end
  end
  return found
end

---The flips that it takes to bring some of the pancakes home.
---@param smallest integer
---@param largest integer
local function database_of(smallest, largest)
  return lab.pattern_database(puzzle, {
    abstract = function(s)
      for place, pancake in ipairs(s) do
        if pancake < smallest or pancake > largest then s[place] = 0 end
      end
    end,
  })
end

-- One flip may help both groups, so their costs cannot be added. The higher of the two is still a bound.
local GROUP = count <= 16 and 5 or 3
local small, large = database_of(1, GROUP), database_of(count - GROUP + 1, count)

puzzle.heuristics = { gaps = gaps, pdb = function(s) return math.max(small(s), large(s)) end }
puzzle.heuristic = "gaps"

return puzzle
