-- --watch: runs a command again whenever a file that it read is saved.
--
-- Each run is a process of its own, so it starts clean and can be ended anywhere. Files are polled, which sees an
-- editor that saves by renaming, and a save from another machine.
local disk = require "searchlab.disk"
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local inputs = require "searchlab.inputs"
local json = require "searchlab.json"
local report = require "searchlab.cli.report"
local runtime = require "searchlab.runtime"
local uv = require "luv"
local workers = require "searchlab.workers"

---@alias searchlab.Figures [string, number|string][] what a command found, by name

local POLL_SECONDS, SETTLE_MS = 0.05, 40
local FIGURES = "r"

---@param path string
---@return string
local function stamp_of(path) return disk.stamp(path) or "" end

---@param command searchlab.Command
---@param arguments table
---@param host searchlab.Host
---@return searchlab.Channel
local function start(command, arguments, host)
  return workers.start(function(channel)
    local _ <close> = workers.tell_of_inputs(channel, stamp_of, {})
    local ok, status, figures = xpcall(command.run, errors.locate, arguments, host)
    io.stdout:flush()
    if not ok then io.stderr:write("searchlab: ", errors.describe(status), "\n") end
    workers.tell(channel, FIGURES, "", json.encode(figures or {}))
  end)
end

---@param value number|string|nil
---@return string
local function text_of(value)
  if type(value) ~= "number" then return value or "-" end
  return math.type(value) == "integer" and format.count(value) or ("%.6g"):format(value)
end

---@param before searchlab.Figures
---@param now searchlab.Figures
---@return string
local function changes(before, now)
  local old, rows = {}, {}
  for _, figure in ipairs(before) do
    old[figure[1]] = figure[2]
  end
  for index, figure in ipairs(now) do
    local was, is = old[figure[1]], figure[2]
    local ratio = type(was) == "number" and type(is) == "number" and was > 0 and is / was
    local share = ratio
      and (ratio >= 2 and "(%.1f times)" or "(%+.0f%%)"):format(ratio >= 2 and ratio or 100 * (ratio - 1))
    rows[index] = was == is and { figure[1], text_of(is), "(the same)" }
      or { figure[1], ("%s -> %s"):format(text_of(was), text_of(is)), share or "" }
  end
  return "\nSince the last run:\n" .. report.columns(rows, "  ")
end

---@param stamps table<string, string>
---@return string? path
local function first_saved(stamps)
  for path, stamp in pairs(stamps) do
    if stamp_of(path) ~= stamp then return path end
  end
end

---Never returns: Ctrl-C ends it.
---@param command searchlab.Command
---@param arguments table
---@param host searchlab.Host
return function(command, arguments, host)
  local stamps, last = {}, nil
  local function say(text) (arguments.json and io.stderr or io.stdout):write(text):flush() end

  ---@return boolean is_running
  local function attend(channel)
    local kind, path, text = workers.hear(channel)
    if kind == workers.INPUT then
      if not path:find("^" .. inputs.BUNDLED) then stamps[path] = text end
      return true
    end
    local _, details = channel:close()
    local figures = kind and json.decode(text) or say(("The run %s.\n"):format(details)) or {}
    if figures[1] and last then say(changes(last, figures)) end
    last = figures[1] and figures or last
    if not next(stamps) then errors.raise("there is no file to watch, since %s is built in", arguments.script) end
    say "\nWatching for a save. Ctrl-C ends.\n"
    return false
  end

  while true do
    for path in pairs(stamps) do -- a run that fails early does not get to read them all
      stamps[path] = stamp_of(path)
    end
    local channel <close> = start(command, arguments, host)
    local running, saved = { channel }, nil
    repeat
      if runtime.await(running, POLL_SECONDS)[1] then
        running[1] = attend(channel) and channel or nil
      else
        saved = first_saved(stamps)
      end
    until saved
    channel:close()
    uv.sleep(SETTLE_MS) -- an editor may write in several pieces
    say(
      ("\n--- %s was saved at %s%s ---\n\n"):format(
        saved,
        os.date "%H:%M:%S",
        running[1] and ", so it starts again" or ""
      )
    )
  end
end
