-- Draws charts as SVG. Long text is shortened, since SVG does not wrap it.
local import = ...
local add_heat = import "plot/heat_drawing"
local format = import "util/format"
local markup = import "util/markup"
local svg = import "plot/svg"

local drawing = {}

local add, add_rule, add_text = svg.add, svg.add_rule, svg.add_text
local fill, shorten = markup.fill, format.shortened

local WIDTH, TOP, LINE_HEIGHT, INK = svg.WIDTH, svg.TOP, svg.LINE_HEIGHT, svg.INK
local LEFT, RIGHT, BOTTOM = 76, 540, 290
local MAX_BAR_LABEL, MIN_BAR_SPAN = 80, 320

-- Okabe and Ito's colours, which stay apart for colour-blind readers; grey replaces their yellow.
local COLOURS = {
  "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999",
}
local VERDICT_COLOURS = {FAST = "#6cc4a8", SLOW = "#eb9a63"}
local SHAPES = {
  "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m0-5l5 9h-10z", "m-4-4h8v8h-8z", "m0-5l5 5l-5 5l-5-5z",
}
local DASHES = {"none", "7 4", "2 3", "9 3 2 3", "13 4", "4 6", "9 3 2 3 2 3", "1 5"}

-- The look of a point that is beyond the scale.
local BEYOND = {style = 4, colour = 2}

local OPENING = [[
<svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" viewBox="0 0 %s %s"
 font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="#fff"/>
]]

local function colour_of(look) return COLOURS[look.colour] or svg.FAINT_INK end

