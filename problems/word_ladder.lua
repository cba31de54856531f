-- Lewis Carroll's word ladder: turn one word into another a letter at a time, with a word at every step.
--
-- `file` is a list of words, such as /usr/share/dict/words. Without one it knows a few of four letters.
local lab = require "searchlab"

local p = lab.params { from = "head", to = "tail", file = "" }

local FEW_WORDS = [[
  bail bald ball band bard bare beat bell belt bold bolt bond bore cage call came card care cart case cast coat cold
  colt cord core corn dare dead deal dear fail fall fell felt fold fond food fool foot ford fore form gold good hail
  hall hard head heal hear heat held hell herd hold hood lead load lord love mail meal meat mold mood pail pale pole
  poll pool read real road sage sail sale seal sell sold tail tale tall teal team tell told toll tool wall ward ware
  warm wart well wold wood wool word wore work worm]]

---@param word string
---@return string[]
local function letters_of(word)
  local letters = {}
  for letter in word:gmatch(utf8.charpattern) do
    table.insert(letters, letter)
  end
  return letters
end

local from, to = p.from:lower(), p.to:lower()
if not (from:find "^[^%s,;]+$" and to:find "^[^%s,;]+$") then error "from and to must each be one word" end
local length = #letters_of(from)
if #letters_of(to) ~= length then error(("'%s' and '%s' differ in length"):format(from, to)) end

local text = FEW_WORDS
if p.file ~= "" then
  local file <close> = assert(io.open(p.file, "rb"))
  text = (file:read "a" or error(p.file .. " is not a file of words")):gsub("^\239\187\191", "")
elseif length ~= 4 then
  error "only words of four letters are built in; give a list of others, as in file=/usr/share/dict/words"
end

-- Words that differ in one place are in one group, which is named by what they share: "hea_" has head, heal and heat.
local spelling, groups_of, groups = {}, {}, {}
for word in ("%s %s %s"):format(from, to, text):lower():gmatch "[^%s,;]+" do
  local letters = utf8.len(word) == length and not spelling[word] and letters_of(word) or {}
  for place, letter in ipairs(letters) do
    letters[place] = "_"
    local name = table.concat(letters)
    letters[place], groups[name] = letter, groups[name] or {}
    table.insert(groups[name], word)
    spelling[word], groups_of[word] = letters, groups_of[word] or {}
    table.insert(groups_of[word], groups[name])
  end
end

return lab.problem {
  start = from,
  goal = to,
  reversible = true,

  solvable = function(start, goal)
    for _, word in ipairs { start, goal } do
      if not spelling[word] then
        error(("'%s' is not among the words; the params from and to take any"):format(word))
      end
    end
    return true
  end,

  moves = function(word, add)
    for _, group in ipairs(groups_of[word]) do
      for _, other in ipairs(group) do
        if other ~= word then add(other) end
      end
    end
  end,

  apply = function(_, other) return other end,

  heuristics = {
    wrong_letters = function(word, goal)
      local count = 0
      for place, letter in ipairs(spelling[word]) do
        if letter ~= spelling[goal][place] then count = count + 1 end
      end
      return count
    end,
  },

  show = function(word) return word end,
}
