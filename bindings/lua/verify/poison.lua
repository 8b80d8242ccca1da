-- Poisons outputs, and puts back what they held.
local import = ...
local Region = import "verify/region"
local lists = import "util/lists"

-- A user's code may read its output. Marks in only a few lanes leave a hash table nearly empty.
local SPARSE_MARK_STEP = 16

---Some targets, and a backup of them. Closing it restores them, if they need that.
---@class gpush.Poison
---@field targets gpush.Target[]
---@field before gpush.Summary[] What each target held.
---@field sources any[] For each target, a copy of that.
---@field copies any[] The sources that were made for this.
---@field is_dirty boolean Whether the targets may hold something else now.
local Poison = {}
Poison.__index = Poison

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

---Fills each target with its blank. Marks make some lanes differ from it.
---@param with_marks boolean
function Poison:apply(with_marks)
  self.is_dirty = true
  for _, target in ipairs(self.targets) do
    local step = target.is_passed and SPARSE_MARK_STEP or 1
    target.region:poison(target.blank, with_marks and step or 0)
  end
  Region.fetch() -- This waits, since the work may use the memory on the host or another stream.
end

---Notes whether a run has left the targets as they were before the poison.
---@param run gpush.Run
function Poison:note_run(run)
  self.is_dirty = false
  for i, target in ipairs(self.targets) do
    local summary = run.summaries[target.region.key]
    self.is_dirty = self.is_dirty or not summary or summary.digest ~= self.before[i].digest
  end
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
