-- The distances of a TSPLIB instance, as its manual defines them. They are written so that they compile.
local distances = {}

local sqrt, floor, ceil, cos, acos, min = math.sqrt, math.floor, math.ceil, math.cos, math.acos, math.min

-- Up to this many cities, a table of all the distances is soon made, and is quicker than a formula.
local MOST_TABULATED = 200

local TSPLIB_PI, EARTH_RADIUS = 3.141592, 6378.388

---@param angles number[] as degrees.minutes
---@return number[]
local function radians(angles)
  local converted = {}
  for city, angle in ipairs(angles) do
    local degrees, minutes = math.modf(angle)
    converted[city] = TSPLIB_PI * (degrees + 5 * minutes / 3) / 180
  end
  return converted
end

-- `| 0` tells the compiler that a rounded distance is never too large for an integer.
---@type table<string, fun(x: number[], y: number[]): fun(from: integer, to: integer): integer>
distances.FORMULAS = {
  EUC_2D = function(x, y)
    return function(a, b) return floor(sqrt((x[a] - x[b]) ^ 2 + (y[a] - y[b]) ^ 2) + 0.5) | 0 end
  end,
  CEIL_2D = function(x, y)
    return function(a, b) return ceil(sqrt((x[a] - x[b]) ^ 2 + (y[a] - y[b]) ^ 2)) | 0 end
  end,
  ATT = function(x, y)
    return function(a, b) return ceil(sqrt(((x[a] - x[b]) ^ 2 + (y[a] - y[b]) ^ 2) / 10)) | 0 end
  end,
  GEO = function(x, y)
    local latitude, longitude = radians(x), radians(y)
    return function(a, b)
      if a == b then return 0 end
      local q1, q2 = cos(longitude[a] - longitude[b]), cos(latitude[a] - latitude[b])
      local q3 = cos(latitude[a] + latitude[b])
      return floor(EARTH_RADIUS * acos(min(((1 + q1) * q2 - (1 - q1) * q3) / 2, 1.0)) + 1) | 0
    end
  end,
}

---@param count integer
---@param formula function
---@return number[][]
local function tabulate(count, formula)
  local weights = {}
  for from = 1, count do
    weights[from] = {}
    for to = 1, count do
      weights[from][to] = formula(from, to)
    end
  end
  return weights
end

---@param weights number[][]
---@return boolean
local function is_symmetric(weights)
  for from = 1, #weights do
    for to = 1, from - 1 do
      if weights[from][to] ~= weights[to][from] then return false end
    end
  end
  return true
end

---@param file searchlab.Tsplib
---@return fun(from: integer, to: integer): number
---@return boolean is_symmetric
function distances.of(file)
  local weights = file.weights
  if not weights then
    local formula = distances.FORMULAS[file.edge_weight_type](file.x, file.y)
    if file.dimension > MOST_TABULATED then return formula, true end
    weights = tabulate(file.dimension, formula)
  end
  return function(from, to) return weights[from][to] end, is_symmetric(weights)
end

return distances
