-- Turns NVBench's "summaries", the list of a state's tagged values, back into a row's columns.
local import = ...
local arguments = import "util/arguments"
local columns = import "report/columns"
local fields = import "nvbench/fields"
local file_error = import "util/file_error"
local internals = import "internals"
local lists = import "util/lists"
local measurement = import "measure/measurement"
local schema = import "nvbench/schema"
local stored_time = import "report/stored_time"
local values = import "nvbench/values"

local summary_reader = {}

local MODES = arguments.one_of {"gated", "sync", "wall"}
local FLUSHES = arguments.one_of {"read", "write", "none"}
local VERDICTS = arguments.one_of {"FAST", "SLOW", "SAME", "UNSURE"}
local NUMBER, COUNT = arguments.rule("a number", math.type), arguments.whole(0)
local DURATION = arguments.rule("a time of 0 or more", function(seconds)
  return math.type(seconds) and seconds >= 0 and seconds < math.huge
end)

-- Floats need not be finite: a ratio is infinite or NaN for a time of 0, or for a single sample.
local function rule_for(column)
  local type_name = schema.type(column)
  if type_name ~= "string" then return type_name == "int64" and COUNT or NUMBER end
  return column.type:find("^boolean") and arguments.boolean or arguments.string
end

local MEASURED_PREFIXES = {"^gpush/", "^nv/cold/", "^nv/batch/", "^nv/cpu_only/"}

-- Whether the benchmark asked for the summary, as by add_summary or a named add_element_count.
local function is_own(summary)
  for _, prefix in ipairs(MEASURED_PREFIXES) do
    if summary.tag:find(prefix) then return false end
  end
  return not (summary.hide and summary.tag:find("^nv/"))
end

-- A column has its summary's name, or the tag if that name is missing or taken.
local function add_own_column(own, summary, record)
  local name = summary.name
  if type(name) ~= "string" or own[name] ~= nil then name = summary.tag end
  own[name] = values.read(record)
end

-- Indexes the values without checking them, so that other tools' tags may hold anything. Also
-- returns the columns that the benchmark's own summaries give.
local function values_by_tag(state, where)
  local by_tag, own = {}, {}
  for _, summary in ipairs(fields.records(state, "summaries", where)) do
    local tag = fields.required(summary, "tag", arguments.string, "a summary of " .. where)
    for _, record in ipairs(fields.records(summary, "data", tag .. " of " .. where)) do
      if record.name == "value" then by_tag[tag] = record end
    end
    if by_tag[tag] and is_own(summary) then add_own_column(own, summary, by_tag[tag]) end
  end
  return by_tag, own
end

local function read_value(column, by_tag, by_host_clock, where)
  local tag = schema.tag(column.tag, by_host_clock)
  if not by_tag[tag] then return nil end
  local value = fields.value(by_tag[tag], tag .. " of " .. where)
  return fields.required({[tag] = value}, tag, rule_for(column), where)
end

-- Each of a map's values has a tag of its own: the column's tag, and then the key.
local function read_map(column, by_tag, where)
  local map = {}
  for tag, record in pairs(by_tag) do
    if tag:sub(1, #column.tag) == column.tag then
      map[tag:sub(#column.tag + 1)] = fields.value(record, tag .. " of " .. where)
    end
  end
  return next(map) and map or nil
end

-- Sets the fields of a row or of a measurement, as `owner` says, and returns it.
local function read_columns(into, owner, by_tag, by_host_clock, where)
  for _, column in ipairs(columns.declared("json")) do
    if column.owner == owner and column.is_map then
      into[column.field] = read_map(column, by_tag, where)
    elseif column.owner == owner then
      into[column.field] = read_value(column, by_tag, by_host_clock, where)
    end
  end
  return into
end

-- Removes the derived values that a file holds but a measurement does not. The samples are not
-- derived: their column has a `value` only to turn them into text.
local function drop_derived(time)
  for _, column in ipairs(columns.declared("json")) do
    local is_stored = not column.value or column.field == "samples"
      or column.stored_without_samples and #time.samples == 0
    if column.owner == "measurement" and not is_stored then time[column.field] = nil end
  end
end

local function samples_of(text, where)
  local samples = {}
  for word in text:gmatch("%S+") do
    local sample = values.parse_number(word)
    if not DURATION.accepts(sample) then
      file_error.raise("a sample of %s must be %s, got %s", where, DURATION.expected,
        internals.describe(word))
    end
    samples[#samples + 1] = sample + 0.0
  end
  return samples
end

-- Estimates `ci` with no samples. For normal times, a median's standard error is 1.253 deviations
-- over sqrt(n), and the IQR is 1.349 deviations: 1.96 * 1.253 / 1.349 = 1.82.
local function estimate_interval(time)
  local count = time.sample_count or 1
  if time.relative_stdev == math.huge then return math.huge end
  if time.median and time.q1 and time.q3 and count > 1 then
    return 1.82 * (time.q3 - time.q1) / time.median / math.sqrt(count)
  end
  return time.relative_stdev and 1.96 * time.relative_stdev / math.sqrt(count)
end

-- Fills in the fields that NVBench's own files lack. NVBench evicts L2 by writing, and its rates
-- are for the mean time.
local function complete_from_nvbench(time, by_host_clock)
  time.mode, time.flush = by_host_clock and "wall" or "gated", by_host_clock and "none" or "write"
  time.ci = estimate_interval(time)
  local function amount(rate)
    local count = rate and time.mean and (rate * time.mean + 0.5) // 1
    return COUNT.accepts(count) and math.tointeger(count) or nil
  end
  time.elements, time.bytes = amount(time.item_rate), amount(time.bandwidth)
end

local function has_time(by_tag, by_host_clock)
  return by_tag[schema.tag("nv/RUN/time/CLOCK/median", by_host_clock)]
    or by_tag[schema.tag("nv/RUN/time/CLOCK/mean", by_host_clock)]
end

local function time_of(by_tag, by_host_clock, where)
  local time = read_columns({}, "measurement", by_tag, by_host_clock, where)
  fields.optional(time, "median", DURATION, where)
  fields.optional(time, "mean", DURATION, where)
  time.stdev = time.stdev or time.relative_stdev and time.mean and time.relative_stdev * time.mean
  if not time.mode then complete_from_nvbench(time, by_host_clock) end
  fields.required(time, "mode", MODES, where)
  fields.required(time, "flush", FLUSHES, where)
  time.samples = samples_of(time.samples or "", where)
  drop_derived(time)
  if #time.samples == 0 then return stored_time.of(time) end
  fields.required(time, "median", DURATION, where)
  fields.required(time, "ci", NUMBER, where)
  time.throttled = time.throttled or 0
  return measurement.restore(time)
end

---@param row gpush.Row The row to fill in.
---@param state table
---@param where string
function summary_reader.read(row, state, where)
  local by_tag, own = values_by_tag(state, where)
  local by_host_clock = not has_time(by_tag, false)
  if not has_time(by_tag, by_host_clock) then
    row.skipped = "the file has no cold or CPU-only time for it"
    return
  end
  row.time = time_of(by_tag, by_host_clock, where)
  read_columns(row, "row", by_tag, by_host_clock, where)
  row.suspect, row.time.unchecked_reason = row.time.suspect, row.unchecked_reason
  if next(own) then row.columns = lists.merge(own, row.columns) end
  if fields.optional(row, "verdict", VERDICTS, where) then
    fields.required(row, "speedup", NUMBER, where)
  end
end

return summary_reader
