-- Turns a decoded file of Google Benchmark's into a list of results. The file is a flat list of
-- records: one for each repetition of a run, and one for each aggregate of those, such as the mean.
-- A run becomes a state, and the arguments in its name become axes.
local import = ...
local Results = import "results/results"
local arguments = import "util/arguments"
local axes = import "report/axes"
local dates = import "util/dates"
local fields = import "nvbench/fields"
local format = import "util/format"
local google_name = import "results/google_name"
local lists = import "util/lists"
local stored_time = import "report/stored_time"
local timer = import "timer"

local google_reader = {}

local UNITS_A_SECOND = {ns = 1e9, us = 1e6, ms = 1e3, s = 1}
local UNITS = arguments.one_of(lists.sorted_keys(UNITS_A_SECOND))

-- The keys of a record that are not columns. Any other number in it is a counter.
local FIXED_KEYS = lists.set {
  "family_index", "per_family_instance_index", "repetitions", "repetition_index", "threads",
  "iterations", "real_time", "cpu_time", "bytes_per_second", "items_per_second",
}

---The records of one name.
---@class gpush.GoogleRun
---@field name string
---@field where string Names the run in errors.
---@field repetitions table[]
---@field aggregates table<string, table> By name, such as "mean".

-- Returns the run's name, and the aggregate's name if the record is one. In old files only a name's
-- ending marks an aggregate, so there it counts only if the run also has a deviation.
local function names_of(record, known)
  local run_name, aggregate = record.name:match("^(.*)_(%a+)$")
  if record.run_type == "aggregate" and type(record.run_name) == "string" then
    return record.run_name, record.aggregate_name or aggregate
  end
  if record.run_type ~= "iteration" and run_name and known[run_name .. "_stddev"] then
    return run_name, aggregate
  end
  return record.name
end

