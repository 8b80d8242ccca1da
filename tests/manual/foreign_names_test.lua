-- Keeps bindings/core/foreign_names.c true: gpush lacks each name there, and has each equivalent.
local listed = require "public_names"
local project = require "project"
local t = require "check"

local internals = project.import "internals"
local sorted_keys = project.import("util/lists").sorted_keys

local ROWS = internals.foreign_names()

local function words_of(text)
  local words = {}
  for word in text:gmatch("%S+") do table.insert(words, word) end
  return words
end

local function folded(name) return (name:lower():gsub("[-_]", "")) end

local function has(names, wanted)
  for _, name in ipairs(names) do
    if folded(name) == folded(wanted) then return true end
  end
  return false
end

-- Gives the names that an error for an unknown choice lists.
local function choices(try)
  local _, message = pcall(try, "qqq")
  local names = {}
  for name in message:match("expected (.*)"):gmatch("'(.-)'") do table.insert(names, name) end
  return {names}
end

local function option_lists()
  local all = {}
  for _, holder in ipairs(sorted_keys(listed.options)) do
    if holder ~= "kernel:launch" then table.insert(all, words_of(listed.options[holder])) end
  end
  return all
end

local function type_spellings()
  local names = {}
  for _, row in ipairs(ROWS) do
    for _, name in ipairs(words_of(row.names .. " " .. (row.equivalent or ""))) do
      if row.what == "type" and pcall(gpu.sizeof, name) then table.insert(names, name) end
    end
  end
  return {names}
end

-- For each kind of name, the names that gpush accepts in each place that takes that kind.
-- public_names_test.lua checks that `listed` is complete.
local PLACES = {
  type = type_spellings(),
  ["function"] = {words_of(listed.gpu .. " " .. listed.members.Buffer)},
  option = option_lists(),
  flag = {words_of(listed.flags)},
  ["launch option"] = {words_of(listed.options["kernel:launch"])},
  field = {words_of(listed.members.Kernel)},
  operator = choices(function(name) gpu.reduce({1}, name) end),
  impl = choices(function(name) gpu.reduce({1}, nil, {impl = name}) end),
  backend = choices(function(name) gpu.configure {backend = name} end),
  memory = choices(function(name) gpu.buffer("i8", 1, {memory = name}) end),
  format = choices(function(name)
    gpu.results("tests/fixtures/format1.json"):save("stdout", {format = name})
  end),
}

local function places_of(row)
  local needed, places = row.beside or row.what ~= "function" and row.equivalent, {}
  for _, known in ipairs(PLACES[row.what]) do
    if not needed or has(known, needed) then table.insert(places, known) end
  end
  assert(#places > 0, ("gpush lacks '%s', which the row of %s needs"):format(needed, row.names))
  return places
end

t.case("gpush has no name of the table, and gives each its row's advice", function()
  for _, row in ipairs(ROWS) do
    for _, name in ipairs(words_of(row.names)) do
      local is_reached = false
      for _, known in ipairs(places_of(row)) do
        assert(not has(known, name),
          ("gpush has the %s '%s'; delete its row of foreign_names.c"):format(row.what, name))
        local advice = internals.suggestion(row.what, name, known)
        is_reached = is_reached or advice:find(row.equivalent or "has none", 1, true)
          and advice:find(row.note or "", 1, true)
      end
      assert(is_reached, ("an earlier row hides the %s '%s'"):format(row.what, name))
    end
  end
end)

t.case("each function's equivalent runs", function()
  local file <close> = project.command.file("\0\0\0\0")
  gpu.configure {quiet = true}
  for _, row in ipairs(ROWS) do
    local x <close>, y = gpu.buffer("i32", {3, 1, 2}), gpu.buffer("i32", {4, 5, 6})
    local variables = {
      gpu = gpu, x = x, y = y, out = gpu.buffer("i32", 3), n = 3, start = 0, step = 1,
      f = "x + 1", pred = "x > 1", indices = {2, 0, 1}, flags = {true, false, true},
      path = file.path, address = x.ptr, setup = function() return nil, "nothing to time" end,
    }
    if row.what == "function" and row.equivalent then
      local ran, why = pcall(assert(load("return " .. row.equivalent, row.names, "t", variables)))
      if not ran and not why:find("^unsupported:") then error(row.names .. ": " .. why) end
      gpu.sync()
    end
  end
end)

t.case("the notes name only functions and flags that gpush has", function()
  for _, row in ipairs(ROWS) do
    local note = (row.note or ""):gsub("nvidia%-smi.*", "")
    for pattern, what in pairs {
      ["gpu%.([%w_]+)"] = "function", [":([%w_]+)%("] = "function", ["%-%-[%l-]+"] = "flag",
    } do
      for name in note:gmatch(pattern) do assert(has(PLACES[what][1], name), note) end
    end
  end
end)
