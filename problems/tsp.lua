-- The travelling salesman: the shortest round trip through every city, from a TSPLIB file or scattered at random.
--
-- A genome is the order of the cities. The genetic algorithm is memetic here: a local search polishes every child.
local lab = require "searchlab"

local p = lab.params { file = "", cities = 50 }

if p.cities < 1 then error "it takes at least 1 city" end

local CANDIDATES = 8 -- a good tour nearly always goes on to one of a city's nearest few

---@param count integer
---@return table # as lab.read.tsplib would give
local function scatter(count)
  local x, y, dice = {}, {}, 1
  for city = 1, count do
    dice = dice * 48271 % 2147483647
    x[city], y[city] = dice % 1000, dice // 1000 % 1000
  end
  local function distance(a, b) return math.floor(math.sqrt((x[a] - x[b]) ^ 2 + (y[a] - y[b]) ^ 2) + 0.5) end
  return { dimension = count, symmetric = true, distance = distance, x = x, y = y }
end

local map = p.file == "" and scatter(p.cities) or lab.read.tsplib(p.file)
local distance = map.distance or error(p.file .. " holds a tour, not the distances between cities")
local n = map.dimension

-- Each city's nearest others. Two cities are at least as far apart as their distances from city 1 differ, so in the
-- order of those it is enough to look a little way to each side. That need not hold for distances that are just listed.
local near, order, from_first = {}, {}, {}
for city = 1, n do
  order[city], from_first[city] = city, map.weights and 0 or distance(1, city)
end
table.sort(
  order,
  function(a, b) return from_first[a] < from_first[b] or from_first[a] == from_first[b] and a < b end
)
for rank, city in ipairs(order) do
  local list, reach = {}, math.huge
  for way = -1, 1, 2 do
    for other_rank = rank + way, way > 0 and n or 1, way do
      local other = order[other_rank]
      if math.abs(from_first[other] - from_first[city]) > reach then break end
      local gap, place = distance(city, other), #list + 1
      if gap < reach then
        while place > 1 and gap < distance(city, list[place - 1]) do
          place = place - 1
        end
        table.insert(list, place, other)
        list[CANDIDATES + 1] = nil
        reach = list[CANDIDATES] and distance(city, list[CANDIDATES]) or reach
      end
    end
  end
  near[city] = list
end

---Changes the tour until no move below shortens it. A city is looked at again only once a road of its own has changed.
---@param tour integer[]
local function polish(tour)
  local place, is_waiting, waiting, count = {}, {}, {}, n
  for at = 1, n do
    place[at], is_waiting[at], waiting[at] = 0, true, tour[at]
  end
  for at = 1, n do
    place[tour[at]] = at
  end

  local function wrap(at) return at > n and at - n or at < 1 and at + n or at end
  local function beside(city, way) return tour[wrap(place[city] + way)] end
  local function steps(from, to, way) return wrap((place[to] - place[from]) * way) end

  ---Turns the stretch of `length` cities from `first` on back to front.
  local function reverse(first, length, way)
    local left, right = place[first], wrap(place[first] + (length - 1) * way)
    for _ = 1, length // 2 do
      local one, other = tour[left], tour[right]
      tour[left], tour[right], place[one], place[other] = other, one, right, left
      left, right = wrap(left + way), wrap(right - way)
    end
  end

  ---Looks for a shorter tour that goes from a to b, and returns the other cities whose roads that changes.
  local function reroute(a, way)
    local after_a = beside(a, way)
    for _, b in ipairs(near[a]) do
      local gain = distance(a, after_a) - distance(a, b)
      if gain <= 0 then return end

      -- 2-opt: the stretch from after a up to b is driven the other way.
      local before_b, after_b = beside(b, -way), beside(b, way)
      if map.symmetric and gain + distance(b, after_b) > distance(after_a, after_b) + 1e-9 then
        reverse(after_a, steps(a, b, way), way)
        return { after_a, b, after_b }
      end

      -- Or-opt: that stretch, short of b, trades places with the one from b to just before some c.
      for _, c in ipairs(near[before_b]) do
        local further_gain = gain + distance(before_b, b) - distance(before_b, c)
        if further_gain <= 0 then break end
        local before_c, first, both = beside(c, -way), steps(after_a, b, way), steps(a, c, way) - 1
        if both > first and further_gain + distance(before_c, c) > distance(before_c, after_a) + 1e-9 then
          reverse(after_a, both, way)
          reverse(before_c, both - first, way)
          reverse(before_b, first, way)
          return { after_a, before_b, b, before_c, c }
        end
      end
    end
  end

  while count > 0 do
    local city, changed = waiting[count], nil
    for way = 1, map.symmetric and -1 or 1, -2 do
      changed = changed or reroute(city, way)
    end
    if not changed then
      is_waiting[city], count = false, count - 1
    else
      for _, other in ipairs(changed) do
        if not is_waiting[other] then
          is_waiting[other], waiting[count + 1], count = true, other, count + 1
        end
      end
    end
  end
