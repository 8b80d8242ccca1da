-- Pairs the reference's states with the new states, by benchmark name, device and axis values.
local import = ...
local format = import "util/format"
local lists = import "util/lists"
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

-- Floats that were computed, as by gpu.steps, differ from typed ones only beyond this many digits.
local DIGITS = 12

---A value as text, without the digits in which two ways to compute a float differ.
---@param value any
---@return string
function matching.rounded(value)
  local is_fraction = math.type(value) == "float" and not math.tointeger(value)
  return format.exact(is_fraction and format.rounded(value, DIGITS) or value)
end

---Returns a function that turns an axis's value into 0 if it is only the rounding error of a sum
---such as 0.3 - 3 * 0.1. Such a value is negligible beside every other number on the axis.
---@param axis gpush.Axis
---@return fun(value: any): any
function matching.cleaner(axis)
  local least, next_least = math.huge, math.huge
  for _, value in ipairs(axis.values) do
    local size = math.type(value) and math.abs(value + 0.0) or math.huge
    if size < next_least then least, next_least = math.min(least, size), math.max(least, size) end
  end
  local is_error = next_least < math.huge and least < math.min(next_least, 1) * 10 ^ -DIGITS
  return function(value) return is_error and (value == least or value == -least) and 0 or value end
end

local function exact_text(_, value) return format.exact(value) end

-- Returns a function that gives a name, or a value of an axis, in lower case and rounded.
local function loose_texts()
  local cleaners = {}
  return function(axis, value)
    if axis then
      cleaners[axis] = cleaners[axis] or matching.cleaner(axis)
      value = cleaners[axis](value)
    end
    return format.lower(matching.rounded(value))
  end
end

-- What the keys of a benchmark's states share: the names, and the order of the axes.
local function key_layout(results, by_device, text_of)
  local names, axes = {}, lists.copy(results.axes)
  for _, axis in ipairs(axes) do names[axis] = ("%q"):format(text_of(nil, axis.name)) end
  table.sort(axes, function(a, b) return names[a] < names[b] end)
  return {axes = axes, prefix = ("%q %d %s"):format(text_of(nil, results.name),
    by_device and results.device.index or 0,
    table.concat(lists.map(axes, function(axis) return names[axis] end)))}
end

-- Returns a function that gives a state's key.
local function keys(by_device, text_of)
  local layouts = {}
  return function(side)
    layouts[side.results] = layouts[side.results] or key_layout(side.results, by_device, text_of)
    local layout = layouts[side.results]
    local key = layout.prefix
    for _, axis in ipairs(layout.axes) do
      key = ("%s=%q"):format(key, text_of(axis, states.value(axis, side.row)))
    end
    return key
  end
end

---Returns a function that gives a state's key: the same in every run, on any device.
---@return fun(side: gpush.Side): string
function matching.keys() return keys(false, loose_texts()) end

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
-- Returns a state whose key another of its run also has, if there is one.
local function pair_up(refs, news, partners, key)
  local function is_unpaired(side) return not partners[side] end
  local new_groups, new_keys = lists.group(lists.filter(news, is_unpaired), key)
  local ref_groups, ref_keys = lists.group(lists.filter(refs, is_unpaired), key)
  local waiting, repeated = {}, nil
  for i, group in ipairs(new_groups) do waiting[new_keys[i]] = group end
  for i, group in ipairs(ref_groups) do
    local others = waiting[ref_keys[i]] or {}
    repeated = repeated or group[2] or others[2]
    for j = 1, math.min(#group, #others) do
      partners[group[j]], partners[others[j]] = others[j], group[j]
    end
  end
  return repeated
end

---@param ref_list gpush.Results[]
---@param new_list gpush.Results[]
---@return {ref?: gpush.Side, new?: gpush.Side}[] matches The reference's states in order, and then
---the states that only the new results have.
---@return gpush.Side? repeated A state that its run has more than once.
function matching.match(ref_list, new_list)
  local refs, news, partners, matches = sides_of(ref_list), sides_of(new_list), {}, {}
  -- If each side has one device, its number is ignored, so that GPU 0 can be compared with GPU 1.
  local by_device = device_count(ref_list) > 1 or device_count(new_list) > 1
  local function pair_by(text_of) return pair_up(refs, news, partners, keys(by_device, text_of)) end
  -- Exact spellings go first, in case two states differ only in letter case or in a last digit.
  local repeated = pair_by(exact_text)
  pair_by(loose_texts())
  for i, ref in ipairs(refs) do matches[i] = {ref = ref, new = partners[ref]} end
  for _, new in ipairs(news) do
    if not partners[new] then matches[#matches + 1] = {new = new} end
  end
  return matches, repeated
end

return matching
