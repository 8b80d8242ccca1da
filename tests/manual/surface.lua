-- Finds the names that gpush really has, by calling it. Each function returns a set.
local project = require "project"
local t = require "check"

local catalog = project.import "help/catalog"
local surface = {}

-- The words in gpush's program file. Every name that gpush knows is among them, since a string that
-- ends another string also gives all of its endings: the linker stores only the longer one.
-- Only symbols and debugging information follow the compiler's signature.
local WORDS = {}
local PROGRAM = project.read(project.command.program)
local LOADED = PROGRAM:sub(1, PROGRAM:find("GCC: (", 1, true) or -1)
for word, after in LOADED:gmatch("%f[%w_](%l[%l%d_]*)([^%w_])") do
  for first = 1, after == "\0" and #word or 1 do
    if #word - first < 20 and word:find("^%l", first) then WORDS[word:sub(first)] = true end
  end
end

local function error_of(f, word)
  local ok, raised = pcall(f, word)
  return ok and "" or tostring(raised)
end

-- `try(word)` raises an error that says "unknown" for what gpush does not know.
local function known_to(try)
  local known = {}
  for word in pairs(WORDS) do
    local message = error_of(try, word)
    known[word] = not (message:find("unknown ") or message:find("there is no option")) or nil
  end
  return known
end

local function nothing() end

-- No option accepts this value, so a call with it fails before any work runs.
local INVALID_VALUE = coroutine.create(nothing)

local function new_kernel() return gpu.kernel("__global__ void f() {}", {name = "f"}) end
local function from_file(name) return gpu.results("tests/fixtures/" .. name .. ".json") end

local function sweep()
  return gpu.bench {
    axes = {{N = {1, 2, 3}}}, compare = "N", quiet = true, timeout = 0,
    setup = function(p)
      if p.N == 3 then return nil, "skipped" end
      return nothing, {columns = {Half = p.N / 2}}
    end,
  }
end

local RECEIVERS = {
  results = sweep,
  comparison = function() return gpu.compare(from_file("format1"), from_file("format1")) end,
  measurement = function() return gpu.timeit(nothing, {timeout = 0}) end,
  kernel = new_kernel,
  stream = gpu.stream,
}

local function argument_for(type)
  local simple = {Type = "i32", string = "x.json", Source = "", ["function"] = nothing}
  if type == "Run" then return sweep() end
  return simple[type] or 1
end

-- Calls the function with the options, and with arguments that pass any checks made before the
-- options are checked.
local function caller_of(name)
  local receiver, short = name:match("^(%a+):"), catalog.short(name)
  local arguments = {receiver and RECEIVERS[receiver]()}
  local f = (arguments[1] or gpu)[short]
  for _, parameter in ipairs(catalog.named[name].signatures[1].parameters) do
    if not parameter.type then break end
    table.insert(arguments, argument_for(parameter.type))
  end
  local count = #arguments + 1
  return function(options)
    arguments[count] = options
    return f(table.unpack(arguments))
  end
end

-- Trying every word would fail thousands of states, so this looks at the rules that are applied.
local function state_options()
  local arguments, given, known = project.import "util/arguments", {}, {}
  local check = arguments.check_options
  function arguments.check_options(name, options, rules)
    for key in pairs(options == given and rules or {}) do known[key] = true end
    return check(name, options, rules)
  end
  gpu.bench {quiet = true, timeout = 0, setup = function() return nothing, given end}
  arguments.check_options = check
  return known
end

-- The names of a function's options; empty if it takes none.
function surface.options(name)
  if name == "StateOptions" then return state_options() end
  local call = caller_of(name)
  local function try(word) call {[word] = INVALID_VALUE} end
  return error_of(try, "qqq"):find("unknown %a* ?option") and known_to(try) or {}
end

local function keys_of(values)
  local keys = {}
  for _, value in ipairs(values) do
    for _, holder in ipairs {value, (debug.getmetatable(value) or {}).__index} do
      for key in pairs(type(holder) == "table" and holder or {}) do
        keys[key] = not key:find("^__") or nil
      end
    end
  end
  return keys
end

local function indexed(value) return known_to(function(word) return value[word] end) end

-- Between them, the files' rows have the fields that only a GPU or NVBench gives.
local function rows()
  local all = sweep().rows
  local names = {"format1", "format1_checked", "format1_counters", "nvbench", "google_benchmark"}
  for _, name in ipairs(names) do
    local more = from_file(name).rows
    table.move(more, 1, #more, #all + 1, all)
  end
  return all
end

local function times()
  local all = {RECEIVERS.measurement()}
  for _, row in ipairs(rows()) do all[#all + 1] = row.time end
  return all
end

local function comparison() return gpu.compare(from_file("format1"), from_file("format1")) end

local function launches()
  local x = gpu.buffer("i32", 1 << 16)
  local inspection = gpu.inspect(function() x:sum() end)
  -- The toolkit may be too old for counters, or another test may be using them.
  if inspection.note then t.skip(inspection.note) end
  return inspection.launches
end

local function search()
  return gpu.tune {setup = function() return nothing end, timeout = 0, quiet = true}
end

local SAMPLES = {
  Device = function() return {gpu.device(), table.unpack(gpu.devices())} end,
  Memory = function() return {gpu.memory()} end,
  CacheStats = function() return {gpu.cache_stats()} end,
  Measurement = times,
  Versus = function() return {gpu.versus(nothing, nothing, {timeout = 0})} end,
  Results = function()
    return {sweep(), search(), from_file("format1"), from_file("format1_unfinished")}
  end,
  Collection = function() return {from_file("nvbench")} end,
  Row = function() return {search():best(), table.unpack(rows())} end,
  Comparison = function()
    return {comparison(), gpu.compare(from_file("format1_unfinished"), from_file("format1"))}
  end,
  Difference = function() return {comparison().rows[1], comparison().unmatched[1]} end,
  Inspection = function() return {gpu.inspect(nothing)} end,
  Launch = launches,
  Stream = function() return {gpu.stream()} end,
}

-- Fields that the library keeps in its results for its own use.
local PRIVATE = {
  Measurement = {"relative_stdev"},
  Launch = {"direction", "resident_blocks"},
  Results = {"axes", "compared", "groups", "origin", "places", "number", "size", "tuning"},
  Comparison = {"threshold", "min_difference", "origins"},
  Difference = {"ref_time", "new_time", "results"},
}

-- The fields and methods of a class's values.
function surface.members(class)
  if class == "Buffer" then return indexed(gpu.buffer("i32", 1)) end
  if class == "Kernel" then return indexed(new_kernel()) end
  local keys = keys_of(SAMPLES[class]())
  for _, key in ipairs(PRIVATE[class] or {}) do keys[key] = nil end
  return keys
end

function surface.flags()
  local flags = {}
  for line in project.command.gpush {"--help"}.out:gmatch("\n  (%-[^\n]-)  ") do
    for flag in line:gmatch("%-[%a-]+") do flags[flag] = true end
  end
  return flags
end

return surface
