-- report.html: one page with no scripts, which needs no other file.
local format = require "searchlab.format"
local formats = require "searchlab.report.formats"

local MOST_ROWS, MOST_OPEN_ROWS = 300, 40

local HEAD = [[
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
body { font: 16px/1.45 system-ui, sans-serif; color: #1c1c1c; background: white; max-width: 74rem; margin: 2rem auto;
  padding: 0 1.5rem }
h1 { margin-bottom: 0 }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc }
h2::first-letter { text-transform: uppercase }
p, figcaption { color: #555; margin: .3rem 0 .6rem; max-width: 52rem }
details { margin: 1.4rem 0; overflow-x: auto }
summary { font-size: 1.15rem; font-weight: 600; cursor: pointer }
.alarm { border-left: 4px solid #b3261e; padding-left: 1rem }
.alarm summary { color: #b3261e }
table { border-collapse: collapse; border-block: 2px solid #333; font-variant-numeric: tabular-nums }
thead { border-bottom: 1px solid #333 }
th, td { padding: .2rem .8rem; text-align: right }
tbody tr:nth-child(even) { background: #f4f4f4 }
.texts-1 tr > :nth-child(-n+1), .texts-2 tr > :nth-child(-n+2), .texts-3 tr > :nth-child(-n+3),
.texts-4 tr > :nth-child(-n+4) { text-align: left }
.plots { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(28rem, 100%), 1fr)); gap: 1.5rem }
figure { margin: 0; break-inside: avoid }
</style>
]]

---@param sheet searchlab.Table
---@return string
local function section(sheet)
  local cut = "<p>These are the first %d rows of %s. All are in tables/%s.csv.</p>\n"
  return table.concat {
    ("<details%s%s>"):format(
      (sheet.is_summary or #sheet.rows <= MOST_OPEN_ROWS) and " open" or "",
      sheet.is_alarm and ' class="alarm"' or ""
    ),
    ("<summary>%s</summary>\n<p>%s</p>\n"):format(sheet.title, sheet.note),
    formats.html(sheet, MOST_ROWS),
    #sheet.rows > MOST_ROWS and cut:format(MOST_ROWS, format.count(#sheet.rows), sheet.name) or "",
    "</details>\n",
  }
end

---@param report searchlab.Report
---@return string
return function(report)
  local title = formats.markup(report.name)
  local parts = { HEAD, ("<title>%s</title>\n<h1>%s</h1>\n"):format(title, title) }
  local function add(text) parts[#parts + 1] = text end
  for _, line in ipairs(report.facts) do
    add(("<p>%s</p>\n"):format(formats.markup(line)))
  end
  for _, chapter in ipairs(report.chapters) do
    if report.chapters[2] then add(("<h2>%s</h2>\n"):format(chapter.name)) end
    for _, sheet in ipairs(chapter.tables) do
      if sheet.is_summary then add(section(sheet)) end
    end
    add '<div class="plots">\n'
    for _, plot in ipairs(chapter.plots) do
      local figure = "<figure><figcaption>%s</figcaption>\n%s</figure>\n"
      if plot.svg then add(figure:format(formats.markup(plot.caption), plot.svg)) end
    end
    add "</div>\n"
    for _, sheet in ipairs(chapter.tables) do
      if not sheet.is_summary then add(section(sheet)) end
    end
  end
  return table.concat(parts) .. "</html>\n"
end
