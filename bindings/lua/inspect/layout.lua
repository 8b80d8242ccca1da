-- The text of an inspection: its time, the table of its launches, and its findings.
local import = ...
local figures = import "counters/figures"
local format = import "util/format"
local lists = import "util/lists"
local report = import "report/report"
local summary = import "inspect/summary"

-- With more launches than this, like launches share a row. Rows beyond it are left out.
local MAX_ROWS = 16
local MAX_NAME_LENGTH = 34

local percent = format.percent

local function name_of(row)
  local name = format.shortened(row.name, MAX_NAME_LENGTH)
  return #row.launches > 1 and ("%d x %s"):format(#row.launches, name) or name
end

local function occupancy_of(row)
  if not row.max_occupancy then return row.occupancy and percent(row.occupancy) end
  return (row.occupancy and percent(row.occupancy) .. " of " or "at most ") ..
    percent(row.max_occupancy)
end

local function field(name, show)
  return function(row) return row[name] and show(row[name]) end
end

local COLUMNS = {
  {title = "launch", left = true, cell = name_of},
  {title = "time", cell = field("time", format.time)},
  {title = "grid x block", cell = summary.shape},
  {title = "regs", cell = field("registers", tostring)},
  {title = "occupancy", cell = occupancy_of},
  {title = "DRAM read", cell = field("dram_read", format.bytes)},
  {title = "written", cell = field("dram_written", format.bytes)},
  {title = "of peak", cell = field("utilization", percent)},
  {title = "L2 hits", cell = field("l2_hit_rate", percent)},
  {title = "sectors a load", cell = field("sectors_per_load", function(sectors)
    return format.fixed(sectors, 1)
  end)},
}

local function padded(column)
  local texts, width = lists.join({column.title}, column.cells), 0
  for _, text in ipairs(texts) do width = math.max(width, utf8.len(text)) end
  return lists.map(texts, function(text) return format.padded(text, width, column.left) end)
end

-- This is not Markdown, whose escapes would clutter the names of templates. Nothing is dropped to
-- fit a width either.
local function table_of(rows, columns)
  local printed, lines = {}, {}
  for _, column in ipairs(columns) do
    report.add_column(printed, rows, lists.merge(column), column.cell)
  end
  for _, column in ipairs(printed) do
    for i, text in ipairs(padded(column)) do lines[i] = (lines[i] or "|") .. " " .. text .. " |" end
  end
  return table.concat(lines, "\n")
end

-- The counters that the user named get a table of their own, with a row for each, since their
-- names are long.
local function table_of_counters(rows, names)
  local lines = {}
  for _, row in ipairs(rows) do
    for _, name in ipairs(names) do
      local value = figures.combined(row.launches, name)
      lines[#lines + 1] = value and {launch = name_of(row), counter = name, value = value}
    end
  end
  return lines[1] and table_of(lines, {
    {title = "launch", left = true, cell = field("launch", tostring)},
    {title = "counter", left = true, cell = field("counter", tostring)},
    {title = "value", cell = field("value", format.counter)},
  })
end

-- A row's bytes must be those of all its launches.
local function row_key(launch)
  return summary.likeness(launch) .. (launch.counters and ", counted" or "")
end

-- Returns the rows, in the order of launch, and a line about any that are left out.
local function rows_of(launches, device)
  if #launches <= MAX_ROWS then
    return lists.map(launches, function(launch) return summary.of({launch}, device) end)
  end
  local rows = lists.map(lists.group(launches, row_key),
    function(group) return summary.of(group, device) end)
  if #rows <= MAX_ROWS then return rows end
  local longest = lists.sorted(rows, function(row) return -row.time end)
  local is_shown, left_out = {}, #launches
  for i = 1, MAX_ROWS do is_shown[longest[i]], left_out = true, left_out - #longest[i].launches end
  return lists.filter(rows, function(row) return is_shown[row] end),
    ("%d more launches are in .launches."):format(left_out)
end

---@param inspection gpush.Inspection
---@param names string[] The counters that the user named.
---@return string
return function(inspection, names)
  local lines = {tostring(inspection.time)}
  local rows, left_out = rows_of(inspection.launches, inspection.device)
  lines[#lines + 1] = rows[1] and table_of(rows, COLUMNS)
  lines[#lines + 1] = left_out
  local counters = table_of_counters(rows, names)
  lines[#lines + 1] = counters and "\n" .. counters
  lists.append(lines, lists.map(inspection.findings, format.line))
  lines[#lines + 1] = inspection.note
  return table.concat(lines, "\n")
end
