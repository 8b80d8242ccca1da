-- What names a state in a file: the same in every run, whatever its axes hold.
local import = ...
local axes = import "axes"
local format = import "format"

local states = {}

local SCALARS = {boolean = true, number = true, string = true}

---A function or a plain table prints as its address, so its place on the axis stands for it.
---@param axis gpush.Axis
---@param value any
---@return boolean|number|string
function states.plain(axis, value)
  if SCALARS[type(value)] then return value end
  local text = tostring(value)
  if not text:find(("%p"):format(value), 1, true) then return text end
  for i, known in ipairs(axis.values) do
    if rawequal(known, value) then return ("%s %d"):format(type(value), i) end
  end
  return type(value)
end

---@param axis gpush.Axis
---@param row gpush.Row
---@return boolean|number|string
function states.value(axis, row) return states.plain(axis, row.params[axis.name]) end

---@param axis gpush.Axis
---@param row gpush.Row
---@return string
function states.show(axis, row)
  return axis.pow2 and axes.show(axis, row) or format.value(states.value(axis, row))
end

---Such as "T=i32 Elements=2^20".
---@param list gpush.Axis[]
---@param row gpush.Row
---@return string
function states.label(list, row) return axes.label(list, row, states.show) end

---Why a finished row has no time that can be stored or compared.
---@param row gpush.Row
---@return string?
function states.why_untimed(row)
  if row.time and row.time.mode == "profile" then return "profiled, not timed" end
  return row.error or row.skipped
end

---A sweep that was interrupted leaves rows that are not.
---@param row gpush.Row
---@return boolean
function states.is_finished(row) return (row.time or row.skipped or row.error) ~= nil end

return states
