-- Kalah: sow seeds round the board, and end with more in your store. The value is player 1's lead.
local lab = require "searchlab"

local p = lab.params { houses = 6, seeds = 4 }

if p.houses < 1 or p.seeds < 1 then error "it takes at least 1 house and 1 seed" end

-- The pits run anticlockwise: player 1's houses and store, then player 2's.
local HOUSES, PITS = p.houses, 2 * p.houses + 2
local STORES = { HOUSES + 1, PITS }

---@param player integer
---@param house integer
---@return integer
local function pit_of(player, house) return (player - 1) * (HOUSES + 1) + house end

---@param pits integer[]
---@param player integer
---@return integer
local function seeds_in_play(pits, player)
  local seeds = 0
  for house = 1, HOUSES do
    seeds = seeds + pits[pit_of(player, house)]
  end
  return seeds
end

---@param s { pits: integer[] }
---@return integer
local function lead(s) return s.pits[STORES[1]] - s.pits[STORES[2]] end

local start = { pits = {}, player = 1 }
for pit = 1, PITS do
  start.pits[pit] = pit % (HOUSES + 1) == 0 and 0 or p.seeds
end

return lab.game {
  start = start,
  player = function(s) return s.player end,

  moves = function(s, add)
    for house = HOUSES, 1, -1 do
      if s.pits[pit_of(s.player, house)] > 0 then add(house) end
    end
  end,

  apply = function(s, house)
    local pits, store, pit = s.pits, STORES[s.player], pit_of(s.player, house)
    local in_hand = pits[pit]
    pits[pit] = 0
    while in_hand > 0 do
      pit = pit % PITS + 1
      if pit ~= STORES[3 - s.player] then
        pits[pit], in_hand = pits[pit] + 1, in_hand - 1
      end
    end
    if pit == store then return end -- which earns another move

    -- A last seed in an empty house of one's own captures whatever lies opposite.
    local opposite = PITS - pit
    if pit < store and pit >= store - HOUSES and pits[pit] == 1 and pits[opposite] > 0 then
      pits[store] = pits[store] + 1 + pits[opposite]
      pits[pit], pits[opposite] = 0, 0
    end
    s.player = 3 - s.player
  end,

  -- When either side is empty, each player keeps the seeds on their own side.
  outcome = function(s)
    local first, second = seeds_in_play(s.pits, 1), seeds_in_play(s.pits, 2)
    if first == 0 or second == 0 then return lead(s) + first - second end
  end,

  heuristic = lead,

  show = function(s)
    local top, bottom = {}, {}
    for house = 1, HOUSES do
      top[HOUSES + 1 - house] = ("%2d"):format(s.pits[pit_of(2, house)])
      bottom[house] = ("%2d"):format(s.pits[pit_of(1, house)])
    end
    return ("[%2d] %s\n     %s [%2d]"):format(
      s.pits[STORES[2]],
      table.concat(top, " "),
      table.concat(bottom, " "),
      s.pits[STORES[1]]
    )
  end,

  draw = function(s)
    local cells = {}
    for player, color in ipairs { "#d55e00", "#0072b2" } do
      for house = 1, HOUSES + 1 do
        local x, text = player == 1 and house + 1 or HOUSES + 2 - house, tostring(s.pits[pit_of(player, house)])
        local is_store = house > HOUSES
        table.insert(
          cells,
          { x, is_store and 1.5 or 3 - player, height = is_store and 2 or 1, color = color, text = text }
        )
      end
    end
    return { cells = cells }
  end,
}
