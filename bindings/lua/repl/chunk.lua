-- Compiles an entry into a function. The function sees the locals of earlier entries, keeps its own
-- locals for later entries, and returns the values of its last expression. The code that is
-- inserted for this has no line breaks, so errors give the entry's own line numbers.
local import = ...
local locals = import "repl/locals"
local statements = import "repl/statements"
local syntax = import "repl/syntax"
local tokens = import "repl/tokens"

local chunk = {}

-- Wraps the last expression. A bare `return f()` would be a tail call, and would lose the line
-- number that errors and faults report.
local function pass(...) return ... end

---Replaces the bytes from `first` to `last` with `text`. An insertion has `last = first - 1`.
---@class gpush.Edit
---@field first integer
---@field last integer
---@field text string

local function insertion(at, text) return {first = at, last = at - 1, text = text} end
local function before(token, text) return insertion(token.first, text) end
local function after(token, text) return insertion(token.last + 1, text) end

-- Adds a call of locals.keep right after a declaration, so that the local survives a later error in
-- the entry. A `<close>` becomes `<const>`, since the variable outlives the entry; repl/locals.lua
-- closes it later.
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

-- The list of earlier locals to declare for an entry. It holds only the names that the entry
-- mentions, since Lua allows a function 200 locals.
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
---@return string? message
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
  local make, message = load(source, syntax.CHUNK_NAME, "t")
  if not make then return nil, message end
  local compiled = make(locals.keep, pass)
  locals.bind(compiled)
  return compiled
end

return chunk
