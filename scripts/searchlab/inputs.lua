-- Which files a script reads, so that a stored result can be told from a stale one.
local errors = require "searchlab.errors"

local inputs = {}

---Stands before the name of a bundled problem, where a path would be.
inputs.BUNDLED = "bundled:"

---@type fun(path: string)?
local listener

---@param path string
function inputs.note(path)
  if listener then listener(path) end
end

---@param read function whose first argument is a path, and whose second may be a mode
---@param has_mode boolean?
---@return function
local function noting(read, has_mode)
  return function(path, ...)
    local is_users = debug.getinfo(1, "t").istailcall or not errors.is_library(debug.getinfo(2, "S").source)
    local is_reading = not has_mode or tostring(... or "r"):find "^r"
    if is_users and is_reading and type(path) == "string" then inputs.note(path) end
    return read(path, ...)
  end
end

---What each module on `package.path` read as it was last loaded.
---@type table<string, table<string, boolean>>
local read_by = {}

---While modules are loaded afresh: what `package.loaded` had for each, in a list of one.
---@type table<string, any[]>?
local set_aside

---Until the value returned is closed, each module on `package.path` that a watched `require` asks for is loaded anew.
---@return table
function inputs.fresh_modules()
  local outer, own = set_aside, {}
  set_aside = own
  return setmetatable({}, {
    __close = function()
      set_aside = outer
      for name, before in pairs(own) do
        package.loaded[name] = before[1]
      end
    end,
  })
end

---@param require function
---@return function
local function noting_modules(require)
  return function(name)
    if not listener or type(name) ~= "string" or name:find "^searchlab%f[.\0]" then return require(name) end
    local paths, outer = read_by[name] or {}, listener
    local own = package.searchpath(name, package.path)
    local is_standard = rawequal(package.loaded[name], rawget(_G, name) or {})
    if own and set_aside and not set_aside[name] and not is_standard then
      set_aside[name], paths = { package.loaded[name] }, {}
      package.loaded[name] = nil
    end
    if own then paths[own] = true end
    read_by[name] = paths
    for path in pairs(paths) do
      outer(path)
    end
    function listener(path)
      paths[path] = true
      outer(path)
    end
    local _ <close> = setmetatable({}, { __close = function() listener = outer end })
    return require(name)
  end
end

---Tells `listen` of each file just before it is read, until the value returned is closed.
---@param listen fun(path: string)
---@return table
function inputs.watch(listen)
  local undo, outer = {}, listener
  local function replace(library, name, wrap, has_mode)
    local original = library[name]
    library[name] = wrap(original, has_mode)
    table.insert(undo, function() library[name] = original end)
  end
  replace(io, "open", noting, true)
  replace(io, "lines", noting)
  replace(io, "input", noting)
  replace(_G, "dofile", noting)
  replace(_G, "loadfile", noting)
  replace(_G, "require", noting_modules)
  listener = listen
  return setmetatable({}, {
    __close = function()
      listener = outer
      for _, restore in ipairs(undo) do
        restore()
      end
    end,
  })
end

return inputs
