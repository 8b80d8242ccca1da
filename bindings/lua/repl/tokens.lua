-- Splits Lua text into tokens. It accepts any text, finished or not; Lua itself finds the errors.
local tokens = {}

---@class gpush.Token
---@field kind "name"|"keyword"|"number"|"string"|"label"|"symbol"|"comment"
---@field text string
---@field first integer The positions of its first and last bytes.
---@field last integer
---@field open? boolean The text ends within this string or comment.

---@param words string Separated by spaces.
---@return table<string, boolean>
function tokens.set(words)
  local set = {}
  for word in words:gmatch("%S+") do set[word] = true end
  return set
end

tokens.KEYWORDS = tokens.set [[and break do else elseif end false for function goto if in local nil
  not or repeat return then true until while]]

-- Spelt out, since %a and %w depend on the locale.
local NAME = "[A-Za-z_][A-Za-z0-9_]*"
local WORD, LABEL = "^" .. NAME, "^::%s*" .. NAME .. "%s*::"
local SYMBOLS = {"^%.%.?%.?", "^[=~<>]=", "^."}

---@param text any
---@return boolean
function tokens.is_name(text)
  return type(text) == "string" and text:find("^" .. NAME .. "$") ~= nil
    and not tokens.KEYWORDS[text]
end

-- Each scanner returns the position of a token's last byte, and whether the token is unclosed.
local function long_bracket(text, at)
  local level = text:match("^%[(=*)%[", at)
  if not level then return nil end
  local _, last = text:find("]" .. level .. "]", at + #level + 2, true)
  return last or #text, not last
end

local function comment(text, at)
  local last, open = long_bracket(text, at + 2)
  if last then return last, open end
  last = text:find("\n", at, true)
  return last or #text, not last
end

local function quoted(text, at)
  local stops = "[\\" .. text:sub(at, at) .. "]"
  local last = text:find(stops, at + 1)
  while last and text:sub(last, last) == "\\" do last = text:find(stops, last + 2) end
  return last or #text, not last
end

local function scan(text, at)
  local word = text:match(WORD, at)
  if word then return tokens.KEYWORDS[word] and "keyword" or "name", at + #word - 1 end
  if text:find("^%-%-", at) then return "comment", comment(text, at) end
  if text:find("^['\"]", at) then return "string", quoted(text, at) end
  if text:find("^%[=*%[", at) then return "string", long_bracket(text, at) end
  -- An exponent's sign is read as an operator. That does not change where a statement ends.
  local number = text:match("^%.?[0-9][0-9A-Za-z.]*", at)
  if number then return "number", at + #number - 1 end
  local label = text:match(LABEL, at)
  if label then return "label", at + #label - 1 end
  for _, pattern in ipairs(SYMBOLS) do
    local _, last = text:find(pattern, at)
    if last then return "symbol", last end
  end
end

---@param text string
---@return gpush.Token[] tokens Without the comments.
---@return string? open_comment The comment within which the text ends.
function tokens.of(text)
  local list, open_comment = {}, nil
  local first = text:find("%S")
  while first do
    local kind, last, open = scan(text, first)
    if kind == "comment" then
      open_comment = open and text:sub(first) or nil
    else
      list[#list + 1] =
        {kind = kind, text = text:sub(first, last), first = first, last = last, open = open}
    end
    first = text:find("%S", last + 1)
  end
  return list, open_comment
end

---The names that are not fields.
---@param list gpush.Token[]
---@return table<string, boolean>
function tokens.variables(list)
  local names = {}
  for i, token in ipairs(list) do
    local before = i > 1 and list[i - 1].text
    if token.kind == "name" and before ~= "." and before ~= ":" then names[token.text] = true end
  end
  return names
end

return tokens
