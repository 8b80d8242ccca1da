-- The points from which the local search moves. Most moves start from the best few. The others
-- start from a niche, which is the best point in one band of an axis, and stay in that band. So a
-- method that looks slow at first still gets its own settings tuned.
local MAX_BEST, MATES = 200, 20

-- The second best point is chosen once the best has had this many moves, and so on.
local PATIENCE = 12

-- A niche that gains this factor gets its moves again.
local GAIN = 1.01

-- A range of numbers gets this many times fewer moves than a name, since steps lead there anyway.
local RANGE_DISCOUNT = 3

-- How many moves a niche counts as having had at first. It keeps a new one from taking them all.
local NICHE_HANDICAP = 4

---@class gpush.Parent
---@field point integer[]
---@field cost number
---@field children integer The moves that have been made from it.
---@field entry? integer For a niche: the entry of the axes whose band it keeps to.
---@field band? integer

---@class gpush.Parents
---@field moves gpush.Moves
---@field best gpush.Parent[] In order of cost.
---@field niches gpush.Parent[]
---@field by_band table<string, gpush.Parent> The same niches.
local Parents = {}
Parents.__index = Parents

---@param moves gpush.Moves
---@return gpush.Parents
function Parents.new(moves)
  return setmetatable({moves = moves, best = {}, niches = {}, by_band = {}}, Parents)
end

local function niche_of(self, point, entry)
  local band = self.moves:band(point, entry)
  local key = entry .. " " .. band
  if not self.by_band[key] then
    self.by_band[key] = {entry = entry, band = band, point = point, cost = math.huge, children = 0}
    table.insert(self.niches, self.by_band[key])
  end
  return self.by_band[key]
end

---@param point integer[]
---@param cost number
function Parents:add(point, cost)
  for _, entry in ipairs(self.moves.free) do
    local niche = niche_of(self, point, entry)
    if cost * GAIN < niche.cost then niche.children = 0 end
    if cost < niche.cost then niche.point, niche.cost = point, cost end
  end
  local best, rank = self.best, #self.best + 1
  while rank > 1 and best[rank - 1].cost > cost do rank = rank - 1 end
  table.insert(best, rank, {point = point, cost = cost, children = 0})
  best[MAX_BEST + 1] = nil
end

---@return gpush.Parent
function Parents:of_the_best()
  local chosen, least = nil, math.huge
  for rank, parent in ipairs(self.best) do
    if rank >= least then break end
    local score = rank * (1 + parent.children / PATIENCE)
    if score < least then chosen, least = parent, score end
  end
  return assert(chosen)
end

---@return gpush.Parent? niche Nil if the best point is in them all.
function Parents:of_a_niche()
  local chosen, least = nil, math.huge
  for _, niche in ipairs(self.niches) do
    local discount = self.moves.dimensions[niche.entry].numbers and RANGE_DISCOUNT or 1
    local score = (niche.children + NICHE_HANDICAP) * discount * niche.cost
    if score < least and niche.point ~= self.best[1].point then chosen, least = niche, score end
  end
  return chosen
end

---One of the best points, at random.
---@return integer[]
function Parents:mate()
  return self.best[self.moves.random:position(math.min(#self.best, MATES))].point
end

return Parents
