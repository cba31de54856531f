-- The Towers of Hanoi: move the tower from peg 1 to any other, never putting a disc on a smaller one.
local lab = require "searchlab"

local p = lab.params { discs = 2, pegs = 3 }

if p.discs < 1 or p.pegs < 2 then error "it takes at least 1 disc and 2 pegs" end

---A state says which peg each disc is on. Disc 1 is the smallest.
---@param peg integer
---@return integer[]
local function tower_on(peg)
  local s = {}
  for disc = 1, p.discs do
    s[disc] = peg
  end
  return s
end

local goals = {}
for peg = 2, p.pegs do
  table.insert(goals, tower_on(peg))
end

local puzzle = lab.problem {
  start = tower_on(1),
  goals = goals,
  reversible = true,

  -- A move is a disc, the peg that it leaves and the peg that it goes to.
  moves = function(s, add)
    local top = {}
    for disc = #s, 1, -1 do
      top[s[disc]] = disc
    end
    for from = 1, p.pegs do
      for to = 1, p.pegs do
        if top[from] and top[from] < (top[to] or math.huge) then add(top[from], from, to) end
      end
    end
  end,

  apply = function(s, disc, _, to) s[disc] = to end,

  label = function(_, disc, from, to) return ("disc %d from %d to %d"):format(disc, from, to) end,

  show = function(s)
    local pegs = {}
    for peg = 1, p.pegs do
      local discs = {}
      for disc = p.discs, 1, -1 do
        if s[disc] == peg then table.insert(discs, disc) end
      end
      pegs[peg] = "[" .. table.concat(discs, " ") .. "]"
    end
    return table.concat(pegs, " ")
  end,

  draw = function(s)
    local cells, heights, spacing = {}, {}, p.discs + 2
    for peg = 1, p.pegs do
      table.insert(cells, { peg * spacing, -p.discs / 2, width = 0.4, height = p.discs + 1, color = "#999999" })
      table.insert(cells, { peg * spacing, 0.75, width = spacing, height = 0.5, color = "#444444" })
    end
    for disc = p.discs, 1, -1 do
      local peg, color = s[disc], disc % 2 == 0 and "#0072b2" or "#e69f00"
      heights[peg] = (heights[peg] or 0) + 1
      table.insert(cells, { peg * spacing, 1 - heights[peg], width = disc + 0.5, color = color })
    end
    return { cells = cells }
  end,
}

---Every disc that is not under the largest must move. If that is still on peg 1, they all must, the others twice.
---@param s integer[]
local function out_of_place(s)
  local moves, last_peg = 0, s[#s]
  for disc = #s, 1, -1 do
    if last_peg == 1 then
      moves = moves + (s[disc] == 1 and disc < #s and 2 or 1)
    elseif s[disc] ~= last_peg then
      moves = moves + 1
    end
  end
  return moves
end

-- Any group of discs needs at least the moves that it would need alone. No move is in two groups, so those add up.
local GROUP = math.floor(math.log(2 ^ 20, p.pegs))
local databases = {}
for largest = p.discs, 1, -GROUP do
  local smallest = math.max(largest - GROUP + 1, 1)
  local function only_these(s) return table.move(s, smallest, largest, 1, {}) end
  table.insert(databases, lab.pattern_database(puzzle, { abstract = only_these }))
end

---@param s integer[]
local function pdb(s)
  local moves = 0
  for _, database in ipairs(databases) do
    moves = moves + database(s)
  end
  return moves
end

puzzle.heuristics = { out_of_place = out_of_place, pdb = pdb }
puzzle.heuristic = "out_of_place"

return puzzle
