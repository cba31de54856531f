-- A name for some values, functions included, that changes whenever what they do may have.
local bytecode = require "searchlab.compiler.bytecode"
local ordered = require "searchlab.ordered"
local reach = require "searchlab.reach"
local runtime = require "searchlab.runtime"

local MOST_DEPTH = 150

---What these return depends on files or the environment, which are not read here.
local LOOKS_OUTSIDE =
  { [require] = true, [loadfile] = true, [dofile] = true, [load] = true, [io] = true, [os] = true }
for _, member in ipairs { io.open, io.lines, io.read, io.popen, os.getenv } do
  LOOKS_OUTSIDE[member] = true
end

---Lua's library and this one are known by their names, so that they need not be read.
---@return table<any, string> names
---@return table<string, any> others the rest of their members, such as a user's `string.split`
local function library_names()
  local names, others = { [ordered.pairs] = "pairs" }, {}
  for _, module in ipairs { "_G", "math", "string", "table", "utf8", "io", "os", "searchlab" } do
    local is_pure = module == "math" or module == "string" or module == "table" or module == "utf8"
    for key, member in next, package.loaded[module] or {} do
      local name = module .. "." .. tostring(key)
      if type(member) ~= "function" or reach.is_users(member) then
        if is_pure then others[name] = member end
      elseif not names[member] or name < names[member] then
        names[member] = name
      end
    end
    if module ~= "_G" and package.loaded[module] then names[package.loaded[module]] = module end
  end
  return names, others
end

---@param proto searchlab.Proto
---@return string
local function name_code(proto)
  local words = { proto.parameters, tostring(proto.is_vararg) }
  for _, instruction in ipairs(proto.code) do
    words[#words + 1] = instruction.op .. instruction.ax
  end
  for index, constant in ordered.pairs(proto.constants) do
    words[#words + 1] = ("%d=%q"):format(index, constant)
  end
  for _, upvalue in ordered.pairs(proto.upvalues) do
    words[#words + 1] = ("%s%d"):format(upvalue.in_stack, upvalue.index)
  end
  for _, inner in ordered.pairs(proto.protos) do
    words[#words + 1] = name_code(inner)
  end
  return runtime.digest(table.concat(words, " "))
end

---Even a stripped dump holds line numbers, which a comment would change. It serves to recognise a function again.
---@type table<string, string>
local code_names = {}

---@param root any
---@param may_look_outside boolean? where the caller keeps track of files itself
---@return string? # nil where they hold something that cannot be read, such as a userdata
return function(root, may_look_outside)
  local names, others = library_names()
  local pieces, numbers, count, depth, is_readable = {}, {}, 0, 0, true

  local function write(value)
    local kind = math.type(value) or type(value)
    if kind == "string" then
      pieces[#pieces + 1] = string.pack("c1s", "s", value)
    elseif kind == "integer" or kind == "float" then
      pieces[#pieces + 1] = string.pack(kind == "float" and "c1n" or "c1j", kind:sub(1, 1), value)
    elseif LOOKS_OUTSIDE[value] and not may_look_outside then
      is_readable = false
    elseif kind == "nil" or kind == "boolean" or names[value] or numbers[value] then
      pieces[#pieces + 1] = ("<%s>"):format(names[value] or numbers[value] or value)
    elseif
      depth == MOST_DEPTH
      or kind ~= "table" and not (kind == "function" and debug.getinfo(value, "S").what ~= "C")
    then
      is_readable = false
    elseif is_readable then
      count, depth = count + 1, depth + 1
      numbers[value], pieces[#pieces + 1] = count, "{"
      if kind == "function" then
        local dump = runtime.digest(string.dump(value, true))
        code_names[dump] = code_names[dump] or name_code(bytecode.read(value))
        write(code_names[dump])
        reach.each_captured(value, write)
      else
        for _, key in ipairs(ordered.keys(value)) do
          is_readable = is_readable and type(key) ~= "table" and type(key) ~= "function" -- those have no order
          write(key)
          write(rawget(value, key))
        end
        write(debug.getmetatable(value))
      end
      depth, pieces[#pieces + 1] = depth - 1, "}"
    end
  end

  write(root)
  write(others)
  return is_readable and runtime.digest(table.concat(pieces)) or nil
end
