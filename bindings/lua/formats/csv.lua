-- The CSV format: one line a state, in base units and with every digit. Benchmarks in one file
-- share the columns that have the same name.
local import = ...
local columns = import "report/columns"
local format = import "util/format"
local lists = import "util/lists"
local outcome = import "report/outcome"
local states = import "report/states"

---@class gpush.CsvColumn
---@field title string
---@field value fun(row: gpush.Row, results: gpush.Results): any
---@field is_fixed? boolean Whether the title is from the table of columns, and so must stay.

-- A spreadsheet runs a formula even if it is quoted, but not if it follows an apostrophe.
local function cell_of(value)
  if value == nil then return "" end
  local text = format.exact(value)
  if type(value) == "number" or type(value) == "boolean" then return text end
  if text:find("^[ \t\r\n]*[=+@-]") or text:find("^[\t\r]") then text = "'" .. text end
  return '"' .. text:gsub('"', '""') .. '"'
end

local function axis_column(name)
  return {title = name, value = function(row, results)
    for _, axis in ipairs(results.axes) do
      if axis.name == name then return states.value(axis, row) end
    end
  end}
end

local function result_column(column)
  return {title = column.title, is_fixed = not column.key, value = function(row)
    if column.owner == "measurement" and outcome.why_untimed(row) then return nil end
    return columns.value(column, row)
  end}
end

-- Adds underscores to each title that repeats a fixed title or an earlier one.
local function make_titles_unique(all)
  local taken = {}
  for _, column in ipairs(all) do
    if column.is_fixed then taken[column.title] = true end
  end
  for _, column in ipairs(all) do
    while not column.is_fixed and taken[column.title] do column.title = column.title .. "_" end
    taken[column.title] = true
  end
end

---@return gpush.CsvColumn[]
local function columns_of(list)
  local all, has_axis, rows = {
    {title = "Benchmark", value = function(_, results) return results.name end},
    {title = "Device", value = function(_, results) return results.device.name end},
  }, {}, {}
  for _, results in ipairs(list) do
    for _, axis in ipairs(results.axes) do
      if not has_axis[axis.name] then all[#all + 1] = axis_column(axis.name) end
      has_axis[axis.name] = true
    end
    lists.append(rows, results.rows)
  end
  lists.append(all, lists.map(columns.list("csv", rows), result_column))
  make_titles_unique(all)
  return all
end

---@type gpush.Format
return function(write, list)
  local all = columns_of(list)
  local function write_line(value_of)
    local cells = lists.map(all, function(column) return cell_of(value_of(column)) end)
    write(table.concat(cells, ",") .. "\n")
  end
  write_line(function(column) return column.title end)
  for _, results in ipairs(list) do
    for _, row in ipairs(lists.filter(results.rows, outcome.is_finished)) do
      write_line(function(column) return column.value(row, results) end)
    end
  end
end
