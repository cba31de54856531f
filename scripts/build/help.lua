-- Writes the man page or a shell's completion, from the command's own parser.
-- Usage: searchlab exec help.lua 1|bash|zsh|fish
-- argparse has no way to walk a parser but by its private fields.
local algorithms = require "searchlab.algorithms"
local lab = require "searchlab"
local ordered = require "searchlab.ordered"

local parser = require("searchlab.cli").new_parser()

local ENDING = [[
.SH ENVIRONMENT
.TP
.B SEARCHLAB_CC
The C compiler of the native engine, in place of cc.
.TP
.B SEARCHLAB_CACHE
The folder for compiled code and pattern databases.
.SH SEE ALSO
.BR lua5.4 (1),
and the pages under docs/ in searchlab's source.
]]

---@param text string
---@return string # as roff
local function escaped(text)
  return (
    text
      :gsub("\\", "\\e")
      :gsub("[-'`^~]", {
        ["-"] = "\\-",
        ["'"] = "\\(aq",
        ["`"] = "\\(ga",
        ["^"] = "\\(ha",
        ["~"] = "\\(ti",
      })
      :gsub("%f[^\n\0]%.", "\\&.")
  )
end

---@param text string? whose lines are kept apart
local function write_paragraph(text)
  if text then print(".PP\n" .. escaped(text):gsub("\n +", "\n"):gsub("\n+", "\n.br\n")) end
end

---@param command any a parser
local function write_arguments(command)
  for _, elements in ipairs { command._arguments, command._options } do
    for _, element in ipairs(elements) do
      local is_inherited = command ~= parser and element._name == "-h"
      if not (element._hidden or is_inherited) then
        local label = table.concat(element:_get_label_lines(), " "):gsub("%s+", " "):match "%S.*"
        print((".TP\n\\fB%s\\fR\n%s"):format(escaped(label), escaped(element:_get_description())))
      end
    end
  end
end

local function write_man_page()
  print(('.TH SEARCHLAB 1 "" "searchlab %s" "User Commands"\n.nh\n.ad l'):format(lab.version))
  print(".SH NAME\nsearchlab \\- " .. escaped(parser._description):gsub("^%u", string.lower):gsub("%.$", ""))
  print ".SH SYNOPSIS\n.B searchlab\n.I command\n.RI [ arguments ]\n.SH DESCRIPTION"
  for _, command in ipairs(parser._commands) do
    print((".TP\n.B %s\n%s"):format(command._name, escaped(command._summary)))
  end
  write_paragraph(parser._epilog)
  print ".SH OPTIONS"
  write_arguments(parser)
  print ".SH COMMANDS"
  for _, command in ipairs(parser._commands) do
    print(".SS searchlab " .. command._name)
    write_paragraph(command._description or command._summary)
    write_arguments(command)
    write_paragraph(command._epilog)
  end
  io.write(ENDING)
end

---The parser itself takes any name, since a script may register an algorithm.
local function offer_algorithms()
  local names = {}
  for _, of_kind in pairs(algorithms) do
    for name in pairs(type(of_kind) == "table" and of_kind or {}) do
      names[name] = true
    end
  end
  for _, command in ipairs(parser._commands) do
    for _, option in ipairs(command._options) do
      if option._name == "-a" then option:choices(ordered.keys(names)) end
    end
  end
end

local kind = ...
if kind == "1" then
  write_man_page()
else
  offer_algorithms()
  io.write(parser[("get_%s_complete"):format(kind)](parser))
end
