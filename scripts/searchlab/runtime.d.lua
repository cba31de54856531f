---@meta searchlab.runtime
-- The C half of the library, as the language server should see it. bindings/api/module.c is the real thing.

local runtime = {}

---@type integer
runtime.most_layout_depth = nil

---Where a job's rules keep the one that makes a game's promising moves.
---@type integer
runtime.from_promising = nil

---A problem's states as integer ids: equal states, equal ids.
---@class searchlab.Space
---@field start fun(self): integer
---@field is_goal fun(self, id: integer): boolean
---@field h fun(self, id: integer): number
---@field state fun(self, id: integer): any
---@field id fun(self, state: searchlab.State): integer
---@field successors fun(self, id: integer): fun(): integer, number, ... each child, its cost, and its move's values
---@field close fun(self) frees its memory at once

---A job, open for one use. An outcome is a table of counters, with `status` and perhaps `limit`.
---@class searchlab.Session: searchlab.Space

---@param job searchlab.Job
---@return searchlab.Session
function runtime.session(job) end

---@type fun(session: searchlab.Session)
runtime.start_search = nil

---Returns whether it has only paused. Each node that is expanded, and then its children, are added to `seen`.
---@type fun(session: searchlab.Session, expanded: integer?, seconds: number?, seen: table?): boolean
runtime.run_search = nil

---@type fun(session: searchlab.Session, is_closed: boolean, most: integer?): searchlab.Node[], integer
runtime.list_nodes = nil

---Plays the path to the job, and gives the outcome.
---@type fun(session: searchlab.Session, is_last: boolean, skips_path: boolean?): table
runtime.conclude = nil

---Plays the line expected to the job, and gives the outcome.
---@type fun(session: searchlab.Session): table
runtime.solve_game = nil

---@type fun(session: searchlab.Session): table
runtime.optimize = nil

---The genomes of the generation that is being shown, and their fitnesses.
---@type fun(session: searchlab.Session): any[]?, number[]?
runtime.list_population = nil

---The first key at which a value is not such a genome, if there is one.
---@type fun(genome: searchlab.Genome, value: any): integer?
runtime.find_fault = nil

---A built-in operator, by name. The settings have a `seed`, and for these two a `genome` and perhaps positions.
---@type fun(name: string, settings: table, a: number[], b: number[]): number[], number[]
runtime.cross = nil

---@type fun(name: string, settings: table, x: number[]): number[]
runtime.mutate = nil

---@type fun(name: string, settings: table, fitnesses: number[]): integer[]
runtime.pick = nil

---The job of the innermost run, if one is going on.
---@type fun(): searchlab.Job?
runtime.current_job = nil

---For a session that is kept to answer questions.
---@type fun(session: searchlab.Session)
runtime.lift_limits = nil

---Makes the atlas that the job's `mapping` describes. The outcome says whether it is `complete`.
---@type fun(session: searchlab.Session): table
runtime.map = nil

---@type fun(session: searchlab.Session, state: any): number?
runtime.true_cost = nil

---The dead ends, the optimal solutions from the first seed, and the hardest states.
---@type fun(session: searchlab.Session, most_shown: integer): table
runtime.survey = nil

---The outcome has a finding for each claim that is wrong, and the `exact_reach` of a reversible sample.
---@type fun(session: searchlab.Session, is_reversible: boolean?, is_complete: boolean): table
runtime.test_claims = nil

---Of the job's present heuristic: findings, `by_distance` up to `reach`, and its `estimates`.
---@type fun(session: searchlab.Session, reach: number): table
runtime.judge = nil

---@type fun(session: searchlab.Session, estimates: any, rival: any): boolean
runtime.is_ever_above = nil

---The outcome's `table` has the methods `look_up(layout, state)`, `describe()` and `save(draft, path, name, note)`.
---@type fun(session: searchlab.Session): table
runtime.build_patterns = nil

---A table that was saved under this name, and its note; or nothing.
---@type fun(path: string, name: string): any, string
runtime.open_patterns = nil

---Puts any kernel aside, and reads the engine's schedule again.
---@type fun(session: searchlab.Session)
runtime.refresh = nil

---@type fun(session: searchlab.Session)
runtime.open_space = nil

---Runs a registered solver.
---@type fun(session: searchlab.Session): table
runtime.lend = nil

---@type fun(session: searchlab.Session, max_depth: integer?): table
runtime.explore = nil

---@type fun(session: searchlab.Session): table
runtime.reduce = nil

---Where a state came from, unless from a rule, whose number is positive.
---@type integer, integer, integer, integer
runtime.from_user, runtime.from_predecessors, runtime.from_reduce, runtime.from_canonical = nil, nil, nil, nil

---The lowest key comes first, then the lowest tie key, then the oldest.
---@class searchlab.PriorityQueue
---@field push fun(self, value: any, key: number, tie_key: number?)
---@field update fun(self, value: any, key: number, tie_key: number?) as `push`, in place of any entries for the value
---@field pop fun(self): any, number
---@field peek fun(self): any, number
---@field contains fun(self, value: any): boolean
---@operator len: integer

---@return searchlab.PriorityQueue
function runtime.priority_queue() end

---A table with the same entries, and their number.
---@type fun(t: table): table, integer
runtime.copy_entries = nil

---@type fun(state: any): any
runtime.copy_state = nil

---Whether it has just the entries of such a copy. 1 is not 1.0 here, and NaN is NaN.
---@type fun(t: table, copy: table, size: integer): boolean?
runtime.has_entries = nil

---@type fun(rows: table[]): searchlab.RowSurvey
runtime.survey_rows = nil

---One aspect of the values under `width` keys of each row, at `size` bytes each.
---@type fun(rows: table[], first_key: integer, width: integer, aspect: "tag"|"integer"|"float", size: integer): string
runtime.pack_rows = nil

---@return any
function runtime.symbols() end

---@param description table
---@return any
function runtime.layout(description) end

---@return number
function runtime.clock() end

---@return table<string, string>
function runtime.files() end

---@generic F: function
---@param f F
---@return F
function runtime.entry(f) end

---@param text string
---@return string
function runtime.digest(text) end

---@param path string
---@return boolean
function runtime.private_folder(path) end

---@param parent string
---@return any workshop to be closed; or nil
---@return string path or a message
function runtime.workshop(parent) end

---@param ... string
---@return boolean? succeeded nil if it did not start
---@return string output
function runtime.run(...) end

---@param wants_widest boolean?
---@return string
function runtime.cpu_flags(wants_widest) end

---@param path string
---@return any library
---@return string? message
function runtime.load_kernel(path) end

---@class searchlab.Channel
---@field send fun(self: searchlab.Channel, text: string)
---@field receive fun(self: searchlab.Channel): string?
---@field close fun(self: searchlab.Channel): "alarm"|"killed"|"crash", string

---@return searchlab.Channel?
---@return boolean|string is_worker or a message
function runtime.fork() end

---@param channels searchlab.Channel[]
---@param seconds number
---@return integer[]
function runtime.await(channels, seconds) end

---@param seconds number
---@return number
function runtime.set_alarm(seconds) end

---@param is_held boolean
function runtime.hold_clock(is_held) end

---@param path string
---@param seconds number
---@param byte integer?
---@return any lock to be closed; false if it is held; or nil
---@return string? message
function runtime.lock(path, seconds, byte) end

---@return integer cores
---@return integer free_mb
function runtime.resources() end

return runtime
