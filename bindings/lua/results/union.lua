-- Joins results that hold different states of the same benchmarks: a file and its journal, an
-- earlier run and the one that resumes it, or shards.
local import = ...
local format = import "util/format"
local lists = import "util/lists"

local union = {}

---Identifies a benchmark in every run of its script.
---@param results gpush.Results
---@return string
function union.benchmark_key(results)
  local names = lists.map(results.axes, function(axis) return axis.name end)
  return format.utf8(("%s %s %s(%s)"):format(results.number, results.within, results.name,
    table.concat(names, ",")))
end

---Identifies a state within its benchmark.
---@param results gpush.Results
---@param row gpush.Row
---@return string
function union.state_key(results, row)
  local place = results.places[row.params]
  return place.group .. " / " .. place.variant
end

local function join(parts)
  local last, rows, index_of, places = parts[#parts], {}, {}, {}
  for _, part in ipairs(parts) do
    for _, row in ipairs(part.rows) do
      local key = union.state_key(part, row)
      index_of[key] = index_of[key] or #rows + 1
      rows[index_of[key]], places[row.params] = row, part.places[row.params]
    end
  end
  rows = lists.sorted(rows, function(row) return places[row.params].position end)
  local groups = lists.group(rows, function(row) return places[row.params].group end)
  local joined = lists.merge(last, {rows = rows, groups = groups, places = places})
  return setmetatable(joined, getmetatable(last))
end

---Joins the parts of each benchmark. Where two have the same state, the later one's row is taken.
---@param parts gpush.Results[] Every row has a place.
---@return gpush.Results[] list One for each benchmark, in the order in which they began. So a sweep
---precedes those that its states start, though their rows are saved first.
function union.of(parts)
  local list = lists.map(lists.group(parts, union.benchmark_key), join)
  return lists.sorted(list, function(results)
    return results.number or 0, results.within and 1 or 0
  end)
end

return union
