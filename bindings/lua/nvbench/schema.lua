-- The names and types that the writer and the reader of JSON files must agree on. The tags of the
-- results themselves are in report/columns.lua.
local schema = {}

---gpush's format number. It goes up only for a change that an older gpush would misread.
schema.FORMAT = 1

---For each whole-number field of gpu.device, NVBench's key.
schema.DEVICE = {
  memory = "global_memory_size", sm_count = "number_of_sms", l2_bytes = "l2_cache_size",
  peak_bandwidth = "global_memory_bus_bandwidth", bus_width = "global_memory_bus_width",
}

---The tag of the summary that names a file of samples, as `--jsonbin` writes them.
schema.SAMPLE_FILE = "nv/json/bin:nv/RUN/sample_times"

---The keys of what the decoder adds to a state: the values that it has cut out of the summaries,
---and the reader of its files of samples. They are no strings, so that no file can hold them.
schema.CUT_VALUES, schema.READ_SAMPLES = {}, {}

local TYPES = {
  integer = "int64", ["integer?"] = "int64", number = "float64", ["number?"] = "float64",
}

---NVBench's type for a column. It has no booleans, so those are strings.
---@param column gpush.Column
---@return "int64"|"float64"|"string"
function schema.type(column) return TYPES[column.type] or "string" end

-- Returns a table from a tag to the tag with `words` replaced. It keeps each result, since every
-- state needs the same tags.
local function tags_with(words)
  return setmetatable({}, {__index = function(tags, tag)
    tags[tag] = tag:gsub("[A-Z]+", words)
    return tags[tag]
  end})
end

local ON_HOST = tags_with {RUN = "cpu_only", CLOCK = "cpu"}
local ON_DEVICE = tags_with {RUN = "cold", CLOCK = "gpu"}

---Replaces RUN and CLOCK in a column's tag by NVBench's words for CPU times or for GPU times.
---@param tag string
---@param by_host_clock boolean
---@return string
function schema.tag(tag, by_host_clock) return (by_host_clock and ON_HOST or ON_DEVICE)[tag] end

return schema
