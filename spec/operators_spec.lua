-- The built-in operators and codings, against worked examples and their defining properties.
local lab = require "searchlab"
local lu = require "luaunit"

local spec = {}

local function shuffled(count)
  local list = {}
  for at = 1, count do
    table.insert(list, math.random(at), at)
  end
  return list
end

local function assert_permutation(list, count)
  local sorted = { table.unpack(list) }
  table.sort(sorted)
  lu.assertEquals(#sorted, count)
  for at, city in ipairs(sorted) do
    lu.assertEquals(city, at)
  end
end

function spec.test_the_textbooks_crossover()
  lu.assertEquals({ lab.crossover.one_point("10001110", "11011001", { at = 5 }) }, { "10001001", "11011110" })
  lu.assertEquals({ lab.crossover.two_point("aaaaa", "ébbbb", { at = { 1, 3 } }) }, { "ébbaa", "aaabb" })
end

function spec.test_the_textbooks_insertion()
  lu.assertEquals(lab.mutation.insertion("ABCDE", { at = { 2, "D" } }), "ADCEB")
  lu.assertEquals(lab.mutation.insertion({ 1, 2, 3, 4, 5 }, { at = { 4, 2 } }), { 1, 3, 2, 5, 4 })
  lu.assertEquals(lab.mutation.insertion("ABCDE", { at = { 2, "B" } }), "ABCDE")
end

-- The examples of Michalewicz's Genetic Algorithms + Data Structures = Evolution Programs.
function spec.test_published_crossovers_of_tours()
  lu.assertEquals({ lab.crossover.pmx("123456789", "452187693", { at = { 4, 7 } }) }, { "423187659", "182456793" })
  lu.assertEquals(
    { lab.crossover.order("123456789", "452187693", { at = { 4, 7 } }) },
    { "218456793", "345187692" }
  )
end

function spec.test_mutations_at_given_places()
  lu.assertEquals(lab.mutation.flip("0000", { at = 2 }), "0100")
  lu.assertEquals(lab.mutation.flip("0110", { rate = 1 }), "1001")
  lu.assertEquals(lab.mutation.flip("0110", { rate = 0 }), "0110")
  lu.assertEquals(lab.mutation.swap("abcde", { at = { 2, 5 } }), "aecdb")
  lu.assertEquals(lab.mutation.inversion("abcde", { at = { 5, 2 } }), "aedcb")
  lu.assertEquals(lab.mutation.shift("abcde", { at = { 1, 4 } }), "bcdae")
  lu.assertEquals(lab.mutation.shift("abcde", { at = { 4, 1 } }), "dabce")
end

function spec.test_a_tour_never_has_a_city_twice()
  math.randomseed(1)
  for _ = 1, 300 do
    local count = math.random(12)
    local a, b = shuffled(count), shuffled(count)
    for _, name in ipairs { "order", "pmx", "edge_recombination" } do
      for _, child in ipairs { lab.crossover[name](a, b) } do
        assert_permutation(child, count)
      end
    end
    for _, name in ipairs { "swap", "inversion", "shift", "mixed", "insertion" } do
      assert_permutation(lab.mutation[name](a), count)
    end
  end
end

function spec.test_edge_recombination_keeps_nearly_all_edges()
  math.randomseed(2)
  local inherited = 0
  for _ = 1, 20 do
    local a, b, is_edge = shuffled(50), shuffled(50), {}
    for _, tour in ipairs { a, b } do
      for at, city in ipairs(tour) do
        is_edge[city * 100 + tour[at % 50 + 1]], is_edge[tour[at % 50 + 1] * 100 + city] = true, true
      end
    end
    local child = lab.crossover.edge_recombination(a, b)
    for at = 1, 49 do
      inherited = inherited + (is_edge[child[at] * 100 + child[at + 1]] and 1 or 0)
    end
  end
  lu.assertTrue(inherited > 0.93 * 20 * 49, inherited)
end

function spec.test_a_value_never_leaves_its_bounds()
  math.randomseed(3)
  local bounds = { low = { -1, 0, 5 }, high = { 1, 1e-9, 5 } }
  for _ = 1, 500 do
    local a, b = { -1, 0, 5 }, { math.random(), 1e-9, 5 }
    local children =
      { lab.mutation.gaussian(a, bounds), lab.mutation.polynomial(b, bounds), lab.crossover.sbx(a, b, bounds) }
    for _, child in ipairs(table.move({ lab.crossover.blend(a, b, bounds) }, 1, 2, 5, children)) do
      for at, gene in ipairs(child) do
        lu.assertTrue(gene >= bounds.low[at] and gene <= bounds.high[at])
      end
    end
  end
end

function spec.test_rates_and_shares_are_as_asked()
  math.randomseed(4)
  local function ones(text) return select(2, text:gsub("1", "")) end
  lu.assertAlmostEquals(ones(lab.mutation.flip(("0"):rep(20000), { rate = 0.1 })), 2000, 150)
  local one, other = lab.crossover.uniform(("0"):rep(2000), ("1"):rep(2000))
  lu.assertAlmostEquals(ones(one), 1000, 80)
  lu.assertEquals(ones(one) + ones(other), 2000)
  local a, b = lab.crossover.sbx({ 1, 2, 3 }, { 2, 4, 9 }, { low = -1e6, high = 1e6 })
  lu.assertAlmostEquals({ a[1] + b[1], a[2] + b[2], a[3] + b[3] }, { 3, 6, 12 }, 1e-9)
end

local function assert_shares(name, fitnesses, settings, expected)
  settings.count = 30000
  local shares = {}
  for index in ipairs(fitnesses) do
    shares[index] = 0
  end
  for _, pick in ipairs(lab.selection[name](fitnesses, settings)) do
    shares[pick] = shares[pick] + 1 / settings.count
  end
  lu.assertAlmostEquals(shares, expected, name == "stochastic_universal" and 1e-4 or 0.012)
end

function spec.test_roulette_whatever_the_fitness()
  math.randomseed(5)
  for _, name in ipairs { "roulette", "stochastic_universal" } do
    assert_shares(name, { 1, 3, 0, 4 }, { maximize = true }, { 1 / 8, 3 / 8, 0, 1 / 2 })
    assert_shares(name, { 1, 2, 4 }, { minimize = true }, { 4 / 7, 2 / 7, 1 / 7 })
    assert_shares(name, { -5, -3, 1 }, { maximize = true }, { 0, 1 / 4, 3 / 4 })
    assert_shares(name, { -5, -3, 1 }, { minimize = true }, { 0.6, 0.4, 0 })
    assert_shares(name, { 0, 0 }, { maximize = true }, { 0.5, 0.5 })
    assert_shares(name, { -2, -2 }, { minimize = true }, { 0.5, 0.5 })
    assert_shares(name, { math.huge, 2, 2 }, { minimize = true }, { 0, 0.5, 0.5 })
    assert_shares(name, { math.huge, 2 }, { maximize = true }, { 1, 0 })
    assert_shares(name, { 1e308, -1e308, 1e308 }, { maximize = true }, { 0.5, 0, 0.5 })
  end
end

function spec.test_the_other_selections()
  math.randomseed(6)
  assert_shares("rank", { 100, 1, 2 }, { maximize = true }, { 3 / 6, 1 / 6, 2 / 6 })
  assert_shares("rank", { 1, 1, 2 }, { minimize = true }, { 2.5 / 6, 2.5 / 6, 1 / 6 })
  assert_shares("tournament", { 100, 1, 2 }, { minimize = true, size = 2 }, { 1 / 9, 5 / 9, 3 / 9 })
  assert_permutation(lab.selection.everyone({ 5, 6, 7, 8 }, { maximize = true, count = 4 }), 4)
end

function spec.test_binary_and_gray()
  local decode, encode = lab.binary(-1, 2)
  lu.assertAlmostEquals(decode "1000101110110101000111", 0.637197, 1e-6) -- Michalewicz's example
  lu.assertEquals(table.concat(encode(0.637197, 22)), "1000101110110101000111")
  lu.assertEquals({ decode "000", decode "111" }, { -1, 2 })
  decode, encode = lab.gray(0, 7, 3)
  lu.assertEquals(table.concat(encode { 0, 1, 2, 3, 4, 5, 6, 7 }), "000001011010110111101100")
  lu.assertAlmostEquals(decode "000001011010110111101100", { 0, 1, 2, 3, 4, 5, 6, 7 }, 1e-12)
end

function spec.test_wrong_calls()
  local fails = lu.assertErrorMsgContains
  fails("parents of one length", lab.crossover.one_point, "101", "10")
  fails("'at' must be a position, from 1 to 3", lab.crossover.one_point, "101", "100", { at = 4 })
  fails("the same genes in each", lab.crossover.pmx, "abc", "abd")
  fails("gene 2 is 2, not 0 or 1", lab.mutation.flip, "120")
  fails("needs the bounds", lab.mutation.gaussian, { 0.5 })
  fails("'rate' must be a number from 0 to 1", lab.mutation.flip, "1", { rate = 2 })
  fails("needs one of { maximize = true }", lab.selection.roulette, { 1 })
  fails("7 bits do not divide into numbers of 3", lab.gray(0, 1, 3), "0000000")
end

return spec
