-- Answers `help(value)` and `?name` at the prompt, from the entries of help/catalog.lua.
local import = ...
local catalog = import "help/catalog"
local functions = import "help/functions"
local gpu = import "gpush"
local internals = import "internals"
local lists = import "util/lists"
local screen = import "help/screen"
local tour = import "help/tour"
local wrap = import "help/wrap"

local help = {}

---@return string
function help.tour() return tour end

---The names that have an entry: "select", "results:plot", "Buffer".
---@return string[]
function help.names()
  local names = {}
  for name in pairs(catalog.named) do names[#names + 1] = name:gsub("^gpu%.", "") end
  table.sort(names)
  return names
end

-- The variable before a colon can have any name, so "r:save" finds both methods called save.
local function entries_called(name)
  if catalog.named[name] then return {name} end
  local found, short, is_method = {}, catalog.short(name), name:find(":")
  for _, known in ipairs(lists.sorted_keys(catalog.named)) do
    local can_be_method = catalog.named[known].method or known:find(":")
    if catalog.short(known) == short and (can_be_method or not is_method) then
      table.insert(found, known)
    end
  end
  return found
end

---@param name string The name of a function or a method.
---@return string[]? options The names of its options, sorted; nil if it has none.
function help.options(name)
  local set = {}
  for _, found in ipairs(entries_called(name)) do
    for _, option in ipairs(catalog.members(catalog.named[found], "options")) do
      set[option.name] = true
    end
  end
  return next(set) and lists.sorted_keys(set) or nil
end

local function about_entries(names)
  local texts = lists.map(names, screen.entry)
  return #texts > 0 and table.concat(texts, "\n\n" .. ("-"):rep(40) .. "\n\n") or nil
end

local function each_member(visit)
  for _, entry in ipairs(catalog.entries) do
    for _, option in ipairs(entry.options) do visit(option, "An option of ", entry) end
    for _, field in ipairs(entry.fields) do visit(field, "A field of ", entry) end
  end
end

-- The help on an option or a field. Entries that describe it in the same words share a paragraph.
local function about_member(name)
  local groups, with_text = {}, {}
  each_member(function(member, role, entry)
    if member.name ~= name then return end
    local text = screen.member(member, #name)
    if not with_text[text] then
      with_text[text] = {role = role, text = text}
      table.insert(groups, with_text[text])
    end
    table.insert(with_text[text], entry.name)
  end)
  for i, group in ipairs(groups) do
    groups[i] = wrap(group.role .. table.concat(group, ", ") .. ":") .. "\n" .. group.text
  end
  return #groups > 0 and table.concat(groups, "\n\n") or nil
end

local function about_unknown(name)
  local known = lists.map(help.names(), catalog.short)
  each_member(function(member) table.insert(known, member.name) end)
  local advice = internals.suggestion("topic", catalog.short(name), known)
  return ("There is no help on '%s'%s%s ?gpu lists every function.")
    :format(name, advice, advice:find("%?$") and "" or ".")
end

-- Looks up a path such as "table.sort" with rawget, so that none of the user's code runs.
local function global_at(path)
  local value = path:find("^[%a_]") and _G or nil
  for key in path:gmatch("[^.:]+") do
    if type(value) ~= "table" then return nil end
    value = rawget(value, key)
  end
  return value
end

local function about_value(value)
  if rawequal(value, gpu) then return screen.index() end
  if type(value) == "function" then
    local name = functions.public_name(value)
    return name and screen.entry(name) or functions.describe(value)
  end
  local class = catalog.by_metatable[rawget(debug.getmetatable(value) or {}, "__name")]
  if class then return screen.entry(class.name) end
  return ("That is %s, a plain Lua value."):format(internals.describe(value))
end

local function about_name(name)
  if name == "" or name == "help" then return tour end
  if name == "gpu" or name == "gpush" then return screen.index() end
  -- "table.sort" is not gpu.sort, though a bare "select" is gpu.select.
  local value = global_at(name)
  if type(value) == "function" and name:find("[.:]") then return about_value(value) end
  return about_entries(entries_called(name)) or value ~= nil and about_value(value) or
    about_member(catalog.short(name)) or about_unknown(name)
end

---@param subject any A string is taken as a name.
---@return string
function help.about(subject)
  if type(subject) ~= "string" then return about_value(subject) end
  return about_name(subject:match("^[%s?]*([^%s(){}?]*)"))
end

return help
