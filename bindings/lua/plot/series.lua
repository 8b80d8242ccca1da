-- Shares a chart's points out over panels and lines, and gives each line its look. A variant is a
-- combination of the compared axes' values, and keeps its line style in every chart of a benchmark.
-- A setting is a combination of the other axes' values, and keeps its colour.
local import = ...
local lists = import "util/lists"
local outcome = import "report/outcome"
local states = import "report/states"

local series = {}

-- A drawing has this many colours, and as many styles.
local MAX_SERIES = 8

---@class gpush.Series
---@field name string
---@field points gpush.Point[]
---@field colour? integer From 1. A legend's entry for a variant has none.
---@field style? integer From 1: the markers. A legend's entry for a setting has none.
---@field is_dashed? boolean Whether the style also chooses the line's dashes.

local filter = lists.filter

local function group_by(points, name_of)
  local groups, names = lists.group(points, name_of)
  for i, name in ipairs(names) do groups[i] = {name = name, points = groups[i]} end
  return groups
end

---@param points {row: gpush.Row}[]
---@param list gpush.Axis[]
---@return {name: string, points: gpush.Point[]}[]
function series.group_by_axes(points, list)
  return group_by(points, function(point) return states.label(list, point.row) end)
end

local function caveat_of(row)
  if outcome.suspicion(row) then return "SUSPECT" end
  if row.time.google_timer then return nil end
  return row.time.mode == "wall" and row.time.backend ~= "host" and "wall clock" or nil
end

---The point's values on these axes. It marks a suspect time or a wall-clock time, which thus gets a
---line and a legend of its own.
---@param list gpush.Axis[]
---@param point {row: gpush.Row}
---@return string
function series.label(list, point)
  local label, caveat = states.label(list, point.row), caveat_of(point.row)
  if not caveat then return label end
  return label == "" and caveat or ("%s (%s)"):format(label, caveat)
end

local function is_compared(axis) return axis.compared end
local function is_setting(axis) return not axis.compared end

-- Splits the axes into `outer`, whose values get separate charts, and `inner`, whose values get
-- lines in one chart. Axes move to `outer` until the legend is short enough. Compared axes move
-- last, since their lines most need to be seen together.
local function split_axes(others, timed, is_spread)
  local outer, inner = {}, lists.join(filter(others, is_setting), filter(others, is_compared))
  while #inner > 1 and (#series.group_by_axes(timed, inner) > MAX_SERIES
    or is_spread and is_setting(inner[1])) do
    outer[#outer + 1] = table.remove(inner, 1)
  end
  return outer, inner
end

-- Returns a function that numbers a line by its name, in the order of all the timed rows, so that
-- every chart agrees. If there are too many names for that, lines are numbered within their chart.
local function numbering(timed, name_of)
  local numbers, names = {}, lists.distinct(timed, name_of)
  for i, name in ipairs(names) do numbers[name] = i end
  return function(lines)
    local groups = group_by(lines, function(line) return name_of(line.points[1]) end)
    for i, group in ipairs(groups) do
      group.number = #names <= MAX_SERIES and numbers[group.name] or i
    end
    return groups
  end
end

-- Returns a function that sets the looks of one chart's lines, and gives its legend.
local function stylist(timed, inner)
  local settings, variants = filter(inner, is_setting), filter(inner, is_compared)
  local has_pairs = #settings > 0 and #variants > 0
  local by_style = numbering(timed, function(point)
    return series.label(has_pairs and variants or inner, point)
  end)
  local by_colour = numbering(timed, function(point) return states.label(settings, point.row) end)
  return function(lines)
    local legend, is_dashed = {}, #variants > 0
    for _, group in ipairs(has_pairs and by_colour(lines) or {}) do
      legend[#legend + 1] = {name = group.name, colour = group.number}
      for _, line in ipairs(group.points) do line.colour = group.number end
    end
    for _, group in ipairs(by_style(lines)) do
      local look = {name = group.name, style = group.number, is_dashed = is_dashed}
      look.colour = not has_pairs and group.number or nil
      legend[#legend + 1] = look
      for _, line in ipairs(group.points) do
        line.style, line.is_dashed, line.colour = look.style, is_dashed, line.colour or look.colour
      end
    end
    return legend
  end
end

---@param results gpush.Results
---@param points gpush.Point[]
---@param others gpush.Axis[] The axes that vary, other than `x`.
---@param is_spread? boolean Gives each setting a chart of its own.
---@return gpush.Chart[] charts With only their `title`, `series` and `legend`.
function series.panels(results, points, others, is_spread)
  local timed = lists.map(results.rows, function(row) return row.time and {row = row} or nil end)
  local charts, outer, inner = {}, split_axes(others, timed, is_spread)
  local set_looks = stylist(timed, inner)
  for _, panel in ipairs(series.group_by_axes(points, outer)) do
    local all = group_by(panel.points, function(point) return series.label(inner, point) end)
    for first = 1, #all, MAX_SERIES do
      local lines = table.move(all, first, math.min(first + MAX_SERIES - 1, #all), 1, {})
      charts[#charts + 1] = {title = panel.name, series = lines, legend = set_looks(lines)}
    end
  end
  return charts
end

return series
