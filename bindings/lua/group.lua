-- Sets up, checks, measures and tears down the states of one compare group, and fills in their
-- rows. With no `compare`, each state is a group of its own.
local import = ...
local Referee = import "referee"
local Trial = import "trial"
local arguments = import "arguments"
local attempt = import "attempt"
local axes = import "axes"
local gpu = import "gpush"
local internals = import "internals"
local measurement = import "measurement"
local options = import "options"
local sampling = import "sampling"
local timer = import "timer"

local group = {}

---@class gpush.Sweep
---@field results gpush.Results
---@field setup fun(params: table): any, any
---@field options table Those given to gpu.bench.
---@field compares boolean
---@field quiet boolean Whether no table is printed.
---@field progress gpush.Progress
---@field warned? boolean Of a missing reset, which is said once.

local COLUMNS = arguments.rule("a table of named values", function(columns)
  if type(columns) ~= "table" then return false end
  for name in pairs(columns) do
    if type(name) ~= "string" then return false end
  end
  return true
end)

local STATE_RULES = options.rules {teardown = arguments.callback, columns = COLUMNS}

local function copy_of(map)
  local copy = {}
  for key, value in pairs(map) do copy[key] = value end
  return copy
end

-- A row's first error stands, since later ones are likely to follow from it.
local function record_error(row, raised)
  if raised == nil or row.error then return end
  local message = tostring(raised)
  row.time, row.unchecked, row.skipped = nil, nil, nil
  if message:find("^unsupported:") then row.skipped = message else row.error = message end
end

local function set_up(sweep, state)
  internals.restart_seeds()
  local work, given = sweep.setup(copy_of(state.row.params))
  if type(given) == "table" and type(given.teardown) == "function" then
    state.teardown = given.teardown
  end
  gpu.sync()
  if work == nil and type(given) == "string" then
    state.row.skipped = given
    return nil
  end
  arguments.check("bench", "what setup returns", work,
    arguments.rule('a function, or nil and a reason', arguments.callback.accepts))
  arguments.check_options("bench", given, STATE_RULES)
  local label = axes.title(sweep.results, state.row)
  return Trial.new("bench", work, options.resolve({label = label}, sweep.options, given))
end

local function start(sweep, state, referee)
  local trial = set_up(sweep, state)
  if not trial then return end
  state.interleave = trial.options.interleave
  local results = trial:start()
  if trial:lacks_reset() and not sweep.warned then
    sweep.warned = true
    trial:warn_of_reset()
  end
  local compared = referee and referee:judge(trial, results)
  if sweep.compares and not (compared or trial.options.check) then state.row.unchecked = true end
  state.trial = trial
end

local function record_trial(row, trial)
  if trial.error then return record_error(row, trial.error) end
  row.time = measurement.of(trial)
  row.columns = trial.options.columns and copy_of(trial.options.columns)
end

local function measure(states, thresholds)
  local trials = {}
  for _, state in ipairs(states) do trials[#trials + 1] = state.trial end
  sampling.run(trials)
  for _, state in ipairs(states) do
    if state.trial then
      thresholds[state.row] = state.trial.options.threshold / 100
      record_trial(state.row, state.trial)
    end
  end
end

local function run_and_wait(action)
  action()
  gpu.sync()
end

-- Empties the list, latest first. If Ctrl-C ends one teardown, closing the list does the others.
local function tear_down(states)
  while #states > 0 do
    local state = table.remove(states)
    if state.teardown then record_error(state.row, attempt(run_and_wait, state.teardown)) end
  end
end

local function add_state(sweep, states, row, referee)
  local state = {row = row, interleave = sweep.options.interleave ~= false}
  states[#states + 1] = state
  record_error(row, attempt(start, sweep, state, referee))
  return state.interleave
end

-- A failed teardown can take away the baseline, so an earlier comparison does not stand.
local function compare_rows(sweep, rows, thresholds)
  if not sweep.compares then return end
  local baseline
  for _, row in ipairs(rows) do
    row.baseline, row.speedup, row.low, row.high, row.verdict = nil, nil, nil, nil, nil
    local timed = row.time and row.time.mode ~= "profile"
    if timed and baseline then
      row.speedup, row.low, row.high, row.verdict =
        timer.compare(baseline.time.samples, row.time.samples, thresholds[row],
          row.time.mode ~= "wall")
    elseif timed then
      baseline, row.baseline, row.speedup = row, true, 1.0
    end
  end
end

-- Rows are compared as soon as they have times, since the process may end in any user's code.
local function measure_rows(sweep, rows, thresholds)
  local states <close> = setmetatable({}, {__close = tear_down})
  local referee = #rows > 1 and Referee.new() or nil
  for i, row in ipairs(rows) do
    local interleave = add_state(sweep, states, row, referee)
    if i == #rows or not interleave then
      if referee and i < #rows then referee:release_baseline() end
      measure(states, thresholds)
      compare_rows(sweep, rows, thresholds)
      tear_down(states)
      if i < #rows then collectgarbage() end
    end
  end
end

---The group's buffers are released on return, unless the user still holds them.
---@param sweep gpush.Sweep
---@param rows gpush.Row[]
function group.run(sweep, rows)
  local thresholds = {}
  measure_rows(sweep, rows, thresholds)
  collectgarbage()
  compare_rows(sweep, rows, thresholds)
end

return group
