-- Pieces of the text that the commands print.
local format = require "searchlab.format"
local problems = require "searchlab.problem"

local report = {}

local WIDTH = 80
local GAP = 3
local DEEPEST_INDENT = 30

---@param text string
---@return integer
local function width_of(text) return utf8.len((text:gsub("\27%[[%d;]*m", ""))) or #text end

---@param text string
---@param width integer
---@return string
local function padded(text, width) return text .. (" "):rep(width - width_of(text)) end

---Rows of cells, in aligned columns.
---@param rows string[][]
---@param indent string?
---@param first_number integer? the columns from this one on are aligned to the right
---@return string
function report.columns(rows, indent, first_number)
  local widths, lines = {}, {}
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row) do
      widths[column] = math.max(widths[column] or 0, width_of(cell))
    end
  end
  for index, row in ipairs(rows) do
    local cells = {}
    for column, cell in ipairs(row) do
      if column >= (first_number or math.huge) then cell = (" "):rep(widths[column] - width_of(cell)) .. cell end
      cells[column] = column < #row and padded(cell, widths[column] + GAP) or cell
    end
    local line = (indent or "") .. table.concat(cells)
    lines[index] = line:sub(1, #line - #line:reverse():match "^ *") .. "\n"
  end
  return table.concat(lines)
end

---Pictures with their captions, side by side like the frames of a film; or, if each is one line, as a list.
---@param frames { caption: string, picture: string }[]
---@return string
function report.film(frames)
  local blocks, width, height = {}, 0, 0
  for index, frame in ipairs(frames) do
    local block = { frame.caption }
    for line in (frame.picture:gsub("\n$", "") .. "\n"):gmatch "(.-)\n" do
      block[#block + 1] = line
    end
    for _, line in ipairs(block) do
      width = math.max(width, width_of(line))
    end
    blocks[index], height = block, math.max(height, #block)
  end
  if height <= 2 then return report.columns(blocks) end

  local strips, abreast = {}, math.max((WIDTH + GAP) // (width + GAP), 1)
  for first = 1, #blocks, abreast do
    local rows = {}
    for line = 1, height do
      rows[line] = {}
      for index = first, math.min(first + abreast - 1, #blocks) do
        table.insert(rows[line], padded(blocks[index][line] or "", width))
      end
    end
    strips[#strips + 1] = report.columns(rows)
  end
  return table.concat(strips, "\n")
end

---@param problem searchlab.Problem
---@param result searchlab.Result
---@return string
function report.path(problem, result)
  local frames = {}
  for index, state in ipairs(result.states) do
    local caption = index == 1 and "start" or ("%d. %s"):format(index - 1, result.moves[index - 1])
    frames[index] = { caption = caption, picture = problems.show(problem, state) }
  end
  return report.film(frames)
end

---A visitor for `tree.walk` that gives `visit` the branches to draw before each node.
---@param visit fun(node: any, branches: string): boolean
---@return fun(node: any, depth: integer, is_last: boolean): boolean
function report.with_branches(visit)
  local rails = {}
  return function(node, depth, is_last)
    local indent = depth > DEEPEST_INDENT and ("[%d] "):format(depth) or table.concat(rails, "", 1, depth - 1)
    rails[depth] = is_last and "    " or "|   "
    return visit(node, indent .. (depth == 0 and "" or is_last and "`-- " or "|-- "))
  end
end

---What a game's solver found, in a sentence.
---@param result searchlab.Result
---@return string
function report.advice(result)
  local value = format.number(result.value)
  if result.exact then
    local winner = result.value == 0 and "a draw" or ("a win for player %d"):format(result.value > 0 and 1 or 2)
    value = ("exactly %s, %s"):format(value, winner)
  elseif result.simulations then
    value = ("about %s, by %s"):format(value, report.count(result.simulations, "simulation"))
  else
    value = ("%s at depth %d"):format(value, result.depth)
  end
  if not result.move then
    return ("%s value is %s."):format(result.exact and "The game is over. Its" or "The", value)
  end
  return ("The best move is %s. The value is %s."):format(result.move, value)
end

---@param picture string
---@return string
function report.on_one_line(picture) return (picture:gsub("\n$", ""):gsub("\n", " / ")) end

---@param count integer
---@param noun string
---@return string
function report.count(count, noun) return ("%s %s%s"):format(format.count(count), noun, count == 1 and "" or "s") end

local STOPS = {
  seconds = "Stopped at the limit on time (--max-seconds)",
  expanded = "Stopped at the limit on expansions (--max-expanded)",
  evaluations = "Stopped at the limit on states generated (--max-evaluations)",
  memory = "Stopped at the limit on memory (--max-memory-mb)",
  interrupt = "Interrupted",
}

---@param run searchlab.Run
---@return string
function report.stop(run) return STOPS[run.limit] end

---The rows that every run ends with.
---@param run searchlab.Run
---@param rows string[][] to add to
---@return string
function report.figures(run, rows)
  local setup = run.setup_seconds >= 0.01 and (", of which %.2f s to set up and compile"):format(run.setup_seconds)
    or ""
  table.insert(rows, { "time", ("%.3f s%s"):format(run.seconds, setup) })
  table.insert(rows, { "memory", ("%.1f MiB"):format(run.memory_mb) })
  table.insert(rows, { "engine", run.engine .. (run.engine_reason and (" (%s)"):format(run.engine_reason) or "") })
  return report.columns(rows, "  ")
end

---What --watch compares from one run to the next.
---@param result searchlab.Result
---@param prefix string for each name
---@param all searchlab.Figures to add to
---@return searchlab.Figures
function report.add_watched(result, prefix, all)
  if result.status ~= "solved" then table.insert(all, { prefix .. "status", result.status }) end
  for _, name in ipairs { "cost", "value", "fitness", result.expanded and "expanded" or "evaluations" } do
    if result[name] then table.insert(all, { prefix .. name, result[name] }) end
  end
  table.insert(all, { prefix .. "seconds", tonumber(("%.2g"):format(result.seconds - result.setup_seconds)) })
  return all
end

return report
