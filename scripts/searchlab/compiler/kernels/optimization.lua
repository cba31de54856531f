-- The kernel of an optimization. It does what bindings/interpreted/tasks.c does, around the same Lua functions.
local arithmetic = require "searchlab.compiler.arithmetic"
local genes = require "searchlab.compiler.tables.genes"
local library = require "searchlab.compiler.library"
local operand = require "searchlab.compiler.operand"
local ordered = require "searchlab.ordered"
local packed = require "searchlab.compiler.tables.packed"
local source = require "searchlab.compiler.kernels.source"
local types = require "searchlab.compiler.types"

local optimization = {}

-- The addresses of a task's genomes, which its C function is given.
local FROM, TO = { "first", "second" }, { "first_made", "second_made" }

local HEAD = "task%d(Machine *m, Task *task, "
  .. "const Word *first, const Word *second, Word *first_made, Word *second_made)"
local CALL = "if (task->kind == %d) return task%d(m, task, first, second, first_made, second_made);"

local LONG_GENOME = 64

local PERFORM = [[
ALWAYS_INLINE Word *genome_at(const Task *task, uint32_t slot) { return task->genomes + (size_t)slot * WORDS; }

ALWAYS_INLINE bool perform(Machine *m, Task *task) {
  const Word *first = genome_at(task, task->from[0]), *second = genome_at(task, task->from[1]);
  Word *first_made = genome_at(task, task->to[0]), *second_made = genome_at(task, task->to[1]);
%s
  GIVE_UP(FAULT_HOST)
}]]

---The task that is being translated.
---@param w searchlab.Writer
---@param kind searchlab.Operand
---@return searchlab.Task
---@return searchlab.Genome
local function task_of(w, kind)
  local job = w.program.known[optimization].job
  return job.tasks[kind.type.value], job.problem.genome
end

---Stands for all of a task's arguments.
local function arguments(_) end

library.builtins[arguments] = function(w, given, continue)
  local task, genome = task_of(w, given[1])
  local list, genomes, numbers = {}, 0, 0
  for letter in task.takes:gmatch "." do
    local number = ("task->numbers[%d]"):format(numbers)
    if letter == "f" then
      list[#list + 1] = genes.copy(w, { kind = "reals", length = task.count }, "task->fitnesses", task.name)
    elseif letter == "g" then
      genomes = genomes + 1
      list[#list + 1] = w:hold(
        genome.kind == "own" and packed.copy(w, FROM[genomes], task.name)
          or genes.copy(w, genome, FROM[genomes], task.name)
      )
    else
      numbers = numbers + 1
      list[#list + 1] = letter == "i" and operand.integer("(int64_t)" .. number) or operand.float(number)
    end
  end
  continue(w, list)
end

local deliver = library.intrinsic(function(w, kind, answer, ...)
  local task, genome = task_of(w, kind)
  local number = arithmetic.number(w, answer)
  if not number then return nil end
  w:line("task->answer = %s, task->made = 0;", arithmetic.as_float(number))
  if task.count then return genes.write(w, { kind = "integers", length = task.count }, "task->picks", (...)) end
  for index, value in ipairs { ... } do
    local is_stored = w:branch(operand.is(value, types.is_present), function()
      local made = operand.narrowed(value, types.filter(value.type, types.is_present))
      w:line "task->made++;"
      if genome.kind == "own" then return packed.store(w, TO[index], made) end
      return genes.store(w, genome, TO[index], made)
    end)
    if not is_stored then return nil end
  end
  return operand.NIL
end)

---@param program searchlab.Program
---@param job searchlab.Job
---@return string
function optimization.write(program, job)
  local functions, calls = {}, {}
  program.has_long_loops = job.problem.genome.length >= LONG_GENOME
  program:once(optimization, "job", function() return job end)
  for kind, task in ordered.pairs(job.tasks) do
    local run = task.run
    local function body() deliver(kind, run(arguments(kind))) end
    functions[#functions + 1] = source.c_function(program, HEAD:format(kind), body, "", 0)
    calls[#calls + 1] = CALL:format(kind - 1, kind)
  end
  return source.whole(
    program,
    ("DRAWS = %s"):format(program.draws == true),
    table.concat(functions),
    PERFORM:format(table.concat(calls, "\n")),
    source.include "kernel/tasks.inc"
  )
end

---@param job searchlab.Job
---@return any[]
function optimization.signature(job)
  local signature = { job.memory.shape.layout }
  for kind, task in ordered.pairs(job.tasks) do
    table.move(
      { kind, task.takes, task.count or 0, table.unpack(task.parts) },
      1,
      3 + #task.parts,
      #signature + 1,
      signature
    )
  end
  return signature
end

return optimization
