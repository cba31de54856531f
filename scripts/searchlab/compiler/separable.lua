-- Proves, from its bytecode, that a function of a state takes the cells of an array one by one. It is a sum:
--
--   local sum = ...                     from constants
--   for i, v in ipairs(s.cells) do      or a numeric loop that reads s.cells[i]
--     sum = sum + ...                   from i, v and constants, under any conditions on those
--   end
--   return sum
--
-- or a map, which has `s.cells[i] = ...` in place of the sum and returns nothing, or the state.
--
-- Whatever it is not sure of, it answers no.
local bytecode = require "searchlab.compiler.bytecode"

---For each instruction that may occur, the operands that are registers it reads; and = if it sets register A.
local OPERANDS = {}
for usage, names in pairs {
  ["="] = "LOADI LOADF LOADK LOADFALSE LFALSESKIP LOADTRUE GETUPVAL GETTABUP CALL",
  ["=b"] = "MOVE GETI GETFIELD UNM BNOT NOT LEN TESTSET "
    .. "ADDI ADDK SUBK MULK MODK POWK DIVK IDIVK BANDK BORK BXORK SHRI SHLI",
  ["=bc"] = "GETTABLE ADD SUB MUL MOD POW DIV IDIV BAND BOR BXOR SHL SHR",
  ["a"] = "TEST EQK EQI LTI LEI GTI GEI",
  ["ab"] = "EQ LT LE",
  [""] = "JMP MMBIN MMBINI MMBINK",
} do
  for name in names:gmatch "%S+" do
    OPERANDS[name] = usage
  end
end

local ADDITIONS = { ADD = true, SUB = true, ADDI = true, ADDK = true, SUBK = true }

---@class searchlab.Proof
---@field code searchlab.Instruction[]
---@field proto searchlab.Proto
---@field parts table<integer, searchlab.Part|false> the registers that hold some of the state; false for the goal
---@field loop integer the instruction that begins it
---@field last integer the last of its body
---@field sum integer? its register; nil in a map
---@field counter integer likewise
---@field array searchlab.Part?

---@param part searchlab.Part|false|nil
---@return boolean
local function is_fixed_array(part)
  return part and part.item and part.first_key == 1 and not part.item.may_be_nil or false
end

---Whether the instruction at `pc` fetches the table of an assignment, which nothing can reach but through it.
---@param proof searchlab.Proof
---@param pc integer
---@return boolean
local function begins_assignment(proof, pc)
  local code, ending = proof.code, pc + 1
  while ending <= proof.last and not (code[ending].op == "SETTABLE" and code[ending].a == code[pc].a) do
    ending = ending + 1
  end
  for earlier = proof.loop + 1, pc do
    local target = code[earlier].target
    if target and target > pc and target <= ending then return false end
  end
  return ending <= proof.last and not proof.sum
end

---@param proof searchlab.Proof
---@param i searchlab.Instruction
---@return boolean
local function sets_the_cell(proof, i)
  local part = proof.parts[i.a]
  if proof.sum or not is_fixed_array(part) or i.b ~= proof.counter or not i.k and proof.parts[i.c] ~= nil then
    return false
  end
  proof.array = proof.array or part --[[@as searchlab.Part]]
  if i.a > proof.counter then proof.parts[i.a] = nil end
  return part == proof.array
end

---An instruction that reads the state in register B.
---@param proof searchlab.Proof
---@param i searchlab.Instruction
---@param pc integer
---@return boolean
local function follow_state(proof, i, pc)
  local part = proof.parts[i.b]
  local inner = part and (i.op == "MOVE" and part or i.op == "GETFIELD" and part.fields[proof.proto.constants[i.c]])
  proof.parts[i.a] = inner or nil
  if inner then -- within the loop it must be used up at once, so that no branch can mix it with something else
    local following = proof.code[pc + 1]
    local is_used_up = following.b == i.a and following.a == i.a and not proof.proto.is_target[pc + 1]
    return inner.fields ~= nil
      and inner.slot_size == 0
      and (pc < proof.loop or is_used_up or begins_assignment(proof, pc))
  end
  if i.op == "LEN" or not is_fixed_array(part) then return i.op == "LEN" and is_fixed_array(part) end
  proof.array = proof.array or part --[[@as searchlab.Part]]
  return i.op == "GETTABLE" and pc > proof.loop and i.c == proof.counter and part == proof.array
end

---@param proof searchlab.Proof
---@param pc integer
---@return boolean
local function is_harmless(proof, pc)
  local i, is_in_loop = proof.code[pc], pc > proof.loop
  if i.op == "SETTABLE" then return is_in_loop and sets_the_cell(proof, i) end
  local usage = OPERANDS[i.op]
  if not usage or i.target and not (is_in_loop and i.target > pc and i.target <= proof.last + 1) then
    return false
  end
  local adds_a_term = is_in_loop and ADDITIONS[i.op] and i.a == proof.sum and i.b == proof.sum
  if is_in_loop and usage:find "=" and i.a <= proof.counter and not adds_a_term then return false end
  if i.op == "CALL" then
    for register in pairs(proof.parts) do
      if register >= i.a then return false end
    end
    return is_in_loop
  end

  for operand in usage:gmatch "%a" do
    local register = i[operand]
    if is_in_loop and register == proof.sum and not (adds_a_term and operand == "b") then return false end
    if proof.parts[register] ~= nil then
      return operand == "b" and usage:find "=" ~= nil and follow_state(proof, i, pc)
    end
  end
  if usage:find "=" then proof.parts[i.a] = nil end
  return true
end

---@param f function
---@param state searchlab.Part
---@param unit searchlab.Unit in which it has been translated
---@param kind "sum"|"map"
---@return searchlab.Part? array
return function(f, state, unit, kind)
  local frame = unit:frame_of(f)
  if not frame or unit.is_unruly or unit.program.refusals[1] then return nil end
  local proto, loop = bytecode.read(f), 1
  local code = proto.code
  while code[loop] and not code[loop].op:find "FORPREP" do
    loop = loop + 1
  end
  if not code[loop] or not state.fields or state.slot_size > 0 then return nil end

  local is_generic = code[loop].op == "TFORPREP"
  local last = code[loop].target - (is_generic and 1 or 2)
  local ending = code[last + (is_generic and 4 or 2)] -- a generic loop ends with a CLOSE
  local returns_one = ending.op == "RETURN1" or ending.op == "RETURN" and ending.b == 2
  local returns_nothing = ending.op == "RETURN0" or ending.op == "RETURN" and ending.b == 1
  if kind == "sum" and not (returns_one and ending.a < code[loop].a) then return nil end
  if kind == "map" and not (returns_nothing or returns_one and ending.a == 0) then return nil end
  local parts = { [0] = state }
  if proto.parameters > 1 then parts[1] = false end
  local counter = code[loop].a + (is_generic and 4 or 3)
  local proof = { proto = proto, code = code, parts = parts, loop = loop, last = last, counter = counter }
  proof.sum = kind == "sum" and ending.a or nil

  for pc = 1, last do
    if is_generic and pc == loop - 1 then
      proof.array, parts[code[pc].a + 1] = parts[code[pc].a + 1] or nil, nil
      if not (code[pc].op == "CALL" and frame:site(pc).callee == ipairs and is_fixed_array(proof.array)) then
        return nil
      end
    elseif pc ~= loop and not is_harmless(proof, pc) then
      return nil
    end
  end
  return (kind == "sum" or returns_nothing or parts[0] == state) and proof.array or nil
end
