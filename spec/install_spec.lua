-- These build searchlab three times, so they run only under `make test-install`. They follow docs/installing.md in an
-- empty home: its `sh` blocks in an unpacked archive, which is then deleted, and its `console` blocks elsewhere.
local examples = require "examples"
local lab = require "searchlab"
local lu = require "luaunit"
local support = require "support"

local spec = {}

local PAGE = support.read "docs/installing.md"
local STAGED = 'PREFIX=/opt/lab DESTDIR="$HOME/the stage"'

local home, staged, files

-- Nothing of the tests' environment gets through. Without the optimizer, builds are quick.
local function shell(line, folder)
  local clean = "env -i HOME=%s PATH=%s/.local/bin:/usr/bin:/bin CFLAGS=-O0 MAKEFLAGS=-j2 bash -ec %s"
  return support.shell(clean:format(home, home, support.quote(line)), folder)
end

local function succeed(line, folder)
  local run = shell(line, folder)
  lu.assertEquals(run.status, 0, line .. "\n" .. run.out .. run.err)
  return run.out, run.err
end

local function install()
  home, files = support.folder(), {}
  local parent = support.folder()
  local source = parent .. "/searchlab-" .. lab.version
  succeed(("make dist BUILD=%s && tar -xf %s.tar.gz -C %s"):format(parent, source, parent))
  succeed("make install " .. STAGED, source)
  local list = 'find "$HOME/the stage" ! -type d -printf "%P\\n"'
  local before = succeed(list)
  succeed("make uninstall " .. STAGED, source)
  local after = succeed(list)

  succeed("git init -q; git add .; git -c user.name=test -c user.email=test@invalid commit -qm Test", source)
  for kind, body in examples.blocks(PAGE) do
    local name = kind:match " file=(.*)"
    if name then
      files[name] = body
    elseif kind ~= "console" then
      lu.assertEquals(kind, "sh")
      succeed(body, source)
    end
  end
  succeed("luarocks --lua-version 5.4 --tree ~/from-git install --deps-mode none build/*.rockspec", source)
  succeed("rm -rf " .. parent)
  staged = { before = before, after = after }
end

function spec.setUp()
  lu.skipIf(not os.getenv "SEARCHLAB_INSTALL", "slow: make test-install")
  if not home then install() end
  lu.assertNotNil(staged, "installing failed")
end

function spec.test_the_examples_with_the_source_deleted()
  local folder = support.folder(files)
  for kind, body in examples.blocks(PAGE) do
    if kind == "console" then examples.check_session(body, folder, shell) end
  end
end

function spec.test_the_native_engine_from_another_folder()
  local out = succeed("searchlab solve count.lua --engine native --json", support.folder(files))
  local result = require("dkjson").decode(out)
  lu.assertEquals({ result.engine, result.cost }, { "native", 8 })
end

function spec.test_destdir_and_uninstall()
  lu.assertStrContains(staged.before, "opt/lab/bin/searchlab\n")
  lu.assertEquals(staged.before:gsub("opt/lab/[^\n]*\n", ""), "")
  lu.assertEquals(staged.after, "")
end

function spec.test_a_rock_from_a_git_url()
  local line = 'eval "$(luarocks --lua-version 5.4 --tree ~/from-git path)"; lua5.4 main.lua'
  lu.assertEquals(succeed(line, support.folder(files)), "8\n")
end

function spec.test_a_host_that_links_lua_statically()
  local line = [[
    cc -o host host.c -Wl,-E $(pkg-config --cflags lua5.4) -l:liblua5.4.a -lm -ldl
    LUA_CPATH="$HOME/rocks/lib/lua/5.4/?.so;;" ./host]]
  lu.assertEquals(succeed(line, support.folder(files)), "8\n")
end

function spec.test_the_man_page_has_every_command_and_flag()
  local page, warnings = succeed "MANWIDTH=200 man --warnings searchlab"
  lu.assertEquals(warnings, "")
  for name in succeed("searchlab --help"):match("\nCommands:(.*)"):gmatch "\n   (%l+)" do
    lu.assertStrContains(page, "   searchlab " .. name .. "\n")
    for flag in succeed("searchlab " .. name .. " --help"):gmatch "%-%-%l[%l-]+" do
      lu.assertStrContains(page, flag)
    end
  end
end

function spec.test_completion()
  for typed, expected in pairs { sol = "solve", ["solve --tra"] = "--trace", ["solve -a idas"] = "idastar" } do
    local bash = [[
      . ~/.local/share/bash-completion/completions/searchlab
      COMP_WORDS=(searchlab %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
      _searchlab || true; echo "${COMPREPLY[@]}"]]
    lu.assertEquals(succeed(bash:format(typed)), expected .. "\n")
    local fish =
      [[fish -Nc 'source ~/.local/share/fish/vendor_completions.d/searchlab.fish; complete -C "searchlab %s"']]
    lu.assertStrContains(succeed(fish:format(typed), support.folder()), expected)
  end
  succeed "zsh -n ~/.local/share/zsh/site-functions/_searchlab"
end

function spec.test_an_editor_knows_the_types()
  local server = (os.getenv "SEARCHLAB_TOOLS" or ".tools") .. "/conda/bin/lua-language-server"
  lu.skipIf(support.shell("test -x " .. server).status ~= 0, "needs lua-language-server: make setup-lint")
  local folder = support.folder(support.with(files, {
    ["wrong.lua"] = [[
      local lab = require "searchlab"
      local result = lab.solve(lab.problem { start = 1, reversible = "yes" })
      print(result.cots)
      lab.slove()
      lab.solve(lab.load "tiles", { max_seconds = "soon" })]],
  }))
  local line = "%s --check . --checklevel=Warning --logpath ~/log --metapath ~/meta"
  local out = shell(line:format(server), folder).out
  local found = {}
  for place in out:gsub("\27%[%d+m", ""):gmatch "(%l+%.lua:%d+):" do
    found[place] = true
  end
  lu.assertEquals(
    found,
    { ["wrong.lua:2"] = true, ["wrong.lua:3"] = true, ["wrong.lua:4"] = true, ["wrong.lua:5"] = true },
    out
  )
end

function spec.test_a_missing_library_is_named_with_its_package()
  local folder = support.folder { ["suite.lua"] = 'return require("searchlab").suite { problems = { "jugs" } }' }
  for line, package in pairs {
    ["LUA_PATH=none LUA_CPATH=none searchlab solve jugs"] = "lua-argparse",
    ["LUA_CPATH=none searchlab run suite.lua --out out"] = "lua-luv",
  } do
    local run = shell(line, folder)
    lu.assertEquals(run.status, 2)
    lu.assertStrMatches(run.err, "searchlab: [^\n]* install Debian's " .. package:gsub("%-", "%%-") .. "[^\n]*\n")
  end
end

return spec
