-- The workbench and the benchmark domains, against the C that is written for two of them. It needs an empty cache.
-- Usage: searchlab exec domains.lua TILES_IDASTAR GRID_ASTAR DATA_FOLDER
local clock = require("searchlab.runtime").clock
local lab = require "searchlab"

local tiles_idastar, grid_astar, data = ...

local KORF_1_NODES = 276361932

---@param work function
---@return number
local function seconds_for(work)
  local began = clock()
  work()
  return clock() - began
end

---@param command string
---@return number
local function seconds_to_run(command)
  return seconds_for(function() assert(os.execute(command .. " > /dev/null")) end)
end

local function check_the_eight_puzzle()
  local asked = { heuristics = { "misplaced", "manhattan", "linear_conflict" } }
  assert(lab.check(lab.load "tiles", asked).status == "solved")
end
print(
  ("check on the 8-puzzle: %.2f s, and again: %.2f s"):format(
    seconds_for(check_the_eight_puzzle),
    seconds_for(check_the_eight_puzzle)
  )
)

local map, scenarios = data .. "/grids/brc202d.map", data .. "/grids/brc202d.map.scen"
local function jump_across_the_map()
  local queries, published = {}, lab.read.movingai_scenarios(scenarios)
  for index, scenario in ipairs(published) do
    queries[index] = { start = scenario.start, goal = scenario.goal }
  end
  for index, result in ipairs(lab.solve_each(lab.load("grid", { file = map, jump = true }), queries)) do
    assert(math.abs(result.cost - published[index].length) < 0.01)
  end
end
jump_across_the_map()
local ours, theirs =
  seconds_for(jump_across_the_map), seconds_to_run(("%s %s %s"):format(grid_astar, map, scenarios))
print(("jump points on brc202d: %.2f s, %.1f times as fast as A* in C"):format(ours, theirs / ours))

local pushes, unsolved, slowest = {}, {}, 0
for line in io.lines(data .. "/sokoban/microban-pushes.txt") do
  pushes[tonumber(line:match "%d+")] = tonumber(line:match " (%d+)")
end
for level = 1, 155 do
  local result =
    lab.solve(lab.load("sokoban", { file = data .. "/sokoban/microban.xsb", level = level }), { max_seconds = 10 })
  assert(result.limit or result.cost == (pushes[level] or result.cost))
  if result.limit then
    table.insert(unsolved, level)
  else
    slowest = math.max(slowest, result.seconds)
  end
end
print(
  ("Microban: %d levels in at most %.1f s each; not solved in 10 s: %s"):format(
    155 - #unsolved,
    slowest,
    table.concat(unsolved, " ")
  )
)

local boards, lengths, all_nodes = {}, {}, 0
for line in io.lines(data .. "/tiles/korf100.txt") do
  boards[#boards + 1], lengths[#boards + 1] = line:match "%d+ (.+) (%d+)"
end
for line in io.lines(data .. "/tiles/korf100-nodes.txt") do
  all_nodes = all_nodes + line:match " (%d+)"
end
local yardstick = seconds_to_run(tiles_idastar .. " " .. boards[1]) * all_nodes / KORF_1_NODES
local built = lab.solve(lab.load("tiles", { start = boards[1] }), { heuristic = "pdb" })
print(
  ("Korf's 100 would take IDA* in C %.0f s. The tables take %.0f s and %.0f MiB."):format(
    yardstick,
    built.setup_seconds,
    built.memory_mb
  )
)
for _, algorithm in ipairs { "astar", "idastar" } do
  local seconds = seconds_for(function()
    for index, board in ipairs(boards) do
      local result = lab.solve(lab.load("tiles", { start = board }), { algorithm = algorithm, heuristic = "pdb" })
      assert(result.cost == tonumber(lengths[index]))
    end
  end)
  print(
    ("  %s with them, each loaded afresh: %.1f s, %.0f times as fast"):format(
      algorithm,
      seconds,
      yardstick / seconds
    )
  )
end
