-- gpu.timeit: measures one piece of work.
local import = ...
local Trial = import "measure/trial"
local Verifier = import "verify/verifier"
local arguments = import "util/arguments"
local measurement = import "measure/measurement"
local options = import "config/options"
local sampling = import "measure/sampling"

local RULES = options.rules()

---@param work function
---@param given? table
---@return gpush.Measurement
local function timeit(work, given, ...)
  arguments.check("timeit", "the work", work, arguments.callback)
  arguments.check_options("timeit", given, RULES)
  arguments.check_no_more("timeit", 2, ...)
  local trial = Trial.new("timeit", work, options.resolve(given))
  local verifier <close> = Verifier.new()
  trial:blame_work("the work", verifier.start, verifier)
  if trial:lacks_reset() then trial:warn_of_reset() end
  sampling.run {trial}
  if trial.error then error(trial.error, 0) end
  trial:blame_work("the work", verifier.finish, verifier)
  -- With no check, nothing was asked to be right.
  if not trial.options.check then trial.unchecked_reason = nil end
  return measurement.of(trial)
end

return {timeit = timeit}
