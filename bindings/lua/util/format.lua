-- Turns numbers and names into text that is the same in every locale.
local import = ...
local interrupt = import "util/interrupt"

local format = {}

-- string.format with "." as the decimal mark. A NaN gets no sign, since processors differ in it.
local function printed(template, value)
  if value ~= value then return "nan" end
  local text = template:format(value)
  return text:find(".", 1, true) and text or (text:gsub("[^0-9a-z+-]+", "."))
end

local LOWER_CASE = {}
for code = ("A"):byte(), ("Z"):byte() do LOWER_CASE[string.char(code)] = string.char(code + 32) end

---Lower case for ASCII. string.lower follows the locale, and in Turkish does not turn I into i.
---@param text string
---@return string
function format.lower(text) return (text:gsub("[A-Z]", LOWER_CASE)) end

---A name in lower case and without spaces, for loose matching.
---@param text string
---@return string
function format.folded(text) return (format.lower(text):gsub("%s", "")) end

---tostring for a user's value, whose __tostring may fail.
---@param value any
---@return string
function format.text(value)
  if type(value) == "string" then return value end
  local ok, text = pcall(tostring, value)
  if ok then return text end
  interrupt.pass_on(text)
  return ("%s: %p"):format(type(value), value)
end

---@param value number
---@param decimals integer
---@return string
function format.fixed(value, decimals) return printed("%." .. decimals .. "f", value) end

-- Prints `digits` significant digits. The comparison allows for rounding: without that, 999.96
-- would get one digit too many.
local function significant(value, digits)
  local decimals = digits - 1
  while decimals > 0 and value >= 10 ^ (digits - decimals) - 0.5 / 10 ^ decimals do
    decimals = decimals - 1
  end
  return format.fixed(value, decimals)
end

local function scaled(value, digits, units)
  local unit = 1
  while unit < #units and value >= 1000 - 500 / 10 ^ digits do
    value, unit = value / 1000, unit + 1
  end
  return significant(value, digits) .. units[unit]
end

---@param seconds number
---@return string
function format.time(seconds) return scaled(seconds * 1e9, 4, {" ns", " us", " ms", " s"}) end

---@param count number
---@return string
function format.count(count) return scaled(count, 4, {"", " k", " M", " G", " T", " P"}) end

---@param bytes number
---@return string
function format.bytes(bytes)
  if bytes < 1000 then return format.fixed(bytes, 0) .. " B" end
  return scaled(bytes, 3, {" B", " kB", " MB", " GB", " TB", " PB"})
end

---@param rate number Bytes a second.
---@return string
function format.bandwidth(rate)
  return scaled(rate, 3, {" B/s", " kB/s", " MB/s", " GB/s", " TB/s", " PB/s"})
end

---@param fraction number
---@param decimals? integer By default 0.
---@return string
function format.percent(fraction, decimals)
  return format.fixed(100 * fraction, decimals or 0) .. "%"
end

---A relative change, such as "+3.0%".
---@param fraction number
---@param decimals integer
---@return string
function format.change(fraction, decimals)
  return (fraction < 0 and "-" or "+") .. format.percent(math.abs(fraction), decimals)
end

---Half the width of a confidence interval. It is at least 0.1%, since 0 would claim an exact time.
---@param fraction number
---@return string
function format.interval(fraction) return format.percent(math.max(fraction, 0.001), 1) end

---@param ratio number
---@return string
function format.speedup(ratio) return format.fixed(ratio, ratio < 0.1 and 4 or 2) .. "x" end

---A value of an axis or of a user's column.
---@param value any
---@return string
function format.value(value)
  if math.type(value) ~= "float" then return format.text(value) end
  local whole = math.tointeger(value)
  return whole and tostring(whole) or printed("%.14g", value)
end

---Such as "1 state" or "3 states".
---@param count number
---@param noun string
---@return string
function format.counted(count, noun)
  return ("%s %s%s"):format(format.value(count), noun, count == 1 and "" or "s")
end

local MAX_LISTED = 12

