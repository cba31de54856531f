-- Runs every example in the docs. A block marked `lua file=NAME` is saved under that name. In a `console` block a
-- line that starts with $ is run, and the lines below it must be what it prints, where ... stands for anything.
local examples = require "examples"
local lu = require "luaunit"
local support = require "support"

local spec = {}

for page in support.shell("ls README.md docs/*.md").out:gmatch "%S+" do
  local text = support.read(page)
  local function check_page()
    local files = {}
    for kind, body in examples.blocks(text) do
      local name = kind:match "^lua file=(.*)"
      if name then
        files[name] = body
        lu.assertStrContains(text, "searchlab %l+ " .. name:gsub("%p", "%%%0"), true, "no example runs " .. name)
      elseif kind == "console" then
        examples.check_session(body, support.folder(files))
      else
        lu.assertStrMatches(body:gsub("make setup [^\n]*\n", ""), "") -- which is how these tests came to run
      end
    end
  end
  local is_ours = page ~= "docs/installing.md" -- which install_spec.lua runs
  if is_ours and text:find "```" then spec["test_" .. page:gsub("%W", "_")] = check_page end
end

function spec.test_the_demo()
  local run = support.shell "make --no-print-directory --silent demo BUILD=$SEARCHLAB_BUILD --assume-old=all"
  lu.assertStrContains(run.out, "Solved in 57 moves")
end

return spec
