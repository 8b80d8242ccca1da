-- The table of result columns: every field of a row or of its measurement, and how each output
-- shows it. The printed and HTML tables, CSV, JSON, the plots and the help are all made from it.
--
-- To add a column, add it to COLUMNS, set its field where it is computed, and run
-- scripts/dev/reference/write.lua. That script runs this file from the source tree, so this file
-- must not import a module that is written in C.
--
-- Released files must open in every later version: never remove a JSON tag or change its meaning.
local import = ...
local format = import "util/format"
local lists = import "util/lists"
local outcome = import "report/outcome"

local columns = {}

---@class gpush.Unit
---@field show? fun(value: any): string The text of a value in tables and plots.
---@field hint? string NVBench's name for the unit, in JSON.
---@field log? boolean Whether a plot may use a logarithmic scale.

---How a column appears in one output. `true` shows the column as it is. A string replaces its title
---in that output, and a table replaces any of its properties, or its unit's, in that output.
---@alias gpush.Appearance true|string|table

---@alias gpush.Output "printed"|"note"|"csv"|"json"|"plot"

---@class gpush.Column: gpush.Unit
---@field field string The key in the measurement or the row.
---@field owner "measurement"|"row" Which of the two has the field.
---@field title string
---@field type? string In LuaCATS. It also chooses the type in JSON.
---@field unit? gpush.Unit
---@field tag? string In JSON; "gpush/FIELD" by default. nvbench/schema.lua replaces RUN and CLOCK.
---@field help? string The field's text in the reference. A column without it is not public.
---@field value? fun(owner: any): any Derives the value, for a column that is not stored.
---@field stored_without_samples? boolean A derived value that is kept from a file with no samples.
---@field is_map? boolean The field maps names to values, and each name is a column of its own.
---@field key? string That name, in a column that `columns.list` made from a map.
---@field printed? gpush.Appearance A column of the Markdown and HTML tables.
---@field note? gpush.Appearance The title is put in those tables' Notes if the value is true.
---@field csv? gpush.Appearance
---@field json? gpush.Appearance
---@field plot? gpush.Appearance A choice for the option `y`.
---@field name? string What `y` calls the column; by default `field`.
---@field alias? string A second, undocumented name for `y`.
---@field host_title? string Replaces `title` on the host back end.
---@field is_rare? boolean CSV has the column only if some row has a value.
---@field is_counter? boolean It comes from the option `counters`.
---@field left? boolean Printed aligned to the left.
---@field drop_order? integer A printed table that is too wide drops the highest of these first.

-- Only times get a logarithmic scale: every decade of them matters, but only the top of a rate.
local SECONDS = {show = format.time, hint = "duration", log = true}
local FRACTION = {show = function(share) return format.percent(share, 1) end, hint = "percentage"}
local PER_SECOND = {show = format.count, hint = "item_rate"}
local BYTES_PER_SECOND = {show = format.bandwidth, hint = "byte_rate"}
local BYTES = {show = format.bytes, hint = "bytes"}
local HERTZ, SAMPLES = {hint = "frequency"}, {hint = "sample_size"}
local RATIO = {show = format.speedup}

local function of_row(column) return lists.merge(column, {owner = "row"}) end
local function of_measurement(column) return lists.merge(column, {owner = "measurement"}) end

local function of_counters(column)
  local everywhere = {printed = true, csv = true, json = true, plot = true}
  return of_measurement(lists.merge(everywhere, {is_counter = true, is_rare = true}, column))
end

local function iqr(time) return time.q1 and time.q3 and time.q3 - time.q1 end

-- One sample says nothing about the spread, which NVBench writes as infinite.
local function relative_spread(time, spread, centre)
  if outcome.sample_count(time) == 1 then return math.huge end
  return spread and centre and spread / centre
end

local function verdict_or_baseline(row) return row.baseline and "baseline" or row.verdict end

