-- The loop of every sweep. It measures the groups that a strategy gives it, and saves and prints
-- their rows.
local import = ...
local Progress = import "sweep/progress"
local arguments = import "util/arguments"
local gpu = import "gpush"
local group = import "sweep/group"
local internals = import "internals"
local launches = import "counters/launches"
local lists = import "util/lists"
local options = import "config/options"
local outcome = import "report/outcome"
local precompile = import "sweep/precompile"
local record = import "results/record"
local say = import "util/say"
local settings = import "config/settings"
local states = import "report/states"

local loop = {}

---Chooses the states of a sweep. It adds their rows and groups to the results, beforehand or as it
---goes, and may look at the rows that it has given.
---@class gpush.Strategy
---@field next fun(sweep: gpush.Sweep): gpush.Row[]? The next group to measure; nil at the end.
---@field total integer The number of states, or an estimate of it.
---@field caller string The API function's name, for errors.
---@field new_verifier? fun(): gpush.Verifier Makes each group's verifier.
---@field prepare? fun(trial: gpush.Trial, row: gpush.Row) Sees each trial before its first run.
---@field reports_failures? boolean Failed states are the strategy's to print and to count.

-- Counts a group's failed states for the exit status, and prints their errors if no table will.
-- Returns whether the GPU has faulted. Such a fault fails the rest of the group too, and is printed
-- only once.
local function report_failures(sweep, rows)
  local has_faulted = false
  for _, row in ipairs(rows) do
    if row.error and (sweep.device_faults[row] or not sweep.strategy.reports_failures) then
      internals.count_failed_state()
      if sweep.quiet and not (has_faulted and sweep.device_faults[row]) then
        sweep.progress:clear()
        say("%s failed: %s", states.title(sweep.results, row), row.error)
      end
      has_faulted = has_faulted or sweep.device_faults[row] == true
    end
  end
  return has_faulted
end

local function show(stream, text)
  stream:write(text, "\n\n")
  stream:flush()
end

local function is_unfinished(row) return not outcome.is_finished(row) end

local function has_time(results)
  for _, row in ipairs(results.rows) do
    if row.time and row.time.median then return true end
  end
  return false
end

-- Saves and prints the finished states. This also runs when Ctrl-C or an error ends the sweep.
local function conclude(sweep)
  precompile.forget_failures()
  sweep.progress:clear()
  record.conclude()
  local part = record.finished_part(sweep.results)
  if #part.rows > 0 and not sweep.quiet then show(io.stdout, tostring(part)) end
  if settings.given.plot and has_time(part) then
    show(record.takes_stdout() and io.stderr or io.stdout, part:plot {})
  end
end

---@param results gpush.Results
---@param given table The options of the sweep.
---@param strategy gpush.Strategy
function loop.run(results, given, strategy)
  -- Raises any fault of earlier work now, so that the first state is not blamed for it.
  gpu.sync()
  launches.check_counters(strategy.caller, options.resolve(given).counters)
  local _ <close> = internals.save_seeds()
  local sweep <close> = setmetatable({
    results = results, setup = given.setup, options = given, compares = #results.compared > 0,
    quiet = given.quiet or settings.given.quiet or record.takes_stdout(),
    progress = Progress.new(strategy.total), device_faults = {}, strategy = strategy,
  }, {__close = conclude})
  record.add(results)
  if precompile.is_wanted(given) then
    precompile.run(sweep, lists.filter(results.rows, is_unfinished))
  end
  local done = 0
  for rows in strategy.next, sweep do
    if not settings.given.quiet then sweep.progress:show(done, states.title(results, rows[1])) end
    group.run(sweep, rows)
    done = done + #rows
    if report_failures(sweep, rows) then
      arguments.raise(strategy.caller, "stopped after %d of %d states, because the GPU has faulted",
        done, strategy.total)
    end
    if done < strategy.total then record.checkpoint() end
  end
end

return loop
