-- The states that some axes span.
local import = ...
local lists = import "util/lists"

local grid = {}

local function lengths_of(list)
  local lengths = {}
  for _, axis in ipairs(list) do lengths[axis.entry] = #axis.values end
  return lengths
end

---A float, since the product may not fit an integer.
---@param list gpush.Axis[]
---@return number
function grid.size(list)
  local size = 1.0
  for _, length in ipairs(lengths_of(list)) do size = size * length end
  return size
end

-- Counts like an odometer. Returns false once it has come round.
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
---@return gpush.Row[] rows One a state, the last axis varying fastest.
---@return gpush.Row[][] groups The same rows; those of a group differ only in compared axes.
function grid.span(list)
  local lengths, rows, keys = lengths_of(list), {}, {}
  local positions = lists.map(lengths, function() return 1 end)
  repeat
    local row, key = state_at(list, positions)
    rows[#rows + 1], keys[row] = row, key
  until not advance(positions, lengths)
  return rows, (lists.group(rows, function(row) return keys[row] end))
end

return grid
