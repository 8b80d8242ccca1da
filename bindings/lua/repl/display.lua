-- Values as the prompt shows them: in Lua's own notation, and cut short if they are large.
local import = ...
local failure = import "repl/failure"
local format = import "util/format"
local gpu = import "gpush"
local interrupt = import "util/interrupt"
local keys = import "repl/keys"
local layout = import "repl/layout"
local style = import "repl/style"
local tokens = import "repl/tokens"

local display = {}

local MAX_ITEMS, MAX_INNER_ITEMS, MAX_VALUES, DEEPEST = 100, 20, 1000, 6
local LONGEST_TEXT, LONGEST_INNER_TEXT = 100000, 200

---@class gpush.Printing
---@field paint gpush.Paint
---@field width integer
---@field open table<table, boolean> The tables around the value at hand.
---@field keys table<table, table> Of each table met so far, since a large one may come many times.
---@field left integer How many more values may be shown.

local ESCAPES = {["\n"] = "\\n", ["\t"] = "\\t", ["\r"] = "\\r", ['"'] = '\\"', ["\\"] = "\\\\"}

local function escape(byte) return ESCAPES[byte] or ("\\x%02X"):format(byte:byte()) end

local function quoted(text)
  local special = utf8.len(text) and '[\0-\31\127"\\]' or '[\0-\31\127-\255"\\]'
  return '"' .. text:gsub(special, escape) .. '"'
end

local function is_readable(text)
  return text:find("%S") and utf8.len(text) and not text:find("[\0-\8\11-\31\127]")
end

local function front_of(text, most)
  for _ = 1, 3 do
    if text:find("^[\128-\191]", most + 1) then most = most - 1 end
  end
  return text:sub(1, most)
end

-- A string on its own is often a plot or a listing, so it has quotes only if it needs them.
local function show_string(view, text, depth)
  local front = front_of(text, depth == 0 and LONGEST_TEXT or LONGEST_INNER_TEXT)
  local shown = depth == 0 and is_readable(front) and front or view.paint("string", quoted(front))
  if #front == #text then return shown end
  return shown .. view.paint("aside", ("... (%d bytes)"):format(#text))
end

local function show_function(value)
  for name, known in next, gpu do
    if known == value then return "function gpu." .. tostring(name) end
  end
  local info = debug.getinfo(value, "S")
  if info.what == "C" then return ("function: %p"):format(value) end
  return ("%s at %s:%d"):format(format.signature(value), info.short_src, info.linedefined)
end

-- One field that cannot be shown must not hide the others.
local function show_object(view, value, depth)
  if depth == 0 then return tostring(value) end
  local shown, text = pcall(tostring, value)
  if shown then return text end
  interrupt.pass_on(text)
  return view.paint("error", ("<cannot be shown: %s>"):format(failure.message(text)))
end

local show

local function show_field(view, value, key, depth)
  local label = tokens.is_name(key) and key or "[" .. show(view, key, DEEPEST, 0) .. "]"
  return label .. " = " .. show(view, rawget(value, key), depth, style.width(label) + #" = ")
end

local function add_items(view, items, count, most, show_item)
  for i = 1, count do
    if i > most or view.left <= 0 then
      items[#items + 1] = view.paint("aside", ("... (%d more)"):format(count - i + 1))
      return
    end
    items[#items + 1] = show_item(i)
  end
end

local function show_table(view, value, depth, taken)
  if view.open[value] then return view.paint("aside", "<cycle>") end
  if depth >= DEEPEST and next(value) ~= nil then return "{...}" end
  local items, most = {}, depth == 0 and MAX_ITEMS or MAX_INNER_ITEMS
  view.keys[value] = view.keys[value] or {keys.of(value)}
  local length, others, count = table.unpack(view.keys[value])
  local function show_item(i) return show(view, rawget(value, i), depth + 1, 0) end
  local function show_other(i) return show_field(view, value, others[i], depth + 1) end
  view.open[value] = true
  add_items(view, items, length, most, show_item)
  add_items(view, items, count, most, show_other)
  view.open[value] = nil
  -- An inner table leaves a column for its comma.
  local room = view.width - depth * layout.INDENT - math.min(depth, 1)
  return layout.braces(items, room, taken, count == 0 and type(rawget(value, 1)) ~= "table")
end

---@param view gpush.Printing
---@param value any
---@param depth integer
---@param taken integer The columns before it on its line, beyond the indentation.
---@return string
function show(view, value, depth, taken)
  local kind, metatable = type(value), debug.getmetatable(value)
  view.left = view.left - 1
  if kind == "string" then return show_string(view, value, depth) end
  if metatable and rawget(metatable, "__tostring") then return show_object(view, value, depth) end
  if kind == "table" then return show_table(view, value, depth, taken) end
  if kind == "function" then return show_function(value) end
  if kind == "number" then return view.paint("number", tostring(value)) end
  if kind == "nil" or kind == "boolean" then return view.paint("word", tostring(value)) end
  return tostring(value)
end

---@param values table As from table.pack.
---@param width integer
---@param paint gpush.Paint
---@return string
function display.values(values, width, paint)
  local view = {paint = paint, width = width, open = {}, keys = {}, left = MAX_VALUES}
  local texts, separator = {}, "\t"
  add_items(view, texts, values.n, MAX_ITEMS, function(i) return show(view, values[i], 0, 0) end)
  for _, text in ipairs(texts) do
    if text:find("\n", 1, true) then separator = "\n" end
  end
  return table.concat(texts, separator)
end

return display
