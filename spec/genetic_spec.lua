-- What each mechanism of the genetic algorithm does.
local lab = require "searchlab"
local landscapes = require "landscapes"
local lu = require "luaunit"
local support = require "support"

local with = support.with
local sum, lowest, ones = landscapes.sum, landscapes.lowest, landscapes.ones

local spec = {}

local function falls(history, field)
  for index = 2, #history do
    if history[index][field] < history[index - 1][field] then return true end
  end
  return false
end

function spec.test_elitism_keeps_the_best_and_the_result_does_without_it()
  local options = { preset = "simple", mutation_rate = 0.1 }
  local result, seen = lab.solve(ones(40), options), 0
  lu.assertEquals({ result.generations, result.evaluations, #result.history }, { 100, 5050, 101 })
  lu.assertTrue(falls(result.history, "best"))
  for _, generation in ipairs(result.history) do
    seen = math.max(seen, generation.best)
  end
  lu.assertEquals({ result.fitness, sum(result.best) }, { seen, seen })
  lu.assertTrue(result.history[101].best < seen)
  lu.assertFalse(falls(lab.solve(ones(40), with(options, { elite = 1 })).history, "best"))
end

function spec.test_roulette_goes_the_right_way()
  for _, shift in ipairs { 1, -100 } do
    local function fitness(x) return sum(x) + shift end
    local up = lab.solve(ones(30, { fitness = fitness }), { preset = "simple" }).history
    local down = lab.solve(lowest(lab.bits(30), fitness), { preset = "simple" }).history
    lu.assertTrue(up[101].mean > up[1].mean + 3 and down[101].mean < down[1].mean - 3)
  end
  lu.assertEquals(lab.solve(ones(5, { fitness = function() return 0 end }), { preset = "simple" }).fitness, 0)
end

function spec.test_competition()
  local options = { selection = "everyone", elite = 0, mutation_rate = 0.2, generations = 30 }
  local function history(chance) return lab.solve(ones(40), with(options, { competition = chance })).history end
  lu.assertFalse(falls(history(1), "mean"))
  lu.assertTrue(history(1)[31].mean > history(0.8)[31].mean and history(0.8)[31].mean > history(0)[31].mean + 1)
end

function spec.test_two_mutation_rates()
  local history = lab.solve(ones(200), { mutation_rate = { 0.001, 0.02 }, generations = 150, elite = 1 }).history
  local counts = { [0.001] = 0, [0.02] = 0 }
  for index = 3, #history do
    local before, after = history[index - 2], history[index - 1]
    local is_fast = after.mean - before.mean > 0.1 * (before.best - before.mean)
    lu.assertEquals(history[index].mutation_rate, is_fast and 0.001 or 0.02)
    counts[history[index].mutation_rate] = counts[history[index].mutation_rate] + 1
  end
  lu.assertTrue(counts[0.001] > 10 and counts[0.02] > 10)
end

function spec.test_stalls()
  for _, field in ipairs { "best", "mean" } do
    local result, record, reached = lab.solve(ones(30), { stall = 7, stall_on = field, elite = 0 }), 0, 0
    for _, generation in ipairs(result.history) do
      if generation[field] > record then
        record, reached = generation[field], generation.generation
      end
    end
    lu.assertEquals({ result.stopped_by, result.generations }, { "stall", reached + 7 })
  end
end

return spec
