-- lab.pattern_database: its costs against brute force, its compiled lookups, and its cache.
local lab = require "searchlab"
local lu = require "luaunit"
local support = require "support"

local with = support.with

local spec = {}

local function identity(s) return s end

local function every_state(problem)
  local space <close>, states = lab.space(problem), {}
  for id = 1, lab.explore(problem, { survey = false }).states do
    space:successors(id)
    states[id] = space:state(id)
  end
  return states
end

function spec.test_it_holds_the_true_costs_where_moves_cannot_be_undone()
  for seed = 1, 60 do
    local case = support.random_graph(seed)
    local h = lab.pattern_database(case.problem, { abstract = identity })
    for node = case.size, 1, -1 do
      lu.assertEquals(h(node), case.cost[node] or math.huge)
    end
  end
end

function spec.test_a_cost_that_differs_backwards()
  local puzzle = lab.load("pancakes", { stack = { 2, 5, 1, 4, 3 } })
  local function cost(s) return s[1] <= 2 and 300 or 0 end
  local h = lab.pattern_database(puzzle, { abstract = identity, cost = cost })
  local distance = lab.distances(lab.problem(with(puzzle, { cost = cost })))
  for _, state in ipairs(every_state(puzzle)) do
    lu.assertEquals(h(state), distance(state))
  end
  lu.assertEquals(lab.pattern_database(puzzle, { abstract = identity }) { 1, 1, 1, 1, 1 }, math.huge)
end

local MARKS = { [0] = 0, "a", "b", true, false, false }

local function with_tiles(change)
  return function(s)
    for cell, tile in ipairs(s.tiles) do
      s.tiles[cell] = change(tile, cell)
    end
  end
end

local ABSTRACTIONS = {
  with_tiles(function(tile) return tile > 2 and -1 or tile end),
  with_tiles(function(tile) return MARKS[tile] end),
  function(s)
    for cell = 1, #s.tiles do
      if s.tiles[cell] < 3 then s.tiles[cell] = 0 end
    end
    return s
  end,
  function(s)
    local tiles = {}
    for cell, tile in ipairs(s.tiles) do
      tiles[cell] = tile > 3 and 1000.5 or tile
    end
    return { tiles = tiles, blank = s.blank }
  end,
  function(s) -- not cell by cell: each cell is read after its neighbor is written
    local previous = 0
    for cell, tile in ipairs(s.tiles) do
      s.tiles[cell], previous = math.min(tile, 3) + 0 * previous, tile
    end
  end,
  function(s) s.tiles[s.blank] = 0 end,
}

function spec.test_lookups_compile_and_agree()
  local puzzle = lab.load("tiles", { start = "4 1 5 / 2 3 0" })
  puzzle.solvable = nil
  local least = lab.solve(puzzle).cost
  for _, abstract in ipairs(ABSTRACTIONS) do
    local h = lab.pattern_database(puzzle, { abstract = abstract })
    local function of_a_new_table(s) return h { tiles = { table.unpack(s.tiles) }, blank = s.blank } end
    for _, heuristic in ipairs { h, of_a_new_table } do
      lu.assertEquals(support.on_both(puzzle, { heuristic = heuristic }).cost, least)
    end
    local function checked(engine)
      return lab.check(puzzle, { heuristics = { h = h }, engine = engine }).heuristics.h
    end
    lu.assertEquals(checked "native", checked "lua")
    lu.assertTrue(checked("lua").consistent)
  end
end

