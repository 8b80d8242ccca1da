-- The charts of a comparison: each state's speed-up over the reference, with its interval.
local import = ...
local chart = import "plot/chart"
local lists = import "util/lists"
local states = import "report/states"

local charts = {}

local MAX_BARS = 40
local VIEW = {caller = "save", y = "speedup", baseline = "the reference"}

local function as_row(difference)
  return {params = difference.params, time = difference.new.time, difference = difference,
    speedup = difference.speedup, low = difference.low, high = difference.high,
    verdict = difference.verdict}
end

local URGENCY = {SLOW = 1, FAST = 2, UNSURE = 3, SAME = 4}

-- Regressions go first, and within a verdict the largest changes.
local function most_changed(rows)
  return lists.take(lists.sorted(rows, function(row)
    return URGENCY[row.verdict], -math.abs(math.log(row.speedup))
  end), MAX_BARS)
end

---One chart of bars for all the benchmarks. Of many states it has those that changed most.
---@param comparison gpush.Comparison
---@return gpush.Chart[]
function charts.overview(comparison)
  local all = comparison.rows
  if #all == 0 then return {} end
  local rows = #all > MAX_BARS and most_changed(all) or all
  local is_mixed = lists.find(all, function(row) return row.benchmark ~= all[1].benchmark end)
  local name = is_mixed and "All benchmarks" or all[1].benchmark
  local list = chart.of({
    name = #rows < #all and ("%s: the %d most changed of %d"):format(name, #rows, #all) or name,
    axes = {}, device = all[1].results.device, rows = lists.map(rows, as_row),
  }, VIEW)
  for _, bar in ipairs(list[1] and list[1].bars or {}) do
    local difference = bar.row.difference
    bar.label = is_mixed and states.title(difference.results, difference)
      or states.label(difference.results.axes, difference)
  end
  return list
end

---Line charts of one benchmark's states, if the overview cannot show every state.
---@param comparison gpush.Comparison
---@param rows gpush.Difference[]
---@return gpush.Chart[]
function charts.of_benchmark(comparison, rows)
  if #comparison.rows <= MAX_BARS then return {} end
  local results = lists.merge(rows[1].results, {rows = lists.map(rows, as_row)})
  results.tuning = nil
  return lists.filter(chart.of(results, VIEW), function(each) return each.series end)
end

return charts
