-- lab.check, lab.distances and explore's survey, against brute force on random graphs and against known puzzles.
local lab = require "searchlab"
local lu = require "luaunit"
local support = require "support"

local graph, with = support.graph, support.with

local spec = {}

local function reachable(case)
  local is_reached = { true }
  for _ = 1, case.size do
    for _, arc in ipairs(case.arcs) do
      is_reached[arc[2]] = is_reached[arc[2]] or is_reached[arc[1]]
    end
  end
  return is_reached
end

function spec.test_distances_and_verdicts_on_random_graphs()
  local refuted = 0
  for seed = 1, 150 do
    local case = support.random_graph(seed)
    local is_reached, distance, h = reachable(case), lab.distances(case.problem), {}
    local is_admissible, is_consistent, nearest_wrong = true, true, math.huge
    for node = 1, case.size do
      local cost = case.cost[node] or math.huge
      lu.assertEquals(distance(node), is_reached[node] and cost or nil)
      h[node] = case.h[node] + (math.random(6) == 1 and 2 or 0)
      if is_reached[node] and h[node] > cost then
        is_admissible, nearest_wrong = false, math.min(nearest_wrong, cost)
      end
    end
    for _, arc in ipairs(case.arcs) do
      if is_reached[arc[1]] and h[arc[1]] > arc[3] + h[arc[2]] then is_consistent = false end
    end
    is_consistent = is_consistent and not (is_reached[case.size] and h[case.size] ~= 0)

    local checked = lab.check(case.problem, { heuristics = { mine = function(node) return h[node] end } })
    local verdict = checked.heuristics.mine
    lu.assertEquals(
      { verdict.admissible, verdict.consistent, checked.predecessors },
      { is_admissible, is_consistent, true }
    )
    local example = verdict.counterexamples.admissible
    if example then
      refuted = refuted + 1
      lu.assertEquals({ example.cost, example.h }, { nearest_wrong, h[example.state] })
      lu.assertEquals(
        lab.verify(graph(case.arcs, { start = example.state, goal = case.size }), example.moves),
        example.cost
      )
    end
  end
  lu.assertTrue(refuted > 20)
end

