-- What gpu.timeit returns, and how it prints.
local import = ...
local format = import "format"
local gpu = import "gpush"
local timer = import "timer"

local measurement = {}

---Times are in seconds.
---@class gpush.Measurement
---@field median number
---@field ci number Half the width of the median's 95% interval, over the median.
---@field mean number
---@field stdev number
---@field min number
---@field max number
---@field samples number[] In the order taken.
---@field timed_out boolean Sampling ended short of `precision` or `min_samples`.
---@field mode gpush.Mode
---@field flush string
---@field elements? integer
---@field bytes? integer
---@field bandwidth? number Bytes a second.
---@field utilization? number The bandwidth over the device's peak.
---@field device string
---@field backend string
local Measurement = {__name = "gpush.measurement"}

local function method_of(time)
  if time.backend == "host" then return "CPU time" end
  if time.mode == "wall" then return "wall-clock time" end
  return (time.flush == "none" and "warm" or "cold") .. (time.mode == "sync" and ", sync" or "")
end

function Measurement:__tostring()
  local parts = {("%s ±%s"):format(format.time(self.median), format.percent(self.ci, 1))}
  if self.elements then
    parts[#parts + 1] = format.count(self.elements / self.median) .. " items/s"
  end
  if self.bandwidth then
    local share = self.utilization and (" (%s of peak)"):format(format.percent(self.utilization, 0))
    parts[#parts + 1] = format.bandwidth(self.bandwidth) .. (share or "")
  end
  parts[#parts + 1] = ("%s, %s, %d samples%s")
    :format(self.device, method_of(self), #self.samples, self.timed_out and ", timed out" or "")
  return table.concat(parts, "   ")
end

-- A count of 0 means that the work is not gpush's, so nothing is known of its traffic.
local function given_or_counted(given, counted)
  if given then return math.tointeger(given) end
  return counted > 0 and counted or nil
end

---@param trial gpush.Trial
---@return gpush.Measurement
function measurement.of(trial)
  local device, time = gpu.device(), timer.summarize(trial.samples)
  time.samples, time.timed_out = trial.samples, not trial:is_precise()
  time.mode, time.flush = trial.mode, trial.mode == "wall" and "none" or trial.options.flush
  time.device, time.backend = device.name, device.backend
  time.elements = given_or_counted(trial.options.elements, trial.traffic.elements)
  time.bytes = given_or_counted(trial.options.bytes, trial.traffic.bytes)
  time.bandwidth = time.bytes and time.bytes / time.median
  if time.bandwidth and device.peak_bandwidth > 0 then
    time.utilization = time.bandwidth / device.peak_bandwidth
  end
  return setmetatable(time, Measurement)
end

return measurement
