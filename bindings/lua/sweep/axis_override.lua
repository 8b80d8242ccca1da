-- Overrides the values of a benchmark's axis with those of a spec, the argument of -a.
local import = ...
local attempt = import "util/attempt"
local axes = import "report/axes"
local format = import "util/format"
local gpu = import "gpush"
local lists = import "util/lists"
local spec = import "sweep/spec"
local states = import "report/states"

local axis_override = {}

local BOOLEANS = {["true"] = true, ["false"] = false}

-- Returns a function that finds a name's first position in `names`. It prefers an exact match, and
-- otherwise ignores letter case and spaces.
local function finder_of(names)
  local exact, loose = {}, {}
  for i = #names, 1, -1 do exact[names[i]], loose[format.folded(names[i])] = i, i end
  return function(name) return exact[name] or loose[format.folded(name)] end
end

local function names_of(axis)
  return lists.map(axis.values, function(value) return format.value(states.plain(axis, value)) end)
end

-- Returns a function that finds the position on the axis of the value that a spec's word names.
local function value_finder_of(axis)
  local by_name, by_number = finder_of(names_of(axis)), {}
  for i = #axis.values, 1, -1 do
    local value = axis.values[i]
    if math.type(value) and value == value then by_number[value] = i end
  end
  return function(word) return by_number[spec.number(word)] or by_name(format.value(word)) end
end

local function kinds_of(axis)
  local kinds = {}
  for _, value in ipairs(axis.values) do
    kinds[math.type(value) or type(value)] = true
    kinds.capitals = kinds.capitals or type(value) == "string" and value:find("[A-Z]") ~= nil
    kinds.fraction = kinds.fraction or math.type(value) and value % 1 > 0
  end
  return kinds
end

local function listed(axis) return format.listed(names_of(axis)) end

-- On an axis with no capitals, a type such as NVBench's I16 becomes i16. The state then has the
-- same name as if the script had listed the type.
local function new_string(word, kinds)
  local text = format.value(word)
  local is_type = attempt(gpu.sizeof, text) == nil
  return is_type and not kinds.capitals and format.folded(text) or text
end

-- Converts a word that matches no listed value to the Lua type of the listed values.
local function new_value(axis, kinds, given, word)
  local number = spec.number(word)
  if number and kinds.integer then return number end
  if number and kinds.float then return number + 0.0 end
  local truth = BOOLEANS[format.lower(format.value(word))]
  if truth ~= nil and kinds.boolean then return truth end
  if kinds.string then return new_string(word, kinds) end
  spec.raise(given.text, "%s takes values like %s; got '%s'", axis.name, listed(axis),
    format.value(word))
end

-- On an axis with fractions, "0,5" is ambiguous: it could be two values, or one half.
local function reject_decimal_comma(given)
  local whole, fraction = given.text:match("=%s*(%-?%d+),(%d+)%s*$")
  if not whole then return end
  spec.raise(given.text, "write %s.%s for one value, or [%s,%s] for two", whole, fraction, whole,
    fraction)
end

local function replace(axis, given)
  local values, find, kinds = {}, value_finder_of(axis), kinds_of(axis)
  if kinds.fraction then reject_decimal_comma(given) end
  for i, word in ipairs(given.words) do
    local known = find(word)
    if known then
      values[i] = axis.values[known]
    else
      values[i] = new_value(axis, kinds, given, word)
    end
  end
  axis.values, axis.pow2 = values, axis.pow2 and axes.are_powers(values)
end

-- For each position on the axis, whether the spec names the value there.
local function wanted_positions(axis, given)
  local wanted, find, names = {}, value_finder_of(axis), names_of(axis)
  for _, word in ipairs(given.words) do
    local known = find(word) or spec.raise(given.text, "%s is joined to other axes, so it can " ..
      "only keep some of %s; got '%s'", axis.name, listed(axis), format.value(word))
    wanted[names[known]] = true
  end
  return lists.map(names, function(name) return wanted[name] or false end)
end

local function filter(joined, axis, given)
  local wanted = wanted_positions(axis, given)
  for _, each in ipairs(joined) do
    local kept = {}
    for i, value in ipairs(each.values) do
      if wanted[i] then kept[#kept + 1] = value end
    end
    each.values = kept
  end
end

---@param list gpush.Axis[]
---@param name string
---@return gpush.Axis?
function axis_override.find(list, name)
  return list[finder_of(lists.map(list, function(axis) return axis.name end))(name)]
end

---Replaces the axis's values. If other axes are joined to it, only filters the values, and drops
---the same positions from every joined axis.
---@param list gpush.Axis[]
---@param axis gpush.Axis
---@param given gpush.Spec
function axis_override.apply(list, axis, given)
  local joined = lists.filter(list, function(each) return each.entry == axis.entry end)
  for _, each in ipairs(joined) do states.fix_names(each) end
  if #joined == 1 then replace(axis, given) else filter(joined, axis, given) end
end

return axis_override
