-- lab.run: makes the runs of a suite that its folder lacks, here or on a cluster.
local Folder = require "searchlab.suite.folder"
local digests = require "searchlab.suite.digests"
local disk = require "searchlab.disk"
local errors = require "searchlab.errors"
local options = require "searchlab.options"
local plan = require "searchlab.suite.plan"
local pool = require "searchlab.suite.pool"
local problems = require "searchlab.problem"
local rows = require "searchlab.suite.rows"
local runtime = require "searchlab.runtime"
local slurm = require "searchlab.suite.slurm"
local suites = require "searchlab.suite"
local uv = require "luv"

---@class searchlab.SuiteProgress
---@field total integer runs in the suite
---@field kept integer that were done before
---@field done integer those included
---@field statuses table<string, integer> of the runs that are done
---@field seconds number
---@field queued? integer at the end: the runs that Slurm still has

---@class searchlab.RunOptions
---@field out string the folder of the results
---@field jobs? integer worker processes; by default one for each core
---@field slurm? boolean|searchlab.SlurmOptions
---@field on_progress? fun(progress: searchlab.SuiteProgress)

---@class searchlab.Campaign
---@field suite searchlab.Suite
---@field runs searchlab.PlannedRun[]
---@field folder searchlab.Folder
---@field digest fun(path: string): string?
---@field paths table<string, boolean> that the scripts read as they were checked
---@field progress searchlab.SuiteProgress
---@field show fun()
local Campaign = {}
Campaign.__index = Campaign

local run = {}

local FIELDS = { out = "string", jobs = "number", slurm = "boolean or table", on_progress = "function" }
local SLURM_FIELDS = {
  partition = "string",
  time = "string",
  memory = "string",
  batch = "number",
  detach = "boolean",
  sbatch = "table",
}
local MOST_FRUITLESS_ROUNDS, LONGEST_POLL_SECONDS = 3, 30

