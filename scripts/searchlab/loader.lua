-- lab.load and lab.params: running a script, with overrides for its params.
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local inputs = require "searchlab.inputs"
local ordered = require "searchlab.ordered"
local runtime = require "searchlab.runtime"

local loader = {}

---@class searchlab.Loading
---@field overrides table<string, any>
---@field defaults table<string, any> of every param declared so far
---@field place searchlab.Place? of the last declaration

---@type searchlab.Loading?
local loading

local BOOLEANS = { ["true"] = true, yes = true, on = true, ["1"] = true }
for _, word in ipairs { "false", "no", "off", "0" } do
  BOOLEANS[word] = false
end

---`value` in the type of `default`, or nil.
---@param value any
---@param default any
---@return any
local function convert(value, default)
  if type(default) == "number" then
    local number = (type(value) == "number" or type(value) == "string") and tonumber(value)
    if not number then return nil end
    if math.type(default) == "integer" then return math.tointeger(number) end
    return number + 0.0
  end
  if type(value) == type(default) then return value end
  if type(default) == "string" then return type(value) == "number" and tostring(value) or nil end
  if type(value) ~= "string" then return nil end
  if type(default) == "boolean" then return BOOLEANS[value:lower()] end
  if type(default) ~= "table" or default[1] == nil or type(default[1]) == "table" then return nil end
  local list, count = {}, 0
  for word in value:gmatch "[^%s,{}]+" do
    count = count + 1
    list[count] = convert(word, default[1])
    if list[count] == nil then return nil end
  end
  return list
end

---@param default any
---@return string
local function describe_type(default)
  if math.type(default) == "integer" then
    return ("a whole number (a default of %d.0 would allow any)"):format(default)
  end
  if type(default) ~= "table" or default[1] == nil then return "a " .. type(default) end
  return "a list in which each is " .. describe_type(default[1])
end

local PARAMS = {}

function PARAMS.__index(params, name)
  errors.raise("unknown param '%s'; %s", tostring(name), errors.suggest(name, params))
end

---@generic T: table
---@param defaults T
---@return T
function loader.params(defaults)
  if type(defaults) ~= "table" then
    errors.raise "lab.params takes a table of defaults: lab.params { discs = 3 }"
  end
  local params, overrides = {}, loading and loading.overrides or {}
  for name, default in ordered.pairs(defaults) do
    if type(name) ~= "string" then errors.raise "every param needs a name: lab.params { discs = 3 }" end
    params[name] = default
    if overrides[name] ~= nil then params[name] = convert(overrides[name], default) end
    if params[name] == nil then
      errors.raise("param '%s' must be %s, not %s", name, describe_type(default), format.briefly(overrides[name]))
    end
    if loading then loading.defaults[name] = default end
  end
  if loading then loading.place = errors.caller() end
  return setmetatable(params, PARAMS)
end

---@type table<string, string>
local sources = {}

---The sources of the bundled problems, by name.
---@return table<string, string>
function loader.bundled()
  if next(sources) then return sources end
  for path, source in pairs(runtime.files()) do
    local name = path:match "^problems/(.*)%.lua$"
    if name then sources[name] = source end
  end
  return sources
end

---@param path string
---@param environment table?
---@return function
function loader.compile_file(path, environment)
  inputs.note(path)
  local chunk, message = loadfile(path, "t", environment or _G)
  if message then
    local place = message:find "^cannot " and errors.caller() or nil -- a syntax error has its own
    errors.raise_at(place, "%s", errors.with_full_path(message, "@" .. path))
  end
  return assert(chunk)
end

---@param path string
---@return string # with its final slash
function loader.folder_of(path) return path:match "^.*/" or "./" end

---Each load has its own globals and its own copies of the modules beside the script, so two loads never meet.
---@param folder string?
---@return table
local function new_environment(folder)
  local environment, modules = { pairs = ordered.pairs }, {}
  environment._G = environment
  function environment.require(name)
    if modules[name] ~= nil then return modules[name] end
    local is_standard = type(name) ~= "string"
      or name == "searchlab"
      or rawequal(package.loaded[name], _G[name] or {})
    local path = folder
      and not is_standard
      and package.searchpath(name, ("%s?.lua;%s?/init.lua"):format(folder, folder))
    if folder and not (path or is_standard) then inputs.note(("%s%s.lua"):format(folder, name:gsub("%.", "/"))) end
    if not path then return _G.require(name) end
    local module = loader.compile_file(path, environment)(name, path)
    modules[name] = module == nil or module
    return modules[name], path
  end
  return setmetatable(environment, { __index = _G })
end

---@param name string
---@return function
local function compile(name)
  if name:find "/" or name:find "%.lua$" then
    return loader.compile_file(name, new_environment(loader.folder_of(name)))
  end
  local bundled = loader.bundled()
  if not bundled[name] then
    local own <close> = io.open(name .. ".lua")
    local advice = own and ("did you mean %s.lua?"):format(name) or errors.suggest(name, bundled)
    errors.raise("no problem named '%s' is bundled; %s", name, advice)
  end
  inputs.note(inputs.BUNDLED .. name)
  return assert(load(bundled[name], ("=problems/%s.lua"):format(name), "t", new_environment()))
end

---Runs a script.
---@param name string a path, or the name of a bundled problem
---@param overrides? table<string, any>
---@return any result what the script returns
---@return table<string, any> defaults of its params
function loader.run(name, overrides)
  if type(name) ~= "string" then errors.raise("lab.load takes a path or a name, not %s", format.briefly(name)) end
  if overrides ~= nil and type(overrides) ~= "table" then errors.raise "params must be a table: { discs = 8 }" end
  local chunk, outer = compile(name), loading
  local this = { overrides = overrides or {}, defaults = {} }
  loading = this
  local ok, result = xpcall(chunk, errors.locate)
  loading = outer

  -- A misspelt param comes first, since its absence may be what made the script fail.
  for param in ordered.pairs(this.overrides) do
    if this.defaults[param] == nil and (ok or this.place) then
      local advice = this.place and errors.suggest(param, this.defaults) or name .. " calls no lab.params"
      errors.raise_at(errors.caller() or this.place, "unknown param '%s'; %s", tostring(param), advice)
    end
  end
  if not ok then error(result, 0) end
  if result == nil then
    errors.raise_at(nil, "%s returns nothing; end it with: return lab.problem { ... }", name)
  end
  return result, this.defaults
end

return loader
