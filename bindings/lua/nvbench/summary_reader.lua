-- Turns NVBench's "summaries", the list of a state's tagged values, back into a row's columns.
local import = ...
local arguments = import "util/arguments"
local columns = import "report/columns"
local fields = import "nvbench/fields"
local file_error = import "util/file_error"
local internals = import "internals"
local json = import "json"
local lists = import "util/lists"
local measurement = import "measure/measurement"
local schema = import "nvbench/schema"
local stored_time = import "report/stored_time"
local summary_index = import "nvbench/summary_index"
local timer = import "timer"
local values = import "nvbench/values"

local summary_reader = {}

local MODES = arguments.one_of {"gated", "sync", "wall"}
local FLUSHES = arguments.one_of {"read", "write", "none"}
local VERDICTS = arguments.one_of {"FAST", "SLOW", "SAME", "UNSURE"}
local NUMBER, COUNT = arguments.number, arguments.whole(0)
local DURATION = arguments.rule("a time of 0 or more", function(seconds)
  return math.type(seconds) and seconds >= 0 and seconds < math.huge
end)

local function text_of(record, state)
  local cut_values = record.value_at and state[schema.CUT_VALUES]
  if cut_values then return cut_values[record.value_at] end
  return record.value
end

local function refuse(entry, state, where)
  local record = lists.merge(entry.record, {value = text_of(entry.record, state)})
  local value = fields.value(record, entry.tag .. " of " .. where)
  fields.required({[entry.tag] = value}, entry.tag, entry.rule, where)
end

-- Sets the fields of a row or of a measurement, and returns it.
local function read_columns(into, entries, state, where)
  for i = 1, #entries do
    local entry = entries[i]
    local value = values.read(entry.record, text_of(entry.record, state))
    if value == nil or entry.rule and not entry.rule.accepts(value) then
      refuse(entry, state, where)
    elseif entry.key then
      into[entry.field] = into[entry.field] or {}
      into[entry.field][entry.key] = value
    else
      into[entry.field] = value
    end
  end
  return into
end

-- A column has its summary's name, or the tag if that name is missing or taken.
local function own_columns(entries, state)
  local own = {}
  for _, entry in ipairs(entries) do
    local is_named = type(entry.name) == "string" and own[entry.name] == nil
    local value = values.read(entry.record, text_of(entry.record, state))
    own[is_named and entry.name or entry.tag] = value
  end
  return own
end

-- The samples are not derived: their column has a `value` only to turn them into text.
local DERIVED = lists.filter(columns.declared("json"), function(column)
  return column.owner == "measurement" and column.value and column.field ~= "samples"
end)

-- Removes the derived values that a file holds but a measurement does not.
local function drop_derived(time)
  for _, column in ipairs(DERIVED) do
    if #time.samples > 0 or not column.stored_without_samples then time[column.field] = nil end
  end
end

local function samples_of(text, where)
  local samples, word = json.times(text)
  return samples or file_error.raise("a sample of %s must be %s, got %s", where, DURATION.expected,
    internals.describe(word))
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

-- NVBench's old files lack the median and the quartiles, which the samples then give.
local function add_samples_from_file(time, records, state)
  local function value_of(record) return record and values.read(record, text_of(record, state)) end
  local name, count = value_of(records.filename), value_of(records.size)
  local read = state[schema.READ_SAMPLES]
  local is_named = type(name) == "string" and math.type(count) == "integer" and count > 0
  time.samples = read and is_named and read(name, count) or {}
  if #time.samples == 0 or time.median and time.ci then return end
  for key, value in pairs(timer.summarize(time.samples)) do
    if key == "ci" or not time[key] then time[key] = value end
  end
end

local function time_of(index, state, where)
  -- Most values are finite floats, which C reads all at once.
  local floats = json.floats(state[schema.CUT_VALUES] or {}, index.floats)
  local time = read_columns(floats or {}, floats and index.non_floats or index.measurement, state,
    where)
  fields.optional(time, "median", DURATION, where)
  fields.optional(time, "mean", DURATION, where)
  time.stdev = time.stdev or time.relative_stdev and time.mean and time.relative_stdev * time.mean
  if not time.mode then complete_from_nvbench(time, index.by_host_clock) end
  fields.required(time, "mode", MODES, where)
  fields.required(time, "flush", FLUSHES, where)
  time.samples = samples_of(time.samples or "", where)
  drop_derived(time)
  if #time.samples == 0 and index.sample_file then
    add_samples_from_file(time, index.sample_file, state)
  end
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
  local index = summary_index.of(state, where)
  if not index.has_time then
    row.skipped = "the file has no cold or CPU-only time for it"
    return
  end
  row.time = time_of(index, state, where)
  read_columns(row, index.row, state, where)
  row.suspect, row.time.unchecked_reason = row.time.suspect, row.unchecked_reason
  local own = index.own[1] and own_columns(index.own, state)
  if own and next(own) then row.columns = lists.merge(own, row.columns) end
  if fields.optional(row, "verdict", VERDICTS, where) then
    fields.required(row, "speedup", NUMBER, where)
  end
end

return summary_reader
