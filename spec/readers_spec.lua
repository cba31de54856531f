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

function spec.test_moving_ai()
  local map = "type octile\nheight 2\nwidth 3\nmap\n.@T\nGSW\n"
  for _, text in ipairs(as_people_save(map)) do
    lu.assertEquals(read("movingai_map", text), { type = "octile", width = 3, height = 2, rows = { ".@T", "GSW" } })
  end
  fails("movingai_map", (map:gsub("GSW", "GS")), 6, "this row has 2 cells, but the width is 3")
  fails("movingai_map", (map:gsub("@", "x")), 5, '"X" in column 2 is no terrain')
  fails("movingai_map", (map:gsub("2", "99999")), 6, "the map ends after 2 of its 99999 rows")
  fails("movingai_map", map .. "...", 7, "there are more rows")
  fails("movingai_map", (map:gsub("map\n", "")), 4, "expected the height, the width and then the word map")

  local expected = { bucket = 0, map = "my map", start = { x = 1, y = 2 }, goal = { x = 3, y = 4 }, length = 2.5 }
  for _, text in ipairs(as_people_save "version 1.0\n0 my map 9 8 1 2 3 4 2.5\n") do
    lu.assertEquals(read("movingai_scenarios", text), { support.with(expected, { width = 9, height = 8 }) })
  end
  lu.assertEquals(read("movingai_scenarios", "0\tmy map\t1\t2\t3\t4\t2.5"), { expected })
  fails("movingai_scenarios", "version 1\n0 m 3 3 1 2 3 1 2", 2, "this query lies outside its map of 3 by 3")
  fails("movingai_scenarios", "version 1\n\n0 m 1 2 3 4 5", 3, "expected a bucket")
  fails("movingai_scenarios", "version 2", 1, "version '2' is not supported")
end

function spec.test_dimacs()
  local text = "c roads\np sp 3 2\na 1 2 7\nc more\na 3 1 0\n"
  for _, saved in ipairs(as_people_save(text)) do
    lu.assertEquals(
      read("dimacs", saved),
      { nodes = 3, { from = 1, to = 2, cost = 7 }, { from = 3, to = 1, cost = 0 } }
    )
  end
  fails("dimacs", (text:gsub("3 2", "99999999999 99999999999")), 5, "the file ends after 2 of its 99999999999 arcs")
  fails("dimacs", (text:gsub("3 2", "2 2")), 5, "there is no node 3")
  fails("dimacs", (text:gsub("7", "-7")), 3, "the cost -7 is negative")
  fails("dimacs", (text:gsub("sp", "max")), 2, "the problem type 'max' is not supported")
  fails("dimacs", "a 1 2 3", 1, "this arc comes before")
end

function spec.test_edges_as_spreadsheets_save_them()
  local expected =
    { { from = "Köln", to = "東京, JP", cost = 1.5 }, { from = 'the "Hub"', to = "7", cost = 1200 } }
  for _, text in ipairs {
    'Köln,"東京, JP",1.5\n"the ""Hub""",7,1200',
    'from,to,cost\r\n Köln , "東京, JP" , 1.5\r\n,,\r\n"the ""Hub""",7,"1,200"\r\n',
    '\239\187\191My roads;;\n\nVon;Nach;km\nKöln;東京, JP;1,5\n"the ""Hub""";7;1.200\n',
    'sep=;\nWeight;Target;Source;Note\n1.5;東京, JP;Köln;"two\nlines"\n1200;7;the "Hub";\n',
    'Köln\t東京, JP\t1,5\t\nthe "Hub"\t7\t1200\t\n',
    '# roads\nKöln "東京, JP" 1.5\n"the ""Hub""" 7  1.2e3\n',
  } do
    lu.assertEquals(read("edges", text), expected)
  end
  lu.assertEquals(read("edges", "from,to\nA,B"), { { from = "A", to = "B", cost = 1 } })
  lu.assertEquals(read("edges", "A,B"), read("edges", "A,B,1"))
  lu.assertEquals(read("estimates", "Town;h\nA;2,5\nB;inf"), { A = 2.5, B = math.huge })
end

function spec.test_damaged_sheets()
  fails("edges", "A,B,1\nB,C,far", 2, 'the cost "far" is not a number')
  fails("edges", "A,B,n/a\nB,C,1", 1, 'the cost "n/a" is not a number')
  fails("edges", "A,B,1\nB,C", 2, "the cost is missing")
  fails("edges", "A,B,1\nB,C,-2", 2, "the cost -2 is negative")
  fails("edges", "A,B,1\n,C,2", 2, "a name is missing")
  fails("edges", "A,B,1,5\nB,C,2", 1, "this row has 4 cells, not 3")
  fails("edges", 'A,B,1\n"B,C,2\n', 2, "a quote is not closed")
  fails("edges", "A;B;1.200", 1, '"1.200" may have decimals or thousands')
  fails("edges", "K\246ln,B,1", 1, "this is not UTF-8")
  fails("edges", "", 1, "there are no rows")
  fails("estimates", "A,1\nA,2", 2, '"A" has an estimate already')
