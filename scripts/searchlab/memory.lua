-- What is worth keeping from one run of a problem to the next: the shape of its states, and its kernels.
--
-- A game is often loaded afresh for each position, so its memory is kept for its script rather than for one load.
local Shape = require "searchlab.state.shape"
local genomes = require "searchlab.optimize.genomes"
local ordered = require "searchlab.ordered"
local problems = require "searchlab.problem"

---@class searchlab.Memory
---@field shape searchlab.Shape
---@field programs searchlab.Program[]
---@field interpreted_seconds number since the last attempt to compile
---@field checked_at number of those, by the last time that a program was looked at
---@field compiling_seconds number in all
---@field family string? of a game
---@field genome searchlab.Genome? of an optimization

local memory = {}

-- Beyond this many, a problem's strings are the states of a search, and go when it ends.
local MOST_SYMBOLS_KEPT = 50000

---@type table<searchlab.Problem, searchlab.Memory>
local kept = setmetatable({}, { __mode = "k" })

local MOST_FAMILIES = 8

---@type searchlab.Memory[]
local of_games = {}

---Games of one family were written at one place, and their starts have the same fields.
---@param game searchlab.Problem
---@return string
local function family_of(game)
  local place, start = problems.place(game) or {}, game.start
  local words = { place.source or "", place.line or 0, tostring(game.canonical ~= nil) }
  for key, value in ordered.pairs(type(start) == "table" and start or {}) do
    words[#words + 1] = ("%s:%s"):format(key, type(value) == "table" and #value or "")
  end
  return table.concat(words, " ")
end

---A run has it to itself, since a callback may solve the same problem.
---@param problem searchlab.Problem
---@return searchlab.Memory
function memory.borrow(problem)
  local found, has_classes = kept[problem], problem.canonical ~= nil
  local family = problems.kind(problem) == "game" and family_of(problem) or nil
  kept[problem] = nil
  for index, candidate in ipairs(of_games) do
    if candidate.family == family then return table.remove(of_games, index) end
  end
  local genome = problem.genome
  if found and (found.shape.class ~= nil) == has_classes and found.genome == genome then return found end
  return {
    genome = genome,
    shape = genome and Shape.for_genomes(genomes.size_in_bits(genome)) or Shape.new(has_classes),
    programs = {},
    interpreted_seconds = 0,
    checked_at = 0,
    compiling_seconds = 0,
    family = family,
  }
end

---@param borrowed searchlab.Memory
local function keep_for_family(borrowed)
  local programs = borrowed.programs
  for index = #programs, 1, -1 do
    if not require("searchlab.compiler.outline").detach(programs[index]) then table.remove(programs, index) end
  end
  table.insert(of_games, 1, borrowed)
  of_games[MOST_FAMILIES + 1] = nil
end

---@param problem searchlab.Problem
---@param borrowed searchlab.Memory
---@param is_sound boolean false if a limit may have left it half made
function memory.give_back(problem, borrowed, is_sound)
  local shape = borrowed.shape
  if #shape.symbols > MOST_SYMBOLS_KEPT then return shape.symbols:release() end
  if shape.is_frozen or not is_sound then return end
  shape.repacked = 0
  if borrowed.family then return keep_for_family(borrowed) end
  kept[problem] = borrowed
end

return memory
