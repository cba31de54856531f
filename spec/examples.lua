-- Reads the examples in a page of the docs, and runs them.
local lu = require "luaunit"
local support = require "support"

local examples = {}

-- Iterates over the fenced blocks: what follows the fence, and the body.
function examples.blocks(text) return text:gmatch "\n```(%l[^\n]*)\n(.-\n)```" end

-- Runs each line that starts with $, and demands the lines below it, where ... stands for anything.
function examples.check_session(session, folder, shell)
  for command, expected in (session .. "$"):gsub("\n%$", "\n\0$"):gmatch "%$ ([^\n]*)\n([^%z]*)" do
    local run = (shell or support.shell)(command:gsub("^build/", "") .. " 2>&1", folder)
    local pattern = expected:gsub("%p", "%%%0"):gsub("%%%.%%%.%%%.\n?", ".-")
    if not run.out:find("^" .. pattern .. "$") then lu.assertEquals(run.out, expected) end
  end
end

return examples
