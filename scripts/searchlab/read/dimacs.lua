-- Graphs as the 9th DIMACS Challenge has them: `p sp NODES ARCS`, and then `a FROM TO COST` for each one-way arc.
local Text = require "searchlab.read.text"
local format = require "searchlab.format"

---@class searchlab.Edge
---@field from any
---@field to any
---@field cost number

---@class searchlab.Dimacs
---@field nodes integer they count from 1
---@field [integer] searchlab.Edge

---@param text searchlab.Text
---@param graph searchlab.Dimacs
---@param numbers number[]
---@return searchlab.Edge
local function read_arc(text, graph, numbers)
  if #numbers ~= 3 then text:fail("an arc has three numbers, from, to and cost, but this has %d", #numbers) end
  for index = 1, 2 do
    local node = math.tointeger(numbers[index])
    numbers[index] = node and node >= 1 and node <= graph.nodes and node
      or text:fail("there is no node %s; they count from 1 to %d", numbers[index], graph.nodes)
  end
  if numbers[3] < 0 then text:fail("the cost %s is negative", numbers[3]) end
  return { from = numbers[1], to = numbers[2], cost = numbers[3] }
end

---@param path string
---@return searchlab.Dimacs
return function(path)
  local text, graph, arcs = Text.open(path, "dimacs"), {}, nil
  for line in text.line, text do
    local letter, rest = line:lower():match "^(%a)%f[%A](.*)"
    if letter == "p" then
      local kind, after_kind = rest:match "^[%s,;]*(%a*)(.*)"
      if arcs then text:fail "there is a second p line" end
      if kind ~= "sp" then text:fail("the problem type '%s' is not supported; sp is", kind) end
      local sizes = text:numbers(after_kind)
      graph.nodes, arcs = math.tointeger(sizes[1] or -1), math.tointeger(sizes[2] or -1)
      if #sizes ~= 2 or (graph.nodes or -1) < 0 or (arcs or -1) < 0 then text:fail "expected p sp NODES ARCS" end
    elseif letter == "a" and (arcs or not rest:find "%a") then
      if not arcs then text:fail "this arc comes before the line p sp NODES ARCS" end
      if #graph == arcs then text:fail("there are more than the %d arcs that the p line promises", arcs) end
      graph[#graph + 1] = read_arc(text, graph, text:numbers(rest))
    elseif arcs and not line:find "^[cC]" then -- what comes before the p line is a title
      text:fail("expected a line that starts with a or c, not %s", format.briefly(line))
    end
  end
  if not arcs then text:fail "there is no line p sp NODES ARCS" end
  if #graph < arcs then text:fail("the file ends after %d of its %d arcs", #graph, arcs) end
  return graph
end
