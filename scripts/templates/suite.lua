-- A suite of experiments: every solver on every problem. Change it into your own.
local lab = require "searchlab"

return lab.suite {
  -- A bare name is a bundled problem. Your own is a path from this file's folder, such as "puzzle.lua".
  -- lab.each stands for each of its values in turn.
  problems = {
    { "hanoi", params = { discs = lab.each { 3, 5, 7 } } },
  },

  -- An algorithm, or a table of options.
  solvers = {
    "bfs",
    { algorithm = "astar", weight = lab.each { 1, 2 } },
  },

  seeds = 1, -- more, for solvers or problems that draw random numbers
  max_seconds = 60, -- for each run
}
