-- Poisons outputs, and puts back what they held.
local import = ...
local Region = import "verify/region"
local lists = import "util/lists"

---Some targets, and a backup of them. Closing it restores them, if they need that.
---@class gpush.Poison
---@field targets gpush.Target[]
---@field before gpush.Summary[] What each target held.
---@field sources any[] For each target, a copy of that.
---@field copies any[] The sources that were made for this.
---@field is_dirty boolean Whether the targets may hold something else now.
local Poison = {}
Poison.__index = Poison

---A user's code may read its output. Marks in only a few lanes leave a hash table nearly empty.
Poison.SPARSE_MARK_STEP = 16

function Poison:__close()
  for i, source in ipairs(self.is_dirty and self.sources or {}) do
    self.targets[i].region:restore(source)
  end
  for _, copy in ipairs(self.copies) do local _ <close> = copy end
end

---@param targets gpush.Target[]
---@param known table<string, gpush.Summary> Summaries that are current, by their regions' keys.
---@param budget gpush.CopyBudget Copies beyond it go to the host's memory.
---@return gpush.Poison? poison Nil if there is no memory for the backup.
function Poison.new(targets, known, budget)
  local before = lists.map(targets, function(target)
    local summary = known[target.region.key]
    if summary and summary.blank == target.blank then return summary end
    return target.region:summarize(target.blank)
  end)
  Region.fetch()
  local poison, room = {targets = targets, before = before, sources = {}, copies = {}}, budget.bytes
  for i, target in ipairs(targets) do
    local source = budget.by_digest[before[i].digest]
    if not source then
      room = room - target.region:bytes()
      source = target.region:save(room >= 0)
      poison.copies[#poison.copies + 1] = source
    end
    if not source then return Poison.__close(poison) end
    poison.sources[i] = source
  end
  return setmetatable(poison, Poison)
end

-- A target that `reset` has only now written is left alone: the work swaps its buffers, and that
-- one is about to be read.
local function fill(poison, run, with_marks)
  poison.is_dirty = true
  for _, target in ipairs(poison.targets) do
    local step = target.is_passed and Poison.SPARSE_MARK_STEP or 1
    if target.is_reset or not run.resetting.writable:overlaps(target.region) then
      target.region:poison(target.blank, with_marks and step or 0)
    end
  end
  Region.fetch() -- This waits, since the work may use the memory on the host or another stream.
end

---Fills each target with its blank, runs the work, and notes whether that has put back what the
---targets held.
---@param subject gpush.Subject
---@param with_marks boolean Makes some lanes differ from the blank.
---@return gpush.Run run
---@return boolean is_same Whether its results are the first run's.
function Poison:run(subject, with_marks)
  local run, is_same = subject:run_again {after_reset = function(begun)
    fill(self, begun, with_marks)
  end}
  self.is_dirty = false
  for i, target in ipairs(self.targets) do
    local summary = run.summaries[target.region.key]
    self.is_dirty = self.is_dirty or not summary or summary.digest ~= self.before[i].digest
  end
  return run, is_same
end

---The part of a result that a run left blank.
---@class gpush.Unwritten
---@field target gpush.Target
---@field lanes integer How many more are blank than before the poison.
---@field is_all boolean

---@param run gpush.Run
---@return table<integer|string, gpush.Unwritten> by_place For each poisoned result.
---@return gpush.Unwritten? first The first that has any lanes.
function Poison:unwritten(run)
  local by_place, first = {}, nil
  for i, target in ipairs(self.targets) do
    local region = target.region
    local blanks = (run.summaries[region.key] or {}).blanks
    local lanes = blanks and math.max(0, blanks - self.before[i].blanks) or 0
    local part = {target = target, lanes = lanes, is_all = blanks == region:lanes()}
    local other = by_place[region.place]
    if not other or other.lanes < lanes then by_place[region.place] = part end
    first = first or lanes > 0 and part or nil
  end
  return by_place, first
end

return Poison
