-- Turns a row's columns into NVBench's "summaries": the list of a state's tagged values.
local import = ...
local columns = import "report/columns"
local format = import "util/format"
local outcome = import "report/outcome"
local schema = import "nvbench/schema"
local values = import "nvbench/values"

local function summary_of(tag, title, value, type_name)
  return {tag = tag, name = title, data = {values.write("value", value, type_name)}}
end

-- Returns nil if the row has no value to store. A GPU's tag is never used for a CPU time.
local function column_summary(column, row)
  local value, by_host_clock = columns.value(column, row), row.time.mode == "wall"
  if value == nil then return nil end
  if column.key then
    local name = format.utf8(column.key)
    return summary_of(column.tag .. name, name, value, values.type_of {value})
  end
  local tag = schema.tag(column.tag, by_host_clock)
  if by_host_clock and tag:find("/gpu/") then return nil end
  local summary = summary_of(tag, column.title, value, schema.type(column))
  summary.hint = column.hint
  summary.hide = tag:find("^gpush/") and "Hidden by default." or nil
  return summary
end

---@param row gpush.Row
---@param with_samples boolean
---@return table[]
return function(row, with_samples)
  local summaries = {}
  if outcome.why_untimed(row) then return summaries end
  for _, column in ipairs(columns.list("json", {row})) do
    if with_samples or column.field ~= "samples" then
      summaries[#summaries + 1] = column_summary(column, row)
    end
  end
  return summaries
end
