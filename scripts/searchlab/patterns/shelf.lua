-- Where the tables of pattern databases are kept: in the cache, from which every process maps the same pages.
local Shape = require "searchlab.state.shape"
local folders = require "searchlab.folders"
local frozen = require "searchlab.state.frozen"
local runtime = require "searchlab.runtime"

---@class searchlab.PatternTable
---@field handle any the runtime's
---@field shape searchlab.Shape of its keys
---@field is_whole boolean a state that it lacks cannot reach a goal
---@field seeds any[] or else it has all that these lead to

local shelf = {}

local MOST_REMEMBERED = 16

---The tables that were used last, so that a script which is loaded again and again need not map them each time.
---@type { name: string, table: searchlab.PatternTable }[]
local remembered = {}

---@param handle any
---@param note string
---@return searchlab.PatternTable
local function with_note(handle, note)
  local fields = frozen.thaw { exact = note, identity = "" }
  return { handle = handle, shape = Shape.restore(fields.shape), is_whole = fields.is_whole, seeds = fields.seeds }
end

---@param name string
---@return string?
local function path_of(name)
  local folder = folders.cache()
  return folder and ("%s/%s.patterns"):format(folder, name)
end

---@param name string
---@return searchlab.PatternTable?
local function map(name)
  local path = path_of(name)
  local handle, note = runtime.open_patterns(path or "", name)
  if not (path and handle) then return nil end
  table.insert(remembered, 1, { name = name, table = with_note(handle, note) })
  remembered[MOST_REMEMBERED + 1] = nil
  return remembered[1].table
end

---@param name string
---@return searchlab.PatternTable?
function shelf.find(name)
  for _, entry in ipairs(remembered) do
    if entry.name == name then return entry.table end
  end
  return map(name)
end

---@param name string? nil if it cannot be named, and so cannot be kept
---@param handle any
---@param fields { shape: table, is_whole: boolean, seeds: any[] }
---@return searchlab.PatternTable
function shelf.keep(name, handle, fields)
  local note, path = assert(frozen.freeze(fields)).exact, name and path_of(name)
  if not (name and path) then return with_note(handle, note) end
  local workshop <close>, folder = runtime.workshop(folders.cache() --[[@as string]])
  return workshop and handle:save(folder .. "/draft", path, name, note) and map(name) or with_note(handle, note)
end

return shelf
