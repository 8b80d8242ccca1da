-- A measurement, which gpu.timeit returns: how its fields are computed, and how it prints.
local import = ...
local arguments = import "util/arguments"
local columns = import "report/columns"
local format = import "util/format"
local gpu = import "gpush"
local outcome = import "report/outcome"
local suspicion = import "measure/suspicion"
local timer = import "timer"

local measurement = {}

-- A GPU's short times fall on steps about this far apart. A slight change in the steps' shares,
-- from one measurement to the next, can move the median by a whole step.
local MIN_GPU_INTERVAL = 0.15e-6

-- Longer times drift by about this share from one measurement to the next, too slowly for the
-- samples of one measurement to show it.
local GPU_DRIFT = 0.002

local LARGE_SHARE_OF_L2, NOTABLE_SHARE_OF_TRAFFIC = 0.25, 0.1

---The time of some work. Its fields are listed in report/columns.lua. In mode "profile" it has no
---samples, statistics or traffic.
---@class gpush.Measurement: gpu.Measurement
local Measurement = {__name = "gpush.measurement"}
Measurement.__index = Measurement

---@param options? {bins?: integer, ascii?: boolean}
---@return string
function Measurement:histogram(options, ...)
  arguments.check_self("histogram", self, Measurement)
  return import("plot/histogram").text(self.samples, options, ...)
end

local function method_of(time)
  if time.backend == "host" then return "CPU time" end
  if time.mode == "wall" then return "wall-clock time" end
  return (time.flush == "none" and "warm" or "cold") .. (time.mode == "sync" and ", sync" or "")
end

local function remarks_on(time)
  local throttled = time.throttled > 0 and (", %d more throttled"):format(time.throttled) or ""
  return throttled .. (outcome.has_few_samples(time) and " (few: raise timeout)" or "")
end

local function warnings_on(time)
  return (time.suspect and "\nSUSPECT: " .. time.suspect or "") ..
    (time.unchecked_reason and "\nunchecked: " .. time.unchecked_reason or "") ..
    (time.uncounted_reason and "\nno counters: " .. time.uncounted_reason or "")
end

local function counters_of(time)
  local row, parts = {time = time}, {}
  for _, column in ipairs(columns.list("printed", {row})) do
    local value = column.is_counter and columns.value(column, row)
    if value then parts[#parts + 1] = column.title .. " " .. column.show(value) end
  end
  return parts[1] and "\n" .. format.line(table.concat(parts, "   ")) or ""
end

local function share_of_peak(time)
  if not time.utilization then return "" end
  return (" (%s of peak%s)"):format(format.percent(time.utilization),
    time.output_in_l2 and ', flattered by writes still in L2: try flush = "write"' or "")
end

function Measurement:__tostring()
  arguments.check_self("printing", self, Measurement)
  if self.mode == "profile" then return self.device .. ", run once for a profiler, not timed" end
  local parts = {("%s ±%s"):format(format.time(self.median), format.interval(self.ci))}
  if self.elements then
    parts[#parts + 1] = format.count(self.elements / self.median) .. " items/s"
  end
  if self.bandwidth then
    parts[#parts + 1] = format.bandwidth(self.bandwidth) .. share_of_peak(self)
  end
  if self.flops then parts[#parts + 1] = format.count(self.flops / self.median) .. " FLOP/s" end
  parts[#parts + 1] = ("%s, %s, %d samples%s")
    :format(format.line(self.device), method_of(self), #self.samples, remarks_on(self))
  return table.concat(parts, "   ") .. counters_of(self) .. warnings_on(self)
end

-- A count of 0 means that the work called none of gpush's algorithms, so its traffic is unknown.
local function given_or_counted(given, counted)
  if given then return math.tointeger(given) end
  return counted > 0 and counted or nil
end

-- Eviction by reading leaves L2 clean, so the work's last writes need not reach memory in its time.
local function is_flattered(time, trial, device)
  local cached = math.min(trial.traffic.written_bytes, device.l2_bytes)
  return time.flush == "read" and cached >= LARGE_SHARE_OF_L2 * device.l2_bytes and
    cached >= NOTABLE_SHARE_OF_TRAFFIC * time.bytes
end

local function add_traffic(time, trial, device)
  time.elements = given_or_counted(trial.options.elements, trial.traffic.elements)
  time.bytes = given_or_counted(trial.options.bytes, trial.traffic.bytes)
  time.bandwidth = time.bytes and time.bytes / time.median
  if time.bandwidth and device.peak_bandwidth > 0 then
    time.utilization = time.bandwidth / device.peak_bandwidth
    time.output_in_l2 = is_flattered(time, trial, device) or nil
  end
  time.flops = trial.options.flops
end

---@param trial gpush.Trial
---@return gpush.Measurement
function measurement.of(trial)
  local device, timed = gpu.device(), trial.mode ~= "profile"
  local time = timed and timer.summarize(trial.samples) or {}
  time.samples, time.timed_out = trial.samples, timed and not trial:is_precise()
  time.batch, time.walltime, time.throttled = trial.batch_time, trial.spent, trial.throttled
  time.clock = trial.clocks[1] and timer.summarize(trial.clocks).mean
  time.flush = timed and trial.mode ~= "wall" and trial.options.flush or "none"
  time.mode, time.device, time.backend = trial.mode, device.name, device.backend
  if timed and trial.mode ~= "wall" then
    time.ci = math.max(time.ci, MIN_GPU_INTERVAL / time.median, GPU_DRIFT)
  end
  if timed then
    add_traffic(time, trial, device)
    time.suspect = suspicion.of(trial, time, device)
  end
  time.unchecked_reason = trial.unchecked_reason
  for field, value in pairs(trial.counted or {}) do time[field] = value end
  return setmetatable(time, Measurement)
end

---Makes a measurement of fields that were read from a file.
---@param fields table
---@return gpush.Measurement
function measurement.restore(fields) return setmetatable(fields, Measurement) end

return measurement
