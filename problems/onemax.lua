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
}
