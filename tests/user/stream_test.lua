-- Side streams, and pinned memory beside a kernel that runs until it is told to stop.
local gpu = require "gpush"
local t = require "check"

local STOP, STARTED, GAVE_UP = 0, 1, 2

-- Gives up after some seconds, so that what would be a deadlock is only a failure.
local SOURCE = [[
__global__ void copy_when_told(volatile int *flags, const volatile int *in, int *out) {
  flags[1] = 1;
  for (long long start = clock64(); !flags[0] && !flags[2];)
    if (clock64() - start > 20'000'000'000) flags[2] = 1;
  *out = *in;
}]]

local function pinned(length) return gpu.buffer("i32", length, {memory = "pinned"}) end

-- Returns a function that stops the kernel and gives what it copied.
local function start(input)
  t.on_gpu()
  local kernel = gpu.kernel(SOURCE, {name = "copy_when_told"})
  local stream, flags, out = gpu.stream(), pinned(3), pinned(1)
  kernel:launch({grid = 1, block = 1, stream = stream}, flags, input or gpu.buffer("i32", 1), out)
  repeat until flags[STARTED] == 1
  return function()
    flags[STOP] = 1
    stream:sync()
    t.is(flags[GAVE_UP], 0)
    return out[0]
  end
end

t.case("pinned items are read and written in queue order", function()
  local x = pinned(3)
  x:fill(7)
  x[1] = 8
  x:slice(2):fill(9)
  t.is(x, {7, 8, 9})
end)

t.case("a side launch follows the queue", function()
  t.on_gpu()
  local last = gpu.kernel("__global__ void k(int *x, int *out) { *out = *x; }", {name = "k"})
  local stream, x, out = gpu.stream(), gpu.buffer("i32", 2^26), pinned(1)
  for value = 1, 20 do x:fill(value) end
  last:launch({grid = 1, block = 1, stream = stream}, x:slice(#x - 1), out)
  stream:sync()
  t.is(out[0], 20)
end)

t.case("waits, reads and writes do not wait for a side stream", function()
  local x = gpu.buffer("i32", 1)
  local stop = start(x)
  x[0] = 5
  gpu.sync()
  t.is(x[0], 5)
  t.is(stop(), 5)
end)

t.case("sort and top_k run beside a persistent kernel", function()
  t.on_gpu()
  local short, long = gpu.buffer("i32", 5000), gpu.buffer("i32", 2^22)
  local function work()
    gpu.shuffle(#short):copy(short):sort()
    gpu.shuffle(#long):copy(long):sort()
    return {short[4999], long[77], long:top_k(1)[0]}
  end
  work()
  local stop = start()
  t.is(work(), {4999, 77, #long - 1})
  stop()
end)

t.case("a freed buffer lasts as long as the kernel that has it", function()
  local x = gpu.buffer("i32", {42})
  local stop = start(x)
  x:free()
  local successor = gpu.buffer("i32", {1})
  gpu.sync()
  t.is({stop(), successor[0]}, {42, 1})
end)

t.case("freeing, collecting and clearing do not wait for a side stream", function()
  local stop = start()
  pinned(1000):free()
  pinned(1000)
  gpu.stream()
  collectgarbage()
  gpu.clear_all_caches {disk = false}
  t.is(stop(), 0)
end)

t.case("the timer does not wait for a side stream", function()
  local x = gpu.buffer("i32", 1000)
  local function work() x:fill(1) end
  work()
  local stop = start()
  t.is(gpu.timeit(work, {timeout = 0.05}).mode, "gated")
  stop()
end)

t.case("new code is refused, and does not hang, until the side stream is idle", function()
  local function load() return gpu.kernel("__global__ void late() {}", {name = "late"}) end
  local stop = start()
  t.fails("new code cannot be loaded while a kernel on a side stream is running", load)
  stop()
  t.is(tostring(load()), "kernel late()")
end)
