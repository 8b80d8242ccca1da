-- Narrows the two runs of a comparison to the states that -b and -a choose. In a sweep, -a replaces
-- an axis's values. Here it can only keep some of them.
local import = ...
local arguments = import "util/arguments"
local axis_override = import "sweep/axis_override"
local format = import "util/format"
local lists = import "util/lists"
local matching = import "comparison/matching"
local spec = import "sweep/spec"
local states = import "report/states"

local filter = {}

local folded, listed = format.folded, format.listed

-- Maps a value, or a word of a spec, to a text that all its spellings share.
local function key_of(value)
  local number = type(value) == "string" and spec.number(value)
  return folded(matching.rounded(number or value))
end

-- `names` has the reference's benchmarks first, so a number counts those, from 0.
local function choices_by_name(caller, choices, names)
  local by_name = {}
  for _, choice in ipairs(choices) do
    local found = lists.filter(names, function(name) return folded(name) == folded(choice.name) end)
    found[1] = found[1] or choice.name:find("^%d+$") and names[tonumber(choice.name) + 1] or nil
    if not found[1] then
      arguments.raise(caller, "no benchmark is named '%s'; the runs have %s", choice.name,
        #names > 0 and listed(names) or "none")
    end
    for _, name in ipairs(found) do
      if by_name[folded(name)] and by_name[folded(name)] ~= choice then
        arguments.raise(caller, "benchmark '%s' is chosen twice", name)
      end
      by_name[folded(name)] = choice
    end
  end
  return by_name
end

---What one spec has matched, in both runs.
---@class gpush.SpecUse
---@field wanted table<string, boolean> For the key of each word, whether a state has that value.
---@field has_axis? boolean
---@field has_state? boolean Whether a state with that axis was kept.

local function new_uses()
  return setmetatable({}, {__index = function(uses, given)
    local wanted = {}
    for _, word in ipairs(given.words) do wanted[key_of(word)] = false end
    uses[given] = {wanted = wanted}
    return uses[given]
  end})
end

local function rows_kept(rows, axis, use)
  local clean = matching.cleaner(axis)
  return lists.filter(rows, function(row)
    local key = key_of(clean(states.value(axis, row)))
    if use.wanted[key] ~= nil then use.wanted[key] = true end
    return use.wanted[key]
  end)
end

-- As in a sweep, the last spec for an axis wins, and a benchmark without that axis is kept whole.
local function narrowed(results, specs, uses)
  local by_axis, rows = {}, results.rows
  for _, given in ipairs(specs) do
    local axis = axis_override.find(results.axes, given.name)
    if axis then by_axis[axis], uses[given].has_axis = uses[given], true end
  end
  for _, axis in ipairs(results.axes) do
    if by_axis[axis] then rows = rows_kept(rows, axis, by_axis[axis]) end
  end
  for _, given in ipairs(specs) do
    local is_applied = axis_override.find(results.axes, given.name) and #rows > 0
    uses[given].has_state = uses[given].has_state or is_applied
  end
  return lists.merge(results, {rows = rows})
end

-- Raises an error if the spec has kept no state. Returns a warning if only some words matched.
local function check_use(caller, given, use)
  if not use.has_axis then
    arguments.raise(caller, "no chosen benchmark has the axis '%s'", given.name)
  end
  if not use.has_state then arguments.raise(caller, "no state matches %s", given.text) end
  local unused = lists.filter(given.words, function(word) return not use.wanted[key_of(word)] end)
  if #unused == 0 or #unused == #given.words then return nil end
  return ("No state has %s=%s."):format(given.name, listed(lists.map(unused, format.value)))
end

---Raises an error for a choice or a spec that matches nothing in either run.
---@param caller string
---@param ref gpush.Results[]
---@param new gpush.Results[]
---@param options gpush.ComparisonOptions With no `benchmark`, every benchmark is kept.
---@return gpush.Results[] ref
---@return gpush.Results[] new
---@return string[] warnings
function filter.apply(caller, ref, new, options)
  local choices, specs = options.benchmark or {}, options.axis or {}
  local names = lists.distinct(lists.join(ref, new), function(results) return results.name end)
  local by_name, uses = choices_by_name(caller, choices, names), new_uses()
  local function narrow(results)
    local choice = by_name[folded(results.name)]
    if #choices > 0 and not choice then return nil end
    return narrowed(results, lists.join(specs, choice and choice.specs or {}), uses)
  end
  ref, new = lists.map(ref, narrow), lists.map(new, narrow)
  local all_specs = lists.copy(specs)
  for _, choice in ipairs(choices) do lists.append(all_specs, choice.specs) end
  return ref, new, lists.map(all_specs, function(given)
    return check_use(caller, given, uses[given])
  end)
end

return filter
