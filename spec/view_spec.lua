local lab = require "searchlab"
local lu = require "luaunit"
local support = require "support"

local spec = {}

local function write_page(command, folder)
  folder = folder or support.folder()
  local shell = support.shell(("searchlab %s --view page.html"):format(command), folder)
  lu.assertEquals(shell.err, "")
  local page = support.read(folder .. "/page.html")
  return require("searchlab.json").decode(page:match 'id="data">(.-)</script>').scenes, page, folder
end

local function count_looks(scene, part, position)
  local counts = {}
  for _, step in ipairs(scene.steps) do
    for _, change in ipairs(step[part]) do
      counts[change[position]] = (counts[change[position]] or 0) + 1
    end
  end
  return counts
end

-- Presses keys in Chromium. After each it notes the position, the sentence, OPEN, and a digest of the stage.
local DRIVER = [[<script type="module">
const seen = [];
const text = (selector) => document.querySelector(selector)?.textContent ?? "";
for (const key of %s) {
  dispatchEvent(new KeyboardEvent("keydown", { key }));
  const stage = document.querySelector(".stage");
  const { data } = stage.getContext("2d").getImageData(0, 0, stage.width, stage.height);
  const ink = data.reduce((a, b) => (a * 31 + b) %% 1e9, 0);
  seen.push({ position: text("output"), say: text(".say"), open: text(".list h3"), current: text(".current"), ink });
}
const found = { seen, faults, title: document.title, images: document.images.length };
document.body.textContent = `<<${encodeURIComponent(JSON.stringify(found))}>>`;
</script>]]
local TRAP = "<script>var faults = []; onerror = (message) => faults.push(message);</script>"
local CHROMIUM = [[chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
  --disable-component-update --disable-sync $([ "$(id -u)" = 0 ] && echo --no-sandbox) --user-data-dir=profile \
  --window-size=1200,800 --dump-dom driven.html]]

local function browse(page, keys)
  lu.skipIf(support.shell("command -v chromium").status ~= 0, "needs Debian's chromium")
  local driven = page:gsub("<body>", "%0" .. TRAP) .. DRIVER:format(require("dkjson").encode(keys))
  local dom = support.shell(CHROMIUM, support.folder { ["driven.html"] = driven }).out
  local text = dom
    :match("&lt;&lt;(%%7B.-)&gt;&gt;")
    :gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end)
  local found = require("dkjson").decode(text)
  lu.assertEquals(found.faults, {})
  return found.seen, found
end

function spec.test_the_keys_step_through_a_search()
  local _, page = write_page [[solve tiles start="283 164 7_5" goal="123 8_4 765" --heuristic misplaced]]
  local seen = browse(page, { "Home", "ArrowRight", "ArrowRight", "ArrowLeft", "s", "End", "+" })
  lu.assertEquals({ seen[1].open, seen[2].open, seen[3].open }, { "OPEN (1)", "OPEN (3)", "OPEN (5)" })
  lu.assertEquals({ seen[3].say, seen[3].current }, { "Expand: 3 new, 1 dropped.", "g=1 h=3 f=4" })
  lu.assertEquals(seen[4], seen[2])
  lu.assertEquals({ seen[5].position, seen[6].say }, { "7 / 12", "Move 5 of 5: slide 8" })
  lu.assertNotEquals(seen[7].ink, seen[6].ink)
end

function spec.test_every_kind_paints_and_moves()
  for _, command in ipairs {
    "solve maze",
    "solve tiles -a bfs",
    "solve tic_tac_toe",
    "solve hanoi_reduction",
    "solve tsp cities=12 --generations 9",
    "compare maze",
  } do
    local seen = browse(select(2, write_page(command)), { "Home", "End", "m", "f", "0" })
    lu.assertNotEquals(seen[1].ink, 0, command)
    lu.assertNotEquals(seen[2].ink, seen[1].ink, command)
  end
end

function spec.test_text_stays_text()
  local folder = support.folder {
    ["<img src=x>.lua"] = [[
      local lab = require "searchlab"
      local TEXT = '</script><img src=x> {{code}} %1 "\\N" &lt; \255'
      return lab.problem { start = 0, goal = 1, moves = function(_, add) add(TEXT) end,
        apply = function(n) return n + 1 end, show = function() return TEXT end }]],
  }
  local _, page = write_page("solve '<img src=x>.lua' --dot tree.dot", folder)
  lu.assertStrContains(support.shell("dot -Tsvg tree.dot", folder).out, "%1 &quot;\\N&quot; &amp;lt; ÿ")
  local seen, found = browse(page, { "End" })
  lu.assertEquals(seen[1].say, 'Move 1 of 1: </script><img src=x> {{code}} %1 "\\N" &lt; ÿ')
  lu.assertEquals({ found.title, found.images }, { "<img src=x>.lua", 0 })
end

