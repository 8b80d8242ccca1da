-- Splits Lua tokens into top-level statements. A bare expression counts as a statement. Where a
-- boundary is uncertain, two statements are kept as one, which is always safe.
local import = ...
local tokens = import "repl/tokens"

local statements = {}

---@class gpush.Declaration
---@field name string
---@field attribute? gpush.Token The word const or close.

local set = tokens.set
local OPENS, CLOSES = set "( [ { do for function if repeat while", set ") ] } end until"
local LOOPS = set "for while"
local BEGINS_STATEMENT = set "break do for goto if local repeat return while"
local BEGINS_OPERAND = set "# ... false function nil not true"
local ENDS_OPERAND = set ") ] }"
-- After one of these tokens, a bracket or a string does not make a call.
local ENDS_UNCALLABLE = set "... end false nil true"
local CALLS = set "( {"

local function follows_operand(previous, token)
  local uncallable = previous.kind == "number" or ENDS_UNCALLABLE[previous.text]
  if token.kind == "string" or CALLS[token.text] then return uncallable end
  local ended = uncallable or ENDS_OPERAND[previous.text] or previous.kind == "name"
    or previous.kind == "string"
  return ended and (token.kind == "name" or token.kind == "number" or BEGINS_OPERAND[token.text])
end

local function begins_statement(previous, token)
  if BEGINS_STATEMENT[token.text] or token.kind == "label" then return true end
  return previous.kind == "label" or follows_operand(previous, token)
end

---Updates the stack of open brackets and blocks. A loop's `do` opens no new block, since its `for`
---or `while` has opened one.
---@param open string[]
---@param word string A token's text.
function statements.track_nesting(open, word)
  if word == "do" and LOOPS[open[#open]] then
    open[#open] = word
  elseif OPENS[word] then
    open[#open + 1] = word
  elseif CLOSES[word] then
    open[#open] = nil
  end
end

---@param list gpush.Token[]
---@return gpush.Token[][] statements Without the semicolons between them.
function statements.of(list)
  local found, open, ended = {}, {}, true
  for i, token in ipairs(list) do
    if #open == 0 and token.text == ";" then
      ended = true
    elseif #open == 0 and (ended or begins_statement(list[i - 1], token)) then
      found[#found + 1], ended = {token}, false
    else
      table.insert(found[#found], token)
    end
    statements.track_nesting(open, token.text)
  end
  return found
end

---@param statement gpush.Token[]
---@return boolean
function statements.may_be_expression(statement)
  local head, second = statement[1], statement[2]
  if head.text == "function" then return second ~= nil and second.text == "(" end
  return head.kind ~= "label" and not BEGINS_STATEMENT[head.text]
end

---The locals that a statement declares.
---@param statement gpush.Token[] Must be valid Lua.
---@return gpush.Declaration[]
function statements.locals(statement)
  if statement[1].text ~= "local" then return {} end
  if statement[2].text == "function" then return {{name = statement[3].text}} end
  local declared, at = {}, 2
  local function next_is(text) return statement[at + 1] and statement[at + 1].text == text end
  while true do
    local declaration = {name = statement[at].text}
    declared[#declared + 1] = declaration
    if next_is("<") then declaration.attribute, at = statement[at + 2], at + 3 end
    if not next_is(",") then return declared end
    at = at + 2
  end
end

return statements
