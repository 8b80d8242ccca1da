-- Puts text and numbers safely into HTML and SVG.
local import = ...
local format = import "util/format"

local markup = {}

local ENTITIES = {["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;"}

---Escapes markup. It also replaces control characters, U+FFFE and U+FFFF, which XML cannot hold.
---@param text string
---@return string
function markup.escape(text)
  return (format.line(text):gsub("\239\191[\190\191]", "?"):gsub('[&<>"]', ENTITIES))
end

---Like string.format, where each %s takes a string, which is escaped, or a number.
---@param template string
---@param ... string|number
---@return string
function markup.fill(template, ...)
  local texts = {}
  for i, value in ipairs {...} do
    texts[i] = type(value) == "string" and markup.escape(value)
      or format.fixed(value --[[@as number]], 1):gsub("%.0$", "")
  end
  return template:format(table.unpack(texts))
end

return markup
