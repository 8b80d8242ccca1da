-- The characters that terminal plots are drawn with.
local glyphs = {}

---@class gpush.Glyphs
---@field eighths string[] The last cell of a bar, from one eighth full to full.
---@field markers string[] The points of each series.
---@field shades string[] The classes of a heat map, from the fastest.
---@field levels string[] The heights of a sparkline, from the lowest.
---@field crossing string Where an interval crosses the line at 1.
---@field y_tick string
---@field y_axis string
---@field corner string
---@field x_axis string
---@field x_tick string
---@field trace string The line between two points.
---@field overlap string Where the points of several series meet.

local UNICODE = {
  eighths = {"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"},
  markers = {"●", "▲", "■", "◆", "○", "△", "□", "◇"},
  shades = {"█", "▓", "▒", "░", ":", "·"},
  levels = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"},
  crossing = "┼", y_tick = "┤", y_axis = "│", corner = "└", x_axis = "─", x_tick = "┬",
  trace = "·", overlap = "*",
}

local ASCII = {
  eighths = {".", ".", ".", ":", ":", ":", "#", "#"},
  markers = {"o", "x", "#", "@", "%", "&", "=", "v"},
  shades = {"#", "%", "=", "-", ":", "."},
  levels = {".", ",", ":", "-", "=", "+", "%", "#"},
  crossing = "+", y_tick = "+", y_axis = "|", corner = "+", x_axis = "-", x_tick = "+",
  trace = ".", overlap = "*",
}

local function locale_is_utf8()
  for _, variable in ipairs {"LC_ALL", "LC_CTYPE", "LANG"} do
    local value = os.getenv(variable) or ""
    if value ~= "" then return value:find("[Uu][Tt][Ff]%-?8") ~= nil end
  end
  return false
end

---@param ascii? boolean By default true, unless the locale is UTF-8.
---@return gpush.Glyphs
function glyphs.choose(ascii)
  if ascii == nil then ascii = not locale_is_utf8() end
  return ascii and ASCII or UNICODE
end

---A bar, padded to `width` cells. Its length is rounded up, so any fraction above 0 is visible.
---@param set gpush.Glyphs
---@param fraction number
---@param width integer
---@return string
function glyphs.bar(set, fraction, width)
  local eighths = math.ceil(fraction * width * 8)
  local bar = set.eighths[8]:rep(eighths // 8) .. (set.eighths[eighths % 8] or "")
  return bar .. (" "):rep(width - (eighths + 7) // 8)
end

return glyphs
