-- The kinds of value that options have.
local ordered = require "searchlab.ordered"

---@class searchlab.OptionKind
---@field wanted string
---@field accept fun(value: any): any the value to use, or nil
---@field choices? table<string, any>
---@field is_numeric? boolean
---@field is_literal? boolean on the command line it may be true, false, a number, or numbers with commas
---@field is_lua_only? boolean so it is no flag

local kinds = {}

---@param wanted string
---@param test fun(value: any): boolean
---@return searchlab.OptionKind
function kinds.such_that(wanted, test)
  return {
    wanted = wanted,
    accept = function(value)
      if test(value) then return value end
    end,
  }
end

---@param wanted string
---@param test fun(value: number): boolean
---@param convert? fun(value: number): number?
---@return searchlab.OptionKind
function kinds.numeric(wanted, test, convert)
  return {
    wanted = wanted,
    is_numeric = true,
    accept = function(value) return type(value) == "number" and test(value) and (convert or tonumber)(value) or nil end,
  }
end

---@param choices table<string, any>
---@return searchlab.OptionKind
function kinds.one_of(choices)
  local kind = kinds.such_that(
    "one of " .. table.concat(ordered.keys(choices), ", "),
    function(value) return choices[value] end
  )
  kind.choices = choices
  return kind
end

---@param value number
---@return integer?
local function to_count(value) return value >= 2 ^ 63 and math.maxinteger or math.tointeger(value) end

kinds.COUNT = kinds.numeric("a whole number, 0 or more", function(n) return n >= 0 end, to_count)
kinds.POSITIVE_COUNT = kinds.numeric("a whole number, 1 or more", function(n) return n >= 1 end, to_count)
kinds.STATE = kinds.such_that("a state", function() return true end)

---@param wanted string
---@param accept fun(value: any): any
---@return searchlab.OptionKind
function kinds.literal(wanted, accept) return { wanted = wanted, accept = accept, is_literal = true } end

---@param type_name string
---@return fun(value: any): any
function kinds.of_type(type_name)
  return function(value)
    if type(value) == type_name then return value end
  end
end

return kinds
