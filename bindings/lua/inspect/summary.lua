-- A summary is the figures of one launch, or of several like launches together. A row of the
-- printed table shows a summary, and the rules of the findings read one.
local import = ...
local figures = import "counters/figures"
local format = import "util/format"
local lists = import "util/lists"

local summary = {}

---@class gpush.LaunchSummary: gpush.Launch
---@field launches gpush.Launch[]

---@param sizes integer[]
---@return integer
function summary.volume(sizes) return sizes[1] * sizes[2] * sizes[3] end

local function dimensions(sizes)
  local last = sizes[3] > 1 and 3 or sizes[2] > 1 and 2 or 1
  return table.concat(sizes, ",", 1, last)
end

---A kernel's grid and block, such as "64,64 x 256"; or the size of a copy or a memset.
---@param launch gpush.Launch
---@return string
function summary.shape(launch)
  return launch.grid and dimensions(launch.grid) .. " x " .. dimensions(launch.block)
    or format.bytes(launch.bytes)
end

---@param launches gpush.Launch[]
---@return number
function summary.seconds(launches)
  local seconds = 0
  for _, launch in ipairs(launches) do seconds = seconds + launch.time end
  return seconds
end

---The figures that the counters of these launches give.
---@param launches gpush.Launch[]
---@param device table As from gpu.device.
---@return table<string, number?>
function summary.figures(launches, device)
  local fields = figures.of(launches)
  local most = summary.seconds(launches) * device.peak_bandwidth
  if fields.dram_read and fields.dram_written and most > 0 then
    fields.utilization = (fields.dram_read + fields.dram_written) / most
  end
  return fields
end

---@param launches gpush.Launch[] Like launches.
---@param device table
---@return gpush.LaunchSummary
function summary.of(launches, device)
  return lists.merge(launches[1], summary.figures(launches, device),
    {launches = launches, time = summary.seconds(launches)})
end

---Launches are alike if they are of one kernel and shape, or are copies of one kind and size.
---@param launch gpush.Launch
---@return string key The same for like launches.
function summary.likeness(launch)
  if launch.kind ~= "kernel" then return launch.name .. " " .. launch.bytes end
  local parts = {launch.full_name, launch.registers, launch.shared, summary.shape(launch)}
  return table.concat(parts, " ")
end

return summary
