-- What the readers share: a file's lines, the numbers on them, and errors that name the file and the line.
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local inputs = require "searchlab.inputs"

---@class searchlab.Text
---@field path string
---@field contents string
---@field at integer where the next line starts
---@field number integer of the last line that was read
local Text = {}
Text.__index = Text

local MOST_MIB = 256

---@param path any
---@param reader string its name, for messages
---@return searchlab.Text
function Text.open(path, reader)
  if type(path) ~= "string" then errors.raise("lab.read.%s takes a path, not %s", reader, format.briefly(path)) end
  inputs.note(path)
  local file <close>, failure = io.open(path, "rb")
  if not file then return errors.raise("cannot open %s", failure) end
  local pieces = {}
  repeat
    local piece, trouble = file:read(1 << 20)
    if trouble then errors.raise("cannot read %s: %s", path, trouble) end
    if #pieces == MOST_MIB and piece then errors.raise("%s is larger than the limit of %d MiB", path, MOST_MIB) end
    if piece and piece:find("\0", 1, true) then
      errors.raise("%s is not plain text; if it is UTF-16, save it as UTF-8", path)
    end
    pieces[#pieces + 1] = piece
  until not piece
  local contents = table.concat(pieces):gsub("\r\n?", "\n")
  return setmetatable(
    { path = path, contents = contents, at = contents:match "^\239\187\191()" or 1, number = 0 },
    Text
  )
end

---@return string? # the next line as it is, without its end
function Text:raw_line()
  if self.at > #self.contents then return nil end
  local line, after = self.contents:match("^([^\n]*)()", self.at)
  self.at, self.number = after + 1, self.number + 1
  return line
end

---@return string? # the next line that has anything on it, without the space around it
function Text:line()
  for line in self.raw_line, self do
    local first = line:find "[^%s,;]" and line:find "%S"
    if first then return line:match(".*%S", first) end
  end
end

---Makes the last line the next one again.
---@param at integer what `at` was before it was read
---@param number integer likewise
function Text:go_back(at, number)
  self.at, self.number = at, number
end

---@param message string
---@param ... any
---@return any # never
function Text:fail(message, ...)
  return errors.raise_at({ source = "=" .. self.path, line = math.max(self.number, 1) }, message, ...)
end

---@param word string
---@return number? # if it is a finite decimal number
function Text.to_number(word)
  local number = not word:find "[xX]" and tonumber(word)
  return number and math.abs(number) < math.huge and number or nil
end

---The numbers on a line, parted by spaces, commas or semicolons.
---@param line string
---@return number[]
function Text:numbers(line)
  local numbers = {}
  for word in line:gmatch "[^%s,;]+" do
    numbers[#numbers + 1] = Text.to_number(word) or self:fail("%s is not a number", format.briefly(word))
  end
  return numbers
end

return Text
