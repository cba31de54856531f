-- The command, as a shell and a terminal see it.
local lu = require "luaunit"
local support = require "support"

local spec = {}

local HARD = "start='15 14 0 4 11 1 6 13 7 5 8 9 3 2 10 12'" -- billions of nodes for IDA*

local function script(fields)
  local text = [[
    return require("searchlab").problem {
      start = 0, goal = 1, moves = function(_, add) add() end, apply = function(n) return n + 1 end,
      %s
    }
  ]]
  return support.folder { ["p.lua"] = text:format(fields) }
end

function spec.test_exit_status()
  lu.assertEquals(support.shell("searchlab solve tiles").status, 0)
  lu.assertEquals(support.shell("searchlab solve tiles start='0 2 1 3'").status, 1)
  lu.assertEquals(support.shell("searchlab solve tiles --max-expanded 1").status, 1)
  lu.assertEquals(support.shell("searchlab explore tiles --max-depth 2").status, 0)
  lu.assertEquals(support.shell("searchlab explore tiles --max-expanded 2").status, 1)
  lu.assertEquals(support.shell("searchlab").status, 2)
  lu.assertEquals(support.shell("searchlab slove tiles").status, 2)
end

function spec.test_help()
  local mentions = { [""] = "explore", solve = "--max-memory-mb", explore = "--max-depth", exec = "require" }
  for command, mention in pairs(mentions) do
    local run = support.shell("searchlab " .. command .. " --help")
    lu.assertStrContains(run.out, mention)
    lu.assertEquals(run.status, 0)
  end
end

function spec.test_json_keeps_values_whole()
  local start =
    [[{ n = 3, big = math.maxinteger, third = 1 / 3, far = -math.huge, [true] = { [0] = "\255" }, only = { n = 2 } }]]
  local result, run =
    support.json("searchlab solve p.lua", script("start = " .. start .. ", goal = function() return true end"))
  local expected =
    { n = 3, big = math.maxinteger, third = 1 / 3, far = "-inf", ["true"] = { ["0"] = "ÿ" }, only = { n = 2 } }
  lu.assertEquals(result.states, { expected })
  lu.assertStrContains(run.out, '"moves":[]')
end

function spec.test_json_sends_prints_to_standard_error()
  local folder =
    script [[valid = function() print "one"; io.stdout:write "two\n"; return os.execute "echo three" end]]
  local result, run = support.json("searchlab solve p.lua", folder)
  lu.assertEquals(result.cost, 1)
  for _, word in ipairs { "one", "two", "three" } do
    lu.assertStrContains(run.err, word)
  end
end

function spec.test_flags_reach_the_solver()
  local result =
    support.json("searchlab solve p.lua -a ucs --start 5 --goal 9 --ties oldest --threads 2 --seed 3", script "")
  lu.assertEquals({ result.algorithm, result.cost }, { "ucs", 4 })
  lu.assertEquals(support.json("searchlab solve tiles --reopen false --weight 5").reopened, 0)
end

function spec.test_explain()
  local folder =
    script "heuristics = { good = function() return 0 end,\n loud = function() print() end }, heuristic = 'good'"
  local explanation = support.json("searchlab explain p.lua", folder)
  local verdicts = {}
  for _, callback in ipairs(explanation.callbacks) do
    verdicts[callback.name] = callback.compiled or callback.reasons[1]:match "p.lua:4: print cannot"
  end
  lu.assertEquals(explanation.engine, "native")
  lu.assertEquals(
    verdicts,
    { moves = true, apply = true, ["heuristics.good"] = true, ["heuristics.loud"] = "p.lua:4: print cannot" }
  )
  lu.assertEquals(support.json("searchlab explain p.lua --heuristic loud", folder).engine, "lua")
  lu.assertStrContains(support.shell("searchlab explain p.lua --source", folder).out, "searchlab_kernel")
end

function spec.test_compare()
  local compared, run =
    support.json "searchlab compare tiles -a bfs,astar -a idastar --max-expanded 5000 --weight 1"
  local rows = {}
  for index, result in ipairs(compared.runs) do
    rows[index] = ("%s %s %s"):format(result.algorithm, result.heuristic, result.cost or result.limit)
  end
  lu.assertEquals({ run.status, #rows }, { 0, 9 })
  lu.assertEquals({ table.unpack(rows, 1, 4) }, {
    "bfs nil expanded",
    "astar linear_conflict 26",
    "astar manhattan 26",
    "astar misplaced expanded",
  })
  lu.assertEquals(#support.json("searchlab compare hanoi_reduction").runs, 3)
  lu.assertStrContains(support.shell("searchlab compare jugs --beam-width 2").err, "none of these algorithms")
end

function spec.test_a_trace_is_the_same_search()
  local line = "searchlab solve tiles -a modified_astar"
  local plain, traced = support.json(line), support.json(line .. " --trace")
  lu.assertEquals({ traced.moves, traced.generated, #traced.trace }, { plain.moves, plain.generated, 200 })
  lu.assertStrContains(
    support.shell(line .. " --trace").out,
    ("... and 1,%d more steps"):format(plain.expanded - 1200)
  )
end

function spec.test_output_that_cannot_be_written()
  lu.assertEquals(support.shell("searchlab solve tiles > /dev/full").status, 2)
end

function spec.test_list()
  local listed = support.json "searchlab list"
  lu.assertEquals(listed.problems[1].params, { dimensions = 30, shift = 0 })
  lu.assertStrContains(support.shell("searchlab list").out, "idastar")
end

function spec.test_an_optimization()
  local result =
    support.json "searchlab solve onemax bits=4 --start 1011 --target -1 --mutation-rate 0.1,0.2 --population 1"
  lu.assertEquals({ result.best, result.stopped_by }, { { 1, 0, 1, 1 }, "target" })
  lu.assertEquals(support.shell("searchlab solve onemax --generations 1").status, 1)
  lu.assertEquals(support.json("searchlab explain tsp").engine, "native")
end

function spec.test_exec()
  local folder = support.folder { ["main.lua"] = 'print(arg[0], require "part", ...)', ["part.lua"] = "return 7" }
  lu.assertEquals(
    support.shell(("searchlab exec %s/main.lua --help b"):format(folder)).out,
    folder .. "/main.lua\t7\t--help\tb\n"
  )
  local failing = support.shell("searchlab exec main.lua", support.folder { ["main.lua"] = "\nerror 'no'" })
  lu.assertEquals({ failing.status, failing.err }, { 2, "searchlab: main.lua:2: no\n" })
end

function spec.test_ctrl_c_gives_the_result_so_far()
  local interrupted = "timeout --preserve-status -s INT 1 searchlab solve "
  local result, run = support.json(interrupted .. "tiles -a idastar " .. HARD)
  lu.assertEquals({ run.status, result.status, result.limit }, { 1, "limit", "interrupt" })
  lu.assertTrue(result.lower_bound >= result.h_start)
  for _, engine in ipairs { "lua", "native" } do
    local stuck = script "valid = function() while true do end end"
    lu.assertEquals(support.json(interrupted .. "p.lua --engine " .. engine, stuck).limit, "interrupt")
  end
end

function spec.test_progress_shows_on_a_terminal_alone()
  local line = "searchlab solve tiles -a idastar --max-seconds 1 " .. HARD
  lu.assertEquals(support.shell(line).err, "")
  local on_terminal = support.shell(("script -qec %s /dev/null < /dev/null"):format(support.quote(line)))
  lu.assertStrMatches(
    on_terminal.out,
    ".*bound %d+ | [^|]+ nodes | [^|]+/s | %d+ MiB.*Stopped at the limit on time.*"
  )
end

return spec
