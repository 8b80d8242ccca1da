-- gpu.merge_results and --merge: joins the shards of a run, and names those that do not fit.
local import = ...
local arguments = import "util/arguments"
local collection = import "results/collection"
local identity = import "results/identity"
local lists = import "util/lists"
local say = import "util/say"
local states = import "report/states"
local union = import "results/union"

local merge = {}

---@class gpush.Shard
---@field name string For messages.
---@field list gpush.ResultFile

local function add(list, template, ...) table.insert(list, template:format(...)) end

-- Names the shards that are not of the first one's run, or that repeat another.
local function check_runs(shards, errors)
  local first, by_index = nil, {}
  for _, shard in ipairs(shards) do
    local run = shard.list.run
    first = first or run and run.shard and shard
    if not (run and run.shard) then
      add(errors, "%s is no shard: it was not written by a run with --shard", shard.name)
    elseif run.shard.count ~= first.list.run.shard.count then
      add(errors, "%s is %s, and %s is %s", shard.name, identity.share(run), first.name,
        identity.share(first.list.run))
    elseif identity.mismatch(run, first.list.run) then
      add(errors, "%s does not go with %s: it %s", shard.name, first.name,
        identity.mismatch(run, first.list.run))
    elseif by_index[run.shard.index] then
      add(errors, "%s is repeated: in %s and in %s", identity.share(run),
        by_index[run.shard.index].name, shard.name)
    else
      by_index[run.shard.index] = shard
      identity.warn_of_arguments(shard.name, run, first.list.run)
    end
  end
  return by_index, first and first.list.run.shard.count or 0
end

local function grid_of(results)
  local words = {results.size or 0}
  for _, axis in ipairs(results.axes) do
    for _, value in ipairs(axis.values) do words[#words + 1] = states.show_value(axis, value) end
  end
  return table.concat(words, ",")
end

local function check_grids(shards, errors)
  local first = {}
  for _, shard in ipairs(shards) do
    for _, results in ipairs(shard.list) do
      local key = union.benchmark_key(results)
      first[key] = first[key] or {name = shard.name, grid = grid_of(results), results = results}
      local other = identity.other_device(results.device.name, first[key].results.device.name)
      if first[key].grid ~= grid_of(results) then
        add(errors, "%s and %s have different values on the axes of '%s'", first[key].name,
          shard.name, results.name)
      elseif other then
        add(errors, "%s does not go with %s: its '%s' %s", shard.name, first[key].name,
          results.name, other)
      end
    end
  end
end

local function missing_of(by_index, count)
  local MAX_NAMED, missing = 20, {}
  for index = 0, count - 1 do
    if #missing == MAX_NAMED then return table.concat(missing, ", ") .. " and maybe more" end
    if not by_index[index] then missing[#missing + 1] = ("%d/%d"):format(index, count) end
  end
  return missing[1] and table.concat(missing, ", ")
end

-- The shards' GPUs become one, as in a single run. With several, --compare would pair states by
-- their GPU's number.
local function unite_devices(list, shards)
  local common, is_a_shards = nil, {}
  for _, shard in ipairs(shards) do
    local device = shard.list[1] and shard.list[1].device
    common = common or device
    if device and device.name == common.name then is_a_shards[device] = true end
  end
  for _, results in ipairs(list) do
    if is_a_shards[results.device] then results.device = common end
  end
end

local function joined(shards, is_complete)
  local parts, origins, first = {}, {}, shards[1].list
  for i, shard in ipairs(shards) do
    origins[i], is_complete = shard.list.origin, is_complete and shard.list.finished ~= false
    lists.append(parts, shard.list)
  end
  local list = union.of(parts)
  unite_devices(list, shards)
  for _, results in ipairs(list) do results.origin, results.finished = first.origin, is_complete end
  list.finished = is_complete
  list.run = lists.merge(first.run, {id = identity.new_id(), shards = origins})
  list.run.shard = nil
  return list
end

---@param shards gpush.Shard[] At least one.
---@param may_lack boolean Whether missing shards only make the results unfinished.
---@return gpush.ResultFile? list
---@return string? failure
function merge.join(shards, may_lack)
  local errors = {}
  local by_index, count = check_runs(shards, errors)
  if #errors == 0 then check_grids(shards, errors) end
  local missing = missing_of(by_index, count)
  if missing and not may_lack then add(errors, "missing: shard %s", missing) end
  if #errors > 0 then return nil, table.concat(errors, "; ") end
  local list = joined(shards, not missing)
  for _, results in ipairs(list.finished and list or {}) do
    if #results.rows < (results.size or 0) then
      return nil, ("the shards have %d of the %d states of '%s'; give each the same -b")
        :format(#results.rows, results.size, results.name)
    end
  end
  return list
end

---Reads and joins shards, and warns of those that are unfinished.
---@param caller string
---@param runs (gpush.Results|gpush.Collection|string)[]
---@return gpush.ResultFile? list
---@return string? failure
function merge.read(caller, runs)
  local shards = {}
  for i, run in ipairs(runs) do
    local name = type(run) == "string" and run or "item " .. i
    shards[i] = {name = name, list = collection.list_of(caller, name, run)}
    if shards[i].list.finished == false then say("warning: %s has not finished", name) end
  end
  return merge.join(shards, false)
end

---@param ... gpush.Results|gpush.Collection|string|(gpush.Results|gpush.Collection|string)[]
---@return gpush.Results|gpush.Collection
function merge.merge_results(...)
  local is_list = select("#", ...) == 1 and type(...) == "table" and not getmetatable(...)
  local runs = is_list and ... or {...}
  if not arguments.list.accepts(runs) or #runs == 0 then
    arguments.raise("merge_results", "it needs the files of the shards, with no nil among them")
  end
  local list, failure = merge.read("merge_results", runs --[[@as table]])
  return collection.of(list or arguments.raise("merge_results", "%s", failure))
end

return merge
