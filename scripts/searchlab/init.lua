-- searchlab: write a search problem in plain Lua, and solve it at the speed of C. docs/reference.md is the manual.
local coding = require "searchlab.optimize.coding"
local genomes = require "searchlab.optimize.genomes"
local loader = require "searchlab.loader"
local parts = require "searchlab.parts"
local problem = require "searchlab.problem"
local runtime = require "searchlab.runtime"
local solve = require "searchlab.solve"
local stepper = require "searchlab.stepper"
local tryout = require "searchlab.optimize.tryout"

---@class searchlab
local lab = { version = "0.1.0", queue = require "searchlab.queue", read = require "searchlab.read" }

---Declares a script's params and their defaults, and returns them with any overrides.
lab.params = runtime.entry(loader.params)

---Checks a problem and returns it.
lab.problem = runtime.entry(problem.new)

---Checks an AND/OR reduction and returns it.
lab.reduction = runtime.entry(problem.new_reduction)

---Checks a two-player game and returns it.
lab.game = runtime.entry(problem.new_game)

---Checks an optimization and returns it.
lab.optimization = runtime.entry(problem.new_optimization)

---Genomes of n genes: 0s and 1s; numbers within bounds; or 1 to n in some order.
lab.bits, lab.integers = runtime.entry(genomes.bits), runtime.entry(genomes.integers)
lab.reals, lab.permutation = runtime.entry(genomes.reals), runtime.entry(genomes.permutation)

---A genome of the script's own: any plain value, with the functions that make and change it.
lab.genome = runtime.entry(genomes.own)

---A decoder of bits to numbers from `low` to `high`, and its encoder.
lab.binary, lab.gray = runtime.entry(coding.binary), runtime.entry(coding.gray)

---The built-in operators, by name.
lab.selection, lab.crossover, lab.mutation = tryout.selection, tryout.crossover, tryout.mutation

---Runs a script, or a bundled problem given its bare name, and returns what it returns.
---@type fun(name_or_path: string, params?: table<string, any>): any
lab.load = runtime.entry(function(name, params) return (loader.run(name, params)) end)

---Looks for a path from the start to a goal, for a reduction's solution tree, a game's best move or the fittest genome.
lab.solve = runtime.entry(solve.solve)

---Solves one problem for many starts and goals.
lab.solve_each = runtime.entry(solve.solve_each)

---Counts every state that can be reached from the start.
lab.explore = runtime.entry(solve.explore)

---Proves or refutes a problem's heuristics, and what it claims of its moves.
---@type fun(problem: searchlab.Problem, options?: searchlab.CheckOptions): searchlab.Checked
lab.check = runtime.entry(function(...) return require("searchlab.analysis.check").check(...) end)

---A function that gives the true remaining cost of any state that can be reached.
---@type fun(problem: searchlab.Problem, options?: searchlab.Options): fun(state: searchlab.State): number?
lab.distances = runtime.entry(function(...) return require("searchlab.analysis.atlas").distances(...) end)

---A heuristic that looks up the true cost of a state's abstraction.
---@type fun(problem: searchlab.Problem, pattern: searchlab.Pattern): fun(s: any): number
lab.pattern_database = runtime.entry(function(...) return require("searchlab.patterns").new(...) end)

---Plays two solver settings against each other, and returns the score of the first.
---@type fun(game: searchlab.Game, first: table, second: table, options?: searchlab.MatchOptions): searchlab.MatchResult
lab.match = runtime.entry(function(...) return require("searchlab.match").run(...) end)

---A search that goes a step at a time.
lab.search = runtime.entry(stepper.search)

---Iterates over every loop-free path to a goal, cheapest first.
lab.solutions = runtime.entry(stepper.solutions)

---Plays a list of labels, and returns its cost; or nil, and what is wrong.
lab.verify = runtime.entry(parts.verify)

---The state that some random moves from the start lead to.
lab.random_walk = runtime.entry(parts.random_walk)

---A problem's states as integer ids.
lab.space = runtime.entry(parts.space)

---Makes a solver written in Lua an algorithm like any other.
lab.register = runtime.entry(parts.register)

---Checks a suite of experiments and returns it.
---@type fun(fields: searchlab.SuiteFields): searchlab.Suite
lab.suite = runtime.entry(function(...) return require("searchlab.suite").new(...) end)

---In a suite, stands for each of these values in turn.
---@type fun(values: any[]): any
lab.each = runtime.entry(function(...) return require("searchlab.suite").each(...) end)

---The rows in a folder of results.
---@type fun(folder: string, options?: { all: boolean? }): searchlab.Rows
lab.results = runtime.entry(function(...) return require("searchlab.suite.records").load(...) end)

---Makes the runs of a suite that its folder lacks, and returns the rows of all.
---@type fun(suite: searchlab.Suite|string, options: searchlab.RunOptions): searchlab.Rows
lab.run = runtime.entry(function(suite, options)
  require("searchlab.suite.run").suite(suite, options)
  return lab.results(options.out)
end)

---Writes the tables, the plots and the page of a folder of results.
---@type fun(folder: string): searchlab.Report
lab.report = runtime.entry(function(...) return require("searchlab.report").write(...) end)

return lab
