-- A table as CSV, Markdown, LaTeX or HTML. In each, a name stays text whatever it holds.
local formats = {}

---@param cell string|number|false
---@return string # for people: on one line, and to four significant digits or the nearest whole number
function formats.plainly(cell)
  if type(cell) ~= "number" then return cell and (cell:gsub("%c", " ")) or "-" end
  if cell ~= cell then return "-" end
  local is_whole = math.type(cell) == "integer" or math.abs(cell) >= 1000 and math.abs(cell) < 1e15
  return (is_whole and "%.0f" or "%.4g"):format(cell)
end

---@param cells (string|number|false)[]
---@param write fun(cell: string|number|false): string
---@param separator string
---@return string
local function join(cells, write, separator)
  local texts = {}
  for index, cell in ipairs(cells) do
    texts[index] = write(cell)
  end
  return table.concat(texts, separator)
end

---@param rows (string|number|false)[][]
---@param frame string a format for a row
---@param write fun(cell: string|number|false): string
---@param separator string
---@return string
local function lines_of(rows, frame, write, separator)
  local lines, before, after = {}, frame:match "^(.*)%%s(.*)$"
  for index, row in ipairs(rows) do
    lines[index] = before .. join(row, write, separator) .. after
  end
  return table.concat(lines)
end

---A spreadsheet would run text that starts like a formula, unless an apostrophe stands before it.
---@param cell string|number|false
---@return string
local function csv_cell(cell)
  if type(cell) ~= "string" then return cell and cell == cell and tostring(cell) or "" end
  local text = (cell:find "^%s*[=+%-@]" or cell:find "^[\t\r]") and "'" .. cell or cell
  return text:find '[",;\t\r\n]' and '"' .. text:gsub('"', '""') .. '"' or text
end

---@param sheet { header: string[], rows: any[][] }
---@return string
function formats.csv(sheet)
  return lines_of({ sheet.header }, "%s\r\n", csv_cell, ",") .. lines_of(sheet.rows, "%s\r\n", csv_cell, ",")
end

---@param cell string|number|false
---@return string
local function markdown_cell(cell)
  local text = formats.plainly(cell)
  return type(cell) == "string" and text:gsub("[\\`*_~|<>&$!%[%]]", "\\%0") or text
end

---@param sheet searchlab.Table
---@return string
function formats.md(sheet)
  local rule = ("| --- "):rep(sheet.texts) .. ("| ---: "):rep(#sheet.header - sheet.texts) .. "|\n"
  return lines_of({ sheet.header }, "| %s |\n", markdown_cell, " | ")
    .. rule
    .. lines_of(sheet.rows, "| %s |\n", markdown_cell, " | ")
end

-- Brackets and stars are in braces, since at the start of a row they would belong to the \\ before it.
local LATEX = {
  ["\\"] = "\\textbackslash{}",
  ["~"] = "\\textasciitilde{}",
  ["^"] = "\\textasciicircum{}",
  ["<"] = "\\textless{}",
  [">"] = "\\textgreater{}",
  ["|"] = "\\textbar{}",
  ["`"] = "\\textasciigrave{}",
  ["["] = "{[}",
  ["*"] = "{*}",
  ["-"] = "{-}",
}
for character in ("&%$#_{}"):gmatch "." do
  LATEX[character] = "\\" .. character
end

---@param cell string|number|false
---@return string
local function latex_cell(cell)
  local text = formats.plainly(cell)
  if type(cell) == "string" then return (text:gsub("%p", LATEX)) end
  if text == "-" then return "--" end
  return "$" .. text:gsub("inf", "\\infty"):gsub("e%+?(%-?)0*(%d+)", " \\cdot 10^{%1%2}") .. "$"
end

---A tabular that needs no package.
---@param sheet searchlab.Table
---@return string
function formats.tex(sheet)
  return table.concat {
    ("\\begin{tabular}{%s%s}\n\\hline\n"):format(("l"):rep(sheet.texts), ("r"):rep(#sheet.header - sheet.texts)),
    lines_of({ sheet.header }, "%s \\\\\n\\hline\n", latex_cell, " & "),
    lines_of(sheet.rows, "%s \\\\\n", latex_cell, " & "),
    "\\hline\n\\end{tabular}\n",
  }
end

local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }

---@param cell string|number|false
---@return string # for HTML or SVG
function formats.markup(cell) return (formats.plainly(cell):gsub("%p", ENTITIES)) end

---@param sheet searchlab.Table
---@param most_rows integer
---@return string
function formats.html(sheet, most_rows)
  return table.concat {
    ('<table class="texts-%d">\n'):format(sheet.texts),
    lines_of({ sheet.header }, "<thead><tr><th>%s</th></tr></thead>\n", formats.markup, "</th><th>"),
    lines_of(
      { table.unpack(sheet.rows, 1, math.min(#sheet.rows, most_rows)) },
      "<tr><td>%s</td></tr>\n",
      formats.markup,
      "</td><td>"
    ),
    "</table>\n",
  }
end

return formats
