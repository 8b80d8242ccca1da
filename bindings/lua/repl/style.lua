-- Colours text, if the output is a terminal that has colour and NO_COLOR is not set.
local import = ...
local internals = import "internals"

local style = {}

---@alias gpush.Paint fun(role: string, text: string): string

local CODES = {
  prompt = "1;32", error = "31", aside = "2", number = "36", string = "32", word = "35",
}

local function is_wanted()
  local terminal = os.getenv("TERM") or ""
  return (os.getenv("NO_COLOR") or "") == "" and terminal ~= "" and terminal ~= "dumb"
end

---@type gpush.Paint
function style.plain(_, text) return text end

local function coloured(role, text) return "\27[" .. CODES[role] .. "m" .. text .. "\27[0m" end

---@param stream "stdout"|"stderr"
---@return gpush.Paint
function style.painter(stream)
  return internals[stream .. "_width"]() and is_wanted() and coloured or style.plain
end

---The columns that a line takes, if each character takes one.
---@param text string
---@return integer
function style.width(text)
  text = text:gsub("\27%[[%d;]*m", "")
  return utf8.len(text) or #text
end

return style
