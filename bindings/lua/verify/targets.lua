-- Chooses the outputs to poison, and the poison for each.
--
-- The poison is a blank: one value throughout. A blank is fair if right work has run on it, as on
-- the zeros of a new buffer. Any other value could make a right kernel fail, fault or hang, if the
-- kernel reads that memory as a hash table or as indices, or leaves a border as it is.
local import = ...
local leftovers = import "verify/leftovers"
local lists = import "util/lists"

local targets = {}

---An output that could be poisoned.
---@class gpush.Target
---@field region gpush.ResultRegion
---@field blank integer
---@field is_fair boolean
---@field is_passed boolean A user's code may read it.
---@field is_writable boolean The work gives it to a call that may write it.
---@field is_changed boolean The first run changed it.
---@field is_reset boolean `reset` wrote it before the run in which it was an output.
---@field is_leftover boolean Before the first run, it held an answer of earlier work.

local function describe(first, run, region)
  local own, leftover = first.blanks[region.serial], leftovers.find(region, first.found)
  local fair = first.uniform:covers(region) and own or leftover and leftover.blank
  return {
    region = region, blank = fair or own or 0, is_fair = fair and true or false,
    is_passed = run.accesses.passed:overlaps(region),
    is_writable = first.accesses.writable:overlaps(region) or
      run.accesses.writable:overlaps(region) or region.serial > first.accesses.newest,
    is_changed = first.changed:overlaps(region) or region.serial > first.accesses.newest,
    is_reset = run.resetting.writable:overlaps(region), is_leftover = leftover ~= nil,
  }
end

local function is_read(run, region)
  return run.accesses.inputs:overlaps(region) or run.resetting.inputs:overlaps(region)
end

local function has_other_input(run, region)
  return lists.find(run.accesses, function(access)
    return (access.is_input or access.is_passed) and not access:overlaps(region)
  end) ~= nil
end

-- Whether a result is an output, and not the user's data. Work may return its input or the expected
-- answer beside its output, and a user's code with no other input must be working in place.
local function is_output(target, first, run, baseline)
  local is_baselines = baseline and baseline.unwritten[target.region.place] ~= nil
  if not target.is_writable then
    return is_baselines or not baseline and not first.accesses.writable:overlaps_any(first.regions)
  end
  if target.is_fair or not target.is_passed then return true end
  if first.is_guess or not has_other_input(run, target.region) then return false end
  if target.is_changed or target.is_leftover or is_baselines then return true end
  return not baseline and not first.changed:overlaps_any(first.regions)
end

-- There is no point in poisoning an output that is new in each run, or one that `reset` gives a
-- content which the work then changes.
local function needs_poison(target, first, run)
  local region = target.region
  if region.serial > run.accesses.newest or not first.outputs:overlaps(region) then return false end
  if target.is_changed and run.resetting.writable:covers(region) then return false end
  return not (is_read(first, region) or is_read(run, region))
end

---@param first gpush.FirstRun
---@param run gpush.Run A later run, which also has the buffers that the first run allocated.
---@param baseline? gpush.Subject
---@return gpush.Target[] chosen
---@return gpush.Target[] spared Outputs that may be the user's data.
function targets.choose(first, run, baseline)
  local chosen, spared, seen = {}, {}, {}
  for _, region in ipairs(lists.join(run.regions, first.unreturned)) do
    local target = describe(first, run, region)
    if not seen[region.key] and needs_poison(target, first, run) then
      table.insert(is_output(target, first, run, baseline) and chosen or spared, target)
    end
    seen[region.key] = true
  end
  return chosen, spared
end

---@param list gpush.Target[]
---@return boolean
function targets.are_fair(list)
  return lists.all(list, function(target) return target.is_fair end)
end

return targets