end

---Makes one round trip of several, each time joining the shortest to another where that costs least.
---@param after integer[] the city that follows each
local function join_loops(after)
  while true do
    local loop_of, shortest, least_size = {}, 1, math.huge
    for first = 1, n do
      local city, size = first, 0
      while not loop_of[city] do
        loop_of[city], city, size = first, after[city], size + 1
      end
      if size > 0 and size < least_size then
        shortest, least_size = first, size
      end
    end
    if least_size == n then return end

    local least_cost, one, other = math.huge, 0, 0
    local a = shortest
    for _ = 1, least_size do
      local after_a = after[a]
      local saved = distance(a, after_a)
      for b = 1, n do
        local after_b = after[b]
        local cost = distance(a, after_b) + distance(b, after_a) - distance(b, after_b) - saved
        if cost < least_cost and loop_of[b] ~= shortest then
          least_cost, one, other = cost, a, b
        end
      end
      a = after_a
    end
    after[one], after[other] = after[other], after[one]
  end
end

---Nagata's edge assembly, for one-way roads: the tour takes over a few of its mate's, and then is mended.
---@param tour integer[]
---@param mate integer[]
---@return integer[]
local function assemble(tour, mate)
  local after, mate_before, differing = {}, {}, {}
  for at = 1, n do
    after[tour[at]], mate_before[mate[at % n + 1]] = tour[at % n + 1], mate[at]
  end
  for city = 1, n do
    if mate_before[after[city]] ~= city then table.insert(differing, city) end
  end
  if #differing == 0 then return tour end

  -- Each road that is taken over cuts another city off, which gets the mate's road in its turn, until the ring closes.
  local first = differing[math.random(#differing)]
  local cut_off = after[first]
  repeat
    local city = mate_before[cut_off]
    after[city], cut_off = cut_off, after[city]
  until city == first
  join_loops(after)

  for at = 2, n do
    tour[at] = after[tour[at - 1]]
  end
  return tour
end

---What it costs to drive the cities from position i to position j the other way.
---@param tour integer[]
---@param i integer
---@param j integer
---@return number
local function inversion_delta(tour, i, j)
  if j - i + 1 == n then return 0 end
  local before, after = tour[i > 1 and i - 1 or n], tour[j < n and j + 1 or 1]
  return distance(before, tour[j]) + distance(tour[i], after) - distance(before, tour[i]) - distance(tour[j], after)
end

---North is up. A file of places on the globe gives the latitude first.
---@param tour integer[]
---@return searchlab.Picture
local function draw(tour)
  local is_on_the_globe = map.edge_weight_type == "GEO" -- where the latitude comes first
  local east, north = is_on_the_globe and map.y or map.x or {}, is_on_the_globe and map.x or map.y or {}
  local line, cities = { color = "#0072b2" }, {}
  for at, city in ipairs(tour) do
    line[at], cities[at] = { east[city], -north[city] }, { east[city], -north[city], color = "#444444" }
  end
  line[n + 1] = line[1]
  return { lines = { line }, points = cities }
end

return lab.optimization {
  genome = lab.permutation(n),
  minimize = true,

  fitness = function(tour)
    local length = distance(tour[n], tour[1])
    for at = 2, n do
      length = length + distance(tour[at - 1], tour[at])
    end
    return length
  end,

  improve = polish,
  neighbor = map.symmetric and { move = "inversion", delta = inversion_delta } or "shift",
  show = function(tour) return table.concat(tour, " ") end,
  draw = map.x and draw or nil,

  -- Everyone breeds, and a child can replace only its own parent, so no one tour takes over too soon.
  defaults = {
    population = math.max(20, math.min(map.symmetric and 100 or 350, 4 * n, 40000 // n)),
    generations = map.symmetric and 300 or 30 + n // 3,
    selection = "everyone",
    crossover = map.symmetric and "order" or assemble,
    crossover_rate = 1,
    mutation_rate = map.symmetric and 0.1 or 0,
    competition = 1,
    elite = 0,
    patience = 20 + n // 5,
  },
}
