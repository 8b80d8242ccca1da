-- gpu.tune: reads the axes, applies the command line, and searches the space.
local import = ...
local arguments = import "util/arguments"
local axes = import "report/axes"
local bench = import "sweep/bench"
local format = import "util/format"
local internals = import "internals"
local lists = import "util/lists"
local loop = import "sweep/loop"
local options = import "config/options"
local printing = import "sweep/printing"
local say = import "util/say"
local settings = import "config/settings"
local strategy = import "tune/strategy"
local tuning = import "report/tuning"
local usage = import "util/usage"

local RULES = {
  budget = arguments.rule("a number of seconds", arguments.amount.accepts),
  tries = arguments.whole(1, axes.MAX_STATES),
  seed = arguments.whole(0),
}

local function refuse_conflicts(results, given)
  if settings.given.shard and not results.within then
    usage.raise("gpu.tune cannot run under --shard, --spread or --slurm, since each step of its " ..
      "search needs the results so far; choose the other benchmarks with -b")
  end
  if options.resolve(given).profile then
    usage.raise("gpu.tune needs times, and profile takes none; profile its winner with gpu.bench")
  end
end

-- Most spaces have candidates that cannot be built or launched. The run fails only if none wins.
local function report_failures(results, is_quiet)
  local has_failed = lists.find(results.rows, function(row) return row.error or row.suspect end)
  if has_failed and not results:best() then internals.count_failed_state() end
  for _, sentence in ipairs(is_quiet and tuning.problems(results) or {}) do
    say("%s: %s", results.name, sentence)
  end
end

---@param given table
---@return gpush.Results
local function tune(given, ...)
  local results, space = bench.open("tune", RULES, given, ...)
  results.ties = {}
  if not space then return results end
  refuse_conflicts(results, given)
  local tuner = strategy.new(results, space, given)
  loop.run(results, given, tuner)
  if not results.rows[1] then
    arguments.raise("tune", "where refuses all %s states of '%s'%s",
      format.value(tuner.search.refusals), results.name, results.tuning.is_whole and "" or
      " that were drawn at random; narrow the axes, or put a state that it accepts first")
  end
  tuning.complete(results)
  report_failures(results, given.quiet or printing.is_quiet())
  return results
end

return {tune = tune}
