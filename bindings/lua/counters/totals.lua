-- The option `counters` of a measurement: figures for all of the work's kernels together.
local import = ...
local figures = import "counters/figures"
local launches = import "counters/launches"

---@param trial gpush.Trial A trial whose samples have been taken.
---@return table fields To be added to its measurement.
return function(trial)
  local wanted = type(trial.options.counters) == "table" and trial.options.counters or nil
  local list, reason = launches.of(trial,
    {names = wanted or {}, quantities = wanted and {} or figures.QUANTITIES})
  if reason or not list then return {uncounted_reason = reason} end
  if not wanted then return figures.of(list) end
  local counters = {}
  for _, name in ipairs(wanted) do counters[name] = figures.combined(list, name) end
  return {counters = next(counters) and counters or nil}
end
