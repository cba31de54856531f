-- The 0/1 knapsack: choose the items of most profit that fit within a weight. x[i] is 1 if item i is taken.
local lab = require "searchlab"

local p = lab.params { file = "" }

local PICNIC = {
  capacity = 30,
  items = {
    { profit = 24, weight = 12 },
    { profit = 13, weight = 7 },
    { profit = 23, weight = 11 },
    { profit = 15, weight = 8 },
    { profit = 16, weight = 9 },
    { profit = 9, weight = 4 },
    { profit = 3, weight = 2 },
  },
}

local instance = p.file == "" and PICNIC or lab.read.knapsack(p.file)
local items, capacity = instance.items, instance.capacity

local by_merit, merit = {}, {} -- the most profit for its weight first
for i, item in ipairs(items) do
  by_merit[i], merit[i] = i, item.weight > 0 and item.profit / item.weight or math.huge
end
table.sort(by_merit, function(a, b) return merit[a] > merit[b] or merit[a] == merit[b] and a < b end)

---@param x integer[]
---@return number profit
---@return number weight
local function totals(x)
  local profit, weight = 0, 0
  for i = 1, #x do
    profit, weight = profit + x[i] * items[i].profit, weight + x[i] * items[i].weight
  end
  return profit, weight
end

return lab.optimization {
  genome = lab.bits(#items),
  maximize = true,

  -- A load that is too heavy is worse than any that fits, and the worse the heavier: that leads back to those.
  fitness = function(x)
    local profit, weight = totals(x)
    return weight <= capacity and profit or capacity - weight
  end,

  -- Leaves out the poorest items until the load fits, and then takes the best that still do.
  improve = function(x)
    local _, weight = totals(x)
    for rank = #x, 1, -1 do
      local i = by_merit[rank]
      if weight > capacity and x[i] == 1 then
        x[i], weight = 0, weight - items[i].weight
      end
    end
    for _, i in ipairs(by_merit) do
      if x[i] == 0 and weight + items[i].weight <= capacity then
        x[i], weight = 1, weight + items[i].weight
      end
    end
  end,

  show = function(x)
    local taken = {}
    for i = 1, #x do
      if x[i] == 1 then table.insert(taken, i) end
    end
    local profit, weight = totals(x)
    return ("items %s: profit %s, weight %s of %s"):format(table.concat(taken, " "), profit, weight, capacity)
  end,

  -- The items lie along the sack, each as long as it is heavy, and with its profit on it.
  draw = function(x)
    local height, load = capacity / 4, 0
    local cells = { { capacity / 2, 0, width = capacity, height = 1.3 * height, color = "#e4e4e4" } }
    for i, item in ipairs(items) do
      if x[i] == 1 then
        load = load + item.weight
        local color = load > capacity and "#d55e00" or #cells % 2 == 0 and "#56b4e9" or "#0072b2"
        local text = tostring(item.profit)
        table.insert(
          cells,
          { load - item.weight / 2, 0, width = item.weight, height = height, color = color, text = text }
        )
      end
    end
    return { cells = cells }
  end,

  defaults = { selection = "everyone", competition = 1, elite = 0 },
}
