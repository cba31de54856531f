-- searchlab explain
local report = require "searchlab.cli.report"
local script = require "searchlab.cli.script"

---@param explanation searchlab.Explanation
---@return string
local function describe(explanation)
  local rows, reasons = {}, {}
  for index, callback in ipairs(explanation.callbacks) do
    local verdict = callback.compiled and "compiles"
      or callback.reasons[1] and "does not compile"
      or "is not reached"
    rows[index] = { callback.name, callback.line and "line " .. callback.line or "", verdict }
    for _, reason in ipairs(callback.reasons) do
      reasons[#reasons + 1] = reason .. "\n"
    end
  end
  local parts = {}
  for index, part in ipairs(explanation.state.parts) do
    parts[index] = { part.path, part.holds, report.count(part.bits, "bit") }
  end
  local verdict = explanation.engine == "native" and "A long search runs as machine code.\n"
    or ("Searches run in Lua, since %s\n"):format(explanation.engine_reason)
  return table.concat({
    "Callbacks\n" .. report.columns(rows, "  "),
    ("A state takes %s, judging by the first few\n"):format(report.count(explanation.state.bits, "bit"))
      .. report.columns(parts, "  "),
    (reasons[2] or reasons[1] and explanation.engine == "native") and table.concat(reasons) .. "\n" .. verdict
      or verdict,
  }, "\n")
end

---@type searchlab.Command
return {
  summary = "Say which callbacks compile, which line holds any back, and what to write instead.",

  describe = function(parser)
    parser:description "Says which callbacks compile, which line holds any back, and how a state is stored."
    parser:epilog "Example: searchlab explain tiles"
    script.describe(parser, function(option) return script.is_for_solving(option) and option.name ~= "engine" end)
    parser:flag("--source", "Print the C that the callbacks become.")
  end,

  run = function(arguments, host)
    local problem, options, output = script.open(arguments, host)
    local explanation, source = require "searchlab.explain"(problem, options)
    if arguments.json then
      explanation.source = arguments.source and source or nil
      require("searchlab.json").write(output, explanation)
    else
      output:write(arguments.source and source or describe(explanation))
    end
    return 0
  end,
}
