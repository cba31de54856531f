-- Files and folders, with errors that name them.
local errors = require "searchlab.errors"
local uv = require "luv"

local disk = {}

local ANYONE = tonumber("666", 8) -- which the umask narrows

---Passes on what a call to libuv returned, or raises its failure.
---@generic T
---@param verb string
---@param path string
---@param value T?
---@param failure string?
---@return T
function disk.check(verb, path, value, failure)
  if value ~= nil then return value end
  return errors.raise("cannot %s %s: %s", verb, path, tostring(failure):match "^%u+: ([^:]*)" or failure)
end

---@param path string
---@return string
function disk.absolute(path) return path:find "^/" and path or uv.cwd() .. "/" .. path end

---@param path string
---@return boolean
function disk.exists(path) return uv.fs_stat(path) ~= nil end

---@param path string
---@return string? # that changes whenever the file is saved; nil for a device, a pipe and the like
function disk.stamp(path)
  local status = uv.fs_stat(path)
  if status and status.type ~= "file" or path:find "^/proc/" or path:find "^/sys/" then return nil end
  return status and string.pack("jjjj", status.ino, status.size, status.ctime.sec, status.ctime.nsec) or "absent"
end

---@param path string
function disk.make_folder(path)
  for slash in (path .. "/"):gmatch ".()/" do
    local folder = path:sub(1, slash - 1)
    local made, failure = uv.fs_mkdir(folder, tonumber("777", 8))
    if (uv.fs_stat(folder) or {}).type ~= "directory" then disk.check("make the folder", folder, made, failure) end
  end
end

---@param folder string
---@return string[] # in order, and none if there is no such folder
function disk.list(folder)
  local names, scan = {}, uv.fs_scandir(folder)
  for name in scan and uv.fs_scandir_next or next, scan or {} do
    names[#names + 1] = name
  end
  table.sort(names)
  return names
end

---@param path string
---@return string?
function disk.read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read "a"
end

---@param path string
---@param mode string
---@return integer descriptor
function disk.open(path, mode) return disk.check("write", path, uv.fs_open(path, mode, ANYONE)) end

---@param descriptor integer
---@param text string
---@return true? # only if all of it was written
---@return string? failure
function disk.write_all(descriptor, text)
  while text ~= "" do
    local written, failure = uv.fs_write(descriptor, text)
    if not written then return nil, failure end
    text = text:sub(written + 1)
  end
  return true
end

---The file has its old contents or its new ones, whenever the program or the machine stops.
---@param path string
---@param text string
function disk.replace(path, text)
  local draft = ("%s.%s-%d.draft"):format(path, uv.os_gethostname(), uv.os_getpid())
  local descriptor = disk.open(draft, "w")
  local is_done, failure = disk.write_all(descriptor, text)
  if is_done then
    is_done, failure = uv.fs_fsync(descriptor)
  end
  uv.fs_close(descriptor)
  if is_done then
    is_done, failure = uv.fs_rename(draft, path)
  end
  if not is_done then os.remove(draft) end
  disk.check("write", path, is_done, failure)
end

---Makes `folder` the current one, until the value returned is closed.
---@param folder string
---@return table
function disk.enter(folder)
  local before = uv.cwd()
  disk.check("enter", folder, uv.chdir(folder))
  return setmetatable({}, { __close = function() uv.chdir(before) end })
end

---Runs a program to its end.
---@param package string the Debian package that has it
---@param ... string its name and its arguments
---@return string? output nil if it failed
---@return string failure
---@return boolean is_missing
function disk.run(package, ...)
  local words = { ... }
  for index, word in ipairs(words) do
    words[index] = "'" .. word:gsub("'", [['\'']]) .. "'"
  end
  local pipe = assert(io.popen(table.concat(words, " ") .. " 2>&1 </dev/null"))
  local output = pipe:read "a"
  local succeeded, _, status = pipe:close()
  if status == 127 then return nil, ("there is no %s; install Debian's %s"):format(..., package), true end
  return succeeded and output or nil, ("%s failed: %s"):format(..., output:match "^%s*(.*%S)" or status), false
end

return disk
