-- Compares new results with reference results that were measured at another time, state by state.
local import = ...
local arguments = import "util/arguments"
local filter = import "comparison/filter"
local format = import "util/format"
local lists = import "util/lists"
local matching = import "comparison/matching"
local outcome = import "report/outcome"
local output = import "results/output"
local states = import "report/states"
local writers = import "comparison/writers"

local comparison = {}

local DEFAULT_THRESHOLD, DEFAULT_MIN_DIFFERENCE = 5, 1e-6

-- A time with no interval, such as a single sample, is trusted to within a factor of 2.
local UNKNOWN_NOISE = 1

---@class gpush.ComparisonOptions
---@field benchmark? gpush.Choice[]
---@field axis? gpush.Spec[]
---@field threshold? number Percent.
---@field min_difference? number Seconds.

---@class gpush.Estimate
---@field seconds number
---@field noise? number Half the width of the 95% interval, over `seconds`.

---@class gpush.Difference
---@field benchmark string
---@field params table<string, any>
---@field ref? gpush.Row
---@field new? gpush.Row
---@field ref_time? gpush.Estimate
---@field new_time? gpush.Estimate
---@field speedup? number The reference's time over the new one.
---@field low? number
---@field high? number
---@field verdict? "FAST"|"SLOW"|"SAME"|"UNSURE"
---@field problem? string Why the times were not compared.
---@field regressed boolean
---@field results gpush.Results The benchmark that `params` belong to.

---@class gpush.Comparison
---@field rows gpush.Difference[] The states that have comparable times on both sides.
---@field unmatched gpush.Difference[] All other states.
---@field warnings string[]
---@field regressed boolean
---@field problem? string Why the reference cannot vouch for the new run.
---@field passed boolean
---@field threshold number
---@field min_difference number
---@field origins {ref?: gpush.Origin, new?: gpush.Origin} Of the runs that are from files.
local Comparison = {__name = "gpush.comparison"}
Comparison.__index = Comparison

function Comparison:__tostring()
  arguments.check_self("printing", self, Comparison)
  return writers.markdown(self)
end

local SAVE_RULES = {format = arguments.one_of(lists.sorted_keys(writers.formats))}

---@param path string Its ending chooses the format.
---@param options? {format?: string}
function Comparison:save(path, options, ...)
  arguments.check_self("save", self, Comparison)
  local writer = writers.formats[output.check_save(SAVE_RULES, path, options, ...)]
  output.save_text(path, function(write) writer(write, self) end)
end

local function warn(self, template, ...)
  local warning = format.line(template:format(...))
  if not lists.set(self.warnings)[warning] then table.insert(self.warnings, warning) end
end

local function by_median(time) return {seconds = time.median, noise = time.ci} end

local function by_mean(time)
  local count = outcome.sample_count(time)
  if count == 1 or not time.stdev then return {seconds = time.mean} end
  return {seconds = time.mean, noise = 1.96 * time.stdev / time.mean / math.sqrt(count or 1)}
end

local function is_known(noise) return noise and noise >= 0 and noise < math.huge end

-- Google Benchmark's single time is already a mean of many iterations, and is taken as exact.
local function assumed_noise(self, estimate, time)
  if is_known(estimate.noise) then return estimate.noise end
  if time.google_timer then
    warn(self, "A time with no repetitions is taken as exact. Use --benchmark_repetitions.")
    return 0
  end
  warn(self, "A time with no interval, as from one sample, is trusted only to a factor of 2.")
  return UNKNOWN_NOISE
end

-- Sets the speed-up, its interval and the verdict. The arithmetic is that of
-- kernels/timing/statistics.c, which compares interleaved variants.
local function set_verdict(self, row)
  local ref, new = row.ref_time, row.new_time
  row.speedup, row.verdict = ref.seconds / new.seconds, "UNSURE"
  local log_half_width = math.sqrt(math.log(1 + assumed_noise(self, ref, row.ref.time)) ^ 2 +
    math.log(1 + assumed_noise(self, new, row.new.time)) ^ 2)
  local low, high = row.speedup * math.exp(-log_half_width), row.speedup * math.exp(log_half_width)
  if is_known(ref.noise) and is_known(new.noise) then row.low, row.high = low, high end
  local floor = self.min_difference / math.min(ref.seconds, new.seconds)
  local limit = 1 + math.max(self.threshold / 100, floor)
  if low > limit then row.verdict = "FAST" end
  if high < 1 / limit then row.verdict = "SLOW" end
  if low >= 1 / limit and high <= limit then row.verdict = "SAME" end
