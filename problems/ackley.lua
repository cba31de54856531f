-- Ackley's function: a rippled plain with one deep hole. Its bottom is 0, where every x is `shift`.
local lab = require "searchlab"

local p = lab.params { dimensions = 30, shift = 0.0 }

return lab.optimization {
  genome = lab.reals(p.dimensions, -32.768, 32.768),
  minimize = true,

  fitness = function(x)
    local squares, waves = 0, 0
    for i = 1, #x do
      local z = x[i] - p.shift
      squares = squares + z ^ 2
      waves = waves + math.cos(2 * math.pi * z)
    end
    local hole = 20 * (1 - math.exp(-0.2 * math.sqrt(squares / #x)))
    local ripples = math.exp(1) - math.exp(waves / #x)
    return hole + ripples
  end,
}
