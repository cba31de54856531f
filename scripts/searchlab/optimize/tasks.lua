-- What an optimizer may ask of a script, as Lua functions that both engines run. core/space/task.h lists the kinds.
--
-- Each returns a number, and then the genomes that it has made, which the runtime checks.
local errors = require "searchlab.errors"
local format = require "searchlab.format"

---@class searchlab.Task
---@field name string of the script's callback that makes its genomes, or else of its only one
---@field run function
---@field takes string a letter for each argument: g a genome, i an integer, n a float, f the population's fitnesses
---@field parts any[] all that `run` is made from
---@field callbacks table<string, function> of those, the script's, by name
---@field count integer? of the fitnesses, for which it returns a list of picks in place of a genome

local tasks = {}

local SCORE, IMPROVE, CREATE, MUTATE, CROSS, STEP, TRY, SELECT, COOL = 1, 2, 3, 4, 5, 6, 7, 8, 9

local type, error, tointeger = type, error, math.tointeger

---@param callback function
---@param name string
---@param value any
---@param wanted string
---@param genome any that it was given
---@return string
local function wrong(callback, name, value, wanted, genome)
  local message = ("%s returned %s; it must return %s"):format(
    name,
    value ~= value and "NaN" or format.briefly(value),
    wanted
  )
  return errors.placed(
    errors.definition(callback),
    message .. (genome and "\nThe genome is " .. format.briefly(genome) or "")
  )
end

---@param fitness function
---@param decode function|false
local function score(fitness, decode)
  return function(x)
    local value
    if decode then
      value = fitness(decode(x))
    else
      value = fitness(x)
    end
    if type(value) ~= "number" or value ~= value then error(wrong(fitness, "fitness", value, "a number", x), 0) end
    return value
  end
end

---What a callback made of `x`, given what it returned.
local function outcome(callback, name, x, returned)
  if type(x) ~= "table" then
    if returned == nil then error(wrong(callback, name, nil, "the new genome, since that is not a table"), 0) end
    return returned
  end
  if returned == nil then return x end
  if type(returned) == "boolean" then
    error(wrong(callback, name, returned, "a new genome, or nothing if it changes x"), 0)
  end
  return returned
end

---@param callback function
---@param name string
local function change(callback, name)
  return function(x) return 0, outcome(callback, name, x, (callback(x))) end
end

---@param random function
local function create(random)
  return function()
    local x = random()
    if x == nil then error(wrong(random, "random", nil, "a genome"), 0) end
    return 0, x
  end
end

---@param crossover function
local function cross(crossover)
  return function(a, b)
    local first, second = crossover(a, b)
    if first == nil then return 0, outcome(crossover, "crossover", a, nil), b end
    first = outcome(crossover, "crossover", a, first)
    if second == nil then return 0, first end
    return 0, first, outcome(crossover, "crossover", b, second)
  end
end

---@param delta function
local function difference(delta)
  return function(x, ...)
    local value = delta(x, ...)
    if type(value) ~= "number" or value ~= value then error(wrong(delta, "delta", value, "a number", x), 0) end
    return value
  end
end

---Draws one of the script's own moves, and makes it only if the optimizer would take it.
---@param move function
---@param delta function
---@param apply function
---@param sign integer that makes a difference a loss
local function try(move, delta, apply, sign)
  local measure = difference(delta)
  local function consider(x, tolerance, ...)
    local value = measure(x, ...) + 0.0
    if sign * value > tolerance then return value end
    return value, outcome(apply, "apply", x, (apply(x, ...)))
  end
  return function(x, tolerance) return consider(x, tolerance, move(x)) end
end

---@param selection function
local function pick(selection)
  return function(fitnesses)
    local picks, count, size = {}, 0, #fitnesses
    while count < size do
      local chosen = selection(fitnesses)
      if type(chosen) ~= "table" then chosen = { chosen } end
      for index = 1, math.max(#chosen, 1) do
        local member = type(chosen[index]) == "number" and tointeger(chosen[index])
        if not member or member < 1 or member > size then
          error(
            wrong(
              selection,
              "selection",
              chosen[index] or chosen,
              "an index from 1 to " .. size .. ", or a list of them"
            ),
            0
          )
        end
        if count < size then
          count, picks[count + 1] = count + 1, member
        end
      end
    end
    return 0, picks
  end
end

---@param cooling function
local function cool(cooling)
  return function(progress, first, last)
    local temperature = cooling(progress, first, last)
    if
      type(temperature) ~= "number"
      or temperature ~= temperature
      or temperature < 0
      or temperature == math.huge
    then
      error(wrong(cooling, "cooling", temperature, "a finite temperature, 0 or more"), 0)
    end
    return temperature
  end
end

---@param name string
---@param takes string
---@param callbacks table<string, function?>
---@param make function
---@param ... any what to make it from
---@return searchlab.Task
local function task(name, takes, callbacks, make, ...)
  return { name = name, takes = takes, callbacks = callbacks, run = make(...), parts = { make, ... } }
end

---@param name string
---@param takes string
---@param callback function?
---@param make function
---@return searchlab.Task?
local function task_of_one(name, takes, callback, make)
  return callback and task(name, takes, { [name] = callback }, make, callback, name)
end

---@param settings searchlab.Settings
---@return searchlab.Task?
local function task_of_delta(settings)
  local own = settings.own
  if own.move then
    local callbacks = { move = own.move, delta = own.delta, apply = own.apply }
    return task("apply", "gn", callbacks, try, own.move, own.delta, own.apply, settings.maximizes and -1 or 1)
  end
  local has_real_value = settings.genome.kind == "reals" and settings.neighbor_is_per_gene
  return task_of_one("delta", has_real_value and "gin" or "gii", own.delta, difference)
end

---Those that a run needs, by kind.
---@param optimization searchlab.Optimization
---@param settings searchlab.Settings
---@return table<integer, searchlab.Task>
function tasks.of(optimization, settings)
  local own, fitness, decode = settings.own, optimization.fitness, optimization.decode
  local all = {
    [SCORE] = task("fitness", "g", { fitness = fitness, decode = decode }, score, fitness, decode or false),
    [IMPROVE] = task_of_one("improve", "g", own.improve, change),
    [CREATE] = task_of_one("random", "", settings.genome.random, create),
    [MUTATE] = task_of_one(
      own.mutation == settings.genome.mutate and "mutate" or "mutation",
      "g",
      own.mutation,
      change
    ),
    [CROSS] = task_of_one("crossover", "gg", own.crossover, cross),
    [STEP] = task_of_one(
      own.neighbor == settings.genome.mutate and "mutate" or "neighbor",
      "g",
      own.neighbor,
      change
    ),
    [TRY] = task_of_delta(settings),
    [SELECT] = task_of_one("selection", "f", own.selection, pick),
    [COOL] = task_of_one("cooling", "nnn", own.cooling, cool),
  }
  if all[SELECT] then all[SELECT].count = settings.population end
  return all
end

tasks.CREATE = CREATE

return tasks
