-- Prints the table of costs in docs/limits.md: gpush --backend host tests/scaling.lua
package.path = arg[0]:gsub("[^/]*$", "support/?.lua")
local growth = require "growth"

local CALLS = 100
local SIZES = {
  {"depth", 12, 119}, {"fields", 3, 32}, {"numbers", 40, 400}, {"readers", 3, 12}, {"calls", 6, 64},
  {"lines", 1000, 10000}, {"branches", 100, 1000}, {"loops", 30, 300}, {"trips", 2^24 // 10, 2^24},
  {"views", 10^5, 10^6},
}

-- This process's own time, so without the compiler's.
local function seconds(action)
  local start = os.clock()
  action()
  return os.clock() - start
end

-- That of the processes that this one has waited for. Unlike the clock, other work leaves it alone.
local function compiler_seconds()
  local file <close> = assert(io.open("/proc/self/stat"))
  local user, system = file:read("a"):match("%) " .. ("%S+ "):rep(13) .. "(%d+) (%d+)")
  return (user + system) / 100
end

local function measure(name, n)
  local iterator
  gpu.clear_all_caches()
  collectgarbage()
  local translation = seconds(function()
    iterator = growth[name](n)
    return iterator.type
  end)
  local before = compiler_seconds()
  iterator:collect()
  local compile = compiler_seconds() - before
  local call = seconds(function()
    for _ = 1, CALLS do iterator:collect() end
  end) / CALLS
  print(("| %s | %d | %.2f | %.2f | %.1f |")
    :format(name, n, 1e3 * translation, compile, 1e6 * call))
end

print("| what grows | n | build and translate, ms | compile, s | a repeated call, us |")
for _, sizes in ipairs(SIZES) do
  for i = 2, #sizes do measure(sizes[1], math.tointeger(sizes[i])) end
end
