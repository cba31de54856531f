-- Decides when a run is worth compiling. bindings/native/engine.c does the switching.
--
-- The interpreter goes first, which finishes small searches at once and shows what the states look like. When their
-- layout has been quiet for a while the callbacks are translated, and a kernel is looked for in the cache. Only a run
-- that lasts longer still waits for the C compiler, and the larger the kernel, the longer it must have lasted.
local errors = require "searchlab.errors"
local runtime = require "searchlab.runtime"

---@class searchlab.Engine
---@field job searchlab.Job
---@field mode "auto"|"lua"|"native"
---@field patience integer? the runtime calls `accelerate` after this many interpreted expansions,
---@field ask_at number? or at this time
---@field born number
---@field seconds number spent on translating and compiling
---@field translating_seconds number of those
---@field built_seconds number spent on pattern databases
---@field attempts integer
---@field is_running boolean?
---@field has_run boolean?
---@field program searchlab.Program?
---@field trusted searchlab.Program? whose facts are known to hold
---@field exposed searchlab.Facts? those of the program that a watcher can change
---@field refusal string? why there will be no kernel
---@field setback string? why the last kernel gave up, unless it was for a wider layout
---@field misfit table? what the last kernel could not put in a state
local Engine = {}
Engine.__index = Engine

local QUIET_EXPANSIONS = 1000
local WORTH_TRANSLATING_SECONDS, WORTH_COMPILING_SECONDS = 0.002, 0.015
local FREE_COMPILING_SECONDS = 2
local PROGRAMS_KEPT = 4

-- Rough rates, by which each kind of overhead is kept in proportion to the time spent in the interpreter.
local FACTS_PER_EXPANSION, FACTS_PER_SECOND = 100, 2e7
local STEPS_PER_SECOND, FREE_STEPS = 70000, 15000
local BYTES_PER_SECOND, FREE_BYTES = 200000, 100000

---@param job searchlab.Job
---@return searchlab.Engine
function Engine.new(job)
  local mode = job.options.engine or "auto"
  local self = setmetatable({
    job = job,
    mode = mode,
    born = runtime.clock(),
    seconds = 0,
    translating_seconds = 0,
    built_seconds = 0,
    attempts = 0,
  }, Engine)
  if mode == "lua" then self.refusal = 'engine = "lua" was asked for' end
  self:begin_waiting()
  return self
end

function Engine:begin_waiting()
  local memory = self.job.memory
  local latest = memory.programs[1]
  local is_built = latest and latest.library and latest.layout == memory.shape.layout
  self:wait_for_quiet()
  if self.mode == "native" then
    self.patience = 0
  elseif not self.refusal and (is_built or memory.interpreted_seconds > self:price()) then
    local unpaid_facts = (latest and latest.facts.count or 0)
      - (memory.interpreted_seconds - memory.checked_at) * FACTS_PER_SECOND
    self.patience = 2 + math.ceil(math.max(unpaid_facts, 0) / FACTS_PER_EXPANSION)
  end
end

---How long the interpreter must have run for compiling to be fair. It rises if a problem keeps being compiled anew.
---@return number
function Engine:price()
  return math.max(WORTH_COMPILING_SECONDS, self.job.memory.compiling_seconds - FREE_COMPILING_SECONDS)
end

---@return number
function Engine:interpreted_seconds()
  return self.job.memory.interpreted_seconds
    + runtime.clock()
    - self.job.started
    - self.seconds
    - self.built_seconds
end

---Puts the next attempt off, and the longer the more there have been, so that they never take most of the time.
function Engine:wait_for_quiet()
  if self.refusal then return end
  local is_eager = self.mode == "native"
  self.patience = (is_eager and 4 or QUIET_EXPANSIONS) << math.min(self.attempts, is_eager and 14 or 6)
  local is_settled = self.attempts == 0 and self.job.memory.shape.fixed_bits
  self.ask_at = runtime.clock()
    + (is_settled and WORTH_TRANSLATING_SECONDS or WORTH_COMPILING_SECONDS)
    + self.seconds
end

---@param seconds number that were spent in the interpreter, but not on the search
function Engine:count_as_setup(seconds) self.built_seconds = self.built_seconds + seconds end

function Engine:note_new_layout()
  self.is_running = false
  if self.patience ~= 0 then self:wait_for_quiet() end
end

---For a space that the user's code drives. That code may change what the callbacks read between any two calls.
function Engine:leave_to_the_user()
  if self.mode ~= "auto" then return end
  self.refusal =
    'a solver written in Lua may change what the callbacks read; engine = "native" promises that it does not'
  self.patience, self.ask_at = nil, nil
end

---After the user's code has had a turn.
---@return boolean # whether the runtime should put its kernel aside and read the schedule again
function Engine:resume()
  if self.mode == "native" then return not self.is_running end
  self.is_running = false
  self:begin_waiting()
  return true
end

