-- lab.suite and lab.each: from the entries that a user writes to every instance and solver that they stand for.
local disk = require "searchlab.disk"
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local inputs = require "searchlab.inputs"
local loader = require "searchlab.loader"
local options = require "searchlab.options"
local ordered = require "searchlab.ordered"
local problems = require "searchlab.problem"

---@class searchlab.SuiteFields
---@field name? string
---@field problems (string|table)[] each a script, with `params`, `name`, `group` and options
---@field solvers? (string|table)[] each an algorithm, or options with `name` and `group`
---@field seeds? integer|integer[]
---@field max_seconds? number
---@field max_memory_mb? number
---@field max_expanded? integer
---@field max_evaluations? integer
---@field engine? "auto"|"lua"|"native"

---@class searchlab.Entry
---@field name string that no other entry of its list has
---@field group string?
---@field options table
---@field alters_problem boolean? a solver with a start, goal or player of its own
---@field code? table its functions and all else that a run might change
---@field code_name? string the fingerprint of that, if it is quick to take again
---@field script string these only for a problem
---@field params table
---@field problem string the name that its instances share

---@class searchlab.Suite
---@field name string?
---@field instances searchlab.Entry[]
---@field solvers searchlab.Entry[]
---@field seeds integer[]
---@field limits searchlab.Options
---@field place searchlab.Place?
---@field folder string that its paths start from
---@field paths table<string, boolean> that it was made from, as far as they are known
---@field file string? in that folder, where it was loaded from one
local Suite = {}

local suites = {}

local MOST_RUNS, MOST_DEPTH = 1000000, 8
local LIMITS = { "max_seconds", "max_memory_mb", "max_expanded", "max_evaluations", "engine" }
local FIELDS = { name = "string", problems = "table", solvers = "table", seeds = "number or table" }
for _, limit in ipairs(LIMITS) do
  FIELDS[limit] = "any"
end

local Each = {}

---@generic T
---@param values T[]
---@return T
function suites.each(values)
  if type(values) ~= "table" or values[1] == nil or #ordered.keys(values) ~= #values then
    errors.raise("lab.each takes a list of one or more values, not %s", format.briefly(values))
  end
  return setmetatable({ table.unpack(values) }, Each)
end

---@param count number
local function check_size(count)
  if count > MOST_RUNS then
    errors.raise("the suite has more than the limit of %s runs", format.count(MOST_RUNS))
  end
end

