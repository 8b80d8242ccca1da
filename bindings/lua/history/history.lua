-- Gathers each state's times over many runs, and finds their steps.
local import = ...
local filter = import "comparison/filter"
local lists = import "util/lists"
local matching = import "comparison/matching"
local outcome = import "report/outcome"
local runs = import "history/runs"
local steps = import "history/steps"
local usage = import "util/usage"

local history = {}

local DEFAULT_THRESHOLD = 2

---One state over the runs that measured it.
---@class gpush.Track
---@field params table<string, any>
---@field runs gpush.HistoryRun[] In order of date.
---@field times number[] One for each of those runs.
---@field noises number[]
---@field levels gpush.Level[]
---@field tolerance number As from steps.find.

---The states of one benchmark that were timed alike, on one kind of device.
---@class gpush.TrackSet
---@field name string
---@field device table
---@field axes gpush.Axis[]
---@field method string The clock and the eviction, in words.
---@field rows gpush.Track[]
---@field runs gpush.HistoryRun[] The runs that have any of these states.

---@class gpush.History
---@field runs gpush.HistoryRun[]
---@field sets gpush.TrackSet[]
---@field warnings string[]
---@field threshold number Percent.

local function method_of(time, repetition)
  return ("%s%s%s%s"):format(outcome.clock_of(time),
    time.mode == "wall" and "" or ", flush=" .. time.flush, time.median and "" or ", means",
    repetition > 1 and (", number %d of that name in its run"):format(repetition) or "")
end

local function benchmark_key(results)
  local names = lists.map(results.axes, function(axis) return ("%q"):format(axis.name) end)
  table.sort(names)
  return ("%q %q %s"):format(results.name, results.device.name, table.concat(names))
end

local function track_for(sets, results, benchmark, method, key, row)
  local set = sets[benchmark .. method]
  if not set then
    set = {name = results.name, device = results.device, axes = results.axes, method = method,
      rows = {}, by_key = {}}
    sets[benchmark .. method], sets[#sets + 1] = set, set
  end
  if not set.by_key[key] then
    set.by_key[key] = {params = row.params, runs = {}, times = {}, noises = {}}
    table.insert(set.rows, set.by_key[key])
  end
  return set.by_key[key]
end

-- A run may have a state twice, as on two equal GPUs. Each repetition gets a track of its own.
local function add_run(sets, run, list)
  local key_of, counts = matching.keys(), {}
  for _, results in ipairs(list) do
    local benchmark = benchmark_key(results)
    for _, row in ipairs(results.rows) do
      local key = benchmark .. key_of {results = results, row = row}
      counts[key] = (counts[key] or 0) + 1
      if outcome.is_measured(row) and not (results.places[row.params] or {}).is_provisional then
        local method, noise = method_of(row.time, counts[key]), row.time.ci
        local track = track_for(sets, results, benchmark, method, key, row)
        table.insert(track.runs, run)
        table.insert(track.times, outcome.seconds(row.time))
        track.noises[#track.noises + 1] = noise and noise >= 0 and noise < 1 and noise or nil
      end
    end
  end
end

local function by_date(a, b) return a.number < b.number end

local function analyse(set, threshold)
  local has_run = {}
  set.runs = {}
  for _, track in ipairs(set.rows) do
    local time_of = {}
    for i, run in ipairs(track.runs) do
      time_of[run] = track.times[i]
      if not has_run[run] then has_run[run], set.runs[#set.runs + 1] = true, run end
    end
    table.sort(track.runs, by_date)
    track.times = lists.map(track.runs, function(run) return time_of[run] end)
    track.levels, track.tolerance = steps.find(track.times, track.noises, threshold / 100)
  end
  table.sort(set.runs, by_date)
end

---Reads a history. A file that cannot be used is left out, with a warning. It is bad usage if every
---file is.
---@param paths string[]
---@param options gpush.ComparisonOptions
---@return gpush.History
function history.of(paths, options)
  local sets, threshold = {}, options.threshold or DEFAULT_THRESHOLD
  local all, skipped = runs.read(paths, function(run, list) add_run(sets, run, list) end)
  if #all == 0 then
    usage.raise("no run was found: %s", skipped[1] or "the folders have no file named *.json")
  end
  local chosen, _, warnings = filter.apply("history", sets, {}, options)
  chosen = lists.filter(chosen, function(set) return #set.rows > 0 end)
  for _, set in ipairs(chosen) do analyse(set, threshold) end
  for _, why in ipairs(skipped) do warnings[#warnings + 1] = ("Left out: %s."):format(why) end
  return {runs = all, sets = chosen, warnings = warnings, threshold = threshold}
end

return history
