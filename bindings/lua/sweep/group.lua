-- Sets up, checks, measures and tears down the states of one compare group, and fills in their
-- rows. With no `compare`, each state is a group of its own.
local import = ...
local TimeBudget = import "util/time_budget"
local Trial = import "measure/trial"
local Verifier = import "verify/verifier"
local arguments = import "util/arguments"
local format = import "util/format"
local gpu = import "gpush"
local in_hand = import "measure/in_hand"
local internals = import "internals"
local label_of = import "sweep/label"
local lists = import "util/lists"
local measurement = import "measure/measurement"
local options = import "config/options"
local provisional = import "sweep/provisional"
local record = import "results/record"
local sampling = import "measure/sampling"
local states = import "report/states"
local verdict = import "measure/verdict"

local group = {}

---@class gpush.Sweep
---@field results gpush.Results
---@field strategy gpush.Strategy
---@field resume gpush.Resume
---@field setup fun(params: table): any, any
---@field options table The options given to gpu.bench.
---@field compares boolean Whether the sweep has compared axes.
---@field quiet boolean Whether no table is printed.
---@field progress gpush.Progress
---@field measured integer How many states this process has measured.
---@field warned? boolean Whether the warning about a missing reset has been given.

local STATE_RULES = options.rules {teardown = arguments.callback, columns = arguments.named}

-- Buffers are released by a full garbage collection, which walks every row so far. Once the heap is
-- large, collections get a time budget, and unused buffers may live longer. An allocation that
-- needs their memory still starts a collection itself.
local SMALL_HEAP_KIB, SHARE_FOR_COLLECTING = 2048, 0.1
local collections, live_kib = TimeBudget.new(), 0

local function release_buffers()
  if live_kib > SMALL_HEAP_KIB and not collections:allows(SHARE_FOR_COLLECTING) then return end
  collections:spend(collectgarbage)
  live_kib = collectgarbage("count") or live_kib -- Inside a finalizer, the count is nil.
end

-- The prefix is public: gpush's errors of this kind have it, and users' code may raise it too.
local function is_unsupported(message) return message:find("^unsupported:") ~= nil end

local function mark_provisional(state, is_provisional)
  if not state.is_saved then return end
  state.sweep.results.places[state.row.params].is_provisional = is_provisional or nil
end

-- Only a row's first error is kept, since it has probably caused any later errors.
local function record_error(state, raised, is_device_fault)
  local row = state.row
  if raised == nil or row.error then return end
  local message = format.text(raised)
  row.time, row.columns, row.skipped = nil, nil, nil
  row.suspect, row.unchecked, row.unchecked_reason = nil, nil, nil
  local culprit = is_device_fault and in_hand.culprit
  if culprit and culprit ~= state.label then
    message = ("not measured, because %s faulted the GPU"):format(culprit.title)
    mark_provisional(state, true)
  end
  row[is_unsupported(message) and "skipped" or "error"] = message
end

local function set_up(state)
  local sweep, caller = state.sweep, state.sweep.strategy.caller
  local label = states.title(sweep.results, state.row)
  internals.restart_seeds()
  local work, given = sweep.setup(lists.merge(state.row.params))
  if type(given) == "table" and type(given.teardown) == "function" then
    state.teardown = given.teardown
  end
  gpu.sync()
  if work == nil and type(given) == "string" then
    state.row.skipped = given
    return nil
  end
  arguments.check(caller, "what setup returns", work,
    arguments.rule('a function, or nil and a reason', arguments.callback.accepts))
  arguments.check_options(caller, given, STATE_RULES)
  state.columns = given and given.columns
  return Trial.new(caller, work, options.resolve({label = label}, sweep.options, given))
end

local function start(state, verifier)
  local sweep, trial = state.sweep, set_up(state)
  if not trial then return end
  trial.title = states.label(sweep.results.compared, state.row)
  if sweep.strategy.prepare then sweep.strategy.prepare(trial, state.row) end
  state.interleave, trial.label = trial.options.interleave, state.label
  verifier:start(trial)
  if trial:lacks_reset() and not sweep.warned then
    sweep.warned = true
    trial:warn_of_reset()
  end
  state.trial = trial
end

