-- Splits an entry, which is what was typed or pasted at one prompt, into parts. Most entries are
-- one piece of Lua, but a paste may also hold commands such as %timeit, or be a transcript with its
-- prompts and output.
local import = ...
local syntax = import "repl/syntax"

local entry = {PROMPT = "gpush> ", NEXT_PROMPT = "  ...> "}

---@class gpush.Part
---@field kind "lua"|"help"|"magic"
---@field name? string The command after a %, or the subject before or after a ?.
---@field text string Lua, after enough empty lines to keep the entry's line numbers.

local PROMPTED, CONTINUED = "^%s*gpush> ?(.*)", "^%s*%.%.%.> ?(.*)"

-- The part for a line that is a command or asks for help; nil for Lua. A line such as `% n` may
-- continue the expression above it, so unless the line starts a part, only %timeit is a command.
local function command_in(line, is_first)
  local topic = line:match("^%s*%?+%s*(.-)%s*$") or line:match("^%s*([%w_.:]+)%?+%s*$")
  if topic then return {kind = "help", name = topic, text = ""} end
  local name, rest = line:match("^%s*%%+([%w_]*)(.*)")
  local is_command = name == "timeit" or name and is_first
  return is_command and {kind = "magic", name = name, text = rest} or nil
end

local function lines_of(text)
  text = text:gsub("^\239\187\191", ""):gsub("\r\n?", "\n"):gsub("^#![^\n]*", "")
  return (text .. "\n"):gmatch("(.-)\n")
end

local function is_finished(part)
  if part then part.text = table.concat(part.lines, "\n") end
  return not part or not syntax.is_unfinished(part.text)
end

local function add_part(parts, line, lines_before)
  local part = command_in(line, true) or {kind = "lua", text = line}
  part.lines = {("\n"):rep(lines_before) .. part.text}
  parts[#parts + 1] = part
end

-- In a transcript, a line with no prompt is output, unless the Lua before it is unfinished.
local function add_to_transcript(parts, line)
  local part, prompted = parts[#parts], line:match(PROMPTED)
  if prompted then
    add_part(parts, prompted, 0)
  elseif not is_finished(part) then
    table.insert(part.lines, line:match(CONTINUED) or line)
  end
end

local function add_to_block(parts, line, lines_before)
  local part = parts[#parts]
  if (not part or part.kind ~= "lua" or command_in(line)) and is_finished(part) then
    add_part(parts, line, lines_before)
  else
    table.insert(part.lines, line)
  end
end

---@param text string
---@return gpush.Part[] parts At least one.
function entry.parts(text)
  local parts, count = {}, 0
  local add = text:find(PROMPTED) and add_to_transcript or add_to_block
  for line in lines_of(text) do
    add(parts, line, count)
    count = count + 1
  end
  for _, part in ipairs(parts) do part.text = table.concat(part.lines, "\n") end
  return parts
end

---@param text string
---@return boolean
function entry.is_unfinished(text)
  local parts = entry.parts(text)
  return syntax.is_unfinished(parts[#parts].text)
end

return entry
