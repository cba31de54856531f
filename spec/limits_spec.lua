-- Limits stop a run with the result so far, whatever its callbacks are doing.
local lab = require "searchlab"
local lu = require "luaunit"
local support = require "support"

local spec = {}

local ENGINES = { "lua", "native" }

local function assert_limit(result, limit)
  lu.assertEquals({ result.status, result.limit, result.cost }, { "limit", limit })
end

function spec.test_max_expanded_is_exact()
  local problem = support.endless { reversible = true, heuristic = function(n) return n == 0 and 0 or 1 end }
  for _, algorithm in ipairs(support.ALGORITHMS) do
    local result = support.on_both(problem, { algorithm = algorithm, max_expanded = 5001 })
    assert_limit(result, "expanded")
    lu.assertEquals({ result.expanded, result.generated }, { 5001, 10002 })
  end
end

function spec.test_a_limit_that_is_just_enough()
  local puzzle = lab.load("tiles", { start = "1 4 2 3 7 5 6 0 8" })
  for _, algorithm in ipairs { "bfs", "astar", "idastar" } do
    local needed = lab.solve(puzzle, { algorithm = algorithm }).expanded
    lu.assertEquals(lab.solve(puzzle, { algorithm = algorithm, max_expanded = needed }).status, "solved")
    assert_limit(lab.solve(puzzle, { algorithm = algorithm, max_expanded = needed - 1 }), "expanded")
  end
end

function spec.test_max_evaluations()
  local result = lab.solve(support.endless(), { max_evaluations = 100 })
  assert_limit(result, "evaluations")
  lu.assertEquals(result.generated, 100)
end

function spec.test_a_stopped_search_has_a_lower_bound()
  for _, algorithm in ipairs { "astar", "idastar" } do
    local result = lab.solve(lab.load "tiles", { algorithm = algorithm, max_expanded = 200 })
    lu.assertTrue(result.lower_bound > result.h_start and result.lower_bound <= 26)
  end
end

function spec.test_time_runs_out_inside_a_callback()
  local function spin(n)
    while n > 0 do
      n = n | 1
    end
  end
  local function count(n)
    for _ = 1, math.huge do
      n = n + 1
    end
  end
  local function sixty_times(visit)
    for _ = 1, 60 do
      visit()
    end
  end
  local function nest(n)
    local function hash() n = n * 31 ~ n >> 7 end
    local function deep()
      sixty_times(function()
        sixty_times(function() sixty_times(hash) end)
      end)
    end
    sixty_times(function()
      sixty_times(function() sixty_times(deep) end)
    end)
    return n == 0
  end
  for _, engine in ipairs(ENGINES) do
    for _, forever in ipairs { spin, count, nest } do
      local problem = support.endless { valid = forever }
      lab.solve(problem, { engine = engine, max_expanded = 0 }) -- so that the time does not go on compiling
      local result = lab.solve(problem, { engine = engine, max_seconds = 0.05 })
      assert_limit(result, "seconds")
      lu.assertEquals(result.engine, engine)
    end
  end
end

function spec.test_a_callback_cannot_catch_a_limit()
  local function spin()
    repeat
    until false
  end
  local function stubborn()
    repeat
      pcall(spin)
      coroutine.resume(coroutine.create(spin))
    until false
  end
  assert_limit(lab.solve(support.endless { valid = stubborn }, { max_seconds = 0.05 }), "seconds")
  lu.assertNil(debug.gethook())
end

function spec.test_memory()
  for _, engine in ipairs(ENGINES) do
    for _, run in ipairs { lab.solve, lab.explore } do
      local result = run(support.endless(), { engine = engine, max_memory_mb = 8 })
      assert_limit(result, "memory")
      lu.assertTrue(result.memory_mb <= 8 and result.expanded > 10000)
    end
  end
end

