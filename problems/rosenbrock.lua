-- Rosenbrock's function: a narrow valley that bends on its way down to 0, where every x is 1 + `shift`.
local lab = require "searchlab"

local p = lab.params { dimensions = 10, shift = 0.0 }

if p.dimensions < 2 then error "the valley needs at least 2 dimensions" end

return lab.optimization {
  genome = lab.reals(p.dimensions, -5, 10),
  minimize = true,

  fitness = function(x)
    local sum = 0
    for i = 1, #x - 1 do
      local z, next_z = x[i] - p.shift, x[i + 1] - p.shift
      sum = sum + 100 * (next_z - z ^ 2) ^ 2 + (1 - z) ^ 2
    end
    return sum
  end,

  -- No gene can move far on its own here. Differential evolution moves them together, along the valley.
  defaults = { algorithm = "differential_evolution" },
}
