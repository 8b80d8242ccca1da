-- The source tree's dependencies run one way: no cycles between folders or files, and the layers of
-- docs/architecture.md hold. C depends through #include, and Lua through `import`, lazy or not.
local project = require "project"
local t = require "check"

-- Files that may depend on each other, as patterns of their paths without the extension. A cycle
-- is allowed if one group has all of its files.
local ALLOWED_CYCLES = {
  {"^bindings/translate/"},
  {"^bindings/calls/call$", "^bindings/calls/closure$"},
}
local SOURCE_EXTENSIONS = {c = true, h = true, cuh = true, hpp = true, lua = true}

local function starts_with(text, start) return text:sub(1, #start) == start end
local function folder_of(path) return path:match("^(.*)/") end

-- A .c file and its header count as one file.
local function unit_of(path) return (path:gsub("%.[ch]$", "")) end

local function sorted_keys(set)
  local keys = {}
  for key in pairs(set) do keys[#keys + 1] = key end
  table.sort(keys)
  return keys
end

local function find_sources()
  local sources = {}
  local listing = project.command.run {"find", "kernels", "bindings", "shell", "-type", "f"}.out
  for path in listing:gmatch("[^\n]+") do sources[path] = SOURCE_EXTENSIONS[path:match("%w*$")] end
  return sources
end

-- Code that is compiled at run time names its includes relative to kernels/.
local function includes_of(path, sources)
  local found = {}
  for name in ("\n" .. project.read(path)):gmatch('\n%s*#%s*include%s*"(.-)"') do
    for _, base in ipairs {"", "kernels/", folder_of(path) .. "/"} do
      if sources[base .. name] then found[base .. name] = true end
    end
  end
  return found
end

-- A computed name, as in import("formats/" .. ending), counts as every module with that prefix.
local function imports_of(path, sources)
  local found, code = {}, ("\n" .. project.read(path)):gsub("\n%s*%-%-[^\n]*", "")
  for name, dot in code:gmatch('%f[%w_]import%s*%(?%s*"(.-)" *(%.?%.?)') do
    local start = "bindings/lua/" .. name
    for other in pairs(sources) do
      if other == start .. ".lua" or dot == ".." and starts_with(other, start) then
        found[other] = true
      end
    end
  end
  return found
end

-- Every dependency of one source file on another, as {from, to}.
local function read_dependencies()
  project.needs("bindings/gpush.c")
  local sources, dependencies = find_sources(), {}
  for _, path in ipairs(sorted_keys(sources)) do
    local read = path:find("%.lua$") and imports_of or includes_of
    for _, other in ipairs(sorted_keys(read(path, sources))) do
      dependencies[#dependencies + 1] = {from = path, to = other}
    end
  end
  return dependencies
end

-- graph[a][b] is the first dependency of node `a` on node `b`. `node_of` maps a path to its node.
local function graph_of(dependencies, node_of)
  local graph = {}
  for _, dependency in ipairs(dependencies) do
    local from, to = node_of(dependency.from), node_of(dependency.to)
    graph[from], graph[to] = graph[from] or {}, graph[to] or {}
    if from ~= to then graph[from][to] = graph[from][to] or dependency end
  end
  return graph
end

-- A shortest list of dependencies from `start` to a node for which `is_goal` is true, or nil.
local function find_route(graph, start, is_goal)
  local queue, routes = {start}, {[start] = {}}
  for _, node in ipairs(queue) do
    for _, next_node in ipairs(sorted_keys(graph[node])) do
      local route = {table.unpack(routes[node])}
      route[#route + 1] = graph[node][next_node]
      if is_goal(next_node) then return route end
      if not routes[next_node] then routes[next_node], queue[#queue + 1] = route, next_node end
    end
  end
end

local function describe(route)
  local lines = {}
  for i, step in ipairs(route) do lines[i] = ("  %s -> %s"):format(step.from, step.to) end
  return table.concat(lines, "\n")
end

local function group_has(group, path)
  for _, pattern in ipairs(group) do
    if unit_of(path):find(pattern) then return true end
  end
  return false
end

local function is_allowed(dependency)
  for _, group in ipairs(ALLOWED_CYCLES) do
    if group_has(group, dependency.from) and group_has(group, dependency.to) then return true end
  end
  return false
end

-- Describes a shortest cycle through each dependency that is not allowed to be in one.
local function find_cycles(graph)
  local cycles, reported = {}, {}
  for _, node in ipairs(sorted_keys(graph)) do
    for _, next_node in ipairs(sorted_keys(graph[node])) do
      local first = graph[node][next_node]
      local route = not reported[first] and not is_allowed(first) and
        find_route(graph, next_node, function(other) return other == node end)
      if route then
        table.insert(route, 1, first)
        for _, step in ipairs(route) do reported[step] = true end
        cycles[#cycles + 1] = describe(route)
      end
    end
  end
  return cycles
end

local function expect_none(problems)
  if #problems == 0 then return end
  error(("%d found:\n%s"):format(#problems, table.concat(problems, "\n\n")), 0)
end

local function expect_no_route(from_folder, to_folder)
  local graph, routes = graph_of(read_dependencies(), unit_of), {}
  local starts = 0
  local function is_goal(node) return starts_with(node, to_folder) end
  for _, node in ipairs(sorted_keys(graph)) do
    if starts_with(node, from_folder) then
      local route = find_route(graph, node, is_goal)
      starts, routes[#routes + 1] = starts + 1, route and describe(route)
    end
  end
  assert(starts > 0, "no sources were found in " .. from_folder)
  expect_none(routes)
end

t.case("includes and imports are both found, and so is a cycle", function()
  local counts = {}
  for _, dependency in ipairs(read_dependencies()) do
    local extension = dependency.from:match("%w*$")
    counts[extension] = (counts[extension] or 0) + 1
  end
  assert(counts.c > 100 and counts.cuh > 20 and counts.lua > 100, "too few dependencies were found")
  local ring = {{from = "a/x.c", to = "b/y.h"}, {from = "b/y.c", to = "a/x.h"}}
  t.is(find_cycles(graph_of(ring, unit_of)), {describe(ring)})
end)

t.case("no cycles between folders", function()
  -- The public header lies below every folder of bindings/, and gpush.c above them all.
  local function node_of(path) return path == "bindings/gpush.h" and path or folder_of(path) end
  expect_none(find_cycles(graph_of(read_dependencies(), node_of)))
end)

t.case("no cycles between the files of a folder", function()
  local within = {}
  for _, dependency in ipairs(read_dependencies()) do
    local is_within = folder_of(dependency.from) == folder_of(dependency.to)
    if is_within then within[#within + 1] = dependency end
  end
  expect_none(find_cycles(graph_of(within, unit_of)))
end)

t.case("kernels/ uses nothing of bindings/ or shell/", function()
  expect_no_route("kernels/", "bindings/")
  expect_no_route("kernels/", "shell/")
end)

t.case("kernels/timing does not reach kernels/algorithms", function()
  expect_no_route("kernels/timing/", "kernels/algorithms/")
end)
