-- Files of rows, one JSON object a line, which only ever grow by whole lines.
local disk = require "searchlab.disk"
local errors = require "searchlab.errors"
local json = require "searchlab.json"
local runtime = require "searchlab.runtime"
local uv = require "luv"

---@class searchlab.RowHead
---@field run_id string
---@field key string
---@field inputs table<string, string>
---@field status string

local rows = { SCHEMA = 1 }

local SYNC_SECONDS = 1

---@param object any
---@param place searchlab.Place
function rows.check_schema(object, place)
  if type(object) ~= "table" or math.type(object.schema) ~= "integer" then
    errors.raise_at(place, "this is not from searchlab, since it has no 'schema'; mend it or move it away")
  elseif object.schema > rows.SCHEMA then
    errors.raise_at(place, "this has schema %d, from a later searchlab; upgrade to read it", object.schema)
  end
end

---Visits each row. A last line that was cut short is no row, and no error.
---@param path string
---@param visit fun(row: table, line: string)
---@return integer size up to the end of the last whole line
---@return boolean lacks_newline
function rows.read(path, visit)
  local file <close>, failure = io.open(path, "rb")
  if not file and disk.exists(path) then errors.raise("cannot open %s", failure) end
  local place, size, lacks_newline = { source = "=" .. path, line = 0 }, 0, false
  for line in file and file:lines "L" or next, {} do
    place.line = place.line + 1
    local text = place.line == 1 and line:gsub("^\239\187\191", "") or line
    local row, fault = json.decode(text)
    local is_ended = line:byte(-1) == 10
    if fault and not is_ended then break end
    if fault and text:find "%S" then
      errors.raise_at(place, "this line is not JSON; mend it, or delete it to have its run made again")
    elseif not fault then
      rows.check_schema(row, place)
      if not (type(row.run_id) == "string" and row.key and row.status and type(row.inputs) == "table") then
        errors.raise_at(place, "this row lacks its run_id, key, status or inputs; delete it to have it made again")
      end
      visit(row, is_ended and text or text .. "\n")
    end
    size, lacks_newline = size + #line, not is_ended
  end
  return size, lacks_newline
end

---@class searchlab.RowWriter
---@field path string
---@field descriptor integer
---@field size integer
---@field synced_at number? nil while all is on the disk
local Writer = {}
Writer.__index = Writer

---Opens a file to add to, once it has visited the rows that are there.
---@param path string
---@param visit fun(row: table, line: string)
---@return searchlab.RowWriter # to be closed
function rows.open(path, visit)
  local size, lacks_newline = rows.read(path, visit)
  local self = setmetatable({ path = path, descriptor = disk.open(path, "a"), size = size }, Writer)
  disk.check("write", path, uv.fs_ftruncate(self.descriptor, size))
  if lacks_newline then self:append "\n" end
  return self
end

---@param line string
function Writer:append(line)
  local is_written, failure = disk.write_all(self.descriptor, line)
  if not is_written then uv.fs_ftruncate(self.descriptor, self.size) end
  disk.check("write", self.path, is_written, failure)
  self.size, self.synced_at = self.size + #line, self.synced_at or runtime.clock()
end

---@param if_due boolean? only where rows have waited long enough
function Writer:sync(if_due)
  if not self.synced_at or if_due and runtime.clock() < self.synced_at + SYNC_SECONDS then return end
  self.synced_at = nil
  disk.check("write", self.path, uv.fs_fdatasync(self.descriptor))
end

function Writer:__close()
  uv.fs_fdatasync(self.descriptor)
  uv.fs_close(self.descriptor)
end

return rows
