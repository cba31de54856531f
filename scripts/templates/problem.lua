-- A puzzle: take a knight across a chessboard in the fewest moves. Change it into your own.
local lab = require "searchlab"

local p = lab.params { size = 8 } -- size=20 on the command line overrides this

return lab.problem {
  -- A state is any plain value: a number, a string, or tables of those.
  start = { x = 1, y = 1 },
  goal = { x = p.size, y = p.size }, -- or function(s), true at a goal

  -- Call `add` once for each move, with any values that describe it.
  moves = function(_, add)
    for dx = -2, 2 do
      for dy = -2, 2 do
        if math.abs(dx * dy) == 2 then add(dx, dy) end
      end
    end
  end,

  -- Make one move. `s` is a copy, so change it freely.
  apply = function(s, dx, dy)
    s.x, s.y = s.x + dx, s.y + dy
  end,

  -- The rest is optional. This drops the moves that leave the board.
  valid = function(s) return s.x >= 1 and s.x <= p.size and s.y >= 1 and s.y <= p.size end,

  -- A guess at the moves left, which must never be too high. `searchlab check` tells you if it is.
  heuristic = function(s, goal) return (math.abs(s.x - goal.x) + math.abs(s.y - goal.y)) / 3 end,

  -- A move and a state as text, and a state as a picture for --view.
  label = function(_, dx, dy) return ("%+d, %+d"):format(dx, dy) end,
  show = function(s) return ("(%d, %d)"):format(s.x, s.y) end,
  draw = function(s)
    local middle = (p.size + 1) / 2
    return {
      cells = { { middle, middle, width = p.size, height = p.size, color = "#e4e4e4" } },
      points = { { s.x, s.y, color = "#0072b2" } },
    }
  end,
}
