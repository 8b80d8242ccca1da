-- A set of memory addresses, kept as sorted ranges that neither overlap nor touch. A range includes
-- `first` and excludes `beyond`.

---@class gpush.Addresses
---@field [integer] {first: integer, beyond: integer}
local Addresses = {}
Addresses.__index = Addresses

---@return gpush.Addresses
function Addresses.new() return setmetatable({}, Addresses) end

local function first_ending_after(ranges, address)
  local low, high = 1, #ranges + 1
  while low < high do
    local middle = (low + high) // 2
    if ranges[middle].beyond > address then high = middle else low = middle + 1 end
  end
  return low
end

---@param first integer
---@param beyond integer
---@return boolean
function Addresses:overlaps(first, beyond)
  local range = self[first_ending_after(self, first)]
  return first < beyond and range ~= nil and range.first < beyond
end

---@param first integer
---@param beyond integer
function Addresses:add(first, beyond)
  if first == beyond then return end
  local place = first_ending_after(self, first - 1)
  while self[place] and self[place].first <= beyond do
    local range = table.remove(self, place)
    first, beyond = math.min(first, range.first), math.max(beyond, range.beyond)
  end
  table.insert(self, place, {first = first, beyond = beyond})
end

return Addresses
