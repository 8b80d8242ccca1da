-- Identifies a function value for the help: it may be gpush's, Lua's or the user's own.
local import = ...
local catalog = import "help/catalog"
local format = import "util/format"
local gpu = import "gpush"

local functions = {}

local LIBRARIES = {"coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8"}
local BASE_FUNCTIONS = [[assert collectgarbage dofile error getmetatable ipairs load loadfile next
  pairs pcall print rawequal rawget rawlen rawset require select setmetatable tonumber tostring type
  warn xpcall]]
local MAX_SOURCE_LINES = 20

local function key_of(value, map)
  for key, item in next, type(map) == "table" and map or {} do
    if rawequal(item, value) and type(key) == "string" then return key end
  end
end

-- The tables that hold gpush's methods, each with the prefix of their entries' names. Kernels and
-- streams have no metatable until the first kernel or stream is made.
local function method_tables()
  local registry, handle, methods = debug.getregistry(), gpu.discard(), {}
  for _, entry in ipairs(catalog.methods(catalog.named.Buffer)) do
    local name = catalog.short(entry.name)
    methods[name] = handle[name]
  end
  return {
    {"gpu.", methods},
    {"results:", import "results/results"},
    {"results:", getmetatable(import("results/collection").of {})},
    {"comparison:", getmetatable(import("comparison/comparison").of({}, {}, {}))},
    {"measurement:", getmetatable(import("measure/measurement").restore {})},
    {"measurement:", getmetatable(import("report/stored_time").of {})},
    {"kernel:", registry["gpush.kernel"]},
    {"stream:", (registry["gpush.stream"] or {}).__index},
  }
end

---@param f function
---@return string? name The name of the function's entry in the catalog.
function functions.public_name(f)
  local name = key_of(f, gpu)
  if name and catalog.named["gpu." .. name] then return "gpu." .. name end
  for _, holder in ipairs(method_tables()) do
    local prefix, methods = table.unpack(holder)
    name = key_of(f, methods)
    if name and catalog.named[prefix .. name] then return prefix .. name end
  end
end

local function standard_name(f)
  for name in BASE_FUNCTIONS:gmatch("%S+") do
    if rawequal(rawget(_G, name), f) then return name end
  end
  for _, library in ipairs(LIBRARIES) do
    local key = key_of(f, package.loaded[library])
    if key then return library .. "." .. key end
  end
end

local function describe_c(f)
  local name = standard_name(f)
  if not name then return "A function written in C." end
  return ("%s is one of Lua's own functions:\n  %s#pdf-%s")
    :format(name, "https://www.lua.org/manual/5.4/manual.html", name)
end

local function lines_of(source)
  local text, lines = source, {}
  if source:find("^[@=]") then
    local file <close> = source:find("^@") and not source:find("^@/dev/") and io.open(source:sub(2))
    text = file and file:read("a") or ""
  end
  for line in text:gmatch("([^\n]*)\n?") do lines[#lines + 1] = line:gsub("\r$", "") end
  return lines
end

-- A function's source, including the comment above it, which is usually its documentation.
local function source_of(info)
  local lines, first = lines_of(info.source), info.linedefined
  if first == 0 or #lines < info.lastlinedefined or lines[first] == "" then return "" end
  while first > 1 and lines[first - 1]:find("^%s*%-%-") do first = first - 1 end
  local last = math.min(info.lastlinedefined, info.linedefined + MAX_SOURCE_LINES - 1)
  local more = last < info.lastlinedefined and "\n  ..." or ""
  return "\n\n  " .. table.concat(lines, "\n  ", first, last) .. more
end

---Describes a function that has no entry: its parameters, where it is defined, and its source if
---that can be read.
---@param f function
---@return string
function functions.describe(f)
  local info = debug.getinfo(f, "S")
  if info.what == "C" then return describe_c(f) end
  return ("%s, defined at %s:%d%s")
    :format(format.signature(f), info.short_src, info.linedefined, source_of(info))
end

return functions
