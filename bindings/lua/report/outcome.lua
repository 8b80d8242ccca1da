-- What became of a state: whether it ran, why it has no time, and the figures that every kind of
-- measurement can give, including those read from files that lack samples or medians.
local import = ...
local lists = import "util/lists"

local outcome = {}

local FEW_SAMPLES = 10

---One state and its results. Its fields are listed in report/columns.lua.
---@class gpush.Row: gpu.Row
---@field time? gpush.Measurement

---True once the row has a time, a skip reason or an error. An interrupted sweep leaves rows that
---have none of them.
---@param row gpush.Row
---@return boolean
function outcome.is_finished(row) return (row.time or row.skipped or row.error) ~= nil end

---Why a finished row has no time that can be stored or compared; nil if it has one.
---@param row gpush.Row
---@return string?
function outcome.why_untimed(row)
  if row.time and row.time.mode == "profile" then return "profiled, not timed" end
  return row.error or row.skipped
end

---False if a state has not run, or if the results are from a run that did not finish.
---@param results gpush.Results
---@return boolean
function outcome.is_whole(results)
  return results.finished ~= false and lists.all(results.rows, outcome.is_finished)
end

---Why the row's time cannot be believed; nil if it can, or if there is none.
---@param row gpush.Row
---@return string?
function outcome.suspicion(row) return row.time and (row.suspect or row.time.suspect) end

local function is_positive(seconds) return seconds == nil or seconds > 0 and seconds < math.huge end

---Whether the row's time can be set against another run's. A time of 0, as from a timer that was
---never set, would make every ratio meaningless.
---@param row? gpush.Row
---@return boolean
function outcome.is_measured(row)
  return row ~= nil and row.time ~= nil and not (outcome.why_untimed(row) or outcome.suspicion(row))
    and is_positive(row.time.median) and is_positive(row.time.mean)
end

---Names the clock that took the time. Times by different clocks cannot be compared.
---@param time gpush.Measurement
---@return string
function outcome.clock_of(time)
  if time.google_timer then return ("Google Benchmark's %s time"):format(time.google_timer) end
  if time.backend == "host" then return "CPU time on the host back end" end
  return time.mode == "wall" and "wall-clock time" or "GPU time"
end

local function is_believed(row) return row.time and not outcome.suspicion(row) end

---@param rows gpush.Row[] Those of one group.
---@return gpush.Row?
function outcome.baseline(rows) return lists.find(rows, function(row) return row.baseline end) end

-- In a group whose rows could not all be compared, some times are by the host's clock.
local function has_two_clocks(rows)
  return outcome.baseline(rows) and
    lists.find(rows, function(row) return is_believed(row) and not row.speedup end) and
    lists.find(rows, function(row) return is_believed(row) and row.time.mode ~= "wall" end)
end

---The row with the least time. A suspect time does not count, and neither does a wall-clock time
---that could not be compared with the GPU times of its group.
---@param rows gpush.Row[]
---@return gpush.Row?
function outcome.fastest(rows)
  local best, least, skips_wall = nil, math.huge, has_two_clocks(rows)
  for _, row in ipairs(rows) do
    local counts = is_believed(row) and not (skips_wall and row.time.mode == "wall")
    local seconds = counts and outcome.seconds(row.time)
    if seconds and seconds < least then best, least = row, seconds end
  end
  return best
end

---The time to show: the median, or the mean if an old file has no median. A profile has neither.
---@param time gpush.Measurement
---@return number
function outcome.seconds(time) return time.median or time.mean end

---The number of samples. NVBench's files hold this number, but not the samples.
---@param time gpush.Measurement
---@return integer?
function outcome.sample_count(time)
  return #time.samples > 0 and #time.samples or time.sample_count
end

---Whether the timeout left too few samples for a dependable interval.
---@param time gpush.Measurement
---@return boolean
function outcome.has_few_samples(time)
  return time.timed_out == true and (outcome.sample_count(time) or 0) < FEW_SAMPLES
end

---Items a second, if the number of items is known.
---@param time gpush.Measurement
---@return number?
function outcome.item_rate(time)
  return time.item_rate or time.elements and time.elements / outcome.seconds(time)
end

return outcome
