-- What became of a state: whether it ran, why it has no time, and the figures that every kind of
-- measurement can give, including those read from files that lack samples or medians.
local outcome = {}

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

---Items a second, if the number of items is known.
---@param time gpush.Measurement
---@return number?
function outcome.item_rate(time)
  return time.item_rate or time.elements and time.elements / outcome.seconds(time)
end

return outcome
