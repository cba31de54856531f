-- A level generator: the maze whose shortest way out is the longest. Its fitness solves each maze that it is shown.
local lab = require "searchlab"

local p = lab.params { width = 9, height = 7 }

local EXIT = p.width * p.height -- cells count row by row, from the entrance at the top left

---@param x integer[] a bit for each cell, which is 1 where it is a wall
---@return searchlab.Problem
local function maze_of(x)
  return lab.problem {
    start = 1,
    goal = EXIT,
    moves = function(cell, add)
      if cell > p.width then add(-p.width) end
      if cell <= EXIT - p.width then add(p.width) end
      if (cell - 1) % p.width > 0 then add(-1) end
      if cell % p.width > 0 then add(1) end
    end,
    apply = function(cell, step) return cell + step end,
    valid = function(cell) return x[cell] == 0 or cell == 1 or cell == EXIT end,
    heuristic = function(cell) return (EXIT - cell) // p.width + (EXIT - cell) % p.width end,
  }
end

---@param x integer[]
---@return string
local function show(x)
  local picture = {}
  for cell, wall in ipairs(x) do
    picture[cell] = wall == 1 and "#" or " "
  end
  for _, cell in ipairs(lab.solve(maze_of(x)).states or {}) do
    picture[cell] = "."
  end
  picture[1], picture[EXIT] = "S", "E"
  return (table.concat(picture):gsub(("."):rep(p.width), "|%0|\n"))
end

return lab.optimization {
  genome = lab.bits(EXIT),
  maximize = true,

  -- A maze with no way out is the less bad, the nearer to the exit one can get.
  fitness = function(x)
    local maze = maze_of(x)
    local result = lab.solve(maze)
    if result.status == "solved" then return result.cost end
    local trail = result.closest.states
    return -maze.heuristic(trail[#trail])
  end,

  show = show,

  draw = function(x)
    local rows = {}
    for row in show(x):gmatch "|(.-)|" do
      table.insert(rows, row)
    end
    return {
      rows = rows,
      colors = { ["#"] = "#444444", [" "] = "#e4e4e4", ["."] = "#e69f00", S = "#0072b2", E = "#009e73" },
    }
  end,

  defaults = { population = 40, generations = 150, crossover = "two_point" },
}
