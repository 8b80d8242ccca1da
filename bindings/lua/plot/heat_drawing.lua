-- Draws a heat map as SVG.
local import = ...
local format = import "util/format"
local heat = import "plot/heat"
local svg = import "plot/svg"

local add, add_text, shorten = svg.add, svg.add_text, format.shortened

local RIGHT, MAX_CELL_WIDTH, MAX_CELL_HEIGHT, MAX_HEIGHT = 556, 76, 26, 416
local MIN_WIDTH_FOR_TEXT, MAX_LABEL, BEST_INK, FAILED_INK = 30, 16, "#f0a30a", "#cf222e"

-- A shade for each class. They differ in lightness, so they need no colour vision.
local SHADES = {"#08306b", "#1c64ad", "#5aa2d0", "#a3cce3", "#cde2f6", "#e3e5e8"}
local DARK_SHADES = 2

local FRAME = [[<rect x="%s" y="%s" width="%s" height="%s" fill="none" stroke="%s"
 stroke-width="%s"/>]]

local function add_cell(parts, cell, x, y, width, height)
  add(parts, '<g><title>%s</title><rect x="%s" y="%s" width="%s" height="%s" fill="%s"/>', cell.tip,
    x, y, width - 1, height - 1, SHADES[cell.class] or "#fff")
  if width >= MIN_WIDTH_FOR_TEXT or not cell.class then
    local ink = not cell.class and FAILED_INK or cell.class <= DARK_SHADES and "#fff" or svg.INK
    add_text(parts, x + width / 2, y + height / 2 + 3.5, "middle", cell.text, ink)
  end
  add(parts, "</g>")
end

local function add_cells(parts, map, left, top, width, height)
  local best
  for row, label in ipairs(map.rows) do
    local y = top + (row - 1) * height
    add_text(parts, left - 6, y + height / 2 + 3.5, "end", shorten(label, MAX_LABEL))
    for column = 1, #map.columns do
      local cell, x = map.cells[row][column], left + (column - 1) * width
      if cell then add_cell(parts, cell, x, y, width, height) end
      if cell and cell.is_best then best = {x, y} end
    end
  end
  add(parts, FRAME, left - 1, top - 1, width * #map.columns + 1, height * #map.rows + 1,
    "#dfe3e8", 1)
  if best then add(parts, FRAME, best[1], best[2], width - 1, height - 1, BEST_INK, 3) end
end

local function add_legend(parts, map, y)
  local x = 12
  for i, class in ipairs(heat.CLASSES) do
    add(parts, '<rect x="%s" y="%s" width="14" height="12" fill="%s"/>', x, y - 10, SHADES[i])
    add_text(parts, x + 18, y, "start", class.name)
    x = x + 28 + svg.width_of(class.name)
  end
  add_text(parts, x, y, "start", "x failed", FAILED_INK)
  add_text(parts, x + 54, y, "start", "blank: not run")
  y = y + svg.LINE_HEIGHT + 2
  add(parts, FRAME, 13, y - 9, 12, 10, BEST_INK, 3)
  add_text(parts, 32, y, "start", shorten(map.best, 80), svg.INK)
  return y + 16
end

---@param parts gpush.Drawing
---@param chart gpush.Chart
---@return number height
return function(parts, chart)
  local map, left, top = assert(chart.heat), 48, svg.TOP + 12
  for _, label in ipairs(map.rows) do
    left = math.max(left, 20 + svg.width_of(shorten(label, MAX_LABEL)))
  end
  local width = math.min((RIGHT - left) / #map.columns, MAX_CELL_WIDTH)
  local height = math.min(MAX_HEIGHT / #map.rows, MAX_CELL_HEIGHT)
  local bottom, is_clear = top + height * #map.rows, svg.label_spacer()
  add_text(parts, 12, top - 7, "start", shorten(map.row_title, 64), svg.INK)
  add_cells(parts, map, left, top, width, height)
  for column, label in ipairs(map.columns) do
    local x = left + (column - 0.5) * width
    label = shorten(label, math.max(math.floor(width / svg.LETTER_WIDTH) - 1, 7))
    if is_clear(x, label) then add_text(parts, x, bottom + 15, "middle", label) end
  end
  add_text(parts, left + width * #map.columns / 2, bottom + 33, "middle",
    shorten(chart.x_title, 64), svg.INK)
  return add_legend(parts, map, bottom + 56)
end
