-- Compiles an entry into a function that sees the locals of earlier entries, hands on its own, and
-- returns the values of its last expression. Nothing that is added moves a line.
local import = ...
local locals = import "repl/locals"
local statements = import "repl/statements"
local syntax = import "repl/syntax"
local tokens = import "repl/tokens"

local chunk = {}

-- `return f()` would be a tail call, which drops the line that errors and faults are blamed on.
local function pass(...) return ... end

---@class gpush.Edit
---@field first integer The text takes the place of the bytes from here
---@field last integer to here, which may be none.
---@field text string

local function insertion(at, text) return {first = at, last = at - 1, text = text} end
local function before(token, text) return insertion(token.first, text) end
local function after(token, text) return insertion(token.last + 1, text) end

-- Each local is kept at once, so that it outlasts an error further down. The end of an entry is not
-- the end of its scope, so closing is left to `locals`.
local function keep_locals(statement, edits)
  local calls = {}
  for i, declared in ipairs(statements.locals(statement)) do
    local attribute = declared.attribute
    if attribute then
      edits[#edits + 1] = {first = attribute.first, last = attribute.last, text = "const"}
    end
    calls[i] = ("; gpush_keep_(%q, function() return %s end, %q);")
      :format(declared.name, declared.name, attribute and attribute.text)
  end
  if calls[1] then edits[#edits + 1] = after(statement[#statement], table.concat(calls)) end
end

local function edited(text, edits)
  local parts, from = {}, 1
  for i, edit in ipairs(edits) do
    parts[i] = text:sub(from, edit.first - 1) .. edit.text
    from = edit.last + 1
  end
  return table.concat(parts) .. text:sub(from)
end

-- Only those that the text mentions, since Lua allows a function 200 locals.
local function declarations(list)
  local mentioned, names = tokens.variables(list), {"gpush_keep_", "gpush_pass_"}
  mentioned._ENV = true
  for name in pairs(mentioned) do
    local variable = locals.all()[name]
    if variable then names[#names + 1] = variable.constant and name .. " <const>" or name end
  end
  return table.concat(names, ", ")
end

---@param parse gpush.Parse
---@param keeps_locals boolean
---@return function? compiled
---@return string? complaint
function chunk.compile(parse, keeps_locals)
  local edits, expression = {}, parse.expression
  for _, statement in ipairs(keeps_locals and parse.statements or {}) do
    keep_locals(statement, edits)
  end
  if expression then
    edits[#edits + 1] = before(expression[1], " return gpush_pass_(")
    edits[#edits + 1] = after(expression[#expression], ")")
  end
  local source = ("local %s = ... return function(...) "):format(declarations(parse.tokens))
    .. edited(parse.text, edits) .. "\nend"
  local make, complaint = load(source, syntax.CHUNK_NAME, "t")
  if not make then return nil, complaint end
  local compiled = make(locals.keep, pass)
  locals.bind(compiled)
  return compiled
end

return chunk
