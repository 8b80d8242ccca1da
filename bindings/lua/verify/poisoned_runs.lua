-- Runs a subject's work on poisoned outputs, to see whether each run really writes them.
--
-- Wrong work raises an error. If the evidence allows a right explanation too, the trial is marked
-- suspect or unchecked instead.
local import = ...
local Poison = import "verify/poison"
local Region = import "verify/region"
local leftovers = import "verify/leftovers"
local lists = import "util/lists"
local targets = import "verify/targets"
local wrong = import "verify/wrong"

local poisoned_runs = {
  IN_PLACE = "; if it works in place, give it a reset",
  SKIPS_BLANKS = "the baseline writes all of its output, and this work leaves items unwritten " ..
    "that happen to hold the right value",
}

local ONLY_ONCE = "only its first run writes %s"
local STALE = "it leaves part of %s as it was, and the answer was there before its first run; " ..
  "clear the output in reset"
local DEPENDENT = "%s depends on what it held before the run; set that in reset"
local SPARED = "gpush cannot tell whether each run writes %s; set its content in reset"

-- Returns the run, whether its results are the first run's, and what is wrong with them.
local function run_poisoned(subject, poison, with_marks, is_judged)
  local run, is_same = poison:run(subject, with_marks)
  if is_same or not is_judged then return run, is_same end
  poison.is_dirty = true
  local when = ("once its %soutput is overwritten"):format(subject.is_shared and "shared " or "")
  return run, false, subject:problem(run, when)
end

-- Whether the work leaves more of a result unwritten than the baseline does; nil if that cannot be
-- told. A user's code that changed the result may have been working on it in place.
local function writes_less(subject, part)
  local baseline, target = subject:steady_baseline(), part.target
  local other = baseline and baseline.unwritten[target.region.place]
  if not other or target.is_passed and target.is_changed then return nil end
  local is_complete = other.lanes == 0 and baseline.rewrites_marks
  if not is_complete and other.target.blank ~= target.blank then return nil end
  return part.lanes > other.lanes
end

-- Decides on a run that a judge refused. Only a fair blank proves a fault, since the output's
-- earlier content could otherwise be data that the work needs.
local function judge_refused(subject, poison, part, problem)
  local target, less = (part or {}).target or poison.targets[1], part and writes_less(subject, part)
  local is_never_written = part and part.is_all and not (target.is_writable or subject.baseline)
  local is_proven = less or is_never_written or targets.are_fair(poison.targets)
  if is_proven then wrong.raise("%s", problem) end
  if part and not (target.is_changed or target.is_leftover or subject.baseline) then
    subject:suspect(STALE:format(target.region.label))
  elseif less == nil then
    subject:doubt(DEPENDENT:format(target.region.label))
  end
end

-- Decides on a run that left blank some of what the first run changed.
local function judge_unwritten(subject, part, problem)
  local target = part.target
  local once = ONLY_ONCE:format(target.region.label)
  if subject.first.is_guess then
    if part.is_all then subject:suspect(once) end
  elseif part.is_all and target.is_passed and not target.is_fair then
    subject:suspect(once .. poisoned_runs.IN_PLACE)
  elseif not problem and (part.is_all or target.is_fair) then
    wrong.raise("%s", part.is_all and once or ("its later runs leave %d items of %s unwritten")
      :format(part.lanes, target.region.label))
  end
end

-- Returns whether the work is right on blanks.
local function try_blanks(subject, poison)
  local has_judge = subject:has_judge() and not subject.first.is_guess
  local run, is_same, problem = run_poisoned(subject, poison, false, has_judge)
  local unwritten, part = poison:unwritten(run)
  subject.unwritten = unwritten
  if is_same or has_judge and not problem then return true end
  if part and part.target.is_changed then judge_unwritten(subject, part, problem) end
  if problem then judge_refused(subject, poison, part, problem) end
  return false
end

-- A lane whose right value is the blank looks written even if it is not. Marks show the difference.
local function try_marks(subject, poison)
  local baseline = subject.baseline
  if baseline and not baseline.rewrites_marks then return end
  local _, is_same, problem = run_poisoned(subject, poison, true, baseline ~= nil)
  subject.rewrites_marks = is_same
  if problem and subject.is_shared then wrong.raise("%s", problem) end
  if problem then subject:suspect(poisoned_runs.SKIPS_BLANKS) end
end

-- Returns whether the work is right on blanks, and what the outputs hold unless they were restored.
local function try_poison(subject, chosen, known)
  local poison <close> = Poison.new(chosen, known, subject.budget)
  if not poison then return false, subject:doubt("there is no memory for a copy of its output") end
  local is_right = try_blanks(subject, poison)
  if is_right and subject.wants_marks then try_marks(subject, poison) end
  subject.wants_marks = false
  return is_right, not poison.is_dirty and poison.before or nil
end

-- A blank that showed through a part of the result is not fair, even if `check` ignores that.
local function remember(subject, chosen, is_right, summaries)
  for i, target in ipairs(chosen) do
    local part = subject.unwritten[target.region.place]
    local is_hidden = is_right and not (part and part.lanes > 0)
    local blank = (is_hidden or target.is_fair) and target.blank or nil
    local leftover = {region = target.region, digest = summaries[i].digest, blank = blank}
    if target.is_writable then leftovers.remember(target.region, leftover) end
  end
end

---Runs the work on poisoned outputs. Afterwards they hold what a plain run left there.
---@param subject gpush.Subject
---@param run gpush.Run The plain run that came just before.
function poisoned_runs.verify(subject, run)
  local chosen, spared = targets.choose(subject.first, run, subject.baseline)
  for _, target in ipairs(spared) do
    local matters = subject.has_check or subject.baseline and target.is_changed
    if matters then subject:doubt(SPARED:format(target.region.label)) end
  end
  if not chosen[1] then return end
  for _, target in ipairs(chosen) do subject.blanks[target.region.key] = target.blank end
  local is_right, summaries = try_poison(subject, chosen, run.was_checked and {} or run.summaries)
  if not summaries then
    -- All else that the poisoned run wrote may be wrong, and `reset` may have changed the input.
    subject:run_again():release()
    summaries = lists.map(chosen, function(target) return target.region:summarize() end)
    Region.fetch()
  end
  remember(subject, chosen, is_right, summaries)
end

---For work that was wrong on its own earlier output: whether it is right on a fair blank, as a
---user's code that adds to its output is.
---@param subject gpush.Subject
---@param run gpush.Run
---@return boolean? accumulates Nil if that cannot be told.
function poisoned_runs.accumulates(subject, run)
  local host_work = not subject.trial.options.reset and subject.trial.host_work
  for _, output in ipairs(host_work and host_work.outputs or {}) do
    if output.is_kept then return nil end
  end
  local chosen, spared = targets.choose(subject.first, run, subject.baseline)
  local passed = lists.filter(chosen, function(target) return target.is_passed end)
  if spared[1] or not targets.are_fair(passed) then return nil end
  if not passed[1] then return false end
  local poison <close> = Poison.new(chosen, {}, subject.budget)
  if not poison then return nil end
  local _, is_same, problem = run_poisoned(subject, poison, false, true)
  return is_same or not problem
end

return poisoned_runs
