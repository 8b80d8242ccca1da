-- results:plot: draws charts as text for a terminal.
local import = ...
local arguments = import "util/arguments"
local chart = import "plot/chart"
local format = import "util/format"
local glyphs = import "plot/glyphs"
local report = import "report/report"

local plot = {}

local WIDTH, MIN_HEIGHT, BAR_WIDTH, MARGIN = 65, 15, 40, 10
local RULES = {x = arguments.string, y = arguments.string, ascii = arguments.boolean}

local function round(value) return math.floor(value + 0.5) end
local function padding(text, width) return (" "):rep(width - utf8.len(text)) end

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
  local overlaps = line[x] ~= " " and line[x] ~= set.trace and line[x] ~= marker
  line[x] = overlaps and set.overlap or marker
  return overlaps
end

local function draw(grid, all_series, set)
  local overlaps = false
  for _, series in ipairs(all_series) do
    for i = 2, #series.points do trace(grid, series.points[i - 1], series.points[i], set) end
  end
  for number, series in ipairs(all_series) do
    for _, point in ipairs(series.points) do
      overlaps = mark(grid, point, set.markers[number], set) or overlaps
    end
  end
  return overlaps
end

local function add_grid(lines, grid, y_scale, set)
  local labels = {}
  for _, tick in ipairs(y_scale.ticks) do
    labels[cell_at(y_scale.place(tick.value), #grid)] = tick.label
  end
  for y = #grid, 1, -1 do
    local label = labels[y] or ""
    lines[#lines + 1] = ("%s%s %s%s"):format(padding(label, MARGIN), label,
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
      axis[x], labels = set.x_tick, labels .. padding(labels, before) .. tick.label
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
  if overlaps then add(set.overlap, "several of these") end
end

-- The grid's height is chosen so that every tick of the y axis falls exactly on a line of text.
local function add_lines(lines, figure, set)
  local gaps = #figure.y.ticks - 1
  local grid = new_grid(math.ceil(MIN_HEIGHT / gaps) * gaps + 1)
  local overlaps = draw(grid, figure.series, set)
  add_grid(lines, grid, figure.y, set)
  add_x_axis(lines, figure, set)
  add_legend(lines, figure.series, overlaps, set)
end

local function add_bars(lines, figure, set)
  local width, longest = 0, 0
  for _, bar in ipairs(figure.bars) do
    width, longest = math.max(width, utf8.len(format.line(bar.label))), math.max(longest, bar.value)
  end
  for _, bar in ipairs(figure.bars) do
    local label, fraction = format.line(bar.label), bar.value > 0 and bar.value / longest or 0
    lines[#lines + 1] = ("%s%s %s%s %s"):format(label, padding(label, width), set.y_tick,
      glyphs.bar(set, fraction, BAR_WIDTH), bar.text)
  end
end

local function text_of(figure, results, set)
  local lines = {format.line(figure.title), format.line(report.caption(results))}
  lines[3] = format.line(figure.y_title)
  if figure.bars then add_bars(lines, figure, set) else add_lines(lines, figure, set) end
  return (table.concat(lines, "\n"):gsub(" +\n", "\n"))
end

---@param list gpush.Results[]
---@param options? {x?: string, y?: string, ascii?: boolean}
---@return string
function plot.text(list, options, ...)
  arguments.check_options("plot", options, RULES)
  arguments.check_no_more("plot", 2, ...)
  options = options or {}
  local texts, set = {}, glyphs.choose(options.ascii)
  for i, charts in ipairs(chart.of_each(list, {caller = "plot", x = options.x, y = options.y})) do
    for _, figure in ipairs(charts) do texts[#texts + 1] = text_of(figure, list[i], set) end
  end
  if #texts > 0 then return table.concat(texts, "\n\n") end
  return ("Nothing to plot: no state has a value for '%s'."):format(options.y or "time")
end

return plot
