-- Averages, intervals and tests that assume nothing of a distribution, since run times have heavy tails.
local statistics = {}

local CONFIDENCE, MOST_EXACT_PAIRS = 0.95, 50

---@param values number[]
---@return number? # nil if there are none
function statistics.mean(values)
  local sum = 0.0
  for _, value in ipairs(values) do
    sum = sum + value
  end
  return values[1] and sum / #values
end

---@param values number[]
---@param floor number? what smaller values count as
---@return number? # nil unless all are above 0
function statistics.geometric_mean(values, floor)
  local sum = 0
  for _, value in ipairs(values) do
    if not floor and value <= 0 then return nil end
    sum = sum + math.log(math.max(value, floor or value))
  end
  return values[1] and math.exp(sum / #values)
end

---@param values number[] which it sorts
---@return number?
function statistics.median(values)
  table.sort(values)
  local low, high = values[(#values + 1) // 2], values[#values // 2 + 1]
  return low and (low == high and low or low / 2 + high / 2)
end

---The narrowest pair of ranks that encloses the true median 95% of the time; for five values or fewer, the widest.
---@param count integer
---@return integer rank of the lower end; the upper is as far from the top
---@return number confidence
function statistics.median_interval(count)
  local log_chance = -count * math.log(2) -- that exactly `rank - 1` values lie below the median
  local rank, tail = 1, math.exp(log_chance)
  while true do
    log_chance = log_chance + math.log((count - rank + 1) / rank)
    local wider = tail + math.exp(log_chance)
    if 1 - 2 * wider < CONFIDENCE then return rank, 1 - 2 * tail end
    rank, tail = rank + 1, wider
  end
end

---The chance that a standard normal variable lies further than z from 0.
---@param z number 0 or more
---@return number
local function normal_tails(z)
  local density = math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
  local sum, term, fraction = 0, z, z
  for n = 1, z < 3 and 60 or 0 do
    sum, term = sum + term, term * z * z / (2 * n + 1)
  end
  if z < 3 then return 1 - 2 * density * sum end
  for n = 60, 1, -1 do
    fraction = z + n / fraction
  end
  return 2 * density / fraction
end

---The share of all the ways to sign the ranks in which those with one sign add up to `most` or less.
---@param ranks integer[]
---@param most integer
---@return number
local function exact_tail(ranks, most)
  local chances = { [0] = 1.0 }
  for _, rank in ipairs(ranks) do
    for sum = most, 0, -1 do
      chances[sum] = ((chances[sum] or 0) + (chances[sum - rank] or 0)) / 2
    end
  end
  local tail = 0
  for sum = 0, most do
    tail = tail + chances[sum]
  end
  return tail
end

---Wilcoxon's signed-rank test, two-sided. Equal sizes share their mean rank.
---@param differences number[] none of them 0
---@return number p
function statistics.signed_rank(differences)
  local sizes, count, doubled_rank, ranks = {}, #differences, {}, {}
  if count == 0 then return 1 end
  for index, difference in ipairs(differences) do
    sizes[index] = math.abs(difference)
  end
  table.sort(sizes)
  local first = 1
  for last, size in ipairs(sizes) do
    if sizes[last + 1] ~= size then
      doubled_rank[size], first = first + last, last + 1
    end
  end
  local above, total, squares = 0, count * (count + 1), 0.0
  for index, difference in ipairs(differences) do
    ranks[index] = doubled_rank[math.abs(difference)]
    above, squares = above + (difference > 0 and ranks[index] or 0), squares + ranks[index] ^ 2
  end
  if count <= MOST_EXACT_PAIRS then return math.min(2 * exact_tail(ranks, math.min(above, total - above)), 1) end
  return normal_tails(math.abs(above - total / 2) / math.sqrt(squares / 4))
end

---Holm's correction for making several tests.
---@param ps number[]
---@return number[]
function statistics.holm(ps)
  local order, adjusted, highest = {}, {}, 0
  for index in ipairs(ps) do
    order[index] = index
  end
  table.sort(order, function(a, b) return ps[a] < ps[b] end)
  for position, index in ipairs(order) do
    highest = math.max(highest, math.min(ps[index] * (#ps - position + 1), 1))
    adjusted[index] = highest
  end
  return adjusted
end

return statistics
