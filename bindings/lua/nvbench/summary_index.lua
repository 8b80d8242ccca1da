-- Finds where each column's value is in a state's summaries. The states of a file mostly share one
-- list of summaries (see decoder.lua), so an index is made once and kept.
local import = ...
local arguments = import "util/arguments"
local columns = import "report/columns"
local fields = import "nvbench/fields"
local lists = import "util/lists"
local schema = import "nvbench/schema"

local summary_index = {}

---One of the values in the summaries.
---@class gpush.SummaryEntry
---@field tag string
---@field record table NVBench's typed value.
---@field field? string The field of the row or the measurement that it gives.
---@field key? string Its key in that field, if the field is a map.
---@field rule? gpush.Rule
---@field name? any The name of a summary of the benchmark's own.

---@class gpush.SummaryIndex
---@field has_time boolean
---@field by_host_clock boolean
---@field measurement gpush.SummaryEntry[]
---@field floats table<string, integer> The positions of its floats among the state's cut values.
---@field non_floats gpush.SummaryEntry[] Its other entries.
---@field row gpush.SummaryEntry[]
---@field own gpush.SummaryEntry[] The summaries that the benchmark itself asked for.
---@field sample_file? {filename: table?, size: table?} The records that name a file of samples.

local NUMBER, COUNT = arguments.number, arguments.whole(0)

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

-- Indexes the records without checking them, so that other tools' tags may hold anything.
local function records_by_tag(state, where)
  local by_tag, own = {}, {}
  for _, summary in ipairs(fields.records(state, "summaries", where)) do
    local tag = fields.required(summary, "tag", arguments.string, "a summary of " .. where)
    local by_name = {}
    for _, record in ipairs(fields.records(summary, "data", tag .. " of " .. where)) do
      by_name[record.name or ""] = record
    end
    by_tag[tag] = by_name
    if by_name.value and is_own(summary) then
      own[#own + 1] = {tag = tag, record = by_name.value, name = summary.name}
    end
  end
  return by_tag, own
end

-- Each of a map's values has a tag of its own: the column's tag, and then the key.
local function map_entries(column, by_tag)
  local entries = {}
  for tag, records in pairs(by_tag) do
    if records.value and tag:sub(1, #column.tag) == column.tag then
      entries[#entries + 1] =
        {tag = tag, record = records.value, field = column.field, key = tag:sub(#column.tag + 1)}
    end
  end
  return entries
end

local function entries_of(owner, by_tag, by_host_clock)
  local entries = {}
  for _, column in ipairs(columns.declared("json")) do
    local tag = schema.tag(column.tag, by_host_clock)
    local record = by_tag[tag] and by_tag[tag].value
    if column.owner == owner and column.is_map then
      lists.append(entries, map_entries(column, by_tag))
    elseif column.owner == owner and record then
      entries[#entries + 1] =
        {tag = tag, record = record, field = column.field, rule = rule_for(column)}
    end
  end
  return entries
end

local function has_time(by_tag, by_host_clock)
  return lists.find({"nv/RUN/time/CLOCK/median", "nv/RUN/time/CLOCK/mean"}, function(tag)
    return (by_tag[schema.tag(tag, by_host_clock)] or {}).value
  end) ~= nil
end

local function new_index(state, where)
  local by_tag, own = records_by_tag(state, where)
  local by_host_clock = not has_time(by_tag, false)
  local measurement, floats, non_floats = entries_of("measurement", by_tag, by_host_clock), {}, {}
  for _, entry in ipairs(measurement) do
    local record = entry.record
    local is_float = entry.rule == NUMBER and (record.lua_type or record.type) == "float64"
    if is_float and record.value_at then
      floats[entry.field] = record.value_at
    else
      non_floats[#non_floats + 1] = entry
    end
  end
  return {
    has_time = has_time(by_tag, by_host_clock), by_host_clock = by_host_clock, own = own,
    measurement = measurement, floats = floats, non_floats = non_floats,
    row = entries_of("row", by_tag, by_host_clock),
    sample_file = by_tag[schema.tag(schema.SAMPLE_FILE, by_host_clock)],
  }
end

local indexes = setmetatable({}, {__mode = "k"})

---@param state table
---@param where string
---@return gpush.SummaryIndex
function summary_index.of(state, where)
  local index = indexes[state.summaries] or new_index(state, where)
  if state.summaries then indexes[state.summaries] = index end
  return index
end

return summary_index
