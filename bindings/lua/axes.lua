-- The axes of a sweep, and the states that they span. Also gpu.pow2 and gpu.steps.
local import = ...
local arguments = import "arguments"
local format = import "format"

local axes = {}

local MOST_STEPS = 1000000
-- Smaller powers of two, such as block sizes, read better in full.
local LEAST_SHOWN_AS_POWER = 8192

---@class gpush.Axis
---@field name string
---@field values any[]
---@field entry integer Axes of one entry advance together.
---@field pow2 boolean Whether its values are shown as powers of two.
---@field compared boolean

local function whole_if_possible(value) return math.tointeger(value) or value end

---The slack keeps the last value of 0.1 to 0.3 by 0.1, which rounding puts just beyond the end.
---@param low number
---@param high number
---@param step number
---@return number[]? values
---@return string? why There are none.
function axes.range(low, high, step)
  if step == 0 then return nil, "the step must not be 0" end
  local last = (high + 0.0 - low) / step
  if last < 0 or last >= MOST_STEPS then
    return nil, ("from %s to %s by %s gives %s"):format(format.value(low), format.value(high),
      format.value(step), last < 0 and "no values" or "more than a million values")
  end
  local values = {}
  for i = 0, math.floor(last + 1e-9) do values[i + 1] = low + i * step end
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
  return steps("steps", whole_if_possible(low), high, whole_if_possible(step))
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

---Whether all are powers of two, and the largest is at least `least`.
---@param values any[]
---@param least? integer
---@return boolean
function axes.are_powers(values, least)
  local largest = 0
  for _, value in ipairs(values) do
    local whole = math.type(value) and math.tointeger(value)
    if not whole or whole < 1 or whole & (whole - 1) ~= 0 then return false end
    largest = math.max(largest, whole)
  end
  return largest >= (least or 1)
end

local ENTRY = arguments.rule("a table of named lists, such as {N = {1, 2}}", function(entry)
  if type(entry) ~= "table" then return false end
  for name in pairs(entry) do
    if type(name) ~= "string" then return false end
  end
  return next(entry) ~= nil
end)

local function find(list, name)
  for _, axis in ipairs(list) do
    if axis.name == name then return axis end
  end
end

local function add_entry(list, entry, number)
  arguments.check("bench", ("entry %d of axes"):format(number), entry, ENTRY)
  local names = arguments.sorted_keys(entry)
  for _, name in ipairs(names) do
    local values = entry[name]
    arguments.check("bench", ("axis '%s'"):format(name), values, arguments.list)
    if #values == 0 then arguments.raise("bench", "axis '%s' has no values", name) end
    if find(list, name) then arguments.raise("bench", "axis '%s' is given twice", name) end
    if #values ~= #entry[names[1]] then
      arguments.raise("bench", "joined axes must be equally long, got %d values of '%s' and %d " ..
        "of '%s'", #entry[names[1]], names[1], #values, name)
    end
    list[#list + 1] = {
      name = name, values = table.move(values, 1, #values, 1, {}), entry = number,
      pow2 = axes.are_powers(values, LEAST_SHOWN_AS_POWER), compared = false,
    }
  end
end

-- An axis cannot vary without those joined to it.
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
---@return gpush.Axis[]
function axes.read(entries, compare)
  local list = {}
  for number, entry in ipairs(entries) do add_entry(list, entry, number) end
  for _, name in ipairs(compare) do mark_compared(list, name) end
  return list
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
function axes.span(list)
  local positions, lengths, rows, groups, by_key = {}, {}, {}, {}, {}
  for _, axis in ipairs(list) do positions[axis.entry], lengths[axis.entry] = 1, #axis.values end
  repeat
    local row, key = state_at(list, positions)
    if not by_key[key] then
      by_key[key] = {}
      groups[#groups + 1] = by_key[key]
    end
    rows[#rows + 1] = row
    table.insert(by_key[key], row)
  until not advance(positions, lengths)
  return rows, groups
end

---@param axis gpush.Axis
---@param row gpush.Row
---@return string
function axes.show(axis, row)
  local value = row.params[axis.name]
  return axis.pow2 and ("2^%d"):format(math.floor(math.log(value, 2) + 0.5)) or format.value(value)
end

---Such as "T=i32 Elements=2^20".
---@param list gpush.Axis[]
---@param row gpush.Row
---@param show fun(axis: gpush.Axis, row: gpush.Row): string
---@return string
function axes.label(list, row, show)
  local parts = {}
  for i, axis in ipairs(list) do parts[i] = axis.name .. "=" .. show(axis, row) end
  return table.concat(parts, " ")
end

---Such as "select T=i32 Elements=2^20".
---@param results gpush.Results
---@param row gpush.Row
---@return string
function axes.title(results, row)
  if #results.axes == 0 then return results.name end
  return results.name .. " " .. axes.label(results.axes, row, axes.show)
end

return axes
