-- What Tab offers, given the entry up to the cursor. Runs none of the user's code.
local import = ...
local gpu = import "gpush"
local locals = import "repl/locals"
local members = import "repl/members"
local tokens = import "repl/tokens"

local completion = {}

local set = tokens.set
local TYPES = {}
for _, scalar in ipairs(import "scalars") do TYPES[scalar.name] = true end
local OPERATORS = set "sum min max"
local VALUES_BY_OPTION = {
  backend = set "auto cuda host", flush = set "read write none", impl = set "gpush cub",
  memory = set "device pinned",
}
local TAKES_OPERATOR = set "reduce inclusive_scan exclusive_scan"
local TAKES_PATH = set "compare dofile lines load loadfile open results save"
local IS_PATH = set "cccl csv file html json md"
local MAKES_INPUT = set [[buffer collect constant copy counting exclusive_scan fill inclusive_scan
  load permutation random reverse select select_flagged sequence shuffle slice sort strided take
  transform unique view wrap zip]]
local OPENS, CLOSES = set "( [ {", set ") ] }"

local function text_at(list, at) return list[at] and list[at].text end

-- The innermost bracket that is open after the token at `last`, or 0.
local function open_bracket(list, last)
  local depth = 0
  for at = last, 1, -1 do
    depth = depth + (CLOSES[list[at].text] and 1 or OPENS[list[at].text] and -1 or 0)
    if depth < 0 then return at end
  end
  return 0
end

-- The function to which the argument that begins at `at` is given.
local function callee(list, at)
  if list[at - 1] and list[at - 1].kind == "name" then return list[at - 1].text end
  local bracket = open_bracket(list, at - 1)
  return text_at(list, bracket) == "(" and text_at(list, bracket - 1) or nil
end

-- The option of which the last token is the value.
local function option_name(list)
  return text_at(list, #list - 1) == "=" and text_at(list, #list - 2)
end

local function strings_for(list)
  local option = option_name(list)
  if not list[#list].text:find("^['\"][%w(, ]*$") then return {} end
  return VALUES_BY_OPTION[option] or TAKES_OPERATOR[callee(list, #list)] and OPERATORS or TYPES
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

-- A call cannot be run, but what many of gpush's give is known.
local function fields_for(list)
  local last = #list - 1
  local value = members.at_path(list, last)
  local called = text_at(list, last) == ")" and text_at(list, open_bracket(list, last - 1) - 1)
  if MAKES_INPUT[called] then value = members.of_inputs() end
  return keys_of(members.tables(value), list[#list].text == ":" and "function" or nil)
end

local function options_for(list)
  local bracket, before, found = open_bracket(list, #list), text_at(list, #list), {}
  if text_at(list, bracket) ~= "{" or before ~= "{" and before ~= "," then return found end
  local name = callee(list, bracket)
  for _, option in ipairs(name and import("help/help").options(name) or {}) do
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
  if before == "%" and #list == 1 then return starting_with(word, set "timeit") end
  if before == "?" then return starting_with(word, keys_of {gpu}, variables_for {}) end
  local options = starting_with(word, options_for(list))
  return options[1] and options or starting_with(word, variables_for(list), tokens.KEYWORDS)
end

---@param text string
---@return boolean
function completion.wants_path(text)
  local list = tokens.of(text)
  if #list == 0 or not list[#list].open then return false end
  local option = option_name(list)
  if option then return IS_PATH[option] == true end
  return TAKES_PATH[callee(list, #list)] == true
end

---@param text string
---@return string[] words Each could take the place of the letters and digits at the text's end.
function completion.candidates(text)
  local start = #text + 1
  while start > 1 and text:find("^[A-Za-z0-9_]", start - 1) do start = start - 1 end
  local word, list, in_comment = text:sub(start), tokens.of(text:sub(1, start - 1))
  if in_comment then return {} end
  if #list > 0 and list[#list].open then return starting_with(word, strings_for(list)) end
  return names_for(word, list)
end

return completion
