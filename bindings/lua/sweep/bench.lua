-- gpu.bench: reads the axes, applies the command line, runs each compare group and prints a table.
local import = ...
local Progress = import "sweep/progress"
local Results = import "results/results"
local arguments = import "util/arguments"
local axes = import "report/axes"
local format = import "util/format"
local gpu = import "gpush"
local grid = import "sweep/grid"
local group = import "sweep/group"
local internals = import "internals"
local listing = import "sweep/listing"
local options = import "config/options"
local record = import "results/record"
local say = import "util/say"
local selection = import "sweep/selection"
local settings = import "config/settings"
local states = import "report/states"

local RULES = options.rules {
  name = arguments.string,
  axes = arguments.rule("a list such as {{T = {...}}, {N = {...}}}", arguments.list.accepts),
  compare = arguments.rule("the name of an axis, or a list of names", function(value)
    return type(value) == "string" or arguments.list.accepts(value)
  end),
  setup = arguments.callback,
  quiet = arguments.boolean,
}

-- Counts a group's failed states for the exit status, and prints their errors if no table will.
-- Returns whether the GPU has faulted. Such a fault fails the rest of the group too, and is printed
-- only once.
local function report_failures(sweep, rows)
  local has_faulted = false
  for _, row in ipairs(rows) do
    if row.error then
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

local function has_time(results)
  for _, row in ipairs(results.rows) do
    if row.time and row.time.median then return true end
  end
  return false
end

-- Saves and prints the finished states. This also runs when Ctrl-C or an error ends the sweep.
local function conclude(sweep)
  sweep.progress:clear()
  record.conclude()
  local part = record.finished_part(sweep.results)
  if #part.rows > 0 and not sweep.quiet then show(io.stdout, tostring(part)) end
  if settings.given.plot and has_time(part) then
    show(record.takes_stdout() and io.stderr or io.stdout, part:plot {})
  end
end

local function run(results, given)
  -- Raises any fault of earlier work now, so that the first state is not blamed for it.
  gpu.sync()
  local _ <close> = internals.save_seeds()
  local sweep <close> = setmetatable({
    results = results, setup = given.setup, options = given, compares = #results.compared > 0,
    quiet = given.quiet or settings.given.quiet or record.takes_stdout(),
    progress = Progress.new(#results.rows), device_faults = {},
  }, {__close = conclude})
  record.add(results)
  local done = 0
  for _, rows in ipairs(results.groups) do
    if not settings.given.quiet then sweep.progress:show(done, states.title(results, rows[1])) end
    group.run(sweep, rows)
    done = done + #rows
    if report_failures(sweep, rows) then
      arguments.raise("bench", "stopped after %d of %d states, because the GPU has faulted", done,
        #results.rows)
    end
    if done < #results.rows then record.checkpoint() end
  end
end

local function check_size(name, list)
  local size = grid.size(list)
  if size <= axes.MAX_STATES then return end
  arguments.raise("bench", "'%s' has %s states, and a sweep may have %d; split it, or drop values",
    name, format.value(size), axes.MAX_STATES)
end

---@param given table
---@return gpush.Results
local function bench(given, ...)
  arguments.check("bench", "the benchmark", given, arguments.table)
  arguments.check_options("bench", given, RULES)
  arguments.check("bench", "setup", given.setup, arguments.callback)
  arguments.check_no_more("bench", 1, ...)
  local compare = type(given.compare) == "string" and {given.compare} or given.compare or {}
  local name, list = given.name or "benchmark", axes.read(given.axes or {}, compare)
  local number = selection.apply(name, list)
  if number and settings.given.list then show(io.stdout, listing.render(number, name, list)) end
  local results = Results(name, gpu.device(), list)
  if not number or settings.given.list then return results end
  check_size(name, list)
  results.rows, results.groups = grid.states(list)
  run(results, given)
  return results
end

return {bench = bench}
