-- Compares new results with reference results that were measured at another time, state by state.
local import = ...
local arguments = import "util/arguments"
local comparison_table = import "results/comparison_table"
local matching = import "results/matching"
local outcome = import "report/outcome"

local comparison = {}

local DEFAULT_THRESHOLD, DEFAULT_MIN_DIFFERENCE = 5, 1e-6

---@class gpush.Limits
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
---@field threshold number
---@field min_difference number
local Comparison = {__name = "gpush.comparison"}

function Comparison:__tostring()
  arguments.check_self("printing", self, Comparison)
  return comparison_table.render(self)
end

local function warn(self, format, ...)
  local warning = format:format(...)
  for _, known in ipairs(self.warnings) do
    if known == warning then return end
  end
  table.insert(self.warnings, warning)
end

local function by_median(time) return {seconds = time.median, noise = time.ci} end

local function by_mean(time)
  local count = outcome.sample_count(time)
  if count == 1 or not time.stdev then return {seconds = time.mean} end
  return {seconds = time.mean, noise = 1.96 * time.stdev / time.mean / math.sqrt(count or 1)}
end

local function is_known(time) return time.seconds > 0 and time.noise and time.noise < math.huge end

-- Sets the speed-up, its interval and the verdict. The arithmetic is that of
-- kernels/timing/statistics.c, which compares interleaved variants.
local function set_verdict(self, row)
  local ref, new = row.ref_time, row.new_time
  row.speedup, row.verdict = ref.seconds / new.seconds, "UNSURE"
  if not (is_known(ref) and is_known(new)) then return end
  local log_half_width = math.sqrt(math.log(1 + ref.noise) ^ 2 + math.log(1 + new.noise) ^ 2)
  row.low = row.speedup * math.exp(-log_half_width)
  row.high = row.speedup * math.exp(log_half_width)
  local floor = self.min_difference / math.min(ref.seconds, new.seconds)
  local limit = 1 + math.max(self.threshold / 100, floor)
  if row.low > limit then row.verdict = "FAST" end
  if row.high < 1 / limit then row.verdict = "SLOW" end
  if row.low >= 1 / limit and row.high <= limit then row.verdict = "SAME" end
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

local function is_measured(row) return row ~= nil and not outcome.why_untimed(row) end

local function outcome_of(row)
  if not row then return "absent" end
  if is_measured(row) then return "measured" end
  return ("%s (%s)"):format(row.error and "failed" or "skipped", outcome.why_untimed(row))
end

local function clock_of(time)
  if time.backend == "host" then return "CPU time on the host back end" end
  return time.mode == "wall" and "wall-clock time" or "GPU time"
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

---@param ref gpush.Results[]
---@param new gpush.Results[]
---@param limits gpush.Limits
---@return gpush.Comparison
function comparison.of(ref, new, limits)
  local self = {
    rows = {}, unmatched = {}, warnings = {}, regressed = false,
    threshold = limits.threshold or DEFAULT_THRESHOLD,
    min_difference = limits.min_difference or DEFAULT_MIN_DIFFERENCE,
  }
  for _, match in ipairs(matching.match(ref, new)) do add_match(self, match) end
  if #self.rows == 0 then warn(self, "No state could be compared.") end
  return setmetatable(self, Comparison)
end

return comparison
