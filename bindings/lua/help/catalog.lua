-- The API reference as data: the files of help/topics, with signatures parsed and texts joined into
-- one line. The prompt's help, its tour and its completion read this catalog. docs/reference.md and
-- the definitions for editors are generated from it, so run scripts/dev/reference/write.lua after
-- changing a topic.
--
-- A topic is a list of entries. An entry is a list of signatures, or has one of the fields `class`,
-- `alias` and `constant`. Types are written as in LuaCATS, and a capitalized type names an entry.
local import = ...
local lists = import "util/lists"

-- Each topic's file, and the heading under which the tour lists its functions, if it does.
local TOPICS = {
  {"types"},
  {"mathematics"},
  {"buffers", tour = "Buffers"},
  {"iterators", tour = "Iterators"},
  {"algorithms", tour = "Algorithms"},
  {"batches", tour = "Algorithms"},
  {"timing", tour = "Measuring"},
  {"inspecting", tour = "Measuring"},
  {"sweeps", tour = "Measuring"},
  {"reports", tour = "Measuring"},
  {"cuda", tour = "Your CUDA"},
  {"devices"},
}

---An option or a field. A topic writes it as {name, type, text}.
---@class gpush.Member
---@field name string
---@field type string
---@field text string
---@field default? string
---@field required? boolean
---@field is_path? boolean The value names a file or a folder.

---@class gpush.Parameter
---@field name string
---@field type? string Nil for the table of options.
---@field optional boolean

---@class gpush.Signature
---@field text string
---@field name string "gpu.select", or "results:plot" for a method of the class Results.
---@field parameters gpush.Parameter[]
---@field returns string[]

---@class gpush.Entry
---@field kind "function"|"class"|"alias"|"constant"
---@field name string
---@field names string[] Several if the entry covers a family of functions, such as the casts.
---@field title? string The heading for a family of functions.
---@field signatures gpush.Signature[]
---@field text string
---@field page string The page of the manual that explains the entry.
---@field options gpush.Member[] Not counting the options of the class in `extends`.
---@field fields gpush.Member[]
---@field extends? string
---@field type? string The type of an alias or a constant.
---@field method? boolean The function is also a method of buffers and iterators.
---@field methods_of? string Another class, whose methods this class shares.
---@field metatable? string The `__name` of a class's values.
---@field annotations? string[] Extra lines of LuaCATS for a class.
---@field example? string Lua code, in which `-->` is followed by what that line prints.

local catalog = {
  ---@type {title: string, page: string, tour: string?, entries: gpush.Entry[]}[]
  topics = {},
  ---@type gpush.Entry[]
  entries = {},
  ---@type table<string, gpush.Entry>
  named = {},
  ---@type table<string, gpush.Entry> Classes, by the `__name` of their values' metatable.
  by_metatable = {},
}

local function one_line(text) return (text:gsub("%s+", " ")) end

local function dedented(code)
  local margin = code:match("^ *")
  return (code:sub(#margin + 1):gsub("\n" .. margin, "\n"))
end

local function read_members(rows)
  local members = {}
  for i, row in ipairs(rows or {}) do
    members[i] = {
      name = row[1], type = row[2], text = one_line(row[3]),
      default = row.default, required = row.required, is_path = row.is_path,
    }
  end
  return members
end

local function read_signature(text)
  local name, inside, rest = text:match("^([%w_.:]+)%((.-)%)(.*)$")
  local signature = {text = text, name = name, parameters = {}, returns = {}}
  for word, mark, type in inside:gmatch("([%w_.]+)(%??):? ?([^,]*)") do
    table.insert(signature.parameters,
      {name = word, optional = mark == "?", type = type ~= "" and type or nil})
  end
  for type in rest:gsub("^ %->", ""):gmatch("[^, ]+") do table.insert(signature.returns, type) end
  return signature
end

local function kind_of(written)
  for _, kind in ipairs {"class", "alias", "constant"} do
    if written[kind] then return kind end
  end
  return "function"
end

local function read_entry(written, page)
  local kind = kind_of(written)
  local entry = {
    kind = kind, names = {written[kind]}, signatures = {}, text = one_line(written.text),
    page = written.page or page, options = read_members(written.options),
    fields = read_members(written.fields), example = written.example and dedented(written.example),
  }
  for i, text in ipairs(written) do
    entry.signatures[i] = read_signature(text)
    local name = entry.signatures[i].name
    if name ~= entry.names[#entry.names] then table.insert(entry.names, name) end
  end
  entry.name = entry.names[1]
  return setmetatable(entry, {__index = written})
end

for i, listed in ipairs(TOPICS) do
  local topic, entries = import("help/topics/" .. listed[1]), {}
  for j, written in ipairs(topic) do
    entries[j] = read_entry(written, topic.page)
    table.insert(catalog.entries, entries[j])
    for _, name in ipairs(entries[j].names) do catalog.named[name] = entries[j] end
    if written.metatable then catalog.by_metatable[written.metatable] = entries[j] end
  end
  catalog.topics[i] =
    {title = topic.title, page = topic.page, tour = listed.tour, entries = entries}
end

---An entry's own members, followed by the members of the class that it extends.
---@param entry gpush.Entry
---@param which "options"|"fields"
---@return gpush.Member[]
function catalog.members(entry, which)
  local inherited = entry.extends and catalog.members(catalog.named[entry.extends], which) or {}
  return lists.join(entry[which], inherited)
end

---The last part of a name: "select" for "gpu.select" and "x:select".
---@param name string
---@return string
function catalog.short(name) return name:match("[^.:]*$") end

---The functions that values of a class have as methods.
---@param class gpush.Entry
---@return gpush.Entry[]
function catalog.methods(class)
  local receiver, methods = (class.methods_of or class.name):lower() .. ":", {}
  for _, entry in ipairs(catalog.entries) do
    local first = entry.method and entry.signatures[1].parameters[1].type
    local is_accepted = class.name == "Buffer" or class.name == "Iterator" and first ~= "Buffer"
    if first and is_accepted or entry.name:sub(1, #receiver) == receiver then
      table.insert(methods, entry)
    end
  end
  return methods
end

---The classes and aliases that an entry's signatures and members name, each once.
---@param entry gpush.Entry
---@return string[]
function catalog.types_in(entry)
  local texts, names, seen = {entry.type}, {}, {[entry.name] = true}
  for _, signature in ipairs(entry.signatures) do table.insert(texts, signature.text) end
  for _, which in ipairs {"options", "fields"} do
    for _, member in ipairs(entry[which]) do table.insert(texts, member.type) end
  end
  for name in table.concat(texts, " "):gmatch("%f[%w\"]%u%w+") do
    if not seen[name] then names[#names + 1], seen[name] = name, true end
  end
  return names
end

---The signature of a function when it is called as a method: "x:select(pred, options?)".
---@param entry gpush.Entry
---@return string
function catalog.method_form(entry)
  local words = {}
  for i, parameter in ipairs(entry.signatures[1].parameters) do
    words[i] = parameter.name .. (parameter.optional and "?" or "")
  end
  return ("%s:%s(%s)"):format(words[1], catalog.short(entry.name), table.concat(words, ", ", 2))
end

return catalog
