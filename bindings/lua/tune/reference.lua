-- The reference of a search is its first candidate with a believable time. A candidate that has no
-- `check` is compared with it. The reference may itself be wrong, so the first ones also vote.
local import = ...
local Baseline = import "verify/baseline"
local Verifier = import "verify/verifier"
local lists = import "util/lists"

-- Only the opening's random candidates vote: the local search favours those that agree.
local VOTERS = 32

-- The reference is outvoted if one other answer is this many times as common as its own, or if it
-- stands alone against this many candidates.
local RIVAL_FACTOR, ALONE_AGAINST = 2, 8

local DISPUTE = "%d of the first %d results differ from the first candidate's, which may be the " ..
  "wrong one; give a check, or a tolerance for floats"

---@class gpush.Reference
---@field verifier? gpush.Verifier The one that has the reference as its baseline.
---@field latest? gpush.Verifier That of the latest candidate, until there is a reference.
---@field agreeing integer The voters that agree with the reference, and the reference itself.
---@field differing integer
---@field rivals table<string, integer> How many voters differ in each way.
---@field top_rival integer The largest of those numbers.
local Reference = {}
Reference.__index = Reference

---@return gpush.Reference
function Reference.new()
  return setmetatable({agreeing = 0, differing = 0, rivals = {}, top_rival = 0}, Reference)
end

---A verifier for the next candidate, or for the finalists.
---@return gpush.Verifier
function Reference:new_verifier()
  if self.verifier then return self.verifier:fork() end
  self.latest = Verifier.new(math.maxinteger)
  self.latest.trusts_check = true
  return self.latest
end

---Makes the latest candidate the reference, unless there is one. Call this after each candidate
---that has a believable time.
---@return boolean has_one False if the candidate did not run in this process, and none has.
function Reference:adopt_latest()
  self.verifier = self.verifier or self.latest and self.latest.baseline and self.latest
  return self.verifier ~= nil
end

function Reference:forget_latest() self.latest = nil end

---Counts a row's vote. The row may come from a file, so only the text of its error can say that it
---differs. That text names the first difference, and so also tells the rival answers apart.
---@param row gpush.Row
function Reference:vote(row)
  if self.agreeing + self.differing == VOTERS then return end
  if row.time and not row.suspect then
    self.agreeing = self.agreeing + 1
  elseif row.error and row.error:find(Baseline.DIFFERS, 1, true) == 1 then
    self.differing, self.rivals[row.error] = self.differing + 1, (self.rivals[row.error] or 0) + 1
    self.top_rival = math.max(self.top_rival, self.rivals[row.error])
  end
end

---@return boolean
function Reference:is_outvoted()
  return self.differing > 0 and (self.top_rival >= RIVAL_FACTOR * self.agreeing or
    self.agreeing == 1 and self.differing >= ALONE_AGAINST)
end

---Whether the vote is over and the reference has lost it, so that searching on is useless.
---@return boolean
function Reference:has_lost()
  return self.agreeing + self.differing == VOTERS and self:is_outvoted()
end

---Marks the timed rows suspect if the reference is outvoted, or unchecked if it has no majority.
---@param rows gpush.Row[]
function Reference:mark_dispute(rows)
  if self.differing == 0 or self.differing < self.agreeing then return end
  local reason = DISPUTE:format(self.differing, self.agreeing + self.differing)
  for _, row in ipairs(lists.filter(rows, function(row) return row.time end)) do
    if self:is_outvoted() then
      row.suspect = row.suspect or reason
      row.time.suspect = row.suspect
    else
      row.unchecked, row.unchecked_reason = true, row.unchecked_reason or reason
      row.time.unchecked_reason = row.unchecked_reason
    end
  end
end

return Reference
