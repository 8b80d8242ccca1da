-- Finds times that cannot be believed: work that escapes the timed interval on another stream, runs
-- that queue nothing, and rates beyond what the memory can deliver.
local import = ...
local format = import "util/format"
local timer = import "timer"

local suspicion = {}

-- A delay of the host can look like stray work, so this many runs in a row must show it.
local STRAY_RUNS = 3

-- Traffic of this many times L2's size cannot be served from L2. The peak comes from the memory's
-- nominal clock, which gets some slack.
local BEYOND_L2, PEAK_SLACK = 4, 1.02

local function find_stray_work(trial, mode)
  local function sample()
    if trial.options.reset then trial.options.reset() end
    if not trial:settle() then return end
    timer.mark_search()
    timer.sample(trial.work, mode, "none")
  end
  local stray = trial:settle() and timer.find_stray_work(function()
    sample()
    sample()
  end)
  return not trial.shares_device and stray or nil
end

local function is_always_late(trial)
  for _ = 2, STRAY_RUNS do
    local stray = find_stray_work(trial, "sync")
    if stray and not stray.is_late then return false end
  end
  return true
end

---Looks once for work outside the timed interval, if the trial could have any. Work that begins
---before the gate opens, or that gpush did not see being queued, only needs the mode "sync".
---Host work counts as queueing something, unless the trace shows that it does not.
---@param trial gpush.Trial
function suspicion.search_streams(trial)
  if not trial.options.uses_stream or trial.times_loading or trial.backend == "host" then return end
  local is_unseen = trial.mode == "wall"
  if trial.was_searched or not (trial.is_foreign or is_unseen) then return end
  trial.was_searched = true
  local stray = find_stray_work(trial, "sync")
  if not stray then return end
  if stray.is_late and is_always_late(trial) then
    trial.leaves_work = true
    trial.suspect = "work that it launched on another stream went on after the timed interval; " ..
      "make gpush's stream wait for that work"
  elseif stray.has_work and is_unseen then
    trial:change_mode("sync")
  elseif stray.was_traced and not stray.has_work and trial.host_work then
    trial:change_mode("wall")
  elseif stray.was_traced and trial.mode == "gated" then
    if (find_stray_work(trial, "gated") or stray).is_early then trial:change_mode("sync") end
  end
end

local function beyond_peak(trial, time, device)
  local bytes = math.min(time.bytes or 0, trial.footprint or math.huge)
  if time.flush == "none" or bytes < BEYOND_L2 * device.l2_bytes then return nil end
  local least_rate = (bytes - device.l2_bytes) / time.median
  if least_rate <= PEAK_SLACK * device.peak_bandwidth then return nil end
  return ("its bandwidth is %s of the device's peak, so it cannot be moving all those bytes")
    :format(format.percent(time.utilization))
end

---Why a measurement cannot be believed; nil if it can.
---@param trial gpush.Trial
---@param time gpush.Measurement
---@param device table As from gpu.device.
---@return string?
function suspicion.of(trial, time, device)
  if trial.suspect then return trial.suspect end
  if trial.traffic.has_queued and 2 * trial.idle_samples >= #trial.samples then
    return "its timed runs queued nothing on the device, though its first run did"
  end
  return time.utilization and beyond_peak(trial, time, device) or nil
end

return suspicion
