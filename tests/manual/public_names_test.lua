-- Checks that gpush and its help have exactly the names in public_names.lua.
local listed = require "public_names"
local project = require "project"
local surface = require "surface"
local t = require "check"

local catalog = project.import "help/catalog"
local sorted_keys = project.import("util/lists").sorted_keys

local NEEDS_A_GPU = {
  Launch = true,
  Kernel = true, Stream = true, ["kernel:launch"] = true, ["stream:sync"] = true,
  ["kernel:ptx"] = true, ["kernel:sass"] = true, ["kernel:occupancy"] = true,
  ["kernel:symbol"] = true,
}

local function set_of(words)
  local set = {}
  for word in (words or ""):gmatch("%S+") do set[word] = true end
  return set
end

local function names_of(...)
  local set = {}
  for _, list in ipairs {...} do
    for _, named in ipairs(list) do set[catalog.short(named.name)] = true end
  end
  return set
end

local function agrees(holder, found, words)
  local wanted = set_of(words)
  for name in pairs(wanted) do
    assert(found[name], ("%s lacks the public name '%s'"):format(holder, name))
  end
  for name in pairs(found) do
    assert(wanted[name], ("%s has '%s', which public_names.lua lacks"):format(holder, name))
  end
end

t.case("the functions of gpu", function()
  local documented = {}
  for name in pairs(catalog.named) do
    if name:find("^gpu%.") then documented[catalog.short(name)] = true end
  end
  agrees("gpu", gpu, listed.gpu)
  agrees("the help", documented, listed.gpu)
end)

for _, name in ipairs(sorted_keys(catalog.named)) do
  local entry = catalog.named[name]
  if entry.kind == "function" or listed.options[name] then
    t.case("the options of " .. name, function()
      agrees("the help", names_of(catalog.members(entry, "options")), listed.options[name])
      if NEEDS_A_GPU[name] then t.on_gpu() end
      agrees(name, surface.options(name), listed.options[name])
    end)
  end
end

for _, class in ipairs(sorted_keys(listed.members)) do
  t.case("the fields and methods of " .. class, function()
    local entry = catalog.named[class]
    local documented = names_of(catalog.members(entry, "fields"), catalog.methods(entry))
    agrees("the help", documented, listed.members[class])
    if NEEDS_A_GPU[class] then t.on_gpu() end
    agrees(class, surface.members(class), listed.members[class])
  end)
end

t.case("the list and the help have the same functions and classes", function()
  for name in pairs(listed.options) do assert(catalog.named[name], name .. " has no entry") end
  for _, entry in ipairs(catalog.entries) do
    local has_members = entry.kind == "class" and #entry.fields + #catalog.methods(entry) > 0
    -- Iterator needs no list, since its members are among those of Buffer.
    assert(not has_members or listed.members[entry.name] or entry.name == "Iterator", entry.name)
  end
end)

t.case("types", function()
  for name in listed.types:gmatch("%S+") do assert(gpu.sizeof(name) > 0) end
end)

t.case("flags", function()
  agrees("--help", surface.flags(), listed.flags)
end)

t.case("environment variables", function()
  local program = project.read(project.command.program)
  for name in listed.variables:gmatch("%S+") do
    assert(program:find(name .. "[\0\"]"), "gpush no longer reads " .. name)
  end
end)

t.case("the manual has every flag and variable", function()
  project.needs("docs/command-line.md")
  local manual = ""
  for _, path in ipairs(project.pages()) do manual = manual .. project.read(path) end
  for name in (listed.flags .. " " .. listed.variables):gmatch("%S+") do
    assert(manual:find("[`$]" .. name:gsub("%-", "%%-") .. "[^%w_-]"), "no page has " .. name)
  end
end)
