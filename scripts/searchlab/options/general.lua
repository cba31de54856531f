-- The options of searches, and those that every run takes.
local kinds = require "searchlab.options.kinds"

local such_that, numeric, one_of = kinds.such_that, kinds.numeric, kinds.one_of
local COUNT, POSITIVE_COUNT, STATE = kinds.COUNT, kinds.POSITIVE_COUNT, kinds.STATE

---@type searchlab.Option[]
return {
  {
    name = "algorithm",
    kind = such_that("a name", function(name) return type(name) == "string" end),
    is_common = true,
    help = "One of those that `searchlab list` shows. By default astar if there is a heuristic, "
      .. "else ucs if moves have costs, else bfs; pvs for a game; "
      .. "genetic for an optimization; and aostar for a reduction.",
  },
  {
    name = "heuristic",
    kind = such_that("a name or a function", function(h) return type(h) == "string" or type(h) == "function" end),
    help = "One of the problem's named heuristics.",
  },
  { name = "start", kind = STATE, is_common = true, help = "A start state in place of the problem's, in Lua." },
  { name = "goal", kind = STATE, is_common = true, help = "A goal state in place of the problem's, in Lua." },
  {
    name = "weight",
    kind = numeric("a number above 0", function(n) return n > 0 and n < math.huge end),
    help = "The weight on h. Above 1 it is faster, and the cost is at most that many times the least.",
  },
  { name = "max_depth", kind = COUNT, help = "Look no further than this many moves from the start." },
  { name = "beam_width", kind = POSITIVE_COUNT, help = "The nodes of each depth that beam keeps (default 100)." },
  {
    name = "f",
    kind = such_that("a function of g, h and depth", function(f) return type(f) == "function" end),
    help = "What orders OPEN, in Lua, of g, h and depth: such as 'g + 2 * h'.",
  },
  {
    name = "duplicates",
    kind = one_of { drop = true, keep = true },
    help = "drop (the default) searches the graph; keep searches the tree of loop-free paths.",
  },
  {
    name = "goal_test",
    kind = one_of { expanded = true, generated = true },
    help = "When a node is tested: expanded, or generated (the default for bfs alone).",
  },
  {
    name = "ties",
    kind = one_of { highest_g = true, oldest = true, newest = true },
    help = "Which of equally good nodes goes first: highest_g (the default), oldest or newest.",
  },
  {
    name = "reopen",
    kind = kinds.literal("true or false", kinds.of_type "boolean"),
    help = "true or false: whether a closed node that is reached more cheaply is expanded again.",
  },
  {
    name = "max_states",
    kind = POSITIVE_COUNT,
    help = "The most states that check goes through before it turns to a sample (default 20,000,000, or 30 seconds).",
  },
  {
    name = "survey",
    kind = kinds.literal("true or false", kinds.of_type "boolean"),
    help = "Whether explore finds the dead ends, solutions and hardest starts (default: up to 2,000,000 states).",
  },
  {
    name = "player",
    kind = numeric("1 or 2", function(n) return n == 1 or n == 2 end, math.tointeger),
    help = "Who moves first, in a game whose turns alternate (default 1).",
  },
  {
    name = "simulations",
    kind = POSITIVE_COUNT,
    help = "The games that mcts plays out (default 10,000, or as many as a limit allows).",
  },
  {
    name = "exploration",
    kind = numeric("a number, 0 or more", function(n) return n >= 0 and n < math.huge end),
    help = "How much mcts favours moves that it has seldom tried (default 1).",
  },
  {
    name = "max_seconds",
    kind = numeric("a number of seconds, 0 or more", function(n) return n >= 0 end),
    is_common = true,
    help = "Stop after this long.",
  },
  { name = "max_expanded", kind = COUNT, is_common = true, help = "Stop after expanding this many states." },
  {
    name = "max_evaluations",
    kind = COUNT,
    is_common = true,
    help = "Stop after generating this many states, or scoring this many genomes.",
  },
  {
    name = "max_memory_mb",
    kind = numeric("a number of MiB above 0", function(n) return n > 0 end),
    is_common = true,
    help = "Stop at this many MiB. By default four fifths of the free memory.",
  },
  {
    name = "seed",
    kind = numeric("a whole number", function() return true end, math.tointeger),
    is_common = true,
    help = "Seeds mcts, the optimizers, and math.random inside callbacks (default 1).",
  },
  {
    name = "threads",
    kind = POSITIVE_COUNT,
    is_common = true,
    help = "The most threads to score a population on (default: every core). Searches use one.",
  },
  {
    name = "engine",
    kind = one_of { auto = true, lua = true, native = true },
    is_common = true,
    help = "auto (the default) compiles long searches, lua never does, native always does or says why it cannot.",
  },
}
