-- Splits an entry, which is what was typed or pasted at one prompt, into parts. Most entries are
-- one piece of Lua, but a paste may also hold commands such as %timeit, or be a transcript with its
-- prompts and output.
local import = ...
local lines = import "repl/lines"

local entry = {PROMPT = "gpush> ", NEXT_PROMPT = "  ...> "}

---@class gpush.Part
---@field kind "lua"|"help"|"command"
---@field name? string The command after a %, or the subject before or after a ?.
---@field text string Lua, after enough empty lines to keep the entry's line numbers.
---@field lines gpush.Lines The same text, while the entry is being read.

---An entry that is being read.
---@class gpush.Reading
---@field parts gpush.Part[]
---@field line_count integer
---@field is_transcript boolean

local PROMPTED, CONTINUED = "^%s*gpush> ?(.*)", "^%s*%.%.%.> ?(.*)"

-- The part for a line that is a command or asks for help; nil for Lua. A line such as `% n` may
-- continue the expression above it, so unless the line starts a part, only a known name counts.
local function command_in(line, is_first)
  local topic = line:match("^%s*%?+%s*(.-)%s*$") or line:match("^%s*([%w_.:]+)%?+%s*$")
  if topic then return {kind = "help", name = topic, text = ""} end
  local name, rest = line:match("^%s*%%+([%w_]*)(.*)")
  local is_command = name == "timeit" or name == "inspect" or name and is_first
  return is_command and {kind = "command", name = name, text = rest} or nil
end

local function is_finished(part) return not part or not lines.is_unfinished(part.lines) end

local function add_part(parts, line, lines_before)
  local part = command_in(line, true) or {kind = "lua", text = line}
  part.lines = lines.new(("\n"):rep(lines_before) .. part.text)
  parts[#parts + 1] = part
end

-- In a transcript, a line with no prompt is output, unless the Lua before it is unfinished.
local function add_to_transcript(parts, line)
  local part, prompted = parts[#parts], line:match(PROMPTED)
  if prompted then
    add_part(parts, prompted, 0)
  elseif not is_finished(part) then
    lines.add(part.lines, line:match(CONTINUED) or line)
  end
end

local function add_to_block(parts, line, lines_before)
  local part = parts[#parts]
  if (not part or part.kind ~= "lua" or command_in(line)) and is_finished(part) then
    add_part(parts, line, lines_before)
  else
    lines.add(part.lines, line)
  end
end

---Adds one or more lines to an entry.
---@param reading? gpush.Reading Nil to start an entry.
---@param text string
---@return gpush.Reading
function entry.read(reading, text)
  text = (text .. "\n"):gsub("\r\n?", "\n")
  if not reading then
    text = text:gsub("^\239\187\191", ""):gsub("^#![^\n]*", "")
    reading = {parts = {}, line_count = 0, is_transcript = text:find(PROMPTED) ~= nil}
  end
  local add = reading.is_transcript and add_to_transcript or add_to_block
  for line in text:gmatch("(.-)\n") do
    add(reading.parts, line, reading.line_count)
    reading.line_count = reading.line_count + 1
  end
  return reading
end

---@param reading gpush.Reading
---@return boolean
function entry.is_unfinished(reading) return not is_finished(reading.parts[#reading.parts]) end

---@param reading gpush.Reading
---@return gpush.Part[] parts At least one.
function entry.parts(reading)
  for _, part in ipairs(reading.parts) do part.text = lines.text(part.lines) end
  return reading.parts
end

return entry
