-- The space of a sweep: every combination of its axes' values. A point of it has a position, from
-- 1, in each entry of the axes.
local import = ...
local format = import "util/format"
local lists = import "util/lists"
local states = import "report/states"

---@class gpush.Space
---@field axes gpush.Axis[]
---@field lengths integer[] The number of values in each entry.
---@field size number The number of points. It is a float, since it may overflow an integer.
---@field where? fun(params: table): any
---@field keys table<gpush.Axis, string[]> For each value, its part of a state's key.
---@field positions table<gpush.Axis, table<string, integer>> The inverse of `keys`, once needed.
local Space = {}
Space.__index = Space

-- A value that the axis repeats is numbered, so that no two states have the same key.
local function keys_of(axis)
  local uses = {}
  return lists.map(axis.values, function(value)
    local key = ("%s=%q"):format(format.utf8(axis.name), format.exact(states.plain(axis, value)))
    uses[key] = (uses[key] or 0) + 1
    return uses[key] > 1 and key .. "#" .. uses[key] or key
  end)
end

---@param list gpush.Axis[]
---@param where? fun(params: table): any
---@return gpush.Space
function Space.new(list, where)
  local space = {axes = list, lengths = {}, size = 1.0, where = where, keys = {}, positions = {}}
  for _, axis in ipairs(list) do
    space.lengths[axis.entry], space.keys[axis] = #axis.values, keys_of(axis)
  end
  for _, length in ipairs(space.lengths) do space.size = space.size * length end
  return setmetatable(space, Space)
end

---Iterates over all points, with the last entry varying fastest. It changes one table in place.
---@return fun(): integer[]?
function Space:points()
  local point, lengths = nil, self.lengths
  return function()
    if not point then
      point = lists.map(lengths, function() return 1 end)
      return point
    end
    for entry = #point, 1, -1 do
      point[entry] = point[entry] % lengths[entry] + 1
      if point[entry] > 1 then return point end
    end
  end
end

---@param point integer[]
---@return table<string, any>
function Space:params(point)
  local params = {}
  for _, axis in ipairs(self.axes) do params[axis.name] = axis.values[point[axis.entry]] end
  return params
end

---Whether the point passes `where`.
---@param point integer[]
---@return boolean
function Space:has(point) return not self.where or not not self.where(self:params(point)) end

---Adds a row for the point to the results, but to none of their groups.
---@param results gpush.Results
---@param point integer[]
---@return gpush.Row
function Space:add_row(results, point)
  local row, group, variant = {params = self:params(point)}, {}, {}
  for _, axis in ipairs(self.axes) do
    table.insert(axis.compared and variant or group, self.keys[axis][point[axis.entry]])
  end
  table.insert(results.rows, row)
  results.places[row.params] = {
    group = table.concat(group, " "), variant = table.concat(variant, " "),
    position = #results.rows,
  }
  return row
end

-- The position in the axis of the key that `text` starts with. A key may have spaces of its own.
local function position_of(space, axis, text)
  if not space.positions[axis] then
    space.positions[axis] = {}
    for position, key in ipairs(space.keys[axis]) do space.positions[axis][key] = position end
  end
  for at in text:gmatch("() ") do
    local position = space.positions[axis][text:sub(1, at - 1)]
    if position then return position end
  end
end

---The point of a saved state, in a space with no compared axes. Nil if the space lacks it.
---@param place gpush.Place
---@return integer[]?
function Space:point_of(place)
  local point, rest = {}, place.group .. " "
  for _, axis in ipairs(self.axes) do
    local found = position_of(self, axis, rest)
    if not found then return nil end
    point[axis.entry], rest = point[axis.entry] or found, rest:sub(#self.keys[axis][found] + 2)
  end
  return point
end

return Space
