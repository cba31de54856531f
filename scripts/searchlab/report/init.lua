-- lab.report: from a folder of results to its tables, its plots and its page.
local disk = require "searchlab.disk"
local format = require "searchlab.format"
local formats = require "searchlab.report.formats"
local gnuplot = require "searchlab.report.gnuplot"
local json = require "searchlab.json"
local page = require "searchlab.report.page"
local plots = require "searchlab.report.plots"
local studies = require "searchlab.report.study"
local tables = require "searchlab.report.tables"

---@class searchlab.Report
---@field name string
---@field facts string[]
---@field chapters { name: string, tables: searchlab.Table[], plots: searchlab.Plot[] }[] one for each kind of problem
---@field plot_failure string?

local report = {}

local LIST = "/.report" -- the files of the last report, so that none outlives what it showed

---@param path string
---@param rows searchlab.Rows
---@param manifest searchlab.Manifest
---@return string[]
local function facts_of(path, rows, manifest)
  local counts = "Runs: %s of %s. Instances: %s. Solvers: %s."
  local count, is_used = format.count, {}
  local facts =
    { counts:format(count(#rows), count(#manifest.runs), count(#manifest.instances), #manifest.solvers) }
  for _, row in ipairs(rows) do
    is_used[("%s %s"):format(rawget(row, "host"), rawget(row, "version"))] = true
  end
  for _, file in ipairs(disk.list(path .. "/machines")) do
    local machine = file:find "%.json$" and json.decode(disk.read(path .. "/machines/" .. file) or "")
    local fact = machine and ("Run by searchlab %s on %s."):format(machine.version, machine.cpu)
    if fact and is_used[("%s %s"):format(machine.host, machine.version)] and not is_used[fact] then
      facts[#facts + 1], is_used[fact] = fact, true
    end
  end
  return facts
end

---@param path string of a folder of results
---@return searchlab.Report
function report.write(path)
  local all, rows, manifest = studies.load(path)
  local made, files = { name = manifest.name, facts = facts_of(path, rows, manifest), chapters = {} }, {}
  local function write(file, text)
    disk.make_folder(path .. "/" .. file:match "^[^/]*")
    disk.replace(path .. "/" .. file, text)
    files[#files + 1], files[file] = file, true
  end

  write("tables/runs.csv", formats.csv(tables.of_runs(rows)))
  for index, study in ipairs(all) do
    local chapter, prefix =
      { name = study.name, tables = {}, plots = plots.of(study) }, all[2] and study.name .. "_"
    made.chapters[index] = chapter
    for _, sheet in ipairs(tables.of(study)) do
      sheet.name = (prefix or "") .. sheet.name
      for _, extension in ipairs(sheet.rows[1] and { "csv", "md", "tex" } or {}) do
        write(("tables/%s.%s"):format(sheet.name, extension), formats[extension](sheet))
      end
      if sheet.rows[1] then table.insert(chapter.tables, sheet) end
    end
    for _, plot in ipairs(chapter.plots) do
      local svg, failure = gnuplot.draw(plot)
      plot.svg, made.plot_failure = svg, made.plot_failure or failure
      if svg then write(("plots/%s%s.svg"):format(prefix or "", plot.name), svg) end
    end
  end
  if made.plot_failure then table.insert(made.facts, "Plots are missing, since " .. made.plot_failure) end
  disk.replace(path .. "/report.html", page(made))

  for file in (disk.read(path .. LIST) or ""):gmatch "%l+/[%w_]+%.%l+" do
    if not files[file] then os.remove(path .. "/" .. file) end
  end
  disk.replace(path .. LIST, table.concat(files, "\n") .. "\n")
  return made
end

return report
