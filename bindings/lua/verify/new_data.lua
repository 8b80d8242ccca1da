-- Explains why a later run may rightly give other results than the first: it had other data.
local import = ...
local Region = import "verify/region"
local lists = import "util/lists"

local new_data = {}

---output: the work reads its own earlier result.
---input: it changes an input in place, which is not among its results.
---overwritten: it reads an input, and then another of its calls overwrites that.
---reset: `reset` gave it new data.
---outside: other code changed its input, or it read another one.
---state: memory that a user's code may both read and write has changed. That may be mere scratch.
---@alias gpush.Cause "output"|"input"|"overwritten"|"reset"|"outside"|"state"

---How a run changes its own input, if no `reset` restores that.
---@param first gpush.FirstRun
---@param run gpush.Run The first run, or a later one.
---@return gpush.Cause?
function new_data.feedback(first, run)
  local cause = nil
  for _, access in ipairs(run.accesses) do
    local is_changed = first.changed:overlaps(access) or
      run ~= first and run.accesses.writable:overlaps(access)
    if access.is_input and is_changed and not run.resetting.writable:covers(access) then
      if first.outputs:overlaps(access) then return "output" end
      cause = cause or access.is_in_place and "input" or "overwritten"
    end
  end
  return cause
end

---Whether a later run must hash a region before it uses it, since the run may then change it.
---@param first gpush.FirstRun
---@param access gpush.Access
---@param use string
---@return boolean
function new_data.needs_hash(first, access, use)
  if first.blind_reason or use == "written" then return false end
  return use == "passed" or first.accesses.writable:overlaps(access)
end

local function cause_in(first, run, access, accepted)
  local earlier = first.accesses.by_key[access.key]
  local is_reset = run.resetting.writable:overlaps(access) or access.serial > run.resetting.newest
  if not earlier then
    local is_known = first.accesses.inputs:overlaps(access) or
      first.accesses.writable:overlaps(access) or first.outputs:overlaps(access)
    return not is_known and (is_reset and "reset" or "outside") or nil
  end
  local digest = access.before.digest
  if digest == earlier.before.digest or accepted[access.key] == digest then return nil end
  if is_reset then return "reset" end
  if first.outputs:overlaps(access) and not access.is_input then return nil end
  return first.changed:overlaps(access) and "state" or "outside"
end

---@param first gpush.FirstRun
---@param run gpush.Run
---@param accepted table<string, integer> By a region's key, its digest before a right run.
---@return gpush.Cause?
function new_data.cause(first, run, accepted)
  local feedback = new_data.feedback(first, first) or new_data.feedback(first, run)
  if feedback then return feedback end
  if first.blind_reason then return "outside" end
  local read = lists.filter(run.accesses, function(access)
    return access.is_input or access.is_passed
  end)
  for _, access in ipairs(read) do access.before = access.before or access:summarize() end
  Region.fetch()
  local causes = {}
  for _, access in ipairs(read) do causes[cause_in(first, run, access, accepted) or ""] = true end
  return lists.find({"reset", "outside", "state"}, function(cause) return causes[cause] end)
end

---Whether a later run leaves out an input of the first run. Work that takes its inputs in turn
---reads another in its place, and one that the first run stored does not count as that.
---@param first gpush.FirstRun
---@param run gpush.Run
---@return boolean
function new_data.skips_input(first, run)
  local function is_other_input(access)
    local is_from_first = first.accesses.writable:overlaps(access) or
      access.serial > first.accesses.newest and access.serial <= first.checking.newest
    local is_kept = is_from_first and not (run.accesses.writable:overlaps(access) or
      run.resetting.writable:overlaps(access))
    return access.is_input and not (is_kept or first.accesses.inputs:overlaps(access))
  end
  local function is_skipped(access)
    return access.is_input and not run.accesses.inputs:overlaps(access)
  end
  return lists.find(first.accesses, is_skipped) ~= nil and
    not lists.find(run.accesses, is_other_input)
end

return new_data