-- In the order of the printed tables and of the help.
local COLUMNS = {
  of_row {field = "params", type = "table<string, any>", help = "Its value of each axis."},
  of_row {field = "time", type = "Measurement?", help = "As from `gpu.timeit`."},
  of_row {field = "skipped", type = "string?", help = "Why it was skipped."},
  of_row {field = "error", type = "string?", help = "Why it failed."},
  of_row {
    field = "status", csv = "Status",
    value = function(row)
      return row.error and "failed" or outcome.why_untimed(row) and "skipped" or "ok"
    end,
  },
  of_row {field = "reason", csv = "Reason", value = outcome.why_untimed},
  of_row {
    field = "columns", type = "table<string, any>?", help = "Those that `setup` gave.",
    is_map = true, printed = true, csv = true, plot = true, json = true, tag = "gpush/column/",
  },

  of_measurement {
    field = "median", type = "number", unit = SECONDS, title = "Time",
    help = "The median of the samples: the time that is shown.",
    printed = {
      host_title = "CPU time",
      value = function(time) return time.mode ~= "profile" and outcome.seconds(time) or nil end,
    },
    plot = {name = "time", alias = "median", host_title = "CPU time", value = outcome.seconds},
    csv = "Median (s)", json = "Median Time", tag = "nv/RUN/time/CLOCK/median",
  },
  of_measurement {
    field = "ci", type = "number", unit = FRACTION,
    help = "Half the width of the median's 95% interval, over the median.",
    printed = {title = "±", show = format.interval}, csv = "CI", json = "Interval",
  },
  of_measurement {
    field = "mean", type = "number", unit = SECONDS, help = "The mean of the samples.",
    csv = "Mean (s)", json = "Mean Time", tag = "nv/RUN/time/CLOCK/mean",
  },
  of_measurement {
    field = "stdev", type = "number", unit = SECONDS,
    help = "The standard deviation of the samples.",
    csv = "Stdev (s)", json = "Deviation", tag = "nv/RUN/time/CLOCK/stdev/absolute",
  },
  of_measurement {
    field = "relative_stdev", type = "number?", unit = FRACTION, stored_without_samples = true,
    value = function(time)
      return relative_spread(time, time.stdev, time.mean) or time.relative_stdev
    end,
    json = "Noise", tag = "nv/RUN/time/CLOCK/stdev/relative",
  },
  of_measurement {
    field = "min", type = "number", unit = SECONDS, help = "The shortest sample.",
    csv = "Min (s)", json = "Min Time", tag = "nv/RUN/time/CLOCK/min",
  },
  of_measurement {
    field = "q1", type = "number", unit = SECONDS, help = "The lower quartile.",
    json = "First Quartile", tag = "nv/RUN/time/CLOCK/q1",
  },
  of_measurement {
    field = "q3", type = "number", unit = SECONDS, help = "The upper quartile.",
    json = "Third Quartile", tag = "nv/RUN/time/CLOCK/q3",
  },
  of_measurement {
    field = "iqr", type = "number?", unit = SECONDS, value = iqr,
    json = "IQR", tag = "nv/RUN/time/CLOCK/iqr/absolute",
  },
  of_measurement {
    field = "relative_iqr", type = "number?", unit = FRACTION,
    value = function(time) return relative_spread(time, iqr(time), time.median) end,
    json = "Relative IQR", tag = "nv/RUN/time/CLOCK/iqr/relative",
  },
  of_measurement {
    field = "max", type = "number", unit = SECONDS, help = "The longest sample.",
    csv = "Max (s)", json = "Max Time", tag = "nv/RUN/time/CLOCK/max",
  },
  of_measurement {
    field = "samples", type = "number[]", help = "Every sample, in the order taken.",
    json = {
      title = "Sample Times", type = "string",
      value = function(time) return table.concat(lists.map(time.samples, format.exact), " ") end,
    },
  },
  of_measurement {
    field = "sample_count", type = "integer?", unit = SAMPLES, title = "Samples",
    help = "Only from a file that gives no `samples`: how many were taken.",
    value = outcome.sample_count, stored_without_samples = true,
    csv = true, json = true, tag = "nv/RUN/sample_size",
  },
  of_measurement {
    field = "batch", type = "number?", unit = SECONDS,
    help = "The time of one run among many in a row, with a warm cache.",
    plot = "Batch time", csv = "Batch (s)", json = "Batch GPU", tag = "nv/batch/time/gpu/mean",
  },
  of_measurement {
    field = "walltime", type = "number", unit = SECONDS,
    help = "What taking the samples took, by the host's clock.",
    json = "Walltime", tag = "nv/RUN/walltime",
  },
  of_measurement {
    field = "clock", type = "number?", unit = HERTZ,
    help = "The samples' mean SM clock in Hz; `nil` in `wall` mode.",
    json = "Clock Rate", tag = "nv/RUN/sm_clock_rate/mean",
  },
  of_measurement {
    field = "throttled", type = "integer", help = "The number of samples dropped for a low clock.",
    note = {title = "throttled", value = function(time) return (time.throttled or 0) > 0 end},
    json = "Throttled Samples",
  },
  of_measurement {
    field = "timed_out", type = "boolean",
    help = "Sampling ended short of `precision` or `min_samples`.",
    note = {title = "few samples", value = outcome.has_few_samples},
    csv = "Timed out", json = "Timed Out",
  },
  of_measurement {
    field = "suspect", type = "string?", title = "Suspect",
    help = "Why the time cannot be believed.", is_rare = true, csv = true, json = true,
  },
  of_measurement {
    field = "unchecked_reason", type = "string?",
    help = "Why a wrong result could have gone unnoticed.",
  },
  of_measurement {
    field = "elements", type = "integer?", help = "The items of one run, if known.",
    json = "Elements",
  },
  of_measurement {
    field = "bytes", type = "integer?", unit = BYTES,
    help = "The bytes that one run reads and writes, if known.", json = "Bytes",
  },
  of_measurement {
    field = "flops", type = "number?", help = "The operations of one run, if given.",
    json = "Operations",
  },
  of_measurement {
    field = "item_rate", type = "number?", unit = PER_SECOND, title = "Items/s",
    help = "Only from a file that gives no `samples`: items a second.",
    value = outcome.item_rate, stored_without_samples = true,
    printed = {
      drop_order = 3, value = function(time) return time.elements and outcome.item_rate(time) end,
    },
    plot = {name = "items"}, csv = true, json = "Elem/s", tag = "nv/RUN/bw/item_rate",
  },
  of_measurement {
    field = "bandwidth", type = "number?", unit = BYTES_PER_SECOND, title = "Bandwidth",
    help = "`bytes` over `median`.",
    printed = {drop_order = 1}, plot = true, csv = "Bytes/s",
    json = "GlobalMem BW", tag = "nv/RUN/bw/global/bytes_per_second",
  },
  of_measurement {
    field = "utilization", type = "number?", unit = FRACTION,
    help = "`bandwidth` over the device's peak; `nil` on the host.",
    printed = {title = "Of peak", show = format.percent, drop_order = 2},
    plot = "Share of peak bandwidth", csv = "Utilization",
    json = "BWUtil", tag = "nv/RUN/bw/global/utilization",
  },
  of_measurement {
    field = "flop_rate", type = "number?", unit = PER_SECOND, title = "FLOP/s",
    value = function(time) return time.flops and time.flops / outcome.seconds(time) end,
    printed = true, plot = {name = "flops"}, is_rare = true, csv = true, json = true,
  },
  of_measurement {
    field = "output_in_l2", type = "boolean?",
    help = "So much of the output is still in L2 at the stop event that the rates are too high.",
    is_rare = true, csv = "Output in L2", json = "Output in L2",
  },
  of_counters {
    field = "dram_read", type = "integer?", unit = BYTES, title = "DRAM read",
    help = "With `counters = true`: the bytes that one run's kernels read from DRAM.",
  },
  of_counters {
    field = "dram_written", type = "integer?", unit = BYTES, title = "DRAM written",
    printed = "Written",
    help = "With `counters = true`: the bytes that they write to DRAM.",
  },
  of_counters {
    field = "l2_hit_rate", type = "number?", unit = FRACTION, title = "L2 hits",
    show = format.percent,
    help = "With `counters = true`: the share of L2's sectors that were hits.",
  },
  of_counters {
    field = "occupancy", type = "number?", unit = FRACTION, title = "Occupancy",
    show = format.percent,
    help = "With `counters = true`: the share of an SM's warps that were resident.",
  },
  of_counters {
    field = "sectors_per_load", type = "number?", title = "Sectors a load", printed = "Sectors",
    show = function(sectors) return format.fixed(sectors, 1) end,
    help = "With `counters = true`: the 32-byte sectors that a warp's global load touches.",
  },
  of_counters {
    field = "counters", type = "table<string, number>?", is_map = true, show = format.counter,
    help = "With a list as `counters`: the value of each.", tag = "gpush/counter/",
  },
  of_measurement {
    field = "uncounted_reason", type = "string?", title = "Why No Counters",
    help = "Why `counters` gave none, and the remedy.",
    is_rare = true, csv = "Why no counters", json = true,
  },
  of_measurement {
    field = "mode", type = [["gated"|"sync"|"wall"|"profile"]], title = "Mode",
    help = "How it was timed.", csv = true, json = true,
  },
  of_measurement {
    field = "google_timer", type = [["real"|"manual"|nil]], json = "Google Benchmark's Timer",
    help = "Only from Google Benchmark's files: the timer that the benchmark used.",
    stored_without_samples = true,
  },
  of_measurement {
    field = "timer", csv = "Timer",
    value = function(time)
      return time.google_timer == "manual" and "manual" or time.mode == "wall" and "CPU" or "GPU"
    end,
  },
  of_measurement {
    field = "flush", type = "string", help = "How L2 was evicted.",
    csv = "Flush", json = "Eviction",
  },
  of_measurement {field = "device", type = "string", help = "The device's name."},
  of_measurement {
    field = "backend", type = [["cuda"|"host"]], help = "On the host, every time is a CPU time.",
  },

  of_row {
    field = "baseline", type = "boolean?",
    help = "With `compare`: the first variant of its group that ran.", json = "Baseline",
  },
  of_row {
    field = "speedup", type = "number?", unit = RATIO, title = "Speed-up",
    help = "With `compare`: the baseline's median over this one's.",
    printed = {value = function(row) return row.verdict and row.speedup end},
    plot = true, csv = true, json = true,
  },
  of_row {
    field = "low", type = "number?", unit = RATIO,
    help = "The lower end of the speed-up's 95% interval.",
    csv = "Speed-up low", json = "Least Speed-up", tag = "gpush/speedup/low",
  },
  of_row {
    field = "high", type = "number?", unit = RATIO,
    help = "The upper end of the speed-up's 95% interval.",
    csv = "Speed-up high", json = "Greatest Speed-up", tag = "gpush/speedup/high",
  },
  of_row {
    field = "verdict", type = "Verdict?", title = "Verdict",
    help = "With `compare`: whether it beats the baseline.",
    printed = {left = true, value = verdict_or_baseline}, csv = {value = verdict_or_baseline},
    json = true,
  },
  of_row {
    field = "standing", type = "string?", title = "Final", is_rare = true, csv = true, json = true,
    help = 'For a finalist of `gpu.tune`: `"best"`, `"tie"` or `"slower"`.',
    printed = {left = true},
  },
  of_row {
    field = "search_time", type = "number?", unit = SECONDS, json = "Time in the Search",
    help = "For a finalist of `gpu.tune`: its median before it was timed again.",
  },
  of_row {
    field = "unchecked", type = "boolean?", title = "Unchecked",
    help = "A wrong result could have gone unnoticed.", csv = true, json = true,
  },
  of_row {
    field = "unchecked_reason", type = "string?", title = "Why Unchecked",
    help = "Why it is `unchecked`.", is_rare = true, csv = "Why unchecked", json = true,
  },
  of_row {field = "suspect", type = "string?", help = "As `time.suspect`. The row cannot win."},
  of_row {
    field = "needs_time",
    note = {
      title = "needs a longer timeout",
      value = function(row) return row.verdict == "UNSURE" and row.time.timed_out end,
    },
  },
}

