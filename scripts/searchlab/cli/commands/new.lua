-- searchlab new
local disk = require "searchlab.disk"
local errors = require "searchlab.errors"
local runtime = require "searchlab.runtime"
local uv = require "luv"

local KINDS = { "problem", "game", "optimization", "reduction", "suite" }

local NEXT_STEPS = {
  problem = { "solve FILE", "check FILE", "solve FILE --watch" },
  game = { "solve FILE", "play FILE" },
  optimization = { "solve FILE", "compare FILE" },
  reduction = { "solve FILE" },
  suite = { "run FILE --out results", "report results" },
}

---@param path string
---@return string # as it must be typed, so that neither the shell nor the command takes it for something else
local function as_word(path)
  if path:find "^%-" or path:find "^[^/]*=" then path = "./" .. path end
  return path:find "^[%w_./+-]+$" and path or "'" .. path:gsub("'", [['\'']]) .. "'"
end

---@param path string
---@param text string
local function create(path, text)
  disk.make_folder(path:match "^(.*)/" or ".")
  if uv.fs_lstat(path) then errors.raise("%s already exists; choose another name", path) end
  local descriptor = disk.open(path, "wx") -- which fails too, should it have appeared since
  local is_done, failure = disk.write_all(descriptor, text)
  uv.fs_close(descriptor)
  if not is_done then os.remove(path) end
  disk.check("write", path, is_done, failure)
end

---@type searchlab.Command
return {
  summary = "Write a short script that already works, to start from.",

  describe = function(parser)
    parser:description "Writes NAME.lua, and any folders that it needs. It never overwrites a file."
    parser:epilog "Example: searchlab new problem knight"
    parser:argument("kind", "What the script is."):choices(KINDS)
    parser:argument("name", "Its file, with or without .lua.")
  end,

  run = function(arguments)
    local stem = arguments.name:gsub("%.lua$", "")
    if stem:match("[^/]*$"):find "^%.?%.?$" then
      errors.raise("'%s' names no file; try: searchlab new %s mine", arguments.name, arguments.kind)
    end
    local path = stem .. ".lua"
    create(path, runtime.files()["scripts/templates/" .. arguments.kind .. ".lua"])
    io.stdout:write(("Wrote %s. Try:\n"):format(path))
    for _, step in ipairs(NEXT_STEPS[arguments.kind]) do
      io.stdout:write("  searchlab ", step:gsub("%u+", { FILE = as_word(path) }) .. "\n")
    end
    return 0
  end,
}
