-- The optimizers: what each mechanism does, when a run ends, and that engines and threads make no difference.
local lab = require "searchlab"
local lu = require "luaunit"
local support = require "support"

local on_both, with = support.on_both, support.with

local spec = {}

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

local function falls(history, field)
  for index = 2, #history do
    if history[index][field] < history[index - 1][field] then return true end
  end
  return false
end

local GENOMES = {
  bits = { lab.bits(20), sum },
  integers = { lab.integers(6, -20, 20), disorder },
  reals = { lab.reals(4, { -5, -5, 0, 0 }, 9), disorder, 0.3 },
  permutation = { lab.permutation(7), disorder },
}

function spec.test_every_operator_finds_the_optimum_of_every_genome_that_it_suits()
  local operators = require "searchlab.optimize.operators"
  for kind, case in pairs(GENOMES) do
    local problem = lowest(case[1], case[2], { target = case[3] or 0 })
    for family, known in pairs(operators.all) do
      for name, operator in pairs(known) do
        local is_enough = kind == "permutation" or not operator.moves_genes
        if not operators.misfit(family, name, case[1]) and is_enough then
          local result = lab.solve(problem, { [family] = name })
          lu.assertEquals({ kind, name, result.status }, { kind, name, "solved" })
          lu.assertEquals(case[2](result.best), result.fitness)
        end
      end
    end
  end
end

function spec.test_both_engines_and_any_threads_give_the_same_for_a_seed()
  for kind, case in pairs(GENOMES) do
    local measure = case[2]
    local problem = lowest(
      case[1],
      function(x) return measure(x) + math.random() + math.random(3) + math.random(-2, 4) end
    )
    for _, algorithm in ipairs(ALGORITHMS) do
      if algorithm ~= "differential_evolution" or kind == "reals" or kind == "integers" then
        local options = { algorithm = algorithm, max_evaluations = 1500, seed = 7 }
        local result = on_both(problem, options)
        lu.assertEquals({ result.evaluations, result.status, result.noisy }, { 1500, "solved", true })
        lu.assertEquals(lab.solve(problem, options).history, result.history)
        lu.assertNotEquals(lab.solve(problem, with(options, { seed = 8 })).history, result.history)
      end
    end
  end
end

