-- Hands runs to worker processes, and gets a row for each, whatever becomes of the worker.
local errors = require "searchlab.errors"
local fingerprint = require "searchlab.fingerprint"
local inputs = require "searchlab.inputs"
local runtime = require "searchlab.runtime"
local trial = require "searchlab.suite.trial"

---@class searchlab.Pool
---@field runs searchlab.PlannedRun[]
---@field jobs integer
---@field digest fun(path: string): string?
---@field record fun(row: searchlab.RowHead, line: string)
---@field tick fun() called several times a second

local pool = {}

local TICK_SECONDS, SECONDS_WORTH_A_COLLECTION = 0.1, 0.2
local MESSAGE = "c1s4s4" -- "i", a path and its digest; or "r", a status and a line, with "l" for a worker's last

---The suite is not loaded afresh for each run, so what its functions have learnt would reach the next.
---@param entry searchlab.Entry
---@return boolean
local function may_have_changed(entry)
  return entry.code ~= nil and (not entry.code_name or fingerprint(entry.code, true) ~= entry.code_name)
end

---The life of a worker. It tells of each input at once, so that even the row of a crash says what would mend it.
---@param self searchlab.Pool
---@param channel searchlab.Channel
---@param memory_mb number
local function work(self, channel, memory_mb)
  local read = {}
  local _ <close> = inputs.watch(function(path)
    if read[path] then return end
    local digest = self.digest(path)
    if digest then channel:send(MESSAGE:pack("i", path, digest)) end
    read[path] = digest
  end)
  for index in channel.receive, channel do
    local run = self.runs[tonumber(index)]
    read = {}
    local result = trial.perform(run, memory_mb)
    local is_last = may_have_changed(run.solver) or may_have_changed(run.instance)
    channel:send(MESSAGE:pack(is_last and "l" or "r", result.status, trial.line(run, read, result)))
    if result.seconds > SECONDS_WORTH_A_COLLECTION then collectgarbage() end
  end
end

---@param self searchlab.Pool
---@param memory_mb number
---@return searchlab.Channel
local function start_worker(self, memory_mb)
  local channel, is_worker = runtime.fork()
  if not channel then return errors.raise("cannot start a worker process: %s", is_worker) end
  if is_worker then
    local _ <close> = channel -- which ends the process, so that no error leads it back into its parent's work
    work(self, channel, memory_mb)
  end
  return channel
end

---Returns when every run has been recorded.
---@param self searchlab.Pool
function pool.run(self)
  local jobs, _, free_mb = math.min(self.jobs, #self.runs), runtime.resources()
  local memory_mb = free_mb * 0.8 / math.max(jobs, 1)
  local workers, channels, handed_out, was_killed = {}, {}, 0, {}
  local _ <close> = setmetatable({}, {
    __close = function()
      for _, channel in ipairs(channels) do
        channel:close()
      end
    end,
  })

  local function assign(slot, index)
    if not index and handed_out == #self.runs then
      table.remove(workers, slot)
      return table.remove(channels, slot):close()
    end
    handed_out = handed_out + (index and 0 or 1)
    workers[slot] = { index = index or handed_out, read = {}, began = runtime.clock() }
    channels[slot]:send(tostring(workers[slot].index))
  end

  local function record(worker, status, line)
    local run = self.runs[worker.index]
    self.record({ run_id = trial.id(run, worker.read), key = run.key, inputs = worker.read, status = status }, line)
  end

  -- A kill may have come from outside and be no fault of the run's, so that gets one more chance.
  local function replace(slot)
    local worker, ending, details = workers[slot], channels[slot]:close()
    local is_retried = ending == "killed" and not was_killed[worker.index]
    was_killed[worker.index] = true
    if not is_retried then
      local fields = ending == "alarm" and { status = "limit", limit = "seconds" }
        or { status = "error", error = "the worker " .. details }
      fields.seconds = runtime.clock() - worker.began
      record(worker, fields.status, trial.line(self.runs[worker.index], worker.read, fields))
    end
    channels[slot] = start_worker(self, memory_mb)
    assign(slot, is_retried and worker.index or nil)
  end

  local function attend(slot)
    local message = channels[slot]:receive()
    if not message then return replace(slot) end
    local kind, first, second = MESSAGE:unpack(message)
    if kind == "i" then
      workers[slot].read[first] = second
    else
      record(workers[slot], first, second)
      if kind == "l" and handed_out < #self.runs then
        channels[slot]:close()
        channels[slot] = start_worker(self, memory_mb)
      end
      assign(slot)
    end
  end

  for slot = 1, jobs do
    channels[slot] = start_worker(self, memory_mb)
    assign(slot)
  end
  while channels[1] do
    local ready = runtime.await(channels, TICK_SECONDS)
    for index = #ready, 1, -1 do -- backwards, since a worker that is done leaves the list
      attend(ready[index])
    end
    self.tick()
  end
end

return pool