function spec.test_keys_with_no_regularity_and_fractional_costs()
  local problem = lab.problem {
    start = 1,
    goal = 0,
    moves = function(_, add)
      add(1)
      add(2)
    end,
    apply = function(n, way) return way == 1 and (n // 1000003 * 48271 + 11) % 20011 * 1000003 or 0 end,
    cost = function(n, way) return way == 1 and 0.5 or n % 997 end,
  }
  local h, distance = lab.pattern_database(problem, { abstract = identity }), lab.distances(problem)
  for _, state in ipairs(every_state(problem)) do
    lu.assertEquals(h(state), distance(state))
  end
  lu.assertEquals(support.on_both(problem, { heuristic = h }).cost, distance(1))
end

function spec.test_operators_strings_goal_tests_and_classes()
  local jugs = lab.load "jugs"
  lu.assertEquals(
    lab.pattern_database(jugs, { abstract = identity, cost = 2 })(jugs.start),
    2 * lab.solve(jugs).cost
  )
  local words = lab.load "word_ladder"
  lu.assertEquals(
    support.on_both(words, { heuristic = lab.pattern_database(words, { abstract = identity }) }).h_start,
    5
  )
  local mirrored = support.graph(
    { { 1, -3, 1 }, { 1, 2, 1 }, { 2, 3, 1 } },
    { start = 1, goal = 3, canonical = math.abs }
  )
  lu.assertEquals(lab.pattern_database(mirrored, { abstract = identity })(1), 1)
end

function spec.test_it_refuses_another_goal()
  local puzzle = lab.load "pancakes"
  for _, engine in ipairs { "lua", "native" } do
    local options = { heuristic = "pdb", algorithm = "greedy", engine = engine }
    lu.assertEquals(lab.solve(puzzle, options).status, "solved")
    lu.assertErrorMsgContains("another goal", lab.solve, puzzle, with(options, { goal = puzzle.start }))
  end
end

function spec.test_building_is_no_part_of_the_search()
  local puzzle = lab.load("pancakes", { stack = { 2, 1, 3, 4, 5, 6, 7, 8, 9 } })
  local result = lab.solve(puzzle, { heuristic = "pdb", max_expanded = 5 })
  lu.assertEquals({ result.cost, result.setup_seconds > result.seconds / 2 }, { 1, true })
  local endless = support.endless()
  endless.heuristic = lab.pattern_database(endless, { abstract = identity })
  lu.assertEquals(lab.solve(endless, { max_memory_mb = 20 }).limit, "memory")
  lu.assertEquals(lab.solve(endless, { max_seconds = 0.2 }).limit, "seconds")
end

function spec.test_a_wrong_abstraction_is_an_error()
  local function fails(message, name, pattern)
    local problem = lab.load(name)
    lu.assertErrorMsgContains(message, function() lab.pattern_database(problem, pattern)(problem.start) end)
  end
  fails(
    "abstract loses the move from",
    "tiles",
    { abstract = with_tiles(function(tile, cell) return cell > 4 and 0 or tile end) }
  )
  fails("after abstract, a state must be plain data", "tiles", { abstract = function(s) s.blank = print end })
  fails("it must return the abstract one", "word_ladder", { abstract = function() end })
  fails(
    "unknown field 'costs' in the pattern database; did you mean 'cost'?",
    "tiles",
    { abstract = identity, costs = 1 }
  )
  local counter = { start = 0, goal = function(n) return n == 7 end, moves = function(_, add) add() end }
  counter.apply = function(n) return (n + 1) % 8 end
  lu.assertErrorMsgContains(
    "hides that 7 is a goal",
    lab.pattern_database(lab.problem(counter), { abstract = function(n) return n % 1 end, goal = false }),
    0
  )
end

local function ring(fields)
  return lab.problem(with({
    start = 0,
    goal = 7,
    reversible = true,
    moves = function(_, add)
      add(1)
      add(-1)
    end,
    apply = function(n, step) return (n + step) % 200 end,
  }, fields or {}))
end

function spec.test_a_whole_float_is_the_same_state()
  local problem = ring()
  local h = lab.pattern_database(problem, { abstract = identity })
  lu.assertEquals({ h(3), h(3.0), h(3.5) }, { 4, 4, math.huge })
  lu.assertEquals(support.on_both(problem, { start = 3.0, heuristic = h }, { may_replay = true }).cost, 4)
end

function spec.test_a_start_that_is_not_valid_is_no_dead_end()
  local problem = ring { valid = function(n) return n ~= 0 end }
  local h = lab.pattern_database(problem, { abstract = identity })
  lu.assertEquals(support.on_both(problem, { heuristic = h }, { may_replay = true }).cost, 7)
end

function spec.test_an_abstraction_that_raises_a_cost_is_an_error()
  local puzzle = lab.load("pancakes", { stack = { 2, 5, 1, 4, 3 } })
  puzzle.cost = function(s, count) return s[1] + s[count] end
  local function abstract(s)
    for place, size in ipairs(s) do
      s[place] = math.max(size, 4)
    end
  end
  lu.assertErrorMsgContains("cost more", lab.pattern_database(puzzle, { abstract = abstract }), puzzle.start)
end

function spec.test_a_table_that_was_refused_is_not_kept()
  local problem = ring {
    start = { n = 0, is_lit = true },
    goal = function(s) return s.n == 100 and s.is_lit end,
    apply = function(s, step) s.n = (s.n + step) % 200 end,
  }
  local h = lab.pattern_database(problem, { abstract = function(s) s.is_lit = false end })
  for _ = 1, 2 do
    lu.assertErrorMsgContains("no abstract state passes", h, problem.start)
  end
end

function spec.test_a_table_built_again_is_kept_under_what_it_was_built_from()
  local prices = { 1 }
  local function database()
    local problem = ring { reversible = false, cost = function() return prices[1] end }
    return lab.pattern_database(problem, { abstract = identity })
  end
  local h = database()
  lu.assertEquals(h(0), 7)
  prices[1] = 2
  h(1000)
  prices[1] = 1
  lu.assertEquals(database()(0), 7)
end

function spec.test_the_cache_follows_what_is_not_captured()
  local script = [[
local lab = require "searchlab"
local price = tonumber(arg[1])
function math.price() return price end
package.loaded.prices = { price }
local costs = { function() return math.price() end, function() return require("prices")[1] end }
local problem = lab.problem {
  start = 0, goal = 1, cost = costs[tonumber(arg[2])],
  moves = function(_, add) add() end, apply = function(n) return 1 - n end,
}
print(lab.pattern_database(problem, { abstract = function(n) return n end })(0))]]
  local folder = support.folder { ["a.lua"] = script }
  local line = "for way in 1 2; do for price in 5 3; do searchlab exec a.lua $price $way; done; done"
  lu.assertEquals(support.shell(line, folder).out, "5\n3\n5\n3\n")
end

local SCRIPT = [[
local lab = require "searchlab"
local p = lab.params { stack = { 4, 2, 9, 7, 1, 10, 3, 8, 5, 6 }, price = 1 }
local puzzle = lab.load("pancakes", { stack = p.stack })
puzzle.heuristic = lab.pattern_database(puzzle, {
  abstract = function(s) for i, v in ipairs(s) do s[i] = math.max(v, 4) end end,
  cost = function() return p.price * 1 end,
})
return puzzle]]

function spec.test_the_cache()
  local folder = support.folder { ["flip.lua"] = SCRIPT }
  local function run(words)
    return support.json("SEARCHLAB_CACHE=cache searchlab solve flip.lua " .. (words or ""), folder)
  end
  local function files() return support.shell("stat -c '%i %s' cache/*.patterns | sort", folder).out end
  local h = run().h_start
  local first = files()
  local size = tonumber(first:match " (%d+)\n$")
  lu.assertTrue(size > 151200 and size < 1.25 * 151200, size) -- 10! / 4! entries

  run "stack=2,1,3,4,5,6,7,8,9,10"
  lu.assertEquals(files(), first)
  for _, damage in ipairs {
    "truncate -s 5000 $f",
    "head -c 100000 /dev/zero | dd of=$f seek=20 conv=notrunc",
    ": > $f",
  } do
    support.shell("f=$(ls cache/*.patterns); " .. damage, folder)
    lu.assertEquals({ run().h_start, files():match " %d+\n" }, { h, first:match " %d+\n" })
  end
  lu.assertEquals(run("price=0").h_start, 0)
  support.shell("sed -i 's/price \\* 1/price * 0/' flip.lua", folder)
  lu.assertEquals(run().h_start, 0)

  local racing = support.shell(
    "for i in 1 2 3 4; do SEARCHLAB_CACHE=race searchlab solve flip.lua price=0 --max-expanded 1 & done; wait; ls race",
    folder
  )
  lu.assertEquals(
    { select(2, racing.out:gsub("h at start", "")), select(2, racing.out:gsub("%.patterns", "")), racing.err },
    { 4, 1, "" }
  )
end

function spec.test_a_progress_line_while_it_builds()
  local command = "searchlab solve hanoi discs=30 pegs=4 --heuristic pdb --engine lua --max-seconds 1"
  local out = support.shell(("SEARCHLAB_CACHE=%s script -qec '%s' /dev/null"):format(support.folder(), command)).out
  lu.assertStrContains(out, "building a pattern database | ")
end

return spec
