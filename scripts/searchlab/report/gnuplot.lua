-- Has gnuplot draw a plot as SVG. It never sees a name: it draws a stand-in of the same length, which is then replaced.
local disk = require "searchlab.disk"
local folders = require "searchlab.folders"
local formats = require "searchlab.report.formats"
local runtime = require "searchlab.runtime"

local gnuplot = {}

-- Okabe and Ito's colours, which the colour-blind can tell apart.
local COLOURS = { "#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000" }
local WIDTH, HEIGHT, KEY_ROW_HEIGHT, LONGEST_NAME, LONGEST_TICK = 560, 380, 19, 56, 14

local STYLE = [[
set border 3 linecolor rgb '#555555'
set tics nomirror out
set format '%g'
set grid linetype 1 linecolor rgb '#e4e4e4'
set key below left Left reverse maxcols 1 samplen 3
]]

---@param plot searchlab.Plot
---@param stand_in fun(text: string, longest: integer?): string
---@return string
local function script_of(plot, stand_in)
  local lines, curves = {}, {}
  local function add(line, ...) lines[#lines + 1] = line:format(...) end
  local height = plot.square and HEIGHT + 60 or HEIGHT + KEY_ROW_HEIGHT * #plot.series
  add("set terminal svg size %d,%d dynamic noenhanced font 'sans-serif,12' background 'white'", WIDTH, height)
  add("%sset xlabel %s\nset ylabel %s", STYLE, stand_in(plot.x), stand_in(plot.y))
  if plot.logs ~= "" then add("set logscale %s", plot.logs) end
  if plot.square then
    local low, high = plot.square[1], plot.square[2]
    add("unset key\nset size square\nset xrange [%.17g:%.17g]\nset yrange [%.17g:%.17g]", low, high, low, high)
    if high < 30 * low then -- which has too few powers of ten to mark
      local ticks = {}
      for index = 1, 4 do
        ticks[index] = ("%.4g"):format(low * (high / low) ^ ((2 * index - 1) / 8))
      end
      add("set xtics (%s)\nset ytics (%s)", table.concat(ticks, ", "), table.concat(ticks, ", "))
    end
    curves[1] = "x linecolor rgb '#999999'"
  end
  if plot.ticks then add("set xrange [0.5:%d]", #plot.ticks + 1) end
  for position, tick in ipairs(plot.ticks or {}) do
    add("set xtics %s (%s %d) rotate by -35", position > 1 and "add" or "", stand_in(tick, LONGEST_TICK), position)
  end
  for index, series in ipairs(plot.series) do
    add("$series%d << END", index)
    for _, point in ipairs(series.points) do
      add("%.17g %.17g", point[1], point[2])
    end
    add "END"
    local colour, dashes = COLOURS[(index - 1) % #COLOURS + 1], (index - 1) // #COLOURS + 1
    local marks = plot.style:find "points" and " pointtype 7 pointsize 0.5" or ""
    local curve = "$series%d with %s linewidth 2 dashtype %d linecolor rgb '%s'%s title %s"
    curves[#curves + 1] = series.points[1]
      and curve:format(index, plot.style, dashes, colour, marks, stand_in(series.name))
  end
  add("plot %s\n", table.concat(curves, ", "))
  return table.concat(lines, "\n")
end

---@param plot searchlab.Plot
---@return string? svg
---@return string? failure
function gnuplot.draw(plot)
  local texts = {}
  local function stand_in(text, longest)
    local cut = utf8.offset(text, (longest or LONGEST_NAME) + 1)
    texts[#texts + 1] = cut and cut <= #text and text:sub(1, cut - 1) .. "…" or text
    return ("'Zq%d%s'"):format(#texts, ("x"):rep((utf8.len(texts[#texts]) or #text) - 3))
  end
  local workshop <close>, folder = runtime.workshop(folders.temporary())
  if not workshop then return nil, folder end
  local _ <close> = disk.enter(folder)
  disk.replace("plot.gp", "set output 'plot.svg'\n" .. script_of(plot, stand_in))
  local output, failure = disk.run("gnuplot-nox", "gnuplot", "--default-settings", "plot.gp")
  local svg = output and (disk.read "plot.svg" or ""):match "<svg.*</svg>"
  if not svg then return nil, failure end
  return (
    svg:gsub("<title>.-</title>", ""):gsub("Zq(%d+)x*", function(n) return formats.markup(texts[tonumber(n)]) end)
  )
end

return gnuplot
