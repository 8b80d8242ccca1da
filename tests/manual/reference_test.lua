-- Tests the files that scripts/dev/reference/write.lua generates, and the links in the manual.
local project = require "project"
local t = require "check"

local catalog = project.import "help/catalog"
local command = project.command

t.case("the generated files are up to date", function()
  project.needs("bindings/lua/help/catalog.lua")
  command.prints(command.gpush {"scripts/dev/reference/write.lua", "check"}, "")
end)

-- Replaces a text in a copy of the sources, checks that this makes the generated files stale, and
-- writes them again. Returns the copy's folder.
local function regenerated_after_edit(path, old, new)
  project.needs("bindings/lua/help/catalog.lua")
  local copy = command.folder()
  command.prints(command.run {"cp", "-r", "--parents", "bindings/lua", "docs", "scripts",
    "kernels/prelude/scalars.h", "tests/manual", copy.path}, "")
  project.write(copy.path .. path, (project.read(copy.path .. path):gsub(old, new)))
  local script = copy.path .. "/scripts/dev/reference/write.lua"
  command.ends(command.gpush {script, "check"}, 1, "err", "is out of date")
  command.prints(command.gpush {script}, "")
  return copy
end

t.case("a change to a topic makes them stale, and the script mends them", function()
  local copy <close> = regenerated_after_edit("/bindings/lua/help/topics/types.lua",
    "padding included", "and its padding")
  for _, path in ipairs {"/docs/reference.md", "/scripts/definitions/gpush.lua"} do
    assert(project.read(copy.path .. path):find("and its padding"), path)
  end
end)

t.case("a new setting reaches every generated file, and a lost one stays public", function()
  local copy <close> = regenerated_after_edit("/bindings/lua/config/definitions.lua",
    'result_file%("csv"', 'result_file("parquet"')
  for _, path in ipairs {"/docs/reference.md", "/docs/command-line.md", "/docs/gpush.1",
    "/scripts/completion.bash", "/scripts/definitions/gpush.lua"} do
    local text = project.read(copy.path .. path)
    assert(text:find("-parquet", 1, true) and not text:find("-csv", 1, true), path)
  end
  local public = dofile(copy.path .. "/tests/manual/public_settings.lua")
  assert(public.flags:find("--parquet", 1, true) and public.flags:find("--csv", 1, true))
end)

t.case("every type that an entry names has an entry", function()
  for _, entry in ipairs(catalog.entries) do
    for _, name in ipairs(catalog.types_in(entry)) do
      assert(catalog.named[name], ("%s names the type %s"):format(entry.name, name))
    end
  end
end)

local function prose_of(path) return (project.read(path):gsub("```.-```", "")) end

-- As GitHub names them.
local function has_anchor(path, anchor)
  for title in ("\n" .. prose_of(path)):gmatch("\n#+ ([^\n]+)") do
    if title:lower():gsub("[^%w_ -]", ""):gsub(" ", "-") == anchor then return true end
  end
  return false
end

local function leads_somewhere(page, link)
  local file, anchor = link:match("^([^#]*)#?(.*)$")
  local path = file == "" and page or (page:match("^.*/") or "") .. file
  local target <close> = io.open(path)
  return target and (anchor == "" or has_anchor(path, anchor))
end

t.case("every link leads to a file, and to a heading in it", function()
  project.needs("bindings/lua/help/catalog.lua")
  local broken = {}
  for _, page in ipairs(project.pages()) do
    for link in prose_of(page):gsub("`[^`]*`", ""):gmatch("%]%(([^):]+)%)") do
      if not leads_somewhere(page, link) then table.insert(broken, page .. ": " .. link) end
    end
  end
  t.is(broken, {})
  for _, entry in ipairs(catalog.entries) do assert(project.read("docs/" .. entry.page)) end
end)

t.case("the defaults of a measurement are those that the help gives", function()
  local documented = {}
  for _, option in ipairs(catalog.named.TimingOptions.options) do
    if option.default then documented[option.name] = load("return " .. option.default)() end
  end
  t.is(documented, project.import("config/options").resolve())
end)
