-- The bundled benchmark domains, against their published figures.
local lab = require "searchlab"
local lu = require "luaunit"
local support = require "support"

local spec = {}

function spec.test_the_cube()
  local census = lab.explore(lab.load("cube", { scramble = "" }))
  lu.assertEquals({ census.states, census.depth }, { 3674160, 11 })
  lu.assertEquals(census.layers, { 1, 9, 54, 321, 1847, 9992, 50136, 227536, 870072, 1887748, 623800, 2644 })
  local cube = lab.load "cube"
  lu.assertEquals(lab.solve(cube, { start = census.farthest, algorithm = "idastar" }).cost, 11)
  -- The right face goes up: the front's stickers to the top, the top's to the back.
  local picture = "    U F\n    U F\nL L F D R R U B\nL L F D R R U B\n    D B\n    D B"
  lu.assertEquals(cube.show(lab.load("cube", { scramble = "R" }).start), picture)
end

function spec.test_four_peg_hanoi()
  for discs, length in ipairs { 1, 3, 5, 9, 13, 17, 25, 33, 41, 49 } do
    lu.assertEquals(
      lab.solve(
        lab.load("hanoi", { discs = discs, pegs = 4 }),
        { heuristic = discs < 9 and "out_of_place" or "pdb" }
      ).cost,
      length
    )
  end
end

function spec.test_klotski_rush_hour_and_pancakes()
  lu.assertEquals({ lab.solve(lab.load "klotski").cost, lab.explore(lab.load "klotski").states }, { 81, 25955 })
  lu.assertEquals(lab.solve(lab.load "rush_hour").cost, 51)
  lu.assertEquals(lab.explore(lab.load "pancakes").depth, 9) -- the pancake number of 8
end

function spec.test_peg_solitaire_and_the_word_ladder()
  local english = lab.load("peg_solitaire", { board = "english" })
  lu.assertEquals(lab.verify(english, lab.solve(english).moves), 31)
  lu.assertEquals(lab.solve(lab.load "word_ladder").moves, { "heal", "teal", "tell", "tall", "tail" })
  local words = support.folder { list = "\239\187\191Año\r\nañe\r\nale\r\nlonger\r\n" } .. "/list"
  lu.assertEquals(lab.solve(lab.load("word_ladder", { from = "año", to = "ile", file = words })).cost, 3)
end

function spec.test_their_heuristics_hold_and_their_callbacks_compile()
  local scripts = {
    pancakes = { stack = { 3, 1, 6, 2, 5, 4 } },
    hanoi = { discs = 5, pegs = 4 },
    rush_hour = { board = "..B. AAB. .CC. x..." },
    klotski = { board = "ABBC ABBC DEFG HI.. ...." },
    peg_solitaire = {},
    word_ladder = {},
    grid = { directions = 4 },
    sokoban = {},
  }
  for name, params in pairs(scripts) do
    local problem = lab.load(name, params)
    lu.assertEquals({ name, lab.check(problem, { max_states = 300000 }).status }, { name, "solved" })
    support.on_both(problem, { max_expanded = 2000 })
  end
  for name, params in pairs { cube = {}, graph = {}, grid = { jump = true } } do
    support.on_both(lab.load(name, params))
  end
end

local function assert_lengths(name, params, stride)
  local queries, scenarios = {}, lab.read.movingai_scenarios(support.data(("grids/%s.map.scen"):format(name)))
  for index = 1, #scenarios, stride do
    table.insert(queries, { start = scenarios[index].start, goal = scenarios[index].goal })
  end
  local grid = lab.load("grid", support.with(params, { file = support.data(("grids/%s.map"):format(name)) }))
  for index, result in ipairs(lab.solve_each(grid, queries)) do
    local published = scenarios[(index - 1) * stride + 1].length
    lu.assertAlmostEquals(result.cost, published, 1e-5 * published)
  end
  return #scenarios
end

function spec.test_every_moving_ai_length()
  local count = 0
  for name, stride in pairs { arena = 1, brc202d = 40, ["maze512-32-0"] = 300, ["random512-10-0"] = 60 } do
    count = count + assert_lengths(name, { jump = true }, 1)
    assert_lengths(name, {}, stride)
  end
  lu.assertEquals(count, 10109)
end

function spec.test_jumps_against_steps_on_random_maps()
  math.randomseed(1)
  for _ = 1, 40 do
    local rows = { "......." }
    for y = 2, 6 do
      rows[y] = ("......."):gsub(".", function() return math.random(4) == 1 and "@" or "." end)
    end
    local file = support.folder { map = "type octile\nheight 6\nwidth 7\nmap\n" .. table.concat(rows, "\n") }
      .. "/map"
    local steps, jumps = lab.load("grid", { file = file }), lab.load("grid", { file = file, jump = true })
    for _ = 1, 10 do
      local query = {
        start = { x = math.random(0, 6), y = math.random(0, 5) },
        goal = { x = math.random(0, 6), y = math.random(0, 5) },
      }
      lu.assertAlmostEquals(lab.solve(jumps, query).cost or -1, lab.solve(steps, query).cost or -1, 1e-9)
    end
  end
