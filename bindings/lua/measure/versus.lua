-- gpu.versus: verifies and times new work against old work.
local import = ...
local Trial = import "measure/trial"
local Verifier = import "verify/verifier"
local arguments = import "util/arguments"
local attempt = import "util/attempt"
local format = import "util/format"
local measurement = import "measure/measurement"
local options = import "config/options"
local sampling = import "measure/sampling"
local timer = import "timer"

local RULES = options.rules()

---In mode "profile" it has no speed-up and no verdict.
---@class gpush.Versus
---@field old gpush.Measurement
---@field new gpush.Measurement
---@field speedup number The old time over the new.
---@field low number The lower end of the speed-up's 95% interval.
---@field high number
---@field verdict "FAST"|"SLOW"|"SAME"|"UNSURE"
---@field unchecked? boolean There was no `check`, and no result to compare.
local Versus = {__name = "gpush.versus"}

function Versus:__tostring()
  arguments.check_self("printing", self, Versus)
  local times = ("old: %s\nnew: %s"):format(self.old, self.new)
  if not self.verdict then return times end
  return ("%s\n%s: speed-up %sx (%s to %s)%s"):format(times, self.verdict,
    format.fixed(self.speedup, 3), format.fixed(self.low, 3), format.fixed(self.high, 3),
    self.unchecked and ", results unchecked" or "")
end

local function new_trial(side, work, given)
  arguments.check("versus", ("the %s work"):format(side), work, arguments.callback)
  local resolved = options.resolve(given)
  resolved.label = ("%s %s"):format(resolved.label or "versus", side)
  return Trial.new("versus", work, resolved)
end

-- Makes the first run of both trials. Returns whether their results could be compared.
local function start_both(old, new)
  local verifier, compared = Verifier.new(), false
  verifier:verify(old, old:start())
  local results = new:start()
  local failure = attempt(function() compared = verifier:verify(new, results) end)
  if failure then arguments.raise("versus", "the new work failed: %s", failure) end
  if old:lacks_reset() or new:lacks_reset() then new:warn_of_reset() end
  return compared
end

local function sample(trials)
  sampling.run(trials)
  for _, trial in ipairs(trials) do
    if trial.error then error(trial.error, 0) end
  end
end

local function sample_both(old, new)
  if old.options.interleave then return sample {old, new} end
  sample {old}
  sample {new}
end

---@param old_work function
---@param new_work function
---@param given? table
---@return gpush.Versus
local function versus(old_work, new_work, given, ...)
  arguments.check_options("versus", given, RULES)
  arguments.check_no_more("versus", 3, ...)
  local old, new = new_trial("old", old_work, given), new_trial("new", new_work, given)
  local checked = start_both(old, new) or old.options.check
  sample_both(old, new)
  local result = {old = measurement.of(old), new = measurement.of(new)}
  if not checked then result.unchecked = true end
  if old.mode ~= "profile" then
    result.speedup, result.low, result.high, result.verdict =
      timer.compare(old.samples, new.samples, old.options.threshold / 100, new.mode ~= "wall")
  end
  return setmetatable(result, Versus)
end

return {versus = versus}