function spec.test_a_scene_has_the_searchs_own_counts()
  local result, scene = lab.solve(lab.load "repeated_expansions"), write_page("solve repeated_expansions")[1]
  local looks = count_looks(scene, "nodes", 2)
  lu.assertEquals(
    { looks.closed, looks.reopened, looks.solution },
    { result.expanded, result.reopened, #result.states }
  )
  local search <close>, parents, changes = lab.search(lab.load "repeated_expansions"), {}, 0
  for node in search.step, search do
    for _, child in ipairs(node.children) do
      if child.mark ~= "duplicate" then
        changes = changes + ((parents[child.state] or node.state) ~= node.state and 1 or 0)
        parents[child.state] = node.state
      end
    end
  end
  lu.assertEquals(count_looks(scene, "edges", 3).former, changes)
  lu.assertEquals(count_looks(write_page("solve game_tree -a alphabeta")[1], "nodes", 2).pruned, 2)
end

function spec.test_the_colours_agree_with_open_and_closed()
  local IS_OPEN, runs = { open = true, improved = true, reopened = true }, {}
  for name, algorithm in pairs(require("searchlab.algorithms").problem) do
    runs[#runs + 1] = not algorithm.solver and { algorithm = name, beam_width = name == "beam" and 2 or nil } or nil
  end
  for _, name in ipairs { "bfs", "dfs", "astar" } do
    runs[#runs + 1] = { algorithm = name, duplicates = "keep" }
  end
  for _, options in ipairs(runs) do
    options.max_expanded = 150
    local problem, looks = lab.load "grid", {}
    local _, scene = require("searchlab.cli.view").run(require("searchlab.plan").solve(problem, options))
    local search <close> = lab.search(problem, options)
    for index = 1, scene.search_steps do
      local step, open, closed = scene.steps[index], 0, 0
      looks = step.clears and {} or looks
      for _, mark in ipairs(step.nodes) do
        looks[mark[1]] = mark[2]
      end
      for _, look in pairs(looks) do
        open, closed = open + (IS_OPEN[look] and 1 or 0), closed + (look == "closed" and 1 or 0)
      end
      local where = ("%s, step %d"):format(options.algorithm, index)
      lu.assertEquals(open, #search:open(), where)
      if require("searchlab.algorithms").problem[options.algorithm].stores_no_states then
        lu.assertEquals(closed, #search:closed(), where)
      end
      search:step()
    end
  end
end

function spec.test_a_tree_search_has_a_node_for_each_path()
  for _, algorithm in ipairs { "rbfs", "idastar", "branch_and_bound", "ucs --duplicates keep" } do
    local scene = write_page("solve five_cities -a " .. algorithm)[1]
    lu.assertTrue(#scene.nodes > 5, algorithm)
    lu.assertNil(count_looks(scene, "edges", 3).former, algorithm)
  end
end

function spec.test_a_bidirectional_solution_goes_through_both_trees()
  local scene = write_page("solve five_cities -a bidirectional")[1]
  lu.assertEquals({ scene.steps[1].say, #scene.steps[1].nodes }, { "Both ends are on OPEN.", 2 })
  lu.assertEquals(scene.steps[#scene.steps].focus, scene.steps[1].nodes[2][1])
end

function spec.test_a_value_that_is_only_a_bound_says_so()
  local scene, inherited = write_page("solve tic_tac_toe --max-depth 4 -a alphabeta")[1], 0
  for _, step in ipairs(scene.steps) do
    inherited = inherited + ((step.say:find "MAX backs up ≤" or step.say:find "MIN backs up ≥") and 1 or 0)
  end
  lu.assertTrue(inherited > 0)
  lu.assertStrMatches(scene.steps[scene.search_steps].say, "MAX backs up %-?%d.*")
end

function spec.test_a_finished_game_has_no_tree()
  local scene = write_page('solve tic_tac_toe played="1 4 2 5 3"')[1]
  lu.assertEquals({ #scene.facts, scene.steps[1].say }, { 1, "There is no move to search." })
end

function spec.test_viewing_changes_no_result()
  for name in pairs(require("searchlab.algorithms").problem) do
    local command = "searchlab solve maze -a " .. name
    local is_built_in = not require("searchlab.algorithms").problem[name].solver
    if is_built_in then
      local plain, viewed = support.json(command), support.json(command .. " --view v.html", support.folder())
      lu.assertEquals(
        { viewed.status, viewed.moves, viewed.expanded },
        { plain.status, plain.moves, plain.expanded }
      )
    end
  end
end

function spec.test_every_bundled_problem_can_be_drawn()
  local Scene = require "searchlab.cli.view.scene"
  local drawn = 0
  for name in pairs(require("searchlab.loader").bundled()) do
    local problem = lab.load(name)
    local state = problem.genome and lab.solve(problem, { max_evaluations = 20 }).best or problem.start
    drawn = drawn + (Scene.new(problem, name):picture_of { state = state } and 1 or 0)
  end
  lu.assertTrue(drawn >= 15)
end

function spec.test_a_big_search_says_what_is_left_out()
  local scenes, page = write_page "solve connect4 --max-depth 8"
  lu.assertStrContains(table.concat(scenes[1].facts), "The whole tree is too big")
  lu.assertTrue(#page < 8e6)
end

function spec.test_a_whole_space_for_graphviz()
  local census, folder = lab.explore(lab.load("hanoi", { discs = 3 })), support.folder()
  local counted =
    support.shell("searchlab explore hanoi discs=3 --dot h.dot >/dev/null && gc -ne h.dot", folder).out
  lu.assertEquals({ counted:match "(%d+)%s+(%d+)" }, { tostring(census.states), tostring(census.edges) })
end

function spec.test_mistakes()
  local script = 'return require("searchlab").problem { start = 0, goal = 0, moves = print, apply = print,\n'
    .. "draw = function() return { cells = { { 1 } } } end }"
  local folder = support.folder { ["p.lua"] = script }
  for command, message in pairs {
    ["searchlab solve p.lua --view p.html"] = "p.lua:2: a place in a picture is { x, y }, not { 1 }",
    ["searchlab solve jugs --view p.lua"] = "--view would overwrite p.lua",
    ["searchlab solve jugs --view gone/p.html"] = "there is no such folder",
    ["PATH=${PATH%%:*} searchlab solve jugs --view p.html"] = "there is no dot; install Debian's graphviz",
    ["searchlab explore tiles --dot p.dot"] = "--dot takes at most 100,000",
  } do
    lu.assertStrContains(support.shell(command, folder).err, message)
  end
  lu.assertEquals(support.read(folder .. "/p.lua"), script)
end

return spec
