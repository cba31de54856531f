-- An optimization: share some parcels between two vans as evenly as can be. Change it into your own.
local lab = require "searchlab"

local WEIGHTS = { 31, 47, 12, 88, 53, 26, 74, 19, 65, 38, 92, 41 }

---@param x integer[] x[i] is 1 if parcel i goes in the second van
---@return integer[]
local function loads(x)
  local vans = { 0, 0 }
  for parcel, bit in ipairs(x) do
    vans[bit + 1] = vans[bit + 1] + WEIGHTS[parcel]
  end
  return vans
end

return lab.optimization {
  -- What a candidate is. There are also lab.integers, lab.reals and lab.permutation.
  genome = lab.bits(#WEIGHTS),

  -- How good one is.
  minimize = true,
  fitness = function(x)
    local vans = loads(x)
    return math.abs(vans[1] - vans[2])
  end,

  -- Optional: the fitness at which to stop, and a candidate as text.
  target = 0,
  show = function(x) return ("%s: %d kg and %d kg"):format(table.concat(x), table.unpack(loads(x))) end,
}
