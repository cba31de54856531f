-- A collection of Sokoban levels in the usual text form. Whatever is not a row of a level is a title or a comment.
local Text = require "searchlab.read.text"
local format = require "searchlab.format"

---@class searchlab.Level
---@field rows string[] of # wall, space floor, . goal, $ box, * box on a goal, @ player and + player on a goal
---@field title string?
---@field line integer of its first row

local SAME_AS = { ["-"] = " ", ["_"] = " ", ["p"] = "@", ["P"] = "+", ["b"] = "$", ["B"] = "*" }
local LONGEST_SIDE = 1000

---@param text searchlab.Text
---@param level searchlab.Level
local function check_walls(text, level)
  local rows, pending, is_met = level.rows, {}, {}
  for y, row in ipairs(rows) do
    if row:find "[@+]" then pending[1] = y * 2 * LONGEST_SIDE + row:find "[@+]" end
  end
  while pending[1] do
    local cell = table.remove(pending)
    local y, x = cell // (2 * LONGEST_SIDE), cell % (2 * LONGEST_SIDE)
    if not rows[y] or x < 1 or x > #rows[y] then
      text.number = level.line + math.max(math.min(y, #rows), 1) - 1
      text:fail "the wall has a gap here, through which the player can leave"
    end
    if not is_met[cell] and rows[y]:sub(x, x) ~= "#" then
      table.move(
        { cell - 1, cell + 1, cell - 2 * LONGEST_SIDE, cell + 2 * LONGEST_SIDE },
        1,
        4,
        #pending + 1,
        pending
      )
    end
    is_met[cell] = true
  end
end

---@param text searchlab.Text
---@param level searchlab.Level
local function check(text, level)
  local whole = table.concat(level.rows)
  local function count(symbols) return select(2, whole:gsub(symbols, "")) end
  text.number = level.line
  if count "[@+]" ~= 1 then text:fail("this level has %d players, not one", count "[@+]") end
  if count "[$*]" ~= count "[.*+]" then
    text:fail("this level has %d boxes, but %d goals", count "[$*]", count "[.*+]")
  end
  check_walls(text, level)
end

---@param text searchlab.Text
---@param line string
---@return string? # the row of a level that it is
local function as_row(text, line)
  local row = line:find "^[ \t_-]*[#*B]" and line:find "#" and line:match ".*%S"
  local stray = row and row:find "[^-_ #.$*@+pPbB]"
  if not row or stray and (not row:find "#$" or row:find "%a%a%a") then return nil end
  if stray then
    text:fail(
      "%s in column %d is not part of a level",
      format.briefly(row:match(utf8.charpattern, stray) or "?"),
      stray
    )
  end
  if #row > LONGEST_SIDE then text:fail("a row may have at most %d cells", LONGEST_SIDE) end
  return (row:gsub(".", SAME_AS))
end

---@param path string
---@return searchlab.Level[]
return function(path)
  local text, levels, level, title = Text.open(path, "sokoban"), {}, nil, nil
  for line in text.raw_line, text do
    local row, named = as_row(text, line), line:match "^%s*[Tt][Ii][Tt][Ll][Ee]%s*:%s*(.*%S)"
    if row then
      level = level or { rows = {}, title = title, line = text.number }
      if #level.rows == 0 then
        levels[#levels + 1], title = level, nil
      end
      if #level.rows == LONGEST_SIDE then text:fail("a level may have at most %d rows", LONGEST_SIDE) end
      table.insert(level.rows, row)
    elseif named and level then
      level.title, level = named, nil
    else
      local is_note = line:find "^%s*%a+%s*:" and not named
      local words = not is_note and (named or line:match "^[%s;]*(.*%S)")
      title, level = words and (words:match "^'(.*)'$" or words) or title, nil
    end
  end
  if not levels[1] then text:fail "there is no level" end
  for _, each in ipairs(levels) do
    check(text, each)
  end
  return levels
end