local function costly(x)
  local total = 0.0
  for turn = 1, 2000 do
    total = total + math.sin(turn * x[turn % #x + 1]) * math.random()
  end
  return total
end

function spec.test_threads_change_nothing()
  local function with_text(x) return costly(x) + (x[1] > 0.9 and #tostring(x[1]) or 0) end
  local function with_large_tables(x)
    local list = {}
    for at = 1, x[1] > 0.8 and 5000 or 1 do
      list[at] = at
    end
    return costly(x) + #list
  end
  for _, fitness in ipairs { costly, with_text, with_large_tables } do
    local problem = lowest(lab.reals(3, 0, 1), fitness, { improve = function(x) x[2] = x[2] * math.random() end })
    local options = { generations = 6, population = 41 }
    local expected = lab.solve(problem, with(options, { engine = "lua" }))
    for _, threads in ipairs { 1, 2, 7 } do
      local result = lab.solve(problem, with(options, { engine = "native", threads = threads }))
      lu.assertEquals({ result.best, result.history }, { expected.best, expected.history })
    end
  end
end

function spec.test_threads_give_the_first_error_and_keep_to_the_limits()
  local options =
    { engine = "native", threads = 3, initial = { { 0 }, { 0 }, { 0 }, { 0 }, { 1 }, { 2 } }, population = 6 }
  local function trouble(at_one)
    return lowest(lab.integers(1, 0, 2), function(x)
      if x[1] == 1 and at_one then error "the first" end
      local turns = 0
      while x[1] == 2 or turns < 300000 do
        turns = turns + 1 + math.random(0, 1)
      end
      return x[1]
    end)
  end
  lu.assertErrorMsgContains("the first", lab.solve, trouble(true), options)
  local result = lab.solve(trouble(false), with(options, { max_seconds = 3 }))
  lu.assertEquals({ result.stopped_by, result.fitness, result.evaluations }, { "seconds", 0, 5 })
end

function spec.test_the_scripts_own_operators_compile()
  local problem = lowest(lab.permutation(12), disorder)
  local function rival(fitnesses)
    local a, b = math.random(#fitnesses), math.random(#fitnesses)
    return fitnesses[a] < fitnesses[b] and a or b
  end
  local function best_half(fitnesses)
    local order = {}
    for index in ipairs(fitnesses) do
      order[index] = index
    end
    table.sort(order, function(a, b) return fitnesses[a] < fitnesses[b] end)
    return table.move(order, 1, #order // 2, 1, {})
  end
  local function compose(a, b)
    local child = {}
    for at, gene in pairs(a) do
      child[at] = b[gene]
    end
    return child
  end
  local function move_one(x) table.insert(x, math.random(#x - 1), table.remove(x)) end
  local function swap_two(x)
    local i, j = math.random(#x), math.random(#x)
    x[i], x[j] = x[j], x[i]
  end
  for _, options in ipairs {
    { selection = rival, crossover = compose, mutation = move_one },
    { selection = best_half, crossover = function(a, b) return b, a end, mutation = swap_two, population = 9 },
    { crossover = function(a) swap_two(a) end, improve = function(x) table.sort(x) end },
    { algorithm = "hill_climbing", neighbor = swap_two },
    {
      algorithm = "annealing",
      neighbor = move_one,
      cooling = function(progress, first) return first * (1 - progress) end,
    },
  } do
    local result = on_both(problem, with(options, { max_evaluations = 3000 }))
    lu.assertTrue(result.fitness < result.history[1].mean / 2 or result.fitness == 0)
  end
  local function clamp(x) x[1] = math.max(0, math.min(1, x[1] + math.random() - 0.7)) end
  lu.assertEquals(on_both(lowest(lab.reals(1, 0, 1), sum), { mutation = clamp, generations = 9 }).best, { 0.0 })
end

function spec.test_what_a_callback_writes_is_its_own()
  local result = on_both(
    lowest(lab.integers(5, 1, 9), function(x)
      local total = sum(x)
      x[1], x[2] = 0, 0
      return total
    end),
    { generations = 30 }
  )
  lu.assertEquals(result.best, { 1, 1, 1, 1, 1 })
end

function spec.test_a_genome_of_varying_length()
  local coins = lab.genome {
    random = function() return { math.random(9) } end,
    mutate = function(x)
      if #x > 1 and math.random() < 0.4 then
        table.remove(x, math.random(#x))
      elseif math.random() < 0.5 then
        x[math.random(#x)] = math.random(9)
      else
        table.insert(x, math.random(9))
      end
    end,
    crossover = function(a, b) return table.move(b, math.random(#b), #b, math.random(#a), a) end,
  }
  local problem = lowest(coins, function(x) return 20 * math.abs(sum(x) - 100) + #x end, { target = 15 })
  for _, algorithm in ipairs { "genetic", "annealing" } do
    local result = on_both(problem, { algorithm = algorithm })
    lu.assertEquals({ result.status, sum(result.best), #result.best }, { "solved", 100, result.fitness })
  end
end

function spec.test_genomes_that_are_strings_numbers_and_trees()
  local words = lab.genome {
    random = function() return "" end,
    mutate = function(word) return word:sub(1, math.random(0, #word)) .. string.char(math.random(97, 99)) end,
  }
  local function likeness(word)
    local same = 0
    while same < #word and word:byte(same + 1) == ("abcab"):byte(same + 1) do
      same = same + 1
    end
    return #word - 3 * same
  end
  lu.assertEquals(on_both(lowest(words, likeness), { generations = 40 }, { may_replay = true }).best, "abcab")

  local numbers =
    lab.genome { random = function() return 0 end, mutate = function(n) return n + math.random(-99, 99) end }
  lu.assertEquals(
    on_both(lowest(numbers, function(n) return math.abs(n - 1234) end), { generations = 60 }).best,
    1234
  )

  local function size(tree) return type(tree) == "table" and size(tree[1]) + size(tree[2]) or 1 end
  local function grow(tree)
    if type(tree) ~= "table" then return { 1, 1 } end
    local side = math.random(2)
    tree[side] = grow(tree[side])
    return tree
  end
  local trees =
    lab.genome { random = function() return { 1, 1 } end, mutate = function(tree) return { grow(tree), 1 } end }
  local result = lab.solve(
    lowest(trees, function(tree) return math.abs(size(tree) - 60) end),
    { generations = 40, population = 10 }
  )
  lu.assertEquals(size(result.best), 60)
end

function spec.test_decode()
  local problem = lowest(lab.bits(24), disorder, { decode = lab.gray(-1, 3, 12) })
  local result = on_both(problem, { generations = 40 })
  lu.assertAlmostEquals(result.decoded, { 1, 2 }, 0.001)
  lu.assertEquals(#result.best, 24)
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

function spec.test_targets_and_budgets()
  local problem = lowest(lab.integers(8, 0, 9), sum)
  for _, algorithm in ipairs(ALGORITHMS) do
    local function ending(options)
      local result = lab.solve(problem, with(options, { algorithm = algorithm }))
      return { result.status, result.stopped_by, result.limit }, result
    end
    lu.assertEquals((ending { target = 3 }), { "solved", "target" })
    lu.assertEquals((ending { target = -1, max_evaluations = 500 }), { "failed", "evaluations" })
    lu.assertEquals((ending { generations = 0 }), { "solved", "generations" })
    lu.assertEquals((ending { max_evaluations = 0 }), { "limit", nil, "evaluations" })
    lu.assertEquals(select(2, ending { max_evaluations = 7 }).evaluations, 7)
    lu.assertEquals(select(2, ending {}).evaluations, 100000)
    local how, result = ending { max_seconds = 0.3 }
    lu.assertEquals(
      { how, result.seconds >= 0.3, #result.history <= 1025 },
      { { "solved", "seconds" }, true, true }
    )
    lu.assertEquals(result.history[#result.history].generation, result.generations)
  end
  lu.assertEquals(lab.solve(ones(100000), { population = 100000, max_memory_mb = 20 }).limit, "memory")
end

function spec.test_an_initial_population()
  local first = { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1 }
  lu.assertEquals(lab.solve(ones(20, { initial = { first } }), { generations = 0 }).best, first)
  lu.assertEquals(lab.solve(ones(20), { algorithm = "annealing", start = first, generations = 0 }).best, first)
end

function spec.test_on_generation_watches_stops_and_changes_what_is_captured()
  local sign
  local problem, sizes = ones(30, { fitness = function(x) return sign * sum(x) + 100 end }), {}
  local function run(_, options)
    sign = 1
    return lab.solve(problem, options)
  end
  local function watch(generation)
    lu.assertEquals(math.max(table.unpack(generation.fitnesses)), generation.best)
    sizes[#generation.population] = true
    if generation.generation == 20 then sign = -1 end
    return generation.generation == 60
  end
  local result = on_both(problem, { on_generation = watch, elite = 0 }, { run = run, may_replay = true })
  lu.assertEquals({ result.stopped_by, result.history[61].best, sizes }, { "on_generation", 100, { [100] = true } })
  local watched = run(nil, { generations = 9, on_generation = function() math.random() end })
  lu.assertEquals(watched.history, run(nil, { generations = 9 }).history)
end

function spec.test_on_generation_may_change_a_captured_table()
  local weights = {}
  local holder = { weights }
  local problem = ones(1, { fitness = function(x) return weights[x[1] + 1] end })
  local function watch(generation) rawset(holder[1], 2, generation.generation // 4 * 100) end
  local function run(_, options)
    weights[1], weights[2] = -1, 0
    return lab.solve(problem, options)
  end
  local result = on_both(problem, { on_generation = watch, generations = 9 }, { run = run, may_replay = true })
  lu.assertEquals({ result.history[5].best, result.history[6].best, result.fitness }, { 0, 100, 200 })
end

function spec.test_a_noisy_fitness_is_never_cached()
  for _, algorithm in ipairs(ALGORITHMS) do
    local calls = 0
    local problem = lowest(lab.integers(3, 0, 1), function()
      calls = calls + 1
      return calls == 1 and -1000 or calls * 7919 % 101
    end)
    local result = lab.solve(problem, { algorithm = algorithm, max_evaluations = 2000 })
    lu.assertEquals({ calls, result.evaluations, result.noisy, result.fitness }, { 2000, 2000, true, -1000 })
    lu.assertTrue(result.history[#result.history].best >= 0, "the lucky score has stayed")
  end
  lu.assertNil(lab.solve(ones(9), { generations = 9 }).noisy)
  lu.assertTrue(lab.solve(ones(9, { fitness = os.clock }), { generations = 9, mutation_rate = 1 }).noisy)
  local noise = ones(9, { fitness = function() return math.random() end })
  lu.assertEquals(lab.solve(noise, { algorithm = "hill_climbing", restarts = 2 }).stopped_by, "restarts")
end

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
      lu.assertStrMatches(result.error, ".*optimizers_spec.lua:%d+: delta says that the fitness changes by .*")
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

function spec.test_a_scripts_own_defaults()
  local problem = ones(9, { defaults = { algorithm = "annealing", temperature = 3, generations = 5 } })
  local result = lab.solve(problem)
  lu.assertEquals({ result.algorithm, result.generations, result.history[2].temperature }, { "annealing", 5, 3 })
  lu.assertEquals(lab.solve(problem, { max_evaluations = 50 }).evaluations, 50)
  lu.assertEquals(lab.solve(problem, { algorithm = "genetic" }).evaluations, 100000)
  local puzzle = support.graph({ { 1, 2, 1 } }, { start = 1, goal = 2, defaults = { algorithm = "iddfs" } })
  lu.assertEquals(lab.solve(puzzle).algorithm, "iddfs")
end

function spec.test_wrong_values_name_their_cause_on_both_engines()
  local function fails(message, problem, options)
    local result = on_both(problem, options, { may_fail = true, may_replay = true })
    lu.assertStrContains(result.error, message)
    lu.assertStrContains(result.error, "optimizers_spec.lua:")
  end
  local tours, reals = lowest(lab.permutation(4), disorder), lowest(lab.reals(2, 0, 1), sum)
  fails("fitness returned NaN; it must return a number", lowest(lab.bits(2), function(x) return x[1] / x[2] end))
  fails("fitness returned nil", lowest(lab.bits(2), function() end))
  fails('fitness returned "1"', lowest(lab.bits(2), function() return "1" end))
  fails("which the permutation has twice", tours, { mutation = function(x) x[1] = x[2] end })
  fails("it has 3 genes, not 4", tours, { crossover = function() return { 1, 2, 3 } end })
  fails("it has 5 genes, not 4", tours, { mutation = function(x) x[5] = 5 end })
  fails("gene 2 is 1.5, outside its bounds of 0 to 1", reals, { mutation = function(x) x[2] = 1.5 end })
  fails("gene 1 is 256, not 0 or 1", ones(3), { improve = function(x) x[1] = 256 end })
  fails(
    "gene 1 is 0.5, not a whole number",
    lowest(lab.integers(1, 0, 1), sum),
    { mutation = function() return { 0.5 } end }
  )
  fails("mutation returned true", reals, { mutation = function() return true end })
  fails(
    "selection returned 0; it must return an index from 1 to 100",
    reals,
    { selection = function() return 0 end }
  )
  fails("cooling returned -1", reals, { algorithm = "annealing", cooling = function() return -1 end })
  fails(
    "after mutate, a state must be plain data, but x[1] is a function",
    lowest(lab.genome { random = function() return { 1 } end, mutate = function() return { print } end }, sum)
  )
  fails(
    "an initial genome is not valid: gene 2 is 1, which",
    lowest(tours.genome, sum, { initial = { { 1, 1, 2, 3 } } })
  )
end

function spec.test_wrong_options_and_fields()
  local function fails(message, options, problem)
    lu.assertErrorMsgContains(message, lab.solve, problem or ones(4), options)
  end
  fails("option 'mutation_rate' must be a number from 0 to 1", { mutation_rate = 1.5 })
  fails("option 'crossover_rate' must be a number from 0 to 1", { crossover_rate = -0.1 })
  fails(
    "the crossover 'pmx' does not suit bits; use one_point, two_point, uniform or a function",
    { crossover = "pmx" }
  )
  fails(
    "the mutation 'flip' does not suit a permutation",
    { mutation = lab.mutation.flip },
    lowest(lab.permutation(3), sum)
  )
  fails("'swap' does not suit genes whose bounds differ", { mutation = "swap" }, lowest(GENOMES.reals[1], sum))
  fails("unknown selection 'roulete'; did you mean 'roulette'?", { selection = "roulete" })
  fails("annealing has no use for option 'elite'", { algorithm = "annealing", elite = 1 })
  fails("'tournament_size' is of use only with", { selection = "rank", tournament_size = 2 })
  fails("an elite of 5 is more than the population of 4", { elite = 5, population = 4 })
  fails("differential_evolution needs a genome of reals or integers", { algorithm = "differential_evolution" })
  fails("astar is for a problem; an optimization takes", { algorithm = "astar" })
  fails("unknown option 'elit'", {}, ones(4, { defaults = { elit = 1 } }))
  lu.assertErrorMsgContains("one of minimize = true and maximize = true", ones, 4, { minimize = true })
  lu.assertErrorMsgContains("a low bound, 2, above its high one, 1", lab.reals, 3, 2, 1)
  lu.assertErrorMsgContains("the number of genes, from 1 to 1,000,000", lab.bits, 0)
  lu.assertErrorMsgContains("explore takes a problem or a game, not an optimization", lab.explore, ones(4))
end

function spec.test_ctrl_c_keeps_the_best()
  local result, run = support.json "timeout --preserve-status -s INT 1 searchlab solve rastrigin --max-seconds 60"
  lu.assertEquals({ result.status, result.limit, #result.best, run.status }, { "limit", "interrupt", 30, 1 })
  lu.assertAlmostEquals(lab.load("rastrigin").fitness(result.best), result.fitness, 1e-12)
end

function spec.test_the_progress_line_shows_the_best()
  local run = support.shell "script -qec 'searchlab solve rastrigin --max-seconds 1' /dev/null"
  lu.assertStrMatches(run.out, ".*best [%d.e-]+ | [^|]+ evaluations |.*")
end

return spec
