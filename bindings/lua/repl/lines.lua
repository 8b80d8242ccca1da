-- Collects lines of Lua, and tells whether they are unfinished. Parsing all of them after each line
-- would take quadratic time. So each line is scanned once, for open brackets, blocks and strings.
-- A long text is parsed only when none is open, or when it has doubled, which finds an error that
-- leaves one open for good.
local import = ...
local statements = import "repl/statements"
local syntax = import "repl/syntax"
local tokens = import "repl/tokens"

local lines = {}

---@class gpush.Lines
---@field [integer] string
---@field parsed integer How many lines there were at the last parse.
---@field was_unfinished? boolean The answer of that parse.
---@field scanned integer How many lines the next three fields describe.
---@field open string[] The open brackets and blocks.
---@field opener string The start of the string or comment that the last line leaves open, or "".
---@field needs_more? boolean No statement can end with the last token.

-- Up to this length, every line is parsed, so that a typing mistake is reported at once.
local ALWAYS_PARSED = 40

local CAN_END = tokens.set ") ] } ; > ... break end false nil return true"

local function opener_of(text)
  local long = text:match("^%-?%-?%[=*%[")
  return long or (text:find("\\\n$") or text:find("\\z%s*$")) and text:match("^['\"]") or ""
end

local function scan(source, line)
  local list, open_comment = tokens.of(source.opener .. line .. "\n")
  for _, token in ipairs(list) do statements.track_nesting(source.open, token.text) end
  local last = list[#list]
  source.opener = opener_of(open_comment or last and last.open and last.text or "")
  if not last then return end
  source.needs_more = (last.kind == "symbol" or last.kind == "keyword") and not CAN_END[last.text]
end

local function is_open(source)
  for i = source.scanned + 1, #source do scan(source, source[i]) end
  source.scanned = #source
  return #source.open > 0 or source.opener ~= "" or source.needs_more
end

---@param first string
---@return gpush.Lines
function lines.new(first) return {first, parsed = 0, scanned = 0, open = {}, opener = ""} end

---@param source gpush.Lines
---@param line string
function lines.add(source, line) source[#source + 1] = line end

---@param source gpush.Lines
---@return string
function lines.text(source) return table.concat(source, "\n") end

---@param source gpush.Lines
---@return boolean?
function lines.is_unfinished(source)
  if source.parsed == #source then return source.was_unfinished end
  if #source > ALWAYS_PARSED and #source < 2 * source.parsed and is_open(source) then
    return true
  end
  source.parsed, source.was_unfinished = #source, syntax.is_unfinished(lines.text(source))
  return source.was_unfinished
end

return lines
