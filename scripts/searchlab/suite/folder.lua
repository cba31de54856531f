-- The folder of a suite's results: its rows, which of them count, and where they came from.
local digests = require "searchlab.suite.digests"
local disk = require "searchlab.disk"
local errors = require "searchlab.errors"
local json = require "searchlab.json"
local rows = require "searchlab.suite.rows"
local runtime = require "searchlab.runtime"
local uv = require "luv"

---The suite as it was last run.
---@class searchlab.Manifest
---@field name string
---@field version string
---@field instances { name: string, problem: string, group: string?, kind: searchlab.Kind, maximizes: boolean }[]
---@field solvers { name: string, group: string?, alters_problem: boolean? }[]
---@field runs [string, integer, integer, integer][] key, instance, solver, seed
---@field inputs table<string, string>

---@class searchlab.Folder
---@field path string
---@field heads table<string, searchlab.RowHead[]> by key, oldest first
---@field has_id table<string, boolean>
---@field writer searchlab.RowWriter?
---@field lock any
---@field real_path string
local Folder = {}
Folder.__index = Folder

local LOCK_SECONDS = 1

---By real path. A process is granted its own lock again, and would lose both on closing either.
---@type table<string, boolean>
local is_open = {}

---@param row searchlab.RowHead
function Folder:index(row)
  local heads = self.heads[row.key] or {}
  heads[#heads + 1] = { run_id = row.run_id, key = row.key, inputs = row.inputs, status = row.status }
  self.heads[row.key], self.has_id[row.run_id] = heads, true
end

---@param path string
---@return searchlab.Manifest? # nil if it has none
function Folder.read_manifest(path)
  local text, place = disk.read(path .. "/manifest.json"), { source = "=" .. path .. "/manifest.json", line = 1 }
  local manifest = text and json.decode((text:gsub("^\239\187\191", "")))
  if text then rows.check_schema(manifest, place) end
  return manifest
end

---A folder only to look at, which need not exist.
---@param path string
---@return searchlab.Folder
function Folder.peek(path)
  local self = setmetatable({ path = path, heads = {}, has_id = {} }, Folder)
  rows.read(path .. "/runs.jsonl", function(row) self:index(row) end)
  return self
end

---A folder to add to, which this process has to itself until it closes it.
---@param path string absolute
---@return searchlab.Folder? # nil while another has it
function Folder.open(path)
  disk.make_folder(path)
  local real_path = disk.check("find", path, uv.fs_realpath(path))
  if is_open[real_path] then return nil end
  local lock, failure = runtime.lock(path .. "/.lock", LOCK_SECONDS)
  if lock == false then return nil end
  if not lock then errors.raise("cannot lock %s", failure) end
  local self = setmetatable({ path = path, heads = {}, has_id = {}, lock = lock }, Folder)
  self.real_path, is_open[real_path] = real_path, true
  local _ <close> = setmetatable({}, { __close = function() return self.writer or self:__close() end })
  Folder.read_manifest(path)
  self.writer = rows.open(path .. "/runs.jsonl", function(row) self:index(row) end)
  return self
end

function Folder:__close()
  is_open[self.real_path] = nil
  local _ <close> = self.lock
  local _ <close> = self.writer
end

---Does nothing if the run has a row already.
---@param row searchlab.RowHead
---@param line string
function Folder:add(row, line)
  if self.has_id[row.run_id] then return end
  self.writer:append(line)
  self:index(row)
end

---A script that finds the same in every file that it reads does the same again, so its row still stands.
---@param row searchlab.RowHead
---@param now table<string, string> digests by path
---@return boolean
function Folder.is_current(row, now)
  for path, digest in pairs(row.inputs) do
    if (now[path] or digest) ~= digest then return false end
  end
  return true
end

---@class searchlab.Standing
---@field pending searchlab.PlannedRun[]
---@field statuses table<string, integer> of the others
---@field inputs table<string, string> the digest of every file that any of their rows has read

---@param runs searchlab.PlannedRun[]
---@param digest fun(path: string): string?
---@return searchlab.Standing
function Folder:standing(runs, digest)
  local pending, statuses, now = {}, {}, {}
  for _, run in ipairs(runs) do
    local status
    for _, head in ipairs(self.heads[run.key] or {}) do
      for path in pairs(head.inputs) do
        now[path] = now[path] or digest(path)
      end
      if Folder.is_current(head, now) then status = head.status end
    end
    if status then
      statuses[status] = (statuses[status] or 0) + 1
    else
      pending[#pending + 1] = run
    end
  end
  return { pending = pending, statuses = statuses, inputs = now }
end

---@param suite searchlab.Suite
---@param runs searchlab.PlannedRun[]
---@param now table<string, string>
function Folder:write_manifest(suite, runs, now)
  local manifest = { schema = rows.SCHEMA, version = require("searchlab").version, inputs = json.object(now) }
  manifest.name = suite.name or (suite.file or "suite"):gsub("%.lua$", "")
  local position, planned = {}, {}
  for _, list in ipairs { "instances", "solvers" } do
    manifest[list] = {}
    for index, entry in ipairs(suite[list]) do
      position[entry] = index
      manifest[list][index] = {
        name = entry.name,
        group = entry.group,
        problem = entry.problem,
        kind = entry.kind,
        maximizes = entry.maximizes,
        alters_problem = entry.alters_problem,
      }
    end
  end
  for index, run in ipairs(runs) do
    planned[index] = { run.key, position[run.instance], position[run.solver], run.seed }
  end
  manifest.runs = json.as_it_is(planned)
  local text, path = json.encode(manifest), self.path .. "/manifest.json"
  if text ~= disk.read(path) then disk.replace(path, text) end
end

---Keeps a copy of each script among `paths`, under its digest.
---@param paths table<string, any>
function Folder:copy_scripts(paths)
  disk.make_folder(self.path .. "/scripts")
  for path in pairs(paths) do
    local source = digests.source_of(path)
    local name = path:match("[^/:]*$"):gsub("%.lua$", "")
    local copy = source and ("%s/scripts/%s-%s.lua"):format(self.path, name, digests.of_text(source))
    if source and copy and not disk.exists(copy) then disk.replace(copy, source) end
  end
end

---Records what this machine is, for the rows that name it as their host.
---@param path string of the folder
function Folder.note_machine(path)
  local host, version, cpus = uv.os_gethostname(), require("searchlab").version, uv.cpu_info()
  local text = json.encode { host = host, version = version, cpu = cpus[1].model, cores = #cpus }
  local file = ("%s/machines/%s.json"):format(path, digests.of_text(text))
  disk.make_folder(path .. "/machines")
  if not disk.exists(file) then disk.replace(file, text) end
end

return Folder
