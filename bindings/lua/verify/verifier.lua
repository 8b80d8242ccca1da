-- Verifies the trials of one group, or a single trial, so that wrong work cannot win. `start` makes
-- a trial's first run, compares its results with the baseline's and runs it again. `finish` runs it
-- again after sampling. The first trial that gets through `start` is the baseline.
local import = ...
local Baseline = import "verify/baseline"
local RegionSet = import "verify/region_set"
local SharedInputs = import "verify/shared_inputs"
local SharedScratch = import "verify/shared_scratch"
local Subject = import "verify/subject"
local first_run = import "verify/first_run"
local internals = import "internals"
local later_runs = import "verify/later_runs"
local lists = import "util/lists"

local NOT_KNOWN = "gpush cannot tell which of the buffers that check reads are outputs; " ..
  "list them in outputs"
local IGNORES = "check reads an output of another variant that this one does not write"

---The device memory that copies of outputs may take: as much as the group's outputs.
---@class gpush.CopyBudget
---@field bytes integer What the baseline's copy leaves of that.
---@field by_digest table<integer, any> The buffers of that copy, which can stand in for another.

---@class gpush.Verifier
---@field variants? integer
---@field subjects table<gpush.Trial, gpush.Subject>
---@field baseline? gpush.Baseline
---@field trusts_check? boolean A variant that has a `check` is not compared with the baseline.
---@field lost_baseline? boolean A variant has failed before there was a baseline.
---@field outputs gpush.RegionSet The outputs of all variants so far.
---@field inputs gpush.SharedInputs
---@field scratch gpush.SharedScratch
---@field budget gpush.CopyBudget
local Verifier = {}
Verifier.__index = Verifier

function Verifier:__close() self.inputs:clear() end

---@param variants? integer How many variants the group has; nil for work that is not compared.
---@return gpush.Verifier verifier To be closed.
function Verifier.new(variants)
  return setmetatable({
    variants = variants, subjects = {}, outputs = RegionSet.new(), inputs = SharedInputs.new(),
    scratch = SharedScratch.new(), budget = {bytes = 0, by_digest = {}},
  }, Verifier)
end

local function has_several(verifier) return (verifier.variants or 1) > 1 end

-- Returns whether an earlier variant has some of the same outputs.
local function claim_outputs(verifier, first)
  local regions = lists.join(first.regions, first.unreturned)
  local is_shared, before = verifier.outputs:overlaps_any(regions), verifier.outputs.bytes
  for _, region in ipairs(regions) do verifier.outputs:add(region) end
  verifier.budget.bytes = verifier.budget.bytes + verifier.outputs.bytes - before
  return is_shared
end

local function gap_in_check(verifier, first)
  if first.is_guess and first.checking[1] and not first.accesses.uses_new then return NOT_KNOWN end
  local ignored = lists.find(first.inherited, function(region)
    return verifier.outputs:overlaps(region) and not first.outputs:overlaps(region)
  end)
  return ignored and IGNORES
end

local function gap_without_check(verifier, first)
  if not has_several(verifier) then return "it is the only variant, and there is no check" end
  if verifier.lost_baseline then return "the baseline failed, and there is no check" end
  return not first.values[1] and "it returns nothing, and there is no check" or nil
end

local function note_gaps(verifier, subject, gap_to_baseline)
  local first = subject.first
  if subject.has_check then
    subject:doubt(subject.trial.host_work and subject.trial.host_work.gap)
    subject:doubt(gap_in_check(verifier, first))
  elseif verifier.variants then
    subject:doubt(gap_without_check(verifier, first) or gap_to_baseline)
  else
    return
  end
  subject:doubt((first.regions[1] or first.checking[1]) and first.blind_reason)
  local lazy = lists.find(first.values, function(entry)
    return internals.laziness(entry.value) > 1
  end)
  subject:doubt(lazy and Baseline.LAZY:format(lazy.label))
end

