-- The candidates of a search that are yet to be tried. It takes them from the search in batches,
-- and has as many as the budget allows built on all cores at once.
local import = ...
local precompile = import "sweep/precompile"
local timer = import "timer"

---@class gpush.Candidates
---@field search gpush.Search
---@field budget gpush.Budget
---@field proposed integer[][] The points of the batch that have no row yet.
---@field waiting {row: gpush.Row, point: integer[]}[] These are the last rows of the results.
---@field grace number Until this time, those that are built are tried even past the budget.
local Candidates = {}
Candidates.__index = Candidates

---@param search gpush.Search
---@param budget gpush.Budget
---@return gpush.Candidates
function Candidates.new(search, budget)
  return setmetatable({search = search, budget = budget, proposed = {}, waiting = {}, grace = 0},
    Candidates)
end

local function propose(self)
  repeat
    local batch = self.search:propose()
    self.proposed = batch or {}
  until not batch or batch[1] or self.budget:room() == 0
end

local function add_rows(self, sweep)
  local rows = {}
  for i = 1, math.min(#self.proposed, math.max(1, self.budget:room())) do
    local point = table.remove(self.proposed, 1)
    rows[i] = self.search.space:add_row(sweep.results, point)
    self.waiting[i] = {row = rows[i], point = point}
    table.insert(sweep.results.groups, {rows[i]})
  end
  if not precompile.is_wanted(sweep.options, true) then return end
  local began = timer.now()
  precompile.run(sweep, sweep.resume:restore(rows))
  self.grace = timer.now() + (timer.now() - began)
end

---The next candidate to try. There is at least one, however small the budget.
---@param sweep gpush.Sweep
---@return {row: gpush.Row, point: integer[]}? candidate Nil at the end of the space or the budget.
function Candidates:next(sweep)
  local is_spent = self.budget.used > 0 and self.budget:room() == 0
  if is_spent and not (self.waiting[1] and timer.now() < self.grace) then return nil end
  if not (self.waiting[1] or self.proposed[1]) then propose(self) end
  if not self.waiting[1] then add_rows(self, sweep) end
  return table.remove(self.waiting, 1)
end

---Removes the rows that have not been tried, and notes whether any point was left.
---@param results gpush.Results
function Candidates:close(results)
  local is_any_left = self.waiting[1] or self.proposed[1]
  for _ = 1, #self.waiting do
    results.places[table.remove(results.rows).params] = nil
    table.remove(results.groups)
  end
  results.tuning.is_whole = #results.rows == self.search.space.size or
    self.search.is_whole and not is_any_left or nil
end

return Candidates
