-- OneMax: as many ones as possible. It is the place to watch what each part of a genetic algorithm does.
local lab = require "searchlab"

local p = lab.params { bits = 100 }

return lab.optimization {
  genome = lab.bits(p.bits),
  maximize = true,
  target = p.bits,

  fitness = function(x)
    local ones = 0
    for _, bit in ipairs(x) do
      ones = ones + bit
    end
    return ones
  end,

  show = function(x) return table.concat(x) end,

  draw = function(x)
    local bits, width, rows = table.concat(x), math.ceil(math.sqrt(#x)), {}
    for first = 1, #bits, width do
      table.insert(rows, bits:sub(first, first + width - 1))
    end
    return { rows = rows, colors = { ["0"] = "#e4e4e4", ["1"] = "#0072b2" } }
  end,
}
