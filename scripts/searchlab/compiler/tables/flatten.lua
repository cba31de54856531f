-- Lua data as flat C arrays, with the code that reads them. These loops see every cell of a map, so they are lean.
local constants = require "searchlab.compiler.constants"
local operand = require "searchlab.compiler.operand"
local runtime = require "searchlab.runtime"
local types = require "searchlab.compiler.types"

local flatten = {}

local type, next, rawget, math_type = type, next, rawget, math.type

---Stands for nil in a list of values.
flatten.NIL = {}

---The value at a position, counted from 0 by a C expression.
---@alias searchlab.Column fun(position: string): searchlab.Operand

---@param numbers integer[]
---@return boolean
local function counts_from_zero(numbers)
  for position = 1, #numbers do
    if numbers[position] ~= position - 1 then return false end
  end
  return true
end

---@param program searchlab.Program
---@param values any[]
---@param family_of fun(tables: table[]): searchlab.Family
---@return table<any, searchlab.Variant> variants by value; by "integer" or "float" for numbers, whose keys would merge
---@return searchlab.Type
---@return searchlab.Family?
local function classify(program, values, family_of)
  local variants, tables, kinds = {}, {}, types.NOTHING
  for position = 1, #values do
    local value = values[position]
    local kind = type(value)
    local key = kind == "number" and math_type(value) or kind == "string" and kind or value
    if variants[key] == nil then
      local is_table = kind == "table" and not rawequal(value, flatten.NIL)
      variants[key] = kind == "table" and types.NIL
        or types.scalar_variant(value)
        or constants.variant(program, value)
      tables[#tables + 1] = is_table and value or nil
      if not is_table then kinds = types.join(kinds, variants[key].type) end
    end
  end
  local family = tables[1] and family_of(tables)
  for _, t in ipairs(tables) do
    variants[t] = family
  end
  return variants, family and types.join(kinds, family.type) or kinds, family
end

---@param kinds searchlab.Type
---@param tags string? each a C array, if it is needed
---@param integers string? or else they count from 0
---@param floats string?
---@return searchlab.Column
local function reader(kinds, tags, integers, floats)
  return function(position)
    local function at(array) return array and ("%s[%s]"):format(array, position) or nil end
    return { type = kinds, t = at(tags), f = at(floats), i = ("(int64_t)(%s)"):format(at(integers) or position) }
  end
end

---Arrays for the tags and payloads of `values`, each only if it is needed.
---@param program searchlab.Program
---@param values any[]
---@param family_of fun(tables: table[]): searchlab.Family
---@return searchlab.Column
function flatten.column(program, values, family_of)
  local variants, kinds, family = classify(program, values, family_of)
  local symbols, rows = program.shape.symbols, family and family.rows or {}
  local tags, integers, floats = #kinds > 1 and {}, kinds.i and {}, kinds.f and {}
  for position = 1, #values do
    local value = values[position]
    local basic = type(value)
    local kind = basic == "number" and math_type(value) or basic
    if tags then tags[position] = (variants[kind] or variants[value]).tag end
    if floats then floats[position] = kind == "float" and value or 0.0 end
    if integers then
      integers[position] = kind == "integer" and value
        or kind == "string" and symbols:pin(value)
        or rows[value]
        or 0
    end
  end

  local tag_array, float_array = tags and program:array(tags), floats and program:array(floats, "double")
  local integer_array = integers and not (family and counts_from_zero(integers)) and program:array(integers)
  return reader(kinds, tag_array or nil, integer_array or nil, float_array or nil)
end

---Writes the code that finds an integer key in a row.
---@alias searchlab.Lookup fun(w: searchlab.Writer, row: string, key: string): searchlab.Operand?

---@alias searchlab.MakeColumn fun(values: any[]): searchlab.Column

---What the runtime finds under the integer keys of some tables.
---@class searchlab.RowSurvey
---@field count integer
---@field first_key integer
---@field last_key integer
---@field tags integer a bit for the tag of each kind of value, where any string or object counts as a table
---@field least integer of the integers, and 0
---@field most integer

local FEW_CELLS = 64

---The column of a matrix of nothing but numbers and booleans, as maps are, which the runtime can make by itself.
---@param program searchlab.Program
---@param rows table[]
---@param survey searchlab.RowSurvey
---@param width integer
---@return searchlab.Column
local function plain_column(program, rows, survey, width)
  local kinds = survey.count < #rows * width and types.NIL.type or types.NOTHING
  for _, variant in ipairs { types.FALSE, types.TRUE, types.INTEGER, types.FLOAT } do
    if survey.tags >> variant.tag & 1 == 1 then kinds = types.join(kinds, variant.type) end
  end
  local function pass(is_needed, aspect, c_type, element)
    return is_needed
        and program:pass(runtime.pack_rows(rows, survey.first_key, width, aspect, element:packsize()), c_type)
      or nil
  end
  return reader(
    kinds,
    pass(#kinds > 1, "tag", "uint8_t", "B"),
    pass(kinds.i, "integer", program.integer_format(survey.least, survey.most)),
    pass(kinds.f, "float", "double", "n")
  )
end

---@param rows table[]
---@param survey searchlab.RowSurvey
---@return any[]
local function cells_of(rows, survey)
  local cells, count, NIL = {}, 0, flatten.NIL
  for _, row in ipairs(rows) do
    for key = survey.first_key, survey.last_key do
      local value = rawget(row, key)
      count = count + 1
      cells[count] = value == nil and NIL or value
    end
  end
  return cells
end

---@param program searchlab.Program
---@param rows table[]
---@param survey searchlab.RowSurvey
---@param make_column searchlab.MakeColumn
---@return searchlab.Lookup
local function matrix(program, rows, survey, make_column)
  local columns = survey.last_key - survey.first_key + 1
  local is_plain = survey.tags < 1 << types.TABLE_TAG and survey.count > FEW_CELLS
  local column = is_plain and plain_column(program, rows, survey, columns) or make_column(cells_of(rows, survey))
  local first, width = program:size(survey.first_key), program:size(columns)
  return function(w, row, key)
    local index = w:let("uint64_t", "%s - %s", key, first)
    local position = ("%s * %s + %s"):format(row, width, index)
    return w:branch(("LIKELY(%s < %s)"):format(index, width), function() return column(position) end)
  end
end

---@param program searchlab.Program
---@param rows table[]
---@param make_column searchlab.MakeColumn
---@return searchlab.Lookup
local function sorted_lists(program, rows, make_column)
  local keys, values, starts = {}, {}, { 0 }
  for number, row in ipairs(rows) do
    local own = {}
    for key in next, row do
      own[#own + 1] = math_type(key) == "integer" and key or nil
    end
    table.sort(own)
    for _, key in ipairs(own) do
      keys[#keys + 1], values[#keys + 1] = key, rawget(row, key)
    end
    starts[number + 1] = #keys
  end
  local column, key_array, start_array =
    make_column(values), program:array(keys, "int64_t"), program:array(starts, "int64_t")
  return function(w, row, key)
    local range = ("%s[%s], %s[%s + 1]"):format(start_array, row, start_array, row)
    local position = w:let("int64_t", "find_key(%s, %s, %s)", key_array, range, key)
    return w:branch(position .. " >= 0", function() return column(position) end)
  end
end

---The integer keys of `rows` as a matrix; or as sorted lists, where a matrix would be mostly empty.
---@param program searchlab.Program
---@param rows table[]
---@param make_column searchlab.MakeColumn
---@return searchlab.Lookup
function flatten.rows(program, rows, make_column)
  local survey = runtime.survey_rows(rows)
  local count, least, most = survey.count, survey.first_key, survey.last_key
  if count == 0 then
    return function() return operand.NIL end
  end
  local span = most - least >= 0 and most - least + 1.0 or math.huge
  if span * #rows > 8 * count + 1024 then return sorted_lists(program, rows, make_column) end
  return matrix(program, rows, survey, make_column)
end

return flatten
