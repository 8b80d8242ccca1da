-- The moves of the local search: the points that are worth trying near a good one.
local import = ...
local lists = import "util/lists"

-- The shares of the moves that change one axis, trade one against another, and change two. The rest
-- mix two points.
local SINGLES, TRADES, PAIRS = 0.45, 0.35, 0.08

-- The shares of an axis's changes that jump anywhere, and that step. The rest double or halve.
local JUMPS, STEPS = 0.35, 0.5

local BANDS = 4

---An entry of the axes, as the search sees it.
---@class gpush.Dimension
---@field length integer
---@field numbers? number[] Its values, if they are numbers.
---@field order integer[] Its positions: by value if they are numbers, and otherwise as listed.
---@field ranks integer[] The inverse of `order`.

---@class gpush.Moves
---@field dimensions table<integer, gpush.Dimension> By entry.
---@field free integer[] The entries that have more than one value.
---@field random gpush.Random
local Moves = {}
Moves.__index = Moves

local function dimension_of(values)
  local dimension = {length = #values, numbers = values, order = {}, ranks = {}}
  for position, value in ipairs(values) do
    dimension.order[position] = position
    if not math.type(value) or value ~= value then dimension.numbers = nil end
  end
  if dimension.numbers then
    dimension.order = lists.sorted(dimension.order, function(position) return values[position] end)
  end
  for rank, position in ipairs(dimension.order) do dimension.ranks[position] = rank end
  return dimension
end

---@param axes gpush.Axis[]
---@param random gpush.Random
---@return gpush.Moves
function Moves.new(axes, random)
  local dimensions, free = {}, {}
  for _, axis in ipairs(axes) do
    if not dimensions[axis.entry] then
      dimensions[axis.entry] = dimension_of(axis.values)
      free[#free + 1] = #axis.values > 1 and axis.entry or nil
    end
  end
  return setmetatable({dimensions = dimensions, free = free, random = random}, Moves)
end

-- The position of the value that is nearest to `wanted`.
local function nearest(dimension, wanted)
  local numbers, order, low, high = dimension.numbers, dimension.order, 1, dimension.length
  while high - low > 1 do
    local middle = (low + high) // 2
    if numbers[order[middle]] < wanted then low = middle else high = middle end
  end
  return order[wanted - numbers[order[low]] <= numbers[order[high]] - wanted and low or high]
end

-- The largest power of two that divides a whole number, as a measure of how round it is.
local function roundness(value)
  local whole = math.tointeger(value)
  return whole and whole & -whole or 0
end

-- Half of the steps or more go to the next value, but one may cross half of the axis.
local function step(self, dimension, position)
  local distance = math.floor((dimension.length / 2 + 1) ^ self.random:fraction() ^ 2)
  local rank = dimension.ranks[position] + (self.random:position(2) == 1 and distance or -distance)
  return dimension.order[math.max(1, math.min(dimension.length, rank))]
end

-- Kernels often favour powers of two and their multiples, so this takes the rounder of two draws.
local function jump(self, dimension)
  local one, other = self.random:position(dimension.length), self.random:position(dimension.length)
  local numbers = dimension.numbers
  return numbers and roundness(numbers[other]) > roundness(numbers[one]) and other or one
end

local function change(self, point, entry)
  local dimension, kind = self.dimensions[entry], self.random:fraction()
  if not dimension.numbers or kind < JUMPS then
    point[entry] = jump(self, dimension)
  elseif kind < JUMPS + STEPS then
    point[entry] = step(self, dimension, point[entry])
  else
    local factor = self.random:position(2) == 1 and 2.0 or 0.5
    point[entry] = nearest(dimension, dimension.numbers[point[entry]] * factor)
  end
end

-- Changes one axis, and scales another to keep their product or their ratio. This follows a ridge
-- such as a tile's size or shape, where a change of either axis alone is worse.
local function trade(self, point, entry, other)
  local numbers, partner = self.dimensions[entry].numbers, self.dimensions[other]
  local before = numbers and numbers[point[entry]]
  change(self, point, entry)
  local factor = numbers and partner.numbers and before / numbers[point[entry]]
  if not (factor and factor > 0 and factor < math.huge) then return change(self, point, other) end
  if self.random:position(4) == 1 then factor = 1 / factor end
  point[other] = nearest(partner, partner.numbers[point[other]] * factor)
end

---A random neighbour, which may be the point itself.
---@param point integer[]
---@param mate integer[] Another good point, from which it may take some values.
---@return integer[]
function Moves:near(point, mate)
  local random, free, near = self.random, self.free, lists.copy(point)
  local entry, other = free[random:position(#free)], free[random:position(#free)]
  local kind = random:fraction()
  if kind < SINGLES or entry == other then
    change(self, near, entry)
  elseif kind < SINGLES + TRADES then
    trade(self, near, entry, other)
  elseif kind < SINGLES + TRADES + PAIRS then
    change(self, near, entry)
    change(self, near, other)
  else
    for _, each in ipairs(free) do
      if random:position(2) == 1 then near[each] = mate[each] end
    end
  end
  return near
end

---The part of an axis that the point is in. Numbers are cut into a few ranges, and any other value
---is a band of its own.
---@param point integer[]
---@param entry integer
---@return integer
function Moves:band(point, entry)
  local dimension = self.dimensions[entry]
  if not dimension.numbers then return point[entry] end
  return (dimension.ranks[point[entry]] - 1) * BANDS // dimension.length
end

return Moves
