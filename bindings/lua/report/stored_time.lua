-- A measurement from a file that has no samples, such as NVBench's or Google Benchmark's.
local import = ...
local arguments = import "util/arguments"
local format = import "util/format"
local outcome = import "report/outcome"

local stored_time = {}

---A measurement from NVBench's old files has no median.
---@class gpush.StoredTime: gpush.Measurement
---@field relative_stdev? number
local StoredTime = {__name = "gpush.measurement"}
StoredTime.__index = StoredTime

function StoredTime:__tostring()
  arguments.check_self("printing", self, StoredTime)
  local interval = self.ci and " ±" .. format.interval(self.ci) or ""
  local suspicion = self.suspect and "   SUSPECT: " .. self.suspect or ""
  return format.line(("%s%s   %s, %s %s time%s"):format(format.time(outcome.seconds(self)),
    interval, self.device, self.median and "median" or "mean",
    self.google_timer or self.mode == "wall" and "CPU" or "GPU", suspicion))
end

function StoredTime.histogram() arguments.raise("histogram", "its file holds no samples") end

---@param fields table
---@return gpush.Measurement
function stored_time.of(fields) return setmetatable(fields, StoredTime) end

return stored_time
