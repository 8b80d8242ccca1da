-- Compares each variant's results with the baseline's, so that a wrong variant cannot win. The
-- first trial given to a verifier is the baseline.
local import = ...
local Addresses = import "verify/addresses"
local attempt = import "util/attempt"
local poison = import "verify/poison"
local snapshot = import "verify/snapshot"

---@class gpush.Verifier
---@field expected? gpush.Snapshot[] The baseline's results.
---@field poisoned? table<integer, gpush.Snapshot[]> The baseline's results after each pattern.
---@field baseline? {trial: gpush.Trial, targets: any[]} Set until the baseline's teardown.
---@field claimed gpush.Addresses The addresses of all results so far.
local Verifier = {}
Verifier.__index = Verifier

---@return gpush.Verifier
function Verifier.new() return setmetatable({claimed = Addresses.new()}, Verifier) end

-- Records the targets' addresses. Returns whether they overlap an earlier variant's results.
local function claim_memory(verifier, targets)
  local is_reused = false
  for _, target in ipairs(targets) do
    is_reused = is_reused or verifier.claimed:overlaps(target.ptr, target.ptr + target.bytes)
  end
  for _, target in ipairs(targets) do
    verifier.claimed:add(target.ptr, target.ptr + target.bytes)
  end
  return is_reused
end

local function rerun(trial) return snapshot.comparable((trial:run())) end

-- Reruns the baseline. Its results are usually unchanged, and then the first snapshot is reused.
local function snapshot_again(verifier, trial)
  local values = rerun(trial)
  if snapshot.difference(values, verifier.expected, 0) then return snapshot.take(values) end
  return verifier.expected
end

-- Records the baseline's results after each pattern of poison. If the baseline fails, the pattern
-- has overwritten an input, and is not used.
local function poison_baseline(verifier)
  if verifier.poisoned then return end
  verifier.poisoned = {}
  local trial, targets = verifier.baseline.trial, verifier.baseline.targets
  if trial:lacks_reset() then return end
  for pattern = 1, poison.PATTERNS do
    attempt(function()
      verifier.poisoned[pattern] =
        poison.during(targets, pattern, function() return snapshot_again(verifier, trial) end)
    end)
  end
end

local function check_same(values, copies, trial, circumstance)
  local difference = snapshot.difference(values, copies, trial.options.tolerance)
  if not difference then return end
  error(("differs from the baseline%s: %s"):format(circumstance, difference), 0)
end

local function verify_poisoned(verifier, trial, targets)
  poison_baseline(verifier)
  for pattern, copies in pairs(verifier.poisoned) do
    poison.during(targets, pattern, function()
      check_same(rerun(trial), copies, trial, " once its shared output is overwritten")
    end)
  end
  return next(verifier.poisoned) ~= nil
end

---Raises an error if the results are wrong.
---@param trial gpush.Trial
---@param results table The results of the trial's first run.
---@return boolean checked Whether there was anything to compare.
function Verifier:verify(trial, results)
  -- Verifying launches kernels, and a profile should show only the work's own.
  if trial.mode == "profile" then return false end
  local values = snapshot.comparable(results)
  local targets = poison.targets(values)
  local is_reused = claim_memory(self, targets)
  if not self.expected then
    self.expected, self.baseline = snapshot.take(values), {trial = trial, targets = targets}
    return #values > 0
  end
  -- In-place work with no reset, on a buffer that variants share, starts from the baseline's
  -- output. Its results must differ, and so cannot be checked.
  if #values == 0 or #self.expected == 0 or is_reused and trial:lacks_reset() then return false end
  check_same(values, self.expected, trial, "")
  if not is_reused then return true end
  return verify_poisoned(self, trial, targets)
end

---Records all that needs the baseline's buffers. Call this before the baseline's teardown, if more
---variants will be verified after it.
function Verifier:release_baseline()
  if not self.baseline then return end
  if #self.baseline.targets > 0 then poison_baseline(self) end
  self.poisoned, self.baseline = self.poisoned or {}, nil
end

return Verifier
