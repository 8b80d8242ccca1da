-- gpu.timeit: the fields of a measurement, sampling, modes and errors.
local command = require "command"
local t = require "check"

local on_gpu = gpu.device().backend == "cuda"
local x = gpu.buffer("i32", 4096)

local function sequence() return gpu.sequence(x) end

-- Any precision will do, so the number of samples depends on no clock.
local function quick(options)
  options = options or {}
  options.precision, options.timeout = math.huge, 600
  return options
end

local function spin(seconds)
  local began = os.clock()
  repeat until os.clock() - began > seconds
end

t.case("a measurement's fields agree with its samples", function()
  local time = gpu.timeit(sequence, quick())
  local sum, min, max = 0, math.huge, 0
  for _, sample in ipairs(time.samples) do
    sum, min, max = sum + sample, math.min(min, sample), math.max(max, sample)
  end
  t.is({#time.samples, time.min, time.max, time.timed_out}, {20, min, max, false})
  assert(0 < min and min <= time.median and time.median <= max and time.ci >= 0)
  assert(min <= time.q1 and time.q1 <= time.median and time.median <= time.q3 and time.q3 <= max)
  assert(time.walltime > 0)
  assert(math.abs(time.mean / (sum / 20) - 1) < 1e-9 and time.stdev <= max - min)
  t.is({time.device, time.mode}, {gpu.device().name, on_gpu and "gated" or "wall"})
end)

t.case("traffic is counted for one run, over all its calls", function()
  local y = gpu.buffer("i64", 4096)
  local time = gpu.timeit(function() sequence():copy(y) end, quick())
  t.is({time.elements, time.bytes}, {2 * 4096, 4096 * (4 + 4 + 8)})
  t.is(time.bandwidth, time.bytes / time.median)
  t.is(time.utilization, on_gpu and time.bandwidth / gpu.device().peak_bandwidth or nil)
end)

t.case("given traffic wins, and unknown traffic is absent", function()
  local given = gpu.timeit(sequence, quick {elements = 2 ^ 10, bytes = 1e6})
  t.is({given.elements, given.bytes}, {1024, 1000000})
  local idle = gpu.timeit(function() end, quick())
  t.is({idle.mode, idle.elements, idle.bytes, idle.bandwidth}, {"wall"})
end)

t.case("sampling stops at min_samples, or at the timeout with three", function()
  t.is(#gpu.timeit(sequence, quick {min_samples = 37}).samples, 37)
  t.is(#gpu.timeit(sequence, quick {min_samples = 1}).samples, 3)
  local cut = gpu.timeit(sequence, {timeout = 0})
  t.is({#cut.samples, cut.timed_out}, {3, true})
  assert(tostring(cut):find("3 samples %(few: raise timeout%)$"))
end)

t.case("reset precedes every run, and its traffic is not the work's", function()
  local log = {}
  local time = gpu.timeit(function() log[#log + 1] = "w"; sequence() end,
    quick {reset = function() log[#log + 1] = "r"; x:fill(0) end})
  assert(#log > 40)
  t.is(table.concat(log), ("rw"):rep(#log // 2))
  t.is(time.elements, 4096)
end)

t.case("check sees the results before any sample", function()
  local runs, seen = 0, nil
  gpu.timeit(function() runs = runs + 1; return sequence(), nil, 7 end,
    quick {check = function(a, b, c) seen = {runs, a[5], b == nil, c} end})
  t.is(seen, {1, 5, true, 7})
  t.fails("timeit: check returned false (3)", function()
    gpu.timeit(sequence, {check = function(out) return out:take(4):equal {0, 1, 2, 9} end})
  end)
  t.fails("no good", function() gpu.timeit(sequence, {check = function() error "no good" end}) end)
end)

t.case("a late compile is in no sample", function()
  gpu.clear_all_caches {disk = false}
  local other, runs, late = gpu.buffer("u16", 8), 0, 0
  -- The host's clock needs no warm-up, so the runs can be counted.
  local time = gpu.timeit(function()
    runs = runs + 1
    if runs == 10 then late = #other:fill(1) end
    sequence()
  end, quick {uses_stream = false, min_samples = 20})
  t.is(late, 8)
  t.is(#time.samples, runs - 3)
end)

t.case("work that always loads code is timed by the host's clock", function()
  local time = gpu.timeit(sequence, quick {
    min_samples = 3, reset = function() gpu.clear_all_caches {disk = false} end,
  })
  t.is({time.mode, #time.samples}, {"wall", 3})
end)

t.case("work that only builds an iterator is refused", function()
  t.fails(":collect()", function() gpu.timeit(function() return gpu.counting():take(5) end) end)
  for _, list in ipairs {{1, 2}, gpu.counting():take(20000):totable()} do
    t.fails(":collect()", function() gpu.timeit(function() return gpu.transform(list, "x") end) end)
  end
  t.is(gpu.timeit(function() return gpu.zip(sequence(), x) end, quick()).elements, 4096)
end)

t.case("an error in any run comes out as it is, and the timer goes on working", function()
  local raised = {}
  for _, failing in ipairs {1, 2, 5} do
    local runs = 0
    local ok, caught = pcall(gpu.timeit, function()
      runs = runs + 1
      sequence()
      if runs == failing then error(raised) end
    end)
    assert(not ok and caught == raised)
    t.is(gpu.timeit(sequence, quick()).mode, on_gpu and "gated" or "wall")
  end
end)

t.case("a device fault in a sample is raised once", function()
  local divisor, runs = 1, 0
  local quotients = gpu.counting():transform(function(v) return v // divisor end)
  t.fails("zero", function()
    gpu.timeit(function()
      runs = runs + 1
      divisor = runs < 4 and 1 or 0
      quotients:copy(x)
    end, quick())
  end)
  gpu.sync()
end)

t.case("timed work cannot time other work", function()
  t.fails("cannot time other work", function()
    gpu.timeit(function() gpu.timeit(sequence) end)
  end)
end)

t.case("misuse names the argument, at the caller's line", function()
  local function refuses(text, ...)
    local given = table.pack(...)
    local message = t.fails("timeit: " .. text, function() gpu.timeit(table.unpack(given)) end)
    assert(message:find("^[^:]*timeit_test.lua:%d+: timeit"), message)
  end
  refuses("the work must be a function, got a gpush.buffer", x)
  refuses("the options must be a table, got 3", sequence, 3)
  refuses("unknown option 'timout'; did you mean 'timeout'?", sequence, {timout = 1})
  refuses("unknown flush 'raed'; did you mean 'read'?", sequence, {flush = "raed"})
  refuses("timeout must be a number of 0 or more, got -1", sequence, {timeout = -1})
  refuses("precision must be a number", sequence, {precision = 0 / 0})
  refuses("min_samples must be a whole number of 1 or more, got 2.5", sequence, {min_samples = 2.5})
  refuses("sync must be true or false, got 1", sequence, {sync = 1})
  refuses("options need names", sequence, {sequence})
  refuses("takes at most 2 arguments", sequence, {}, 1)
end)

t.case("a measurement prints its time, rates and device", function()
  local time = gpu.timeit(sequence, quick {elements = 2 ^ 28})
  time.median, time.ci, time.bandwidth, time.utilization = 586.3e-6, 0.002, 2.75e12, 0.82
  t.is(tostring(time), "586.3 us ±0.2%   457.8 G items/s   2.75 TB/s (82% of peak)   " ..
    gpu.device().name .. (on_gpu and ", cold" or ", CPU time") .. ", 20 samples")
  time.ci, time.throttled = 1e-5, 2
  assert(tostring(time):find("^586.3 us ±0.1%%.*, 20 samples, 2 more throttled$"))
  local texts = {[999.96e-6] = "1.000 ms", [9.9996e-9] = "10.00 ns", [75] = "75.00 s"}
  for median, text in pairs(texts) do
    time.median = median
    t.is(tostring(time):match("^%S+ %S+"), text)
  end
end)

t.case("in-place work with no reset gets a warning", function()
  local script = "x = gpu.buffer('i32', 8); gpu.timeit(function() x:copy(x) end, {timeout = 0, %s})"
  command.ends(command.gpush {"-e", script:format("")}, 0, "err", ":1: timeit: the work overwrites")
  local quiet = command.gpush {"-e", script:format("reset = function() x:fill(0) end")}
  t.is({quiet.status, quiet.err:find("warning")}, {0})
end)

t.case("work may change memory that it has filled, also after many reductions", function()
  local result = command.gpush {"-e", [[
    local x, sums = gpu.buffer("i32", 8), gpu.buffer("i64", 100)
    gpu.timeit(function()
      for i = 0, 99 do x:reduce {out = sums:slice(i, 1)} end
      x:fill(1):copy(x)
    end, {timeout = 0})
  ]]}
  t.is({result.status, result.err:find("warning")}, {0})
end)

t.case("the timer leaves memory, compile counts, math.random and globals alone", function()
  command.prints(command.gpush {"-e", [[
    local x = gpu.buffer("i32", 8):fill(1)
    setmetatable(_G, {__index = error, __newindex = error})
    math.randomseed(1)
    local first, compiles = math.random(0), gpu.cache_stats().compiles
    math.randomseed(1)
    gpu.timeit(function() x:fill(1) end, {timeout = 0})
    print(gpu.memory().used, gpu.cache_stats().compiles - compiles, math.random(0) == first)
  ]]}, "32\t0\ttrue\n")
end)

t.case("each way of evicting is gated", function()
  t.on_gpu()
  for _, flush in ipairs {"write", "read", "none", "read"} do
    local time = gpu.timeit(sequence, quick {flush = flush})
    t.is({time.mode, time.flush, #time.samples}, {"gated", flush, 20})
  end
end)

t.case("a GPU gives a batch time and a clock rate, and the host's clock gives neither", function()
  local wall = gpu.timeit(sequence, quick {uses_stream = false})
  t.is({wall.throttled, wall.batch, wall.clock}, {0})
  t.on_gpu()
  local time = gpu.timeit(sequence, quick())
  assert(time.batch > 0 and time.clock > 1e8 and time.clock < 1e10)
end)

t.case("the options choose a mode", function()
  t.on_gpu()
  t.is(gpu.timeit(sequence, quick {sync = true}).mode, "sync")
  t.is(gpu.timeit(sequence, quick {uses_stream = false}).mode, "wall")
end)

t.case("work that waits is found out, but a reset may wait", function()
  t.on_gpu()
  t.is(gpu.timeit(function() return sequence()[3] end, quick()).mode, "sync")
  t.is(gpu.timeit(function() sequence(); gpu.sync() end, quick()).mode, "sync")
  t.is(gpu.timeit(sequence, quick {reset = gpu.sync}).mode, "gated")
end)

t.case("a select's traffic is counted without taking it for work that waits", function()
  local out = gpu.buffer("i32", 4096)
  sequence()
  local time = gpu.timeit(function() return x:select("x < 1024", {out = out}) end, quick())
  t.is({time.mode, time.bytes}, {on_gpu and "gated" or "wall", 4 * (4096 + 1024)})
end)

t.case("the gate holds the work back while it is queued", function()
  t.on_gpu()
  local time = gpu.timeit(function() spin(0.02); sequence() end, quick {min_samples = 5})
  t.is(time.mode, "gated")
  assert(time.min < 0.02, "the host's time is in every sample")
end)

t.case("a gate that is not opened gives up", function()
  t.on_gpu()
  local runs = 0
  local time = gpu.timeit(function()
    runs = runs + 1
    if runs == 2 then spin(1) end
    sequence()
  end, quick())
  t.is({time.mode, #time.samples}, {"sync", 20})
end)

t.case("work that overfills the launch queue is measured", function()
  t.on_gpu()
  local time = gpu.timeit(function() for _ = 1, 5000 do sequence() end end, quick {min_samples = 3})
  t.is({time.elements, #time.samples}, {5000 * 4096, 3})
end)
