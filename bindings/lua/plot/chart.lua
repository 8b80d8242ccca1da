-- Turns one column of results into charts: chooses the axes, series and scales. figures.lua chooses
-- the columns. plot.lua draws the charts for a terminal, and drawing.lua as SVG.
local import = ...
local arguments = import "util/arguments"
local columns = import "report/columns"
local lists = import "util/lists"
local scale = import "plot/scale"
local series = import "plot/series"
local states = import "report/states"
local tuning = import "report/tuning"

local chart = {}

---The user's choice of what to plot.
---@class gpush.ChartView
---@field caller string The API function's name, for errors.
---@field x? string|string[] Two names ask for a heat map.
---@field y? string
---@field spread? boolean Keeps settings apart: bars for each value of `x`, or a chart for each.
---@field baseline? string What the speed-ups are over, if that is not a row of the results.

---@class gpush.Point
---@field row gpush.Row
---@field value number
---@field text string The value with its unit.
---@field label string The state's values on the axes that vary.
---@field x? number From 0 to 1.
---@field y number From 0 to 1.
---@field low? number The lower end of a speed-up's interval, from 0 to 1.
---@field high? number
---@field verdict? string
---@field is_beyond? boolean The value is beyond the scale, so the point is drawn at its edge.

---A chart has lines over a numeric axis, bars, or a heat map.
---@class gpush.Chart
---@field title string
---@field y_title string
---@field y? gpush.Scale
---@field x_title? string
---@field x? gpush.Scale
---@field series? gpush.Series[]
---@field legend? gpush.Series[] Its entries have no points.
---@field bars? gpush.Point[]
---@field heat? gpush.Heat
---@field reference? number Where a line marks a speed-up of 1, from 0 to 1. Bars start there.
---@field levels? {from: number, to: number, y: number}[] Level lines behind the series.

---With more values of `x` than this, bars for each would be too many to read.
chart.MAX_SPREAD_VALUES = 8

local SPEEDUP_TITLE = "Speed-up over %s, with 95%% intervals"

local filter = lists.filter

-- Returns the column that the option `y` names. A user's column hides gpush's of the same name.
local function y_column(results, view)
  local name, own, users = view.y or "time", {}, {}
  for _, column in ipairs(columns.list("plot", results.rows)) do
    local by_name = column.key and users or own
    by_name[column.name], by_name[column.alias or column.name] = column, column
  end
  return users[name] or own[name] or arguments.raise_unknown(view.caller, "y", name,
    lists.append(lists.sorted_keys(own), lists.sorted_keys(users)))
end

