-- Writes the C source of the files that are built into the runtime (bindings/api/embedded.h).
-- Usage: lua5.4 embed.lua FILE... > embedded.c
local modules, files = {}, {}

---@param list string[]
---@param name string
---@param contents string
local function embed(list, name, contents)
  local array = "file" .. #modules + #files
  local bytes = contents:gsub(".", function(byte) return byte:byte() .. "," end):gsub(("[^,]+,"):rep(32), "%0\n")
  print(("static const unsigned char %s[] = {\n%s0};"):format(array, bytes))
  list[#list + 1] = ('{"%s", %s, %d},\n'):format(name, array, #contents)
end

print '#include "bindings/api/embedded.h"'
for _, path in ipairs(arg) do
  local file <close> = assert(io.open(path, "rb"))
  local contents, module_path = file:read "a", path:match "^scripts/(searchlab/.*%.lua)$"
  if module_path then
    local name = module_path:gsub("/init%.lua$", ""):gsub("%.lua$", ""):gsub("/", ".")
    embed(modules, name, string.dump(assert(load(contents, "=" .. module_path))))
  else
    embed(files, path, contents)
  end
end
print(("const EmbeddedFile EMBEDDED_MODULES[] = {\n%s{0}};"):format(table.concat(modules)))
print(("const EmbeddedFile EMBEDDED_FILES[] = {\n%s{0}};"):format(table.concat(files)))
