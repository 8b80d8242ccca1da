-- Writes a comparison as Markdown, HTML, CSV or JSON.
local import = ...
local charts = import "comparison/charts"
local content = import "comparison/content"
local csv = import "report/csv"
local drawing = import "plot/drawing"
local encoder = import "nvbench/encoder"
local format = import "util/format"
local html = import "report/html"
local lists = import "util/lists"
local markdown = import "report/markdown"
local provenance = import "report/provenance"
local states = import "report/states"

local writers = {}

---@type table<string, fun(write: fun(text: string), comparison: gpush.Comparison)>
writers.formats = {}

---@param comparison gpush.Comparison
---@return string
function writers.markdown(comparison)
  local blocks = {}
  for _, section in ipairs(content.sections(comparison)) do
    blocks[#blocks + 1] = markdown.heading(section.title)
    blocks[#blocks + 1] = section.caption and markdown.escape(section.caption)
    blocks[#blocks + 1] = section.columns and markdown.table(section.columns)
    blocks[#blocks + 1] = markdown.list(section.sentences or {}, false)
  end
  return table.concat(blocks, "\n\n")
end

function writers.formats.md(write, comparison) write(writers.markdown(comparison) .. "\n") end

-- A terminal shows the end of a text, and a browser the start, so here the summary goes first.
function writers.formats.html(write, comparison)
  local sections, parts = content.sections(comparison), {}
  table.insert(sections, 1, table.remove(sections))
  for i, section in ipairs(sections) do
    local figures = i == 1 and charts.overview(comparison)
      or section.rows and charts.of_benchmark(comparison, section.rows) or {}
    parts[#parts + 1] = html.heading(section.title, section.caption)
    parts[#parts + 1] = html.list("ul", section.sentences or {})
    parts[#parts + 1] = drawing.html(figures, "Above 1x, the new run is faster.")
    parts[#parts + 1] = section.columns and html.table(section.columns)
  end
  for _, side in ipairs {{"ref", "The reference"}, {"new", "The new run"}} do
    local origin = comparison.origins[side[1]]
    parts[#parts + 1] = origin and html.facts(side[2], provenance.facts(origin))
  end
  write(html.page("Comparison", parts))
end

local function status_of(row) return row.verdict or row.regressed and "LOST" or "NOT COMPARED" end

local function field(key, title, value)
  return {key = key, title = title, is_fixed = true,
    value = value or function(row) return row[key] end}
end

local function estimate(side, part)
  return function(row) return row[side] and row[side][part] end
end

-- The results of one state: each one's key in JSON, and its title in CSV.
local FIELDS = {
  field("status", "Status", status_of),
  field("regressed", "Regressed"),
  field("ref_time", "Ref Time (s)", estimate("ref_time", "seconds")),
  field("ref_noise", "Ref Noise", estimate("ref_time", "noise")),
  field("new_time", "Cmp Time (s)", estimate("new_time", "seconds")),
  field("new_noise", "Cmp Noise", estimate("new_time", "noise")),
  field("speedup", "Speed-up"),
  field("low", "Speed-up low"),
  field("high", "Speed-up high"),
  field("problem", "Reason"),
}

local function all_rows(comparison) return lists.join(comparison.rows, comparison.unmatched) end

function writers.formats.csv(write, comparison)
  local groups, list = lists.group(all_rows(comparison), function(row) return row.results end)
  for i, results in ipairs(list) do list[i] = lists.merge(results, {rows = groups[i]}) end
  csv.write(write, list, FIELDS)
end

-- JSON has no infinity and no NaN, so they become text.
local function storable(value)
  local is_text = type(value) == "string" or math.type(value) and value - value ~= 0
  return is_text and format.exact(value) or value
end

local function state_record(row)
  local results = row.results
  local record = {benchmark = storable(results.name), device = storable(results.device.name)}
  record.axis_values = lists.map(results.axes, function(axis)
    return {name = storable(axis.name), value = storable(states.value(axis, row))}
  end)
  for _, each in ipairs(FIELDS) do record[each.key] = storable(each.value(row)) end
  return record
end

local JSON_LAYOUT = {keys = {states = {is_list = true}}}

function writers.formats.json(write, comparison)
  local root = {comparison_format = 1, states = lists.map(all_rows(comparison), state_record)}
  for _, key in ipairs {"passed", "regressed", "problem", "threshold", "min_difference"} do
    root[key] = storable(comparison[key])
  end
  root.warnings = lists.map(comparison.warnings, storable)
  encoder.write(write, root, JSON_LAYOUT)
end

return writers
