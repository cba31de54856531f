-- Short names for the contents of files.
local disk = require "searchlab.disk"
local inputs = require "searchlab.inputs"
local loader = require "searchlab.loader"
local runtime = require "searchlab.runtime"

local digests = {}

local PIECE = 1 << 20

---@param text string
---@return string
function digests.of_text(text) return runtime.digest(text):sub(1, 16) end

---@param path string
---@return string?
local function bundled_source(path)
  return path:find(inputs.BUNDLED, 1, true) == 1 and loader.bundled()[path:sub(#inputs.BUNDLED + 1)] or nil
end

---@param path string
---@return string? # nil unless it is Lua source
function digests.source_of(path) return bundled_source(path) or path:find "%.lua$" and disk.read(path) or nil end

---@param path string
---@return string
local function of_file(path)
  local file <close> = io.open(path, "rb")
  if not file then return "absent" end
  local digest = digests.of_text(file:read(PIECE) or "")
  for piece in file:lines(PIECE) do
    digest = digests.of_text(digest .. piece)
  end
  return digest
end

---A path that is not UTF-8 comes back from JSON as if it had been Latin-1.
---@param path string
---@return string
local function on_disk(path)
  if not path:find "[\194\195]" or disk.exists(path) then return path end
  local bytes = path:gsub("[\194\195][\128-\191]", function(pair) return string.char(utf8.codepoint(pair)) end)
  return disk.exists(bytes) and bytes or path
end

---A function from an input's path to its digest now, which reads a file again only if that has been touched.
---@return fun(path: string): string? # nil for a device, a pipe and the like
function digests.tracker()
  local stamps, known = {}, {}
  return function(given)
    local path = on_disk(given)
    local stamp = disk.stamp(path)
    if not stamp then return nil end
    if stamps[path] ~= stamp then
      local source = bundled_source(path)
      known[path] = source and digests.of_text(source) or of_file(path)
      stamps[path] = stamp
    end
    return known[path]
  end
end

return digests
