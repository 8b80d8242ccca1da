-- Times of users' code that cannot be believed: work on other streams, and impossible rates.
local judging = require "judging"
local t = require "check"

local alone, race, has = judging.alone, judging.race, judging.has

local SPIN = [[
// Ends after that many cycles, or earlier if `stop` is set.
__global__ void spin(long long cycles, volatile int *stop) {
  for (long long start = clock64(); clock64() - start < cycles && !*stop;) {}
}]]

local LAUNCH = SPIN .. [[
enum { LEAVE, JOIN, WAIT, DEFAULT_STREAM };

void launch(int how, long long cycles, int *stop, cudaStream_t stream) {
  static cudaStream_t own;
  static cudaEvent_t event;
  if (!own) cudaStreamCreateWithFlags(&own, cudaStreamNonBlocking), cudaEventCreate(&event);
  if (how == JOIN) cudaEventRecord(event, stream), cudaStreamWaitEvent(own, event);
  spin<<<1, 1, 0, how == DEFAULT_STREAM ? 0 : own>>>(cycles, stop);
  if (how == JOIN) cudaEventRecord(event, own), cudaStreamWaitEvent(stream, event);
  if (how == WAIT) cudaStreamSynchronize(own);
}]]
local LEAVE, JOIN, WAIT, DEFAULT_STREAM = 0, 1, 2, 3

local SHORT, LONG, SECONDS_LONG = 40000, 2000000, 20000000000
local STRAY = "suspect: work that it launched on another stream went on after"

local function launching(how, cycles, stop)
  t.on_gpu()
  local launch = gpu.native(LAUNCH, {name = "launch"})
  stop = stop or gpu.buffer("i32", 1)
  return function() launch(how, cycles, stop) end
end

t.case("work that is left on a private stream is suspect, long or short", function()
  has(alone(launching(LEAVE, LONG)), STRAY)
  has(alone(launching(LEAVE, SHORT)), STRAY)
  has(alone(launching(LEAVE, LONG), {sync = true}), STRAY)
  has(alone(launching(LEAVE, LONG), {uses_stream = false}), "ok")
end)

t.case("work that is joined or waited for is timed, in the mode that includes it", function()
  for how, mode in pairs {[JOIN] = "gated", [WAIT] = "sync", [DEFAULT_STREAM] = "gated"} do
    local time = gpu.timeit(launching(how, LONG), {timeout = 0})
    t.is({time.mode, time.suspect}, {mode})
  end
end)

t.case("a side stream is suspect unless the work waits for it, also if it starts late", function()
  t.on_gpu()
  local spin, side, stop = gpu.kernel(SPIN, {name = "spin"}), gpu.stream(), gpu.buffer("i32", 1)
  local function launch() spin:launch({grid = 1, block = 1, stream = side}, LONG, stop) end
  has(alone(launch), STRAY)
  has(alone(function() launch(); side:sync() end), "ok")
  local runs = 0
  has(alone(function()
    runs = runs + 1
    stop:fill(0)
    if runs > 3 then launch() end
  end), STRAY)
end)

t.case("a stray variant gets no verdict, and the others are compared", function()
  local outcomes, results = race({launching(LEAVE, LONG), launching(JOIN, LONG),
    launching(JOIN, SHORT)},
    {check = function() end})
  has(outcomes, STRAY, "ok", "ok")
  local rows = results.rows
  t.is({rows[2].baseline, rows[3].verdict ~= nil, rows[1].speedup, rows[1].verdict}, {true, true})
  assert(results:best()[1] ~= rows[1])
end)

