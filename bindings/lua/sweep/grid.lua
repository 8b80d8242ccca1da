-- Counts and lists the states of a sweep: every combination of its axes' values.
local import = ...
local lists = import "util/lists"

local grid = {}

local function lengths_of(list)
  local lengths = {}
  for _, axis in ipairs(list) do lengths[axis.entry] = #axis.values end
  return lengths
end

---The number of states. It is a float, since the product may overflow an integer.
---@param list gpush.Axis[]
---@return number
function grid.size(list)
  local size = 1.0
  for _, length in ipairs(lengths_of(list)) do size = size * length end
  return size
end

-- Steps to the next combination, like an odometer. Returns false after the last combination.
local function advance(positions, lengths)
  for entry = #positions, 1, -1 do
    positions[entry] = positions[entry] % lengths[entry] + 1
    if positions[entry] > 1 then return true end
  end
  return false
end

local function state_at(list, positions)
  local params, fixed = {}, {}
  for _, axis in ipairs(list) do
    params[axis.name] = axis.values[positions[axis.entry]]
    if not axis.compared then fixed[#fixed + 1] = positions[axis.entry] end
  end
  return {params = params}, table.concat(fixed, " ")
end

---@param list gpush.Axis[]
---@return gpush.Row[] rows A row for each state. The last axis varies fastest.
---@return gpush.Row[][] groups The same rows, grouped so that only compared axes vary in a group.
function grid.states(list)
  local lengths, rows, keys = lengths_of(list), {}, {}
  local positions = lists.map(lengths, function() return 1 end)
  repeat
    local row, key = state_at(list, positions)
    rows[#rows + 1], keys[row] = row, key
  until not advance(positions, lengths)
  return rows, (lists.group(rows, function(row) return keys[row] end))
end

return grid
