-- A table that a spreadsheet has saved as CSV: rows of names, and then one number. LPeg reads the cells.
local Text = require "searchlab.read.text"
local format = require "searchlab.format"
local lpeg = require "lpeg"

local sheet = {}

---@class searchlab.SheetRow
---@field [integer] string
---@field line integer

local MOST_TITLES = 10
local SEPARATORS = { "\t", ";", ",", "|", " " }
local INFINITE = { inf = true, infinity = true, ["∞"] = true }
local UNKNOWN =
  { ["n/a"] = true, ["#n/a"] = true, na = true, nan = true, null = true, none = true, ["-"] = true, ["?"] = true }

---@param separator string
---@return any # a pattern for one row, which gives its cells and where the next row starts
local function row_pattern(separator)
  local P, S, C, Cs = lpeg.P, lpeg.S, lpeg.C, lpeg.Cs
  local space, ending = (S " \t" - separator) ^ 0, P "\n" + -1
  local parting = separator == " " and P " " ^ 1 or P(separator)
  local quoted = space * '"' * Cs((P '""' / '"' + (1 - P '"')) ^ 0) * '"' * space
  local cell = quoted + -(space * '"') * C((1 - S(separator .. "\n")) ^ 0)
  return (separator == " " and P " " ^ 0 or P "") * lpeg.Ct(cell * (parting * cell) ^ 0) * ending * lpeg.Cp()
end

