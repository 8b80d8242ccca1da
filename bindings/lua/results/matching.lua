-- Pairs the reference's states with the new states, by benchmark name, device and axis values.
local import = ...
local format = import "util/format"
local outcome = import "report/outcome"
local states = import "report/states"

local matching = {}

---A state of the reference, or of the new results.
---@class gpush.Side
---@field results gpush.Results
---@field row gpush.Row

local function device_count(list)
  local seen, count = {}, 0
  for _, results in ipairs(list) do
    local index = results.device.index
    if index >= 0 and not seen[index] then seen[index], count = true, count + 1 end
  end
  return count
end

local function key_of(results, row, by_device, normalize)
  local parts = {}
  for i, axis in ipairs(results.axes) do
    local value = format.exact(states.value(axis, row))
    parts[i] = normalize(("%q=%q"):format(format.utf8(axis.name), value))
  end
  table.sort(parts)
  return ("%q %d %s"):format(normalize(format.utf8(results.name)),
    by_device and results.device.index or 0, table.concat(parts, " "))
end

local function sides_of(list)
  local sides = {}
  for _, results in ipairs(list) do
    for _, row in ipairs(results.rows) do
      if outcome.is_finished(row) then sides[#sides + 1] = {results = results, row = row} end
    end
  end
  return sides
end

-- Pairs the unpaired states that have equal keys, in order. `partners` maps each to the other.
local function pair_up(refs, news, partners, by_device, normalize)
  local waiting = {}
  for i = #news, 1, -1 do
    local key = key_of(news[i].results, news[i].row, by_device, normalize)
    waiting[key] = waiting[key] or {}
    if not partners[news[i]] then table.insert(waiting[key], news[i]) end
  end
  for _, ref in ipairs(refs) do
    local new = not partners[ref]
      and table.remove(waiting[key_of(ref.results, ref.row, by_device, normalize)] or {})
    if new then partners[ref], partners[new] = new, ref end
  end
end

---The reference's states in order, and then the states that only the new results have.
---@param ref_list gpush.Results[]
---@param new_list gpush.Results[]
---@return {ref?: gpush.Side, new?: gpush.Side}[]
function matching.match(ref_list, new_list)
  local refs, news, partners, matches = sides_of(ref_list), sides_of(new_list), {}, {}
  -- If each side has one device, its number is ignored, so that GPU 0 can be compared with GPU 1.
  local by_device = device_count(ref_list) > 1 or device_count(new_list) > 1
  -- Exact spellings go first, in case two states differ only in letter case.
  pair_up(refs, news, partners, by_device, tostring)
  pair_up(refs, news, partners, by_device, format.lower)
  for i, ref in ipairs(refs) do matches[i] = {ref = ref, new = partners[ref]} end
  for _, new in ipairs(news) do
    if not partners[new] then matches[#matches + 1] = {new = new} end
  end
  return matches
end

return matching
