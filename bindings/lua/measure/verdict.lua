-- Compares the times of two variants.
local import = ...
local timer = import "timer"

local verdict = {}

---Whether both times are by one clock, or the script chose the host's clock where it is used.
---@param baseline gpush.Trial
---@param variant gpush.Trial
---@return boolean
function verdict.has_one_clock(baseline, variant)
  if (baseline.mode == "wall") == (variant.mode == "wall") then return true end
  return not (baseline.mode == "wall" and baseline or variant).options.uses_stream
end

---@param baseline gpush.Trial
---@param variant gpush.Trial
---@return number speedup
---@return number low
---@return number high
---@return "FAST"|"SLOW"|"SAME"|"UNSURE" verdict
---@return boolean is_open Whether a narrower interval could still give a clearer verdict.
function verdict.of(baseline, variant)
  return timer.compare(baseline.samples, variant.samples, variant.options.threshold / 100,
    variant.mode ~= "wall")
end

return verdict
