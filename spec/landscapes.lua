-- Small optimizations that the specs of the optimizers share.
local lab = require "searchlab"
local with = require("support").with

local ALGORITHMS = { "genetic", "annealing", "hill_climbing", "differential_evolution" }

local function sum(x)
  local total = 0
  for _, gene in ipairs(x) do
    total = total + gene
  end
  return total
end

local function disorder(x)
  local total = 0
  for at, gene in ipairs(x) do
    total = total + math.abs(gene - at)
  end
  return total
end

local function lowest(genome, fitness, fields)
  return lab.optimization(with({ genome = genome, fitness = fitness, minimize = true }, fields or {}))
end

local function ones(bits, fields)
  return lab.optimization(with({ genome = lab.bits(bits), fitness = sum, maximize = true }, fields or {}))
end

return { ALGORITHMS = ALGORITHMS, sum = sum, disorder = disorder, lowest = lowest, ones = ones }
