-- A game: take one, two or three matches, and whoever takes the last one wins. Change it into your own.
local lab = require "searchlab"

local p = lab.params { matches = 10 } -- matches=21 on the command line overrides this

return lab.game {
  -- A state is any plain value: a number, a string, or tables of those.
  start = { left = p.matches, player = 1 },
  player = function(s) return s.player end,

  -- Call `add` once for each legal move, with any values that describe it.
  moves = function(s, add)
    for taken = 1, math.min(3, s.left) do
      add(taken)
    end
  end,

  -- Make one move. `s` is a copy, so change it freely.
  apply = function(s, taken)
    s.left, s.player = s.left - taken, 3 - s.player
  end,

  -- Nothing while the game goes on. Then above 0 if player 1 has won, below 0 if player 2 has, and 0 for a draw.
  outcome = function(s)
    if s.left == 0 then return s.player == 2 and 1 or -1 end
  end,

  -- Optional: a state as text. A game too long to search to its end also wants a `heuristic`.
  show = function(s) return ("%d left"):format(s.left) end,
}
