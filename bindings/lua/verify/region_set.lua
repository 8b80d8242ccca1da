-- A set of bytes of buffers. For each buffer it keeps sorted ranges that neither overlap nor touch.

---@class gpush.RegionSet
---@field bytes integer
---@field ranges table<integer, {first: integer, beyond: integer}[]> By the buffer's serial number.
local RegionSet = {}
RegionSet.__index = RegionSet

---@param regions? gpush.Region[]
---@return gpush.RegionSet
function RegionSet.new(regions)
  local set = setmetatable({bytes = 0, ranges = {}}, RegionSet)
  for _, region in ipairs(regions or {}) do set:add(region) end
  return set
end

local function first_ending_after(ranges, address)
  local low, high = 1, #ranges + 1
  while low < high do
    local middle = (low + high) // 2
    if ranges[middle].beyond > address then high = middle else low = middle + 1 end
  end
  return low
end

local function range_at(set, region)
  local ranges = set.ranges[region.serial]
  return ranges and ranges[first_ending_after(ranges, region.first)]
end

---@param region gpush.Region
---@return boolean
function RegionSet:overlaps(region)
  local range = range_at(self, region)
  return range ~= nil and range.first < region.beyond
end

---@param region gpush.Region
---@return boolean
function RegionSet:covers(region)
  local range = range_at(self, region)
  return range ~= nil and range.first <= region.first and region.beyond <= range.beyond
end

---@param regions gpush.Region[]
---@return boolean
function RegionSet:overlaps_any(regions)
  for _, region in ipairs(regions) do
    if self:overlaps(region) then return true end
  end
  return false
end

---@param region gpush.Region
function RegionSet:add(region)
  local ranges, first, beyond = self.ranges[region.serial] or {}, region.first, region.beyond
  local place = first_ending_after(ranges, first - 1)
  while ranges[place] and ranges[place].first <= beyond do
    local range = table.remove(ranges, place)
    first, beyond = math.min(first, range.first), math.max(beyond, range.beyond)
    self.bytes = self.bytes - (range.beyond - range.first)
  end
  table.insert(ranges, place, {first = first, beyond = beyond})
  self.ranges[region.serial], self.bytes = ranges, self.bytes + (beyond - first)
end

return RegionSet
