-- Holds a subject's later runs to its first answer: a plain run, and then runs on poisoned outputs.
--
-- Wrong work raises an error. Work that rightly gives other results, because it sees other data, is
-- released from its first answer, and is unchecked if nothing else can judge it.
local import = ...
local host_poison = import "verify/host_poison"
local lists = import "util/lists"
local new_data = import "verify/new_data"
local poisoned_runs = import "verify/poisoned_runs"
local wrong = import "verify/wrong"

local later_runs = {}

local CHANGES_INPUT = "it changes its input and has no reset, so later runs see other data"

---@type table<gpush.Cause, string>
local REASONS = {
  output = "it reads its own earlier output and has no reset, so later runs see other data",
  input = CHANGES_INPUT,
  overwritten = CHANGES_INPUT,
  state = "its results change along with a buffer that it may both read and write",
  reset = "reset gives it new data for each run, and only the first run could be checked",
  outside = "its input changes between runs, and only the first run could be checked",
}
local VARIES = "its results differ from run to run, and there is no check to judge them"
local UNSEEN = "check fails on a later run, and gpush cannot see the results that it reads"
local SKIPS_INPUT = "only its first run reads one of its inputs, so later runs may reuse its answer"

local function release(subject, cause)
  subject.is_released, subject.feedback = true, subject.feedback or REASONS[cause]
end

-- The work changes what it reads. That is wrong if the baseline shows that the results should stay,
-- or if the input is destroyed: an iteration keeps changing, but a destroyed input gives one wrong
-- answer from then on.
local function judge_feedback(subject, run, cause, when)
  local baseline = subject:steady_baseline()
  release(subject, cause)
  if cause == "output" or cause == "input" and not baseline then return end
  local problem = subject:problem(run, when)
  if problem and (baseline or subject:run_again().signature == run.signature) then
    wrong.raise("overwrites its input, and so %s", problem)
  end
end

local function judge_new_data(subject, run, cause)
  subject.expected = nil
  if subject.has_check and not subject:check_problem(run) then return end
  release(subject)
  subject:doubt(REASONS[cause])
end

-- With no judge, a change is only odd. gpush's algorithms are deterministic, but a user's code may
-- add floats in any order, or add to its output.
local function note_change(subject, run, when)
  local is_baseline = subject.expected and not subject.baseline
  if is_baseline and not subject:difference(run) then return end
  local may_accumulate = not subject.was_repeatable and
    run.accesses.passed:overlaps_any(run.regions)
  release(subject, may_accumulate and "output" or nil)
  if subject.was_repeatable and not subject.first.traffic.has_users_code then
    subject:suspect(("its results %s are not those of its first runs"):format(when))
  elseif not (may_accumulate or subject.first.is_guess) then
    subject:doubt(VARIES)
  end
end

local function judge_same_data(subject, run, cause, when)
  local problem = subject:problem(run, when)
  if not problem then return end
  local may_accumulate = not subject.was_repeatable
  local accumulates = may_accumulate and poisoned_runs.accumulates(subject, run)
  if accumulates == false and (not cause or subject:steady_baseline()) then
    wrong.raise("%s", problem)
  end
  release(subject, accumulates == false and cause or "output")
  if not accumulates then subject:doubt(subject.feedback) end
end

local function judge_change(subject, run, when)
  local cause = new_data.cause(subject.first, run, subject.accepted)
  if cause == "reset" or cause == "outside" then
    judge_new_data(subject, run, cause)
  elseif cause and cause ~= "state" then
    judge_feedback(subject, run, cause, when)
  elseif subject:has_judge() and not subject.first.is_guess then
    judge_same_data(subject, run, cause, when)
  else
    note_change(subject, run, when)
  end
end

local function run_plainly(subject, when)
  local first = subject.first
  local run, is_same = subject:run_again {before_use = function(access, use, is_new)
    local needs_hash = is_new and new_data.needs_hash(first, access, use)
    if needs_hash then access.before = access:summarize() end
  end}
  if not is_same then
    judge_change(subject, run, when)
    return run
  end
  subject.was_repeatable = true
  for _, access in ipairs(run.accesses) do
    subject.accepted[access.key] = access.before and access.before.digest
  end
  return run
end

-- Whether `check` reads a result that gpush cannot see, such as a number in an upvalue.
local function has_unseen_results(subject)
  local first = subject.first
  if first.is_guess then return subject.has_check and first.traffic.has_queued end
  return lists.find(first.checking, function(access)
    return access.serial > first.accesses.newest and not first.outputs:overlaps(access)
  end) ~= nil
end

---Runs the work again, and raises an error if it has gone wrong.
---@param subject gpush.Subject
---@param when string Such as "after sampling", for messages.
function later_runs.verify(subject, when)
  local first, has_unseen = subject.first, has_unseen_results(subject)
  subject.feedback = subject.feedback or REASONS[new_data.feedback(first, first)]
  if subject.is_released or first.signature == "" and not has_unseen then return end
  local run = run_plainly(subject, when)
  if has_unseen and not (subject.is_released or run.was_checked) and subject:check_problem(run) then
    release(subject)
    subject:doubt(UNSEEN)
  end
  run:release()
  if subject.is_released or first.blind_reason or subject.trial.shares_device then return end
  if new_data.skips_input(first, run) then subject:doubt(SKIPS_INPUT) end
  local host_work = subject.trial.host_work
  if host_work then host_poison.verify(subject, host_work) end
  poisoned_runs.verify(subject, run)
end

return later_runs
