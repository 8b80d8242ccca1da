-- The budget of a search, in seconds and in tries.
local import = ...
local axes = import "report/axes"
local timer = import "timer"

local DEFAULT_SECONDS = 60

-- The share of the budget that the final gets, and the most that one candidate's samples may take.
local FINAL_SHARE, CANDIDATE_SHARE = 0.1, 0.005

local MAX_CANDIDATE_SECONDS = 0.1

---@class gpush.Budget
---@field seconds number
---@field tries integer
---@field began number
---@field used integer The tries so far.
local Budget = {}
Budget.__index = Budget

---@param given table The options of gpu.tune.
---@return gpush.Budget
function Budget.new(given)
  return setmetatable({
    seconds = given.budget or given.tries and math.huge or DEFAULT_SECONDS,
    tries = math.tointeger(given.tries or axes.MAX_STATES), began = timer.now(), used = 0,
  }, Budget)
end

---Counts a try.
---@param earlier_seconds number What it took in another process.
function Budget:spend(earlier_seconds)
  self.used, self.began = self.used + 1, self.began - earlier_seconds
end

---How many more candidates can be tried, at the pace so far. It is 0 only once the budget is spent.
---@return integer
function Budget:room()
  local spent = timer.now() - self.began
  local left = (1 - FINAL_SHARE) * self.seconds - spent
  if left <= 0 then return 0 end
  local affordable = self.used > 0 and left / spent * self.used or math.huge
  return math.ceil(math.min(self.tries - self.used, affordable))
end

---The seconds of sampling for a candidate of the search.
---@return number
function Budget:for_a_candidate()
  return math.min(MAX_CANDIDATE_SECONDS, CANDIDATE_SHARE * self.seconds)
end

---The seconds of sampling for each finalist.
---@param count integer
---@return number
function Budget:for_a_finalist(count) return FINAL_SHARE * self.seconds / count end

return Budget
