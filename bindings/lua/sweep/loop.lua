-- The loop of every sweep. It measures the groups that a strategy gives it, and saves and prints
-- their rows.
local import = ...
local Progress = import "sweep/progress"
local Resume = import "sweep/resume"
local gpu = import "gpush"
local group = import "sweep/group"
local in_hand = import "measure/in_hand"
local internals = import "internals"
local launches = import "counters/launches"
local options = import "config/options"
local precompile = import "sweep/precompile"
local printing = import "sweep/printing"
local record = import "results/record"
local run = import "results/run"
local say = import "util/say"
local settings = import "config/settings"
local states = import "report/states"
local stop_after_fault = import "sweep/fault"

local loop = {}

---The rows of one compare group.
---@class gpush.Group
---@field [integer] gpush.Row
---@field is_repeat? boolean Its states were given before, and are neither restored nor saved.

---Chooses the states of a sweep. It adds their rows and groups to the results, beforehand or as it
---goes, and may look at the rows that it has given.
---@class gpush.Strategy
---@field next fun(sweep: gpush.Sweep): gpush.Group? The next group to measure; nil at the end.
---@field total integer The number of states, or an estimate of it.
---@field caller string The API function's name, for errors.
---@field new_verifier? fun(): gpush.Verifier Makes each group's verifier.
---@field prepare? fun(trial: gpush.Trial, row: gpush.Row) Sees each trial before its first run.
---@field reports_failures? boolean Failed states are the strategy's to print and to count.

-- Counts a group's failed states for the exit status, and prints their errors if no table will. The
-- states that only shared a group with one that faulted the GPU are not printed.
local function report_failures(sweep, rows)
  for _, row in ipairs(rows) do
    local counts = row.error and (in_hand.culprit or not sweep.strategy.reports_failures)
    if counts then internals.count_failed_state() end
    if counts and sweep.quiet and not sweep.results.places[row.params].is_provisional then
      sweep.progress:clear()
      say("%s failed: %s", states.title(sweep.results, row), row.error)
    end
  end
end

-- Saves and prints the finished states. This also runs when Ctrl-C or an error ends the sweep.
local function conclude(sweep)
  precompile.forget_failures()
  sweep.progress:clear()
  record.conclude()
  printing.show(run.finished_part(sweep.results), sweep.quiet)
end

local function measure(sweep, rows, left)
  if not settings.given.quiet then
    sweep.progress:show(sweep.measured, states.title(sweep.results, left[1]))
  end
  group.run(sweep, left, #left < #rows and Resume.stand_in(rows) or nil)
  sweep.measured = sweep.measured + #left
end

---@param results gpush.Results
---@param given table The options of the sweep.
---@param strategy gpush.Strategy
function loop.run(results, given, strategy)
  -- Raises any fault of earlier work now, so that the first state is not blamed for it.
  gpu.sync()
  launches.check_counters(strategy.caller, options.resolve(given).counters)
  in_hand.culprit = nil
  record.add(results)
  local resume, done = Resume.new(results), 0
  local unfinished = resume:restore(results.rows)
  local _ <close> = internals.save_seeds()
  local sweep <close> = setmetatable({
    results = results, setup = given.setup, options = given, compares = #results.compared > 0,
    quiet = given.quiet or printing.is_quiet(), strategy = strategy, resume = resume,
    progress = Progress.new(strategy.total - (#results.rows - #unfinished)), measured = 0,
  }, {__close = conclude})
  if precompile.is_wanted(given, false) then precompile.run(sweep, unfinished) end
  for rows in strategy.next, sweep do
    local left = rows.is_repeat and rows or resume:restore(rows)
    if #left > 0 then measure(sweep, rows, left) end
    done = done + #rows
    report_failures(sweep, rows)
    if in_hand.culprit then
      stop_after_fault(sweep, "stopped after %d of %d states, because the GPU has faulted", done,
        strategy.total)
    end
    if #left > 0 and done < strategy.total then record.checkpoint() end
  end
end

return loop
