-- A row of black tiles, white tiles and one gap. Get every black tile to the right of every white one.
--
-- A tile slides into the gap for 1, or jumps one or two others for that many plus 1.
local lab = require "searchlab"

local p = lab.params { start = "BBBWWWE" }

local start = {}
for tile in p.start:upper():gmatch "%S" do
  table.insert(start, tile)
end
if not table.concat(start):find "^[BW]*E[BW]*$" then
  error "start must be a row of B and W, with one E for the gap"
end

---@param s string[]
---@return integer
local function gap_of(s)
  local gap = 1
  while s[gap] ~= "E" do
    gap = gap + 1
  end
  return gap
end

---For each white tile, the black ones to its left.
---@param s string[]
---@return integer
local function pairs_out_of_order(s)
  local blacks, count = 0, 0
  for _, tile in ipairs(s) do
    if tile == "B" then blacks = blacks + 1 end
    if tile == "W" then count = count + blacks end
  end
  return count
end

return lab.problem {
  start = start,
  goal = function(s) return pairs_out_of_order(s) == 0 end,
  reversible = true,

  moves = function(s, add)
    local gap = gap_of(s)
    for from = math.max(gap - 3, 1), math.min(gap + 3, #s) do
      if from ~= gap then add(from, gap) end
    end
  end,

  apply = function(s, from, gap)
    s[gap], s[from] = s[from], "E"
  end,

  cost = function(_, from, gap) return math.abs(from - gap) end,

  heuristic = "jumps",
  heuristics = {
    -- Each such pair needs one of its tiles to jump the other, which costs at least 1.
    jumps = pairs_out_of_order,

    -- The book's. It overestimates: the search is shorter, but the path may not be the cheapest.
    textbook = function(s) return 3 * pairs_out_of_order(s) end,
  },

  label = function(s, from, gap) return ("%s from %d to %d"):format(s[from], from, gap) end,

  show = function(s) return table.concat(s) end,

  draw = function(s) return { rows = { table.concat(s) }, colors = { B = "#444444", W = "#e4e4e4" } } end,
}
