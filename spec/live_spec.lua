-- --watch and repl.
local lu = require "luaunit"
local support = require "support"

local spec = {}

local AWAIT = [[await() { for _ in $(seq 600); do [ "$(grep -c "$1" log)" -ge "$2" ] && return; sleep 0.05; done; }
]]

local COUNTING = [[
local lab = require "searchlab"
local size = require "size"
if size < 0 then print "searching for ever" io.stdout:flush() end
return lab.problem {
  start = 0, goal = size, moves = function(_, add) add(1) end, apply = function(n) return n + 1 end,
  heuristic = function(n) return n == 0 and 4 or 0 end,
}
]]

local function watch(command, edits)
  local folder = support.folder { ["count.lua"] = COUNTING, ["size.lua"] = "return 3", log = "" }
  local line = "%ssearchlab %s count.lua --watch >log 2>&1 & await Watching 1\n%s\nkill $!; cat log"
  return support.shell(line:format(AWAIT, command, edits), folder).out
end

function spec.test_watching_outlasts_errors_and_long_searches()
  local log = watch(
    "solve",
    [[echo 'return 6' > new; mv new size.lua; await Watching 2
      echo 'return (' > size.lua; await Watching 3
      echo 'return -1' > size.lua; await 'for ever' 1
      echo 'return 6' > size.lua; await Watching 4]]
  )
  lu.assertStrMatches(
    log,
    ".*cost +3 %-> 6 +%(2.0 times%).*size.lua:2: unexpected symbol.*so it starts again.*cost +6 +%(the same%).*"
  )
end

function spec.test_watching_check_and_compare()
  local edit = "echo 'return 5' > size.lua; await Watching 2"
  lu.assertStrMatches(watch("check --max-states 100", edit), ".*Since the last run.*default: admissible.*")
  lu.assertStrMatches(watch("compare -a bfs", edit), ".*bfs: cost +3 %-> 5.*")
  lu.assertStrContains(support.shell("searchlab solve jugs --watch").err, "there is no file to watch")
end

function spec.test_the_prompt()
  local input = [[
local n <const> = 2
function double(x)
  return x * n
end
double(4), "a"
error "it broke"
1 +* 2
{ { 1, 2, 3 }, { 4, 5, 6 }, { 7, 8, 9 } }
p = lab.load("tiles", { start = "1 0 2 3" })
show(p)
]]
  local shell = support.shell("searchlab repl < input", support.folder { input = input })
  lu.assertEquals(shell.out, '8\t"a"\n{\n  { 1, 2, 3 },\n  { 4, 5, 6 },\n  { 7, 8, 9 },\n}\n1 .\n2 3\n')
  lu.assertStrMatches(shell.err, "input:1: it broke\ninput:1: unexpected symbol.*")
end

function spec.test_on_a_terminal_it_completes_remembers_and_survives_ctrl_c()
  local keys =
    [[await '>' 1; printf 'lab.vers\t\n'; await '"0' 1; printf 'print(6 * 7) while true do end\n'; await 42 1
    printf '\003'; await interrupted 1; printf '\033[A\033[A\n'; await '"0' 2; printf '\004']]
  local folder = support.folder { log = "" }
  local line =
    "%s{ %s; } | SEARCHLAB_CACHE=$PWD/cache timeout 60 script -qfc 'exec searchlab repl' log >out; cat cache/history"
  lu.assertEquals(
    support.shell(line:format(AWAIT, keys), folder).out,
    "lab.version\nprint(6 * 7) while true do end\nlab.version\n"
  )
end

return spec