end

local function warn_of_differences(self, ref, new)
  if ref.device ~= new.device then
    warn(self, "The devices differ: %s, and now %s.", ref.device, new.device)
  end
  if ref.flush ~= new.flush then
    warn(self, "The eviction of L2 differs: flush=%s, and now flush=%s.", ref.flush, new.flush)
  end
  if ref.mode ~= new.mode then
    warn(self, "The timing mode differs: %s, and now %s.", ref.mode, new.mode)
  end
  if not (ref.median and new.median) then
    warn(self, "Where a file has no medians, means are compared.")
  end
end

local function compare_times(self, row)
  local ref, new = row.ref.time, row.new.time
  warn_of_differences(self, ref, new)
  local estimate = ref.median and new.median and by_median or by_mean
  row.ref_time, row.new_time = estimate(ref), estimate(new)
  set_verdict(self, row)
  row.regressed = row.verdict == "SLOW"
end

local is_measured, clock_of = outcome.is_measured, outcome.clock_of

local function outcome_of(row)
  if not row then return "absent" end
  if is_measured(row) then return "measured" end
  local reason, suspicion = outcome.why_untimed(row), outcome.suspicion(row)
  if reason then return ("%s (%s)"):format(row.error and "failed" or "skipped", reason) end
  return suspicion and ("suspect (%s)"):format(suspicion) or "a time that is 0 or not a number"
end

local function problem_of(ref, new)
  if not (is_measured(ref) and is_measured(new)) then
    return ("%s in the reference, now %s"):format(outcome_of(ref), outcome_of(new))
  end
  local before, now = ref.time, new.time
  if clock_of(before) ~= clock_of(now) then
    return ("%s in the reference, now %s"):format(clock_of(before), clock_of(now))
  end
  if not (before.median and now.median or before.mean and now.mean) then
    return "one file has only a median, and the other only a mean"
  end
end

local function add_match(self, match)
  local side = match.ref or match.new
  local row = {
    benchmark = side.results.name, results = side.results, params = side.row.params,
    ref = match.ref and match.ref.row, new = match.new and match.new.row,
  }
  row.problem = problem_of(row.ref, row.new)
  -- A reference time that cannot be checked counts as a regression, so that CI does not pass it.
  if row.problem then row.regressed = is_measured(row.ref) end
  if not row.problem then compare_times(self, row) end
  table.insert(row.problem and self.unmatched or self.rows, row)
  self.regressed = self.regressed or row.regressed
end

local function any_row(list, test)
  return lists.find(list, function(results) return lists.find(results.rows, test) end) ~= nil
end

local function is_whole(list) return lists.all(list, outcome.is_whole) end
local function is_googles(row) return row.time and row.time.google_timer end

local function problem_of_reference(whole, chosen)
  if not is_whole(whole) then return "the reference is from a run that did not finish" end
  if not any_row(whole, is_measured) then return "the reference has no measured state" end
  if not any_row(chosen, is_measured) then
    return "the reference has no measured state among those chosen"
  end
end

---Compares two runs. For Google Benchmark's times `min_difference` is 0 by default, since that tool
---resolves nanoseconds by averaging.
---@param ref gpush.Results[]
---@param new gpush.Results[]
---@param options gpush.ComparisonOptions
---@return gpush.Comparison
function comparison.of(ref, new, options)
  local refs, news, warnings = filter.apply("compare", ref, new, options)
  local self = {
    rows = {}, unmatched = {}, warnings = warnings, regressed = false,
    problem = problem_of_reference(ref, refs), threshold = options.threshold or DEFAULT_THRESHOLD,
    min_difference = options.min_difference
      or any_row(ref, is_googles) and 0 or DEFAULT_MIN_DIFFERENCE,
    origins = {ref = ref[1] and ref[1].origin, new = new[1] and new[1].origin},
  }
  local matches, repeated = matching.match(refs, news)
  for _, match in ipairs(matches) do add_match(self, match) end
  if repeated then
    warn(self, "A run has a state twice, such as %s. Such states are paired in order.",
      states.title(repeated.results, repeated.row))
  end
  if not is_whole(new) then warn(self, "The new run did not finish.") end
  if #self.rows == 0 then warn(self, "No state could be compared.") end
  self.passed = not (self.regressed or self.problem)
  return setmetatable(self, Comparison)
end

return comparison
