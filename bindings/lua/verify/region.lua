-- A region is a range of one buffer's memory. It does not keep the buffer alive, and once the
-- buffer is gone its methods do nothing.
local import = ...
local memory = import "memory"

---@class gpush.Region
---@field serial integer The number of its buffer, in order of allocation.
---@field first integer Its first address.
---@field beyond integer The address after its last byte.
---@field lane integer The bytes in which it is counted and poisoned: an item's, or a part of those.
---@field key string Equal for equal regions.
local Region = {}
Region.__index = Region

---What a region holds. The fields are set by the next Region.fetch.
---@class gpush.Summary
---@field digest integer
---@field blank integer A lane's value, repeated to fill 8 bytes.
---@field blanks integer How many lanes have that value.

local owners = setmetatable({}, {__mode = "kv"})
local queued = {}

---A region, from the arguments of a watcher: see bindings/handles/watch.h.
---@return gpush.Region
function Region.new(owner, serial, first, beyond, item_size)
  local region = setmetatable({
    serial = serial, first = first, beyond = beyond, lane = math.min(8, item_size & -item_size),
    key = string.pack("jjj", serial, first, beyond),
  }, Region)
  owners[region] = owner
  return region
end

---Waits for the device, and fills in all the summaries that have been queued.
function Region.fetch()
  local summaries, fields = queued, memory.fetch()
  queued = {}
  for i, summary in pairs(summaries) do
    summary.digest, summary.blanks, summary.blank = table.unpack(fields, 3 * i - 2, 3 * i)
  end
end

---@return any buffer
function Region:owner() return owners[self] end

---@return integer
function Region:bytes() return self.beyond - self.first end

---@return integer
function Region:lanes() return self:bytes() // self.lane end

---@param other gpush.Region
---@return boolean
function Region:overlaps(other)
  return self.serial == other.serial and self.first < other.beyond and other.first < self.beyond
end

local function apply(action, region, ...)
  return action(owners[region], region.first, region.beyond, region.lane, ...)
end

---Queues a summary. It stays empty if the buffer is gone.
---@param blank? integer By default the value of the first lane.
---@return gpush.Summary
function Region:summarize(blank)
  local summary, position, is_full = {}, apply(memory.summarize, self, blank)
  if position then queued[position] = summary end
  if is_full then Region.fetch() end
  return summary
end

---@param blank integer
---@param mark_step integer See kernels/timing/contents.h.
function Region:poison(blank, mark_step) apply(memory.poison, self, blank, mark_step) end

---@param may_be_on_device boolean
---@return any copy To be closed; nil if there is no memory for it.
function Region:save(may_be_on_device) return apply(memory.save, self, may_be_on_device) end

---@param source any A copy from `save`, or a buffer of the region's size.
function Region:restore(source) apply(memory.restore, self, source) end

return Region
