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
---@field is_exchanged? boolean That trial swaps it with another variant's output.

---@class gpush.Reader
---@field trial gpush.Trial
---@field first gpush.FirstRun
---@field regions gpush.RegionSet What it only reads.

---@class gpush.SharedInputs
---@field readers gpush.Reader[]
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
    if not reader.trial.error and reader.regions:overlaps(access) then return reader end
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

local function read_only(first)
  return RegionSet.new(lists.filter(first.accesses, function(access)
    local is_kept = not (first.changed:overlaps(access) or first.resetting.writable:covers(access))
    return access.is_input and is_kept
  end))
end

-- Whether the run changed the memory, and that was not its purpose. What `check` reads may be an
-- input as well, so it counts as an output only if the run could have been working on it in place.
local function spoils(first, access)
  local may_read = first.accesses.inputs:overlaps(access) or first.accesses.passed:overlaps(access)
  local outputs = may_read and first.outputs or RegionSet.new(first.regions)
  return first.changed:overlaps(access) and not outputs:overlaps(access)
end

-- Variants that swap two buffers after each run overwrite each other's inputs, and are right to.
local function takes_turns(first, reader)
  return lists.find(first.accesses, function(access)
    return access.is_input and reader.first.changed:overlaps(access)
  end) ~= nil
end

---Call this after a trial's first run. It fails an earlier variant that overwrote this one's input,
---and raises an error if this one overwrote an earlier variant's.
---@param trial gpush.Trial
---@param first gpush.FirstRun
---@return string? doubt Why the trial is unchecked, if it may be right to change such an input.
function SharedInputs:judge(trial, first)
  local kept, doubt = read_only(first), nil
  for _, original in ipairs(self.restored) do
    if kept:overlaps(original.access) and not original.access.is_in_place then
      original.trial.error = original.trial.error or blame(trial)
    end
  end
  for _, original in ipairs(self.originals) do
    local access = original.access
    local reader = original.trial == trial and first.changed:overlaps(access) and
      reader_of(self, access)
    if reader and not access.is_in_place then
      original.is_exchanged = takes_turns(first, reader)
      if spoils(first, access) and not original.is_exchanged then error(blame(reader.trial)) end
      doubt = ("it changes an input that %s reads"):format(reader.trial.title)
    end
  end
  return doubt
end

---Call this once a trial's first runs are known to be right. It keeps only the copies of what the
---trial spoiled, since a later variant may read that.
---@param trial gpush.Trial
---@param first gpush.FirstRun
function SharedInputs:accept(trial, first)
  drop(self, function(original)
    return original.trial == trial and (original.is_exchanged or not spoils(first, original.access))
  end)
  table.insert(self.readers, {trial = trial, first = first, regions = read_only(first)})
end

---Restores what a trial that has failed overwrote. An input that every variant takes through a
---pointer that is not const has no copy, and is only remembered.
---@param trial gpush.Trial
---@param first? gpush.FirstRun
function SharedInputs:undo(trial, first)
  restore(self, function(original) return original.trial == trial end)
  if not (first and first.outputs) then return end
  for _, access in ipairs(first.accesses) do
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
