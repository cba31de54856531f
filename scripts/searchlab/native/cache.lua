-- Turns C source into a loaded kernel, by way of the system's compiler and a private cache.
--
-- An entry is named by all that went into it, appears whole or not at all, and ends with a digest of the rest, so
-- that a damaged one is built again rather than loaded.
local folders = require "searchlab.folders"
local runtime = require "searchlab.runtime"

local cache = {}

local DIGEST_LENGTH, LONGEST_WAIT_SECONDS = 32, 20

local FLAGS = table.concat({
  "-std=gnu11 -O2 -w -pipe -fPIC -shared -fno-stack-protector",
  "-fwrapv -ffp-contract=off -fno-builtin -fno-math-errno", -- numbers behave exactly as in Lua, with the same libm
  "-fpeel-loops --param=tree-reassoc-width=4", -- loops over a state unroll, and their sums run side by side
  "-fno-tree-slp-vectorize ", -- reading as one vector two words that were just written stalls the processor
}, " ")

local VECTOR_FLAGS = "-ftree-vectorize "

---@alias searchlab.Buildable { source: string, has_long_loops: boolean? }

---@param program searchlab.Buildable
---@return string
local function command(program)
  local flags = FLAGS
    .. (program.has_long_loops and VECTOR_FLAGS or "")
    .. runtime.cpu_flags(program.has_long_loops)
  return (folders.setting "SEARCHLAB_CC" or "cc") .. " " .. flags
end

---@param program searchlab.Buildable
---@return string
local function entry_name(program) return "/" .. runtime.digest(command(program) .. program.source) .. ".so" end

---@param path string
---@return string?
local function read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read "a"
end

---@param path string
---@param mode string
---@param text string
---@return boolean
local function write(path, mode, text)
  local file = io.open(path, mode)
  if not file then return false end
  local is_written = file:write(text)
  return file:close() and is_written ~= nil or false
end

---@param name string
---@param contents string
---@return string
local function seal(name, contents) return runtime.digest(name .. contents) end

---@param program searchlab.Buildable
---@return any library or nil
function cache.find(program)
  local folder, name = folders.cache(), entry_name(program)
  local entry = folder and read(folder .. name)
  if not entry or entry:sub(-DIGEST_LENGTH) ~= seal(name, entry:sub(1, -DIGEST_LENGTH - 1)) then return nil end
  return (runtime.load_kernel(folder .. name))
end

---@param program searchlab.Buildable
---@param parent string the folder to work in
---@param keeps boolean whether that is the cache
---@return any library or nil
---@return string? failure
local function build_in(program, parent, keeps)
  local workshop <close>, folder = runtime.workshop(parent)
  if not workshop then return nil, "there is nowhere to compile: " .. folder end
  local name = entry_name(program)
  local c_file, entry = folder .. "/kernel.c", folder .. name
  if not write(c_file, "wb", program.source) then return nil, "there is no room to compile in " .. parent end

  local words = {}
  for word in command(program):gmatch "%S+" do
    words[#words + 1] = word
  end
  table.move({ "-o", entry, c_file, "-lm" }, 1, 4, #words + 1, words)
  local succeeded, output = runtime.run(table.unpack(words))
  if succeeded == nil then return nil, ("there is no C compiler (%s); install Debian's gcc"):format(output) end
  local contents = succeeded and read(entry)
  if not contents then return nil, ("the C compiler failed (%s)%s"):format(words[1], output:gsub("^.", ": %0")) end

  local is_kept = keeps and write(entry, "ab", seal(name, contents)) and os.rename(entry, parent .. name)
  return runtime.load_kernel(is_kept and parent .. name or entry)
end

---@param program searchlab.Buildable
---@return any library or nil
---@return string? failure
function cache.build(program)
  local folder = folders.cache()
  local _ <close> = folders.take_turn("kernels", entry_name(program), LONGEST_WAIT_SECONDS)
  local library = cache.find(program) or folder and build_in(program, folder, true)
  if library then return library end
  return build_in(program, folders.temporary(), false)
end

return cache
