-- Keeps a wrong variant from winning: compares each one's results with those of the baseline, which
-- is the first that it is shown.
local import = ...
local Addresses = import "verify/addresses"
local attempt = import "util/attempt"
local poison = import "verify/poison"
local snapshot = import "verify/snapshot"

---@class gpush.Referee
---@field expected? gpush.Snapshot[]
---@field poisoned? table<integer, gpush.Snapshot[]> The same after each pattern of poison.
---@field baseline? {trial: gpush.Trial, targets: any[]} Until it is torn down.
---@field claimed gpush.Addresses The addresses of all results so far.
local Referee = {}
Referee.__index = Referee

---@return gpush.Referee
function Referee.new() return setmetatable({claimed = Addresses.new()}, Referee) end

-- Returns whether an earlier variant's results lay in any of the same memory.
local function claim_memory(referee, targets)
  local shared = false
  for _, target in ipairs(targets) do
    shared = shared or referee.claimed:overlaps(target.ptr, target.ptr + target.bytes)
  end
  for _, target in ipairs(targets) do referee.claimed:add(target.ptr, target.ptr + target.bytes) end
  return shared
end

local function rerun(trial) return snapshot.comparable((trial:run())) end

-- Usually the poison makes no difference to the baseline, and one snapshot serves for all.
local function snapshot_again(referee, trial)
  local values = rerun(trial)
  if snapshot.difference(values, referee.expected, 0) then return snapshot.take(values) end
  return referee.expected
end

-- A pattern that the baseline cannot run on has hit an input, and is left out.
local function poison_baseline(referee)
  if referee.poisoned then return end
  referee.poisoned = {}
  local trial, targets = referee.baseline.trial, referee.baseline.targets
  if trial:lacks_reset() then return end
  for pattern = 1, poison.PATTERNS do
    attempt(function()
      referee.poisoned[pattern] =
        poison.during(targets, pattern, function() return snapshot_again(referee, trial) end)
    end)
  end
end

local function demand(values, copies, trial, circumstance)
  local difference = snapshot.difference(values, copies, trial.options.tolerance)
  if not difference then return end
  error(("differs from the baseline%s: %s"):format(circumstance, difference), 0)
end

local function judge_poisoned(referee, trial, targets)
  poison_baseline(referee)
  for pattern, copies in pairs(referee.poisoned) do
    poison.during(targets, pattern, function()
      demand(rerun(trial), copies, trial, " once its shared output is overwritten")
    end)
  end
  return next(referee.poisoned) ~= nil
end

---Raises an error if the results are wrong.
---@param trial gpush.Trial
---@param results table Of its first run.
---@return boolean checked Whether there was anything to compare.
function Referee:judge(trial, results)
  -- A profile should hold the work's kernels and no others.
  if trial.mode == "profile" then return false end
  local values = snapshot.comparable(results)
  local targets = poison.targets(values)
  local shared = claim_memory(self, targets)
  if not self.expected then
    self.expected, self.baseline = snapshot.take(values), {trial = trial, targets = targets}
    return #values > 0
  end
  -- In-place work on shared memory starts from what the baseline left, so it is bound to differ.
  if #values == 0 or #self.expected == 0 or shared and trial:lacks_reset() then return false end
  demand(values, self.expected, trial, "")
  if not shared then return true end
  return judge_poisoned(self, trial, targets)
end

---Must precede the baseline's teardown if other variants are to follow that.
function Referee:release_baseline()
  if not self.baseline then return end
  if #self.baseline.targets > 0 then poison_baseline(self) end
  self.poisoned, self.baseline = self.poisoned or {}, nil
end

return Referee
