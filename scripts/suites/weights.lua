-- The weight on h: how much effort it saves on the 15-puzzle, and how much longer it makes the solutions.
local lab = require "searchlab"

local solved = lab.load("tiles", { start = "0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15" })

local boards = {}
for seed = 1, 40 do
  boards[seed] = table.concat(lab.random_walk(solved, 50, seed).tiles, " ")
end

return lab.suite {
  name = "The weight on h, against cost and effort",
  problems = { { "tiles", params = { start = lab.each(boards) } } },
  solvers = {
    { name = "A*", algorithm = "astar", heuristic = "manhattan", weight = lab.each { 1, 1.2, 1.5, 2, 3, 5 } },
  },
  max_expanded = 5000000,
}
