-- Remembers what timed work has left in its outputs. If later work finds the same bytes there, they
-- are an earlier answer and not data of the user's, so the later work must not depend on them.
local import = ...
local lists = import "util/lists"

local leftovers = {}

---@class gpush.Leftover
---@field region gpush.Region
---@field digest integer What the work left there.
---@field blank? integer A value to fill the region with, on which that work was still right.

---@type table<any, gpush.Leftover[]>
local by_buffer = setmetatable({}, {__mode = "k"})

local function overlapping(region, is_wanted)
  return lists.filter(by_buffer[region:owner()] or {}, function(leftover)
    return leftover.region:overlaps(region) == is_wanted
  end)
end

---@param region gpush.Region
---@param leftover? gpush.Leftover Nil forgets the region.
function leftovers.remember(region, leftover)
  local buffer = region:owner()
  if buffer then by_buffer[buffer] = lists.append(overlapping(region, false), {leftover}) end
end

---The leftovers that a run came across, and what their regions held then, by a buffer's serial.
---@alias gpush.FoundLeftovers table<integer, table<gpush.Leftover, gpush.Summary>>

---Queues a summary of each leftover in the region, unless `found` has one.
---@param region gpush.Region
---@param found gpush.FoundLeftovers
function leftovers.look_for(region, found)
  for _, leftover in ipairs(overlapping(region, true)) do
    local summaries = found[region.serial] or {}
    found[region.serial] = summaries
    summaries[leftover] = summaries[leftover] or leftover.region:summarize()
  end
end

---A leftover that was still in the region, once the summaries of `look_for` have been fetched.
---@param region gpush.Region
---@param found gpush.FoundLeftovers
---@return gpush.Leftover?
function leftovers.find(region, found)
  for leftover, summary in pairs(found[region.serial] or {}) do
    if leftover.region:overlaps(region) and summary.digest == leftover.digest then
      return leftover
    end
  end
  return nil
end

return leftovers
