local lab = require "searchlab"
local lu = require "luaunit"
local support = require "support"

local spec = {}

local COUNTING = [[
local lab = require "searchlab"
local p = lab.params { to = 3, fault = "" }
local FAULTS = {
  errs = function() error "it broke" end,
  loops = function() while true do end end,
  hangs = function() os.execute "sleep 600" end,
  exits = function() os.exit(0, true) end,
  dies = function() os.execute "kill -KILL $PPID" end,
  hoards = function() local t = {} for i = 1, math.huge do t[i] = { i } end end,
  dawdles = function() os.execute "sleep 0.01" end,
}
return lab.problem {
  start = 0,
  goal = p.to,
  moves = function(_, add) add(1) if FAULTS[p.fault] then FAULTS[p.fault]() end end,
  apply = function(n) return n + 1 end,
}
]]

local function suite_of(fields) return 'local lab = require "searchlab"\nreturn lab.suite {\n' .. fields .. "\n}\n" end

local function write(path, text)
  local file <close> = assert(io.open(path, "wb"))
  file:write(text)
end

-- Read without the product's reader, so that a torn line shows.
local function rows_in(folder)
  local rows, has_id = {}, {}
  for line in io.lines(folder .. "/out/runs.jsonl", "L") do
    local row, stop = require("dkjson").decode(line)
    lu.assertEquals(line:sub(stop), "\n")
    lu.assertNil(has_id[row.run_id])
    rows[#rows + 1], has_id[row.run_id] = row, true
  end
  return rows
end

local function run(folder, flags)
  local progress, shell = support.json("searchlab run suite.lua --out out " .. (flags or ""), folder)
  lu.assertEquals(shell.status, 0)
  return progress.done - progress.kept
end

function spec.test_each_multiplies_out_and_names_what_varies()
  local suite = lab.suite {
    problems = { { "hanoi", name = "towers", params = { discs = lab.each { 2, 3 }, pegs = 3 } }, "jugs", "jugs" },
    solvers = lab.each { { algorithm = lab.each { "bfs", "iddfs" }, max_depth = lab.each { 8, 9 } }, "ucs" },
  }
  local function names(entries)
    local list = {}
    for index, entry in ipairs(entries) do
      list[index] = entry.name
    end
    return table.concat(list, "; ")
  end
  lu.assertEquals(names(suite.instances), "towers discs=2; towers discs=3; jugs; jugs #2")
  lu.assertEquals(
    names(suite.solvers),
    "bfs max_depth=8; bfs max_depth=9; iddfs max_depth=8; iddfs max_depth=9; ucs"
  )
end

function spec.test_rows_are_what_solve_gives_for_every_kind()
  local _ <close> = require("searchlab.suite.trial").keep_registry()
  lab.register("first_child", function(space)
    local path = { space:start() }
    while not space:is_goal(path[#path]) do
      path[#path + 1] = space:successors(path[#path])(nil)
    end
    return path
  end)
  local folder = support.folder { ["count.lua"] = COUNTING }
  local rows = lab.run(
    lab.suite {
      problems = { folder .. "/count.lua", "nim", "hanoi_reduction", { "onemax", params = { bits = 20 } } },
      solvers = { "bfs", "first_child", "pvs", "aostar", { "genetic", generations = 5 } },
      seeds = { 7, -2 },
    },
    { out = folder .. "/out" }
  )
  lu.assertEquals(#rows, 12)
  for _, row in ipairs(rows) do
    local direct = lab.solve(lab.load(row.problem, row.params), support.with(row.options, { seed = row.seed }))
    for _, field in ipairs { "status", "cost", "value", "fitness", "expanded", "evaluations", "moves", "best" } do
      lu.assertEquals(row[field], direct[field])
    end
  end
  lu.assertEquals(rows:filter({ bits = 20 }):values "seed", { 7, -2 })
  lu.assertEquals(#rows:filter(function(row) return row.seed < 0 end), 6)
  local groups = rows:group "solver"
  lu.assertEquals({ #groups, groups[1].key, #groups[1] }, { 5, "bfs", 4 })
end

function spec.test_a_mistake_anywhere_stops_the_suite_before_its_first_run()
  for fields, message in pairs {
    ['problems = { "jugs" },\nsolvers = { "bfs", "asatr" }'] = "suite.lua:4: asatr on jugs: unknown algorithm 'asatr'",
    ['problems = { "jugs" }, solvers = {\n{ "astar",\nwieght = 2 } }'] = "suite.lua:5: astar wieght=2 on jugs: unknown",
    ['problems = { "jugs",\n{ "hanoi", params = { disks = 2 } } }'] = "suite.lua:4: hanoi disks=2: ",
    ['problems = { "jugs", "gone.lua" }'] = "cannot open gone.lua",
    ['problems = { "jugs" }, solvers = { "bfs", "genetic" }'] = "genetic is for an optimization",
    ['problems = { "jugs", "nim" }, solvers = { "bfs" }'] = "bfs on nim: ",
    ['problems = { "jugs" }, solvers = { algorithm = "bfs" }'] = "'solvers' must be a list",
    ['problems = { "jugs" }, solvers = { { "bfs", algorithm = "dfs" } }'] = "this solver has two algorithms",
    ['problems = { "jugs" }, seeds = { 1, to = 5 }'] = "seeds must be a count",
    ['problems = { "jugs" }, seeds = 0'] = "seeds must be a count",
    ['problems = { "jugs" }, seeds = 1e9'] = "more than the limit of 1,000,000 runs",
    ['problems = { "jugs" }, max_second = 1'] = "did you mean 'max_seconds'?",
  } do
    local folder = support.folder { ["suite.lua"] = suite_of(fields) }
    local shell = support.shell("searchlab run suite.lua --out out; echo $?; ls", folder)
    lu.assertStrContains(shell.err, message)
    lu.assertEquals(shell.out, "2\nsuite.lua\n")
  end
end

function spec.test_a_run_that_goes_wrong_is_a_row()
  local folder = support.folder {
    ["count.lua"] = COUNTING,
    ["suite.lua"] = suite_of [[problems = {
      { "count.lua", params = { fault = lab.each { "errs", "loops", "hangs", "exits", "dies", "" } },
        max_seconds = 0.3 },
      { "count.lua", params = { fault = "hoards" }, max_memory_mb = 20 } }]],
  }
  lu.assertEquals(run(folder), 7)
  lu.assertEquals(
    lab.results(folder .. "/out"):values(function(row) return row.error or row.limit or row.cost end),
    {
      "count.lua:4: it broke",
      "seconds",
      "seconds",
      "the worker exited with status 0",
      "the worker was ended by signal 9 (Killed)",
      3,
      "memory",
    }
  )
  lu.assertEquals(run(folder), 0)
end

local function slow_folder()
  return support.folder {
    ["count.lua"] = COUNTING,
    ["suite.lua"] = suite_of 'problems = { { "count.lua", params = { fault = "dawdles" } } }, seeds = 40',
  }
end

function spec.test_it_goes_on_after_being_killed()
  local folder = slow_folder()
  for _, seconds in ipairs { 0.01, 0.05, 0.12, 0.2 } do
    support.shell(("timeout -s KILL %s searchlab run suite.lua --out out"):format(seconds), folder)
  end
  support.shell([[mkdir -p out; printf '{"schema":1,"run_' >> out/runs.jsonl]], folder)
  run(folder)
  lu.assertEquals(#rows_in(folder), 40)
end

function spec.test_it_goes_on_after_a_full_disk()
  local folder = slow_folder()
  local shell = support.shell("trap '' XFSZ; ulimit -f 16; searchlab run suite.lua --out out", folder)
  lu.assertEquals(shell.status, 2)
  lu.assertStrContains(shell.err, "out/runs.jsonl: file too large")
  local kept = #rows_in(folder)
  lu.assertEquals({ kept > 0, kept + run(folder), #rows_in(folder) }, { true, 40, 40 })
end

function spec.test_two_commands_on_one_folder()
  local folder = slow_folder()
  support.shell("for i in 1 2 3; do searchlab run suite.lua --out out -j 1 & done; wait", folder)
  lu.assertEquals(#rows_in(folder), 40)
  local _ <close> = require("searchlab.runtime").lock(folder .. "/out/.lock", 0)
  lu.assertStrContains(support.shell("searchlab run suite.lua --out out", folder).err, "another command is at work")
end

function spec.test_an_edit_reruns_exactly_what_it_affects()
  local entries = [[problems = { "count.lua", "modular.lua", "late.lua",
      { "graph", params = { file = "roads.csv", from = "a", to = "b" } } },
    solvers = { "ucs", { "astar", name = "own", heuristic = function() return 0 end } }]]
  local files = {
    ["count.lua"] = COUNTING,
    ["modular.lua"] = COUNTING:gsub("p.to,", 'require "size",'),
    ["late.lua"] = COUNTING:gsub("n %+ 1", 'n + io.lines("step.txt", "n")()'),
    ["size.lua"] = "return 4",
    ["step.txt"] = "1",
    ["roads.csv"] = "a,b,5\n",
    ["suite.lua"] = suite_of(entries),
  }
  local folder = support.folder(files)
  local function after(name, text)
    write(folder .. "/" .. name, text)
    return run(folder)
  end
  lu.assertEquals(run(folder), 8)
  lu.assertEquals(after("count.lua", COUNTING), 0)
  lu.assertEquals(after("count.lua", COUNTING:gsub("to = 3", "to = 2")), 2)
  lu.assertEquals(after("size.lua", "return 6"), 2)
  lu.assertEquals(after("step.txt", "3"), 2)
  lu.assertEquals(after("roads.csv", "a,b,7\n"), 2)
  lu.assertEquals(after("suite.lua", "-- a comment\n" .. suite_of(entries:gsub("own", "mine"))), 0)
  local rows = lab.results(folder .. "/out")
  lu.assertEquals(rows:filter({ solver = "mine" }):values "cost", { 2, 6, 1, 7 })
  lu.assertEquals(after("suite.lua", suite_of(entries:gsub("return 0", "return 0.5"))), 4)
  lu.assertEquals(after("size.lua", "return 4"), 1)
  lu.assertEquals({ #rows_in(folder), #lab.results(folder .. "/out", { all = true }) }, { 21, 21 })
  lu.assertEquals(support.shell("grep -h . out/scripts/size-* | sort", folder).out, "return 4\nreturn 6\n")

  local moved = support.folder()
  support.shell(("cp -r . %s"):format(moved), folder)
  lu.assertEquals(support.json(("searchlab run %s/suite.lua --out %s/out"):format(moved, moved)).kept, 8)
end

function spec.test_no_run_sees_what_another_left_in_the_suite()
  local folder = support.folder {
    ["count.lua"] = COUNTING,
    ["h.txt"] = "0",
    ["suite.lua"] = "local h\n" .. suite_of [[problems = { "count.lua" }, seeds = 3, solvers = { "bfs",
      { "greedy", heuristic = function() h = h or io.lines("h.txt", "n")() return h end } }]],
  }
  lu.assertEquals(run(folder, "-j 1"), 6)
  write(folder .. "/h.txt", "1")
  lu.assertEquals(run(folder, "-j 1"), 3)
end

function spec.test_modules_on_the_path_are_loaded_for_each_run()
  local folder = support.folder {
    ["count.lua"] = 'local own = require "own"; own.loads = own.loads + 1\n'
      .. COUNTING:gsub("p.to,", "own.loads,"),
    ["own.lua"] = [[require("searchlab").register("own", function(space) return { space:start(), space:id(1) } end)
      return { loads = 0 }]],
    ["suite.lua"] = suite_of 'problems = { "scripts/count.lua" }, solvers = { "own", "bfs" }, seeds = 2',
  }
  support.shell("mkdir scripts; mv count.lua scripts", folder)
  run(folder, "-j 1")
  lu.assertEquals(lab.results(folder .. "/out"):values "cost", { 1, 1, 1, 1 })
end

function spec.test_an_interrupted_worker_leaves_no_row()
  local interrupt = [[if os.remove "once" then io.popen("kill -INT $PPID"):close() while true do end end add(1)]]
  local folder = support.folder {
    ["count.lua"] = COUNTING:gsub("add%(1%)", interrupt),
    ["once"] = "",
    ["suite.lua"] = suite_of 'problems = { "count.lua" }, max_seconds = 20',
  }
  run(folder)
  lu.assertEquals(lab.results(folder .. "/out"):values "status", { "solved" })
end

function spec.test_a_command_cut_short_leaves_the_rows_of_one_version()
  local edit = [[io.open("count.lua", "a"):write("\n"):close()]] .. "\n"
  local folder = support.folder {
    ["count.lua"] = COUNTING:gsub("add%(1%)", "if _ == 0 then " .. edit .. " end add(1)"),
    ["suite.lua"] = suite_of 'problems = { "count.lua" }, seeds = 50',
  }
  local function stop(progress) assert(progress.done < 3, "enough") end
  lu.assertErrorMsgContains(
    "enough",
    lab.run,
    folder .. "/suite.lua",
    { out = folder .. "/out", jobs = 1, on_progress = stop }
  )
  lu.assertEquals({ #rows_in(folder), #lab.results(folder .. "/out") }, { 3, 1 })
end

function spec.test_on_progress_is_in_the_callers_folder_and_cannot_take_the_lock()
  local folder, here = support.folder { ["suite.lua"] = suite_of 'problems = { "jugs" }' }, require("luv").cwd()
  local function look()
    lu.assertEquals(require("luv").cwd(), here)
    lu.assertErrorMsgContains("is at work", lab.run, folder .. "/suite.lua", { out = folder .. "/./out" })
  end
  lu.assertEquals(#lab.run(folder .. "/suite.lua", { out = folder .. "/out", on_progress = look }), 1)
end

function spec.test_a_file_whose_name_is_not_utf8()
  local folder =
    support.folder { ["caf\233.lua"] = COUNTING, ["suite.lua"] = suite_of 'problems = { "caf\233.lua" }' }
  lu.assertEquals({ run(folder), run(folder) }, { 1, 0 })
  write(folder .. "/caf\233.lua", COUNTING .. "\n")
  lu.assertEquals({ run(folder), #lab.results(folder .. "/out") }, { 1, 1 })
end

function spec.test_a_dry_run_lists_and_changes_nothing()
  local folder =
    support.folder { ["suite.lua"] = suite_of 'problems = { "jugs" }, solvers = { "bfs", "dfs" }, seeds = 2' }
  local listed = support.json("searchlab run suite.lua --out out --dry-run", folder)
  lu.assertEquals(listed.runs[4], { instance = "jugs", solver = "dfs", seed = 2, done = false })
  lu.assertEquals(support.shell("ls", folder).out, "suite.lua\n")
end

function spec.test_rows_as_an_editor_leaves_them()
  local folder = support.folder { ["suite.lua"] = suite_of 'problems = { "jugs" }, seeds = 3' }
  run(folder)
  local path = folder .. "/out/runs.jsonl"
  local text = support.read(path)
  write(path, "\239\187\191" .. text:gsub("^.-\n", ""):gsub("\n$", ""):gsub("\n", "\r\n\r\n"))
  lu.assertEquals({ run(folder), #lab.results(folder .. "/out") }, { 1, 3 })
  for damaged, message in pairs {
    [text:gsub("\n", "\nnonsense\n", 1)] = "runs.jsonl:2: this line is not JSON",
    [text:gsub('"schema":1', '"schema":2')] = "runs.jsonl:1: this has schema 2",
  } do
    write(path, damaged)
    lu.assertStrContains(support.shell("searchlab run suite.lua --out out", folder).err, message)
    lu.assertEquals(support.read(path), damaged)
  end
end

function spec.test_setting_up_happens_once_and_outside_the_limits()
  local folder = support.folder {
    ["slow-cc"] = '#!/bin/sh\necho >> "$(dirname "$0")/compiled"; sleep 1; exec $REAL_CC "$@"',
    ["line.lua"] = [[
      local lab = require "searchlab"
      local problem = lab.problem {
        start = { 0, 0 }, goal = { 3, 3 },
        moves = function(s, add) for i = 1, 2 do if s[i] < 3 then add(i) end end end,
        apply = function(s, i) s[i] = s[i] + 1 end,
      }
      problem.heuristic = lab.pattern_database(problem, {
        abstract = function() end,
        cost = function(s, i)
          if s[1] + s[2] == 5 and i == 1 then os.execute "sleep 0.2" end
          return 1
        end,
      })
      return problem]],
    ["suite.lua"] = suite_of [[problems = { { "hanoi", params = { discs = 3 }, engine = "native" },
      { "line.lua", engine = "lua" } },
      solvers = { "astar" }, seeds = 4, max_seconds = 0.15]],
  }
  local function compilations(jobs)
    local command =
      [[rm -rf out cache compiled; chmod +x slow-cc; REAL_CC="${SEARCHLAB_CC:-cc}" SEARCHLAB_CC=$PWD/slow-cc \
      SEARCHLAB_CACHE=$PWD/cache searchlab run suite.lua --out out -j %d]]
    lu.assertStrContains(support.shell(command:format(jobs), folder).out, "Results: 8 solved.")
    return #support.read(folder .. "/compiled")
  end
  lu.assertEquals(compilations(4), compilations(1))
end

function spec.test_the_bundled_suites_are_valid()
  for name, runs in pairs { heuristics = 660, weights = 240, mutation = 120, tours = 72 } do
    lu.assertEquals(#support.json(("searchlab run scripts/suites/%s.lua --dry-run"):format(name)).runs, runs)
  end
end

return spec
