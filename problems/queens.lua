-- N queens: place them on an n by n board so that no two attack each other.
--
-- x[row] is the column of that row's queen. In a permutation no two share a column, so only the diagonals are left.
local lab = require "searchlab"

local p = lab.params { n = 8 }

---@param row integer
---@param column integer
---@param other_row integer
---@param other_column integer
---@return integer # 1 if the two squares are on a diagonal
local function attack(row, column, other_row, other_column)
  return math.abs(row - other_row) == math.abs(column - other_column) and 1 or 0
end

return lab.optimization {
  genome = lab.permutation(p.n),
  minimize = true,
  target = 0,

  -- The pairs that attack each other.
  fitness = function(x)
    local pairs_found, rising, falling = 0, {}, {}
    for diagonal = 1, 2 * #x do
      rising[diagonal], falling[diagonal] = 0, 0
    end
    for row, column in ipairs(x) do
      local up, down = row + column, row - column + #x
      pairs_found = pairs_found + rising[up] + falling[down]
      rising[up], falling[down] = rising[up] + 1, falling[down] + 1
    end
    return pairs_found
  end,

  -- When two queens trade columns, only their attacks on the others change.
  neighbor = {
    move = "swap",
    delta = function(x, a, b)
      local change = 0
      for row = 1, #x do
        local gained = attack(a, x[b], row, x[row]) + attack(b, x[a], row, x[row])
        local lost = attack(a, x[a], row, x[row]) + attack(b, x[b], row, x[row])
        if row ~= a and row ~= b then change = change + gained - lost end
      end
      return change
    end,
  },

  show = function(x)
    if #x > 40 then return table.concat(x, " ") end
    local rows = {}
    for row, column in ipairs(x) do
      rows[row] = (". "):rep(column - 1) .. "Q" .. (" ."):rep(#x - column)
    end
    return table.concat(rows, "\n")
  end,

  -- A line joins queens that attack each other.
  draw = function(x)
    local points, lines, rising, falling = {}, {}, {}, {}
    for row, column in ipairs(x) do
      points[row] = { column, row, color = "#0072b2" }
      for _, other in pairs { rising[row + column], falling[row - column] } do
        table.insert(lines, { { x[other], other }, { column, row }, color = "#d55e00" })
      end
      rising[row + column], falling[row - column] = row, row
    end
    local middle = (#x + 1) / 2
    return {
      cells = { { middle, middle, width = #x, height = #x, color = "#e4e4e4" } },
      lines = lines,
      points = points,
    }
  end,

  defaults = { algorithm = "hill_climbing", max_evaluations = 10000 * p.n },
}