local function add_marker(parts, x, y, look, tip)
  add(parts, '<path d="M%s %s%s" fill="%s"><title>%s</title></path>', x, y,
    SHAPES[(look.style - 1) % #SHAPES + 1], colour_of(look), tip)
end

local function add_line(parts, corners, look)
  add(parts, '<polyline points="%s" fill="none" stroke="%s" stroke-width="%s" ' ..
    'stroke-dasharray="%s"/>', corners, colour_of(look), look.style and 2 or 8,
    DASHES[look.is_dashed and look.style or 1])
end

local function x_at(place) return LEFT + place * (RIGHT - LEFT) end
local function y_at(place) return BOTTOM - place * (BOTTOM - TOP) end

local function add_scales(parts, chart)
  for _, tick in ipairs(chart.y.ticks) do
    local y = y_at(chart.y.place(tick.value))
    add_rule(parts, LEFT, y, RIGHT, y)
    add_text(parts, LEFT - 8, y + 4, "end", tick.label)
  end
  local is_clear = svg.label_spacer()
  for _, tick in ipairs(chart.x.ticks) do
    local x = x_at(chart.x.place(tick.value))
    if is_clear(x, tick.label) then
      add_rule(parts, x, TOP, x, BOTTOM + 4)
      add_text(parts, x, BOTTOM + 18, "middle", tick.label)
    end
  end
  add_text(parts, x_at(0.5), BOTTOM + 38, "middle", shorten(chart.x_title, 64), INK)
end

local function add_series(parts, series)
  local corners = {}
  for i, point in ipairs(series.points) do
    corners[i] = fill("%s,%s", x_at(point.x), y_at(point.y))
  end
  add_line(parts, table.concat(corners, " "), series)
  for _, point in ipairs(series.points) do
    local x = x_at(point.x)
    if point.low then
      add(parts, '<path d="M%s %sh12m-6 0V%sm-6 0h12" fill="none" stroke="%s"/>', x - 6,
        y_at(point.low), y_at(point.high), colour_of(series))
    end
    add_marker(parts, x, y_at(point.y), point.is_beyond and BEYOND or series,
      point.label .. ": " .. point.text)
  end
end

-- Lays the entries out from left to right, wrapping at the edge. Returns the drawing's height.
local function add_legend(parts, legend)
  local x, y = LEFT, BOTTOM + 60
  for _, look in ipairs(legend) do
    local name, sample = shorten(look.name, 60), look.style and 38 or 14
    local width = sample + 20 + svg.width_of(name)
    if x > LEFT and x + width > WIDTH then x, y = LEFT, y + LINE_HEIGHT end
    if name ~= "" then
      add_line(parts, fill("%s,%s %s,%s", x, y - 4, x + sample, y - 4), look)
      if look.style then add_marker(parts, x + sample / 2, y - 4, look, look.name) end
      add_text(parts, x + sample + 5, y, "start", name, INK)
    end
    x = x + width
  end
  return y + 14
end

local function add_lines(parts, chart)
  add_scales(parts, chart)
  if chart.reference then
    add_rule(parts, LEFT, y_at(chart.reference), RIGHT, y_at(chart.reference), INK)
  end
  for _, level in ipairs(chart.levels or {}) do
    add(parts, '<path d="M%s %sH%s" stroke="%s" stroke-width="3"/>', x_at(level.from),
      y_at(level.y), x_at(level.to), COLOURS[5])
  end
  for _, series in ipairs(chart.series) do add_series(parts, series) end
  return add_legend(parts, chart.legend)
end

-- The grid behind bars of speed-ups, and their line at 1.
local function add_ratio_scale(parts, chart, at, bottom)
  local is_clear = svg.label_spacer()
  for _, tick in ipairs(chart.y.ticks) do
    local x = at(chart.y.place(tick.value))
    add_rule(parts, x, TOP - 10, x, bottom)
    if is_clear(x, tick.label) then add_text(parts, x, bottom + 14, "middle", tick.label) end
  end
  add_rule(parts, at(chart.reference), TOP - 10, at(chart.reference), bottom, INK)
end

local function add_bar(parts, bar, y, at, start)
  local from, to = at(math.min(start, bar.y)), at(math.max(start, bar.y))
  local colour = bar.verdict and (VERDICT_COLOURS[bar.verdict] or "#b8bfc7") or COLOURS[1]
  add(parts, '<rect x="%s" y="%s" width="%s" height="13" fill="%s"><title>%s</title></rect>', from,
    y - 7, math.max(to - from, 1), colour, bar.label)
  if bar.low then
    add(parts, '<path d="M%s %sv7m0-3.5H%sm0-3.5v7" fill="none" stroke="%s"/>', at(bar.low), y - 4,
      at(bar.high), INK)
  end
  return to
end

local function add_bars(parts, chart)
  local left, bottom = 12, TOP + (#chart.bars - 0.5) * LINE_HEIGHT
  for _, bar in ipairs(chart.bars) do
    left = math.max(left, 20 + svg.width_of(shorten(bar.label, MAX_BAR_LABEL)))
  end
  local text_width = chart.reference and 112 or 76
  local right = math.max(WIDTH - text_width, left + MIN_BAR_SPAN)
  parts.width = right + text_width
  local function at(place) return left + place * (right - left) end
  if chart.reference then add_ratio_scale(parts, chart, at, bottom) end
  for i, bar in ipairs(chart.bars) do
    local y = TOP + (i - 1) * LINE_HEIGHT
    add_text(parts, left - 8, y + 4, "end", shorten(bar.label, MAX_BAR_LABEL), INK)
    local bar_end = add_bar(parts, bar, y, at, chart.reference or chart.y.place(0))
    add_text(parts, (chart.reference and right or bar_end) + 6, y + 4, "start",
      bar.verdict and bar.text .. " " .. bar.verdict or bar.text)
  end
  return bottom + (chart.reference and 28 or 15)
end

---@param chart gpush.Chart
---@param caption string
---@return gpush.Drawing
function drawing.of(chart, caption)
  local parts = {height = 0}
  add(parts, '<text x="12" y="20" font-size="14" font-weight="bold" fill="%s">%s</text>', INK,
    shorten(chart.title, 60))
  add_text(parts, 12, 37, "start", shorten(caption, 84))
  add_text(parts, 12, 54, "start", shorten(chart.y_title, 76), INK)
  parts.height = (chart.heat and add_heat or chart.bars and add_bars or add_lines)(parts, chart)
  return parts
end

---@param text string
---@return gpush.Drawing
function drawing.of_text(text)
  local parts = {height = 40}
  add_text(parts, 12, 24, "start", text)
  return parts
end

---Joins the drawings into one SVG image, from top to bottom.
---@param drawings gpush.Drawing[]
---@return string
function drawing.svg(drawings)
  local groups, width, height = {}, WIDTH, 0
  for i, parts in ipairs(drawings) do
    groups[i] = fill('<g transform="translate(0 %s)">\n', height) .. table.concat(parts, "\n")
      .. "\n</g>\n"
    width, height = math.max(width, parts.width or 0), height + parts.height
  end
  return fill(OPENING, width, height, width, height) .. table.concat(groups) .. "</svg>"
end

---HTML in which the charts stand side by side, as far as the page is wide.
---@param charts gpush.Chart[]
---@param caption string
---@return string? html Nil if there are no charts.
function drawing.html(charts, caption)
  local images = {}
  for i, chart in ipairs(charts) do images[i] = drawing.svg {drawing.of(chart, caption)} end
  return images[1] and ("<figure>%s</figure>"):format(table.concat(images, "\n"))
end

return drawing
