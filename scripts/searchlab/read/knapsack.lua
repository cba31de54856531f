-- Knapsack instances as Pisinger's circulate: the number of items and the capacity, then each item's profit and weight,
-- and perhaps a line that marks the items of one best load.
local Text = require "searchlab.read.text"

---@class searchlab.Knapsack
---@field capacity number
---@field items { profit: number, weight: number }[]

---@param text searchlab.Text
---@param line string
---@param what string
---@return number
---@return number
local function two_numbers(text, line, what)
  local numbers = text:numbers(line)
  if #numbers ~= 2 then text:fail("expected two numbers, %s, but there are %d", what, #numbers) end
  if numbers[1] < 0 or numbers[2] < 0 then text:fail("neither of %s may be negative", what) end
  return numbers[1], numbers[2]
end

---@param path string
---@return searchlab.Knapsack
return function(path)
  local text = Text.open(path, "knapsack")
  local line = text:line()
  while line and not line:find "^[%d.+-]" do -- a title
    line = text:line()
  end
  local header = "the number of items and the capacity"
  local count, capacity = two_numbers(text, line or text:fail("the file ends before %s", header), header)
  if count < 1 or not math.tointeger(count) then text:fail("the number of items cannot be %s", count) end

  local items = {}
  while #items < count do
    line = text:line() or text:fail("the file ends after %d of its %d items", #items, count)
    local profit, weight = two_numbers(text, line, "a profit and a weight")
    items[#items + 1] = { profit = profit, weight = weight }
  end
  line = text:line()
  if line and not line:find "[^01%s,;]" and #text:numbers(line) == count then line = text:line() end
  if line then text:fail("there is more after the %d items that the first line promises", count) end
  return { capacity = capacity, items = items }
end
