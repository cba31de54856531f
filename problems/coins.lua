-- Three coins: turn one over, exactly three times, to end with all tails. lab.solutions finds all seven ways.
local lab = require "searchlab"

local p = lab.params { start = "THT", goal = "TTT", turns = 3 }

---@param text string
---@return boolean[] # true for heads
local function coins(text)
  if not text:upper():find "^[HT]+$" or #text ~= #p.start then
    error "start and goal must be rows of H and T, of one length"
  end
  local is_heads = {}
  for face in text:upper():gmatch "." do
    table.insert(is_heads, face == "H")
  end
  return is_heads
end

-- The number of turns is part of the rules, so it is part of the state.
return lab.problem {
  start = { coins = coins(p.start), turns_left = p.turns },
  goal = { coins = coins(p.goal), turns_left = 0 },

  moves = function(s, add)
    if s.turns_left <= 0 then return end
    for coin in ipairs(s.coins) do
      add(coin)
    end
  end,

  apply = function(s, coin)
    s.coins[coin] = not s.coins[coin]
    s.turns_left = s.turns_left - 1
  end,

  label = function(_, coin) return "turn coin " .. coin end,

  show = function(s)
    local faces = {}
    for coin, is_heads in ipairs(s.coins) do
      faces[coin] = is_heads and "H" or "T"
    end
    return ("%s %d"):format(table.concat(faces), s.turns_left)
  end,

  draw = function(s)
    local points = {}
    for coin, is_heads in ipairs(s.coins) do
      points[coin] = { coin, 1, color = is_heads and "#e69f00" or "#0072b2", text = is_heads and "H" or "T" }
    end
    return { points = points, cells = { { #points + 1, 1, color = "white", text = tostring(s.turns_left) } } }
  end,
}
