-- The CSV format: one line a finished state, in base units.
local import = ...
local columns = import "report/columns"
local csv = import "report/csv"
local lists = import "util/lists"
local outcome = import "report/outcome"

local function result_column(column)
  return {title = column.title, is_fixed = not column.key, value = function(row)
    if column.owner == "measurement" and outcome.why_untimed(row) then return nil end
    return columns.value(column, row)
  end}
end

local function has_value(column, rows)
  return lists.find(rows, function(row) return columns.value(column, row) ~= nil end)
end

---@type gpush.Format
return function(write, list)
  local finished, rows = {}, {}
  for i, results in ipairs(list) do
    finished[i] = lists.merge(results, {rows = lists.filter(results.rows, outcome.is_finished)})
    lists.append(rows, finished[i].rows)
  end
  local wanted = lists.filter(columns.list("csv", rows), function(column)
    return not column.is_rare or has_value(column, rows)
  end)
  csv.write(write, finished, lists.map(wanted, result_column))
end
