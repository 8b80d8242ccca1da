-- Poisons the memory of some results: fills it with a pattern before the work runs, to see whether
-- the work really writes its results.
--
-- That memory may also hold an input that the work returns, or a part of an output that no variant
-- writes, and gpush cannot tell these from an output. So the memory is restored afterwards, and a
-- variant's results are compared with the baseline's results after the same pattern.
local import = ...
local internals = import "internals"

local poison = {}

-- One pattern could happen to be the right answer, but two cannot both be. The patterns are bytes
-- of 0 and of 1, which are valid in every item type.
poison.PATTERNS = 2

---The memory behind some results, as buffers of bytes.
---@param values any[]
---@return any[]
function poison.targets(values)
  local targets = {}
  for _, value in ipairs(values) do
    for _, buffer in ipairs(internals.buffers(value)) do
      targets[#targets + 1] = buffer:view("u8")
    end
  end
  return targets
end

-- Whether a buffer has not been freed. The work may free what its previous run returned.
local function is_live(buffer) return #internals.buffers(buffer) > 0 end

local function restore(saved)
  for target, bytes in pairs(saved) do
    if is_live(target) then bytes:copy(target) end
    bytes:free()
  end
end

---Calls `action` with the targets poisoned, and then restores them. Neighbouring targets get
---different bytes, so that a copy from one to the next has a visible effect.
---@generic T
---@param targets any[]
---@param pattern integer From 1 to PATTERNS.
---@param action fun(): T
---@return T
function poison.during(targets, pattern, action)
  local saved <close> = setmetatable({}, {__close = restore})
  for _, target in ipairs(targets) do
    if is_live(target) then saved[target] = target:collect() end
  end
  for i, target in ipairs(targets) do
    if saved[target] then target:fill((pattern + i) % 2) end
  end
  return action()
end

return poison
