-- The textbook's comparison on the 8-puzzle: blind search, misplaced tiles and Manhattan distance, by solution depth.
local lab = require "searchlab"

local BOARDS_AT_EACH_DEPTH, DEEPEST = 20, 24

local puzzle = lab.load("tiles", { start = "0 1 2 3 4 5 6 7 8" })
local depth_of = lab.distances(puzzle)

-- A random walk doubles back, so where it ends is asked of the true distances. There are only four boards at depth 2.
local problems = {}
for depth = 2, DEEPEST, 2 do
  local boards, is_taken = {}, {}
  for seed = 1, 50 * BOARDS_AT_EACH_DEPTH do
    local state = lab.random_walk(puzzle, depth * (1 + seed % (depth // 2)), seed)
    local board = table.concat(state.tiles, " ")
    if depth_of(state) == depth and not is_taken[board] then table.insert(boards, board) end
    is_taken[board] = true
    if #boards == BOARDS_AT_EACH_DEPTH then break end
  end
  table.insert(problems, { "tiles", params = { start = lab.each(boards) }, group = "depth " .. depth })
end

return lab.suite {
  name = "Blind search against two heuristics, on the 8-puzzle",
  problems = problems,
  solvers = {
    { name = "breadth-first", algorithm = "bfs" },
    { name = "A*, misplaced tiles", algorithm = "astar", heuristic = "misplaced" },
    { name = "A*, Manhattan distance", algorithm = "astar", heuristic = "manhattan" },
  },
}
