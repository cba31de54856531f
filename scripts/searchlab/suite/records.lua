-- lab.results: the rows of a folder, to filter and group.
local Folder = require "searchlab.suite.folder"
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local plain = require "searchlab.state.plain"
local rows = require "searchlab.suite.rows"
local slurm = require "searchlab.suite.slurm"

---A line of runs.jsonl.
---@class searchlab.RunRow: searchlab.Result, searchlab.RowHead
---@field problem string
---@field instance string
---@field group? string
---@field params table<string, any>
---@field solver string
---@field solver_group? string
---@field options table<string, any>
---@field seed integer
---@field status "solved"|"unsolvable"|"failed"|"limit"|"error"
---@field error? string
---@field search_seconds? number
---@field optimal? boolean
---@field curve? number[][]

---@alias searchlab.Field string|fun(row: searchlab.RunRow): any of a row, or else a param or option

---@class searchlab.Rows
---@field [integer] searchlab.RunRow
---@field key? any what the rows of a group share
local Rows = {}
Rows.__index = Rows

local records = {}

local NUMBERS = { inf = math.huge, ["-inf"] = -math.huge, nan = 0 / 0 }
local MAY_BE_INFINITE = { "cost", "value", "fitness", "h_start", "lower_bound" }

---@param row searchlab.RunRow
---@param field searchlab.Field
---@return any
local function pick(row, field)
  if type(field) == "function" then return field(row) end
  for _, fields in ipairs { row, row.params, row.options } do
    if fields[field] ~= nil then return fields[field] end
  end
end

---@param wanted table<string, any>|fun(row: searchlab.RunRow): any the values of some fields, or a test
---@return searchlab.Rows
function Rows:filter(wanted)
  if type(wanted) ~= "table" and type(wanted) ~= "function" then
    errors.raise(
      'filter takes a function, or a table such as { status = "solved" }, not %s',
      format.briefly(wanted)
    )
  end
  local kept = setmetatable({}, Rows)
  for _, row in ipairs(self) do
    local is_kept = type(wanted) == "table" or wanted(row)
    for field, value in pairs(type(wanted) == "table" and wanted or {}) do
      is_kept = is_kept and plain.equal(pick(row, field), value)
    end
    if is_kept then kept[#kept + 1] = row end
  end
  return kept
end

---@param field searchlab.Field
---@return searchlab.Rows[] # in the order of their first rows, each with its `key`
function Rows:group(field)
  local groups, by_key = {}, {}
  for _, row in ipairs(self) do
    local key = pick(row, field)
    local name = format.value(key)
    if not by_key[name] then
      by_key[name] = setmetatable({ key = key }, Rows)
      groups[#groups + 1] = by_key[name]
    end
    table.insert(by_key[name], row)
  end
  return groups
end

---@param field searchlab.Field
---@return any[] # of the rows that have one
function Rows:values(field)
  local values = {}
  for _, row in ipairs(self) do
    values[#values + 1] = pick(row, field)
  end
  return values
end

---Visits every row, after taking in what Slurm's tasks have written if no other command is doing so.
---@param path any
---@param visit fun(row: searchlab.RunRow, manifest: searchlab.Manifest)
---@return searchlab.Manifest
local function read(path, visit)
  local manifest = type(path) == "string" and Folder.read_manifest(path)
  if not manifest then
    return errors.raise("%s holds no results; make some with: searchlab run SUITE --out DIR", format.plainly(path))
  end
  do
    local folder <close> = slurm.has_tasks(path) and Folder.open(path) or nil
    if folder then slurm.gather(folder) end
  end
  rows.read(path .. "/runs.jsonl", function(row)
    for _, field in ipairs(MAY_BE_INFINITE) do
      row[field] = NUMBERS[row[field]] or row[field]
    end
    visit(row, manifest)
  end)
  return manifest
end

---The rows that count, under the names that the suite last had.
---@param path string
---@param trim? fun(row: searchlab.RunRow) drops what is not needed, as each is read
---@return searchlab.Rows # in the order of the suite
---@return searchlab.Manifest
function records.current(path, trim)
  local by_key, list = {}, setmetatable({}, Rows)
  local manifest = read(path, function(row, manifest)
    if not Folder.is_current(row, manifest.inputs) then return end
    by_key[row.key] = row
    if trim then trim(row) end
  end)
  for _, planned in ipairs(manifest.runs) do
    local row, instance, solver = by_key[planned[1]], manifest.instances[planned[2]], manifest.solvers[planned[3]]
    if row then
      row.problem, row.instance, row.group = instance.problem, instance.name, instance.group
      row.solver, row.solver_group = solver.name, solver.group
      list[#list + 1] = row
    end
  end
  return list, manifest
end

---@param path string
---@param options? { all: boolean? } with `all`, the rows of earlier versions of the suite and its scripts too
---@return searchlab.Rows
function records.load(path, options)
  if not (options and options.all) then return (records.current(path)) end
  local list = setmetatable({}, Rows)
  read(path, function(row) list[#list + 1] = row end)
  return list
end

return records
