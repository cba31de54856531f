-- searchlab report
local columns = require("searchlab.cli.report").columns

local MOST_ROWS = 40

---@param sheet searchlab.Table
---@return string
local function describe(sheet)
  local plainly, rows = require("searchlab.report.formats").plainly, { sheet.header }
  for index = 1, math.min(#sheet.rows, MOST_ROWS) do
    rows[index + 1] = {}
    for column, cell in ipairs(sheet.rows[index]) do
      rows[index + 1][column] = plainly(cell)
    end
  end
  local more = #sheet.rows > MOST_ROWS and ("  and %d more\n"):format(#sheet.rows - MOST_ROWS) or ""
  return columns(rows, "  ", sheet.texts + 1) .. more
end

---@type searchlab.Command
return {
  summary = "Turn a suite's results into tables, plots and a page.",

  describe = function(parser)
    parser:description "Prints a summary, and writes report.html, tables/ and plots/ in the folder."
    parser:epilog "Example: searchlab report results"
    parser:argument("folder", "What searchlab run was given as --out.")
    parser:flag("--json", "Print the tables as one JSON object.")
  end,

  run = function(arguments)
    local made = require("searchlab.report").write(arguments.folder)
    local text, by_name = { table.concat(made.facts, "\n"), "\n" }, {}
    for _, chapter in ipairs(made.chapters) do
      for _, sheet in ipairs(chapter.tables) do
        local title = made.chapters[2] and ("%s (%s)"):format(sheet.title, chapter.name) or sheet.title
        if sheet.is_summary or sheet.is_printed then
          text[#text + 1] = ("\n%s\n%s"):format(title, describe(sheet))
        end
        by_name[sheet.name] = { header = sheet.header, rows = sheet.rows }
      end
    end
    if arguments.json then
      require("searchlab.json").write(io.stdout, { name = made.name, facts = made.facts, tables = by_name })
    else
      io.stdout:write(
        table.concat(text),
        ("\nWrote %s/report.html, with tables/ and plots/ beside it.\n"):format(arguments.folder)
      )
    end
    return 0
  end,
}
