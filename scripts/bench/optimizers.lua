-- How good the optimizers' answers are with their defaults, how soon they come, and what a second core gains.
-- Usage: searchlab exec optimizers.lua DATA_FOLDER
local lab = require "searchlab"

local data = ...
local SEEDS = 5

---@param problem searchlab.Optimization
---@param options searchlab.Options
---@param field string
---@return number median
---@return number highest
local function over_seeds(problem, options, field)
  local values = {}
  for seed = 1, SEEDS do
    options.seed, options.threads = seed, 1
    local result = lab.solve(problem, options)
    values[seed] = result.status == "solved" and result[field] or math.huge
  end
  table.sort(values)
  return values[(SEEDS + 1) // 2], values[SEEDS]
end

print "The median fitness after 100,000 evaluations, in 30 dimensions, with the optimum moved by 1.7:"
for _, name in ipairs { "rastrigin", "ackley", "rosenbrock" } do
  local problem, cells = lab.load(name, { dimensions = 30, shift = 1.7 }), {}
  for index, algorithm in ipairs { "genetic", "differential_evolution", "annealing" } do
    cells[index] = ("%s %.0e"):format(algorithm, (over_seeds(problem, { algorithm = algorithm }, "fitness")))
  end
  print(("  %-12s%s"):format(name, table.concat(cells, ", ")))
end

---@param folder string
---@param name string
---@return number
local function optimum_of(folder, name)
  local file <close> = assert(io.open(("%s/%s/optima.txt"):format(data, folder)))
  return assert(tonumber(file:read("a"):match(name .. " (%d+)")))
end

---@param script string
---@param folder string
---@param file string
---@param slack number
local function time_to_reach(script, folder, file, slack)
  local problem = lab.load(script, { file = ("%s/%s/%s"):format(data, folder, file) })
  local options = { target = optimum_of(folder, file:match "^[^.]*") * slack, max_seconds = 10 }
  lab.solve(
    lab.load(script, { file = ("%s/%s/%s"):format(data, folder, file) }),
    { generations = 0, engine = "native" }
  )
  print(("  %-22s%6.3f%7.3f"):format(file, over_seeds(problem, options, "seconds")))
end

print "Seconds to the optimum with a warm cache, the median and the worst:"
for _, file in ipairs { "eil51.tsp", "gr96.tsp", "kroA100.tsp", "ch150.tsp", "br17.atsp", "ftv33.atsp" } do
  time_to_reach("tsp", "tsplib", file, 1)
end
for kind = 1, 3 do
  time_to_reach("knapsack", "knapsack", ("knapPI_%d_100_1000_1"):format(kind), 1)
end
print "And to within 2% of it:"
time_to_reach("tsp", "tsplib", "pr1002.tsp", 1.02)
time_to_reach("tsp", "tsplib", "pr2392.tsp", 1.02)

print "Two threads against one:"
for _, dimensions in ipairs { 30, 300, 30000 } do
  local problem, seconds = lab.load("rastrigin", { dimensions = dimensions }), {}
  for threads = 1, 2 do
    local options =
      { threads = threads, engine = "native", crossover = "one_point", generations = 1500000 // dimensions }
    local result = lab.solve(problem, options)
    seconds[threads] = (result.seconds - result.setup_seconds) / result.evaluations
  end
  print(("  %8.1f µs an evaluation: %.2f times as fast"):format(seconds[1] * 1e6, seconds[1] / seconds[2]))
end