end

function spec.test_romes_distances()
  local rome = lab.load("graph", { file = support.data "graphs/rome99.gr", from = 1, to = 3353 })
  lu.assertEquals({ lab.solve(rome).cost, lab.solve(rome, { algorithm = "bidirectional" }).cost }, { 30305, 30305 })
  local queries, sum, farthest = {}, 0, 0
  for node = 1, 3353 do
    queries[node] = { goal = node }
  end
  for _, result in ipairs(lab.solve_each(rome, queries)) do
    sum, farthest = sum + result.cost, math.max(farthest, result.cost)
  end
  lu.assertEquals({ sum, farthest }, { 116006476, 69102 })
end

function spec.test_a_graph_with_estimates()
  local folder = support.folder { roads = "From;To;km\nA;B;4\nA;C;1,5\nB;C;2\n", guesses = "town,h\nA,3\nC,2\n" }
  local result = support.json("searchlab solve graph file=roads from=A to=B two_way=true estimates=guesses", folder)
  lu.assertEquals({ result.cost, result.moves, result.h_start }, { 3.5, { "C", "B" }, 3 })
  lu.assertStrContains(support.shell("searchlab solve graph file=roads from=A to=Z", folder).err, "no node 'Z'")
end

-- `make bench` solves the levels that take longer too.
function spec.test_microbans_pushes()
  local file, solved = support.data "sokoban/microban.xsb", 0
  lu.assertEquals(#lab.read.sokoban(file), 155)
  for level, pushes in support.read(support.data "sokoban/microban-pushes.txt"):gmatch "(%d+) (%d+)" do
    local result =
      lab.solve(lab.load("sokoban", { file = file, level = level }), { max_expanded = 1500, engine = "lua" })
    lu.assertEquals({ level, result.cost }, { level, not result.limit and tonumber(pushes) or nil })
    solved = solved + (result.cost and 1 or 0)
  end
  lu.assertTrue(solved > 100, solved)
end

function spec.test_a_level_with_a_part_walled_off_has_no_goal()
  for _, row in ipairs { "#@$ .#$#.#", "#@$..#$###", "#@$$.#.###" } do
    local file = support.folder { level = ("##########\n%s\n##########"):format(row) } .. "/level"
    local level = lab.load("sokoban", { file = file })
    lu.assertEquals(
      { lab.solve(level).status, lab.explore(level).goals, lab.check(level).status },
      { "unsolvable", 0, "solved" }
    )
  end
end

function spec.test_wrong_params_are_named()
  for _, case in ipairs {
    { "rush_hour", { board = "B.AA. B.... .B... B.... ....." }, "car B must be a straight line" },
    { "klotski", { board = "ABBC ABBC DEEF DGHF I__J" }, ". for a free cell" },
    { "peg_solitaire", { board = "French" }, "english, triangle" },
    { "pancakes", { stack = {} }, "at least 1 pancake" },
    { "tiles", { height = 2 }, "9 cells make no board with a side of 2" },
    { "word_ladder", { from = "", to = "" }, "one word" },
    { "word_ladder", { from = "cat", to = "dog" }, "only words of four letters" },
    { "word_ladder", { file = support.folder {} }, "is not a file of words" },
    { "sokoban", { level = "2" }, "a number from 1 to 1" },
    { "jugs", { sizes = { -1, 2 } }, "at least 1 litre" },
    { "tsp", { cities = 0 }, "at least 1 city" },
  } do
    lu.assertErrorMsgContains(case[3], lab.load, case[1], case[2])
  end
  lu.assertErrorMsgContains("'zzzz' is not among the words", lab.solve, lab.load "word_ladder", { goal = "zzzz" })
end

function spec.test_boards_and_scrambles_as_people_write_them()
  local pegs = lab.load("peg_solitaire", { board = "o/o//-/." })
  lu.assertEquals(pegs.show(pegs.start), "o\no\n\n\n.")
  lu.assertEquals(lab.solve(lab.load("peg_solitaire", { board = "o/o//." })).status, "unsolvable")
  lu.assertEquals(lab.load("cube", { scramble = "R’ U2'" }).start, lab.load("cube", { scramble = "R' U2" }).start)
end

function spec.test_one_student_cannot_spoil_anothers_grade()
  local folder = support.folder {
    ["a.lua"] = "math.abs, string.format = nil, nil; return function() return 0 end",
    ["b.lua"] = "return function(s) print(next(s)); return math.abs(0) end",
  }
  local out = support.shell(("searchlab exec scripts/examples/grade.lua missionaries %s/*.lua"):format(folder)).out
  lu.assertStrMatches(out, "%S*a.lua: admissible [^\n]*\n%S*b.lua: admissible .*")
  lu.assertStrContains(support.shell("searchlab exec scripts/examples/grade.lua").err, "usage:")
end

return spec
