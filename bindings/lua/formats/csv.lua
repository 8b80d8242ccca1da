-- One line a state, in base units and with every digit. Benchmarks share columns of the same name.
local import = ...
local format = import "util/format"
local lists = import "util/lists"
local report = import "report/report"
local states = import "report/states"

local function of_row(field) return function(row) return row[field] end end

local function from_time(read)
  return function(row)
    if not states.why_untimed(row) then return read(row.time) end
  end
end

local function of_time(field) return from_time(function(time) return time[field] end) end

local function status_of(row)
  return row.error and "failed" or states.why_untimed(row) and "skipped" or "ok"
end

local function timer_of(time) return time.mode == "wall" and "CPU" or "GPU" end

local MEASURES = {
  {"Status", status_of},
  {"Timer", from_time(timer_of)},
  {"Median (s)", of_time "median"},
  {"CI", of_time "ci"},
  {"Mean (s)", of_time "mean"},
  {"Stdev (s)", of_time "stdev"},
  {"Min (s)", of_time "min"},
  {"Max (s)", of_time "max"},
  {"Batch (s)", of_time "batch"},
  {"Samples", from_time(report.sample_count)},
  {"Items/s", from_time(report.item_rate)},
  {"Bytes/s", of_time "bandwidth"},
  {"Utilization", of_time "utilization"},
  {"Speed-up", of_row "speedup"},
  {"Speed-up low", of_row "low"},
  {"Speed-up high", of_row "high"},
  {"Verdict", function(row) return row.baseline and "baseline" or row.verdict end},
  {"Mode", of_time "mode"},
  {"Flush", of_time "flush"},
  {"Timed out", of_time "timed_out"},
  {"Unchecked", of_row "unchecked"},
  {"Reason", states.why_untimed},
}

-- Quotes do not keep a spreadsheet from running a formula; an apostrophe does.
local function cell_of(value)
  if value == nil then return "" end
  local text = format.exact(value)
  if type(value) == "number" or type(value) == "boolean" then return text end
  if text:find("^[ \t\r\n]*[=+@-]") or text:find("^[\t\r]") then text = "'" .. text end
  return '"' .. text:gsub('"', '""') .. '"'
end

local function add_column(columns, title, read)
  local taken = columns.titles
  while taken[title] do title = title .. "_" end
  taken[title] = true
  columns[#columns + 1] = {title, read}
end

local function add_axis(columns, name)
  add_column(columns, name, function(row, results)
    for _, axis in ipairs(results.axes) do
      if axis.name == name then return states.value(axis, row) end
    end
  end)
end

local function add_users_columns(columns, list)
  local seen, extras = {}, {}
  for _, results in ipairs(list) do
    for _, axis in ipairs(results.axes) do
      if not seen[axis.name] then add_axis(columns, axis.name) end
      seen[axis.name] = true
    end
    for _, name in ipairs(report.user_columns(results)) do extras[name] = true end
  end
  for _, name in ipairs(lists.sorted_keys(extras)) do
    add_column(columns, name, function(row) return (row.columns or {})[name] end)
  end
end

-- The fixed columns keep their titles; a user's column of the same name gives way.
local function columns_of(list)
  local columns = {titles = {}}
  for _, measure in ipairs(MEASURES) do columns.titles[measure[1]] = true end
  add_column(columns, "Benchmark", function(_, results) return results.name end)
  add_column(columns, "Device", function(_, results) return results.device.name end)
  add_users_columns(columns, list)
  return lists.append(columns, MEASURES)
end

local function line_of(columns, row, results)
  local cells = {}
  for i, column in ipairs(columns) do
    if row then cells[i] = cell_of(column[2](row, results)) else cells[i] = cell_of(column[1]) end
  end
  return table.concat(cells, ",") .. "\n"
end

---@type gpush.Format
return function(write, list)
  local columns = columns_of(list)
  write(line_of(columns))
  for _, results in ipairs(list) do
    for _, row in ipairs(results.rows) do
      if states.is_finished(row) then write(line_of(columns, row, results)) end
    end
  end
end
