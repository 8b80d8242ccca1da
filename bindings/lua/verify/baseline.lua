-- The baseline of a group, and the comparison of another variant's first run with it.
local import = ...
local Accesses = import "verify/accesses"
local Region = import "verify/region"
local internals = import "internals"
local lists = import "util/lists"
local snapshot = import "verify/snapshot"
local wrong = import "verify/wrong"

local IS_PARTIAL = "; note that the baseline leaves part of its output unwritten"

---@class gpush.Baseline
---@field subject gpush.Subject
---@field expected gpush.Snapshot[] A copy of its first results.
---@field is_trusted boolean False if it stands in for a baseline that failed, and has no check.
local Baseline = {
  DIFFERS = "differs from the baseline: ",
  LAZY = "%s is a lazy iterator, and the work of reading it is not timed; use :collect()",
}
Baseline.__index = Baseline

---Copies the subject's first results, and charges the copy to its budget.
---@param subject gpush.Subject
---@param is_stand_in boolean
---@return gpush.Baseline
function Baseline.new(subject, is_stand_in)
  local expected, budget, summaries = snapshot.take(subject.first.values), subject.budget, {}
  for _, copy in ipairs(subject.first.blind_reason and {} or expected) do
    local region = copy.items and Accesses.behind(copy.items)[1]
    if region then
      summaries[copy.items], budget.bytes = region:summarize(), budget.bytes - region:bytes()
    end
  end
  if next(summaries) then Region.fetch() end
  for items, summary in pairs(summaries) do budget.by_digest[summary.digest] = items end
  subject.expected = expected[1] and expected or nil
  local is_trusted = subject.has_check or not is_stand_in
  return setmetatable({subject = subject, expected = expected, is_trusted = is_trusted}, Baseline)
end

-- Whether the two first runs found different data in memory that they share. Memory that a user's
-- code may read counts only if the baseline's own results change, since it may be mere scratch.
local function had_other_data(baseline, variant)
  local first, earlier = variant.first, baseline.first
  if first.blind_reason or earlier.blind_reason then return false end
  return lists.find(first.accesses, function(access)
    local same = earlier.accesses.by_key[access.key]
    local is_input = access.is_input or access.is_passed and baseline.is_released
    return same and is_input and same.before.digest ~= access.before.digest
  end) ~= nil
end

local function compare_laziness(self, variant)
  for i, entry in ipairs(variant.first.values) do
    local own = internals.laziness(entry.value)
    local other = self.expected[i] and self.expected[i].laziness or own
    local lazier = own > other and variant or other > own and self.subject
    if lazier then lazier:doubt(Baseline.LAZY:format(entry.label)) end
  end
end

---Raises an error if the variant's first results differ from the baseline's.
---@param variant gpush.Subject
---@return string? reason Why the variant may be wrong all the same.
function Baseline:compare(variant)
  local values, options = assert(variant.first.values), variant.trial.options
  variant.baseline = self.subject
  compare_laziness(self, variant)
  if not values[1] then return nil end
  if not self.expected[1] then return "the baseline returns nothing, and there is no check" end
  local starts_from_output = variant.is_shared and variant.trial:lacks_reset()
  local difference = not starts_from_output and snapshot.difference(values, self.expected, options)
  if not (difference or starts_from_output) then
    variant.expected = self.expected
    return snapshot.gap(values, self.expected, options)
  end
  variant.baseline = nil
  if starts_from_output or had_other_data(self.subject, variant) then
    return "it found other data than the baseline did, in memory that they share"
  end
  if not self.is_trusted then return nil end
  local is_partial = self.subject.was_repeatable and self.subject.rewrites_marks == false
  wrong.raise("%s%s%s", Baseline.DIFFERS, difference, is_partial and IS_PARTIAL or "")
end

local function writes_result(subject)
  return subject.first.accesses.writable:overlaps_any(subject.first.regions)
end

local function doubt_against(one, other)
  if one.feedback and not other.feedback then one:doubt(one.feedback) end
  local region = one.first.regions[1]
  local is_idle = region and region.serial <= one.first.accesses.newest and not writes_result(one)
  if is_idle and writes_result(other) then
    one:doubt("it does not write its result, as another variant does")
  end
  for place, part in pairs(one.unwritten) do
    local others = other.unwritten[place]
    if others and others.lanes == 0 and part.lanes > 0 then
      one:doubt(("it leaves %d items of %s unwritten, and another variant does not")
        :format(part.lanes, part.target.region.label))
    end
  end
end

---Raises the doubts, about either side, that only a difference in how they work reveals.
---@param variant gpush.Subject One whose later runs have been verified.
function Baseline:compare_ways(variant)
  doubt_against(variant, self.subject)
  doubt_against(self.subject, variant)
end

return Baseline
