-- Translates a job's callbacks into the C source of a kernel. docs/architecture.md walks through it.
--
--   bytecode       reads a function
--   instructions   gives each instruction its type and its C, on a `writer`, until a `unit` settles
--   tables/        four families of tables: captured, fresh, packed and genes
--   library/       Lua's own functions
--   tabulate       turns a heuristic that is `separable` into lookups
--   glue           joins the callbacks into an expansion
--   kernels/       puts the C functions together, behind the prelude
local Program = require "searchlab.compiler.program"
local problems = require "searchlab.problem"

---@class searchlab.KernelKind
---@field write fun(program: searchlab.Program, job: searchlab.Job): string
---@field signature fun(job: searchlab.Job): any[]

local compiler = {}

---@param job searchlab.Job
---@return searchlab.KernelKind
local function kernel_of(job)
  return (require(job.tasks and "searchlab.compiler.kernels.optimization" or "searchlab.compiler.kernels.search"))
end

-- The C compiler's time grows faster than its input, and beyond this is minutes.
local LONGEST_SOURCE = 1500000

-- States that nest deeper are trees, each level of which multiplies the code.
local DEEPEST_SHAPE = 8

local SHAPELESS = "the states differ too much in shape to share a layout; use arrays and records of a steady size"
local TOO_LARGE = "the callbacks are too large once their helpers are inlined; use loops, and less nested states"

---@param program searchlab.Program
---@param job searchlab.Job
---@param message string
---@return searchlab.Program
local function refuse(program, job, message)
  program.known = {}
  table.insert(program.refusals, { place = problems.place(job.problem), message = message })
  return program
end

---@param job searchlab.Job
---@param most_steps? number to give up after
---@return searchlab.Program? # with `source` unless it has `refusals`
function compiler.translate(job, most_steps)
  local shape, loose = job.memory.shape, {}
  while true do
    local program = Program.new(shape, loose, most_steps or math.huge)
    program.signature = kernel_of(job).signature(job)
    if shape.is_frozen or shape.depth > DEEPEST_SHAPE then return refuse(program, job, SHAPELESS) end
    local ok, outcome = pcall(kernel_of(job).write, program, job)
    if ok and #outcome <= LONGEST_SOURCE then
      program.source, program.known = outcome, {}
      return program
    end
    if ok or type(outcome) == "table" and outcome.is_too_large then return refuse(program, job, TOO_LARGE) end
    if type(outcome) ~= "table" then error(outcome, 0) end
    if outcome.is_too_slow then return nil end
    loose[outcome.loosen] = true
  end
end

---Whether `program` is what `translate` would make of the job. If it is, it is made ready for the job.
---@param program searchlab.Program
---@param job searchlab.Job
---@param is_trusted boolean its facts are known to hold
---@return boolean
function compiler.fit(program, job, is_trusted)
  local signature = kernel_of(job).signature(job)
  if program.outline then return require("searchlab.compiler.outline").attach(program, signature) end
  for index = 1, math.max(#signature, #program.signature) do
    if signature[index] ~= program.signature[index] then return false end
  end
  return is_trusted or program.facts:hold()
end

return compiler
