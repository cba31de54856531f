-- searchlab run
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local ordered = require "searchlab.ordered"
local report = require "searchlab.cli.report"

local SLURM_FLAGS = { "partition", "time", "memory", "batch", "detach", "sbatch" }

---@param arguments table
---@param output file*
local function list(arguments, output)
  local runs, pending = require("searchlab.suite.run").dry(arguments.suite, arguments.out)
  local is_pending, rows, objects = {}, { { "instance", "solver", "seed", "" } }, {}
  for _, run in ipairs(pending) do
    is_pending[run] = true
  end
  for index, run in ipairs(runs) do
    local is_done = not is_pending[run]
    rows[index + 1] = { run.instance.name, run.solver.name, tostring(run.seed), is_done and "done" or "" }
    objects[index] = { instance = run.instance.name, solver = run.solver.name, seed = run.seed, done = is_done }
  end
  if arguments.json then return require("searchlab.json").write(output, { runs = objects }) end
  output:write(
    report.columns(rows),
    ("\nRuns: %s, with %s to do.\n"):format(format.count(#runs), format.count(#pending))
  )
end

---@param arguments table
---@return searchlab.SlurmOptions?
local function slurm_options(arguments)
  local chosen = {}
  arguments.sbatch = arguments.sbatch[1] and arguments.sbatch
  for _, flag in ipairs(SLURM_FLAGS) do
    chosen[flag] = arguments[flag]
    if chosen[flag] and not arguments.slurm then errors.raise("--%s is of use only with --slurm", flag) end
  end
  return arguments.slurm and chosen
end

---@param progress searchlab.SuiteProgress
---@param out string
---@return string
local function describe(progress, out)
  local counts, count = {}, format.count
  for status, number in ordered.pairs(progress.statuses) do
    counts[#counts + 1] = ("%s %s"):format(count(number), status)
  end
  local lines = {
    ("Done: %s of %s runs, %s of them now, in %.1f s."):format(
      count(progress.done),
      count(progress.total),
      count(math.max(progress.done - progress.kept, 0)),
      progress.seconds
    ),
  }
  if counts[1] then lines[#lines + 1] = ("Results: %s."):format(table.concat(counts, ", ")) end
  local outdated = progress.total - progress.done - progress.queued
  if progress.queued > 0 then
    lines[#lines + 1] = ("Slurm has %s runs. The same command gathers them."):format(count(progress.queued))
  end
  if outdated > 0 then
    lines[#lines + 1] = ("The files of %s runs changed meanwhile. The same command makes them again."):format(
      outdated
    )
  end
  return ("%s\nFor the tables and plots: searchlab report %s\n"):format(table.concat(lines, "\n"), out)
end

---@type searchlab.Command
return {
  summary = "Run a suite of experiments, or go on with one.",

  describe = function(parser)
    parser:description "Makes each run of the suite that the folder lacks, or whose scripts or files have changed."
    parser:epilog "Example: searchlab run suite.lua --out results"
    parser:argument("suite", "A Lua file that returns a lab.suite.")
    parser:option("-o --out", "The folder of the results."):argname "<dir>"
    parser:option("-j --jobs", "Worker processes (default: one for each core)."):convert(tonumber):argname "<n>"
    parser:flag("--dry-run", "Check the suite and list its runs.")
    parser:flag("--json", "Print one JSON object. Whatever the scripts print goes to standard error.")
    parser:flag("--slurm", "Submit the runs as job arrays, and wait for them.")
    parser:flag("--detach", "With --slurm: do not wait. The same command gathers the results later.")
    parser:option("--partition", "With --slurm: the partition.")
    parser:option("--time", "With --slurm: the time limit of each task, such as 2:00:00.")
    parser:option("--memory --mem", "With --slurm: the memory of each task, such as 4G."):target "memory"
    parser:option("--batch", "With --slurm: the runs in each task."):convert(tonumber):argname "<n>"
    parser:option("--sbatch", "With --slurm: one more argument for sbatch, as in --sbatch=--account=lab."):count "*"
    parser:option("--task"):hidden(true)
  end,

  run = function(arguments, host)
    local output, suites = arguments.json and host.take_stdout() or io.stdout, require "searchlab.suite.run"
    if arguments.dry_run then return list(arguments, output) or 0 end
    if not arguments.out then errors.raise "give the folder of the results: --out DIR" end
    if arguments.task then return suites.task(arguments.suite, arguments.out, arguments.task) or 0 end

    local progress
    do
      local bar <close> = host.has_terminal and require("searchlab.cli.progress").bar() or nil
      local chosen = { out = arguments.out, jobs = arguments.jobs, slurm = slurm_options(arguments) }
      chosen.on_progress = bar and bar.show
      progress = suites.suite(arguments.suite, chosen)
    end
    if arguments.json then
      require("searchlab.json").write(output, progress)
    else
      output:write(describe(progress, arguments.out))
    end
    return progress.done + progress.queued == progress.total and 0 or 1
  end,
}
