-- Times what a suite adds to its runs, how it gains from a second core, and its report.
-- Usage: searchlab exec scripts/bench/suites.lua SCRATCH_FOLDER
local clock = require("searchlab.runtime").clock
local lab = require "searchlab"

local out = assert(arg[1], "give a scratch folder") .. "/bench-suite"

---@param suite searchlab.Suite
---@param jobs integer
---@return number seconds
local function time_afresh(suite, jobs)
  os.remove(out .. "/runs.jsonl")
  local began = clock()
  require("searchlab.suite.run").suite(suite, { out = out, jobs = jobs })
  return clock() - began
end

---@param instances integer
---@param seeds integer
---@return searchlab.Suite # of five tiny runs for each instance and seed
local function tiny(instances, seeds)
  local puzzle, boards = lab.load("tiles", { start = "0 1 2 3 4 5 6 7 8" }), {}
  for seed = 1, instances do
    boards[seed] = table.concat(lab.random_walk(puzzle, 4, seed).tiles, " ")
  end
  return lab.suite {
    problems = { { "tiles", params = { start = lab.each(boards) } } },
    solvers = { "bfs", "ucs", "greedy", "astar", "idastar" },
    seeds = seeds,
  }
end

print(("10,000 tiny runs on one worker: %.2f ms a run, all told"):format(time_afresh(tiny(2000, 1), 1) / 10))

local long = lab.suite {
  problems = { { "tiles", params = { start = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3" } } },
  solvers = { { algorithm = "idastar", heuristic = "manhattan" } },
  seeds = 4,
  max_expanded = 50000000,
}
print(("long runs: two workers are %.2f times as fast as one"):format(time_afresh(long, 1) / time_afresh(long, 2)))

for _, seeds in ipairs { 1, 10 } do
  time_afresh(tiny(2000, seeds), 2)
  local began = clock()
  lab.report(out)
  print(("a report on %d runs: %.1f s"):format(10000 * seeds, clock() - began))
end
