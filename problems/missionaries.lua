-- Missionaries and cannibals cross a river. Nowhere, on a bank or in the boat, may cannibals outnumber missionaries.
local lab = require "searchlab"

local p = lab.params { pairs = 3, boat = 2 }

if p.pairs < 1 or p.boat < 1 then error "it takes at least 1 pair, and a boat for 1" end

---@param missionaries integer
---@param cannibals integer
local function is_safe(missionaries, cannibals)
  return missionaries >= 0 and cannibals >= 0 and (missionaries == 0 or missionaries >= cannibals)
end

-- A state counts what is on the left bank: missionaries, cannibals and boats.
return lab.problem {
  start = { m = p.pairs, c = p.pairs, b = 1 },
  goal = { m = 0, c = 0, b = 0 },
  reversible = true,

  moves = function(_, add)
    for m = 0, p.boat do
      for c = 0, p.boat - m do
        if m + c > 0 and is_safe(m, c) then add(m, c) end
      end
    end
  end,

  apply = function(s, m, c)
    local sign = s.b == 1 and -1 or 1
    s.m, s.c, s.b = s.m + sign * m, s.c + sign * c, s.b + sign
  end,

  valid = function(s) return is_safe(s.m, s.c) and is_safe(p.pairs - s.m, p.pairs - s.c) end,

  heuristic = "crossings",
  heuristics = {
    -- Each round trip brings over one fewer than the boat holds, so this is the cost if nobody could be eaten.
    crossings = function(s)
      local waiting = s.m + s.c + (1 - s.b) -- someone must row the boat back
      if s.m + s.c == 0 then return 0 end
      return (1 - s.b) + 1 + 2 * math.ceil(math.max(waiting - p.boat, 0) / math.max(p.boat - 1, 1))
    end,

    -- The book's, for a boat of 3. It may overestimate.
    textbook = function(s) return s.m + s.c - 2 * s.b end,
  },

  label = function(s, m, c) return ("%dM %dC %s"):format(m, c, s.b == 1 and "over" or "back") end,

  show = function(s) return ("(%d, %d, %d)"):format(s.m, s.c, s.b) end,

  -- The missionaries are above the cannibals, and the boat lies by one bank of the river.
  draw = function(s)
    local river, points = p.pairs + 1.5, {}
    for person = 1, p.pairs do
      table.insert(points, { person <= s.m and person or person + p.pairs + 2, 1, color = "#0072b2", text = "M" })
      table.insert(points, { person <= s.c and person or person + p.pairs + 2, 2, color = "#d55e00", text = "C" })
    end
    return {
      points = points,
      cells = {
        { river, 1.5, width = 2, height = 3, color = "#56b4e9" },
        { river + 0.5 - s.b, 1.5, height = 0.6, color = "#444444" },
      },
    }
  end,
}
