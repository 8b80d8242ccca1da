-- gpu.bench.
local import = ...
local Progress = import "progress"
local Results = import "results"
local arguments = import "arguments"
local axes = import "axes"
local gpu = import "gpush"
local group = import "group"
local internals = import "internals"
local listing = import "listing"
local options = import "options"
local record = import "record"
local selection = import "selection"
local settings = import "settings"

local RULES = options.rules {
  name = arguments.string,
  axes = arguments.rule("a list such as {{T = {...}}, {N = {...}}}", arguments.list.accepts),
  compare = arguments.rule("the name of an axis, or a list of names", function(value)
    return type(value) == "string" or arguments.list.accepts(value)
  end),
  setup = arguments.callback,
  quiet = arguments.boolean,
}

-- With no table to show a failure, the exit status would go unexplained.
local function report_failures(sweep, rows)
  for _, row in ipairs(rows) do
    if row.error then internals.count_failed_state() end
    if row.error and sweep.quiet then
      sweep.progress:clear()
      io.stderr:write(("gpush: %s failed: %s\n"):format(axes.title(sweep.results, row), row.error))
    end
  end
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

-- Also runs when Ctrl-C cuts the sweep short.
local function conclude(sweep)
  sweep.progress:clear()
  record.checkpoint(true)
  local part = record.finished_part(sweep.results)
  if #part.rows > 0 and not sweep.quiet then show(io.stdout, tostring(part)) end
  if settings.given.plot and has_time(part) then
    show(record.takes_stdout() and io.stderr or io.stdout, part:plot {})
  end
end

local function run(results, given)
  -- A fault of earlier work is not the first state's.
  gpu.sync()
  local sweep <close> = setmetatable({
    results = results, setup = given.setup, options = given, compares = #results.compared > 0,
    quiet = given.quiet or settings.given.quiet or record.takes_stdout(),
    progress = Progress.new(#results.rows),
  }, {__close = conclude})
  record.add(results)
  local done = 0
  for _, rows in ipairs(results.groups) do
    if not settings.given.quiet then sweep.progress:show(done, axes.title(results, rows[1])) end
    group.run(sweep, rows)
    report_failures(sweep, rows)
    done = done + #rows
    if done < #results.rows then record.checkpoint() end
  end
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
  local results = Results.new(name, gpu.device(), list)
  if number and settings.given.list then show(io.stdout, listing.render(number, results)) end
  if not number or settings.given.list then return record.finished_part(results) end
  run(results, given)
  return results
end

return {bench = bench}
