-- Turns results into charts: chooses the axes, series and scales. plot.lua draws the charts for a
-- terminal, and drawing.lua as SVG.
local import = ...
local arguments = import "util/arguments"
local columns = import "report/columns"
local lists = import "util/lists"
local outcome = import "report/outcome"
local scale = import "plot/scale"
local states = import "report/states"
local tuning = import "report/tuning"

local chart = {}

local MAX_SERIES = 8

---The user's choice of what to plot.
---@class gpush.ChartView
---@field caller string The API function's name, for errors.
---@field x? string
---@field y? string

---@class gpush.Point
---@field row gpush.Row
---@field value number
---@field text string The value with its unit.
---@field label string The state's values on the axes that vary.
---@field x? number From 0 to 1.
---@field y number From 0 to 1.

---A chart with `x` has lines over a numeric axis. Any other has bars.
---@class gpush.Chart
---@field title string
---@field y_title string
---@field y gpush.Scale
---@field x_title? string
---@field x? gpush.Scale
---@field series? {name: string, points: gpush.Point[]}[]
---@field bars? gpush.Point[]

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

local function group_by(points, name_of)
  local groups, names = lists.group(points, name_of)
  for i, name in ipairs(names) do groups[i] = {name = name, points = groups[i]} end
  return groups
end

local function group_by_axes(points, list)
  return group_by(points, function(point) return states.label(list, point.row) end)
end

local function is_numeric(axis, points)
  for _, point in ipairs(points) do
    if not scale.can_hold(point.row.params[axis.name]) then return false end
  end
  return true
end

local function named_axis(results, view)
  local known = {}
  for i, axis in ipairs(results.axes) do
    if axis.name == view.x then return axis end
    known[i] = axis.name
  end
  if #known == 0 then arguments.raise(view.caller, "x is '%s', but there are no axes", view.x) end
  arguments.raise_unknown(view.caller, "axis", view.x, known)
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

local function y_scale(points, column, allow_log)
  local low, high = math.huge, -math.huge
  for _, point in ipairs(points) do
    low, high = math.min(low, point.value), math.max(high, point.value)
  end
  local y = scale.measured(low, high, column.show, allow_log)
  for _, point in ipairs(points) do point.y = y.place(point.value) end
  return y
end

local function caveat_of(row)
  if outcome.suspicion(row) then return "SUSPECT" end
  if row.time.google_timer then return nil end
  return row.time.mode == "wall" and row.time.backend ~= "host" and "wall clock" or nil
end

-- Marks a suspect time or a wall-clock time, which thus gets a line and a legend of its own.
local function label_of(list, point)
  local label, caveat = states.label(list, point.row), caveat_of(point.row)
  if not caveat then return label end
  return label == "" and caveat or ("%s (%s)"):format(label, caveat)
end

-- Splits the axes into `outer`, whose values get separate charts, and `inner`, whose values get
-- lines in one chart. Axes move to `outer` until the legend is short enough. Compared axes move
-- last, since their lines most need to be seen together.
local function split_axes(others, points)
  local outer, inner = {}, filter(others, function(axis) return not axis.compared end)
  lists.append(inner, filter(others, function(axis) return axis.compared end))
  while #inner > 1 and #group_by_axes(points, inner) > MAX_SERIES do
    outer[#outer + 1] = table.remove(inner, 1)
  end
  return outer, inner
end

local function line_charts(points, axis, others)
  local charts, x, outer, inner = {}, x_scale(axis, points), split_axes(others, points)
  for _, point in ipairs(points) do point.x = x.place(point.row.params[axis.name]) end
  for _, panel in ipairs(group_by_axes(points, outer)) do
    local all = group_by(panel.points, function(point) return label_of(inner, point) end)
    for _, series in ipairs(all) do
      table.sort(series.points, function(a, b) return a.x < b.x end)
    end
    for first = 1, #all, MAX_SERIES do
      local series = table.move(all, first, math.min(first + MAX_SERIES - 1, #all), 1, {})
      local x_title = axis.name .. (x.is_log and " (log scale)" or "")
      charts[#charts + 1] = {title = panel.name, x = x, x_title = x_title, series = series}
    end
  end
  return charts
end

-- Bars that differ only in `x` stand together.
local function bar_charts(points, others)
  local bars = {}
  for _, group in ipairs(group_by_axes(points, others)) do
    lists.append(bars, group.points)
  end
  return {{title = "", bars = bars}}
end

local function profile_charts(results, view, list)
  local charts = {}
  for _, axis in ipairs(list) do
    lists.append(charts, chart.of(tuning.profile(results, axis), view))
  end
  return charts
end

---The charts of one benchmark, all with the same scales. Empty if no state has a value for `y`.
---@param results gpush.Results
---@param view gpush.ChartView
---@return gpush.Chart[]
function chart.of(results, view)
  local axis, column = view.x and named_axis(results, view), y_column(results, view)
  local points = points_of(results, column)
  if #points == 0 then return {} end
  local varying = filter(results.axes, function(each)
    return #group_by_axes(points, {each}) > 1
  end)
  if results.tuning and #varying > 2 then
    return profile_charts(results, view, axis and {axis} or varying)
  end
  for _, point in ipairs(points) do point.label = label_of(varying, point) end
  axis = axis or default_axis(varying, points)
  local others = filter(varying, function(each) return not axis or each.entry ~= axis.entry end)
  local has_lines = axis ~= nil and #others < #varying and is_numeric(axis, points)
  local y = y_scale(points, column, has_lines and column.log)
  local charts = has_lines and line_charts(points, axis, others) or bar_charts(points, others)
  for _, each in ipairs(charts) do
    each.title = results.name .. (each.title == "" and "" or ": " .. each.title)
    each.y = y
    each.y_title = columns.title(column, results.device) .. (y.is_log and " (log scale)" or "")
  end
  return charts
end

---The charts of several benchmarks. A benchmark that lacks the axis `x` uses its default axis; it
---is an error only if every benchmark lacks `x`.
---@param list gpush.Results[]
---@param view gpush.ChartView
---@return gpush.Chart[][] A list of charts for each benchmark.
function chart.of_each(list, view)
  local has_x, charts = {}, {}
  for _, results in ipairs(list) do
    for _, axis in ipairs(results.axes) do
      if axis.name == view.x then has_x[results] = true end
    end
  end
  for i, results in ipairs(list) do
    local x = (has_x[results] or not next(has_x)) and view.x or nil
    charts[i] = #results.rows > 0 and chart.of(results, {caller = view.caller, x = x, y = view.y})
      or {}
  end
  return charts
end

return chart
