-- The mutation rate and elitism in a genetic algorithm. Too little mutation stalls and too much forgets, unless the
-- best are kept.
local lab = require "searchlab"

return lab.suite {
  name = "Mutation rate and elitism",
  problems = { { "onemax", params = { bits = 300 } } },
  solvers = {
    {
      name = "GA",
      algorithm = "genetic",
      population = 50,
      mutation_rate = lab.each { 0.0005, 0.005, 0.05, 0.2 },
      elite = lab.each { 0, 2 },
    },
  },
  seeds = 15,
  max_evaluations = 20000,
}
