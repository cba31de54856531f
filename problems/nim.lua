-- Nim: take any number of counters from one heap. Whoever takes the last one wins.
local lab = require "searchlab"

local p = lab.params { heaps = { 3, 4, 5 } }

local start = { heaps = p.heaps, player = 1 }
for _, size in ipairs(p.heaps) do
  if size < 0 then error "a heap cannot hold fewer than 0 counters" end
end

return lab.game {
  start = start,
  player = function(s) return s.player end,

  moves = function(s, add)
    for heap, size in ipairs(s.heaps) do
      for taken = size, 1, -1 do
        add(heap, taken)
      end
    end
  end,

  apply = function(s, heap, taken)
    s.heaps[heap] = s.heaps[heap] - taken
    s.player = 3 - s.player
  end,

  outcome = function(s)
    for _, size in ipairs(s.heaps) do
      if size > 0 then return nil end
    end
    return s.player == 1 and -1 or 1
  end,

  -- The order of the heaps makes no difference.
  canonical = function(s) table.sort(s.heaps) end,

  label = function(_, heap, taken) return ("%d from heap %d"):format(taken, heap) end,

  show = function(s) return table.concat(s.heaps, " ") end,

  -- A row for each heap. The counters that have been taken are grey.
  draw = function(s)
    local points = {}
    for heap, size in ipairs(s.heaps) do
      for counter = 1, math.max(size, p.heaps[heap] or 0) do
        table.insert(points, { counter, heap, color = counter <= size and "#0072b2" or "#e4e4e4" })
      end
    end
    return { points = points }
  end,
}
