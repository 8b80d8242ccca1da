-- Writes docs/reference.md and scripts/definitions/gpush.lua from bindings/lua/help/topics.
-- With `check` it writes nothing, and fails if either is out of date.
-- usage: gpush scripts/dev/reference/write.lua [check]
local root = (arg[0]:match("^(.*)/") or ".") .. "/../../../"

-- Stands in for the C module "scalars", which only gpush's own Lua can import.
local scalars = {}
for line in io.lines(root .. "kernels/prelude/scalars.h") do
  local name, class = line:match "^ *ROW%(%w+, *(%w+), *%d+, *%d+, *(%u+),"
  if name then scalars[#scalars + 1] = {name = name, class = class} end
end

-- From the source tree, so that a change needs no build first.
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

local check = ... == "check"
assert(check or ... == nil, "usage: gpush scripts/dev/reference/write.lua [check]")

for path, text in pairs {
  ["docs/reference.md"] = render "markdown",
  ["scripts/definitions/gpush.lua"] = render "luacats",
} do
  if content_of(root .. path) ~= text then
    if check then error(path .. " is out of date; run gpush scripts/dev/reference/write.lua", 0) end
    write(root .. path, text)
  end
end
