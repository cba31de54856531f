-- These submit real jobs, so they run only under `make test-slurm`.
local lab = require "searchlab"
local lu = require "luaunit"
local support = require "support"

local spec = {}

-- The run with `hold` waits for as long as there is a file of that name.
local function new_folder(problems)
  lu.skipIf(not os.getenv "SEARCHLAB_SLURM", "needs Slurm: make test-slurm")
  return support.folder {
    ["count.lua"] = [[
      local lab = require "searchlab"
      local p = lab.params { hold = false }
      return lab.problem {
        start = 0,
        goal = 1,
        moves = function(_, add) add(not p.hold or os.execute "touch held; while [ -e hold ]; do sleep 0.1; done") end,
        apply = function(n) return n + 1 end,
      }]],
    ["it's a suite.lua"] = ('local lab = require "searchlab"\nreturn lab.suite { %s }'):format(problems),
  }
end

local RUN = [[searchlab run "it's a suite.lua" --out 'the out' --slurm ]]

local function count_rows(folder) return #lab.results(folder .. "/the out", { all = true }) end

function spec.test_it_batches_passes_settings_on_and_gathers()
  local folder = new_folder 'problems = { "count.lua", "jugs" }, seeds = 20, max_seconds = 10'
  local held = support.json(RUN .. "--detach --partition main --time 5 --memory 300M --sbatch=--hold", folder)
  lu.assertEquals({ held.done, held.queued }, { 0, 40 })
  local QUEUE = "squeue -h -r -o '%P %l %m'"
  lu.assertEquals(support.shell(QUEUE).out, ("main 5:00 300M\n"):rep(2))
  lu.assertEquals(support.json(RUN .. "--detach", folder).queued, 40)
  lu.assertEquals(support.shell(QUEUE).out, ("main 5:00 300M\n"):rep(2))

  support.shell "scontrol release $(squeue -h -o %F)"
  lu.assertEquals(support.json(RUN, folder).statuses, { solved = 40 })
  lu.assertEquals(count_rows(folder), 40)
end

function spec.test_cancelled_jobs_are_run_again_while_it_waits()
  local folder =
    new_folder 'problems = { { "count.lua", params = { hold = lab.each { false, true } } } }, seeds = 3'
  local cancel = "until [ -e held ]; do sleep 0.1; done; scancel --me; sleep 0.5; rm hold"
  local progress = support.json(("touch hold; (%s) & %s"):format(cancel, RUN), folder)
  lu.assertEquals({ progress.statuses, count_rows(folder) }, { { solved = 6 }, 6 })
end

function spec.test_arrays_stay_within_the_clusters_size()
  local folder = new_folder 'problems = { "count.lua" }, seeds = 1200'
  local size = tonumber(support.shell("scontrol show config").out:match "MaxArraySize%s*= (%d+)")
  lu.assertEquals(support.json(RUN .. "--detach --batch 1 --sbatch=--hold", folder).queued, 1200)
  local _, arrays = support.shell("squeue -h -o %F").out:gsub("\n", "")
  support.shell "scancel --me"
  lu.assertEquals(arrays, math.ceil(1200 / size))
  lu.assertEquals(support.json(RUN:gsub("%-%-slurm", ""), folder).done, 1200)
end

function spec.test_what_sbatch_refuses_is_an_error()
  local shell = support.shell(RUN .. "--partition none", new_folder 'problems = { "jugs" }')
  lu.assertEquals(shell.status, 2)
  lu.assertStrContains(shell.err, "invalid partition")
end

return spec
