-- The SVG elements, sizes and inks that every kind of chart shares.
local import = ...
local markup = import "util/markup"

local svg = {
  WIDTH = 570, TOP = 72, LINE_HEIGHT = 18, LETTER_WIDTH = 7, INK = "#1f2328", FAINT_INK = "#59636e",
}

---@class gpush.Drawing
---@field height number
---@field width? number By default WIDTH.
---@field [integer] string The SVG elements.

---@param text string Valid UTF-8.
---@return number
function svg.width_of(text) return utf8.len(text) * svg.LETTER_WIDTH end

---@param parts gpush.Drawing
---@param template string As for markup.fill.
function svg.add(parts, template, ...) parts[#parts + 1] = markup.fill(template, ...) end

---@param parts gpush.Drawing
---@param x number
---@param y number
---@param anchor "start"|"middle"|"end"
---@param text string
---@param colour? string
function svg.add_text(parts, x, y, anchor, text, colour)
  svg.add(parts, '<text x="%s" y="%s" text-anchor="%s" fill="%s">%s</text>', x, y, anchor,
    colour or svg.FAINT_INK, text)
end

---A thin straight line, by default in the colour of the grid.
---@param parts gpush.Drawing
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param colour? string
function svg.add_rule(parts, x1, y1, x2, y2, colour)
  svg.add(parts, '<path d="M%s %sL%s %s" stroke="%s"/>', x1, y1, x2, y2, colour or "#dfe3e8")
end

---Returns a function that says whether a label, centred at `x`, clears those that it has accepted.
---@return fun(x: number, label: string): boolean
function svg.label_spacer()
  local free_from = 0
  return function(x, label)
    local half_width = (svg.width_of(label) + svg.LETTER_WIDTH) / 2
    if x - half_width < free_from then return false end
    free_from = x + half_width
    return true
  end
end

return svg
