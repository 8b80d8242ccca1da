-- Turns a row's measurement, verdict and columns into a state's summaries.
local import = ...
local format = import "util/format"
local lists = import "util/lists"
local report = import "report/report"
local schema = import "nvbench/schema"
local states = import "report/states"
local values = import "nvbench/values"

local function ratio(part, whole) return part and whole and part / whole end

-- The measurement, with the fields that only a file has.
local function stored_fields(time, with_samples)
  local iqr = time.q1 and time.q3 and time.q3 - time.q1
  local count = report.sample_count(time)
  return setmetatable({
    sample_count = count,
    sample_text = with_samples and table.concat(lists.map(time.samples, format.exact), " ") or nil,
    relative_stdev = count == 1 and math.huge or ratio(time.stdev, time.mean),
    iqr = iqr,
    relative_iqr = count == 1 and math.huge or ratio(iqr, time.median),
    item_rate = report.item_rate(time),
  }, {__index = time})
end

local function summary_of(tag, title, value, type_name)
  return {tag = tag, name = title, data = {values.write("value", value, type_name)}}
end

local function add_summaries(summaries, tags, fields, by_host_clock)
  for _, entry in ipairs(tags) do
    local value, tag = fields[entry.field], schema.tag(entry.tag, by_host_clock)
    if value ~= nil and not (by_host_clock and tag:find("/gpu/")) then
      local summary = summary_of(tag, entry.title, value, entry.type)
      summary.hint = entry.hint
      summary.hide = tag:find("^gpush/") and "Hidden by default." or nil
      summaries[#summaries + 1] = summary
    end
  end
end

---@param row gpush.Row
---@param with_samples boolean
---@return table[]
return function(row, with_samples)
  local summaries = {}
  if states.why_untimed(row) then return summaries end
  add_summaries(summaries, schema.TIME, stored_fields(row.time, with_samples),
    row.time.mode == "wall")
  add_summaries(summaries, schema.ROW, row, false)
  for _, name in ipairs(lists.sorted_keys(row.columns or {})) do
    local title, value = format.utf8(name), row.columns[name]
    summaries[#summaries + 1] =
      summary_of(schema.COLUMN .. title, title, value, values.type_of {value})
  end
  return summaries
end
