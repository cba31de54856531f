-- The bundled optimizations with their defaults, against published optima and brute force.
local lab = require "searchlab"
local lu = require "luaunit"
local support = require "support"

local spec = {}

local function optima(folder)
  local by_name = {}
  for name, value in support.read(support.data(folder .. "/optima.txt")):gmatch "(%S+) (%d+)" do
    by_name[name] = tonumber(value)
  end
  return by_name
end

local function median_of_five(problem, algorithm)
  local found = {}
  for seed = 1, 5 do
    found[seed] = lab.solve(problem, { algorithm = algorithm, seed = seed, max_evaluations = 100000 }).fitness
  end
  table.sort(found)
  return found[3]
end

function spec.test_the_test_functions()
  for name, bounds in pairs { rastrigin = { 3e-4, 2.5e-7 }, ackley = { 1e-4, 1e-9 }, rosenbrock = { 10, 1e-9 } } do
    local problem = lab.load(name, { shift = 1.7 })
    lu.assertTrue(median_of_five(problem, "genetic") < bounds[1], name)
    lu.assertTrue(median_of_five(problem, "differential_evolution") < bounds[2], name)
  end
end

function spec.test_queens()
  local board = lab.solve(lab.load("queens", { n = 60 })).best
  for row = 1, 60 do
    for other = 1, row - 1 do
      lu.assertTrue(board[row] ~= board[other] and math.abs(board[row] - board[other]) ~= row - other)
    end
  end
end

function spec.test_knapsacks()
  for name, optimum in pairs(optima "knapsack") do
    local problem = lab.load("knapsack", { file = support.data("knapsack/" .. name) })
    lu.assertEquals({ name, lab.solve(problem, { target = optimum }).fitness }, { name, optimum })
  end
end

function spec.test_tours_of_up_to_a_hundred_cities()
  for name, optimum in pairs(optima "tsplib") do
    local file =
      support.data(("tsplib/%s.%s"):format(name, (name == "br17" or name == "ftv33") and "atsp" or "tsp"))
    if tonumber(name:match "%d+") <= 100 then
      local problem = lab.load("tsp", { file = file })
      local result = lab.solve(problem, { target = optimum })
      lu.assertEquals({ name, result.fitness, problem.fitness(result.best) }, { name, optimum, optimum })
    end
  end
end

function spec.test_a_thousand_cities()
  local problem = lab.load("tsp", { file = support.data "tsplib/pr1002.tsp" })
  lu.assertEquals(lab.solve(problem, { target = 259045 * 1.02 }).status, "solved")
end

function spec.test_every_published_tour_has_its_published_length()
  local lengths, count = optima "tsplib", 0
  for name in support.shell("ls", support.data "tsplib").out:gmatch "(%S+)%.opt%.tour" do
    local problem = lab.load("tsp", { file = support.data("tsplib/" .. name .. ".tsp") })
    local tour = lab.read.tsplib(support.data("tsplib/" .. name .. ".opt.tour")).tour
    lu.assertEquals({ name, problem.fitness(tour) }, { name, lengths[name] })
    count = count + 1
  end
  lu.assertEquals(count, 13)
end

function spec.test_small_tours_against_brute_force()
  math.randomseed(1)
  for count = 1, 7 do
    local weights, rows = {}, {}
    for from = 1, count do
      weights[from] = {}
      for to = 1, count do
        weights[from][to] = from == to and 0
          or count % 2 == 0 and from > to and weights[to][from]
          or math.random(0, 20)
      end
      rows[from] = table.concat(weights[from], " ")
    end
    local function shortest(city, left)
      local least = left == 0 and weights[city][1] or math.huge
      for other = 2, count do
        if left >> other & 1 == 1 then
          least = math.min(least, weights[city][other] + shortest(other, left ~ 1 << other))
        end
      end
      return least
    end
    local text =
      "DIMENSION: %d\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n%s"
    local folder = support.folder { map = text:format(count, table.concat(rows, "\n")) }
    local problem = lab.load("tsp", { file = folder .. "/map" })
    for _, algorithm in ipairs { "genetic", "hill_climbing" } do
      local result = lab.solve(problem, { algorithm = algorithm, max_evaluations = 2000, engine = "lua" })
      lu.assertEquals(result.fitness, shortest(1, (2 << count) - 4))
    end
  end
end

function spec.test_the_level_generator()
  local problem = lab.load "maze_maker"
  local result = lab.solve(problem, { generations = 60 })
  local _, dots = problem.show(result.best):gsub("%.", "")
  lu.assertEquals(dots + 1, result.fitness)
  lu.assertTrue(result.fitness > 8 + 6)
end

function spec.test_they_compile_and_agree()
  for _, name in ipairs { "onemax", "rastrigin", "rosenbrock", "ackley", "queens", "knapsack", "tsp" } do
    for _, algorithm in ipairs { "genetic", "annealing" } do
      support.on_both(lab.load(name), { algorithm = algorithm, max_evaluations = 400 })
    end
  end
end

return spec
