-- searchlab new, and the scripts that it writes.
local lu = require "luaunit"
local support = require "support"

local spec = {}

-- Runs all that `new` suggests, but for what would wait on the user.
local function follow(kind, name)
  local folder = support.folder()
  local made = support.shell(("searchlab new %s -- %s"):format(kind, support.quote(name)), folder)
  lu.assertEquals(made.status, 0, made.err)
  local said = {}
  for line in made.out:gmatch "\n  (searchlab [^\n]*)" do
    if not (line:find "%-%-watch$" or line:find "^searchlab play") then
      local run = support.shell(line, folder)
      lu.assertEquals(run.status, 0, line .. "\n" .. run.err)
      said[#said + 1] = run.out
    end
  end
  return table.concat(said), folder
end

for kind, expected in pairs {
  problem = "Solved in 6 moves",
  game = "a win for player 1",
  optimization = "293 kg and 293 kg",
  reduction = "pay 4",
  suite = "9 solved",
} do
  spec["test_a_new_" .. kind .. "_works"] = function() lu.assertStrContains(follow(kind, "mine"), expected) end
end

function spec.test_a_name_is_only_text()
  for _, name in ipairs { "a.lua", "deep/er/b", "it's 100%s $(true)", "-c", "d=1", "tiles" } do
    local said, folder = follow("reduction", name)
    lu.assertStrContains(said, "pay 10")
    local path = folder .. "/" .. name:gsub("%.lua$", "") .. ".lua"
    lu.assertEquals(support.read(path), support.read "scripts/templates/reduction.lua")
  end
end

function spec.test_nothing_is_overwritten()
  local folder = support.folder { ["mine.lua"] = "precious" }
  support.shell("mkdir folder.lua && ln -s nowhere link.lua", folder)
  for _, name in ipairs { "mine", "mine.lua", "folder", "link" } do
    local run = support.shell("searchlab new game " .. name, folder)
    lu.assertEquals(run.status, 2)
    lu.assertStrContains(run.err, "already exists")
  end
  lu.assertEquals(support.read(folder .. "/mine.lua"), "precious")
  lu.assertEquals(support.shell("ls", folder).out, "folder.lua\nlink.lua\nmine.lua\n")
end

function spec.test_wrong_calls()
  local folder = support.folder { file = "" }
  for words, expected in pairs {
    ["puzzle mine"] = "'problem'",
    ["game"] = "name",
    ["game ''"] = "names no file",
    ["game folder/"] = "names no file",
    ["game file/mine"] = "cannot make the folder file",
  } do
    local run = support.shell("searchlab new " .. words, folder)
    lu.assertEquals(run.status, 2)
    lu.assertStrContains(run.err, expected)
  end
  lu.assertEquals(support.shell("ls -A", folder).out, "file\n")
end

return spec
