-- Decides what a text is: statements, perhaps with an expression at the end, or not finished yet.
local import = ...
local lists = import "util/lists"
local statements = import "repl/statements"
local tokens = import "repl/tokens"

local syntax = {CHUNK_NAME = "=stdin"}

---@class gpush.Parse
---@field text string
---@field tokens gpush.Token[]
---@field statements gpush.Token[][]
---@field expression? gpush.Token[] The last statement, if it has values to show.

local function complaint_about(text)
  local _, complaint = load(text, syntax.CHUNK_NAME, "t")
  return complaint
end

-- Lua tells of input that stops short only by the way its message ends.
local function stops_short(complaint)
  return complaint ~= nil and complaint:find("<eof>$") ~= nil
end

-- An expression must stand apart, or the slip in `n = 1 000` would pass for one.
local function last_apart(text, list)
  for i = #list, 2, -1 do
    local before = list[i - 1]
    if text:sub(before[#before].last + 1, list[i][1].first - 1):find("[;\n]") then return i end
  end
  return 1
end

-- These say only that the end of the text is no expression.
local function is_beside_the_point(complaint)
  return complaint:find("<eof>'? expected") or complaint:find("near 'return'$")
end

local function joined(list, first)
  local all = {}
  for i = first, #list do lists.append(all, list[i]) end
  return all
end

-- Lua's own complaint about !=, && or || may point at quite another token.
local function advice_on(list)
  for i, token in ipairs(list) do
    local is_doubled = token.text:find("^[&|]$") and i > 1 and list[i - 1].text == token.text
    if token.text == "!" or is_doubled then return "; Lua writes ~=, and, or, not" end
  end
  return ""
end

---@param text string
---@return gpush.Parse? parse
---@return string? complaint
function syntax.parse(text)
  local list = tokens.of(text)
  local parse = {text = text, tokens = list, statements = statements.of(list)}
  local last = last_apart(text, parse.statements)
  local tail, as_expression = parse.statements[last], nil
  if tail and statements.may_be_expression(tail) then
    local first = tail[1].first
    as_expression = complaint_about(text:sub(1, first - 1) .. " return " .. text:sub(first))
    parse.expression = not as_expression and joined(parse.statements, last) or nil
  end
  local complaint = not parse.expression and complaint_about(text)
  if not complaint then return parse end
  if stops_short(complaint) then return nil, complaint end
  if as_expression and not is_beside_the_point(as_expression) then complaint = as_expression end
  return nil, complaint .. advice_on(list)
end

---@param text string
---@return boolean
function syntax.is_unfinished(text)
  -- With its line end, a quote that was left open is an error and not a reason to wait.
  text = text .. "\n"
  -- This runs for each line of a long block, and Lua's own verdict is by far the faster.
  local complaint = complaint_about(text)
  if not complaint then return false end
  if stops_short(complaint) and complaint:find("to close") then return true end
  return stops_short(select(2, syntax.parse(text)))
end

return syntax
