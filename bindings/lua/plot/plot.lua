-- results:plot: draws charts as text for a terminal.
local import = ...
local arguments = import "util/arguments"
local chart = import "plot/chart"
local figures = import "plot/figures"
local format = import "util/format"
local glyphs = import "plot/glyphs"
local heat_text = import "plot/heat_text"
local lists = import "util/lists"
local report = import "report/report"

local plot = {}

local WIDTH, MIN_HEIGHT, BAR_WIDTH, MARGIN = 65, 15, 40, 10
local RULES = {x = figures.X_RULE, y = arguments.string, ascii = arguments.boolean}

-- Lines are given up if more than this share of their points would fall on other lines' points.
local MAX_HIDDEN_SHARE = 0.25

local function round(value) return math.floor(value + 0.5) end

-- Maps a position from 0 to 1 to a cell. Cell 1 is the leftmost or the lowest.
local function cell_at(place, cells) return 1 + round(place * (cells - 1)) end

local function new_grid(height)
  local grid = {}
  for y = 1, height do
    grid[y] = {}
    for x = 1, WIDTH do grid[y][x] = " " end
  end
  return grid
end

local function trace(grid, from, to, set)
  local first, last = cell_at(from.x, WIDTH), cell_at(to.x, WIDTH)
  for x = first + 1, last - 1 do
    local y = from.y + (to.y - from.y) * (x - first) / (last - first)
    grid[cell_at(y, #grid)][x] = set.trace
  end
end

-- Draws a point. Returns whether its cell already held a point of another series.
local function mark(grid, point, marker, set)
  local line, x = grid[cell_at(point.y, #grid)], cell_at(point.x, WIDTH)
  local overlaps = line[x] ~= " " and line[x] ~= set.trace and line[x] ~= set.x_axis
    and line[x] ~= marker
  line[x] = overlaps and set.overlap or marker
  return overlaps
end

-- Draws a figure's lines. Returns the grid, and how many points fell on those of other series. Its
-- height is chosen so that every tick of the y axis falls exactly on a line of text.
local function draw(figure, set)
  local gaps, overlaps = #figure.y.ticks - 1, 0
  local grid = new_grid(math.ceil(MIN_HEIGHT / gaps) * gaps + 1)
  for _, series in ipairs(figure.series) do
    for i = 2, #series.points do trace(grid, series.points[i - 1], series.points[i], set) end
  end
  local level = figure.reference and grid[cell_at(figure.reference, #grid)] or {}
  for x in ipairs(level) do level[x] = set.x_axis end
  for number, series in ipairs(figure.series) do
    for _, point in ipairs(series.points) do
      if mark(grid, point, set.markers[number], set) then overlaps = overlaps + 1 end
    end
  end
  return grid, overlaps
end

local function add_grid(lines, grid, y_scale, set)
  local labels = {}
  for _, tick in ipairs(y_scale.ticks) do
    labels[cell_at(y_scale.place(tick.value), #grid)] = tick.label
  end
  for y = #grid, 1, -1 do
    lines[#lines + 1] = ("%s %s%s"):format(format.padded(labels[y] or "", MARGIN),
      labels[y] and set.y_tick or set.y_axis, table.concat(grid[y]))
  end
end

-- Draws the x axis. A label that would touch the previous label is left out.
local function add_x_axis(lines, figure, set)
  local axis, labels = {}, ""
  for x = 1, WIDTH do axis[x] = set.x_axis end
  for _, tick in ipairs(figure.x.ticks) do
    local x = cell_at(figure.x.place(tick.value), WIDTH)
    local before = MARGIN + 1 + x - #tick.label // 2
    if before > #labels then
      axis[x], labels = set.x_tick, format.padded(labels, before, true) .. tick.label
    end
  end
  local title = format.line(figure.x_title)
  lines[#lines + 1] = (" "):rep(MARGIN + 1) .. set.corner .. table.concat(axis)
  lines[#lines + 1] = labels
  lines[#lines + 1] = (" "):rep(MARGIN + 2 + (WIDTH - utf8.len(title)) // 2) .. title
end

local function add_legend(lines, all_series, overlaps, set)
  local function add(marker, name)
    lines[#lines + 1] = ("%s%s %s"):format((" "):rep(MARGIN + 2), marker, format.line(name))
  end
  for number, series in ipairs(all_series) do
    if series.name ~= "" then add(set.markers[number], series.name) end
  end
  if overlaps > 0 then add(set.overlap, "several of these") end
end

local function add_lines(lines, figure, set)
  local grid, overlaps = draw(figure, set)
  add_grid(lines, grid, figure.y, set)
  add_x_axis(lines, figure, set)
  add_legend(lines, figure.series, overlaps, set)
end

-- A speed-up as a point within its interval, beside the line at 1.
local function interval_text(bar, reference, set)
  local cells = {}
  for x = 1, BAR_WIDTH + 1 do cells[x] = " " end
  local one, at = cell_at(reference, #cells), cell_at(bar.y, #cells)
  for x = math.min(one, at), math.max(one, at) do cells[x] = set.trace end
  local function cells_to(place) return round(math.abs((place or bar.y) - bar.y) * BAR_WIDTH) end
  for x = math.max(at - cells_to(bar.low), 1), math.min(at + cells_to(bar.high), #cells) do
    cells[x] = set.x_axis
  end
  cells[one] = cells[one] == set.x_axis and set.crossing or set.y_axis
  cells[at] = set.markers[1]
  return table.concat(cells)
end

local function add_bars(lines, figure, set)
  local width, longest = 0, 0
  for _, bar in ipairs(figure.bars) do
    width, longest = math.max(width, utf8.len(format.line(bar.label))), math.max(longest, bar.value)
  end
  for _, bar in ipairs(figure.bars) do
    local label, fraction = format.line(bar.label), bar.value > 0 and bar.value / longest or 0
    local shape = figure.reference and interval_text(bar, figure.reference, set)
      or set.y_tick .. glyphs.bar(set, fraction, BAR_WIDTH)
    lines[#lines + 1] =
      ("%s %s %s %s"):format(format.padded(label, width, true), shape, bar.text, bar.verdict or "")
  end
  if figure.reference then
    lines[#lines + 1] = (" "):rep(width + cell_at(figure.reference, BAR_WIDTH + 1)) .. "1x"
  end
end

local function text_of(figure, results, set)
  local lines = {format.line(figure.title), format.line(report.caption(results))}
  lines[3] = format.line(figure.y_title)
  local add = figure.heat and heat_text or figure.bars and add_bars or add_lines
  add(lines, figure, set)
  return (table.concat(lines, "\n"):gsub("%f[ ] +%f[\n\0]", ""))
end

local function is_crowded(charts)
  local hidden, count = 0, 0
  for _, figure in ipairs(charts) do
    for _, series in ipairs(figure.series or {}) do count = count + #series.points end
    local can_spread = figure.series
      and (#figure.series > 2 or #figure.x.ticks <= chart.MAX_SPREAD_VALUES)
    if can_spread then hidden = hidden + select(2, draw(figure, glyphs.choose(true))) end
  end
  return hidden > MAX_HIDDEN_SHARE * count
end

-- A terminal has neither colours nor fine lines, so crowded lines are spread out. Speed-ups always
-- are, since only bars have room for their intervals.
local function readable_charts(results, view)
  local charts = view.y ~= "speedup" and chart.of(results, view)
  if charts and not is_crowded(charts) then return charts end
  return chart.of(results, lists.merge(view, {spread = true}))
end

---@param list gpush.Results[]
---@param options? {x?: string|string[], y?: string, ascii?: boolean}
---@return string
function plot.text(list, options, ...)
  arguments.check_options("plot", options, RULES)
  arguments.check_no_more("plot", 2, ...)
  options = options or {}
  local texts, set = {}, glyphs.choose(options.ascii)
  local view = {caller = "plot", x = options.x, y = options.y}
  for i, kinds in ipairs(figures.of_each(list, view, {"time"}, readable_charts)) do
    for _, figure in ipairs(lists.flatten(kinds)) do
      texts[#texts + 1] = text_of(figure, list[i], set)
    end
  end
  if #texts > 0 then return table.concat(texts, "\n\n") end
  return ("Nothing to plot: no state has a value for '%s'."):format(options.y or "time")
end

return plot
