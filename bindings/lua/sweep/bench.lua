-- gpu.bench: reads the axes, applies the command line, and sweeps the grid.
local import = ...
local Results = import "results/results"
local Space = import "sweep/space"
local arguments = import "util/arguments"
local axes = import "report/axes"
local gpu = import "gpush"
local grid = import "sweep/grid"
local in_hand = import "measure/in_hand"
local listing = import "sweep/listing"
local lists = import "util/lists"
local loop = import "sweep/loop"
local options = import "config/options"
local selection = import "sweep/selection"
local settings = import "config/settings"

local RULES = options.rules {
  name = arguments.string,
  axes = arguments.rule("a list such as {{T = {...}}, {N = {...}}}", arguments.list.accepts),
  setup = arguments.callback,
  where = arguments.callback,
  precompile = arguments.boolean,
  quiet = arguments.boolean,
}

local BENCH_RULES = {
  compare = arguments.rule("the name of an axis, or a list of names", function(value)
    return type(value) == "string" or arguments.list.accepts(value)
  end),
}

local outer_sweeps = 0

-- Returns the results' `number` and `within`. A sweep inside a state of another is known by that
-- state, and is not counted. A count would differ in a run that leaves out some states, as a shard,
-- a resumed run or --list does.
local function place_in_script()
  local state = in_hand.current()
  if state then
    state.inner_sweeps = state.inner_sweeps + 1
    return state.number, ("%s %d"):format(state.token, state.inner_sweeps)
  end
  outer_sweeps = outer_sweeps + 1
  return outer_sweeps - 1
end

---Checks the arguments of gpu.bench or gpu.tune, and applies the command line.
---@param caller string
---@param more_rules table<string, gpush.Rule> For the options that only the caller has.
---@param given table
---@return gpush.Results results With no rows yet.
---@return gpush.Space? space Nil if the benchmark is not to run.
local function open(caller, more_rules, given, ...)
  arguments.check(caller, "the benchmark", given, arguments.table)
  arguments.check_options(caller, given, lists.merge(RULES, more_rules))
  arguments.check(caller, "setup", given.setup, arguments.callback)
  arguments.check_no_more(caller, 1, ...)
  local compare = type(given.compare) == "string" and {given.compare} or given.compare or {}
  local name, list = given.name or "benchmark", axes.read(given.axes or {}, compare, caller)
  local number, within = place_in_script()
  local is_chosen = selection.apply(name, list, not within and number or nil)
  local results = Results(name, gpu.device(), list)
  results.number, results.within = number, within
  if not is_chosen then return results end
  for _, axis in ipairs(settings.given.list and {} or list) do
    if #axis.values > axes.MAX_STATES then
      arguments.raise(caller, "axis '%s' has %d values, and may have %d", axis.name, #axis.values,
        axes.MAX_STATES)
    end
  end
  local space = Space.new(list, given.where)
  if settings.given.list then
    io.stdout:write(listing.render(number, name, space), "\n\n")
    return results
  end
  return results, space
end

---@param given table
---@return gpush.Results
local function bench(given, ...)
  local results, space = open("bench", BENCH_RULES, given, ...)
  if space then loop.run(results, given, grid.strategy(results, space)) end
  return results
end

return {bench = bench, open = open}
