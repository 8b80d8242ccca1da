-- gpu.bench.
local import = ...
local Results = import "results"
local arguments = import "arguments"
local axes = import "axes"
local gpu = import "gpush"
local group = import "group"
local internals = import "internals"
local options = import "options"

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
local function report_failures(results, rows, quiet)
  for _, row in ipairs(rows) do
    if row.error then internals.count_failed_state() end
    if row.error and quiet then
      local state = (results.name .. " " .. axes.label(results.axes, row)):gsub(" $", "")
      io.stderr:write(("gpush: %s failed: %s\n"):format(state, row.error))
    end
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
  local list = axes.read(given.axes or {}, compare)
  local results = Results.new(given.name or "benchmark", gpu.device(), list)
  local sweep = {setup = given.setup, options = given, compares = #compare > 0}
  -- A fault of earlier work is not the first state's.
  gpu.sync()
  for _, rows in ipairs(results.groups) do
    group.run(sweep, rows)
    report_failures(results, rows, given.quiet)
  end
  if not given.quiet then
    io.stdout:write(tostring(results), "\n\n")
    io.stdout:flush()
  end
  return results
end

return {bench = bench}
