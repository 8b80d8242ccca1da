-- Measures the batch time, as NVBench calls it: the mean time of a run when many runs are queued
-- back to back, with a warm cache.
local import = ...
local timer = import "timer"

local batch_time = {}

-- A series of runs is queued behind one gate. So the series must fit the driver's queue of about
-- 1000 launches, each of which takes the device over a microsecond, and the host must finish
-- queueing the series long before the gate times out.
local MAX_RUNS, DEVICE_SECONDS, HOST_SECONDS = 100, 0.001, 0.02

local MAX_SERIES, TOTAL_SECONDS = 5, 0.01

local function series_length(trial)
  local on_device = DEVICE_SECONDS / timer.summarize(trial.samples).median
  local on_host = HOST_SECONDS * #trial.samples / trial.spent
  return math.max(1, math.floor(math.min(MAX_RUNS, on_device, on_host)))
end

-- Returns the seconds for one run, or nil if the gate did not stay closed for the whole series.
local function time_series(work, runs)
  local seconds, work_kind = timer.sample(function()
    for _ = 1, runs do work() end
  end, "gated", "none")
  return work_kind == "queued" and seconds / runs or nil
end

---Sets `trial.batch_time`, unless the trial's mode or options rule a batch time out.
---@param trial gpush.Trial A trial that has its samples.
function batch_time.measure(trial)
  if trial.mode ~= "gated" or trial.options.reset or not trial.options.batch then return end
  local runs, began = series_length(trial), timer.now()
  local cache_is_warm = time_series(trial.work, 1)
  if not cache_is_warm then return end
  local sum, count = 0, 0
  repeat
    local seconds = time_series(trial.work, runs)
    if not seconds then return end
    sum, count = sum + seconds, count + 1
  until count == MAX_SERIES or timer.now() - began > TOTAL_SECONDS
  trial.batch_time = sum / count
end

return batch_time
