-- Runs as Slurm job arrays.
--
-- Each array has a folder under slurm/, with the same name as its jobs. In it task N reads N.task and writes N.jsonl
-- and N.log. Slurm is asked which tasks are alive, so nothing has to be recorded between submitting and being killed.
local digests = require "searchlab.suite.digests"
local disk = require "searchlab.disk"
local errors = require "searchlab.errors"
local rows = require "searchlab.suite.rows"
local trial = require "searchlab.suite.trial"
local uv = require "luv"

---@class searchlab.SlurmOptions
---@field partition? string
---@field time? string for each task, as sbatch takes it
---@field memory? string likewise
---@field batch? integer runs in a task
---@field detach? boolean
---@field sbatch? string[] more arguments

local slurm = {}

local TASK_SECONDS, GUESSED_RUN_SECONDS, MOST_TASKS, SPARE_MB = 600, 30, 1000, 256
local QUERY_ATTEMPTS, QUERY_PAUSE_MS = 4, 2000
local JOB_SCRIPT = '#!/bin/sh\nexec "$1" run "$2" --out "$3" --task "$4/$SLURM_ARRAY_TASK_ID"\n'

---@param text string "M", "M:S", "H:M:S", "D-H", "D-H:M" or "D-H:M:S"
---@return number? seconds nil for no limit
local function read_time(text)
  local days, rest = text:match "^(%d+)%-(.*)"
  local numbers = {}
  for number in (rest or text):gmatch "%d+" do
    numbers[#numbers + 1] = tonumber(number)
  end
  if not days and #numbers < 3 then table.insert(numbers, 1, 0) end
  local seconds = ((tonumber(days or 0) * 24 + (numbers[1] or 0)) * 60 + (numbers[2] or 0)) * 60 + (numbers[3] or 0)
  return seconds > 0 and seconds or nil
end

---Short runs share a task: as many as surely fit in its time, or more if there would be too many tasks.
---@param runs searchlab.PlannedRun[]
---@param options searchlab.SlurmOptions
---@param array_size integer
---@return integer
local function count_tasks(runs, options, array_size)
  if options.batch then return math.ceil(#runs / options.batch) end
  local longest = 0
  for _, run in ipairs(runs) do
    longest = math.max(longest, run.options.max_seconds and trial.deadline(run.options) or GUESSED_RUN_SECONDS)
  end
  local time = options.time and read_time(options.time)
  local count = math.ceil(#runs / math.max(math.min(time or TASK_SECONDS, TASK_SECONDS) // longest, 1))
  return math.min(count, array_size, MOST_TASKS)
end

---@return integer
local function largest_array()
  local settings, failure = disk.run("slurm-client", "scontrol", "show", "config")
  if not settings then return errors.raise("%s", failure) end
  local size = tonumber(settings:match "MaxArraySize%s*=%s*(%d+)") or MOST_TASKS
  return math.max(math.min(size, tonumber(settings:match "max_array_tasks=(%d+)") or size), 1) --[[@as integer]]
end

---@param runs searchlab.PlannedRun[]
---@return string? # enough for any of them, if all have a limit
local function memory_for(runs)
  local most = 0
  for _, run in ipairs(runs) do
    most = math.max(most, run.options.max_memory_mb or math.huge)
  end
  return most < math.huge and ("%dM"):format(math.ceil(most * 1.1) + SPARE_MB) or nil
end

---@return string
local function own_command()
  local program = uv.exepath()
  return program:find "/searchlab$" and program or "searchlab"
end

---@param folder searchlab.Folder
---@param suite searchlab.Suite
---@param tasks string[][] the keys of each one's runs
---@param flags string[]
local function submit_array(folder, suite, tasks, flags)
  local name = "searchlab-" .. digests.of_text(uv.random(16))
  local home = ("%s/slurm/%s"):format(folder.path, name)
  disk.make_folder(home)
  disk.replace(home .. "/job.sh", JOB_SCRIPT)
  for index, keys in ipairs(tasks) do
    disk.replace(("%s/%d.task"):format(home, index - 1), table.concat(keys, "\n") .. "\n")
  end
  local words = { "sbatch", "--ntasks=1", "--cpus-per-task=1", table.unpack(flags) }
  local last = {
    "--no-requeue",
    "--job-name=" .. name,
    "--array=0-" .. #tasks - 1,
    "--chdir=" .. home,
    "--output=%a.log",
    home .. "/job.sh",
    own_command(),
    suite.folder .. suite.file,
    folder.path,
    name,
  }
  local answer, failure = disk.run("slurm-client", table.unpack(table.move(last, 1, #last, #words + 1, words)))
  if not answer then errors.raise("%s", failure) end
end

---@param folder searchlab.Folder
---@param suite searchlab.Suite
---@param runs searchlab.PlannedRun[]
---@param options searchlab.SlurmOptions
function slurm.submit(folder, suite, runs, options)
  local array_size, flags = largest_array(), {}
  local passed = { partition = options.partition, time = options.time, mem = options.memory or memory_for(runs) }
  for _, flag in ipairs { "partition", "time", "mem" } do
    if passed[flag] then flags[#flags + 1] = ("--%s=%s"):format(flag, passed[flag]) end
  end
  table.move(options.sbatch or {}, 1, #(options.sbatch or {}), #flags + 1, flags)
  local tasks, count = {}, count_tasks(runs, options, array_size)
  for index, run in ipairs(runs) do -- dealt like cards, so that the hard instances are spread out
    local task = (index - 1) % count + 1
    tasks[task] = tasks[task] or {}
    table.insert(tasks[task], run.key)
  end
  for first = 1, count, array_size do
    submit_array(folder, suite, table.move(tasks, first, math.min(first + array_size - 1, count), 1, {}), flags)
  end
end

---@param path string of the results
---@return string[] # the tasks that have not been put away, each as ARRAY/N
local function list_tasks(path)
  local tasks = {}
  for _, array in ipairs(disk.list(path .. "/slurm")) do
    for _, file in ipairs(disk.list(path .. "/slurm/" .. array)) do
      if file:find "^%d+%.task$" then tasks[#tasks + 1] = array .. "/" .. file:match "%d+" end
    end
  end
  return tasks
end

---@param path string of the results
---@param task string
---@return string[] keys of its runs
function slurm.keys_of(path, task)
  local keys = {}
  for key in (disk.read(("%s/slurm/%s.task"):format(path, task)) or ""):gmatch "%x+" do
    keys[#keys + 1] = key
  end
  return keys
end

---@param tasks string[]
---@return table<string, boolean> # those that are waiting or running
local function ask_alive(tasks)
  local names, alive = {}, {}
  for _, task in ipairs(tasks) do
    local name = task:match "^[^/]*"
    if name ~= names[#names] then names[#names + 1] = name end
  end
  for attempt = 1, names[1] and QUERY_ATTEMPTS or 0 do
    local by_name = "--name=" .. table.concat(names, ",")
    local answer, failure, is_missing =
      disk.run("slurm-client", "squeue", "--all", "--noheader", "--array", "--format=%j/%K", by_name)
    for task in (answer or ""):gmatch "%S+" do
      alive[task] = true
    end
    if answer or is_missing then break end -- as on a laptop that the folder was copied to
    if attempt == QUERY_ATTEMPTS then
      errors.raise("%s\nThe jobs go on; the same command gathers them.", failure)
    end
    uv.sleep(QUERY_PAUSE_MS * attempt)
  end
  return alive
end

---@param folder searchlab.Folder
---@param task string
local function take_rows(folder, task)
  rows.read(("%s/slurm/%s.jsonl"):format(folder.path, task), function(row, line) folder:add(row, line) end)
end

---Takes in all that the tasks have written so far, without troubling Slurm.
---@param folder searchlab.Folder
function slurm.gather(folder)
  for _, task in ipairs(list_tasks(folder.path)) do
    take_rows(folder, task)
  end
end

---@param path string of the results
---@return boolean
function slurm.has_tasks(path) return list_tasks(path)[1] ~= nil end

---Takes in the rows of the tasks that have ended, and puts those away.
---@param folder searchlab.Folder
---@return string[] alive the other tasks
function slurm.settle(folder)
  local tasks, alive, ended = list_tasks(folder.path), {}, {}
  local is_alive = ask_alive(tasks) -- first, so that an ended task has written all that it will
  for _, task in ipairs(tasks) do
    table.insert(is_alive[task] and alive or ended, task)
    if not is_alive[task] then take_rows(folder, task) end
  end
  folder.writer:sync()
  for _, task in ipairs(ended) do
    local stem = ("%s/slurm/%s"):format(folder.path, task)
    os.remove(stem .. ".task")
    os.remove(stem .. ".jsonl")
    if disk.read(stem .. ".log") == "" then os.remove(stem .. ".log") end
  end
  return alive
end

return slurm
