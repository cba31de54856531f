-- The algorithms, and what the library has to know of each. The algorithms themselves are in core.

---@class searchlab.Algorithm
---@field summary string
---@field takes table<string, boolean> its options, beyond those that every algorithm takes
---@field counters string[] those that it has, beyond `expanded` and `generated`
---@field defaults table<string, any>
---@field is_optimal boolean? given an admissible heuristic, and options that do not give that up
---@field is_anytime boolean? and so optimal at any weight
---@field counts_moves boolean? it finds the fewest moves
---@field needs_heuristic boolean?
---@field stores_no_states boolean?
---@field solver function? of one that a user has registered

---@param names string
---@return table<string, boolean>
local function set(names)
  local members = {}
  for name in names:gmatch "%S+" do
    members[name] = true
  end
  return members
end

---One of those that keep OPEN and CLOSED.
---@param summary string
---@param takes string
---@param traits table?
---@return searchlab.Algorithm
local function graph_search(summary, takes, traits)
  local algorithm = traits or {}
  algorithm.summary, algorithm.takes = summary, set(takes)
  algorithm.counters = { "stored", "max_open", "reopened" }
  algorithm.defaults = algorithm.defaults or { reopen = true }
  return algorithm
end

---One of those that keep only the line of nodes that they are on.
---@param summary string
---@param takes string
---@param traits table
---@return searchlab.Algorithm
local function line_search(summary, takes, traits)
  traits.summary, traits.takes, traits.defaults, traits.stores_no_states = summary, set(takes), {}, true
  traits.counters = traits.counters or { "iterations" }
  return traits
end

local ANY_GRAPH = " max_depth duplicates goal_test"
local BEST_FIRST = "heuristic ties reopen" .. ANY_GRAPH
local NO_REOPENING = { reopen = false }

---@type table<string, searchlab.Algorithm>
local paths = {
  bfs = graph_search("breadth-first: the fewest moves, whatever they cost", ANY_GRAPH, {
    counts_moves = true,
    defaults = { goal_test = "generated" },
  }),
  dfs = graph_search("depth-first: some path", "reopen" .. ANY_GRAPH, { defaults = NO_REOPENING }),
  iddfs = line_search(
    "iterative deepening: the fewest moves, in almost no memory",
    "max_depth",
    { counts_moves = true }
  ),
  dfbnb = graph_search("depth-first branch and bound: ever cheaper paths", "heuristic reopen" .. ANY_GRAPH, {
    is_optimal = true,
    is_anytime = true,
  }),
  ucs = graph_search("uniform cost: the cheapest path", "ties reopen" .. ANY_GRAPH, { is_optimal = true }),
  cost_dfs = graph_search(
    "depth-first, the cheapest move first",
    "reopen" .. ANY_GRAPH,
    { defaults = NO_REOPENING }
  ),
  branch_and_bound = graph_search(
    "uniform cost over whole paths, keeping duplicates",
    "ties max_depth goal_test",
    {
      is_optimal = true,
    }
  ),
  hill_climbing = graph_search(
    "always to the child with the lowest h; it may fail",
    "heuristic max_depth goal_test",
    {
      needs_heuristic = true,
      defaults = NO_REOPENING,
    }
  ),
  local_best_first = graph_search(
    "depth-first, the child with the lowest f first",
    "heuristic f weight reopen" .. ANY_GRAPH,
    {
      defaults = NO_REOPENING,
    }
  ),
  best_first = graph_search("the lowest f first, for any f", "f weight " .. BEST_FIRST),
  greedy = graph_search("the lowest h first: some path, quickly", BEST_FIRST, { needs_heuristic = true }),
  astar = graph_search(
    "A*: the cheapest path, if h never overestimates",
    "weight " .. BEST_FIRST,
    { is_optimal = true }
  ),
  modified_astar = graph_search(
    "A* that spares the repeated expansions of an inconsistent h",
    "weight " .. BEST_FIRST,
    {
      is_optimal = true,
    }
  ),
  anytime_astar = graph_search("weighted A* that goes on to ever cheaper paths", "weight " .. BEST_FIRST, {
    is_optimal = true,
    is_anytime = true,
    defaults = { reopen = true, weight = 2 },
  }),
  idastar = line_search("iterative-deepening A*: as A*, in almost no memory", "heuristic weight max_depth", {
    is_optimal = true,
  }),
  rbfs = line_search("recursive best-first: as A*, in almost no memory", "heuristic weight max_depth", {
    is_optimal = true,
    counters = {},
  }),
  beam = graph_search(
    "the best few nodes of each depth; it may fail",
    "heuristic f weight beam_width" .. ANY_GRAPH,
    {
      defaults = { reopen = false, beam_width = 100 },
    }
  ),
  bidirectional = graph_search(
    "from both ends at once: the cheapest path",
    "heuristic ties",
    { is_optimal = true }
  ),
}

---@param summary string
---@param takes string
---@return searchlab.Algorithm
local function and_or(summary, takes)
  return {
    summary = summary,
    takes = set(takes),
    counters = { "stored" },
    defaults = {},
    is_optimal = takes == "heuristic",
  }
end

---@param summary string
---@param takes string
---@param counters string[]
---@param defaults? table
---@return searchlab.Algorithm
local function for_games(summary, takes, counters, defaults)
  return { summary = summary, takes = set("player " .. takes), counters = counters, defaults = defaults or {} }
end

---@param summary string
---@param takes string
---@return searchlab.Algorithm
local function optimizer(summary, takes)
  local traits = { summary = summary, defaults = {} }
  traits.takes = set("generations stall stall_on target initial on_generation " .. takes)
  traits.counters = { "evaluations", "generations", traits.takes.restarts and "restarts" or nil }
  return traits
end

return {
  problem = paths,
  ---@type table<string, searchlab.Algorithm>
  optimization = {
    genetic = optimizer(
      "selection, crossover and mutation, for any genome",
      "preset population selection tournament_size crossover crossover_rate mutation mutation_rate step elite "
        .. "competition improve restarts patience"
    ),
    annealing = optimizer("a walk that takes ever fewer losses", "neighbor step temperature cooling"),
    hill_climbing = optimizer("a walk that takes no losses, and restarts", "neighbor step restarts patience"),
    differential_evolution = optimizer("for numbers; it tunes itself", "population improve restarts"),
  },
  ---@type table<string, searchlab.Algorithm>
  game = {
    minimax = for_games("as taught: every move, to a depth", "heuristic max_depth", { "evaluations" }),
    alphabeta = for_games("as taught: minimax with cut-offs", "heuristic max_depth", { "evaluations" }),
    pvs = for_games(
      "alpha-beta with a table and move ordering: the strongest",
      "heuristic max_depth",
      { "evaluations", "iterations" }
    ),
    mcts = for_games(
      "Monte Carlo tree search: needs no heuristic",
      "simulations exploration",
      { "simulations", "stored" },
      { exploration = 1 }
    ),
  },
  ---@type table<string, searchlab.Algorithm>
  reduction = {
    aostar = and_or("AO*: the cheapest solution tree, if h never overestimates", "heuristic"),
    bfs = and_or("breadth-first: some solution tree", "max_depth"),
    dfs = and_or("depth-first: some solution tree, trying the ways in order", "max_depth"),
  },
}
