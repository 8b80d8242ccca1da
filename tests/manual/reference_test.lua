-- What is made from the help's data, and the links between the manual's pages.
local project = require "project"
local t = require "check"

local catalog = project.import "help/catalog"
local command = project.command

t.case("docs/reference.md and the definitions for editors are up to date", function()
  project.needs("bindings/lua/help/catalog.lua")
  command.prints(command.gpush {"scripts/dev/reference/write.lua", "check"}, "")
end)

t.case("a change to a topic makes them stale, and the script mends them", function()
  project.needs("bindings/lua/help/catalog.lua")
  local copy <close> = command.folder()
  command.prints(command.run {"cp", "-r", "--parents", "bindings/lua/help", "docs/reference.md",
    "kernels/prelude/scalars.h", "scripts/dev/reference", "scripts/definitions", copy.path}, "")
  local topic = copy.path .. "/bindings/lua/help/topics/types.lua"
  project.write(topic, (project.read(topic):gsub("padding included", "and its padding")))
  local script = copy.path .. "/scripts/dev/reference/write.lua"
  command.ends(command.gpush {script, "check"}, 1, "err", "is out of date")
  command.prints(command.gpush {script}, "")
  for _, path in ipairs {"/docs/reference.md", "/scripts/definitions/gpush.lua"} do
    assert(project.read(copy.path .. path):find("and its padding"), path)
  end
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