function spec.test_memory_runs_out_inside_a_callback()
  local function hoard()
    local all = {}
    repeat
      all[#all + 1] = { #all }
    until all[1] == nil
  end
  for _, engine in ipairs(ENGINES) do
    assert_limit(lab.solve(support.endless { valid = hoard }, { engine = engine, max_memory_mb = 16 }), "memory")
  end
end

function spec.test_every_small_memory_limit_ends_cleanly()
  local seen = {}
  for kilobytes = 1, 120 do
    for _, algorithm in ipairs { "astar", "idastar", "bfs", "rbfs", "bidirectional", "dfbnb" } do
      local problem = lab.load("tiles", { start = "3 1 2 6 0 8 7 5 4" })
      local result = lab.solve(problem, { algorithm = algorithm, engine = "lua", max_memory_mb = kilobytes / 1024 })
      lu.assertTrue(result.limit == "memory" or result.cost == 8)
      seen[result.status] = true
    end
  end
  lu.assertEquals(seen, { limit = true, solved = true })
end

function spec.test_memory_defaults_to_what_the_process_may_take()
  lu.skipIf(os.getenv "SEARCHLAB_PRELOAD", "ASan needs all of the address space")
  local board = "14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3"
  local result, run = support.json(("ulimit -v 200000; searchlab solve tiles start='%s' -a bfs"):format(board))
  lu.assertEquals({ run.status, result.limit }, { 1, "memory" })
end

function spec.test_an_inner_solve_keeps_to_the_outer_limits()
  local inner = support.endless()
  local outer = support.endless { valid = function() return lab.solve(inner, { engine = "lua" }) end }
  assert_limit(lab.solve(outer, { max_seconds = 0.05 }), "seconds")
  local cramped = lab.solve(outer, { max_memory_mb = 2, max_seconds = 20 })
  assert_limit(cramped, "memory")
  lu.assertEquals(cramped.expanded, 0) -- it does not go on with what the inner one failed to find
  assert_limit(lab.solve(outer, { max_expanded = 100 }), "expanded")
end

function spec.test_the_garbage_of_inner_solves_is_not_held_against_the_outer()
  local inner = lab.load "five_cities"
  local outer = support.endless { valid = function() return lab.solve(inner, { engine = "lua" }) end }
  assert_limit(
    lab.solve(outer, { max_memory_mb = 8 + collectgarbage "count" / 512, max_expanded = 100000 }),
    "expanded"
  )
end

function spec.test_a_full_heap_loses_no_finalizer()
  local doomed, finalized, hoard = {}, 0, nil
  for index = 1, 4 do
    doomed[index] = setmetatable({}, { __gc = function() finalized = finalized + 1 end })
  end
  local function fill()
    while true do
      hoard = { hoard }
    end
  end
  local function collect_when_full()
    for _ = 1, 10 do -- each gives up half of the spare call frames
      collectgarbage()
    end
    for _ = 1, 3 do
      pcall(fill)
    end
    doomed = nil
    pcall(collectgarbage)
  end
  assert_limit(lab.solve(support.endless { valid = collect_when_full }, { max_memory_mb = 1 }), "memory")
  collectgarbage()
  lu.assertEquals({ finalized, doomed, hoard ~= nil }, { 4, nil, true })
end

function spec.test_limits_hold_in_spaces_and_queues()
  local stuck = support.endless {
    valid = function(n)
      repeat
      until n == 0
    end,
  }
  for _, engine in ipairs(ENGINES) do
    local space, free =
      lab.space(stuck, { engine = "lua", max_seconds = 0.05 }), lab.space(stuck, { engine = engine })
    lu.assertErrorMsgContains("its limit on seconds", space.successors, space, 1)
    local outer = support.endless { valid = function() return free:successors(1) end }
    assert_limit(lab.solve(outer, { max_seconds = 0.05 }), "seconds")
  end
  local function hoard()
    local queue = lab.queue.priority()
    for key = 1, 400000 do
      queue:push(1, key)
    end
  end
  assert_limit(lab.solve(support.endless { valid = hoard }, { max_memory_mb = 16 }), "memory")
end

function spec.test_a_callback_may_close_lua()
  local script = [[
    return require("searchlab").problem { start = 0, goal = 1, apply = print, moves = function() os.exit(7, true) end }
  ]]
  local run = support.shell("searchlab solve p.lua", support.folder { ["p.lua"] = script })
  lu.assertEquals({ run.status, run.err }, { 7, "" })
end

return spec
