-- gpu.inspect: times some work briefly, lists its launches, and says why it is as fast as it is.
local import = ...
local Trial = import "measure/trial"
local arguments = import "util/arguments"
local findings = import "inspect/findings"
local gpu = import "gpush"
local launches = import "counters/launches"
local layout = import "inspect/layout"
local lists = import "util/lists"
local measurement = import "measure/measurement"
local names = import "counters/names"
local options = import "config/options"
local sampling = import "measure/sampling"
local summary = import "inspect/summary"

local RULES = {}
for _, name in ipairs {"reset", "counters", "flush", "sync"} do
  RULES[name] = options.rules()[name]
end

local QUANTITIES = lists.sorted_keys(names.STANDARD)

-- Counting takes about 5 ms for each kernel.
local MAX_COUNTED = 32

local MAX_SAMPLING_SECONDS = 0.1

---What gpu.inspect returns. Its fields are listed in help/topics/inspecting.lua.
---@class gpush.Inspection: gpu.Inspection
---@field launches gpush.Launch[]
local Inspection = {__name = "gpush.inspection"}

local named_counters = setmetatable({}, {__mode = "k"})

function Inspection:__tostring()
  arguments.check_self("printing", self, Inspection)
  return layout(self, named_counters[self] or {})
end

-- These options override the settings, which are meant for measurements.
local function options_of(given)
  local resolved = options.resolve(given)
  return lists.merge(resolved, {timeout = math.min(resolved.timeout, MAX_SAMPLING_SECONDS),
    batch = false, profile = false, counters = false})
end

local function measure(trial)
  if trial.options.reset then trial.options.reset() end
  trial:accept_first_run(trial:run_untimed())
  if trial:lacks_reset() then trial:warn_of_reset() end
  sampling.run {trial}
  if trial.error then error(trial.error, 0) end
  return measurement.of(trial)
end

local function note_on(list, reason)
  if not list then return ("No launches or counters: %s."):format(reason) end
  if reason then return ("No counters: %s."):format(reason) end
  if not list[1] then return "The work launches nothing on the device." end
  local kernels = launches.kernels_in(list)
  return #kernels > MAX_COUNTED and kernels[1].counters and
    ("Only the first %d kernels have counters."):format(MAX_COUNTED) or nil
end

---@param work function
---@param given? table
---@return gpush.Inspection
local function inspect(work, given, ...)
  arguments.check("inspect", "the work", work, arguments.callback)
  arguments.check_options("inspect", given, RULES)
  arguments.check_no_more("inspect", 2, ...)
  local counters = (given or {}).counters
  local named = type(counters) == "table" and lists.copy(counters) or {}
  launches.check_counters("inspect", counters)
  local trial = Trial.new("inspect", work, options_of(given))
  local time, device = measure(trial), gpu.device()
  local list, reason = launches.of(trial, counters ~= false and
    {names = named, quantities = QUANTITIES, max_kernels = MAX_COUNTED} or nil)
  local inspection = {time = time, device = device, launches = {}, note = note_on(list, reason)}
  for i, launch in ipairs(list or {}) do
    inspection.launches[i] = lists.merge(launch, summary.figures({launch}, device))
  end
  inspection.findings = findings(inspection.launches, time.median, device)
  named_counters[inspection] = named
  return setmetatable(inspection, Inspection)
end

return {inspect = inspect}
