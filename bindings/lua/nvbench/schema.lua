-- Where each field of a result lies in a JSON file, for both the writer and the reader. Released
-- files must open for ever: add entries, and never change the meaning of one.
local schema = {}

---Goes up only for a change that an older gpush would misread.
schema.FORMAT = 1

---Followed by the name of a user's column.
schema.COLUMN = "gpush/column/"

---@class gpush.Tag
---@field field string
---@field tag string RUN and CLOCK stand for what `schema.tag` puts there.
---@field type "int64"|"float64"|"string"
---@field title string
---@field hint? string NVBench's word for the unit.
---@field lua_type string

local function entry(field, tag, title, hint, type_name)
  return {
    field = field, tag = tag, title = title, hint = hint, type = type_name or "float64",
    lua_type = type_name == "string" and "string" or "number",
  }
end

local function flag(field, tag, title)
  return {field = field, tag = tag, title = title, type = "string", lua_type = "boolean"}
end

---Of a measurement.
---@type gpush.Tag[]
schema.TIME = {
  entry("sample_count", "nv/RUN/sample_size", "Samples", "sample_size", "int64"),
  entry("walltime", "nv/RUN/walltime", "Walltime", "duration"),
  entry("min", "nv/RUN/time/CLOCK/min", "Min Time", "duration"),
  entry("q1", "nv/RUN/time/CLOCK/q1", "First Quartile", "duration"),
  entry("median", "nv/RUN/time/CLOCK/median", "Median Time", "duration"),
  entry("q3", "nv/RUN/time/CLOCK/q3", "Third Quartile", "duration"),
  entry("max", "nv/RUN/time/CLOCK/max", "Max Time", "duration"),
  entry("mean", "nv/RUN/time/CLOCK/mean", "Mean Time", "duration"),
  entry("stdev", "nv/RUN/time/CLOCK/stdev/absolute", "Deviation", "duration"),
  entry("relative_stdev", "nv/RUN/time/CLOCK/stdev/relative", "Noise", "percentage"),
  entry("iqr", "nv/RUN/time/CLOCK/iqr/absolute", "IQR", "duration"),
  entry("relative_iqr", "nv/RUN/time/CLOCK/iqr/relative", "Relative IQR", "percentage"),
  entry("item_rate", "nv/RUN/bw/item_rate", "Elem/s", "item_rate"),
  entry("bandwidth", "nv/RUN/bw/global/bytes_per_second", "GlobalMem BW", "byte_rate"),
  entry("utilization", "nv/RUN/bw/global/utilization", "BWUtil", "percentage"),
  entry("clock", "nv/RUN/sm_clock_rate/mean", "Clock Rate", "frequency"),
  entry("batch", "nv/batch/time/gpu/mean", "Batch GPU", "duration"),
  entry("ci", "gpush/ci", "Interval", "percentage"),
  entry("mode", "gpush/mode", "Mode", nil, "string"),
  entry("flush", "gpush/flush", "Eviction", nil, "string"),
  entry("elements", "gpush/elements", "Elements", nil, "int64"),
  entry("bytes", "gpush/bytes", "Bytes", "bytes", "int64"),
  entry("throttled", "gpush/throttled", "Throttled Samples", nil, "int64"),
  flag("timed_out", "gpush/timed_out", "Timed Out"),
  entry("sample_text", "gpush/samples", "Sample Times", nil, "string"),
}

---Of a row.
---@type gpush.Tag[]
schema.ROW = {
  flag("baseline", "gpush/baseline", "Baseline"),
  entry("speedup", "gpush/speedup", "Speed-up"),
  entry("low", "gpush/speedup/low", "Least Speed-up"),
  entry("high", "gpush/speedup/high", "Greatest Speed-up"),
  entry("verdict", "gpush/verdict", "Verdict", nil, "string"),
  flag("unchecked", "gpush/unchecked", "Unchecked"),
}

---gpu.device's names for NVBench's whole numbers.
schema.DEVICE = {
  memory = "global_memory_size", sm_count = "number_of_sms", l2_bytes = "l2_cache_size",
  peak_bandwidth = "global_memory_bus_bandwidth",
}

-- Each tag is asked for several times a state.
local function tags_with(words)
  return setmetatable({}, {__index = function(tags, tag)
    tags[tag] = tag:gsub("[A-Z]+", words)
    return tags[tag]
  end})
end

local ON_HOST = tags_with {RUN = "cpu_only", CLOCK = "cpu"}
local ON_DEVICE = tags_with {RUN = "cold", CLOCK = "gpu"}

---@param tag string
---@param by_host_clock boolean
---@return string
function schema.tag(tag, by_host_clock) return (by_host_clock and ON_HOST or ON_DEVICE)[tag] end

return schema