-- The order of the fields in the first release's files. Do not edit these: newer columns follow
-- them in the order of COLUMNS, so that a script that reads CSV by position keeps working.
local RELEASED_ORDER = {
  csv = [[columns status timer median ci mean stdev min max batch sample_count item_rate bandwidth
    utilization speedup low high verdict mode flush timed_out unchecked reason]],
  json = [[sample_count walltime min q1 median q3 max mean stdev relative_stdev iqr relative_iqr
    item_rate bandwidth utilization clock batch ci mode flush elements bytes throttled timed_out
    samples baseline speedup low high verdict unchecked columns]],
}

-- Returns a copy of the column with its properties for one output, or nil if that output lacks it.
local function as_in(output, column)
  local appearance = column[output]
  if not appearance then return nil end
  if type(appearance) ~= "table" then
    appearance = {title = appearance ~= true and appearance or nil}
  end
  local defaults = {name = column.field, tag = "gpush/" .. column.field, show = format.value}
  return lists.merge(defaults, column.unit, column, appearance)
end

local function in_order(output)
  local all, ordered = lists.map(COLUMNS, function(column) return as_in(output, column) end), {}
  for field in (RELEASED_ORDER[output] or ""):gmatch("%S+") do
    for i, column in ipairs(all) do
      if column.field == field then
        ordered[#ordered + 1] = table.remove(all, i)
        break
      end
    end
  end
  return lists.append(ordered, all)
end

local by_output = {}

---The columns of an output, in its order, with each map as one entry.
---@param output gpush.Output
---@return gpush.Column[]
function columns.declared(output)
  by_output[output] = by_output[output] or in_order(output)
  return by_output[output]
end

---A row's value in a column; nil if it has none.
---@param column gpush.Column
---@param row gpush.Row
---@return any
function columns.value(column, row)
  local owner = column.owner == "row" and row or row.time
  if not owner then return nil end
  if column.value then return column.value(owner) end
  if column.key then return (owner[column.field] or {})[column.key] end
  return owner[column.field]
end

local function columns_of_map(map, rows)
  local keys = {}
  for _, row in ipairs(rows) do
    for key in pairs(columns.value(map, row) or {}) do keys[key] = true end
  end
  return lists.map(lists.sorted_keys(keys), function(key)
    return lists.merge(map, {key = key, name = key, title = key})
  end)
end

---The columns of an output, in its order, with a column for each key that a map has in `rows`.
---@param output gpush.Output
---@param rows gpush.Row[]
---@return gpush.Column[]
function columns.list(output, rows)
  local list = {}
  for _, column in ipairs(columns.declared(output)) do
    if column.is_map then
      lists.append(list, columns_of_map(column, rows))
    else
      list[#list + 1] = column
    end
  end
  return list
end

---@param column gpush.Column
---@param device table As from gpu.device.
---@return string
function columns.title(column, device)
  return device.backend == "host" and column.host_title or column.title
end

---The public fields of a row or a measurement, as a help topic lists them. The fields that only
---come from files go last.
---@param owner "measurement"|"row"
---@return string[][]
function columns.help_fields(owner)
  local usual, from_files = {}, {}
  for _, column in ipairs(COLUMNS) do
    if column.owner == owner and column.help then
      table.insert(column.stored_without_samples and from_files or usual,
        {column.field, column.type, column.help})
    end
  end
  return lists.append(usual, from_files)
end

return columns
