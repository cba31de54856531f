-- The options of a run. The command makes its flags from the same list.
local algorithms = require "searchlab.algorithms"
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local ordered = require "searchlab.ordered"

---@class searchlab.Options
---@field algorithm? string
---@field heuristic? string|searchlab.Heuristic
---@field start? searchlab.State
---@field goal? searchlab.State|fun(s: any): boolean
---@field weight? number
---@field max_depth? integer
---@field beam_width? integer
---@field f? fun(g: number, h: number, depth: integer): number
---@field duplicates? "drop"|"keep"
---@field goal_test? "expanded"|"generated"
---@field ties? "highest_g"|"oldest"|"newest"
---@field reopen? boolean
---@field survey? boolean
---@field player? integer
---@field simulations? integer
---@field exploration? number
---@field preset? "simple"
---@field population? integer
---@field generations? integer
---@field selection? string|fun(fitnesses: number[]): integer|integer[]
---@field tournament_size? integer
---@field crossover? string|fun(a: any, b: any): any, any
---@field crossover_rate? number
---@field mutation? string|fun(x: any): any
---@field mutation_rate? number|number[]
---@field step? number
---@field elite? integer|boolean
---@field competition? number|boolean
---@field improve? boolean|fun(x: any): any
---@field neighbor? searchlab.Neighbor
---@field temperature? number|number[]
---@field cooling? string|number|fun(progress: number, first: number, last: number): number
---@field restarts? integer
---@field patience? integer
---@field stall? integer
---@field stall_on? "best"|"mean"
---@field target? number
---@field initial? any[]
---@field on_generation? fun(generation: searchlab.Generation): boolean?
---@field max_seconds? number
---@field max_expanded? integer
---@field max_evaluations? integer
---@field max_memory_mb? number
---@field seed? integer
---@field threads? integer
---@field engine? "auto"|"lua"|"native"

---@class searchlab.Option
---@field name string
---@field kind searchlab.OptionKind
---@field help string
---@field is_common? boolean every algorithm takes it

local options = {}

local general, optimizing = require "searchlab.options.general", require "searchlab.options.optimizing"

---@type searchlab.Option[]
options.all = table.move(optimizing, 1, #optimizing, #general + 1, { table.unpack(general) })

---@type table<string, searchlab.Option>
local by_name = {}
for _, option in ipairs(options.all) do
  by_name[option.name] = option
end

---@param name any
---@param message string
---@param ... any
function options.reject(name, message, ...) errors.raise_at(errors.field_place(errors.caller(), name), message, ...) end

---@param given table
---@param own table<string, any>
---@param reject searchlab.Reject
local function reject_first_fault(given, own, reject)
  for name, value in ordered.pairs(given) do
    local kind = by_name[name] and by_name[name].kind
    if not kind and own[name] == nil then
      local known = {}
      for _, names in ipairs { by_name, own } do
        for other in pairs(names) do
          known[other] = true
        end
      end
      reject(name, "unknown option '%s'; %s", tostring(name), errors.suggest(name, known))
    elseif not kind and type(own[name]) ~= type(value) then
      reject(name, "option '%s' must be a %s, not %s", name, type(own[name]), format.briefly(value))
    elseif kind and kind.accept(value) == nil and kind.choices then
      reject(name, "unknown %s '%s'; %s", name, format.plainly(value), errors.suggest(value, kind.choices))
    elseif kind and kind.accept(value) == nil then
      reject(name, "option '%s' must be %s, not %s", name, kind.wanted, format.briefly(value))
    end
  end
end

local NONE = {}

---A new table of the options in `base`, and then those in `over`.
---@param base table?
---@param over table?
---@return table
function options.merge(base, over)
  local merged = {}
  for _, layer in ipairs { base or NONE, over or NONE } do
    for name, value in pairs(layer) do
      merged[name] = value
    end
  end
  return merged
end

---A checked copy of what the user gave.
---@param given any
---@param own? table<string, any> the options that a registered algorithm adds
---@param reject? searchlab.Reject by default at the caller's line
---@return searchlab.Options
function options.check(given, own, reject)
  if given ~= nil and type(given) ~= "table" then
    errors.raise('the options must be a table such as { algorithm = "astar" }, not %s', format.briefly(given))
  end
  local checked = {}
  for name, value in next, given or NONE do
    if by_name[name] then
      checked[name] = by_name[name].kind.accept(value)
    elseif type((own or NONE)[name]) == type(value) then
      checked[name] = value
    end
    if checked[name] == nil then reject_first_fault(given, own or NONE, reject or options.reject) end
  end
  return checked
end

---@param name string
---@param takes table<string, boolean>
---@return boolean
function options.is_taken(name, takes) return takes[name] or by_name[name].is_common or false end

---Rejects the options that `user` would ignore.
---@param checked searchlab.Options
---@param user string an algorithm, or a tool such as explore
---@param takes table<string, boolean>
---@param kind searchlab.Kind
---@param reject? searchlab.Reject
function options.check_use(checked, user, takes, kind, reject)
  reject = reject or options.reject
  local useless
  for name in next, checked do
    if not options.is_taken(name, takes) and (not useless or name < useless) then useless = name end
  end
  if not useless then return end
  local takers = {}
  for name, algorithm in ordered.pairs(algorithms[kind]) do
    if algorithm.takes[useless] and not algorithm.solver then takers[#takers + 1] = name end
  end
  local advice = table.concat(takers, ", "):gsub("(.*), ", "%1 or ")
  reject(
    useless,
    "%s has no use for option '%s'; leave it out%s",
    user,
    useless,
    takers[1] and ", or use " .. advice or ""
  )
end

return options
