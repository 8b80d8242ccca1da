-- One untimed run of a trial's work: the memory that it used, its results, and a signature that is
-- equal for runs whose results are equal bit for bit.
local import = ...
local Accesses = import "verify/accesses"
local Region = import "verify/region"
local format = import "util/format"
local internals = import "internals"
local snapshot = import "verify/snapshot"

---The memory behind a result.
---@class gpush.ResultRegion: gpush.Access
---@field place integer|string The result's position or name.
---@field label string What a message calls the result.

---@class gpush.Run
---@field resetting gpush.Accesses What `reset` used.
---@field accesses gpush.Accesses What the work used.
---@field results? table As from table.pack; nil once released.
---@field values? gpush.Value[] The results that can be compared; nil once released.
---@field regions gpush.ResultRegion[]
---@field traffic gpush.Traffic
---@field summaries table<string, gpush.Summary> By the key of each region that was signed.
---@field signature string
---@field was_checked? boolean `check` has seen the results, and may have changed them.
local Run = {}
Run.__index = Run

-- A lazy result's sources are part of it only if the work may have written them.
local function add_regions(run, entry)
  local stored = internals.stored(entry.value)
  if not stored then return end
  local is_lazy = internals.laziness(entry.value) > 1
  for _, region in ipairs(Accesses.behind(stored)) do
    local is_new = region.serial > run.accesses.newest
    if not is_lazy or is_new or run.accesses.writable:overlaps(region) then
      region.place, region.label = entry.place, entry.label
      run.regions[#run.regions + 1] = region
    end
  end
end

---@param trial gpush.Trial
---@param hooks {after_reset: fun(run: gpush.Run)?, before_use: gpush.UseHook?}
---@return gpush.Run
function Run.make(trial, hooks)
  local run = setmetatable({regions = {}, summaries = {}}, Run)
  run.resetting = Accesses.of(trial.options.reset)
  if trial.options.reset then trial:settle() end
  if hooks.after_reset then hooks.after_reset(run) end
  run.accesses = Accesses.of(function()
    run.results, run.traffic = trial:run_untimed()
  end, hooks.before_use)
  if run.traffic.is_foreign then trial:settle() end
  if trial.host_work then
    run.results = trial.host_work:copy_results(run.results[1], trial.options.check ~= nil)
  end
  run.values = snapshot.comparable(run.results, trial.options.outputs)
  for _, entry in ipairs(run.values) do add_regions(run, entry) end
  return run
end

---Queues a summary of each region that has none yet.
---@param regions gpush.Region[]
---@param blanks? table<string, integer> The value to count in a region, by its key.
function Run:summarize(regions, blanks)
  for _, region in ipairs(regions) do
    local key = region.key
    self.summaries[key] = self.summaries[key] or region:summarize(blanks and blanks[key])
  end
end

---Sets the signature from the results' lengths, their numbers and these summarized regions.
---@param regions gpush.Region[]
function Run:sign(regions)
  local parts = {}
  if regions[1] then Region.fetch() end
  for i, entry in ipairs(self.values) do
    parts[i] = format.exact(internals.kind(entry.value) and #entry.value or entry.value)
  end
  for _, region in ipairs(regions) do
    parts[#parts + 1] = tostring(self.summaries[region.key].digest)
  end
  self.signature = table.concat(parts, " ")
end

---Gives the results to `check`, and forgets those that it frees.
---@param trial gpush.Trial
---@param is_later? boolean As for Trial:apply_check.
function Run:check(trial, is_later)
  trial:apply_check(self.results, is_later)
  self.values = snapshot.comparable(self.results, trial.options.outputs)
end

---Lets the results be collected.
function Run:release() self.results, self.values = nil, nil end

return Run