end

function spec.test_which_column_is_which()
  for _, text in ipairs {
    "id,from,to,km\n9,1,2,5",
    "id,u,v,weight\n9,1,2,5",
    ",u,v,w\n0,1,2,5",
    "id,neighbor,km\n1,2,5",
    "cost,start,end\n5,1,2",
    "from,to,distance,cost\n1,2,66,5",
    "from,to,road,km\n1,2,A66,5",
    "note,u,v,km\n,1,2,5",
  } do
    lu.assertEquals({ text, read("edges", text) }, { text, { { from = "1", to = "2", cost = 5 } } })
  end
  for _, text in ipairs { "node,x,y,h\nA,1,2,3", "h,town\n3,A", ",town,km\n0,A,3", "id,km\nA,3" } do
    lu.assertEquals({ text, read("estimates", text) }, { text, { A = 3 } })
  end
  fails("edges", "from,to,road,km\nA,B,66,5", 1, 'both "road" and "km" have numbers; give one the heading cost')
  fails("edges", "from,to,km\nA,B,", 2, "the cost is missing")
  fails("estimates", "town,x,y\nA,1,2", 1, 'both "x" and "y" have numbers')
end

function spec.test_a_row_of_data_is_not_taken_for_a_header()
  for _, cell in ipairs { "N/A", "?", "#DIV/0!", "$3" } do
    fails("edges", "A,B," .. cell .. "\nC,D,2", 1, ('the cost "%s" is not a number'):format(cell))
  end
  fails("edges", "A,B\nC,D\nE,F,x", 3, "this row has 3 cells")
  lu.assertEquals(read("estimates", "A,∞\nB,Infinity\nC,2"), { A = math.huge, B = math.huge, C = 2 })
end

function spec.test_millions_in_groups()
  for _, mark in ipairs { " ", "'", "\u{A0}", "\u{202F}" } do
    lu.assertEquals(read("estimates", (("A;1_234_567,5"):gsub("_", mark))), { A = 1234567.5 })
  end
end

function spec.test_a_scenarios_numbers_do_not_shift()
  for _, text in ipairs { "version 1\n0;a.map;50;50;10;1;2;2;1,5", "0\ta.map\t10\t1\t2\t2\t1,5" } do
    local scenario = read("movingai_scenarios", text)[1]
    lu.assertEquals({ scenario.map, scenario.start, scenario.length }, { "a.map", { x = 10, y = 1 }, 1.5 })
  end
  fails("movingai_scenarios", "version 1\n0 a.map 50 50 10 1 2 2 1 5", 2, "expected 7 numbers after the map's name")
end

function spec.test_each_level_gets_its_own_title()
  for _, layout in ipairs {
    "LAuthor: x\nTitle: one\n\nLAuthor: y\nTitle: two\n",
    "Title: one\nLTitle: two\nL",
    "Title: all\n\nLTitle: one\nLTitle: two\n",
    "LComment:\nnice\nComment-End:\nTitle: one\n\n; two\nComment:\nhard\nComment-End:\nL",
  } do
    local levels = read("sokoban", (layout:gsub("L", "#####\n#@$.# ; easy\n#####\n")))
    lu.assertEquals({ layout, levels[1].title, levels[2].title }, { layout, "one", "two" })
    lu.assertEquals(levels[2].rows, { "#####", "#@$.#", "#####" })
  end
end

function spec.test_sokoban()
  local text =
    "; My levels\n\n; 1\n'First'\n\n#####\n#@$.#\n#####\n\n-#####\n##_*+#\n#-$-##\n#####\nTitle: Second\nAuthor: me\n"
  for _, saved in ipairs { text, (text:gsub("\n", "  \r\n")), "\239\187\191" .. text } do
    lu.assertEquals(read("sokoban", saved), {
      { title = "First", line = 6, rows = { "#####", "#@$.#", "#####" } },
      { title = "Second", line = 10, rows = { " #####", "## *+#", "# $ ##", "#####" } },
    })
  end
  fails("sokoban", (text:gsub("@", " ")), 6, "this level has 0 players")
  fails("sokoban", (text:gsub("%$%.", "$$")), 6, "this level has 2 boxes, but 0 goals")
  fails("sokoban", (text:gsub("%$%.#", "$. ")), 7, "the wall has a gap here")
  fails("sokoban", (text:gsub("@", "?")), 7, '"?" in column 2 is not part of a level')
  fails("sokoban", "nothing", 1, "there is no level")
end

return spec
