-- Where the library may write.
local runtime = require "searchlab.runtime"

local folders = {}

---@param name string of an environment variable
---@return string? # nil where it is empty
function folders.setting(name)
  local value = os.getenv(name)
  return value ~= "" and value or nil
end

---@return string? # nil if there is no folder that only this user can write to
function folders.cache()
  local home = folders.setting "HOME"
  local base = folders.setting "XDG_CACHE_HOME" or home and home .. "/.cache"
  local folder = folders.setting "SEARCHLAB_CACHE" or base and base .. "/searchlab"
  if not folder then return nil end
  if runtime.private_folder(folder) then return folder end
  for slash in folder:gmatch ".()/" do
    runtime.private_folder(folder:sub(1, slash - 1))
  end
  return runtime.private_folder(folder) and folder or nil
end

---@return string
function folders.temporary() return folders.setting "TMPDIR" or "/tmp" end

---Waits while another process makes the same entry of the cache. Making it twice would do no harm but the waste.
---@param kind string of entry
---@param name string a digest
---@param seconds number the longest to wait
---@return any # to be closed
function folders.take_turn(kind, name, seconds)
  local folder = folders.cache()
  return folder
    and runtime.lock(("%s/.%s"):format(folder, kind), seconds, tonumber(name:match "%x%x%x%x%x%x%x", 16))
end

return folders
