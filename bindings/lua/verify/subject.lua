-- A subject is a trial that is being verified. Its later runs are held to its first answer. A run
-- whose results are not the first run's, bit for bit, is judged by `check` and by the baseline.
local import = ...
local Run = import "verify/run"
local attempt = import "util/attempt"
local format = import "util/format"
local lists = import "util/lists"
local snapshot = import "verify/snapshot"

---@class gpush.Subject
---@field trial gpush.Trial
---@field first gpush.FirstRun
---@field has_check boolean
---@field budget gpush.CopyBudget
---@field baseline? gpush.Subject The other variant, whose first results this one's can match.
---@field expected? gpush.Snapshot[] The results to compare with; for the baseline, its own.
---@field is_shared? boolean An earlier variant has some of the same outputs.
---@field wants_marks? boolean It is one of several variants, and has not yet run on marks.
---@field is_released? boolean It is no longer held to its first answer.
---@field feedback? string Why each run sees other data, if the work itself causes that.
---@field was_repeatable? boolean A later run has had the first run's signature.
---@field accepted table<string, integer> By a region's key, its digest before such a run.
---@field blanks table<string, integer> The blank of each poisoned output, by its region's key.
---@field unwritten table<integer|string, gpush.Unwritten> From its latest run on blanks.
---@field blank_lanes table<integer, integer> The same for host work: a count for each result.
---@field rewrites_marks? boolean Its results were the same on outputs with marks.
local Subject = {}
Subject.__index = Subject

---@param trial gpush.Trial
---@param first gpush.FirstRun
---@param budget gpush.CopyBudget
---@return gpush.Subject
function Subject.new(trial, first, budget)
  return setmetatable({
    trial = trial, first = first, budget = budget, has_check = trial.options.check ~= nil,
    accepted = {}, blanks = {}, unwritten = {}, blank_lanes = {},
  }, Subject)
end

---Marks the trial unchecked, unless it already has a reason for that.
---@param reason? string
function Subject:doubt(reason)
  self.trial.unchecked_reason = self.trial.unchecked_reason or reason
end

---Marks the trial's time suspect, unless it already has a reason for that.
---@param reason string
function Subject:suspect(reason) self.trial.suspect = self.trial.suspect or reason end

---Runs the work, and signs the run.
---@param hooks? table As for Run.make.
---@return gpush.Run run
---@return boolean is_same Whether its results are the first run's.
function Subject:run_again(hooks)
  local first, run = self.first, Run.make(self.trial, hooks or {})
  local can_hash = not (self.trial.shares_device or first.blind_reason)
  local regions = can_hash and lists.join(run.regions, first.unreturned) or {}
  run:summarize(regions, self.blanks)
  run:sign(regions)
  return run, run.signature == first.signature
end

---The baseline, if there is one and its later runs repeat its first.
---@return gpush.Subject?
function Subject:steady_baseline()
  local baseline = self.baseline
  return baseline and not (baseline.is_released or baseline.feedback) and baseline or nil
end

---Whether anything can say if a later run is right.
---@return boolean
function Subject:has_judge()
  return self.has_check or self.expected ~= nil and self:steady_baseline() ~= nil
end

---@param run gpush.Run
---@return string? problem Why `check` refuses the run's results, if there is a check and it does.
function Subject:check_problem(run)
  if not self.has_check then return nil end
  run.was_checked = true
  local raised = attempt(run.check, run, self.trial, true)
  return raised and format.text(raised)
end

---@param run gpush.Run
---@return string? difference From the expected results, if there are any.
function Subject:difference(run)
  return self.expected and snapshot.difference(run.values, self.expected, self.trial.options)
end

---Judges a run that had the first run's data.
---@param run gpush.Run
---@param when string Such as "after sampling".
---@return string? problem What is wrong with it.
function Subject:problem(run, when)
  local problem = self:check_problem(run)
  if problem then return ("fails its check %s: %s"):format(when, problem) end
  problem = self:steady_baseline() and self:difference(run)
  return problem and ("differs from the baseline %s: %s"):format(when, problem)
end

return Subject
