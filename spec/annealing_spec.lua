-- Annealing and hill climbing: temperatures, moves scored by their difference, and restarts.
local lab = require "searchlab"
local landscapes = require "landscapes"
local lu = require "luaunit"
local support = require "support"

local on_both, with = support.on_both, support.with
local sum, disorder, lowest, ones = landscapes.sum, landscapes.disorder, landscapes.lowest, landscapes.ones

local spec = {}

function spec.test_annealing_takes_losses_as_often_as_it_should()
  local problem, share = lowest(lab.bits(1), sum), 0
  local options = { algorithm = "annealing", temperature = { 2, 2 }, generations = 20000 }
  lab.solve(problem, with(options, { on_generation = function(move) share = share + move.mean / 20000 end }))
  lu.assertAlmostEquals(share, math.exp(-1 / 2) / (1 + math.exp(-1 / 2)), 0.01)
end

function spec.test_cooling_schedules_fit_the_budget()
  local halfway = {
    geometric = 10,
    linear = 50.5,
    reciprocal = 100 / 50.5,
    logarithmic = 100 / (1 + 99 * math.log(0.5 + math.exp(1) / 2)),
  }
  for cooling, temperature in pairs(halfway) do
    local history = lab.solve(
      ones(9),
      { algorithm = "annealing", cooling = cooling, temperature = { 100, 1 }, generations = 1000 }
    ).history
    lu.assertAlmostEquals(history[501].temperature, temperature, temperature / 100)
    lu.assertAlmostEquals({ history[2].temperature, history[1001].temperature }, { 100, 1 }, 1e-6)
  end
  local history =
    lab.solve(ones(9), { algorithm = "annealing", cooling = 0.5, temperature = 8, generations = 3 }).history
  lu.assertEquals({ history[2].temperature, history[3].temperature, history[4].temperature }, { 8, 4, 2 })
end

function spec.test_the_temperatures_follow_the_scale_of_the_fitness()
  local function anneal(scale)
    return lab.solve(
      lowest(lab.permutation(20), function(x) return scale * disorder(x) end),
      { algorithm = "annealing", max_evaluations = 20000 }
    )
  end
  local small, large = anneal(2 ^ -30), anneal(2 ^ 30)
  lu.assertEquals({ small.fitness, large.fitness }, { 0, 0 })
  lu.assertAlmostEquals(large.history[200].temperature / small.history[200].temperature / 2 ^ 60, 1, 1e-9)
end

local function swap_delta(x, i, j)
  return math.abs(x[j] - i) + math.abs(x[i] - j) - math.abs(x[i] - i) - math.abs(x[j] - j)
end

local OWN_SWAP = {
  move = function(x) return math.random(#x), math.random(#x) end,
  delta = swap_delta,
  apply = function(x, i, j)
    x[i], x[j] = x[j], x[i]
  end,
}

function spec.test_a_move_scored_by_its_difference()
  for _, neighbor in ipairs { { move = "swap", delta = swap_delta }, OWN_SWAP } do
    for _, algorithm in ipairs { "annealing", "hill_climbing" } do
      for _, budget in ipairs { 700, 20000 } do
        local result = on_both(
          lowest(lab.permutation(30), disorder, { neighbor = neighbor }),
          { algorithm = algorithm, max_evaluations = budget }
        )
        lu.assertEquals(
          { disorder(result.best), result.history[#result.history].best_ever },
          { result.fitness, result.fitness }
        )
        lu.assertEquals(result.fitness == 0, budget > 700)
      end
    end
  end
  local change = { move = "gaussian", delta = function(x, i, value) return value - x[i] end }
  local problem =
    lab.optimization { genome = lab.reals(5, 0, 1), maximize = true, fitness = sum, neighbor = change }
  lu.assertAlmostEquals(on_both(problem, { algorithm = "annealing", max_evaluations = 9000 }).fitness, 5, 1e-4)
end

function spec.test_a_wrong_delta_is_an_error()
  local function always(x, i, j) return swap_delta(x, i, j) + 1 end
  local function seldom(x, i, j) return swap_delta(x, i, j) - (i == 3 and j == 40 and 1000 or 0) end
  local function too_gloomy(x, i, j) return swap_delta(x, i, j) + (i == 1 and 1000 or 0) end
  for _, delta in ipairs { always, seldom, too_gloomy } do
    for _, neighbor in ipairs { { move = "swap", delta = delta }, with(OWN_SWAP, { delta = delta }) } do
      local problem = lowest(lab.permutation(40), disorder, { neighbor = neighbor })
      local result = on_both(problem, { algorithm = "annealing" }, { may_fail = true })
      lu.assertStrMatches(result.error, ".*annealing_spec.lua:%d+: delta says that the fitness changes by .*")
    end
  end
end

function spec.test_deltas_at_any_offset()
  local function flip_delta(sign)
    return { move = "flip", delta = function(_, _, bit) return sign * (2 * bit - 1) end }
  end
  local offset = ones(20, { fitness = function(x) return 1e12 + sum(x) end, neighbor = flip_delta(-1) })
  lu.assertErrorMsgContains("delta says", lab.solve, offset, { algorithm = "hill_climbing" })
  local cancelled =
    ones(20, { fitness = function(x) return (sum(x) * 0.1 + 7.3) - 9.3 end, neighbor = flip_delta(0.1) })
  lu.assertEquals(sum(lab.solve(cancelled, { algorithm = "annealing" }).best), 20)
  local long =
    lab.solve(ones(200000, { neighbor = flip_delta(1) }), { algorithm = "hill_climbing", max_seconds = 0.5 })
  lu.assertEquals(long.fitness, long.history[#long.history].best_ever)
end

function spec.test_restarts_escape_a_trap()
  local trap =
    ones(6, { fitness = function(x) return sum(x) == 6 and 7 or 6 - sum(x) end, initial = { 0, 0, 0, 0, 0, 1 } })
  local stuck = lab.solve(trap, { algorithm = "hill_climbing", restarts = 0 })
  lu.assertEquals({ stuck.fitness, stuck.restarts, stuck.stopped_by }, { 6, 0, "restarts" })
  lu.assertEquals(lab.solve(trap, { algorithm = "hill_climbing", restarts = 200 }).fitness, 7)
  lu.assertEquals(lab.solve(trap, { patience = 3, restarts = 2, population = 4 }).restarts, 2)
end

return spec
