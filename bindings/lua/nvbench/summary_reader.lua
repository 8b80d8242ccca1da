-- Turns NVBench's "summaries", the list of a state's tagged values, back into a row's columns.
local import = ...
local arguments = import "util/arguments"
local columns = import "report/columns"
local fields = import "nvbench/fields"
local file_error = import "util/file_error"
local format = import "util/format"
local internals = import "internals"
local measurement = import "measure/measurement"
local outcome = import "report/outcome"
local schema = import "nvbench/schema"
local values = import "nvbench/values"

local summary_reader = {}

---A measurement whose file has no samples, such as NVBench's. In old files it has no median.
---@class gpush.StoredTime: gpush.Measurement
---@field relative_stdev? number
local StoredTime = {__name = "gpush.measurement"}
StoredTime.__index = StoredTime

function StoredTime:__tostring()
  arguments.check_self("printing", self, StoredTime)
  local interval = self.ci and " ±" .. format.interval(self.ci) or ""
  return ("%s%s   %s, %s %s time"):format(format.time(outcome.seconds(self)), interval,
    self.device, self.median and "median" or "mean", self.mode == "wall" and "CPU" or "GPU")
end

function StoredTime.histogram() arguments.raise("histogram", "its file holds no samples") end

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

-- Indexes the values without checking them, so that other tools' tags may hold anything.
local function values_by_tag(state, where)
  local by_tag = {}
  for _, summary in ipairs(fields.records(state, "summaries", where)) do
    local tag = fields.required(summary, "tag", arguments.string, "a summary of " .. where)
    for _, record in ipairs(fields.records(summary, "data", tag .. " of " .. where)) do
      if record.name == "value" then by_tag[tag] = record end
    end
  end
  return by_tag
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

-- Estimates `ci` with no samples. For a median, the formula is that of a box plot's notch.
local function estimate_interval(time)
  local count = time.sample_count or 1
  if time.relative_stdev == math.huge then return math.huge end
  if time.median and time.q1 and time.q3 and count > 1 then
    return 1.58 * (time.q3 - time.q1) / time.median / math.sqrt(count)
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
  if #time.samples == 0 then return setmetatable(time, StoredTime) end
  fields.required(time, "median", DURATION, where)
  fields.required(time, "ci", NUMBER, where)
  time.throttled = time.throttled or 0
  return measurement.restore(time)
end

---@param row gpush.Row The row to fill in.
---@param state table
---@param device table
---@param where string
function summary_reader.read(row, state, device, where)
  local by_tag = values_by_tag(state, where)
  local by_host_clock = not has_time(by_tag, false)
  if not has_time(by_tag, by_host_clock) then
    row.skipped = "the file has no cold or CPU-only time for it"
    return
  end
  row.time = time_of(by_tag, by_host_clock, where)
  row.time.device, row.time.backend = device.name, device.backend
  read_columns(row, "row", by_tag, by_host_clock, where)
  if fields.optional(row, "verdict", VERDICTS, where) then
    fields.required(row, "speedup", NUMBER, where)
  end
end

return summary_reader