---After a function of the user's has had a turn, in a run that would rather check at once than be interpreted.
---@param watcher function
---@return boolean # whether the runtime should put its kernel aside and read the schedule again
function Engine:drop_if_stale(watcher)
  if not self.is_running then return false end
  if not self.exposed then
    local tables = require("searchlab.reach").tables(watcher)
    local facts = self.program.facts
    self.exposed = tables and facts:hold() and facts:about(tables) or facts
  end
  if self.exposed:hold() then return false end
  self.is_running, self.setback = false, "on_generation keeps changing what the callbacks have captured"
  self:wait_for_quiet()
  return true
end

---Starts with a program that has just been running, when nothing can have changed since.
---@param program searchlab.Program
function Engine:trust(program)
  self.trusted, self.patience = program, 0
end

---A translation of the job's callbacks that is true to all that they have captured.
---@param most_steps number
---@return searchlab.Program? # nil if it takes more steps than that
function Engine:translate(most_steps)
  local compiler, programs, trusted = require "searchlab.compiler", self.job.memory.programs, self.trusted
  self.trusted = nil
  for index, program in ipairs(programs) do
    if compiler.fit(program, self.job, program == trusted) then
      table.insert(programs, 1, table.remove(programs, index))
      return program
    end
  end
  local program = compiler.translate(self.job, most_steps)
  if program then table.insert(programs, 1, program) end
  programs[PROGRAMS_KEPT + 1] = nil
  return program
end

---@param reason string
function Engine:refuse(reason)
  if self.mode == "native" then
    local advice = 'It cannot be compiled, which engine = "native" demands; engine = "auto" runs it in Lua.'
    errors.raise_at(nil, "%s\n%s", reason, advice)
  end
  self.refusal = reason
end

---@param program searchlab.Program
---@param interpreted number seconds
function Engine:find_library(program, interpreted)
  local cache, memory = require "searchlab.native.cache", self.job.memory
  program.library = cache.find(program)
  if program.library then return end
  local shortfall = self:price() + math.max(#program.source - FREE_BYTES, 0) / BYTES_PER_SECOND - interpreted
  local began = runtime.clock()
  if self.mode == "auto" and shortfall > 0 then
    self.ask_at = began + shortfall
    return
  end
  local library, failure = cache.build(program)
  program.library, memory.compiling_seconds = library, memory.compiling_seconds + runtime.clock() - began
  if not library then
    self:refuse(failure --[[@as string]])
  end
end

---A kernel that gave up for want of room in a state has no setback once there is more.
function Engine:make_room()
  local shape = self.job.memory.shape
  if self.misfit then shape:widen_at(table.unpack(self.misfit, 1, 3)) end
  if self.program and self.program.layout ~= shape.layout then self.setback = nil end
  self.misfit = nil
end

---@return searchlab.Program? # with its library loaded
function Engine:accelerate()
  local _ <close> = self.job.excuse_setup and self.job.excuse_setup()
  local began, interpreted = runtime.clock(), self:interpreted_seconds()
  self.patience, self.ask_at, self.attempts = nil, nil, self.attempts + 1
  self.job.memory.checked_at = interpreted
  self:make_room()

  local earned_steps = math.max(interpreted - self.translating_seconds, 0) * STEPS_PER_SECOND
  local program = self:translate(self.mode == "auto" and FREE_STEPS + earned_steps or math.huge)
  self.translating_seconds = self.translating_seconds + runtime.clock() - began
  if not program then
    self.ask_at = runtime.clock() + 2 * interpreted + 2 * (runtime.clock() - began)
  elseif program.refusals[1] then
    self:refuse(errors.placed(program.refusals[1].place, program.refusals[1].message))
  elseif not program.library then
    self:find_library(program, interpreted)
  end
  self.seconds = self.seconds + runtime.clock() - began
  if not (program and program.library) then return nil end
  for _, database in ipairs(program.databases) do
    database:vet(self.job)
  end
  self.program, self.is_running, self.has_run, self.exposed = program, true, true, nil
  return program
end

---@param fault integer
---@param key any
---@param value any
function Engine:give_up(fault, key, value)
  local exit = self.program.exits[fault]
  self.is_running = false
  self.setback = exit and errors.placed(exit.place, exit.reason) or "the callbacks make too many tables or strings"
  if exit and exit.part then
    if exit.key ~= nil then key = exit.key end
    self.misfit = { exit.part, key, value }
  end
  self:wait_for_quiet()
end

---@param outcome table
---@return "native"|"lua" engine that did the run
---@return string? reason
function Engine:verdict(outcome)
  if self.refusal then return "lua", self.refusal end
  if not self.has_run then return "lua", "the search ended before compiling would have paid" end
  local is_steady = self.setback and not self.misfit and self.program.layout == self.job.memory.shape.layout
  if self.mode == "auto" and is_steady and self.attempts > 2 and outcome.interpreted > outcome.expanded / 2 then
    return "lua", self.setback .. ", which compiled code leaves to Lua"
  end
  return "native"
end

function Engine:finish()
  local is_settled = self.has_run or self.refusal
  local memory = self.job.memory
  memory.interpreted_seconds = is_settled and 0 or self:interpreted_seconds()
  memory.checked_at = is_settled and 0 or memory.checked_at
  self:make_room()
end

return Engine
