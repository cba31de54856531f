-- What all the optimizers share: genomes, when a run ends, and that engines and threads make no difference.
local lab = require "searchlab"
local landscapes = require "landscapes"
local lu = require "luaunit"
local support = require "support"

local on_both, with = support.on_both, support.with
local ALGORITHMS, sum, disorder, lowest, ones =
  landscapes.ALGORITHMS, landscapes.sum, landscapes.disorder, landscapes.lowest, landscapes.ones

local spec = {}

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
    lab.optimization { genome = tours.genome, fitness = sum, minimize = true, initial = { { 1, 1, 2, 3 } } }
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
