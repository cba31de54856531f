-- lab.read: clean files, files as people save them, and damaged ones.
local lab = require "searchlab"
local lu = require "luaunit"
local support = require "support"

local spec = {}

local function read(reader, text) return lab.read[reader](support.folder { input = text } .. "/input") end

local function fails(reader, text, line, message)
  lu.assertErrorMsgContains(("/input:%d: %s"):format(line, message), read, reader, text)
end

local function as_people_save(text)
  return {
    (text:gsub("\n", "\r\n")),
    (text:gsub("\n", "\r")),
    "\239\187\191" .. text,
    (text:gsub("\n", "  \n\n")),
    (text:gsub("\n$", "")),
    (text:gsub(" ", "\t")),
    (text:gsub("(%d) ", "%1;")),
    text:lower(),
    "My own instance\n" .. text,
  }
end

local TRIANGLE =
  "TYPE : TSP\nDIMENSION : 3\nEDGE_WEIGHT_TYPE : EUC_2D\nNODE_COORD_SECTION\n1 0 0\n2 3 4\n3 3e0 -1.2\nEOF\n"

function spec.test_tsplib_as_people_save_it()
  for _, text in ipairs(as_people_save(TRIANGLE)) do
    local map = read("tsplib", text)
    lu.assertEquals({ map.dimension, map.distance(1, 2), map.distance(2, 3), map.symmetric }, { 3, 5, 5, true })
  end
end

function spec.test_every_way_to_list_weights()
  local LISTS = {
    FULL_MATRIX = "9 1 2 3 1 9 4 5 2 4 9 6 3 5 6 9",
    UPPER_ROW = "1 2 3 4 5 6",
    LOWER_ROW = "1 2 4 3 5 6",
    UPPER_DIAG_ROW = "0 1 2 3 0 4 5 0 6 0",
    LOWER_DIAG_ROW = "0 1 0 2 4 0 3 5 6 0",
    UPPER_COL = "1 2 4 3 5 6",
    LOWER_COL = "1 2 3 4 5 6",
    UPPER_DIAG_COL = "0 1 0 2 4 0 3 5 6 0",
    LOWER_DIAG_COL = "0 1 2 3 0 4 5 0 6 0",
  }
  for format, list in pairs(LISTS) do
    local text = "DIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: %s\nEDGE_WEIGHT_SECTION\n%s"
    local expected = { { 0, 1, 2, 3 }, { 1, 0, 4, 5 }, { 2, 4, 0, 6 }, { 3, 5, 6, 0 } }
    lu.assertEquals(read("tsplib", text:format(format, list)).weights, expected)
  end
end

function spec.test_every_tsplib_file()
  local folder = support.data "tsplib"
  for name in support.shell("ls *tsp", folder).out:gmatch "%S+" do
    local map = lab.read.tsplib(folder .. "/" .. name)
    lu.assertEquals(
      { map.dimension, map.symmetric },
      { name:match "%d+" + (name:find "ftv" and 1 or 0), not name:find "atsp" }
    )
  end
  -- The manual's own check of its distances: the length of the tour 1, 2, ..., n.
  local map = lab.read.tsplib(folder .. "/pcb442.tsp")
  local length = map.distance(442, 1)
  for city = 2, 442 do
    length = length + map.distance(city - 1, city)
  end
  lu.assertEquals(length, 221440)
end

function spec.test_rounding_up() lu.assertEquals(read("tsplib", (TRIANGLE:gsub("EUC", "CEIL"))).distance(2, 3), 6) end

function spec.test_damaged_tsplib()
  local function changed(from, to) return (TRIANGLE:gsub(from, to)) end
  fails("tsplib", changed("TSP", "CVRP"), 1, 'TYPE "CVRP" is not supported')
  fails("tsplib", changed("EUC_2D", "XRAY1"), 3, 'EDGE_WEIGHT_TYPE "XRAY1" is not supported')
  fails(
    "tsplib",
    changed("EOF", "FIXED_EDGES_SECTION"),
    8,
    '"FIXED_EDGES_SECTION" is not a keyword that is supported'
  )
  fails("tsplib", changed(": 3", ": 900000"), 7, "the section ends after 3 of its 900000 cities")
  fails("tsplib", changed(": 3", ": 1e12"), 2, "DIMENSION must be from 1 to 1,000,000")
  fails("tsplib", changed("2 3 4", "2 3 four"), 6, '"four" is not a number')
  fails("tsplib", changed("2 3 4", "2 3,5 4"), 6, "expected three numbers")
  fails("tsplib", changed("2 3 4", "1 3 4"), 6, "city 1 comes twice")
  fails("tsplib", changed("2 3 4", "4 3 4"), 6, "there is no city 4")
  fails("tsplib", changed("NODE.*", ""), 3, "the file ends with no NODE_COORD_SECTION")
  fails("tsplib", "", 1, "there are no TSPLIB keywords")
  fails("tsplib", "DIMENSION: 3\nTOUR_SECTION\n1 3\n-1", 4, "the tour leaves out city 2")
  local huge = "DIMENSION: 1000000\nEDGE_WEIGHT_FORMAT: FULL_MATRIX\nEDGE_WEIGHT_SECTION\n1 2"
  fails("tsplib", huge, 4, "the section ends after 2 of its 1000000000000 weights")
  lu.assertErrorMsgContains("is not plain text", read, "tsplib", "\255\254T\0Y\0")
  lu.assertErrorMsgContains("cannot open nowhere.tsp", lab.read.tsplib, "nowhere.tsp")
end

function spec.test_knapsack()
  local expected = { capacity = 10, items = { { profit = 5, weight = 4 }, { profit = 1.5, weight = 6 } } }
  for _, text in ipairs(as_people_save "2 10\n5 4\n1.5 6\n1 0\n") do
    lu.assertEquals(read("knapsack", text), expected)
  end
  fails("knapsack", "3 10\n5 4\n", 2, "the file ends after 1 of its 3 items")
  fails("knapsack", "1 10\n5 4\n6 7", 3, "there is more after the 1 items")
  fails("knapsack", "1 10\n5 -4\n", 2, "neither of a profit and a weight may be negative")
end

return spec
