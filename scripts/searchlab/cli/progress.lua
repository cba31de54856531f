-- The line that a long search keeps up to date on a terminal.
local format = require "searchlab.format"

local progress = {}

local CLEAR_LINE = "\r\27[K"
local BAR_WIDTH, BAR_SECONDS = 24, 0.1

---@param count number
---@return string
local function roughly(count)
  if count < 1e4 then return ("%.0f"):format(count) end
  if count < 1e6 then return ("%.0f k"):format(count / 1e3) end
  return (count < 1e9 and "%.1f M" or "%.2f G"):format(count / (count < 1e9 and 1e6 or 1e9))
end

---From now on every pattern database shows a line while it is being built.
function progress.show_building()
  local is_shown = false
  require("searchlab.job").show_building = function(now)
    local line = now
      and ("building a pattern database | %s states | %.0f MiB | %.0f s"):format(
        roughly(now.stored),
        now.memory_mb,
        now.seconds
      )
    if line or is_shown then io.stderr:write(CLEAR_LINE, line or "") end
    is_shown = line ~= nil
  end
end

---Runs `search`, with a progress line for the job if there is a terminal to show it on.
---@param search fun(job: any): ...
---@param job searchlab.Job|searchlab.Checking
---@param host searchlab.Host
---@return any ...
function progress.run(search, job, host)
  if not host.has_terminal then return search(job) end
  local last_work, last_seconds = 0, 0
  function job.on_progress(now)
    local work, noun = now.evaluations or now.generated, now.evaluations and "evaluations" or "nodes"
    local rate = math.abs((work - last_work) / (now.seconds - last_seconds))
    local mark = now.evaluations and "best " .. (now.fitness and format.fitness(now.fitness) or "none")
      or "bound " .. format.number(now.bound)
    local line, note = "%s | %s %s | %s/s | %.0f MiB | %.0f s%s", now.engine == "lua" and " | in Lua" or ""
    io.stderr:write(
      CLEAR_LINE,
      line:format(mark, roughly(work), noun, roughly(rate), now.memory_mb, now.seconds, note)
    )
    last_work, last_seconds = work, now.seconds
  end
  local _ <close> = setmetatable(
    {},
    { __close = function() io.stderr:write(last_seconds > 0 and CLEAR_LINE or "") end }
  )
  return search(job)
end

---@param seconds number
---@return string
local function duration(seconds)
  if seconds < 100 then return ("%.0f s"):format(seconds) end
  return seconds < 6000 and ("%.0f min"):format(seconds / 60) or ("%.1f h"):format(seconds / 3600)
end

---The bar of a suite, until it is closed.
---@return { show: fun(now: searchlab.SuiteProgress) }
function progress.bar()
  local began, shown_at = nil, -math.huge
  local function show(now)
    began = began or now.seconds
    if now.seconds < shown_at + BAR_SECONDS then return end
    shown_at = now.seconds
    local filled, made = BAR_WIDTH * now.done // now.total, now.done - now.kept
    local left = made > 0 and duration((now.seconds - began) / made * (now.total - now.done)) or "?"
    local line = ("[%s%s] %d/%d | %d solved, %d errors | %s left"):format(
      ("#"):rep(filled),
      ("."):rep(BAR_WIDTH - filled),
      now.done,
      now.total,
      now.statuses.solved or 0,
      now.statuses.error or 0,
      left
    )
    io.stderr:write(CLEAR_LINE, line)
  end
  return setmetatable({ show = show }, { __close = function() io.stderr:write(CLEAR_LINE) end })
end

return progress
