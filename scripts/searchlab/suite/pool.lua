-- Hands runs to worker processes, and gets a row for each, whatever becomes of the worker.
local fingerprint = require "searchlab.fingerprint"
local runtime = require "searchlab.runtime"
local trial = require "searchlab.suite.trial"
local workers = require "searchlab.workers"

---@class searchlab.Pool
---@field runs searchlab.PlannedRun[]
---@field jobs integer
---@field digest fun(path: string): string?
---@field record fun(row: searchlab.RowHead, line: string)
---@field tick fun() called several times a second

local pool = {}

local TICK_SECONDS, SECONDS_WORTH_A_COLLECTION = 0.1, 0.2
local ROW, LAST_ROW = "r", "l" -- messages with a status and a line

---The suite is not loaded afresh for each run, so what its functions have learnt would reach the next.
---@param entry searchlab.Entry
---@return boolean
local function may_have_changed(entry)
  return entry.code ~= nil and (not entry.code_name or fingerprint(entry.code, true) ~= entry.code_name)
end

---The life of a worker.
---@param self searchlab.Pool
---@param channel searchlab.Channel
---@param memory_mb number
local function work(self, channel, memory_mb)
  local read = {}
  local _ <close> = workers.tell_of_inputs(channel, self.digest, read)
  for index in channel.receive, channel do
    local run = self.runs[tonumber(index)]
    for path in pairs(read) do
      read[path] = nil
    end
    local result = trial.perform(run, memory_mb)
    local is_last = may_have_changed(run.solver) or may_have_changed(run.instance)
    workers.tell(channel, is_last and LAST_ROW or ROW, result.status, trial.line(run, read, result))
    if result.seconds > SECONDS_WORTH_A_COLLECTION then collectgarbage() end
  end
end

---@param self searchlab.Pool
---@param memory_mb number
---@return searchlab.Channel
local function start_worker(self, memory_mb)
  return workers.start(function(channel) work(self, channel, memory_mb) end)
end

---Returns when every run has been recorded.
---@param self searchlab.Pool
function pool.run(self)
  local jobs, _, free_mb = math.min(self.jobs, #self.runs), runtime.resources()
  local memory_mb = free_mb * 0.8 / math.max(jobs, 1)
  local assignments, channels, handed_out, was_killed = {}, {}, 0, {}
  local _ <close> = setmetatable({}, {
    __close = function()
      for _, channel in ipairs(channels) do
        channel:close()
      end
    end,
  })

  local function assign(slot, index)
    if not index and handed_out == #self.runs then
      table.remove(assignments, slot)
      return table.remove(channels, slot):close()
    end
    handed_out = handed_out + (index and 0 or 1)
    assignments[slot] = { index = index or handed_out, read = {}, began = runtime.clock() }
    channels[slot]:send(tostring(assignments[slot].index))
  end

  local function record(assignment, status, line)
    local run = self.runs[assignment.index]
    self.record(
      { run_id = trial.id(run, assignment.read), key = run.key, inputs = assignment.read, status = status },
      line
    )
  end

  -- A kill may have come from outside and be no fault of the run's, so that gets one more chance.
  local function replace(slot)
    local assignment, ending, details = assignments[slot], channels[slot]:close()
    local is_retried = ending == "killed" and not was_killed[assignment.index]
    was_killed[assignment.index] = true
    if not is_retried then
      local fields = ending == "alarm" and { status = "limit", limit = "seconds" }
        or { status = "error", error = "the worker " .. details }
      fields.seconds = runtime.clock() - assignment.began
      record(assignment, fields.status, trial.line(self.runs[assignment.index], assignment.read, fields))
    end
    channels[slot] = start_worker(self, memory_mb)
    assign(slot, is_retried and assignment.index or nil)
  end

  local function attend(slot)
    local kind, first, second = workers.hear(channels[slot])
    if not kind then return replace(slot) end
    if kind == workers.INPUT then
      assignments[slot].read[first] = second
    else
      record(assignments[slot], first, second)
      if kind == LAST_ROW and handed_out < #self.runs then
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
