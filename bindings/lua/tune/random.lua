-- The search's seeded random numbers. Calling math.random would disturb the user's sequence.

---@class gpush.Random
---@field state integer
local Random = {}
Random.__index = Random

---@param seed integer
---@return gpush.Random
function Random.new(seed) return setmetatable({state = seed}, Random) end

---The next 64 bits of SplitMix64.
---@return integer
function Random:bits()
  self.state = self.state + 0x9E3779B97F4A7C15
  local bits = (self.state ~ self.state >> 30) * 0xBF58476D1CE4E5B9
  bits = (bits ~ bits >> 27) * 0x94D049BB133111EB
  return bits ~ bits >> 31
end

---@param count integer
---@return integer position From 1 to `count`.
function Random:position(count) return (self:bits() >> 1) % count + 1 end

---@return number fraction From 0 to just under 1.
function Random:fraction() return (self:bits() >> 11) * 0x1p-53 end

---Iterates over 0 to `count` - 1 in a random order, without listing them. A counter goes through a
---one-to-one scrambling of its bits, and results that are too large are passed over.
---@param count integer At most 2^62.
---@return fun(): integer?
function Random:permutation(count)
  local width, counter, keys = 2, 0, {self:bits(), self:bits(), self:bits()}
  while 1 << width < count do width = width + 1 end
  local mask = (1 << width) - 1
  return function()
    while counter <= mask do
      local number = counter
      counter = counter + 1
      for round = 1, #keys do
        number = (number + keys[round]) * (keys[round] >> 2 | 1) & mask
        number = number ~ number >> width // 2
      end
      if number < count then return number end
    end
  end
end

return Random
