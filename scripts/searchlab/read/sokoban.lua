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
  local row = line:find "^[ \t_-]*[#*B]" and line:find "^[^;]*#" and line:match "^[^;]*[^;%s]"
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

---A `Title:` among the notes right below a level is that level's, unless it has one right above it too.
---@param path string
---@return searchlab.Level[]
return function(path)
  local text, levels = Text.open(path, "sokoban"), {}
  local level, awaits_title, title, title_line, in_comment
  for line in text.raw_line, text do
    local row, key, value = as_row(text, line), line:match "^%s*(%a[%a-]*)%s*:%s*(.*)"
    key, value = key and key:lower(), value and value:match ".*%S"
    if row and not level then
      level = { rows = {}, title = title, line = text.number }
      awaits_title = title_line ~= text.number - 1 and level or nil
      levels[#levels + 1], title, in_comment = level, nil, false
    end
    if row then
      if #level.rows == LONGEST_SIDE then text:fail("a level may have at most %d rows", LONGEST_SIDE) end
      table.insert(level.rows, row)
    elseif key == "title" and value and awaits_title then
      awaits_title.title, awaits_title = value, nil
    elseif key == "title" and value then
      title, title_line = value, text.number
    elseif key then
      in_comment = key == "comment" and not value
    elseif not in_comment then
      local words = line:match "^[%s;]*(.*[^%s;])"
      title, awaits_title = words and (words:match "^'(.*)'$" or words) or title, nil
    end
    level = row and level
  end
  if not levels[1] then text:fail "there is no level" end
  for _, each in ipairs(levels) do
    check(text, each)
  end
  return levels
end