t.case("stray work is found while a profiler holds CUPTI", function()
  local library = ('"libcupti.so.%d"'):format(t.cuda_version() // 1)
  local hold = gpu.native([[
    #include <dlfcn.h>
    bool hold(bool on) {
      static void *cupti = dlopen(CUPTI_FILE, RTLD_NOW), *subscriber;
      if (!cupti) return false;
      if (!on) return ((int (*)(void *))dlsym(cupti, "cuptiUnsubscribe"))(subscriber) == 0;
      auto subscribe = (int (*)(void **, void *, void *))dlsym(cupti, "cuptiSubscribe");
      return subscribe(&subscriber, 0, 0) == 0;
    }]], {name = "hold", defines = {CUPTI_FILE = library}})
  local left, joined = launching(LEAVE, LONG), launching(JOIN, LONG)
  if not hold(true) then t.skip("needs CUPTI") end
  local outcomes = {alone(left), alone(joined)}
  assert(hold(false))
  has(outcomes, STRAY, "ok")
end)

t.case("work beside a persistent kernel on a private stream is measured, and unchecked", function()
  t.on_gpu()
  local stop, x = gpu.buffer("i32", 1, {memory = "pinned"}), gpu.buffer("i32", 8)
  local function work() return x:fill(1) end
  local options = {check = function() return x[0] == 1 end}
  has(alone(work, options), "ok")
  launching(LEAVE, SECONDS_LONG, stop)()
  local beside = alone(work, options)
  stop[0] = 1
  has(beside, "unchecked: a kernel on another stream is running")
  has(alone(work, options), "ok")
end)

t.case("work that queues nothing is timed by the host, after any number of samples", function()
  t.on_gpu()
  for _ = 1, 4 do t.is(gpu.timeit(function() end, {timeout = 0}).mode, "wall") end
end)

t.case("times by two clocks give no speed-up, unless the script chose the host's", function()
  t.on_gpu()
  local x = gpu.buffer("i32", 8)
  local works = {function() x:fill(1); return 1 end, function() return 1 end}
  local _, results = race(works)
  t.is({results.rows[2].time.mode, results.rows[2].speedup}, {"wall"})
  assert(results:best()[1] == results.rows[1])
  has(tostring(gpu.versus(works[1], works[2], {timeout = 0})), "No speed-up, since only one time")
  assert(gpu.bench {quiet = true, timeout = 0, axes = {{V = {1, 2}}}, compare = "V",
    setup = function(p) return works[p.V], {uses_stream = p.V == 1} end}.rows[2].speedup)
end)

t.case("a rate beyond the peak is suspect, unless the buffers could stay in L2", function()
  t.on_gpu()
  local spin = gpu.kernel(SPIN, {name = "spin"})
  local function claiming(bytes, options)
    local x = gpu.buffer("i32", bytes // 4)
    options.bytes = 1 << 50
    return alone(function() spin:launch({grid = 1, block = 1}, 0, x) end, options)
  end
  local large = 64 * gpu.device().l2_bytes
  has(claiming(large, {min_samples = 9, timeout = 1}), "of the device's peak")
  has(claiming(large, {flush = "none"}), "ok")
  has(claiming(1 << 20, {}), "ok")
end)

t.case("a reduction that skips most of a column is not suspect for its rate", function()
  t.on_gpu()
  local n = 2 * gpu.device().l2_bytes
  local rows = gpu.zip(gpu.random("u8", n), gpu.random("i64", n, {min = 0, max = 9}))
  local rare, out = rows:transform("x == 0 and y or 0"), gpu.buffer("i64", 1)
  has(alone(function() return rare:sum {out = out} end, {}), "ok")
end)

t.case("gpush's own call is suspect too if it cannot have moved the bytes claimed", function()
  t.on_gpu()
  local x, out = gpu.buffer("u8", 16 * gpu.device().l2_bytes):fill(1), gpu.buffer("i64", 1)
  local function find_first() return x:find("x == 1", {out = out}) end
  has(alone(find_first, {bytes = #x, min_samples = 9, timeout = 1}), "of the device's peak")
end)

t.case("an output that is a large part of L2 is pointed out under the default eviction", function()
  t.on_gpu()
  local function copying(bytes, flush)
    local x, out = gpu.buffer("u8", bytes), gpu.buffer("u8", bytes)
    return gpu.timeit(function() x:copy(out) end, {timeout = 0, flush = flush})
  end
  local l2 = gpu.device().l2_bytes
  has(tostring(copying(l2)), 'try flush = "write"')
  t.is({copying(l2, "write").output_in_l2, copying(l2 // 8).output_in_l2,
    copying(8 * l2).output_in_l2}, {})
end)

t.case("a wrapped address that is no device memory is left alone", function()
  t.on_gpu()
  local spin = gpu.kernel(SPIN, {name = "spin"})
  local handle = gpu.wrap(4096, "i32", 1000)
  has(alone(function() spin:launch({grid = 1, block = 1}, 0, handle) end), "ok")
end)

t.case("a stray kernel that fills the GPU, and so delays the timer's own, is suspect", function()
  t.on_gpu()
  local fill = gpu.kernel("__global__ void k(int *x) { x[blockIdx.x * 256 + threadIdx.x] = 1; }",
    {name = "k"})
  local x, side = gpu.buffer("i32", 1 << 26), gpu.stream()
  has(alone(function() fill:launch({grid = #x // 256, block = 256, stream = side}, x) end), STRAY)
end)

t.case("a persistent kernel may be started by reset, or by a later variant's setup", function()
  t.on_gpu()
  local spin, side = gpu.kernel(SPIN, {name = "spin"}), gpu.stream()
  local stop, x = gpu.buffer("i32", 1, {memory = "pinned"}), gpu.buffer("i32", 8)
  local function start()
    stop[0] = 0
    spin:launch({grid = 1, block = 1, stream = side}, SECONDS_LONG, stop)
  end
  local function finish()
    stop[0] = 1
    side:sync()
  end
  local function work() x:fill(1) end
  local function check() return x[0] == 1 end
  work() -- Its code cannot be loaded beside the kernel.
  has(alone(function() work(); finish() end, {reset = start, check = check}), "unchecked: a kernel")
  local rows = gpu.bench {quiet = true, timeout = 0, axes = {{V = {1, 2}}}, compare = "V",
    check = check, setup = function(p)
      if p.V == 2 then start() end
      return work, {teardown = finish}
    end}.rows
  has({rows[1].unchecked_reason, rows[2].unchecked_reason}, "a kernel on", "a kernel on")
end)
