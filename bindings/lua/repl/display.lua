-- Formats values for the prompt: in Lua's own notation, and cut short if they are large.
local import = ...
local format = import "util/format"
local gpu = import "gpush"
local interrupt = import "util/interrupt"
local keys = import "repl/keys"
local layout = import "repl/layout"
local style = import "repl/style"
local tokens = import "repl/tokens"

local display = {}

local MAX_ITEMS, MAX_INNER_ITEMS, MAX_VALUES, MAX_DEPTH = 100, 20, 1000, 6
local MAX_TEXT, MAX_INNER_TEXT = 100000, 200

---What printing one entry's values has to keep track of.
---@class gpush.Printer
---@field paint gpush.Paint
---@field width integer
---@field open table<table, boolean> The tables that contain the current value, to find cycles.
---@field keys table<table, table> Each table's sorted keys, since a large table may recur.
---@field left integer How many more values may be shown.

local ESCAPES = {["\n"] = "\\n", ["\t"] = "\\t", ["\r"] = "\\r", ['"'] = '\\"', ["\\"] = "\\\\"}

local function escape(byte) return ESCAPES[byte] or ("\\x%02X"):format(byte:byte()) end

local function quoted(text)
  local special = utf8.len(text) and '[\0-\31\127"\\]' or '[\0-\31\127-\255"\\]'
  return '"' .. format.escape_controls((text:gsub(special, escape))) .. '"'
end

local function is_readable(text)
  return text:find("%S") and format.visible(text) == text
end

-- The first `limit` bytes, or fewer so as not to split a UTF-8 character.
local function prefix_of(text, limit)
  for _ = 1, 3 do
    if text:find("^[\128-\191]", limit + 1) then limit = limit - 1 end
  end
  return text:sub(1, limit)
end

-- A string that is not inside a table is often a plot or a listing, so it is quoted only if it is
-- not readable text.
local function show_string(printer, text, depth)
  local prefix = prefix_of(text, depth == 0 and MAX_TEXT or MAX_INNER_TEXT)
  local shown = depth == 0 and is_readable(prefix) and prefix
    or printer.paint("string", quoted(prefix))
  if #prefix == #text then return shown end
  return shown .. printer.paint("aside", ("... (%d bytes)"):format(#text))
end

local function show_function(value)
  for name, known in next, gpu do
    if known == value then return "function gpu." .. tostring(name) end
  end
  local info = debug.getinfo(value, "S")
  if info.what == "C" then return ("function: %p"):format(value) end
  return ("%s at %s:%d"):format(format.signature(value), info.short_src, info.linedefined)
end

---The text of an error value, even if its __tostring fails.
---@param raised any
---@return string
function display.error_text(raised)
  local converted, text = pcall(tostring, raised)
  return converted and text or ("error: a %s whose __tostring fails"):format(type(raised))
end

-- Shows a value that has __tostring. Inside a table, a failure must not hide the other fields.
local function show_object(printer, value, depth)
  if depth == 0 then return tostring(value) end
  local shown, text = pcall(tostring, value)
  if shown then return text end
  interrupt.pass_on(text)
  return printer.paint("error", ("<cannot be shown: %s>"):format(display.error_text(text)))
end

local show

local function show_field(printer, value, key, depth)
  local label = tokens.is_name(key) and key or "[" .. show(printer, key, MAX_DEPTH, 0) .. "]"
  return label .. " = " .. show(printer, rawget(value, key), depth, style.width(label) + #" = ")
end

local function add_items(printer, items, count, limit, show_item)
  for i = 1, count do
    if i > limit or printer.left <= 0 then
      items[#items + 1] = printer.paint("aside", ("... (%d more)"):format(count - i + 1))
      return
    end
    items[#items + 1] = show_item(i)
  end
end

local function show_table(printer, value, depth, used)
  if printer.open[value] then return printer.paint("aside", "<cycle>") end
  if depth >= MAX_DEPTH and next(value) ~= nil then return "{...}" end
  local items, limit = {}, depth == 0 and MAX_ITEMS or MAX_INNER_ITEMS
  printer.keys[value] = printer.keys[value] or {keys.of(value)}
  local length, others, count = table.unpack(printer.keys[value])
  local function show_item(i) return show(printer, rawget(value, i), depth + 1, 0) end
  local function show_other(i) return show_field(printer, value, others[i], depth + 1) end
  printer.open[value] = true
  add_items(printer, items, length, limit, show_item)
  add_items(printer, items, count, limit, show_other)
  printer.open[value] = nil
  -- An inner table leaves a column for its comma.
  local width = printer.width - depth * layout.INDENT - math.min(depth, 1)
  return layout.braces(items, width, used, count == 0 and type(rawget(value, 1)) ~= "table")
end

---@param printer gpush.Printer
---@param value any
---@param depth integer
---@param used integer The columns that precede the value on its line, not counting indentation.
---@return string
function show(printer, value, depth, used)
  local kind, metatable = type(value), debug.getmetatable(value)
  printer.left = printer.left - 1
  if kind == "string" then return show_string(printer, value, depth) end
  if rawget(metatable or {}, "__tostring") then return show_object(printer, value, depth) end
  if kind == "table" then return show_table(printer, value, depth, used) end
  if kind == "function" then return show_function(value) end
  if kind == "number" then return printer.paint("number", tostring(value)) end
  if kind == "nil" or kind == "boolean" then return printer.paint("word", tostring(value)) end
  return tostring(value)
end

---@param values table As from table.pack.
---@param width integer
---@param paint gpush.Paint
---@return string
function display.values(values, width, paint)
  local printer = {paint = paint, width = width, open = {}, keys = {}, left = MAX_VALUES}
  local texts, separator = {}, "\t"
  local function show_value(i) return show(printer, values[i], 0, 0) end
  add_items(printer, texts, values.n, MAX_ITEMS, show_value)
  for _, text in ipairs(texts) do
    if text:find("\n", 1, true) then separator = "\n" end
  end
  return table.concat(texts, separator)
end

return display
