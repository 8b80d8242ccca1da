-- Draws a heat map as text for a terminal.
local import = ...
local format = import "util/format"
local heat = import "plot/heat"

-- A map with up to this many columns has room for each cell's number.
local MAX_NUMBERED_COLUMNS, MAX_LABEL = 12, 16

local padded, shortened = format.padded, format.shortened

local function cell_text(cell, is_numbered, set)
  if not cell then return "" end
  local shade = cell.is_best and set.overlap or set.shades[cell.class] or cell.text
  return is_numbered and cell.class and shade:rep(2) .. padded(cell.text, 4) or shade:rep(2)
end

-- A label that would touch the previous label is left out.
local function column_labels(map, margin, width)
  local line = (" "):rep(margin)
  for column, label in ipairs(map.columns) do
    local gap = margin + 1 + (column - 1) * width - utf8.len(line)
    if gap > 0 then line = line .. (" "):rep(gap) .. shortened(label, math.max(width - 1, 6)) end
  end
  return line
end

local function legend_of(set)
  local entries = {}
  for i, class in ipairs(heat.CLASSES) do entries[i] = set.shades[i]:rep(2) .. " " .. class.name end
  return table.concat(entries, "  ") .. "  xx failed  blank: not run"
end

---@param lines string[] The lines to which the map is added.
---@param chart gpush.Chart
---@param set gpush.Glyphs
return function(lines, chart, set)
  local map, margin = assert(chart.heat), 0
  local is_numbered = #map.columns <= MAX_NUMBERED_COLUMNS
  local width = is_numbered and 7 or 2
  for _, label in ipairs(map.rows) do
    margin = math.max(margin, utf8.len(shortened(label, MAX_LABEL)))
  end
  lines[#lines + 1] = format.line(map.row_title)
  for row, label in ipairs(map.rows) do
    local cells = {padded(shortened(label, MAX_LABEL), margin), " ", set.y_tick}
    for column = 1, #map.columns do
      cells[#cells + 1] = padded(cell_text(map.cells[row][column], is_numbered, set), width, true)
    end
    lines[#lines + 1] = table.concat(cells)
  end
  lines[#lines + 1] = column_labels(map, margin + 1, width) .. "  " .. format.line(chart.x_title)
  lines[#lines + 1] = legend_of(set)
  lines[#lines + 1] = ("%s %s"):format(set.overlap:rep(2), format.line(map.best))
end
