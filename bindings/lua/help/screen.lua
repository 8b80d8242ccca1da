-- Formats entries of the catalog as text for a terminal.
local import = ...
local catalog = import "help/catalog"
local format = import "util/format"
local wrap = import "help/wrap"

local screen = {}

local function indented(text) return "  " .. text:gsub("\n", "\n  ") end

---@param member gpush.Member
---@param width integer The width of the column of names.
---@return string
function screen.member(member, width)
  local note = member.required and ", required" or member.default and " = " .. member.default or ""
  local head = ("  %s  "):format(format.padded(member.name, width, true))
  return wrap(("(%s%s) %s"):format(member.type, note, member.text), head)
end

local function section(title, members)
  if #members == 0 then return nil end
  local lines, width = {title}, 0
  for _, member in ipairs(members) do width = math.max(width, #member.name) end
  for i, member in ipairs(members) do lines[i + 1] = screen.member(member, width) end
  return table.concat(lines, "\n")
end

-- A union of types has no spaces, so its lines break after a "|".
local function alias_heading(entry)
  local text = wrap(entry.type:gsub("|", "| "), entry.name .. " = ")
  return (text:gsub("| ", "|"))
end

local function heading(entry, name)
  if entry.kind == "alias" then return alias_heading(entry) end
  if entry.kind == "constant" then return entry.name .. ": " .. entry.type end
  if entry.kind == "class" then return entry.name end
  local lines = {}
  for _, signature in ipairs(entry.signatures) do
    if signature.name == name then table.insert(lines, wrap(signature.text, "", "    ")) end
  end
  if entry.method then table.insert(lines, catalog.method_form(entry)) end
  return table.concat(lines, "\n")
end

local function methods(entry)
  local names = {}
  for i, method in ipairs(entry.kind == "class" and catalog.methods(entry) or {}) do
    names[i] = catalog.short(method.name)
  end
  table.sort(names)
  return #names > 0 and "Methods:\n" .. wrap(table.concat(names, " "), "  ") or nil
end

local function references(entry)
  local words = {}
  for i, name in ipairs(catalog.types_in(entry)) do words[i] = "?" .. name end
  table.insert(words, "docs/" .. entry.page)
  return wrap(table.concat(words, ", "), "See also: ")
end

---@param name string One of an entry's names.
---@return string
function screen.entry(name)
  local entry = catalog.named[name]
  local parts = {heading(entry, name), wrap(entry.text, "  ")}
  parts[#parts + 1] = section("Options:", catalog.members(entry, "options"))
  parts[#parts + 1] = section("Fields:", catalog.members(entry, "fields"))
  parts[#parts + 1] = methods(entry)
  parts[#parts + 1] = entry.example and "Example:\n" .. indented(entry.example)
  parts[#parts + 1] = references(entry)
  return table.concat(parts, "\n\n")
end

---Every function's name, by topic.
---@return string
function screen.index()
  local lines = {}
  for i, topic in ipairs(catalog.topics) do
    local names = {}
    for _, entry in ipairs(topic.entries) do
      for _, name in ipairs(entry.names) do
        if name:find("[.:]") then names[#names + 1] = name:gsub("^gpu%.", "") end
      end
    end
    lines[i] = wrap(table.concat(names, " "), ("%-20s"):format(topic.title))
  end
  return table.concat(lines, "\n")
end

return screen