---The rows that have anything in them, with the space around each cell and the empty cells at their ends left out.
---@param text searchlab.Text
---@param separator string
---@param most_rows number
---@return searchlab.SheetRow[]
---@return integer? line of a quote that is wrong
local function read_rows(text, separator, most_rows)
  local pattern, rows, at, line = row_pattern(separator), {}, text.at, text.number + 1
  while at <= #text.contents and #rows < most_rows do
    local row, after = pattern:match(text.contents, at)
    if not row then return rows, line end
    row.line, at, line = line, after, line + 1
    for column, cell in ipairs(row) do
      if cell:find("\n", 1, true) then line = line + select(2, cell:gsub("\n", "")) end
      local first = cell:find "%S"
      row[column] = first and cell:match(".*%S", first) or ""
    end
    while row[#row] == "" do
      row[#row] = nil
    end
    if row[1] and not (row[1]:find "^#" and (not row[2] or row[1]:find "^#+%f[%s\0]")) then
      rows[#rows + 1] = row
    end
  end
  return rows
end

---The separator that parts the most of the first rows. Of two that do, a semicolon or a tab
---comes before a comma, which is then a decimal one.
---@param text searchlab.Text
---@return string
local function choose_separator(text)
  local declared, after = text.contents:match("^[sS][eE][pP]=(.)\n()", text.at)
  if declared then
    text.at, text.number = after, 1
    return declared
  end
  local best, most = ",", 0
  for _, separator in ipairs(SEPARATORS) do
    local count, rows, wrong_line = 0, read_rows(text, separator, 50)
    for _, row in ipairs(wrong_line and {} or rows) do
      count = count + (#row >= 2 and 1 or 0)
    end
    if count > (separator == " " and 2 * most - 1 or most) and count > 0 then
      best, most = separator, count
    end
  end
  return best
end

---@param rows searchlab.SheetRow[]
local function drop_empty_columns(rows)
  local is_used = {}
  for _, row in ipairs(rows) do
    for column, cell in ipairs(row[2] and row or {}) do
      is_used[column] = is_used[column] or cell ~= ""
    end
  end
  for _, row in ipairs(rows) do
    local kept, count = 0, #row
    for column = 1, row[2] and count or 0 do
      local cell = row[column]
      row[column] = nil
      if is_used[column] then
        row[kept + 1], kept = cell, kept + 1
      end
    end
  end
end

---@class searchlab.Sheet
---@field text searchlab.Text
---@field rows searchlab.SheetRow[] below any title and header
---@field header searchlab.SheetRow?
---@field separator string
---@field mark string|false|nil the decimal one
local Sheet = {}
Sheet.__index = Sheet

---@param row searchlab.SheetRow
---@param message string
---@param ... any
---@return any # never
function Sheet:fail(row, message, ...)
  self.text.number = row.line
  return self.text:fail(message, ...)
end

---Whether a cell is a number, or what people and spreadsheets put in place of one. No heading is either.
---@param cell string
---@return boolean
local function is_value(cell)
  local word = cell:lower()
  return INFINITE[word] or UNKNOWN[word] or (word:find "^%p*%d" or word:find "^#.*[!?]$") ~= nil
end

---Which of a point and a comma is the decimal mark in a column. The other would group thousands.
---@param column integer
---@return string? # nil where nothing shows it
function Sheet:decimal_mark(column)
  if self.separator == "," then return "." end
  for _, row in ipairs(self.rows) do
    local cell = row[column] or ""
    local may_be_thousands = cell:find "^[+-]?[1-9]%d?%d?[.,]%d%d%d$" or cell:find "%..*%." or cell:find ",.*,"
    local mark = not may_be_thousands and cell:match ".*([.,])"
    if mark then return mark end
  end
end

---@param row searchlab.SheetRow
---@param column integer
---@param what string
---@return number
function Sheet:number(row, column, what)
  local cell = row[column] or ""
  if self.mark == nil then self.mark = self:decimal_mark(column) or false end
  if cell == "" then self:fail(row, "the %s is missing", what) end
  local spaced = cell:gsub("\u{A0}", " "):gsub("\u{202F}", " ")
  local mark, digits = self.mark, spaced:gsub("%f[%D][ '](%d%d%d)%f[%D]", "%1")
  local is_comma_free = self.separator == "," and cell:find "^%d+,%d%d?$"
  if not mark and cell:find "^[+-]?[1-9]%d?%d?[.,]%d%d%d$" and (self.separator == ";" or cell:find ",") then
    self:fail(
      row,
      "%s may have decimals or thousands; write it with another digit, or with no mark",
      format.briefly(cell)
    )
  end
  mark = is_comma_free and "," or mark or cell:find "%..*%." and "," or "."
  local group = mark == "." and "," or "%."
  if digits:find("^[+-]?[1-9]%d?%d?" .. group) and not digits:gsub(group .. "%d%d%d%f[%D]", ""):find(group) then
    digits = digits:gsub(group, "")
  end
  local number = not digits:find(group) and Text.to_number((digits:gsub(",", ".")))
    or INFINITE[cell:lower()] and math.huge
  if not number then self:fail(row, "the %s %s is not a number", what, format.briefly(cell)) end
  if number < 0 then self:fail(row, "the %s %s is negative", what, cell) end
  return number --[[@as number]]
end

---@param row searchlab.SheetRow
---@param column integer
---@return string
function Sheet:name(row, column)
  local cell = row[column] or ""
  if cell == "" then self:fail(row, "a name is missing from column %d", column) end
  if not utf8.len(cell) then self:fail(row, "this is not UTF-8; save the file as CSV UTF-8") end
  return cell
end

---The column whose heading is one of these words, if there is one.
---@param words table<string, boolean>
---@return integer?
function Sheet:column(words)
  for column, heading in ipairs(self.header or {}) do
    if words[heading:lower():match "^%a*"] then return column end
  end
end

---@param column integer
---@param pattern string
---@return boolean
function Sheet:has_any(column, pattern)
  for _, row in ipairs(self.rows) do
    if (row[column] or ""):find(pattern) then return true end
  end
  return false
end

---The columns under the header that hold data and have no role yet. A first one that only numbers the rows is left out.
---@param needed integer the columns that a table must have without that one
---@param ... integer? the columns that have a role
---@return integer[]
function Sheet:spare_columns(needed, ...)
  local header, spare, is_taken = self.header or {}, {}, {}
  for _, column in pairs { ... } do
    is_taken[column] = true
  end
  if #header > needed and (header[1] == "" or header[1]:lower() == "id") then is_taken[1] = true end
  for column = 1, #header do
    if not is_taken[column] and (self:has_any(column, ".") or not self.rows[1]) then table.insert(spare, column) end
  end
  return spare
end

---The one of these columns that has numbers, or else the first. It is an error if several have.
---@param columns integer[]
---@param what string the heading that would settle it
---@return integer?
function Sheet:numeric_column(columns, what)
  local found
  for _, column in ipairs(columns) do
    if self:has_any(column, "^%p*%d[%d%s%peE\128-\255]*$") then
      if found then
        local one, other = format.briefly(self.header[found]), format.briefly(self.header[column])
        self:fail(self.header, "both %s and %s have numbers; give one the heading %s", one, other, what)
      end
      found = column
    end
  end
  return found or columns[1]
end

---@param path string
---@param reader string
---@param names integer the cells of a row that are names
---@param is_heading fun(cell: string): any for a table that has no numbers to tell its header by
---@return searchlab.Sheet
function sheet.open(path, reader, names, is_heading)
  local text = Text.open(path, reader)
  local separator = choose_separator(text)
  local rows, wrong_line = read_rows(text, separator, math.huge)
  local self = setmetatable({ text = text, separator = separator }, Sheet)
  if wrong_line then self:fail({ line = wrong_line }, "a quote is not closed, or has text after it") end

  drop_empty_columns(rows)

  local uses = {}
  for _, row in ipairs(rows) do
    for column = 1, math.min(names, #row) do
      uses[row[column]] = (uses[row[column]] or 0) + 1
    end
  end

  ---A header has words where the rows below have numbers, and none of their names.
  local function is_header(row)
    if is_heading(row[1]) and is_heading(row[2] or "") then return true end
    if row == rows[#rows] and row ~= rows[1] then return false end
    for column = names + 1, #row do
      if is_value(row[column]) then return false end
    end
    return #row > names and not is_value(row[1]) and uses[row[1]] == 1 and uses[row[names]] == 1
  end
  -- Above a header, whatever has fewer cells is a title. With no header, only a single cell is one.
  local first = 1
  while rows[first] and #rows[first] < 2 do
    first = first + 1
  end
  if not rows[first] then self:fail({ line = 1 }, "there are no rows with the columns that are needed") end
  local widest = 0
  for index = first, math.min(first + MOST_TITLES, #rows) do
    if #rows[index] > widest and is_header(rows[index]) then
      self.header, first = rows[index], index + 1
    end
    widest = math.max(widest, #rows[index])
  end
  self.rows = table.move(rows, first, #rows, 1, {})
  return self
end

return sheet
