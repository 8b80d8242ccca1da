-- Finds what Tab offers, given the entry up to the cursor. It runs none of the user's code. All
-- that it knows of gpush's functions comes from their entries in the help.
local import = ...
local catalog = import "help/catalog"
local gpu = import "gpush"
local help = import "help/help"
local locals = import "repl/locals"
local members = import "repl/members"
local tokens = import "repl/tokens"

local completion = {}

local set = tokens.set

-- The strings that an option, or a function's arguments, may be: a set for each name.
local strings_by_option, strings_by_function = {}, {}
-- The options and functions that take a path. The help has no entry for `file`, the field of a CUDA
-- source, or for Lua's own functions.
local path_options, path_functions = set "file", set "dofile lines loadfile open"
-- The functions whose first result is a buffer or an iterator.
local returns_input = {}

local INPUT_TYPES = set "Buffer Iterator Output Buffer|Iterator"

-- Adds to `sets[name]` the string literals in a type of the help, or in the alias that it names.
local function add_literals(sets, name, type)
  for word in (catalog.named[type] and catalog.named[type].type or type):gmatch('"(.-)"') do
    sets[name] = sets[name] or {}
    sets[name][word] = true
  end
end

for _, entry in ipairs(catalog.entries) do
  for _, option in ipairs(entry.options) do
    add_literals(strings_by_option, option.name, option.type)
    if option.is_path then path_options[option.name] = true end
  end
  for _, signature in ipairs(entry.signatures) do
    local name = catalog.short(signature.name)
    if INPUT_TYPES[signature.returns[1]] then returns_input[name] = true end
    for _, parameter in ipairs(signature.parameters) do
      add_literals(strings_by_function, name, parameter.type or "")
      if parameter.name == "path" or parameter.type == "Run" then path_functions[name] = true end
    end
  end
end

local OPENS, CLOSES = set "( [ {", set ") ] }"

local function text_at(list, at) return list[at] and list[at].text end

-- The position of the innermost bracket that is still open after the token at `last`, or 0.
local function open_bracket(list, last)
  local depth = 0
  for at = last, 1, -1 do
    depth = depth + (CLOSES[list[at].text] and 1 or OPENS[list[at].text] and -1 or 0)
    if depth < 0 then return at end
  end
  return 0
end

-- The name of the function that is being called with the argument that begins at `at`.
local function callee(list, at)
  if list[at - 1] and list[at - 1].kind == "name" then return list[at - 1].text end
  local bracket = open_bracket(list, at - 1)
  return text_at(list, bracket) == "(" and text_at(list, bracket - 1) or nil
end

-- If the tokens end in `name = value`, the name.
local function option_name(list)
  return text_at(list, #list - 1) == "=" and text_at(list, #list - 2)
end

local function strings_for(list)
  local option = option_name(list)
  if not list[#list].text:find("^['\"][%w(, ]*$") then return {} end
  -- Any other string may be a type's name, as in a sweep's axis.
  return strings_by_option[option] or strings_by_function[callee(list, #list)]
    or strings_by_function.sizeof
end

local function keys_of(tables, wanted)
  local found = {}
  for _, fields in ipairs(tables) do
    for key, value in next, fields do
      if tokens.is_name(key) and (not wanted or type(value) == wanted) then found[key] = true end
    end
  end
  return found
end

-- What may follow a "." or ":". Completion must not run a call, so after a ")" it relies on the
-- help to say whether the call returns a buffer or an iterator.
local function fields_for(list)
  local last = #list - 1
  local value = members.at_path(list, last)
  local called = text_at(list, last) == ")" and text_at(list, open_bracket(list, last - 1) - 1)
  if returns_input[called] then value = members.input_methods() end
  return keys_of(members.tables(value), list[#list].text == ":" and "function" or nil)
end

local function options_for(list)
  local bracket, before, found = open_bracket(list, #list), text_at(list, #list), {}
  if text_at(list, bracket) ~= "{" or before ~= "{" and before ~= "," then return found end
  local name = callee(list, bracket)
  for _, option in ipairs(name and help.options(name) or {}) do
    found[option .. " = "] = true
  end
  return found
end

local function variables_for(list)
  return keys_of({locals.all(), tokens.variables(list), table.unpack(members.tables(_G))})
end

local function starting_with(word, ...)
  local found, seen = {}, {}
  for _, names in ipairs {...} do
    for name in pairs(names) do
      if name:sub(1, #word) == word and not seen[name] then
        found[#found + 1], seen[name] = name, true
      end
    end
  end
  return found
end

local function names_for(word, list)
  local before = text_at(list, #list)
  if before == "." or before == ":" then return starting_with(word, fields_for(list)) end
  if before == "%" and #list == 1 then return starting_with(word, set "timeit inspect") end
  if before == "?" then return starting_with(word, keys_of {gpu}, variables_for {}) end
  local options = starting_with(word, options_for(list))
  return options[1] and options or starting_with(word, variables_for(list), tokens.KEYWORDS)
end

---Whether the text ends inside a string that is a path, which Readline then completes.
---@param text string
---@return boolean
function completion.wants_path(text)
  local list = tokens.of(text)
  if #list == 0 or not list[#list].open then return false end
  local option = option_name(list)
  if option then return path_options[option] == true end
  return path_functions[callee(list, #list)] == true
end

---@param text string
---@return string[] words The possible replacements for the unfinished word at the text's end.
function completion.candidates(text)
  local start = #text + 1
  while start > 1 and text:find("^[A-Za-z0-9_]", start - 1) do start = start - 1 end
  local word, list, in_comment = text:sub(start), tokens.of(text:sub(1, start - 1))
  if in_comment then return {} end
  if #list > 0 and list[#list].open then return starting_with(word, strings_for(list)) end
  return names_for(word, list)
end

return completion
