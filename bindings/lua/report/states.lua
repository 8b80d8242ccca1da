-- Names a state by its axis values. Whatever Lua values the axes hold, the names are the same each
-- time that a script runs.
local import = ...
local axes = import "report/axes"
local format = import "util/format"

local states = {}

local SCALARS = {boolean = true, number = true, string = true}
local MIN_SHOWN_EXPONENT = 10

-- For each axis, the names of its values that are not scalars. A name is made once and kept, since
-- the value may later change, be freed, or get another position when -a drops other values.
local names = setmetatable({}, {__mode = "k"})

-- A function or a plain table prints as its address, so it is named by its position instead.
local function name_of(value, place)
  local text = format.text(value)
  return text:find(("%p"):format(value), 1, true) and ("%s %d"):format(type(value), place) or text
end

---Names the axis's values as they are now, unless that has been done.
---@param axis gpush.Axis
function states.fix_names(axis)
  if names[axis] then return end
  local named = {}
  for place, value in ipairs(axis.values) do
    if not (SCALARS[type(value)] or named[value]) then named[value] = name_of(value, place) end
  end
  names[axis] = named
end

---An axis value as a file can store it: a scalar as it is, and any other value as its name.
---@param axis gpush.Axis
---@param value any
---@return boolean|number|string
function states.plain(axis, value)
  if SCALARS[type(value)] then return value end
  states.fix_names(axis)
  return names[axis][value] or type(value)
end

---@param axis gpush.Axis
---@param row gpush.Row
---@return boolean|number|string
function states.value(axis, row) return states.plain(axis, row.params[axis.name]) end

---@param axis gpush.Axis
---@param value any
---@return string
function states.show_value(axis, value)
  local exponent = axis.pow2 and axes.exponent(value)
  if exponent and exponent >= MIN_SHOWN_EXPONENT then return "2^" .. exponent end
  return format.value(states.plain(axis, value))
end

---@param axis gpush.Axis
---@param row gpush.Row
---@return string
function states.show(axis, row) return states.show_value(axis, row.params[axis.name]) end

---The row's values on the given axes, such as "T=i32 Elements=2^20".
---@param list gpush.Axis[]
---@param row gpush.Row
---@return string
function states.label(list, row)
  local parts = {}
  for i, axis in ipairs(list) do parts[i] = axis.name .. "=" .. states.show(axis, row) end
  return table.concat(parts, " ")
end

---The benchmark's name and the row's axis values, such as "select T=i32 Elements=2^20".
---@param results gpush.Results
---@param row gpush.Row
---@return string
function states.title(results, row)
  if #results.axes == 0 then return results.name end
  return results.name .. " " .. states.label(results.axes, row)
end

return states
