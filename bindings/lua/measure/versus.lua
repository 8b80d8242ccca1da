-- gpu.versus: verifies and times new work against old work.
local import = ...
local Trial = import "measure/trial"
local Verifier = import "verify/verifier"
local arguments = import "util/arguments"
local format = import "util/format"
local measurement = import "measure/measurement"
local options = import "config/options"
local sampling = import "measure/sampling"
local verdict = import "measure/verdict"

local RULES = options.rules()

---What gpu.versus returns. It has no speed-up and no verdict in mode "profile", if a time is
---suspect, or if the times are by different clocks.
---@class gpush.Versus
---@field old gpush.Measurement
---@field new gpush.Measurement
---@field speedup number The old time over the new.
---@field low number The lower end of the speed-up's 95% interval.
---@field high number
---@field verdict "FAST"|"SLOW"|"SAME"|"UNSURE"
---@field unchecked? boolean A wrong result could have gone unnoticed.
---@field unchecked_reason? string
local Versus = {__name = "gpush.versus"}

local function why_no_verdict(versus)
  if versus.old.mode == "profile" then return "" end
  return "\nNo speed-up, since " .. ((versus.old.suspect or versus.new.suspect) and
    "a time is suspect" or "only one time is the GPU's; uses_stream = false makes both the host's")
end

function Versus:__tostring()
  arguments.check_self("printing", self, Versus)
  local times = ("old: %s\nnew: %s"):format(self.old, self.new)
  if not self.verdict then return times .. why_no_verdict(self) end
  local needs_time = self.verdict == "UNSURE" and (self.old.timed_out or self.new.timed_out)
  return ("%s\n%s: speed-up %sx (%s to %s)%s%s"):format(times, self.verdict,
    format.fixed(self.speedup, 3), format.fixed(self.low, 3), format.fixed(self.high, 3),
    needs_time and ", needs a longer timeout" or "", self.unchecked and ", results unchecked" or "")
end

local function new_trial(side, work, given)
  arguments.check("versus", ("the %s work"):format(side), work, arguments.callback)
  local resolved = options.resolve(given)
  resolved.label = ("%s %s"):format(resolved.label or "versus", side)
  local trial = Trial.new("versus", work, resolved)
  trial.title = ("the %s work"):format(side)
  return trial
end

local function raise_errors(trials)
  for _, trial in ipairs(trials) do
    if trial.error then trial:blame_work(trial.title, function() error(trial.error, 0) end) end
  end
end

local function measure(old, new)
  local verifier <close> = Verifier.new(2)
  for _, trial in ipairs {old, new} do trial:blame_work(trial.title, verifier.start, verifier) end
  raise_errors {old}
  if old:lacks_reset() or new:lacks_reset() then new:warn_of_reset() end
  for _, trials in ipairs(old.options.interleave and {{old, new}} or {{old}, {new}}) do
    sampling.run(trials)
    raise_errors(trials)
    for _, trial in ipairs(trials) do trial:blame_work(trial.title, verifier.finish, verifier) end
  end
end

local function why_unchecked(trial)
  return trial.unchecked_reason and ("%s: %s"):format(trial.title, trial.unchecked_reason)
end

---@param old_work function
---@param new_work function
---@param given? table
---@return gpush.Versus
local function versus(old_work, new_work, given, ...)
  arguments.check_options("versus", given, RULES)
  arguments.check_no_more("versus", 3, ...)
  local old, new = new_trial("old", old_work, given), new_trial("new", new_work, given)
  measure(old, new)
  local result = {old = measurement.of(old), new = measurement.of(new)}
  result.unchecked_reason = why_unchecked(new) or why_unchecked(old)
  result.unchecked = result.unchecked_reason and true
  local is_believed = old.mode ~= "profile" and not (result.old.suspect or result.new.suspect)
  if is_believed and verdict.has_one_clock(old, new) then
    result.speedup, result.low, result.high, result.verdict = verdict.of(old, new)
  end
  return setmetatable(result, Versus)
end

return {versus = versus}