-- A fit of the complexity (BigO and RMS) is no run. A name that was registered twice is two runs.
local function runs_of(records)
  local known, by_key, runs = {}, {}, {}
  for i, record in ipairs(records) do
    known[fields.required(record, "name", arguments.string, "benchmark " .. i)] = true
  end
  for _, record in ipairs(records) do
    if record.real_time ~= nil or not (record.big_o or record.rms) then
      local name, aggregate = names_of(record, known)
      local key = ("%s %s %s"):format(record.family_index, record.per_family_instance_index, name)
      if not by_key[key] then
        by_key[key] = {name = name, repetitions = {}, aggregates = {}}
        by_key[key].where, runs[#runs + 1] = ("benchmark '%s'"):format(name), by_key[key]
      end
      local run = by_key[key]
      if aggregate then run.aggregates[aggregate] = record end
      if not aggregate then table.insert(run.repetitions, record) end
    end
  end
  return runs
end

local function seconds_of(record, key, where)
  if not record then return nil end
  local unit = fields.optional(record, "time_unit", UNITS, where) or "ns"
  return fields.required(record, key, arguments.number, where) / UNITS_A_SECOND[unit]
end

local function is_amount(value) return math.type(value) and value >= 0 and value < math.huge end

-- Student's t for a two-sided 95% interval. Beyond the list, the formula is within 2%.
local STUDENT_95 = {12.71, 4.30, 3.18, 2.78, 2.57}
local function student_95(degrees) return STUDENT_95[degrees] or (1.96 + 2.7 / degrees) end

-- A median's standard error is 1.253 times a mean's. An aggregate's `iterations` counts the
-- repetitions, except in old files, which have no `run_type`.
local function time_from_aggregates(run)
  local time = {}
  for field, name in pairs {median = "median", mean = "mean", stdev = "stddev"} do
    time[field] = seconds_of(run.aggregates[name], "real_time", run.where)
  end
  local centre = run.aggregates.median or run.aggregates.mean
  local count = centre and centre.run_type
    and fields.optional(centre, "iterations", arguments.whole(0), run.where)
  if count and count > 1 and is_amount(time.stdev) then
    local standard_error = (time.median and 1.253 or 1) * time.stdev / math.sqrt(count)
    time.ci = student_95(count - 1) * standard_error / (time.median or time.mean)
    time.sample_count = math.tointeger(count)
  end
  return time
end

local function time_from_repetitions(run, records)
  local samples = {}
  for i, record in ipairs(records) do
    samples[i] = seconds_of(record, "real_time", run.where)
    if not is_amount(samples[i]) then return {median = samples[i]} end
  end
  local time = #samples > 1 and timer.summarize(samples) or {median = samples[1], mean = samples[1]}
  time.sample_count = #samples
  return time
end

-- `cpu_time` is renamed, since on the host "CPU time" is the title of a time by the clock.
local function columns_of(record, where)
  local columns = {label = fields.optional(record, "label", arguments.string, where)}
  columns.busy_time = record.cpu_time and seconds_of(record, "cpu_time", where)
  for key, value in pairs(record) do
    if math.type(value) and not FIXED_KEYS[key] then columns[key] = value end
  end
  return next(columns) and columns or nil
end

local function has_failed(record) return record.error_occurred == true end
local function is_timed(record) return record.skipped ~= true end

local function reason_in(record, key, where)
  return fields.optional(record, key, arguments.string, where) or "no reason given"
end

-- One failed repetition fails the state. Counters are those of the median, if the file has one.
local function row_of(run, device, timer_name)
  local failed = lists.find(run.repetitions, has_failed)
  if failed then return {error = reason_in(failed, "error_message", run.where)} end
  local timed = lists.filter(run.repetitions, is_timed)
  local typical = run.aggregates.median or run.aggregates.mean or timed[1]
  if not typical then
    return {skipped = reason_in(run.repetitions[1] or {}, "skip_message", run.where)}
  end
  local time = #timed > 0 and time_from_repetitions(run, timed) or time_from_aggregates(run)
  for _, seconds in pairs {time.median, time.mean} do
    if not is_amount(seconds) then return {error = "its time is " .. format.value(seconds)} end
  end
  time.bandwidth = is_amount(typical.bytes_per_second) and typical.bytes_per_second + 0.0 or nil
  time.item_rate = is_amount(typical.items_per_second) and typical.items_per_second + 0.0 or nil
  time.samples, time.mode, time.flush, time.google_timer = {}, "wall", "none", timer_name
  time.device, time.backend = device.name, device.backend
  return {time = stored_time.of(time), columns = columns_of(typical, run.where)}
end

-- The device for each timer. A manual time is most often from a GPU's events.
local function devices_of(context)
  local host = fields.optional(context, "host_name", arguments.string, "context") or "host CPU"
  local card = fields.optional(context, "gpu_name", arguments.string, "context")
  return {
    real = {backend = "host", name = host, index = -1},
    manual = {backend = "cuda", name = card or host, index = 0},
  }
end

local function axis_of(name, entry, rows)
  local values = lists.distinct(rows, function(row) return row.params[name] end)
  return {name = name, entry = entry, values = values, compared = false,
    pow2 = axes.are_powers(values, axes.MIN_SHOWN_AS_POWER)}
end

local function results_of(runs, devices)
  local family, rows, list = runs[1].parsed, {}, {}
  local device = devices[family.timer]
  for i, run in ipairs(runs) do
    rows[i] = row_of(run, device, family.timer)
    rows[i].params = run.parsed.params
  end
  for i, name in ipairs(family.axes) do list[i] = axis_of(name, i, rows) end
  local results = Results(family.benchmark, device, list)
  results.rows, results.groups = rows, lists.map(rows, function(row) return {row} end)
  return results
end

local function family_of(run)
  return ("%s %q %s"):format(run.parsed.timer, run.parsed.benchmark,
    table.concat(run.parsed.axes, "/"))
end

---@param root table
---@return gpush.Results[]
function google_reader.read(root)
  local context = fields.object(root, "context", "the file")
  local devices, runs = devices_of(context), runs_of(root.benchmarks)
  local origin = {argv = {fields.optional(context, "executable", arguments.string, "context")}}
  local seconds = dates.seconds(type(context.date) == "string" and context.date or nil)
  origin.date = seconds and dates.text(seconds)
  origin.host = fields.optional(context, "host_name", arguments.string, "context")
  for _, run in ipairs(runs) do run.parsed = google_name.parse(run.name) end
  return lists.map(lists.group(runs, family_of), function(family)
    local results = results_of(family, devices)
    results.origin = origin
    return results
  end)
end

return google_reader
