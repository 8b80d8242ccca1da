-- The cost of each thing that is done with a sweep of many states, whose work is empty.
-- usage: gpush --backend host tests/shell/scale.lua STATES [instructions]
-- Gives CPU seconds, or thousands of Lua instructions, which do not depend on the machine's load.
local count, counts_instructions = assert(math.tointeger(tonumber(arg[1]))), arg[2] ~= nil

local instructions = 0
if counts_instructions then
  debug.sethook(function() instructions = instructions + 1 end, "", 1000)
end

local function cost() return counts_instructions and instructions or os.clock() end

local function peak_mebibytes()
  local status <close> = assert(io.open("/proc/self/status"))
  return (status:read("a"):match("VmHWM:%s*(%d+)") or 0) / 1024
end

local function step(name, action, ...)
  collectgarbage()
  local before = cost()
  local result = action(...)
  print(("%-12s %10.2f   peak %4.0f MiB"):format(name, cost() - before, peak_mebibytes()))
  return result
end

local function sweep(axes, compare, interleave)
  return gpu.bench {
    quiet = true, timeout = 0, axes = axes, compare = compare, interleave = interleave,
    setup = function(p)
      local x = gpu.buffer("u8", 1)
      return function() return compare and 1 or x end, {elements = 1000, bytes = 4000, columns = p}
    end,
  }
end

local path = os.tmpname()
local _ <close> = setmetatable({}, {__close = function() os.remove(path) end})

local results = step("run", sweep, {{N = gpu.steps(1, count // 2)}, {V = {"a", "b"}}}, "V")
step("print", tostring, results)
step("plot", results.plot, results)
for _, format in ipairs {"json", "csv", "md", "html", "svg"} do
  step(format, results.save, results, format == "json" and path or "/dev/null", {format = format})
end
local read = step("read", gpu.results, path)
step("compare", function() return tostring(gpu.compare(results, read)) end)

local tables = {}
for i = 1, count do tables[i] = {} end
step("one_group", function() return tostring(sweep({{V = tables}}, "V", false)) end)
gpu.configure {axis = ("N=[%d:%d]"):format(count // 2, count // 2 + count - 1)}
step("narrowed", sweep, {{N = gpu.steps(1, count)}})
