-- The Lua libraries that searchlab loads as it needs them, and where to get them.
local errors = require "searchlab.errors"

local libraries = {}

local DEBIAN_PACKAGES = {
  argparse = "lua-argparse",
  dkjson = "lua-dkjson",
  lpeg = "lua-lpeg",
  luv = "lua-luv",
  readline = "lua-readline",
}

---The last of Lua's searchers, so it is asked only for what is missing. Others' calls get Lua's own message.
---@param name string
local function advise(name)
  local caller = DEBIAN_PACKAGES[name] and debug.getinfo(3, "S") -- above this and `require`
  if not (caller and errors.is_library(caller.source)) then return end
  local advice = "the Lua library %s is missing; install Debian's %s, or the rock %s"
  errors.raise_at(nil, advice, name, DEBIAN_PACKAGES[name], name)
end

function libraries.name_when_missing()
  if package.searchers[#package.searchers] ~= advise then table.insert(package.searchers, advise) end
end

return libraries
