-- An AND/OR reduction: pay an amount with the fewest coins, by splitting it in two. Change it into your own.
local lab = require "searchlab"

local p = lab.params { amount = 10 } -- amount=23 on the command line overrides this

local IS_COIN = { [1] = true, [3] = true, [4] = true }

return lab.reduction {
  -- A problem is any plain value: a number, a string, or tables of those.
  start = p.amount,

  -- True of a problem that is solved outright.
  primitive = function(amount) return IS_COIN[amount] end,

  -- Call `add` once for each way to split a problem, with its parts and a cost. One way will do (OR), but all of its
  -- parts must be solved (AND).
  reduce = function(amount, add)
    for part = 1, amount // 2 do
      add({ part, amount - part }, 1)
    end
  end,

  -- Optional: a problem as text.
  show = function(amount) return ("pay %d"):format(amount) end,
}