local function record_trial(state, verifier)
  local row, trial = state.row, state.trial
  if not trial.error then
    trial.error, trial.is_device_fault =
      in_hand.attempt(state.label, verifier.finish, verifier, trial)
  end
  if trial.error then return record_error(state, trial.error, trial.is_device_fault) end
  mark_provisional(state, true) -- Until the row has its verdict, in case Ctrl-C comes first.
  row.time = measurement.of(trial)
  row.suspect, row.columns = row.time.suspect, state.columns and lists.merge(state.columns)
end

-- `trials` gets each row's trial. Comparing needs its samples and options, but not its buffers.
local function measure(live, verifier, trials)
  sampling.run(lists.map(live, function(state) return state.trial end), provisional.saver(live))
  for _, state in ipairs(live) do
    if state.trial then
      trials[state.row] = state.trial
      record_trial(state, verifier)
      state.trial:release_work()
    end
  end
end

local function run_and_wait(action)
  action()
  gpu.sync()
end

-- Tears down the states in reverse order, and removes each from the list. If Ctrl-C interrupts a
-- teardown, the list's __close calls this again for the remaining states.
local function tear_down(live)
  while #live > 0 do
    local state = table.remove(live)
    if state.teardown then
      record_error(state, in_hand.attempt(state.label, run_and_wait, state.teardown))
    end
  end
end

local function add_state(sweep, live, row, verifier, is_saved)
  local state = {
    sweep = sweep, row = row, label = label_of(sweep.results, row), is_saved = is_saved,
    interleave = sweep.options.interleave ~= false,
  }
  live[#live + 1] = state
  record_error(state, in_hand.attempt(state.label, start, state, verifier))
  if row.error then verifier:note_failure() end
  return state.interleave
end

local function is_believed(row)
  return row.time and row.time.mode ~= "profile" and not row.suspect
end

-- A later variant can raise a doubt about the baseline.
local function note_unchecked(row, trial)
  if not row.time then return end
  row.unchecked_reason, row.time.unchecked_reason = trial.unchecked_reason, trial.unchecked_reason
  row.unchecked = row.unchecked_reason and true
end

-- Gives verdicts to the rows from `first` to `last`. If there is no baseline yet, the first row
-- with a believable time becomes the baseline. Returns the baseline.
local function compare_rows(rows, first, last, baseline, trials)
  for i = first, last do
    local row = rows[i]
    row.baseline, row.speedup, row.low, row.high, row.verdict = nil, nil, nil, nil, nil
    if is_believed(row) and not baseline then
      baseline, row.baseline, row.speedup = row, true, 1.0
    elseif is_believed(row) and verdict.has_one_clock(trials[baseline], trials[row]) then
      row.speedup, row.low, row.high, row.verdict = verdict.of(trials[baseline], trials[row])
    end
  end
  return baseline
end

-- Rows are compared twice. The first time is before the teardowns, in case user code ends the
-- process. The second is after them, since a teardown that fails removes its row's time.
local function measure_rows(sweep, rows, is_saved)
  local live <close> = setmetatable({}, {__close = tear_down})
  local verifier <close> = sweep.strategy.new_verifier and sweep.strategy.new_verifier() or
    Verifier.new(sweep.compares and #rows or nil)
  local first, baseline, trials = 1, nil, {}
  for i, row in ipairs(rows) do
    local interleave = add_state(sweep, live, row, verifier, is_saved(row))
    if i == #rows or not interleave then
      measure(live, verifier, trials)
      for k = first, i do note_unchecked(rows[k], trials[rows[k]]) end
      if baseline then note_unchecked(baseline, trials[baseline]) end
      if sweep.compares then compare_rows(rows, first, i, baseline, trials) end
      for _, state in ipairs(live) do
        if state.row.time then mark_provisional(state, false) end
      end
      tear_down(live)
      if sweep.compares then baseline = compare_rows(rows, first, i, baseline, trials) end
      record.save(sweep.results, lists.filter(table.move(rows, first, i, 1, {}), is_saved))
      first = i + 1
      if i < #rows then release_buffers() end
    end
  end
end

---Measures one group, and then releases the buffers that the user no longer holds.
---@param sweep gpush.Sweep
---@param rows gpush.Group
---@param stand_in? gpush.Row The baseline, if that is only measured for the other rows' sake.
function group.run(sweep, rows, stand_in)
  local function is_saved(row) return row ~= stand_in and not rows.is_repeat end
  measure_rows(sweep, lists.join({stand_in}, rows), is_saved)
  release_buffers()
end

return group