function spec.test_the_eight_puzzle()
  local checked = lab.check(lab.load "tiles")
  lu.assertEquals(
    { checked.status, checked.states, checked.complete, checked.reversible },
    { "solved", 181440, true, true }
  )
  for name, dominated in pairs {
    misplaced = {},
    manhattan = { "misplaced" },
    linear_conflict = { "manhattan", "misplaced" },
  } do
    local verdict = checked.heuristics[name]
    lu.assertEquals({ verdict.admissible, verdict.consistent, verdict.dominates }, { true, true, dominated })
    lu.assertEquals(
      { #verdict.by_distance, verdict.by_distance[31].states, verdict.by_distance[1].share },
      { 31, 2, 1 }
    )
  end
  lu.assertTrue(checked.heuristics.pdb.dominates.manhattan)
  local bands, states = checked.heuristics.manhattan.by_distance, 1
  local sum = 0
  for _, band in ipairs(bands) do
    sum, states = sum + band.h * band.states, states + band.states
  end
  lu.assertAlmostEquals(sum / states, 14, 1e-9) -- the mean Manhattan distance of eight tiles placed at random
end

function spec.test_both_engines_agree()
  local problem = lab.load "black_and_white"
  local function essence(engine)
    return support.exactly(with(lab.check(problem, { engine = engine }), { seconds = 0 }))
  end
  lu.assertEquals(essence "native", essence "lua")
end

function spec.test_rounding_is_no_counterexample()
  local checked = lab.check(lab.load("grid", { file = support.data "grids/arena.map" }))
  lu.assertEquals({ checked.status, checked.heuristics.octile.dominates }, { "solved", { "straight_line" } })
end

function spec.test_a_sample_is_never_a_proof_but_may_refute()
  local puzzle = lab.load("tiles", { start = "1 0 2 3 4 5 6 7 8 9 10 11 12 13 14 15" })
  local manhattan = puzzle.heuristics.manhattan
  local function greedy(s) return manhattan(s) + (manhattan(s) > 5 and 1 or 0) end
  local function far_off(s) return manhattan(s) > 35 and 500 or manhattan(s) end
  local checked =
    lab.check(puzzle, { heuristics = { "manhattan", greedy = greedy, far_off = far_off }, max_states = 5000 })
  local fair, near, far = checked.heuristics.manhattan, checked.heuristics.greedy, checked.heuristics.far_off
  lu.assertEquals(
    { checked.complete, fair.admissible, fair.consistent, fair.dominates, checked.reversible },
    { false }
  )
  lu.assertEquals(fair.by_distance[5].states, 54) -- as published for the 15-puzzle
  lu.assertEquals(
    { near.admissible, near.counterexamples[1].cost, near.counterexamples[1].is_exact },
    { false, 6, true }
  )
  lu.assertEquals({ far.admissible, far.consistent, far.counterexamples[1].is_exact }, { false, false, false })
end

function spec.test_a_sample_knows_that_a_class_may_hold_a_nearer_goal()
  local line = lab.problem {
    start = 5500,
    goal = 0,
    reversible = true,
    canonical = function(n) return n % 1000 end,
    moves = function(_, add)
      add(1)
      add(-1)
    end,
    apply = function(n, step) return n + step end,
    heuristic = function(n) return n == 600 and 999 or 0 end,
  }
  local example = lab.check(line, { max_states = 1400 }).heuristics.default.counterexamples.admissible
  lu.assertEquals({ example.state, example.is_exact }, { 600, false }) -- 1000 is a goal too
end

function spec.test_a_sample_of_an_endless_space_with_a_goal_test()
  local problem = support.endless {
    start = 0,
    goal = function(n) return n == 5 end,
    heuristic = function(n) return 2 * math.abs(5 - n) end,
  }
  local verdict = lab.check(problem, { max_states = 1000 }).heuristics.default
  lu.assertEquals({ verdict.admissible, verdict.counterexamples[1].state }, { false, 4 })
  lu.assertFalse(lab.check(problem, { max_memory_mb = 30 }).complete)
end

local function claim(name, arcs, fields)
  local checked = lab.check(graph(arcs, with({ start = 1, goal = 3 }, fields)))
  return checked[name], checked.counterexamples[name]
end

function spec.test_a_false_reversible()
  local ring = { { 1, 2, 1 }, { 2, 1, 1 }, { 2, 3, 2 }, { 3, 2, 2 } }
  lu.assertTrue((claim("reversible", ring, { reversible = true })))
  ring[4][3] = 3
  local verdict, example = claim("reversible", ring, { reversible = true })
  lu.assertEquals({ verdict, example.state, example.other, example.moves }, { false, 2, 3, { "3" } })
end

function spec.test_wrong_predecessors()
  local line = { { 1, 2, 1 }, { 2, 3, 1 }, { 0, 1, 1 } }
  local function verdict(predecessors)
    local is_right, example = claim("predecessors", line, { predecessors = predecessors })
    return { is_right, example and example.state, example and example.other }
  end
  lu.assertEquals(verdict(function(node, add) add(node - 1) end), { true })
  lu.assertEquals(
    verdict(function(node, add)
      if node ~= 3 then add(node - 1) end
    end),
    { false, 2, 3 }
  )
  lu.assertEquals(verdict(function(node, add) add(node - 1, node == 2 and 5 or 1) end), { false, 1, 2 })
  lu.assertEquals(verdict(function(node, add) add(node == 1 and 77 or node - 1) end), { false, 77, 1 })
end

function spec.test_an_unsound_canonical()
  local fork = { { 1, 2, 1 }, { 1, -2, 1 }, { 2, 3, 1 }, { -2, 3, 1 } }
  lu.assertTrue((claim("canonical", fork, { canonical = math.abs })))
  fork[4][3] = 4
  local verdict, example = claim("canonical", fork, { canonical = math.abs })
  lu.assertEquals({ verdict, example.cost, example.other_cost }, { false, 1, 4 })
  fork[4][3], fork[5] = 1, { -2, 9, 1 }
  lu.assertStrContains(select(2, claim("canonical", fork, { canonical = math.abs })).message, "different classes")
end

function spec.test_the_command()
  local run = support.shell "searchlab check black_and_white"
  lu.assertStrContains(run.out, "textbook is not admissible: h is 3, but the true cost is 2.")
  lu.assertEquals(
    { run.status, support.shell("searchlab check black_and_white --heuristic jumps").status },
    { 1, 0 }
  )
  lu.assertEquals(support.json("searchlab check repeated_expansions").heuristics.default.consistent, false)
  lu.assertStrContains(support.shell("searchlab check tiles --heuristic manhattan --max-states 99").out, "no proof")
end

function spec.test_grading_goes_on_past_errors_and_loops()
  local folder = support.folder {
    ["a.lua"] = "return function(s) return 0 end",
    ["b.lua"] = "return function(s) return s.nothing.there end",
    ["c.lua"] = "return function(s) while true do end end",
    ["d.lua"] = "while true do end",
    ["e.lua"] = "return function(",
    ["f.lua"] = "os.exit(0)",
    ["g.lua"] = "return function(s) return 99 end",
  }
  local out = support.shell(("searchlab exec scripts/examples/grade.lua missionaries %s/*.lua"):format(folder)).out
  local expected = "a.lua: admissible and consistent.*b.lua: error: .*c.lua: stopped .*d.lua: error: .*too long"
  lu.assertStrMatches(out, ".*" .. expected .. ".*e.lua: error: .*f.lua: error: .*g.lua: not admissible: h is 99.*")
end

function spec.test_the_survey_against_brute_force()
  for seed = 1, 100 do
    local case = support.random_graph(seed, 7)
    local census, dead_ends, hardest = lab.explore(case.problem), 0, nil
    for node, is_reached in pairs(reachable(case)) do
      dead_ends = dead_ends + (is_reached and not case.cost[node] and 1 or 0)
      hardest = is_reached and case.cost[node] and math.max(hardest or 0, case.cost[node]) or hardest
    end
    local function count(node, depth)
      if node == case.size or depth > case.size then return node == case.size and 1 or math.huge end
      local ways = 0
      for _, arc in ipairs(case.arcs) do
        local is_best = arc[1] == node and case.cost[arc[2]] and arc[3] + case.cost[arc[2]] == case.cost[node]
        ways = ways + (is_best and count(arc[2], depth + 1) or 0)
      end
      return ways
    end
    lu.assertEquals(
      { census.dead_ends, census.cost, census.optimal_solutions },
      { dead_ends, case.cost[1], count(1, 0) }
    )
    lu.assertEquals(census.hardest and census.hardest.cost, hardest)
  end
end

function spec.test_the_survey_of_known_puzzles()
  local census = lab.explore(lab.load "tiles")
  lu.assertEquals(
    { census.states, census.dead_ends, census.hardest.cost, census.hardest.count },
    { 181440, 0, 31, 2 }
  )
  lu.assertEquals(lab.explore(lab.load "missionaries").optimal_solutions, 4)
  lu.assertEquals(lab.explore(lab.load "peg_solitaire").optimal_solutions, 6816)
  lu.assertNil(lab.explore(lab.load "missionaries", { survey = false }).dead_ends)
end

function spec.test_distances_needs_the_whole_space()
  lu.assertErrorMsgContains("met its limit on expanded", lab.distances, support.endless(), { max_expanded = 99 })
  local distance = lab.distances(lab.load "hanoi")
  lu.assertErrorMsgContains("plain data", distance, { print })
  lu.assertEquals({ distance { 1, 1 }, distance { 7, "x" }, distance { 1, 2 } }, { 3, nil, 1 })
end

return spec
