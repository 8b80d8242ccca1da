-- The results of the run so far: those of this process, those of any run that it resumes or of its
-- shards, and the provisional rows of the variants that are being sampled.
local import = ...
local lists = import "util/lists"
local outcome = import "report/outcome"
local settings = import "config/settings"
local union = import "results/union"

---@class gpush.RunResults
---@field identity? gpush.RunIdentity
---@field provisional? gpush.Results
---@field has_measured? boolean Whether this process has saved a state.
local run = {}

local own, earlier, earlier_origin = {}, {}, nil

-- By a benchmark's key: its index in `own`, and its results in `earlier`.
local index_of, saved = {}, {}

---Adds a sweep. If a state is set up again, its inner sweeps replace those of its first setup.
---@param results gpush.Results Its rows may be filled in later.
function run.add(results)
  local key = union.benchmark_key(results)
  index_of[key] = index_of[key] or #own + 1
  own[index_of[key]] = results
end

---@return boolean
function run.has_own() return own[1] ~= nil end

---Takes the results of a file that this process resumes.
---@param list gpush.ResultFile
function run.resume(list)
  earlier, earlier_origin = lists.join(earlier, list), list.origin or earlier_origin
  for _, results in ipairs(list) do saved[union.benchmark_key(results)] = results end
end

---Takes results that other processes have measured.
---@param list gpush.ResultFile
function run.adopt(list) earlier, run.identity = list, list.run end

---What the run that is resumed has of a benchmark.
---@param results gpush.Results
---@return gpush.Results?
function run.saved(results) return saved[union.benchmark_key(results)] end

local function finished_rows(rows) return lists.filter(rows, outcome.is_finished) end

---A copy of the results without the states that have not finished.
---@param results gpush.Results
---@return gpush.Results
function run.finished_part(results)
  local part = lists.merge(results, {rows = finished_rows(results.rows)})
  part.groups = lists.filter(lists.map(results.groups, finished_rows), next)
  return setmetatable(part, getmetatable(results))
end

-- A script may have put rows of its own into the results. Every row of a run's file needs a place.
local function placed_part(results)
  for i, row in ipairs(results.rows) do
    results.places[row.params] =
      results.places[row.params] or {group = "row " .. i, variant = "", position = i}
  end
  return run.finished_part(results)
end

-- Whether --resume would measure any of a benchmark's states.
local function lacks_states(part)
  local is_left_out = not (index_of[union.benchmark_key(part)] or settings.given.shard)
  return is_left_out and #part.rows < (part.size or 0)
    or lists.find(part.rows, function(row) return part.places[row.params].is_provisional end)
end

-- A resumed run keeps its tags. If it measures nothing, it also keeps its date and its machine.
local function resumed_origin(old)
  local new = import("results/origin").current()
  local tags = (old.tags or new.tags) and lists.merge(old.tags, new.tags)
  return lists.merge(run.has_measured and new or old, {tags = tags})
end

---The finished states of every benchmark, as a file is to hold them.
---@param may_be_over boolean False if more benchmarks may have been meant to run.
---@return gpush.ResultFile
function run.parts(may_be_over)
  local parts = lists.map(own, placed_part)
  if earlier[1] or run.provisional then
    parts = union.of(lists.flatten {earlier, {run.provisional}, parts})
  end
  local is_over = may_be_over and lists.all(own, outcome.is_whole)
    and not lists.find(parts, lacks_states)
  local origin = earlier_origin and resumed_origin(earlier_origin)
  for _, part in ipairs(parts) do part.finished, part.origin = is_over, origin or part.origin end
  parts = lists.filter(parts, function(part) return #part.rows > 0 end)
  parts.run, parts.finished = run.identity, is_over
  return parts
end

return run
