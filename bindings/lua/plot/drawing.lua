-- Draws charts as SVG.
local import = ...
local format = import "util/format"
local markup = import "util/markup"

local drawing = {}

local fill = markup.fill

local WIDTH, RIGHT, TOP = 570, 540, 72
local LEFT, BOTTOM = 76, 290
local LINE_HEIGHT, LETTER_WIDTH = 18, 7
local INK, FAINT_INK = "#1f2328", "#59636e"

-- Okabe and Ito's colours, which stay apart for colour-blind readers; grey replaces their yellow.
local COLOURS = {
  "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999",
}
local SHAPES = {
  "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m0-5l5 9h-10z", "m-4-4h8v8h-8z", "m0-5l5 5l-5 5l-5-5z",
}

local OPENING = [[
<svg xmlns="http://www.w3.org/2000/svg" width="%s" height="%s" viewBox="0 0 %s %s"
 font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="#fff"/>
]]

---@class gpush.Drawing
---@field height number
---@field [integer] string The SVG elements.

-- Long text must be shortened, since SVG does not wrap it.
local function shorten(text, letters) return format.shortened(format.line(text), letters) end

local function add_text(parts, x, y, anchor, text, colour)
  parts[#parts + 1] = fill('<text x="%s" y="%s" text-anchor="%s" fill="%s">%s</text>', x, y, anchor,
    colour or FAINT_INK, text)
end

local function add_rule(parts, x1, y1, x2, y2)
  parts[#parts + 1] = fill('<path d="M%s %sL%s %s" stroke="#dfe3e8"/>', x1, y1, x2, y2)
end

local function add_marker(parts, x, y, number, tip)
  parts[#parts + 1] = fill('<path d="M%s %s%s" fill="%s"><title>%s</title></path>', x, y,
    SHAPES[(number - 1) % #SHAPES + 1], COLOURS[number], tip)
end

local function x_at(place) return LEFT + place * (RIGHT - LEFT) end
local function y_at(place) return BOTTOM - place * (BOTTOM - TOP) end

local function add_scales(parts, chart)
  for _, tick in ipairs(chart.y.ticks) do
    local y = y_at(chart.y.place(tick.value))
    add_rule(parts, LEFT, y, RIGHT, y)
    add_text(parts, LEFT - 8, y + 4, "end", tick.label)
  end
  local free_from = 0
  for _, tick in ipairs(chart.x.ticks) do
    local x, half_width = x_at(chart.x.place(tick.value)), (#tick.label + 1) * LETTER_WIDTH / 2
    if x - half_width >= free_from then
      add_rule(parts, x, TOP, x, BOTTOM + 4)
      add_text(parts, x, BOTTOM + 18, "middle", tick.label)
      free_from = x + half_width
    end
  end
  add_text(parts, x_at(0.5), BOTTOM + 38, "middle", shorten(chart.x_title, 64), INK)
end

local function add_series(parts, series, number)
  local corners = {}
  for i, point in ipairs(series.points) do
    corners[i] = fill("%s,%s", x_at(point.x), y_at(point.y))
  end
  parts[#parts + 1] = fill('<polyline points="%s" fill="none" stroke="%s" stroke-width="2"/>',
    table.concat(corners, " "), COLOURS[number])
  for _, point in ipairs(series.points) do
    add_marker(parts, x_at(point.x), y_at(point.y), number, point.label .. ": " .. point.text)
  end
end

-- Lays the entries out from left to right, wrapping at the edge. Returns the drawing's height.
local function add_legend(parts, all_series)
  local x, y = LEFT, BOTTOM + 60
  for number, series in ipairs(all_series) do
    local name = shorten(series.name, 62)
    local width = 34 + utf8.len(name) * LETTER_WIDTH
    if x > LEFT and x + width > WIDTH then x, y = LEFT, y + LINE_HEIGHT end
    if name ~= "" then
      add_marker(parts, x + 5, y - 4, number, series.name)
      add_text(parts, x + 15, y, "start", name, INK)
    end
    x = x + width
  end
  return y + 14
end

local function add_lines(parts, chart)
  add_scales(parts, chart)
  for number, series in ipairs(chart.series) do add_series(parts, series, number) end
  return add_legend(parts, chart.series)
end

local function add_bars(parts, chart)
  local left, zero = 12, chart.y.place(0)
  for _, bar in ipairs(chart.bars) do
    left = math.max(left, 20 + utf8.len(shorten(bar.label, 40)) * LETTER_WIDTH)
  end
  local span = WIDTH - 76 - left
  for i, bar in ipairs(chart.bars) do
    local y, from, to = TOP + (i - 1) * LINE_HEIGHT, math.min(zero, bar.y), math.max(zero, bar.y)
    add_text(parts, left - 8, y + 4, "end", shorten(bar.label, 40), INK)
    parts[#parts + 1] = fill('<rect x="%s" y="%s" width="%s" height="13" fill="%s">' ..
      "<title>%s</title></rect>", left + from * span, y - 7, math.max((to - from) * span, 1),
      COLOURS[1], bar.label)
    add_text(parts, left + to * span + 6, y + 4, "start", bar.text)
  end
  return TOP + #chart.bars * LINE_HEIGHT + 6
end

---@param chart gpush.Chart
---@param caption string
---@return gpush.Drawing
function drawing.of(chart, caption)
  local parts = {
    fill('<text x="12" y="20" font-size="14" font-weight="bold" fill="%s">%s</text>', INK,
      shorten(chart.title, 60)),
  }
  add_text(parts, 12, 37, "start", shorten(caption, 84))
  add_text(parts, 12, 54, "start", shorten(chart.y_title, 76), INK)
  parts.height = chart.bars and add_bars(parts, chart) or add_lines(parts, chart)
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
  local groups, height = {}, 0
  for i, parts in ipairs(drawings) do
    groups[i] = fill('<g transform="translate(0 %s)">\n', height) .. table.concat(parts, "\n")
      .. "\n</g>\n"
    height = height + parts.height
  end
  return fill(OPENING, WIDTH, height, WIDTH, height) .. table.concat(groups) .. "</svg>"
end

return drawing
