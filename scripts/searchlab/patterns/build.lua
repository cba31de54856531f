-- Builds the table of a pattern database, after trying whether its abstraction is one.
local Job = require "searchlab.job"
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local parts = require "searchlab.parts"
local plain = require "searchlab.state.plain"
local plan = require "searchlab.plan"
local problems = require "searchlab.problem"
local runtime = require "searchlab.runtime"
local shelf = require "searchlab.patterns.shelf"

local TRIAL_STEPS, ROUNDING = 60, 1e-9

---@param problem searchlab.Problem
---@param engine string?
---@return searchlab.Job
local function new_job(problem, engine)
  local job = plan.tool(problem, { engine = engine }, "pattern_database", {})
  job.is_setting_up = true
  return job
end

---An abstract cost bounds the real one only if each real move changes nothing, or is an abstract move and no dearer.
---@param database searchlab.Database
---@param abstraction searchlab.Problem
local function try_on_a_walk(database, abstraction)
  local real <close> = parts.open(new_job(problems.without(database.problem, "canonical"), "lua"))
  local abstract <close> = parts.open(new_job(abstraction, "lua"))
  local function image(id) return abstract:id(database:abstraction_of(real:state(id))) end
  local function reject(message, ...)
    local states = {}
    for index, id in ipairs { ... } do
      states[index] = format.value(real:state(id))
    end
    errors.raise_at(errors.definition(database.abstract), message, table.unpack(states))
  end

  local here, roll = real:start(), parts.dice(1)
  for _ = 1, TRIAL_STEPS do
    local prices, onward = { [image(here)] = 0 }, {}
    if real:is_goal(here) and not abstract:is_goal(image(here)) then
      reject("abstract hides that %s is a goal; give the database a 'goal' for abstract states", here)
    end
    if not database:keeps_class_of(real:state(here)) then
      reject(
        "abstract tells %s from a state that canonical takes for the same, so it may hide a goal; "
          .. "give the database a 'goal' for abstract states",
        here
      )
    end
    for child, cost in abstract:successors(image(here)) do
      prices[child] = math.min(cost, prices[child] or cost)
    end
    for child, cost in real:successors(here) do
      onward[#onward + 1] = child
      local price = prices[image(child)]
      if not price then
        reject(
          "abstract loses the move from %s to %s, so its costs would be too high; "
            .. "it must keep all that moves and apply need",
          here,
          child
        )
      elseif not database.cost and price > cost * (1 + ROUNDING) then
        reject(
          "abstract makes the move from %s to %s cost more; give the database a 'cost' of its own",
          here,
          child
        )
      end
    end
    here = onward[1] and onward[roll(#onward)] or real:start()
  end
end

---Where `abstract` changes states in place, keys with room for real states too can be copied from those as they are.
---@param database searchlab.Database
---@param job searchlab.Job
local function lay_out_like_real_states(database, job)
  local sample = database.goals[1] or database.problem.start
  if type(sample) == "table" and database.abstract(plain.copy(sample)) == nil then
    job.layout = job:widen(sample, runtime.from_user, 0)
  end
end

---@param job searchlab.Job
---@return table outcome
local function run(job)
  local outer, show = runtime.current_job(), Job.show_building
  job.on_progress = show
  if outer then outer.is_waiting = true end
  local _ <close> = setmetatable({}, {
    __close = function()
      if show then show() end
      if outer then outer.is_waiting = nil end
    end,
  })
  local session <close> = runtime.session(job)
  return runtime.build_patterns(session)
end

---@param database searchlab.Database
---@param seeds any[] abstract states that the table must have
---@return searchlab.PatternTable
return function(database, seeds)
  local name, abstraction, outer = database:name(), database:abstraction(), runtime.current_job()
  try_on_a_walk(database, abstraction)
  local job = new_job(abstraction, outer and outer.options.engine == "lua" and "lua" or nil)
  lay_out_like_real_states(database, job)
  job.mapping = {
    seeds = table.move(job.goals, 1, #job.goals, #seeds + 1, plain.copy(seeds)),
    spreads_from_goals = database.problem.reversible and job.goals[1] ~= nil,
  }
  local outcome = run(job)
  if outcome.limit then
    local message = "the pattern database met the limit on %s at %s abstract states; make abstract forget more"
    errors.raise_at(errors.definition(database.abstract), message, outcome.limit, format.count(outcome.stored))
  end
  local guesses_goal = database.goal == nil and database.goals[1] == nil
  if
    guesses_goal
    and not database.table
    and outcome.table:look_up(job.memory.shape.layout, seeds[1]) == math.huge
  then
    local message =
      "no abstract state passes the problem's goal test; give the database a 'goal' for abstract states"
    errors.raise_at(errors.definition(database.abstract), message)
  end
  local fields = { shape = job.memory.shape:describe(), is_whole = outcome.is_whole or false, seeds = seeds }
  return shelf.keep(name, outcome.table, fields)
end
