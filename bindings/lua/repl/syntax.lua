-- Parses an entry's Lua, which may be statements, statements that end in an expression, unfinished,
-- or wrong.
local import = ...
local lists = import "util/lists"
local statements = import "repl/statements"
local tokens = import "repl/tokens"

local syntax = {CHUNK_NAME = "=stdin"}

---@class gpush.Parse
---@field text string
---@field tokens gpush.Token[]
---@field statements gpush.Token[][]
---@field expression? gpush.Token[] The last statement, if it is an expression.

local function syntax_error(text)
  local _, message = load(text, syntax.CHUNK_NAME, "t")
  return message
end

-- The only sign that Lua gives of unfinished input is the end of its message.
local function ends_early(message)
  return message ~= nil and message:find("<eof>$") ~= nil
end

-- The index of the last statement that follows a ";" or a line break, or 1. Only such a statement
-- may start the final expression; otherwise the mistake `n = 1 000` would be accepted.
local function last_separated(text, list)
  for i = #list, 2, -1 do
    local before = list[i - 1]
    if text:sub(before[#before].last + 1, list[i][1].first - 1):find("[;\n]") then return i end
  end
  return 1
end

-- Whether an error from compiling the last statement with `return` says only that the statement is
-- not an expression.
local function is_not_an_expression(message)
  return message:find("<eof>'? expected") or message:find("near 'return'$")
end

local function joined(list, first)
  local all = {}
  for i = first, #list do lists.append(all, list[i]) end
  return all
end

-- A hint for C's operators !=, && and ||, since Lua's own message may point at another token.
local function operator_hint(list)
  for i, token in ipairs(list) do
    local is_doubled = token.text:find("^[&|]$") and i > 1 and list[i - 1].text == token.text
    if token.text == "!" or is_doubled then return "; Lua writes ~=, and, or, not" end
  end
  return ""
end

---@param text string
---@return gpush.Parse? parse
---@return string? message
function syntax.parse(text)
  local list = tokens.of(text)
  local parse = {text = text, tokens = list, statements = statements.of(list)}
  local last = last_separated(text, parse.statements)
  local tail, as_expression = parse.statements[last], nil
  if tail and statements.may_be_expression(tail) then
    local first = tail[1].first
    as_expression = syntax_error(text:sub(1, first - 1) .. " return " .. text:sub(first))
    parse.expression = not as_expression and joined(parse.statements, last) or nil
  end
  local message = not parse.expression and syntax_error(text)
  if not message then return parse end
  if ends_early(message) then return nil, message end
  if as_expression and not is_not_an_expression(as_expression) then message = as_expression end
  return nil, message .. operator_hint(list)
end

---@param text string
---@return boolean
function syntax.is_unfinished(text)
  -- The line break makes an unclosed quote an error, and not a reason to wait for another line.
  text = text .. "\n"
  -- `load` is far faster than syntax.parse, and often enough.
  local message = syntax_error(text)
  if not message then return false end
  if ends_early(message) and message:find("to close") then return true end
  return ends_early(select(2, syntax.parse(text)))
end

return syntax
