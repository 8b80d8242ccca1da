-- Runs work with the memory of its results overwritten, to see whether it really writes them.
--
-- Nothing tells an output from an input that the work also returns, or from the part of an output
-- that no variant writes. So the memory is restored afterwards, and what a variant makes of the
-- poison is compared with what the baseline made of the same poison.
local import = ...
local internals = import "internals"

local poison = {}

-- Any one pattern could be the right answer, but not both. Bytes of 0 and 1 are valid in any type.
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

-- The work may free what it returned the time before.
local function is_live(buffer) return #internals.buffers(buffer) > 0 end

local function restore(saved)
  for target, bytes in pairs(saved) do
    if is_live(target) then bytes:copy(target) end
    bytes:free()
  end
end

---Neighbouring targets get different bytes, or copying one to the other would change nothing.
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