---Every value that this stands for. The first key of a table varies slowest.
---@param value any
---@param depth integer
---@return any[]
local function multiply(value, depth)
  local all = {}
  if getmetatable(value) == Each then
    for _, choice in ipairs(value) do
      local values = multiply(choice, depth + 1)
      check_size(#all + #values)
      table.move(values, 1, #values, #all + 1, all)
    end
    return all
  end
  all[1] = value
  if type(value) ~= "table" or getmetatable(value) or depth > MOST_DEPTH then return all end
  for key, field in ordered.pairs(value) do
    local choices, grown = multiply(field, depth + 1), {}
    check_size(#all * #choices)
    if not rawequal(choices[1], field) then
      for _, partial in ipairs(all) do
        for _, choice in ipairs(choices) do
          grown[#grown + 1] = options.merge(partial, { [key] = choice })
        end
      end
      all = grown
    end
  end
  return all
end

---The params and options of an entry, as words of its name.
---@param entry searchlab.Entry
---@return table<string, string>
local function settings_of(entry)
  local words = {}
  for name, value in pairs(options.merge(entry.params, entry.options)) do
    local text = type(value) == "string" and value or format.briefly(value)
    words[name] = name == "algorithm" and text or ("%s=%s"):format(name, text)
  end
  return words
end

---An entry with no name is known by all its settings; one with a name by that, and the settings that vary under it.
---@param entries searchlab.Entry[]
local function complete_names(entries)
  local settings, first, varies, uses = {}, {}, {}, {}
  for index, entry in ipairs(entries) do
    local own, name = settings_of(entry), entry.name or ""
    settings[index], first[name], varies[name] = own, first[name] or own, varies[name] or {}
    for setting in pairs(options.merge(first[name], own)) do
      varies[name][setting] = varies[name][setting] or name == "" or first[name][setting] ~= own[setting]
    end
  end
  for index, entry in ipairs(entries) do
    local own, is_shown = settings[index], varies[entry.name or ""]
    local words = { entry.name or entry.script }
    if is_shown.algorithm then words[#words + 1] = own.algorithm end
    for setting, word in ordered.pairs(own) do
      if setting ~= "algorithm" and is_shown[setting] then words[#words + 1] = word end
    end
    local base = words[1] and table.concat(words, " ") or "default"
    entry.name = base
    while uses[entry.name] do
      uses[base] = uses[base] + 1
      entry.name = ("%s #%d"):format(base, uses[base])
    end
    uses[entry.name] = 1
  end
end

---@param given any
---@param list "problems"|"solvers"
---@return searchlab.Entry
local function read_entry(given, list)
  local example = list == "problems" and '{ "tiles.lua", params = { ... } }' or '{ algorithm = "astar" }'
  if type(given) == "string" then given = { given } end
  if type(given) ~= "table" or given[2] ~= nil or type(given[1] or list == "solvers" and "") ~= "string" then
    options.reject(list, "each of the %s must be like %s, not %s", list, example, format.briefly(given))
  end
  local own = options.merge(given)
  own[1], own.name, own.group = nil, nil, nil
  if own.seed then options.reject("seed", "a suite has its seeds in one place: seeds = 10, or seeds = { 4, 7 }") end
  if own.threads then options.reject("threads", "each run of a suite has one thread; leave 'threads' out") end
  local entry = { options = own, name = given.name and format.plainly(given.name) }
  entry.group = given.group and format.plainly(given.group)
  if list == "solvers" then
    if own.algorithm and given[1] then
      options.reject("algorithm", "this solver has two algorithms; give '%s' as name = ... or drop it", given[1])
    end
    own.algorithm = own.algorithm or given[1]
    entry.alters_problem = own.start ~= nil or own.goal ~= nil or own.player ~= nil or nil
    return entry
  end
  entry.script, entry.problem, entry.params, own.params = given[1], entry.name or given[1], given.params or {}, nil
  if type(entry.params) ~= "table" then options.reject("params", "params must be a table: { discs = 8 }") end
  return entry
end

---@param given table
---@param list "problems"|"solvers"
---@return searchlab.Entry[]
local function read_entries(given, list)
  if given[1] == nil or #ordered.keys(given) ~= #given then
    options.reject(list, "'%s' must be a list of one or more entries, each in braces of its own", list)
  end
  local entries = multiply(setmetatable({ table.unpack(given) }, Each), 0)
  for index, entry in ipairs(entries) do
    entries[index] = read_entry(entry, list)
  end
  complete_names(entries)
  return entries
end

---@param given any
---@return integer[]
local function read_seeds(given)
  local is_list, seeds, is_used = type(given) == "table", {}, {}
  local count = is_list and #ordered.keys(given) or math.tointeger(given) or 0
  check_size(count)
  for index = 1, math.max(count, 1) do
    local value = not is_list and index or given[index]
    local seed = count > 0 and value and math.tointeger(value)
    if seed and not is_used[seed] then
      seeds[index], is_used[seed] = seed, true
    else
      local message = "seeds must be a count, or a list of different whole numbers, not %s"
      options.reject("seeds", message, format.briefly(given))
    end
  end
  return seeds
end

---@param fields searchlab.SuiteFields
---@return searchlab.Suite
function suites.new(fields)
  if type(fields) ~= "table" or fields.problems == nil then
    errors.raise 'lab.suite takes a table: { problems = { "tiles" }, solvers = { "astar", "idastar" } }'
  end
  problems.check_fields(fields, FIELDS, "the suite", options.reject)
  local place, limits = errors.caller(), {}
  for _, limit in ipairs(LIMITS) do
    limits[limit] = fields[limit]
  end
  local file = place and place.source:match "^@(.*)"
  local self = {
    name = fields.name,
    instances = read_entries(fields.problems, "problems"),
    solvers = read_entries(fields.solvers or { {} }, "solvers"),
    seeds = read_seeds(fields.seeds or 1),
    limits = options.check(limits),
    place = place,
    paths = file and { [file:match "[^/]*$"] = true } or {},
    folder = disk.absolute(loader.folder_of(file or "")),
  }
  check_size(#self.instances * #self.solvers * #self.seeds)
  return setmetatable(self, Suite)
end

---@param suite searchlab.Suite|string a suite, or the path of a script that returns one
---@return searchlab.Suite
function suites.open(suite)
  if getmetatable(suite) == Suite then
    return suite --[[@as searchlab.Suite]]
  end
  if type(suite) ~= "string" then
    return errors.raise("lab.run takes a suite or its path, not %s", format.briefly(suite))
  end
  if not disk.exists(suite) then errors.raise("cannot open %s: No such file or directory", suite) end
  local folder, file = disk.absolute(loader.folder_of(suite)), suite:match "[^/]*$"
  local _ <close> = disk.enter(folder)
  local paths = {}
  local _ <close> = inputs.watch(function(path) paths[path] = true end)
  math.randomseed(1) -- so that instances drawn at random are the same each time
  local loaded = loader.run(file:find "%.lua$" and file or "./" .. file)
  if getmetatable(loaded) ~= Suite then
    errors.raise("%s does not return a suite; end it with: return lab.suite { ... }", suite)
  end
  loaded.folder, loaded.file, loaded.paths = folder, file, paths
  return loaded
end

return suites
