-- Measures how long a user waits for compiles, sweeps, calls and start-up, by the host's clock.

-- Lua has no wall clock that is finer than a second. /proc/uptime ticks every 10 ms.
---@return number seconds
local function now()
  local file <close> = assert(io.open("/proc/uptime"))
  return file:read("n")
end

local function seconds_of(work)
  local began = now()
  work()
  return now() - began
end

local function percentiles(type, count) return gpu.random(type, count, {max = 99}) end

---The wait from giving a new predicate to having its time as text: the median for five predicates
---that are in no cache.
---@param predicate string A format with a %d, which gets a random number to make the text new.
---@return number seconds
local function new_predicate(type, predicate)
  local x <close> = percentiles(type, 2^28)
  local times = {}
  for i = 1, 5 do
    local text, compiles = predicate:format(math.random(1 << 30)), gpu.cache_stats().compiles
    times[i] = seconds_of(function() return tostring(gpu.timeit(function() x:select(text) end)) end)
    assert(gpu.cache_stats().compiles > compiles, "the predicate was not new")
  end
  table.sort(times)
  return times[3]
end

local function slowest_new_function()
  local slowest = 0
  for _, type in ipairs {"i8", "i16", "i64", "f32"} do
    slowest = math.max(slowest, new_predicate(type, "(x * x + %d) %% 7 < 3 and x > 2"))
  end
  return slowest
end

local function compiles_for_new_values()
  local x = percentiles("i32", 1024)
  local function select_below(limit) x:select(function(v) return v < limit end) end
  select_below(0)
  local compiles = gpu.cache_stats().compiles
  for shift = 0, 63 do select_below(1 << shift) end
  return gpu.cache_stats().compiles - compiles
end

---The time that a sweep takes for each state. This uses no gpu.bench, so that the command line
---cannot change the sweep and no result file holds it.
local function seconds_a_state()
  local states = 0
  local function sweep()
    states = 0
    for _, type in ipairs {"i8", "i32", "i64"} do
      for _, count in ipairs(gpu.pow2(16, 28, 4)) do
        local x <close> = percentiles(type, count)
        local out <close> = gpu.buffer(type, count)
        gpu.timeit(function() x:select("x < 50", {out = out}) end)
        states = states + 1
      end
    end
  end
  sweep()
  return seconds_of(sweep) / states
end

---The host time of one call. The calls come in bursts too short to fill the driver's queue, since a
---full queue would make them wait for the GPU.
local function microseconds_a_call()
  local CALLS = 200
  local x, out, limit = percentiles("i32", 1024), gpu.buffer("i32", 1024), 50
  local function keep(v) return v < limit end
  return gpu.timeit(function()
    for _ = 1, CALLS do x:select(keep, {out = out}) end
  end, {uses_stream = false, reset = gpu.sync, timeout = 0.3}).median / CALLS * 1e6
end

---@return string path Of this program, for a child process.
local function own_program()
  local status <close> = assert(io.open("/proc/self/stat"))
  return ("/proc/%d/exe"):format(status:read("n"))
end

-- This runs in a child with an empty cache. The first measurement compiles the timer's own kernels.
local FIRST_SORTS = [[
local function now() return io.open("/proc/uptime"):read("n") end
local slowest = 0
for _, type in ipairs {"i16", "i32", "i64", "f32"} do
  local x, out = gpu.random(type, 2^24), gpu.buffer(type, 2^24)
  gpu.timeit(function() x:copy(out) end)
  local began = now()
  gpu.timeit(function() x:sort {out = out} end)
  slowest = math.max(slowest, now() - began)
end
print(slowest)]]

local function slowest_first_sort()
  local command = [[d=$(mktemp -d) && GPUSH_CACHE_DIR=$d %s --device %d -e '%s'; rm -rf "$d"]]
  command = command:format(own_program(), gpu.device().index, FIRST_SORTS)
  local child <close> = assert(io.popen(command))
  return assert(child:read("n"), "the first sorts failed")
end

local function milliseconds_to_start()
  local RUNS = 100
  local loop = [[i=0; while [ $i -lt %d ]; do %s -e 'x = 1' || exit; i=$((i + 1)); done]]
  local command = loop:format(RUNS, own_program())
  return seconds_of(function() assert(os.execute(command)) end) / RUNS * 1e3
end

local WAITS = {
  {"a new comparison on 2^28 i32 items, to its time", "%.2f s", 0.5,
    function() return new_predicate("i32", "x < %d") end},
  {"a new small function, on the slowest of four types", "%.2f s", 1.5, slowest_new_function},
  {"a first sort of 2^24 keys, on the slowest of four types", "%.2f s", 1.5, slowest_first_sort},
  {"compiles for 64 new captured values", "%d", 0, compiles_for_new_values},
  {"a state of a compiled sweep, to 0.5%", "%.2f s", 0.15, seconds_a_state},
  {"host time of a repeated select", "%.1f us", 10, microseconds_a_call},
  {"gpush -e 'x = 1'", "%.1f ms", 20, milliseconds_to_start},
}

---@return scoreboard.Verdict[]
return function()
  local verdicts = {}
  for i, wait in ipairs(WAITS) do
    local name, format, limit, measure = table.unpack(wait)
    local value = measure()
    verdicts[i] = {name = name, measured = format:format(value), target = format:format(limit),
      met = value <= limit}
  end
  return verdicts
end
