-- Rastrigin's function: a bowl that is covered in a lattice of pits. The deepest is 0, where every x is `shift`.
local lab = require "searchlab"

local p = lab.params { dimensions = 30, shift = 0.0 }

return lab.optimization {
  genome = lab.reals(p.dimensions, -5.12, 5.12),
  minimize = true,

  fitness = function(x)
    local sum = 0
    for i = 1, #x do
      local z = x[i] - p.shift
      sum = sum + z ^ 2 + 10 * (1 - math.cos(2 * math.pi * z))
    end
    return sum
  end,
}
