-- searchlab play
local errors = require "searchlab.errors"
local format = require "searchlab.format"
local games = require "searchlab.games"
local parts = require "searchlab.parts"
local plan = require "searchlab.plan"
local problems = require "searchlab.problem"
local report = require "searchlab.cli.report"
local script = require "searchlab.cli.script"
local solve = require "searchlab.solve"

local SECONDS_FOR_A_MOVE, SECONDS_FOR_A_PUZZLE = 1, 10

---What differs between a game and a puzzle.
---@class searchlab.Pastime
---@field ending fun(position: table): string?
---@field reply fun(position: table): searchlab.Move? the machine's, if it is its turn
---@field hint fun(position: table): string

---@param game searchlab.Game
---@param settings searchlab.Options
---@param person integer
---@return searchlab.Pastime
local function against_the_machine(game, settings, person)
  local match = require "searchlab.match"
  return {
    ending = function(position)
      local outcome = games.outcome(game, position.state)
      local verdict = outcome == 0 and "A draw"
        or outcome and (outcome > 0) == (person == 1) and "You win"
        or "The machine wins"
      return outcome and ("%s. The value is %s."):format(verdict, format.number(outcome))
    end,

    reply = function(position)
      if games.player(game, position.state, position.due) == person then return nil end
      local result = match.consult(game, settings, position)
      if not result.move then errors.raise("%s found no move within its limits; raise them", result.algorithm) end
      print(("The machine plays %s."):format(result.move))
      return { label = result.move, state = result.states[2], cost = 0 }
    end,

    hint = function(position)
      local result = match.consult(game, settings, position)
      return result.move and report.advice(result) or "No hint was found within the limits."
    end,
  }
end

---@param problem searchlab.Problem
---@param settings searchlab.Options
---@return searchlab.Pastime
local function walking(problem, settings)
  local judge = parts.space(problems.without(problem, "heuristics", "heuristic"), { goal = settings.goal })
  return {
    ending = function(position)
      if not judge:is_goal(judge:id(position.state)) then return nil end
      return ("Solved in %s, at a cost of %s."):format(
        report.count(position.length, "move"),
        format.number(position.cost)
      )
    end,

    reply = function() end,

    hint = function(position)
      settings.start = position.state
      local result = solve.solve(problem, settings)
      if result.moves then
        return ("Try %s: it leads to a goal in %s."):format(result.moves[1], report.count(#result.moves, "move"))
      end
      return result.status == "unsolvable" and "No goal can be reached from here."
        or "No hint was found within the limits."
    end,
  }
end

---@param problem searchlab.Problem
---@param pastime searchlab.Pastime
---@param position table
local function converse(problem, pastime, position)
  local prompt = require "searchlab.cli.prompt"
  local asked_at, shown = {}, nil -- the positions that undo goes back to
  while true do
    if position ~= shown then print("\n" .. problems.show(problem, position.state):gsub("\n$", "") .. "\n") end
    shown = position
    local ending = pastime.ending(position)
    if ending then return print(ending) end
    local reply = pastime.reply(position)
    local choice = reply or prompt.ask(parts.moves(problem, position.state))
    if choice == "quit" then return print() end
    if choice == "hint" then
      print(pastime.hint(position))
    elseif choice == "undo" then
      if not asked_at[1] then print "There is nothing to undo." end
      position = table.remove(asked_at) or position
    else
      if not reply then table.insert(asked_at, position) end
      position = {
        state = choice.state,
        due = 3 - position.due,
        length = position.length + 1,
        cost = position.cost + choice.cost,
      }
    end
  end
end

---@type searchlab.Command
return {
  summary = "Play a game against the machine, or walk a puzzle with hints.",

  describe = function(parser)
    parser:description "Type a move, or hint, undo or quit. By default the machine thinks for a second."
    parser:epilog "Example: searchlab play connect4 --as 2"
    parser:option("--as", "The player that you are, in a game (default 1)."):choices { "1", "2" }
    script.describe(parser, script.is_for_solving, true)
  end,

  run = function(arguments, host)
    local problem, settings = script.open(arguments, host)
    local is_game = games.is_game(problem)
    problems.demand(problem, "play", "problem", "game")
    if is_game and settings.max_depth == 0 then
      errors.raise "the machine needs a --max-depth of 1 or more to move"
    end
    if arguments.as and not is_game then errors.raise "--as is for a game, and this is a problem" end
    if not (settings.max_depth or settings.simulations or settings.max_expanded or settings.max_evaluations) then
      settings.max_seconds = settings.max_seconds or is_game and SECONDS_FOR_A_MOVE or SECONDS_FOR_A_PUZZLE
    end
    local start = plan.solve(problem, settings).start
    local pastime = is_game
        and against_the_machine(
          problem --[[@as searchlab.Game]],
          settings,
          arguments.as == "2" and 2 or 1
        )
      or walking(problem, settings)
    converse(problem, pastime, { state = start, due = settings.player or 1, length = 0, cost = 0 })
    return 0
  end,
}
