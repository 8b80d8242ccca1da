-- Writes the files that are generated from the help topics (bindings/lua/help/topics) and from the
-- table of settings (bindings/lua/config/definitions.lua).
-- With `check` it writes nothing, and fails if a file is out of date.
-- usage: gpush scripts/dev/reference/write.lua [check]
local root = (arg[0]:match("^(.*)/") or ".") .. "/../../../"

-- Stands in for the C module "scalars", which only gpush's own Lua can import.
local scalars = {}
for line in io.lines(root .. "kernels/prelude/scalars.h") do
  local name, class = line:match "^ *ROW%(%w+, *(%w+), *%d+, *%d+, *(%u+),"
  if name then scalars[#scalars + 1] = {name = name, class = class} end
end

-- Loads modules from the source tree, so that a change needs no build first.
local imported = {scalars = scalars}
local function import(name)
  local path = root .. "bindings/lua/" .. name .. ".lua"
  imported[name] = imported[name] or assert(loadfile(path))(import)
  return imported[name]
end

local function render(name)
  return assert(loadfile(root .. "scripts/dev/reference/" .. name .. ".lua"))(import)
end

local function content_of(path)
  local file <close> = io.open(path)
  return file and file:read("a")
end

local function write(path, text)
  local file = assert(io.open(path, "w"))
  assert(file:write(text))
  assert(file:close())
end

-- A file's text, with `parts` in place of the lines between its pairs of markers, in order. The
-- rest of such a file is written by hand.
local function with_generated_parts(path, parts)
  local text = content_of(root .. path):gsub("(BEGIN GENERATED[^\n]*\n).-([^\n]*END GENERATED)",
    function(opening, closing) return opening .. table.remove(parts, 1) .. "\n" .. closing end)
  assert(#parts == 0, path .. " lacks a pair of markers")
  return text
end

local check = ... == "check"
assert(check or ... == nil, "usage: gpush scripts/dev/reference/write.lua [check]")

local flags = render "flags"
local PUBLIC_SETTINGS = "tests/manual/public_settings.lua"
local texts = {
  ["docs/reference.md"] = render "markdown",
  ["scripts/definitions/gpush.lua"] = render "luacats",
  [PUBLIC_SETTINGS] = flags.public_names(dofile(root .. PUBLIC_SETTINGS)),
}
for path, parts in pairs {
  ["docs/command-line.md"] = {flags.markdown()},
  ["docs/gpush.1"] = {flags.man_synopsis(), flags.man_options()},
  ["scripts/completion.bash"] = {flags.bash()},
} do
  texts[path] = with_generated_parts(path, parts)
end

for path, text in pairs(texts) do
  if content_of(root .. path) ~= text then
    if check then error(path .. " is out of date; run gpush scripts/dev/reference/write.lua", 0) end
    write(root .. path, text)
  end
end
