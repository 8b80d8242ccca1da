-- Renders the catalog as docs/reference.md.
local import = ...
local catalog = import "help/catalog"
local wrap = import "help/wrap"

local INTRODUCTION = [[
<!-- Written by scripts/dev/reference/write.lua from bindings/lua/help/topics. Edit those. -->
# Reference

The shell sets the global `gpu`; elsewhere, `local gpu = require "gpush"`. At the prompt, `?select`
shows an entry of this page.

- Positions count from 0. Lua lists that go in or come out start at 1.
- A `?` marks what may be left out, or be `nil`. Options come last, in a table, also when optional
  arguments before them are left out.
- An unknown option, type or axis is an error. It suggests a near spelling, or
  [gpush's equivalent](from-cub.md) of a name from CUB, Thrust, NumPy or NVBench.
- In the examples, `-->` is followed by what the line prints.]]

local function title_of(entry) return entry.title or entry.name end

local function anchor(title) return "#" .. title:lower():gsub("[^%w_ ]", ""):gsub(" ", "-") end

local function link(name, text)
  return ("[%s](%s)"):format(text or name, anchor(title_of(catalog.named[name])))
end

local function row(...)
  local cells = {...}
  for i, cell in ipairs(cells) do cells[i] = cell:gsub("|", "\\|") end
  return "| " .. table.concat(cells, " | ") .. " |"
end

local function type_cell(type)
  local name = type:match("^%u%w+")
  return name and link(name, "`" .. type .. "`") or "`" .. type .. "`"
end

local function members(kind, list)
  if #list == 0 then return nil end
  local rows = {row(kind, "type", "meaning"), "|---|---|---|"}
  for _, member in ipairs(list) do
    local default = member.default and (" By default `%s`."):format(member.default) or ""
    local text = (member.required and "Required. " or "") .. member.text .. default
    table.insert(rows, row("`" .. member.name .. "`", type_cell(member.type), text))
  end
  return table.concat(rows, "\n")
end

local function declaration(entry)
  local lines = {entry.type and entry.name .. (entry.alias and " = " or ": ") .. entry.type}
  for i, signature in ipairs(entry.signatures) do lines[i] = signature.text end
  if entry.method then table.insert(lines, catalog.method_form(entry)) end
  return #lines > 0 and "```text\n" .. table.concat(lines, "\n") .. "\n```" or nil
end

-- Links to the types that an entry names. A class gets no such links, since its table has them.
local function references(entry)
  local links = {entry.extends and link(entry.extends)}
  for _, name in ipairs(entry.class and {} or catalog.types_in(entry)) do
    table.insert(links, link(name))
  end
  return #links > 0 and "See " .. table.concat(links, ", ") .. "." or nil
end

local function render_entry(entry)
  local parts = {"### " .. title_of(entry)}
  parts[#parts + 1] = declaration(entry)
  parts[#parts + 1] = wrap(entry.text)
  parts[#parts + 1] = members("option", entry.options)
  parts[#parts + 1] = members("field", entry.fields)
  parts[#parts + 1] = references(entry)
  parts[#parts + 1] = entry.example and "```lua\n" .. entry.example .. "\n```"
  return table.concat(parts, "\n\n")
end

local function contents()
  local rows = {row("topic", "entries", "explained in"), "|---|---|---|"}
  for _, topic in ipairs(catalog.topics) do
    local links = {}
    for i, entry in ipairs(topic.entries) do
      links[i] = link(entry.name, (title_of(entry):gsub("^gpu%.", "")))
    end
    local page = ("[%s](%s)"):format(topic.page, topic.page)
    table.insert(rows, row(topic.title, table.concat(links, ", "), page))
  end
  return table.concat(rows, "\n")
end

local parts = {INTRODUCTION, contents()}
for _, topic in ipairs(catalog.topics) do
  table.insert(parts, "## " .. topic.title)
  for _, entry in ipairs(topic.entries) do table.insert(parts, render_entry(entry)) end
end
return table.concat(parts, "\n\n") .. "\n"
