-- The characters that terminal plots are drawn with.
local glyphs = {}

---@class gpush.Glyphs
---@field eighths string[] A bar's last cell, by how full it is.
---@field markers string[] One a series.
---@field tick string
---@field wall string
---@field corner string
---@field floor string
---@field foot string A tick on the floor.
---@field trace string
---@field overlap string Where the points of several series meet.

local UNICODE = {
  eighths = {"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"},
  markers = {"●", "▲", "■", "◆", "○", "△", "□", "◇"},
  tick = "┤", wall = "│", corner = "└", floor = "─", foot = "┬", trace = "·", overlap = "*",
}

local ASCII = {
  eighths = {".", ".", ".", ":", ":", ":", "#", "#"},
  markers = {"o", "x", "#", "@", "%", "&", "=", "v"},
  tick = "+", wall = "|", corner = "+", floor = "-", foot = "+", trace = ".", overlap = "*",
}

local function locale_is_utf8()
  for _, variable in ipairs {"LC_ALL", "LC_CTYPE", "LANG"} do
    local value = os.getenv(variable) or ""
    if value ~= "" then return value:find("[Uu][Tt][Ff]%-?8") ~= nil end
  end
  return false
end

---@param ascii? boolean By default, whether the locale lacks UTF-8.
---@return gpush.Glyphs
function glyphs.choose(ascii)
  if ascii == nil then ascii = not locale_is_utf8() end
  return ascii and ASCII or UNICODE
end

---Anything above 0 shows. The bar is padded to `width` cells.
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
