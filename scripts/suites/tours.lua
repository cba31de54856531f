-- A genetic algorithm against annealing, on tours, with the same time for each. Evaluations would be no fair measure,
-- since annealing scores a move by its difference alone.
local lab = require "searchlab"

return lab.suite {
  name = "The genetic algorithm against annealing, on tours",
  problems = { { "tsp", params = { cities = lab.each { 50, 100, 200 } } } },
  solvers = {
    { name = "annealing", algorithm = "annealing" },
    { name = "GA", algorithm = "genetic", improve = false },
    { name = "GA with local search", algorithm = "genetic" },
  },
  seeds = 8,
  max_seconds = 0.3,
  engine = "native",
}
