-- The search of gpu.tune: it proposes points of a space in batches, and is told their costs. It
-- starts with random points, and then mostly tries neighbours of good ones. It never repeats a
-- point, and ends when none is left. It has no clock: the seed and the costs decide what it does.
local import = ...
local Moves = import "tune/moves"
local Parents = import "tune/parents"
local Random = import "tune/random"
local lists = import "util/lists"

-- A batch is built on all cores at once. Its size is fixed, so that a search is the same anywhere.
local BATCH, NICHES_IN_A_BATCH, RANDOM_IN_A_BATCH = 16, 6, 1

local OPENING, MOVES_FOR_A_POINT = 48, 20

-- How many random points `where` may refuse: for one batch, before the local search begins anyway,
-- and in all. The last takes some seconds.
local REFUSALS_IN_A_BATCH, OPENING_REFUSALS, MAX_REFUSALS = 10000, 200000, 10000000

---@class gpush.Search
---@field space gpush.Space
---@field moves gpush.Moves
---@field opening integer How many points are random before the local search begins.
---@field draw fun(): integer[]? The next random point.
---@field seen table<string, true> The points that have been proposed.
---@field count integer Their number.
---@field parents gpush.Parents
---@field refusals integer How many random points `where` has refused.
---@field is_whole? boolean Every point has been proposed or refused.
local Search = {MAX_REFUSALS = MAX_REFUSALS}
Search.__index = Search

-- Iterates over the points in a random order. Where they are too many to number, it never ends.
local function random_points(space, random)
  local numbers = space.size <= 2 ^ 53 and random:permutation(math.tointeger(space.size))
  local point = {}
  return function()
    local number = numbers and numbers()
    if numbers and not number then return nil end
    for entry, length in ipairs(space.lengths) do
      point[entry] = number and number % length + 1 or random:position(length)
      number = number and number // length
    end
    return point
  end
end

---@param space gpush.Space
---@param seed integer
---@param tries? integer How many points will be tried, if that is known.
---@return gpush.Search
function Search.new(space, seed, tries)
  local random = Random.new(seed)
  local moves = Moves.new(space.axes, random)
  return setmetatable({
    space = space, moves = moves, parents = Parents.new(moves), draw = random_points(space, random),
    opening = math.min(OPENING, (tries or math.maxinteger) // 3 + 1),
    seen = {}, count = 0, refusals = 0,
  }, Search)
end

local function key_of(point) return table.concat(point, " ") end

local function add(self, batch, point)
  self.seen[key_of(point)], self.count = true, self.count + 1
  batch[#batch + 1] = lists.copy(point)
end

local function add_random(self, batch)
  local limit = math.min(MAX_REFUSALS, self.refusals + REFUSALS_IN_A_BATCH)
  while #batch < BATCH and self.refusals < limit and not self.is_whole do
    local point = self.draw()
    if not point then
      self.is_whole = true
    elseif not self.space:has(point) then
      self.refusals = self.refusals + 1
    elseif not self.seen[key_of(point)] then
      add(self, batch, point)
    end
  end
end

-- Adds nothing if the parent's neighbours are hard to find, as when most have been tried.
local function add_neighbour(self, batch, parent)
  parent.children = parent.children + 1
  for _ = 1, MOVES_FOR_A_POINT do
    local point = self.moves:near(parent.point, self.parents:mate())
    local is_wanted = not parent.entry or self.moves:band(point, parent.entry) == parent.band
    if is_wanted and not self.seen[key_of(point)] and self.space:has(point) then
      return add(self, batch, point)
    end
  end
end

---The next points to try, beginning with the space's first. Tell their costs before the next call.
---@return integer[][]? batch Empty if `where` has refused many points; nil at the end.
function Search:propose()
  local batch, first = {}, self.space:points()()
  ---@cast first -nil
  if self.count == 0 and self.space:has(first) then add(self, batch, first) end
  local has_opened = self.count >= self.opening or self.refusals >= OPENING_REFUSALS
  if has_opened and self.parents.best[1] and self.moves.free[1] then
    for i = 1, BATCH - RANDOM_IN_A_BATCH do
      add_neighbour(self, batch, i <= NICHES_IN_A_BATCH and self.parents:of_a_niche() or
        self.parents:of_the_best())
    end
  end
  add_random(self, batch)
  local is_over = self.is_whole or self.refusals == MAX_REFUSALS
  return (batch[1] or not is_over) and batch or nil
end

---Gives the search a point's cost. A point that has failed has none to give.
---@param point integer[]
---@param cost number
function Search:tell(point, cost) self.parents:add(point, cost) end

return Search
