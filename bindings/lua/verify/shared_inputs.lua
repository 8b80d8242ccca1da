-- Finds the variant that overwrites an input which another variant only reads, and restores that
-- input. An input is copied only when a call is about to write to it.
local import = ...
local RegionSet = import "verify/region_set"
local lists = import "util/lists"
local wrong = import "verify/wrong"

---@class gpush.Original
---@field access gpush.Access
---@field copy any
---@field trial gpush.Trial The trial that overwrote it.

---@class gpush.SharedInputs
---@field readers {trial: gpush.Trial, regions: gpush.RegionSet}[] What each variant only reads.
---@field originals gpush.Original[]
---@field spoiled table<string, {digest: integer, trial: gpush.Trial}> By the region's key.
---@field restored gpush.Original[] Those that were restored for the current first run.
local SharedInputs = {}
SharedInputs.__index = SharedInputs

---@return gpush.SharedInputs
function SharedInputs.new()
  return setmetatable({readers = {}, originals = {}, restored = {}, spoiled = {}}, SharedInputs)
end

local function reader_of(inputs, access)
  for _, reader in ipairs(inputs.readers) do
    if not reader.trial.error and reader.regions:overlaps(access) then return reader.trial end
  end
  return nil
end

-- Frees the copies that `is_done` chooses, and returns their records.
local function drop(inputs, is_done)
  local done = lists.filter(inputs.originals, is_done)
  inputs.originals = lists.filter(inputs.originals, function(original)
    return not is_done(original)
  end)
  for _, original in ipairs(done) do local _ <close> = original.copy end
  return done
end

local function restore(inputs, is_chosen)
  for i = #inputs.originals, 1, -1 do
    local original = inputs.originals[i]
    if is_chosen(original) then original.access:restore(original.copy) end
  end
  return drop(inputs, is_chosen)
end

---The hook for a trial's first run. It gives the run the original of an input that an earlier
---variant overwrote, and copies an input that this run is about to overwrite.
---@param trial gpush.Trial
---@param is_alone boolean With no other variants, work in place needs no copy.
---@return function
function SharedInputs:watcher(trial, is_alone)
  local is_saved = {}
  self.restored = {}
  return function(access, use, accesses, run)
    if run.resetting.writable:covers(access) then return end
    lists.append(self.restored, restore(self, function(original)
      return original.trial ~= trial and original.access:overlaps(access)
    end))
    local may_write = use == "written" or use == "passed"
    if not may_write or is_saved[access] or is_alone and access.is_in_place then return end
    if not (accesses.inputs:overlaps(access) or reader_of(self, access)) then return end
    is_saved[access] = true
    local copy = access:save(true)
    if copy then table.insert(self.originals, {access = access, copy = copy, trial = trial}) end
  end
end

local function blame(reader)
  return wrong.new("overwrites an input that %s reads", reader.title or "another variant")
end

---Call this after a trial's first run. It fails an earlier variant that overwrote this one's input,
---and raises an error if this one overwrote an earlier variant's.
---@param trial gpush.Trial
---@param first gpush.FirstRun
function SharedInputs:judge(trial, first)
  local read_only = RegionSet.new(lists.filter(first.accesses, function(access)
    local is_kept = not (first.changed:overlaps(access) or first.resetting.writable:covers(access))
    return access.is_input and is_kept
  end))
  for _, original in ipairs(self.restored) do
    if read_only:overlaps(original.access) and not original.access.is_in_place then
      original.trial.error = original.trial.error or blame(trial)
    end
  end
  drop(self, function(original)
    local access = original.access
    local is_spoiled = first.changed:overlaps(access) and not first.outputs:overlaps(access)
    return original.trial == trial and not is_spoiled
  end)
  for _, original in ipairs(self.originals) do
    local reader = original.trial == trial and reader_of(self, original.access)
    if reader and not original.access.is_in_place then error(blame(reader)) end
  end
  table.insert(self.readers, {trial = trial, regions = read_only})
end

---Restores what a trial that has failed overwrote. An input that every variant takes through a
---pointer that is not const has no copy, and is only remembered.
---@param trial gpush.Trial
---@param first? gpush.FirstRun
function SharedInputs:undo(trial, first)
  restore(self, function(original) return original.trial == trial end)
  for _, access in ipairs(first and first.outputs and first.accesses or {}) do
    local had_data = access.is_passed and not first.uniform:covers(access)
    if had_data and first.changed:overlaps(access) and not first.outputs:overlaps(access) then
      self.spoiled[access.key] = self.spoiled[access.key] or
        {digest = access.before.digest, trial = trial}
    end
  end
end

---The failed variant that has overwritten an input of this first run, if there is one.
---@param first gpush.FirstRun
---@return gpush.Trial?
function SharedInputs:spoiler_of(first)
  for _, access in ipairs(first.blind_reason and {} or first.accesses) do
    local spoiled = self.spoiled[access.key]
    local is_read_only = not (first.changed:overlaps(access) or
      first.resetting.writable:covers(access))
    if spoiled and is_read_only and spoiled.digest ~= access.before.digest then
      return spoiled.trial
    end
  end
  return nil
end

---Forgets the variants so far, once they have been measured.
function SharedInputs:clear()
  drop(self, function() return true end)
  self.readers = {}
end

return SharedInputs
