-- lab.binary and lab.gray: bits as numbers in a range. The decoders are written so that they compile.
local errors = require "searchlab.errors"
local format = require "searchlab.format"

local coding = {}

local MOST_BITS = 53

---@param x any
---@return integer[]
local function bits_of(x)
  if type(x) ~= "string" then return x end
  local bits = {}
  for at = 1, #x do
    bits[at] = x:byte(at) - 48
  end
  return bits
end

---@param name string
---@param low any
---@param high any
---@param width any
local function check(name, low, high, width)
  if not (type(low) == "number" and type(high) == "number" and low < high and high - low < math.huge) then
    errors.raise("lab.%s(low, high) takes a range, not %s to %s", name, format.briefly(low), format.briefly(high))
  end
  if width ~= nil and not (math.type(width) == "integer" and width >= 1 and width <= MOST_BITS) then
    errors.raise("lab.%s takes from 1 to %d bits for each number, not %s", name, MOST_BITS, format.briefly(width))
  end
end

---@alias searchlab.Decoder fun(x: integer[]|string): any a number; or, given the bits for each, a list of them
---@alias searchlab.Encoder fun(value: number|number[], width?: integer): integer[]

---@param name "binary"|"gray"
---@return fun(low: number, high: number, width?: integer): searchlab.Decoder, searchlab.Encoder
local function code(name)
  -- Each binary digit of a Gray code is the digit before it, flipped where the bit is set.
  local carry = name == "gray" and 1 or 0
  return function(low, high, width)
    check(name, low, high, width)

    local function read(bits, first, count)
      local whole = 0
      for at = first, first + count - 1 do
        local bit = bits[at]
        if bit ~= 0 and bit ~= 1 then error(("lab.%s decodes 0s and 1s, not %s"):format(name, bit)) end
        whole = whole << 1 | (whole & carry ~ bit)
      end
      local share = whole / ((1 << count) - 1)
      return share == 1 and high + 0.0 or math.min(low + (high - low) * share, high + 0.0)
    end

    local function decode(x)
      local bits, numbers = bits_of(x), {}
      if not width then
        if #bits < 1 or #bits > MOST_BITS then
          error(("%d bits are not one number; give lab.%s the bits for each"):format(#bits, name))
        end
        return read(bits, 1, #bits)
      end
      if #bits % width ~= 0 then error(("%d bits do not divide into numbers of %d"):format(#bits, width)) end
      for index = 1, #bits // width do
        numbers[index] = read(bits, (index - 1) * width + 1, width)
      end
      return numbers
    end

    local function encode(value, count)
      local bits = {}
      count = count or width or errors.raise "to encode a number, give the bits to use too"
      check(name, low, high, count)
      for _, number in ipairs(type(value) == "table" and value or { value }) do
        if not (type(number) == "number" and number >= low and number <= high) then
          errors.raise("%s is not a number from %s to %s", format.briefly(number), low, high)
        end
        local most = (1 << count) - 1
        local whole = math.min(math.floor((number - low) / (high - low) * most + 0.5), most)
        for place = count - 1, 0, -1 do
          bits[#bits + 1] = (whole ~ (whole >> 1) * carry) >> place & 1
        end
      end
      return bits
    end

    return decode, encode
  end
end

coding.binary, coding.gray = code "binary", code "gray"

return coding
