-- Checks the imports of bindings/lua: they follow the order of its folders, and have no cycle.
local t = require "check"

local command = require "command"

local ROOT = "bindings/lua/"

-- A file may import only from its own folder and from earlier ones. Any other folder or top-level
-- file counts as the last.
local ORDER = {
  "util", "config", "report", "plot", "verify", "measure", "nvbench", "formats", "results", "sweep",
}

local function rank_of(module)
  for rank, folder in ipairs(ORDER) do
    if module:match("^(.-)/") == folder then return rank end
  end
  return #ORDER + 1
end

-- For each module, the modules that it imports, also inside a function. A name that is computed,
-- as in `import("formats/" .. ending)`, stands for every module that starts with it.
local function import_graph()
  if not io.open(ROOT .. "util/lists.lua") then t.skip("needs the source tree") end
  local graph = {}
  for module in command.run {"find", ROOT, "-name", "*.lua"}.out:gmatch(ROOT .. "(%S+)%.lua") do
    graph[module] = {}
  end
  for module, imported in pairs(graph) do
    local file <close> = assert(io.open(ROOT .. module .. ".lua"))
    for name in file:read("a"):gmatch('import[ (]"([^"]+)"') do
      for other in pairs(graph) do
        local is_prefix = name:find("/$") and other:sub(1, #name) == name
        if other == name or is_prefix then table.insert(imported, other) end
      end
    end
  end
  assert(#graph["sweep/bench"] > 0)
  return graph
end

t.case("no file imports from a later folder", function()
  for module, imported in pairs(import_graph()) do
    for _, other in ipairs(imported) do
      assert(rank_of(other) <= rank_of(module), ("%s imports %s"):format(module, other))
    end
  end
end)

t.case("no files import each other in a cycle", function()
  local graph, is_done, is_on_path = import_graph(), {}, {}
  local function visit(module, path)
    assert(not is_on_path[module], "a cycle: " .. path)
    if is_done[module] then return end
    is_on_path[module] = true
    for _, other in ipairs(graph[module]) do visit(other, path .. " -> " .. other) end
    is_on_path[module], is_done[module] = false, true
  end
  for module in pairs(graph) do visit(module, module) end
end)
