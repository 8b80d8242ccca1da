-- Reads and checks the axes that a script gives to gpu.bench. Also has gpu.pow2 and gpu.steps.
local import = ...
local arguments = import "util/arguments"
local format = import "util/format"
local lists = import "util/lists"

local axes = {}

---The maximum number of states in a sweep, and so also of values on an axis.
axes.MAX_STATES = 100000

---An axis is shown as powers of two only if it reaches this. Block sizes read better in full.
axes.MIN_SHOWN_AS_POWER = 8192

---@class gpush.Axis
---@field name string
---@field values any[]
---@field entry integer Its entry in the option `axes`. Axes of one entry advance together.
---@field pow2 boolean Whether its values are shown as powers of two.
---@field compared boolean Whether the option `compare` names it, or an axis of the same entry.

local function whole_if_possible(value) return math.tointeger(value) or value end

-- The number of whole steps from `low` to `high`, exact for integers. For floats, 1e-9 is added so
-- that 0.1 to 0.3 by 0.1 keeps its last value, which rounding puts just beyond the end.
local function step_count(low, high, step)
  local distance = high - low
  local has_wrapped = (distance < 0) ~= (high < low) or distance == math.mininteger
  if math.type(distance + step) == "integer" and not has_wrapped then return distance // step end
  local count = (high + 0.0 - low) / step
  return count < 0 and -1 or math.floor(count + 1e-9)
end

---@param low number
---@param high number
---@param step number
---@return number[]? values
---@return string? why The reason, if `values` is nil.
function axes.range(low, high, step)
  if step == 0 then return nil, "the step must not be 0" end
  local last = step_count(low, high, step)
  if last < 0 or last >= axes.MAX_STATES then
    local outcome = last < 0 and "no values" or ("more than %d values"):format(axes.MAX_STATES)
    return nil, ("from %s to %s by %s gives %s"):format(format.value(low), format.value(high),
      format.value(step), outcome)
  end
  local values = {low + 0 * step}
  for i = 1, last do
    local value = low + i * step
    if value ~= values[i] and (value < values[i]) ~= (step < 0) then break end -- Integer overflow.
    values[i + 1] = value
  end
  return values
end

local function steps(name, low, high, step)
  local values, why = axes.range(low, high, step)
  if not values then arguments.raise(name, "%s", why) end
  return values or {}
end

---@param low number
---@param high number
---@param step? number
---@return number[]
function axes.steps(low, high, step, ...)
  if step == nil then step = 1 end
  arguments.check("steps", "the first value", low, arguments.finite)
  arguments.check("steps", "the last value", high, arguments.finite)
  arguments.check("steps", "the step", step, arguments.finite)
  arguments.check_no_more("steps", 3, ...)
  return steps("steps", whole_if_possible(low), whole_if_possible(high), whole_if_possible(step))
end

---@param low integer
---@param high integer
---@param step? integer
---@return integer[]
function axes.pow2(low, high, step, ...)
  if step == nil then step = 1 end
  arguments.check("pow2", "the first exponent", low, arguments.whole(0, 62))
  arguments.check("pow2", "the last exponent", high, arguments.whole(0, 62))
  arguments.check("pow2", "the step", step, arguments.whole(-62, 62))
  arguments.check_no_more("pow2", 3, ...)
  local values = steps("pow2", low, high, step)
  for i, exponent in ipairs(values) do values[i] = 1 << exponent end
  return values
end

---@param value any
---@return integer? exponent Nil unless the value is a whole power of two.
function axes.exponent(value)
  local whole = math.type(value) and math.tointeger(value)
  if not whole or whole < 1 or whole & (whole - 1) ~= 0 then return nil end
  return math.floor(math.log(whole, 2) + 0.5)
end

---Whether all values are powers of two, and the largest is at least `minimum`.
---@param values any[]
---@param minimum? integer
---@return boolean
function axes.are_powers(values, minimum)
  local largest = 0
  for _, value in ipairs(values) do
    if not axes.exponent(value) then return false end
    largest = math.max(largest, value)
  end
  return largest >= (minimum or 1)
end

local ENTRY = arguments.rule("a table of named lists, such as {N = {1, 2}}", function(entry)
  return arguments.named.accepts(entry) and next(entry) ~= nil
end)

-- Names are compared as a file would store them, with invalid UTF-8 replaced.
local function find(list, name)
  for _, axis in ipairs(list) do
    if format.utf8(axis.name) == format.utf8(name) then return axis end
  end
end

local function add_entry(caller, list, entry, number)
  arguments.check(caller, ("entry %d of axes"):format(number), entry, ENTRY)
  local names = lists.sorted_keys(entry)
  for _, name in ipairs(names) do
    local values = entry[name]
    arguments.check(caller, ("axis '%s'"):format(name), values, arguments.list)
    if #values == 0 then arguments.raise(caller, "axis '%s' has no values", name) end
    if find(list, name) then arguments.raise(caller, "axis '%s' is given twice", name) end
    if #values ~= #entry[names[1]] then
      arguments.raise(caller, "joined axes must be equally long, got %d values of '%s' and %d " ..
        "of '%s'", #entry[names[1]], names[1], #values, name)
    end
    list[#list + 1] = {
      name = name, values = lists.copy(values), entry = number,
      pow2 = axes.are_powers(values, axes.MIN_SHOWN_AS_POWER), compared = false,
    }
  end
end

-- Marks the named axis and the axes joined to it, since they can only vary together.
local function mark_compared(list, name)
  arguments.check("bench", "each name in compare", name, arguments.string)
  if #list == 0 then arguments.raise("bench", "compare names '%s', but there are no axes", name) end
  local named, known = find(list, name), {}
  for i, axis in ipairs(list) do
    known[i] = axis.name
    axis.compared = axis.compared or named ~= nil and axis.entry == named.entry
  end
  if not named then arguments.raise_unknown("bench", "axis", name, known) end
end

---@param entries table[] gpu.bench's `axes`.
---@param compare string[]
---@param caller? string The API function's name, for errors; by default "bench".
---@return gpush.Axis[]
function axes.read(entries, compare, caller)
  local list = {}
  for number, entry in ipairs(entries) do add_entry(caller or "bench", list, entry, number) end
  for _, name in ipairs(compare) do mark_compared(list, name) end
  return list
end

return axes