---@param runs searchlab.PlannedRun[]
---@param is_left_out fun(run: searchlab.PlannedRun): any
---@return searchlab.PlannedRun[]
local function without(runs, is_left_out)
  local kept = {}
  for _, planned in ipairs(runs) do
    if not is_left_out(planned) then kept[#kept + 1] = planned end
  end
  return kept
end

---@param path string of the results
---@param tasks string[]
---@return table<string, boolean>
local function keys_in(path, tasks)
  local is_in = {}
  for _, task in ipairs(tasks) do
    for _, key in ipairs(slurm.keys_of(path, task)) do
      is_in[key] = true
    end
  end
  return is_in
end

---Brings the counts up to date with the folder.
---@return searchlab.Standing
function Campaign:review()
  local standing = self.folder:standing(self.runs, self.digest)
  self.progress.done, self.progress.statuses = #self.runs - #standing.pending, standing.statuses
  return standing
end

---@return searchlab.PlannedRun[] # the runs that neither have a row nor are with Slurm
function Campaign:take_stock()
  local is_queued = keys_in(self.folder.path, slurm.settle(self.folder))
  slurm.gather(self.folder)
  local standing = self:review()
  local free = without(standing.pending, function(planned) return is_queued[planned.key] end)
  for path in pairs(self.paths) do -- so that a report never mixes two versions of a script, even after a kill
    standing.inputs[path] = standing.inputs[path] or self.digest(path)
  end
  self.folder:write_manifest(self.suite, self.runs, standing.inputs)
  self.folder:copy_scripts(standing.inputs)
  self.progress.queued = #standing.pending - #free
  return free
end

---@param pending searchlab.PlannedRun[]
---@param jobs integer
function Campaign:run_here(pending, jobs)
  local progress = self.progress
  Folder.note_machine(self.folder.path)
  pool.run {
    runs = pending,
    jobs = jobs,
    digest = self.digest,
    record = function(row, line)
      self.folder:add(row, line)
      progress.done, progress.statuses[row.status] = progress.done + 1, (progress.statuses[row.status] or 0) + 1
    end,
    tick = function()
      self.folder.writer:sync(true)
      self.show()
    end,
  }
  self:take_stock()
end

---@param pending searchlab.PlannedRun[]
---@param chosen searchlab.SlurmOptions
function Campaign:run_on_slurm(pending, chosen)
  local fruitless = 0
  while pending[1] or self.progress.queued > 0 do
    if fruitless == MOST_FRUITLESS_ROUNDS then
      local message = "Slurm lost the jobs of %d runs %d times; the logs in %s/slurm may say why"
      errors.raise(message, #pending, fruitless, self.folder.path)
    end
    if pending[1] then slurm.submit(self.folder, self.suite, pending, chosen) end
    self.progress.queued = self.progress.queued + #pending
    if chosen.detach then return end
    local done_before = self.progress.done
    repeat
      self.show()
      uv.sleep(math.floor(1000 * math.min(1 + self.progress.seconds / 20, LONGEST_POLL_SECONDS)))
      local alive = slurm.settle(self.folder)
      self:review()
    until not alive[1]
    pending = self:take_stock()
    fruitless = self.progress.done == done_before and fruitless + 1 or 0
  end
end

---@param given any
---@return searchlab.SlurmOptions?
local function check_options(given)
  if type(given) ~= "table" or given.out == nil or given.out == "" then
    errors.raise 'lab.run needs a folder for the results: lab.run(suite, { out = "results" })'
  end
  problems.check_fields(given, FIELDS, "lab.run", options.reject)
  local chosen = given.slurm == true and {} or given.slurm or nil
  if chosen then problems.check_fields(chosen, SLURM_FIELDS, "slurm", options.reject) end
  for name, count in pairs { jobs = given.jobs, batch = chosen and chosen.batch } do
    if count < 1 or not math.tointeger(count) then
      options.reject(name, "%s must be a whole number above 0, not %s", name, count)
    end
  end
  return chosen
end

---@param given searchlab.Suite|string
---@param chosen searchlab.RunOptions
---@return searchlab.SuiteProgress
function run.suite(given, chosen)
  local began, for_slurm = runtime.clock(), check_options(chosen)
  local out, suite = disk.absolute(chosen.out), suites.open(given)
  if for_slurm and not suite.file then errors.raise "Slurm's jobs load the suite themselves, so give its path" end
  local callers_folder = disk.absolute "."
  local _ <close> = disk.enter(suite.folder)
  local runs, paths = plan.check(suite)
  local folder <close> = Folder.open(out)
  if not folder then return errors.raise("another command is at work in %s; let it end first", chosen.out) end
  folder:copy_scripts(options.merge(suite.paths, paths))

  local progress = { total = #runs }
  local self = { suite = suite, runs = runs, folder = folder, digest = digests.tracker(), progress = progress }
  self.paths = paths
  function self.show()
    progress.seconds = runtime.clock() - began
    if not chosen.on_progress then return end
    local _ <close> = disk.enter(callers_folder)
    chosen.on_progress(progress)
  end
  local pending = setmetatable(self, Campaign):take_stock()
  progress.kept = progress.done
  self.show()
  if for_slurm then
    self:run_on_slurm(pending, for_slurm)
  elseif pending[1] then
    self:run_here(pending, math.tointeger(chosen.jobs) or (runtime.resources()))
  end
  self.show()
  return progress
end

---Checks a suite, and changes nothing.
---@param given searchlab.Suite|string
---@param out string? the folder of its results
---@return searchlab.PlannedRun[] all
---@return searchlab.PlannedRun[] pending
function run.dry(given, out)
  local folder, suite = out and Folder.peek(disk.absolute(out)), suites.open(given)
  local _ <close> = disk.enter(suite.folder)
  local runs = plan.check(suite)
  return runs, folder and folder:standing(runs, digests.tracker()).pending or runs
end

---The work of one task of a job array. Runs that the suite has lost since it was submitted are passed over.
---@param given string
---@param out string
---@param task string
function run.task(given, out, task)
  local suite, is_ours = suites.open(given), keys_in(out, { task })
  local _ <close> = disk.enter(suite.folder)
  local path = ("%s/slurm/%s.jsonl"):format(out, task)
  local writer <close> = rows.open(path, function(row) is_ours[row.key] = nil end)
  Folder.note_machine(out)
  pool.run {
    runs = without(plan.multiply(suite), function(planned) return not is_ours[planned.key] end),
    jobs = 1,
    digest = digests.tracker(),
    record = function(_, line) writer:append(line) end,
    tick = function() writer:sync(true) end,
  }
end

return run
