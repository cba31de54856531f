local formats = require "searchlab.report.formats"
local lab = require "searchlab"
local lu = require "luaunit"
local statistics = require "searchlab.report.statistics"
local support = require "support"

local spec = {}

local function report_on(fields)
  local out = support.folder() .. "/out"
  local rows, by_name = lab.run(lab.suite(fields), { out = out }), {}
  for _, chapter in ipairs(lab.report(out).chapters) do
    for _, sheet in ipairs(chapter.tables) do
      by_name[sheet.name] = sheet.rows
    end
  end
  return by_name, out, rows
end

local function by_every_signing(differences)
  local ranks, observed, total, extreme = {}, 0, 0, 0
  for index, difference in ipairs(differences) do
    local rank = 0.5
    for _, other in ipairs(differences) do
      rank = rank
        + (math.abs(other) < math.abs(difference) and 1 or math.abs(other) == math.abs(difference) and 0.5 or 0)
    end
    ranks[index], total, observed = rank, total + rank, observed + (difference > 0 and rank or 0)
  end
  for signs = 0, (1 << #ranks) - 1 do
    local sum = 0
    for index, rank in ipairs(ranks) do
      sum = sum + rank * (signs >> index - 1 & 1)
    end
    if math.abs(sum - total / 2) >= math.abs(observed - total / 2) then extreme = extreme + 1 end
  end
  return extreme / (1 << #ranks)
end

function spec.test_the_signed_rank_test_against_brute_force()
  math.randomseed(1)
  for _ = 1, 60 do
    local differences = {}
    for index = 1, math.random(10) do
      differences[index] = math.random(6) * (math.random(3) == 1 and -1 or 1)
    end
    lu.assertAlmostEquals(statistics.signed_rank(differences), by_every_signing(differences), 1e-12)
  end
end

-- With equal sizes the statistic is (wins - losses) / sqrt(n), whose tails are in any table of the normal distribution.
function spec.test_large_samples_use_the_normal_distribution()
  for wins, p in pairs { [50] = 1, [55] = 0.3173105, [60] = 0.04550026, [65] = 0.002699796, [75] = 5.733031e-7 } do
    local differences = {}
    for index = 1, 100 do
      differences[index] = index <= wins and 1 or -1
    end
    lu.assertAlmostEquals(statistics.signed_rank(differences) / p, 1, 1e-6)
  end
end

function spec.test_intervals_and_corrections()
  for count, rank in pairs { 1, 1, [6] = 1, [9] = 2, [20] = 6, [100] = 40, [10000] = 4902 } do
    lu.assertEquals(statistics.median_interval(count), rank)
  end
  lu.assertAlmostEquals(select(2, statistics.median_interval(5)), 15 / 16, 1e-12)
  lu.assertAlmostEquals(statistics.holm { 0.01, 0.04, 0.03, 0.005 }, { 0.03, 0.06, 0.06, 0.02 }, 1e-12)
  lu.assertEquals(statistics.median { 4, math.huge, 1, 2 }, 3)
end

function spec.test_means_are_over_what_all_have_solved()
  local tables, _, rows = report_on {
    problems = { { "hanoi", params = { discs = lab.each { 2, 3, 6 } } } },
    solvers = { "bfs", { "ucs", name = "hasty", max_expanded = 100 } },
  }
  lu.assertEquals(tables.coverage, { { "bfs", 3, 3, 0, 0, 0, 0, 0 }, { "hasty", 3, 2, 0, 0, 1, 0, 0 } })
  local expanded = rows:filter({ solver = "bfs" }):values "expanded"
  lu.assertEquals({ table.unpack(tables.means[1], 1, 4) }, { "bfs", 2, 5, (expanded[1] + expanded[2]) / 2 })
  lu.assertAlmostEquals(tables.geometric_means[2][3], math.sqrt(3 * 7), 1e-9)
  lu.assertEquals(tables.significance[1], { "instances", "cost", "bfs", "hasty", 1, 0, 2, 1, 1 })
  lu.assertNil(tables.disagreements)
end

function spec.test_optimizers_over_seeds()
  local tables, out, rows = report_on {
    problems = { "onemax" },
    solvers = { { "genetic", generations = lab.each { 1, 15 } } },
    seeds = 9,
  }
  local fitnesses = rows:filter({ generations = 1 }):values "fitness"
  table.sort(fitnesses)
  lu.assertEquals({ table.unpack(tables.medians[1], 4, 7) }, { 9, fitnesses[5], fitnesses[2], fitnesses[8] })
  lu.assertEquals({ table.unpack(tables.significance[1], 5, 8) }, { 0, 9, 0, 2 / 512 })
  lu.assertStrContains(support.read(out .. "/plots/convergence_1.svg"), "genetic generations=15")
end

function spec.test_giving_up_early_does_not_win_on_effort()
  local tables = report_on {
    problems = { "onemax" },
    solvers = { { "genetic", generations = lab.each { 1, 500 } } },
    seeds = 6,
  }
  lu.assertEquals({ table.unpack(tables.significance[2], 5, 7) }, { 0, 6, 0 })
  lu.assertTrue(tables.means[1][4] < tables.means[2][4])
end

function spec.test_optimal_solvers_that_disagree_are_flagged_until_they_agree()
  local manhattan = lab.load("tiles").heuristics.manhattan
  local solvers = {
    "astar",
    "greedy",
    { "astar", name = "bold", heuristic = function(s, goal) return 5 * manhattan(s, goal) end },
  }
  local tables, out = report_on { problems = { "tiles" }, solvers = solvers }
  lu.assertEquals(#tables.disagreements, 1)
  lu.assertEquals({ table.unpack(tables.disagreements[1], 1, 3) }, { "tiles", "bold", "astar" })
  lu.assertStrContains(support.shell("searchlab report " .. out).out, "Optimal solvers disagree")
  lab.run(lab.suite { problems = { "tiles" }, solvers = { "astar", "idastar" } }, { out = out })
  lu.assertNotStrContains(support.shell("searchlab report . && ls tables", out).out, "disagree")
end

function spec.test_a_solver_with_its_own_goal_refutes_nobody()
  local near = { "bfs", goal = function() return true end }
  lu.assertNil(report_on({ problems = { "hanoi" }, solvers = { "bfs", near } }).disagreements)
end

function spec.test_names_stay_text()
  local name = "=1+1 <script>x</script> `touch hit` 'a\"|\\input{b}_$%\n"
  local _, out = report_on {
    name = name,
    problems = { { "hanoi", name = name, group = lab.each { name, "b", "c" }, params = { discs = 2 } } },
    solvers = { { "bfs", name = name }, "ucs" },
  }
  local page = support.read(out .. "/report.html")
  lu.assertNotStrContains(page, "<script")
  lu.assertNotStrContains(page, "Plots are missing")
  lu.assertStrContains(
    support.read(out .. "/plots/scatter_expanded_2.svg"),
    "&lt;script&gt;x&lt;/script&gt; `touch hit`"
  )
  lu.assertStrContains(support.read(out .. "/tables/coverage.csv"), "\n\"'" .. name:gsub('"', '""') .. '",3,3,')
  lu.assertStrContains(
    support.read(out .. "/tables/coverage.tex"),
    "\\textbar{}\\textbackslash{}input\\{b\\}\\_\\$\\%  & $3$"
  )
  lu.assertStrContains(support.read(out .. "/tables/coverage.md"), "\\<script\\>")
  lu.assertEquals(formats.csv { header = { "-x" }, rows = { { -1 } } }, "'-x\r\n-1\r\n")
end

function spec.test_without_gnuplot_or_results()
  local _, out = report_on { problems = { "jugs" } }
  lu.assertStrContains(
    support.shell("PATH=${PATH%%:*} searchlab report .", out).out,
    "install Debian's gnuplot-nox"
  )
  lu.assertStrContains(support.shell("searchlab report tables", out).err, "tables holds no results")
end

return spec