-- Tells the trial how much memory a run streams through, and how much a user's code writes.
local function note_footprint(trial, first)
  local streamed, written = RegionSet.new(first.regions), RegionSet.new()
  for _, access in ipairs(first.accesses) do
    local is_output = first.changed:overlaps(access) or first.outputs:overlaps(access)
    if not access.is_gathered then streamed:add(access) end
    if access.is_passed and is_output then written:add(access) end
  end
  trial.footprint = first.accesses[1] and streamed.bytes
  trial.traffic.written_bytes = trial.traffic.written_bytes + written.bytes
end

local function verify(verifier, trial, first)
  trial:accept_first_run(first.results, first.traffic)
  local spoiler = verifier.inputs:spoiler_of(first)
  if spoiler then
    trial.suspect = ("%s has overwritten its input"):format(spoiler.title)
    return
  end
  first_run.check(first, trial)
  local doubt = verifier.inputs:judge(trial, first)
  note_footprint(trial, first)
  local subject, baseline = Subject.new(trial, first, verifier.budget), verifier.baseline
  subject.is_shared, subject.wants_marks = claim_outputs(verifier, first), has_several(verifier)
  local is_compared = baseline and not (verifier.trusts_check and subject.has_check)
  note_gaps(verifier, subject, is_compared and assert(baseline):compare(subject) or nil)
  subject:doubt(doubt)
  if not baseline and has_several(verifier) then
    baseline = Baseline.new(subject, verifier.lost_baseline or false)
  end
  first:release()
  later_runs.verify(subject, "in its second run")
  verifier.scratch:verify(subject)
  if trial.host_work then trial.host_work:release() end
  if verifier.baseline then verifier.baseline:compare_ways(subject) end
  verifier.inputs:accept(trial, first)
  if has_several(verifier) then verifier.scratch:add(subject) end
  verifier.subjects[trial], verifier.baseline = subject, baseline
end

local function clean_up_if_failed(guard)
  local verifier = guard.verifier
  if verifier.subjects[guard.trial] then return end
  verifier.inputs:undo(guard.trial, guard.first)
  if verifier.baseline then return end
  verifier.budget = {bytes = verifier.outputs.bytes, by_digest = {}}
end

---Makes the trial's first runs, and raises an error if they are wrong. It may also set `error` in
---an earlier trial.
---@param trial gpush.Trial
function Verifier:start(trial)
  -- Verifying launches kernels, and a profile should show only the work's own.
  if trial.mode == "profile" then return trial:profile() end
  local guard <close> =
    setmetatable({verifier = self, trial = trial}, {__close = clean_up_if_failed})
  local may_restore = has_several(self) or trial.options.check
  local watcher = may_restore and self.inputs:watcher(trial, not has_several(self)) or nil
  if trial.host_work then trial.host_work.is_judged = may_restore and true end
  guard.first = first_run.make(trial, watcher)
  verify(self, trial, guard.first)
end

---A verifier for more variants, which knows this one's baseline and none of its other variants. It
---takes no more memory however many came before.
---@return gpush.Verifier verifier To be closed.
function Verifier:fork()
  local fork, subject = Verifier.new(self.variants), self.baseline.subject
  claim_outputs(fork, subject.first)
  fork.inputs:accept(subject.trial, subject.first)
  fork.scratch:add(subject)
  fork.baseline, fork.budget = self.baseline, lists.merge(self.budget)
  fork.trusts_check = self.trusts_check
  return fork
end

---Tells the verifier that a variant has failed, and not merely been skipped.
function Verifier:note_failure() self.lost_baseline = self.lost_baseline or not self.baseline end

---Runs a trial again after sampling, and raises an error if it has gone wrong.
---@param trial gpush.Trial
function Verifier:finish(trial)
  self.inputs:clear()
  local subject = self.subjects[trial]
  if not subject then return end
  if not trial.shares_device or subject.first.blind_reason then
    later_runs.verify(subject, "after sampling")
  elseif subject.has_check or self.variants then
    subject:doubt(first_run.BUSY)
  end
  if trial.host_work then trial.host_work:release() end
end

return Verifier