local function points_of(results, column)
  local points = {}
  for _, row in ipairs(results.rows) do
    local value = row.time and columns.value(column, row)
    if scale.can_hold(value) then
      points[#points + 1] = {row = row, value = value + 0.0, text = column.show(value)}
    end
  end
  return points
end

local group_by_axes = series.group_by_axes

local function is_numeric(axis, points)
  return lists.all(points, function(point) return scale.can_hold(point.row.params[axis.name]) end)
end

---Raises an error if the results have no such axis.
---@param results gpush.Results
---@param caller string
---@param name string
---@return gpush.Axis?
function chart.named_axis(results, caller, name)
  local known = {}
  for i, axis in ipairs(results.axes) do
    if axis.name == name then return axis end
    known[i] = axis.name
  end
  if #known == 0 then arguments.raise(caller, "x is '%s', but there are no axes", name) end
  arguments.raise_unknown(caller, "axis", name, known)
end

-- The default for `x`: the first axis shown as powers of two, or else the numeric axis with the
-- most values.
local function default_axis(varying, points)
  local best, best_score = nil, 0
  for _, axis in ipairs(varying) do
    local score = axis.pow2 and math.huge or #group_by_axes(points, {axis})
    if score > best_score and is_numeric(axis, points) then best, best_score = axis, score end
  end
  return best
end

local function x_scale(axis, points)
  local ticks = {}
  for i, group in ipairs(group_by_axes(points, {axis})) do
    local row = group.points[1].row
    ticks[i] = {value = row.params[axis.name], label = states.show(axis, row)}
  end
  table.sort(ticks, function(a, b) return a.value < b.value end)
  return scale.swept(ticks)
end

local function range_of(points)
  local low, high = math.huge, -math.huge
  for _, point in ipairs(points) do
    low, high = math.min(low, point.value), math.max(high, point.value)
  end
  return low, high
end

local function y_scale(points, column, allow_log)
  local low, high = range_of(points)
  local y = scale.measured(low, high, column.show, allow_log)
  for _, point in ipairs(points) do point.y = y.place(point.value) end
  return y
end

-- An interval may be unbounded, so it widens the scale only as far as this factor.
local MAX_INTERVAL_FACTOR = 1.5

local function speedup_scale(points)
  local low, high = range_of(points)
  local least, most = low / MAX_INTERVAL_FACTOR, high * MAX_INTERVAL_FACTOR
  local bounded = filter(points, function(point)
    local row = point.row
    return row.low and row.high and row.low <= point.value and point.value <= row.high
  end)
  for _, point in ipairs(bounded) do
    low, high = math.min(low, point.row.low), math.max(high, point.row.high)
  end
  local y = scale.of_ratios(math.max(low, least), math.min(high, most))
  for _, point in ipairs(points) do
    point.y, point.verdict = y.place(point.value), point.row.verdict
  end
  for _, point in ipairs(bounded) do
    point.low, point.high = y.place(math.max(point.row.low, 0)), y.place(point.row.high)
  end
  return y
end

-- Names the baseline, if every group has the same.
local function baseline_of(results)
  local baselines = filter(results.rows, function(row) return row.baseline end)
  local names =
    lists.distinct(baselines, function(row) return states.label(results.compared, row) end)
  return #names == 1 and names[1] or "the baseline"
end

local function line_charts(results, points, axis, others, is_spread)
  local charts, x = series.panels(results, points, others, is_spread), x_scale(axis, points)
  for _, point in ipairs(points) do point.x = x.place(point.row.params[axis.name]) end
  for _, each in ipairs(charts) do
    each.x, each.x_title = x, axis.name .. (x.is_log and " (log scale)" or "")
    for _, line in ipairs(each.series) do
      table.sort(line.points, function(a, b) return a.x < b.x end)
    end
  end
  return charts
end

-- Bars that differ only in `x` stand together.
local function bar_charts(points, others)
  local bars = {}
  for _, group in ipairs(group_by_axes(points, others)) do lists.append(bars, group.points) end
  return {{title = "", bars = bars}}
end

-- A chart for each value of `x`, in which the variants of a setting stand together.
local function spread_bar_charts(points, axis, others)
  local settings = filter(others, function(each) return not each.compared end)
  for _, point in ipairs(points) do point.label = series.label(others, point) end
  return lists.map(group_by_axes(points, {axis}), function(group)
    return {title = group.name, bars = bar_charts(group.points, settings)[1].bars}
  end)
end

local function charts_along(results, points, axis, varying, view)
  local others = filter(varying, function(each) return not axis or each.entry ~= axis.entry end)
  if not (axis and #others < #varying and is_numeric(axis, points)) then
    return bar_charts(points, others)
  end
  if view.spread and #group_by_axes(points, {axis}) <= chart.MAX_SPREAD_VALUES then
    if view.y == "speedup" then return bar_charts(points, varying) end
    return spread_bar_charts(points, axis, others)
  end
  return line_charts(results, points, axis, others, view.spread)
end

-- The line at 1 stands for the baselines, unless they are on the way of a line.
local function speedup_points(points, axis)
  return filter(points, function(point)
    return point.value > 0 and (not point.row.baseline or axis and axis.compared)
  end)
end

local function charts_of_search(results, view, list)
  return lists.flatten(lists.map(list, function(axis)
    return chart.of(tuning.best_along(results, axis), view)
  end))
end

---The charts of one benchmark, all with the same scales. Empty if no state has a value for `y`.
---@param results gpush.Results
---@param view gpush.ChartView
---@return gpush.Chart[]
function chart.of(results, view)
  local axis = view.x and chart.named_axis(results, view.caller, view.x --[[@as string]])
  local column = y_column(results, view)
  local points = points_of(results, column)
  local varying = filter(results.axes, function(each)
    return #group_by_axes(points, {each}) > 1
  end)
  if results.tuning and #varying > 2 then
    return charts_of_search(results, view, axis and {axis} or varying)
  end
  axis = axis or default_axis(varying, points)
  local is_speedup = column.field == "speedup"
  if is_speedup then points = speedup_points(points, axis) end
  if #points == 0 then return {} end
  for _, point in ipairs(points) do point.label = series.label(varying, point) end
  local charts = charts_along(results, points, axis, varying, view)
  local y = is_speedup and speedup_scale(points)
    or y_scale(points, column, charts[1].x and column.log)
  local y_title = is_speedup and SPEEDUP_TITLE:format(view.baseline or baseline_of(results))
    or columns.title(column, results.device)
  for _, each in ipairs(charts) do
    each.title = results.name .. (each.title == "" and "" or ": " .. each.title)
    each.y, each.y_title = y, y_title .. (y.is_log and " (log scale)" or "")
    each.reference = is_speedup and y.place(1) or nil
  end
  return charts
end

return chart
