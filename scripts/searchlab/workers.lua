-- Copies of this process that do some work, and tell their parent of the files that they read.
local errors = require "searchlab.errors"
local inputs = require "searchlab.inputs"
local runtime = require "searchlab.runtime"

local workers = {}

---The kind of message that holds a path and its version.
workers.INPUT = "i"

local MESSAGE = "c1s4s4"

---@param work fun(channel: searchlab.Channel) all that the worker does
---@return searchlab.Channel # in the parent alone
function workers.start(work)
  local channel, is_worker = runtime.fork()
  if not channel then return errors.raise("cannot start a worker process: %s", is_worker) end
  if is_worker then
    local _ <close> = channel -- which ends the process, so that no error leads it back into its parent's work
    work(channel)
  end
  return channel
end

---@param channel searchlab.Channel
---@param kind string one letter
---@param first string
---@param second string
function workers.tell(channel, kind, first, second) channel:send(MESSAGE:pack(kind, first, second)) end

---@param channel searchlab.Channel
---@return string? kind nil once the worker has gone
---@return string first
---@return string second
function workers.hear(channel)
  local message = channel:receive()
  if not message then return nil, "", "" end
  return MESSAGE:unpack(message)
end

---Tells of each file before it is read, so that the parent knows even if the worker dies of it.
---@param channel searchlab.Channel
---@param version_of fun(path: string): string? nil for a file that is of no interest
---@param told table<string, string> the versions so far, to add to
---@return table # to be closed
function workers.tell_of_inputs(channel, version_of, told)
  return inputs.watch(function(path)
    if told[path] then return end
    local version = version_of(path)
    if version then workers.tell(channel, workers.INPUT, path, version) end
    told[path] = version
  end)
end

return workers
