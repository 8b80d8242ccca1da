-- The batch time: that of one run among many in a row, with a warm cache.
local import = ...
local timer = import "timer"

local batch = {}

-- A whole batch waits behind the gate, so it must fit the driver's queue of about 1000 launches,
-- each of which takes over a microsecond, and be queued long before the gate gives up.
local MAX_RUNS, DEVICE_SECONDS, HOST_SECONDS = 100, 0.001, 0.02

local MAX_BATCHES, TOTAL_SECONDS = 5, 0.01

local function runs_in_batch(trial)
  local on_device = DEVICE_SECONDS / timer.summarize(trial.samples).median
  local on_host = HOST_SECONDS * #trial.samples / trial.spent
  return math.max(1, math.floor(math.min(MAX_RUNS, on_device, on_host)))
end

-- Returns the seconds for one run, or nil if the gate did not hold.
local function time_batch(work, runs)
  local seconds, work_kind = timer.sample(function()
    for _ = 1, runs do work() end
  end, "gated", "none")
  return work_kind == "queued" and seconds / runs or nil
end

---Sets the trial's `batch`, if it can have one.
---@param trial gpush.Trial It has been sampled.
function batch.measure(trial)
  if trial.mode ~= "gated" or trial.options.reset or not trial.options.batch then return end
  local runs, began = runs_in_batch(trial), timer.now()
  local cache_is_warm = time_batch(trial.work, 1)
  if not cache_is_warm then return end
  local sum, count = 0, 0
  repeat
    local seconds = time_batch(trial.work, runs)
    if not seconds then return end
    sum, count = sum + seconds, count + 1
  until count == MAX_BATCHES or timer.now() - began > TOTAL_SECONDS
  trial.batch = sum / count
end

return batch
