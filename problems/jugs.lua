-- Water jugs: measure out an amount with jugs that have no marks. Written as operators, a condition and an action each.
local lab = require "searchlab"

local p = lab.params { sizes = { 3, 5 }, amount = 4 }

-- A state is the litres in each jug.
local empty, operators = {}, {}
for jug, size in ipairs(p.sizes) do
  if size < 1 then error "a jug must hold at least 1 litre" end
  empty[jug] = 0

  table.insert(operators, {
    name = ("fill jug %d"):format(jug),
    when = function(s) return s[jug] < size end,
    apply = function(s) s[jug] = size end,
  })

  table.insert(operators, {
    name = ("empty jug %d"):format(jug),
    when = function(s) return s[jug] > 0 end,
    apply = function(s) s[jug] = 0 end,
  })

  for other, other_size in ipairs(p.sizes) do
    if other ~= jug then
      table.insert(operators, {
        name = ("pour jug %d into %d"):format(jug, other),
        when = function(s) return s[jug] > 0 and s[other] < other_size end,
        apply = function(s)
          local litres = math.min(s[jug], other_size - s[other])
          s[jug], s[other] = s[jug] - litres, s[other] + litres
        end,
      })
    end
  end
end

return lab.problem {
  start = empty,
  operators = operators,

  goal = function(s)
    for _, litres in ipairs(s) do
      if litres == p.amount then return true end
    end
    return false
  end,

  show = function(s) return "(" .. table.concat(s, ", ") .. ")" end,

  -- Each jug is as tall as its size, and stands on y = 0.
  draw = function(s)
    local cells, width = {}, math.max(table.unpack(p.sizes)) / 2
    for jug, size in ipairs(p.sizes) do
      local x, litres = 1.25 * width * jug, s[jug]
      table.insert(cells, { x, -size / 2, width = width, height = size, color = "#e4e4e4" })
      if litres > 0 then
        table.insert(
          cells,
          { x, -litres / 2, width = width, height = litres, color = "#0072b2", text = tostring(litres) }
        )
      end
    end
    return { cells = cells }
  end,
}
