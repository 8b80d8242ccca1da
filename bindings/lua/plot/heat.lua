-- Turns results into heat maps over two axes. A cell shows the fastest of the states that fall in
-- it, so the rows may be sparse, and may vary on other tuned axes too. The tuned axes are the
-- compared ones, or all those of gpu.tune.
local import = ...
local format = import "util/format"
local lists = import "util/lists"
local outcome = import "report/outcome"
local series = import "plot/series"
local states = import "report/states"
local tuning = import "report/tuning"

local heat = {}

-- Beyond this many values of an axis, neighbours share a column or a row.
local MAX_CELLS_A_SIDE = 32

-- Up to this many variants, their lines can be told apart in one chart.
local MAX_VARIANTS_AS_LINES = 8

---A cell's class is the first whose `limit` its time over the best time does not exceed.
heat.CLASSES = {
  {limit = 1.02, name = "within 2%"}, {limit = 1.1, name = "10%"}, {limit = 1.25, name = "25%"},
  {limit = 1.5, name = "50%"}, {limit = 2, name = "2x"}, {limit = math.huge, name = "slower"},
}

---@class gpush.Cell
---@field class? integer Nil if no state in the cell has a time that can be believed.
---@field text string The time over the best time.
---@field tip string
---@field is_best? boolean

---@class gpush.Heat
---@field columns string[] The labels, from left to right.
---@field rows string[] The labels, from top to bottom.
---@field cells gpush.Cell[][] By row and column. A cell in which nothing was tried is nil.
---@field row_title string
---@field best string Describes the fastest state.

local function as_points(rows) return lists.map(rows, function(row) return {row = row} end) end

local function is_tried(row) return row.time or row.error end
local function is_tuned(results, axis) return results.tuning or axis.compared end

---The two tuned axes that have the most values, if there are too many variants for lines.
---@param results gpush.Results
---@return gpush.Axis[]? pair
function heat.tuning_axes(results)
  local points, counts = as_points(lists.filter(results.rows, is_tried)), {}
  local tuned = lists.filter(results.axes, function(axis) return is_tuned(results, axis) end)
  local entries = lists.group(tuned, function(axis) return axis.entry end)
  local varying = lists.map(entries, function(joined)
    counts[joined[1]] = #series.group_by_axes(points, {joined[1]})
    return counts[joined[1]] > 1 and joined[1] or nil
  end)
  if #varying < 2 or #series.group_by_axes(points, varying) <= MAX_VARIANTS_AS_LINES then
    return nil
  end
  return lists.take(lists.sorted(varying, function(axis) return -counts[axis] end), 2)
end

-- The labels along an axis, and a function that gives a row's position among them. Numbers are
-- sorted, and other values keep the axis's order.
local function side_of(axis, points)
  local groups, order, is_numeric = series.group_by_axes(points, {axis}), {}, true
  for i, value in ipairs(axis.values) do order[states.show_value(axis, value)] = i end
  for i, group in ipairs(groups) do
    local row = group.points[1].row
    group.value, group.label = row.params[axis.name], states.show(axis, row)
    group.order = order[group.label] or #axis.values + i
    is_numeric = is_numeric and math.type(group.value) and group.value == group.value
  end
  local key = is_numeric and "value" or "order"
  table.sort(groups, function(a, b) return a[key] < b[key] end)
  local labels, positions, size = {}, {}, math.ceil(#groups / MAX_CELLS_A_SIDE)
  for i, group in ipairs(groups) do
    local position = (i - 1) // size + 1
    labels[position], positions[group.label] = labels[position] or group.label, position
  end
  local title = axis.name .. (size > 1 and (" (%d values a cell)"):format(size) or "")
  return labels, title, function(row) return positions[states.show(axis, row)] end
end

local function fastest(results, rows)
  if results.tuning then return tuning.ranked(rows)[1] end
  return outcome.fastest(rows)
end

local function cell_of(results, rows, best, varying)
  local row = fastest(results, rows)
  if not row then
    local why = outcome.why_untimed(rows[1]) or outcome.suspicion(rows[1]) or "no time"
    return {text = "x", tip = ("%s: %s"):format(states.label(varying, rows[1]), why)}
  end
  local seconds = outcome.seconds(row.time)
  local ratio, class = row == best and 1 or seconds / outcome.seconds(best.time), 1
  while ratio > heat.CLASSES[class].limit do class = class + 1 end
  return {
    class = class, is_best = row == best,
    text = ratio < 99.5 and format.fixed(ratio, ratio < 9.995 and 2 or 0) or ">99",
    tip = ("%s: %s"):format(series.label(varying, {row = row}), format.time(seconds)),
  }
end

local function map_of(results, points, pair, varying)
  local rows = lists.map(points, function(point) return point.row end)
  local best = fastest(results, rows)
  if not best then return nil end
  local columns, x_title, column_of = side_of(pair[1], points)
  local labels, row_title, row_of = side_of(pair[2], points)
  local cells = lists.map(labels, function() return {} end)
  for _, group in ipairs((lists.group(rows, function(row)
    return row_of(row) * (MAX_CELLS_A_SIDE + 1) + column_of(row)
  end))) do
    cells[row_of(group[1])][column_of(group[1])] = cell_of(results, group, best, varying)
  end
  local map = {columns = columns, rows = labels, cells = cells, row_title = row_title}
  map.best = "Best: " .. cell_of(results, {best}, best, varying).tip
  return {heat = map, x_title = x_title}
end

---A heat map for each combination of the axes that are neither in the pair nor tuned.
---@param results gpush.Results
---@param pair gpush.Axis[] The axis of the columns, and that of the rows.
---@return gpush.Chart[]
function heat.charts(results, pair)
  local points = as_points(lists.filter(results.rows, is_tried))
  local paired = {[pair[1].entry] = true, [pair[2].entry] = true}
  local varying = lists.filter(results.axes, function(axis)
    return #series.group_by_axes(points, {axis}) > 1
  end)
  local shown, outer, hidden = {}, {}, {}
  for _, axis in ipairs(varying) do
    table.insert((is_tuned(results, axis) or paired[axis.entry]) and shown or outer, axis)
    if is_tuned(results, axis) and not paired[axis.entry] then table.insert(hidden, axis.name) end
  end
  local y_title = "Time over the best time" ..
    (hidden[1] and ", at each cell's best " .. table.concat(hidden, ", ") or "")
  return lists.map(series.group_by_axes(points, outer), function(panel)
    local map = map_of(results, panel.points, pair, shown)
    return map and lists.merge(map,
      {title = results.name .. (outer[1] and ": " .. panel.name or ""), y_title = y_title})
  end)
end

return heat
