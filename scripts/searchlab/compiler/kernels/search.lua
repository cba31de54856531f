-- The kernel of a problem, a game or a reduction.
local glue = require "searchlab.compiler.glue"
local runtime = require "searchlab.runtime"
local source = require "searchlab.compiler.kernels.source"
local tabulate = require "searchlab.compiler.tabulate"

local c_function, include = source.c_function, source.include

local search = {}

-- Inlining more lines than these costs more compiling than it saves running. A question is asked at every `add`.
local SHORT_QUESTION, SHORT_RULES = 250, 2500

---@param program searchlab.Program
---@param job searchlab.Job
---@return string
local function estimate(program, job)
  local head = "estimate(Machine *m, const Word *state, double *answer)"
  local body = job.heuristic
    and (job.outcome and glue.evaluate or glue.estimate)(job.heuristic, job.heuristic_takes_goal)
  local in_full, unit = c_function(program, head, body, "*answer = 0", SHORT_QUESTION)
  local lookups = unit and tabulate(program, job, unit)
  return lookups and (c_function(program, head, nil, lookups, 0)) or in_full
end

---The functions that say something of one state or node.
---@param program searchlab.Program
---@param job searchlab.Job
---@return string
local function questions(program, job)
  local is_listed = job.has_one_goal and "state_equal(state, m->goal, IDENTITY, WORDS)"
    or job.goals[1] ~= nil and "m->is_listed_goal(m, state)"
    or "false"
  local function ask(name, answer_type, body, otherwise)
    local head = ("%s(Machine *m, const Word *state, %s *answer)"):format(name, answer_type)
    return (c_function(program, head, body, "*answer = " .. otherwise, SHORT_QUESTION))
  end
  local function ask_of_game(name, answer_type, callback, make_body)
    local head = ("%s(Machine *m, const Word *state, %s *answer)"):format(name, answer_type)
    return (c_function(program, head, callback and make_body(callback), "", SHORT_RULES))
  end
  local rank = "rank(Machine *m, double g, double h, uint32_t depth, double *answer)"
  return table.concat {
    ask("test_goal", "bool", job.goal_test and glue.test(job.goal_test), is_listed),
    ask("test_valid", "bool", job.valid and glue.test(job.valid), "true"),
    c_function(
      program,
      "classify(Machine *m, Word *state)",
      job.canonical and glue.classify(job.canonical),
      "",
      SHORT_QUESTION
    ),
    c_function(program, rank, job.f and glue.rank(job.f), "*answer = 0", math.maxinteger),
    ("#define PROMISES_OPTIMUM %s\n"):format(job.promises_optimum == true and job.heuristic ~= nil),
    include "kernel/dead_ends.inc",
    estimate(program, job),
    ask_of_game("judge", "Verdict", job.outcome, glue.judge),
    ask_of_game("find_player", "Turn", job.player, glue.player),
    ask_of_game("find_bounds", "Turn", job.bounds, glue.bounds),
    include "kernel/children.inc",
  }
end

---The functions that make children.
---@param program searchlab.Program
---@param job searchlab.Job
---@return string
local function rules(program, job)
  local parameters = "(Machine *m, const Word *restrict state, Brood *brood)"
  local functions, steps = {}, {}
  for index, rule in ipairs(job.rules) do
    local name = "follow_rule" .. index
    functions[index] = c_function(
      program,
      name .. parameters,
      glue.rule(rule, index, job.outcome ~= nil, job.moves_take_goal),
      "",
      SHORT_RULES // #job.rules
    )
    steps[index] = ("if (!%s(m, state, brood)) return false"):format(name)
  end
  local promising = job.rules[runtime.from_promising]
  local predecessors = job.predecessors and glue.predecessors(job.predecessors)
  return table.concat(functions)
    .. c_function(
      program,
      "follow_rules" .. parameters,
      job.reduce and glue.reduce(job.reduce),
      table.concat(steps, ";\n"),
      math.maxinteger
    )
    .. c_function(
      program,
      "follow_promising" .. parameters,
      promising and glue.rule(promising, 1, true),
      "return follow_rules(m, state, brood)",
      SHORT_RULES
    )
    .. c_function(program, "follow_predecessors" .. parameters, predecessors, "", math.maxinteger)
end

---@param job searchlab.Job
---@return boolean
local function descends(job) return job.traits and job.traits.stores_no_states or false end

---@param program searchlab.Program
---@param job searchlab.Job
---@return string
function search.write(program, job)
  local callbacks, identity = questions(program, job) .. rules(program, job), {}
  for index, word in ipairs(program.layout:identity()) do
    identity[index] = ("0x%XU"):format(word)
  end
  return source.whole(
    program,
    ("DESCENDS = %s, PLAYS = %s, IS_RANDOM = %s"):format(descends(job), job.outcome ~= nil, job.algorithm == "mcts"),
    ("static const Word IDENTITY[] = {%s};"):format(table.concat(identity, ", ")),
    callbacks,
    include "kernel/operations.inc"
  )
end

---All of a job that its translation depends on, but for what the callbacks have captured.
---@param job searchlab.Job
---@return any[]
function search.signature(job)
  local signature = {
    job.memory.shape.layout,
    job.valid or false,
    job.heuristic or false,
    job.goal_test or math.min(#job.goals, 2),
    job.heuristic and job.promises_optimum or false,
    descends(job),
    job.heuristic_takes_goal or false,
    job.moves_take_goal or false,
    job.canonical or false,
    job.predecessors or false,
    job.reduce or false,
    job.f or false,
    job.outcome or false,
    job.player or false,
    job.bounds or false,
    job.algorithm == "mcts",
    table.unpack(job.rules[runtime.from_promising] or {}),
  }
  for _, rule in ipairs(job.rules) do
    table.move(rule, 1, #rule, #signature + 1, signature)
  end
  return signature
end

return search
