-- Applies a spec (-a) to a benchmark's axes.
local import = ...
local attempt = import "attempt"
local axes = import "axes"
local format = import "format"
local gpu = import "gpush"
local spec = import "spec"

local narrowing = {}

local BOOLEANS = {["true"] = true, ["false"] = false}

---@param text string
---@return string
function narrowing.folded(text) return (text:lower():gsub("%s", "")) end

-- Letter case and spaces only count where they tell two names apart.
local function position_of(wanted, list, name_of)
  local loose
  for i, item in ipairs(list) do
    local name = name_of(item)
    if name == wanted then return i end
    if not loose and narrowing.folded(name) == narrowing.folded(wanted) then loose = i end
  end
  return loose
end

local function position_of_value(axis, word)
  local number = spec.number(word)
  for i, value in ipairs(axis.values) do
    if value == number then return i end
  end
  return position_of(format.value(word), axis.values, format.value)
end

local function kinds_of(axis)
  local kinds = {}
  for _, value in ipairs(axis.values) do
    kinds[math.type(value) or type(value)] = true
    kinds.capitals = kinds.capitals or type(value) == "string" and value:find("%u") ~= nil
  end
  return kinds
end

local function listed(axis)
  local shown = {}
  for i, value in ipairs(axis.values) do shown[i] = format.value(value) end
  return table.concat(shown, ", ")
end

-- NVBench's I16 becomes i16 among other such names, so that the state has one name in every run.
local function new_string(word, kinds)
  local text = format.value(word)
  local is_type = attempt(gpu.sizeof, text) == nil
  return is_type and not kinds.capitals and narrowing.folded(text) or text
end

-- A value that the script did not list takes the type of those that it did.
local function new_value(axis, given, word)
  local kinds, number = kinds_of(axis), spec.number(word)
  if number and kinds.integer then return number end
  if number and kinds.float then return number + 0.0 end
  local truth = BOOLEANS[tostring(word):lower()]
  if truth ~= nil and kinds.boolean then return truth end
  if kinds.string then return new_string(word, kinds) end
  spec.refuse(given.text, "%s takes values like %s; got '%s'", axis.name, listed(axis), word)
end

local function replace(axis, given)
  local values = {}
  for i, word in ipairs(given.words) do
    local known = position_of_value(axis, word)
    if known then values[i] = axis.values[known] else values[i] = new_value(axis, given, word) end
  end
  axis.values, axis.pow2 = values, axis.pow2 and axes.are_powers(values)
end

local function wanted_values(axis, given)
  local wanted = {}
  for _, word in ipairs(given.words) do
    local known = position_of_value(axis, word)
    if not known then
      spec.refuse(given.text, "%s is joined to other axes, so it can only keep some of %s; got " ..
        "'%s'", axis.name, listed(axis), word)
    end
    wanted[axis.values[known]] = true
  end
  return wanted
end

local function filter(joined, axis, given)
  local wanted, keys = wanted_values(axis, given), axis.values
  for _, each in ipairs(joined) do
    local kept = {}
    for i, value in ipairs(each.values) do
      if wanted[keys[i]] then kept[#kept + 1] = value end
    end
    each.values = kept
  end
end

---@param list gpush.Axis[]
---@param name string
---@return gpush.Axis?
function narrowing.find(list, name)
  return list[position_of(name, list, function(axis) return axis.name end)]
end

---Replaces the axis's values, or if others are joined to it, drops values of them all.
---@param list gpush.Axis[]
---@param axis gpush.Axis
---@param given gpush.Spec
function narrowing.apply(list, axis, given)
  local joined = {}
  for _, each in ipairs(list) do
    if each.entry == axis.entry then joined[#joined + 1] = each end
  end
  if #joined == 1 then replace(axis, given) else filter(joined, axis, given) end
end

return narrowing