---The first few names, such as "a, b, ...".
---@param names string[]
---@return string
function format.listed(names)
  return table.concat(names, ", ", 1, math.min(#names, MAX_LISTED)) ..
    (#names > MAX_LISTED and ", ..." or "")
end

---@param value number
---@param digits integer
---@return number rounded The value with that many significant digits.
function format.rounded(value, digits)
  return tonumber(printed("%." .. digits .. "g", value)) or value
end

---The value of a hardware counter. One that was read from a file may be no number.
---@param value any
---@return string
function format.counter(value)
  if not math.type(value) then return format.text(value) end
  return value < 1000 and format.value(format.rounded(value, 4)) or format.count(value)
end

---A function's parameters, such as "function(a, ...)".
---@param f function A function written in Lua.
---@return string
function format.signature(f)
  local info, parameters = debug.getinfo(f, "u"), {}
  for i = 1, info.nparams do parameters[i] = debug.getlocal(f, i) or "?" end
  if info.isvararg then table.insert(parameters, "...") end
  return ("function(%s)"):format(table.concat(parameters, ", "))
end

---Replaces each byte that is not valid UTF-8 by "?".
---@param text string
---@return string
function format.utf8(text)
  if utf8.len(text) then return text end
  local parts, from = {}, 1
  while true do
    local _, bad = utf8.len(text, from)
    parts[#parts + 1] = text:sub(from, bad and bad - 1)
    if not bad then return table.concat(parts, "?") end
    from = bad + 1
  end
end

-- The characters that act on a terminal or reorder a line: the control characters other than tab
-- and newline, the marks of text direction, and Unicode's line and paragraph separators.
local CONTROL_RANGES = {
  {0, 8}, {0xB, 0x1F}, {0x7F, 0x9F}, {0x61C, 0x61C}, {0x200E, 0x200F}, {0x2028, 0x202E},
  {0x2066, 0x2069},
}
local CONTROL_CODES = {}
for _, range in ipairs(CONTROL_RANGES) do
  for code = range[1], range[2] do CONTROL_CODES[utf8.char(code)] = code end
end

---Replaces each control character, other than tab and newline, by an escape.
---@param text string Valid UTF-8.
---@param template? string Formats the character's code; by default in Lua's notation.
---@return string
function format.escape_controls(text, template)
  return (text:gsub("[\0-\31\127\194\216\226][\128-\191]*", function(character)
    local code = CONTROL_CODES[character]
    return code and (template or code < 0x80 and "\\x%02X" or "\\u{%X}"):format(code)
  end))
end

---Text that is safe to show. It keeps its tabs and lines.
---@param text string
---@return string
function format.visible(text)
  return format.escape_controls((format.utf8(text):gsub("\r\n", "\n")))
end

---Text that is safe to show on one line.
---@param text string
---@return string
function format.line(text)
  if not text:find("[^ -~]") then return text end
  return format.escape_controls((format.utf8(text):gsub("[\t\n\r]+", " ")))
end

---As format.line, with the middle of a long text cut out. Similar names tend to differ at an end.
---@param text string
---@param length integer The result's maximum length in characters, at least 1.
---@return string
function format.shortened(text, length)
  text = format.line(text)
  if utf8.len(text) <= length then return text end
  local head, tail = (length - 1) // 2, length // 2
  return text:sub(1, utf8.offset(text, head + 1) - 1) .. "…" ..
    text:sub(utf8.offset(text, -tail, #text + 1))
end

---Pads text with spaces. Each character is taken to fill one column.
---@param text string Valid UTF-8.
---@param width integer
---@param is_left? boolean Aligns it to the left, and not to the right.
---@return string
function format.padded(text, width, is_left)
  local padding = (" "):rep(width - utf8.len(text))
  return is_left and text .. padding or padding .. text
end

---Any value as text for a file. A number gets as many digits as it needs to read back the same.
---@param value any
---@return string
function format.exact(value)
  if math.type(value) == "integer" then return ("%d"):format(value) end
  if type(value) ~= "number" then return format.utf8(format.text(value)) end
  if math.tointeger(value) then return tostring(math.tointeger(value)) end
  local short = printed("%.15g", value)
  if tonumber(short) ~= value then short = printed("%.16g", value) end
  return tonumber(short) == value and short or printed("%.17g", value)
end

return format
