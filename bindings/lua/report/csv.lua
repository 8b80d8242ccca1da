-- Writes states as CSV: one line a state, with every digit. Benchmarks in one file share the
-- columns that have the same name.
local import = ...
local format = import "util/format"
local lists = import "util/lists"
local states = import "report/states"

local csv = {}

---@class gpush.CsvColumn
---@field title string
---@field value fun(row: table, results: gpush.Results): any
---@field is_fixed? boolean Whether the title is gpush's own, and so must stay.

-- A spreadsheet runs a formula even if it is quoted, but not if it follows an apostrophe.
local function cell_of(value)
  if value == nil then return "" end
  local text = format.exact(value)
  if type(value) == "number" or type(value) == "boolean" then return text end
  text = format.visible(text)
  if text:find("^[ \t\n]*[=+@-]") or text:find("^\t") then text = "'" .. text end
  return '"' .. text:gsub('"', '""') .. '"'
end

local function axis_column(name)
  return {title = name, value = function(row, results)
    for _, axis in ipairs(results.axes) do
      if axis.name == name then return states.value(axis, row) end
    end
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

local function state_columns(list)
  local all, has_axis = {
    {title = "Benchmark", value = function(_, results) return results.name end},
    {title = "Device", value = function(_, results) return results.device.name end},
  }, {}
  for _, results in ipairs(list) do
    for _, axis in ipairs(results.axes) do
      if not has_axis[axis.name] then all[#all + 1] = axis_column(axis.name) end
      has_axis[axis.name] = true
    end
  end
  return all
end

---@param write fun(text: string)
---@param list gpush.Results[] Each row gets a line.
---@param more gpush.CsvColumn[] The columns that follow the benchmark, the device and the axes.
function csv.write(write, list, more)
  local all = lists.append(state_columns(list), more)
  make_titles_unique(all)
  local function write_line(value_of)
    local cells = lists.map(all, function(column) return cell_of(value_of(column)) end)
    write(table.concat(cells, ",") .. "\n")
  end
  write_line(function(column) return column.title end)
  for _, results in ipairs(list) do
    for _, row in ipairs(results.rows) do
      write_line(function(column) return column.value(row, results) end)
    end
  end
end

return csv
