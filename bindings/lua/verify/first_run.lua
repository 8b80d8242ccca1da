-- Makes a trial's first run, and learns from it which memory the work changes and which is its
-- output. Each region is hashed just before the work first uses it, and again after the run.
local import = ...
local Accesses = import "verify/accesses"
local Region = import "verify/region"
local RegionSet = import "verify/region_set"
local Run = import "verify/run"
local leftovers = import "verify/leftovers"
local lists = import "util/lists"
local memory = import "memory"

local first_run = {
  BUSY = "a kernel on another stream is running, so gpush cannot look at the work's memory",
}

---@class gpush.FirstRun: gpush.Run
---@field blind_reason? string Why no memory could be hashed, if none was.
---@field changed gpush.RegionSet The memory whose bytes the run changed.
---@field uniform gpush.RegionSet The memory that held one value throughout before the run.
---@field blanks table<integer, integer|false> That value by a buffer's serial; false for several.
---@field found gpush.FoundLeftovers
---@field checking gpush.Accesses What `check` used.
---@field unreturned gpush.ResultRegion[] Outputs that the work does not return.
---@field inherited gpush.Access[] Earlier work's outputs that `check` reads and this work ignores.
---@field is_guess? boolean Neither the work nor `check` names an output, so gpush has picked one.
---@field outputs gpush.RegionSet The memory of `regions` and `unreturned`.

-- Work on another stream that goes on for this long before a trial is taken to be persistent.
local SETTLE_SECONDS = 0.05

local TOO_MANY = ("it uses more than %d buffers or slices"):format(Accesses.MAX_COUNT)

local function note_uniform(run, access)
  if not access.is_first or access.before.blanks ~= access:lanes() then return end
  local known, blank = run.blanks[access.serial], access.before.blank
  run.blanks[access.serial] = (known == nil or known == blank) and blank
  run.uniform:add(access)
end

-- A user's code can write to any buffer that it gets, even to one that it declares const.
local function learn_changes(run)
  for _, access in ipairs(run.accesses) do
    local may_change = run.traffic.has_users_code or run.accesses.writable:overlaps(access)
    access.after = may_change and access:summarize() or access.before
    run.summaries[access.key] = access.after
  end
  for _, region in ipairs(run.regions) do leftovers.look_for(region, run.found) end
  run:summarize(run.regions)
  Region.fetch()
  for _, access in ipairs(run.accesses) do
    if access.before.digest ~= access.after.digest then run.changed:add(access) end
    if run.accesses.writable:overlaps(access) then note_uniform(run, access) end
  end
end

---Runs `reset` and the work.
---@param trial gpush.Trial
---@param before_use? fun(access: gpush.Access, use: string, all: gpush.Accesses, run: gpush.Run)
---@return gpush.FirstRun
function first_run.make(trial, before_use)
  local found, begun, hooks = {}, nil, {}
  function hooks.after_reset(run) begun = run end
  function hooks.before_use(access, use, is_new, accesses)
    if trial.shares_device then return end
    if before_use then before_use(access, use, accesses, assert(begun)) end
    if is_new then access.before = access:summarize() end
    if use == "written" or use == "passed" then leftovers.look_for(access, found) end
  end
  if trial:settle(SETTLE_SECONDS) then memory.prepare() end
  local run = Run.make(trial, hooks) --[[@as gpush.FirstRun]]
  run.found, run.changed, run.uniform, run.blanks = found, RegionSet.new(), RegionSet.new(), {}
  if trial.shares_device then
    run.blind_reason = first_run.BUSY
  elseif run.accesses.is_cut_short or #run.regions > Accesses.MAX_COUNT then
    run.blind_reason = TOO_MANY
  else
    learn_changes(run)
  end
  return run
end

-- How sure it is that a region which `check` read is an output, and not an input or the expected
-- answer: "written" by this work, "inherited" from earlier work, or "passed" and left as it was.
local function evidence(run, region)
  local accesses, leftover = run.accesses, leftovers.find(region, run.found)
  if accesses.passed:overlaps(region) then
    return (leftover or run.changed:overlaps(region)) and "written" or "passed"
  end
  if accesses.writable:overlaps(region) then return "written" end
  return leftover and not accesses.inputs:overlaps(region) and "inherited" or nil
end

-- Weaker evidence counts only for work that has no other result.
local function outputs_read_by_check(run)
  local by_evidence = {written = {}, inherited = {}, passed = {}}
  local returned = RegionSet.new(run.regions)
  for _, region in ipairs(run.checking) do
    local is_known = returned:covers(region) or region.serial > run.accesses.newest
    local kind = not is_known and evidence(run, region)
    if kind then table.insert(by_evidence[kind], region) end
  end
  run.inherited = by_evidence.inherited
  if by_evidence.written[1] or run.values[1] then return by_evidence.written end
  if by_evidence.inherited[1] then return by_evidence.inherited end
  return #by_evidence.passed == 1 and by_evidence.passed or {}
end

-- The largest region that a user's code changed. Bytes are more often a workspace than an output.
local function guessed_outputs(run)
  local function rank(access) return access:bytes() + (access.lane > 1 and 1 << 62 or 0) end
  local best = nil
  for _, access in ipairs(run.accesses) do
    local is_output = access.is_passed and not access.is_input and run.changed:overlaps(access)
    if is_output and (not best or rank(access) > rank(best)) then best = access end
  end
  return {best}
end

---Gives the results to `check`, and finds the outputs that the work does not return. `check` may
---change them, so each is hashed just before `check` first uses it.
---@param run gpush.FirstRun
---@param trial gpush.Trial
function first_run.check(run, trial)
  local function before_use(access, _, is_new)
    if run.blind_reason or not is_new or access.serial > run.accesses.newest then return end
    leftovers.look_for(access, run.found)
    run:summarize {access}
  end
  run.checking = Accesses.of(function() run:check(trial) end, before_use)
  run.unreturned, run.inherited = {}, {}
  if not run.blind_reason then
    Region.fetch()
    run.unreturned = outputs_read_by_check(run)
    run.is_guess = not (run.unreturned[1] or run.values[1])
    if run.is_guess then run.unreturned = guessed_outputs(run) end
  end
  for _, region in ipairs(run.unreturned) do region.place, region.label = "", "its output" end
  local all = lists.join(run.regions, run.unreturned)
  run.outputs = RegionSet.new(all)
  run:sign(run.blind_reason and {} or all)
end

return first_run
