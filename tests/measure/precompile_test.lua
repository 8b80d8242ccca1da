-- What a sweep's setup and work see of precompile. See also tests/shell/jobs_test.lua.
local gpu = require "gpush"
local t = require "check"

-- Forgets all code, so that every build happens again.
local function sweep(options)
  gpu.clear_all_caches()
  options.precompile, options.quiet, options.timeout = options.precompile ~= false, true, 0
  options.min_samples, options.batch, options.uses_stream = 1, false, not t.is_shim()
  return gpu.bench(options).rows
end

local function compiles() return gpu.cache_stats().compiles end

local function outcomes(rows)
  local list = {}
  for i, row in ipairs(rows) do list[i] = row.error or row.skipped or "timed" end
  return list
end

t.case("setups and work may need several builds, and nothing is built afterwards", function()
  local before, events, built = compiles(), {}, nil
  local rows = sweep {axes = {{K = {2, 3}}, {N = {5, 6}}}, setup = function(p)
    table.insert(events, "start")
    if #events == 13 then built = compiles() - before end
    local ok, x = pcall(gpu.random, "i32", p.N, {max = 9})
    local scaled = x:transform("x * " .. p.K):collect()
    table.insert(events, ok and "ready")
    return function() return scaled:sum() + scaled:max() end,
      {teardown = function() table.insert(events, "teardown") end}
  end}
  t.is(outcomes(rows), {"timed", "timed", "timed", "timed"})
  t.is({#events, events[12], events[13]}, {24, "teardown", "start"})
  t.is({built, compiles() - before}, {5, 5})
end)

t.case("default seeds and math.random are as without it", function()
  local function draws(precompile)
    local seen, first = {}, {}
    math.randomseed(7)
    sweep {precompile = precompile, axes = {{N = {1, 2}}}, setup = function(p)
      local a, b = gpu.random("i64", 1)[0], gpu.random("i64", 1)[0]
      seen[p.N], first[p.N] = {a, b, math.random(0)}, first[p.N] or {a, b}
      return nil, "only draws"
    end}
    return {seen, first, math.random(0)}
  end
  t.is(draws(true), draws(false))
end)

t.case("the work leaves older buffers alone, and never sees a result that was left out", function()
  local shared, sums, before = gpu.buffer("i32", {1, 2, 3}), {}, compiles()
  local calls, built, kept = 0, nil, nil
  sweep {setup = function()
    calls = calls + 1
    if calls == 2 then
      built, kept = compiles() - before, shared:totable()
      return nil, "done"
    end
    return function()
      shared[0] = 7
      shared:inclusive_scan {out = shared}
      table.insert(sums, {pcall(gpu.sum, shared)})
    end
  end}
  t.is({built, kept, sums}, {2, {1, 2, 3}, {}})
  t.is(shared:sum(), 6)
end)

t.case("errors and skips belong to their own states, and teardowns are called", function()
  local function run(precompile)
    local live = 0
    local function teardown() live = live - 1 end
    local axes = {{N = gpu.steps(1, 6, 1)}}
    local rows = sweep {precompile = precompile, axes = axes, setup = function(p)
      if p.N == 1 then error("bad setup") end
      if p.N == 2 then coroutine.yield(1) end
      live = live + 1
      if p.N == 3 then return 3, {teardown = teardown} end
      return function() return p.N == 4 and error("bad work") end,
        {teardown = teardown, reset = p.N == 5 and 5 or nil}
    end}
    return {outcomes(rows), live}
  end
  local results = {}
  for i, precompile in ipairs {true, false} do results[i] = run(precompile) end
  t.is(results[1], results[2])
  t.is({results[1][1][6], results[1][2]}, {"timed", 0})
end)

t.case("a build is waited for where the run cannot pause", function()
  local before, seen = compiles(), {}
  local function item(n) return gpu.counting(n)[1] end
  sweep {axes = {{N = {1, 2}}}, setup = function(p)
    table.insert(seen, p.N == 1 and coroutine.wrap(item)(10) or (("a"):gsub(".", function()
      return item(20)
    end)))
    gpu.bench {precompile = true, quiet = true, setup = function() return nil, "inner" end}
    return nil, "outer"
  end}
  t.is({seen, compiles() - before}, {{11, "21", 11, "21"}, 1})
end)

t.case("with interleave = false nothing runs between a setup's end and its teardown", function()
  local live, most, before, built = 0, 0, compiles(), {}
  sweep {axes = {{T = {"i32", "i64"}}}, interleave = false, setup = function(p)
    table.insert(built, compiles() - before)
    local x = gpu.buffer(p.T, 4)
    live = live + 1
    most = math.max(most, live)
    return function() return x:sum() end, {teardown = function() live = live - 1 end}
  end}
  t.is({most, built[3]}, {1, 2})
end)

t.case("paused runs hold a bounded share of memory", function()
  local memory, most, calls = gpu.memory, 0, 0
  local _ <close> = setmetatable({}, {__close = function() gpu.memory = memory end})
  local used = memory().used
  gpu.memory = function() return {used = used, free = 10 << 20} end
  sweep {axes = {{N = gpu.steps(1, 8, 1)}}, setup = function(p)
    calls = calls + 1
    if calls > 8 then return nil, "done" end
    local _ <close> = gpu.buffer("u8", 1 << 20)
    most = math.max(most, memory().used - used >> 20)
    gpu.random(p.N % 2 == 0 and "i8" or "u8", 1)
  end}
  t.is({calls, most > 0, most <= 3}, {16, true, true})
end)

local KERNEL = [[
  __global__ void k(int *out) {
    static_assert(N != 3, "three is refused");
    if (N == 4) __trap();
    *out = N;
  }]]

local function on_cuda()
  if gpu.device().backend ~= "cuda" then t.skip("needs a GPU or the shim") end
end

t.case("users' kernels are built once each, and the work does not launch them", function()
  on_cuda()
  local function run(precompile)
    local before, registers = compiles(), {}
    local rows = sweep {precompile = precompile, axes = {{N = {3, 4, 5, 5}}}, setup = function(p)
      local is_extra = coroutine.isyieldable()
      local kernel = gpu.kernel(KERNEL, {name = "k", defines = {N = p.N}, compiler = "nvrtc"})
      registers[p.N] = kernel.registers
      if not is_extra then return nil, "built" end
      return function() kernel:launch({grid = 1, block = 1}, gpu.buffer("i32", 1)) end
    end}
    return {outcomes(rows), registers[5], compiles() - before}
  end
  local results = {}
  for i, precompile in ipairs {true, false} do results[i] = run(precompile) end
  t.is(results[1], results[2])
  t.is({results[1][1][1]:match("three is refused"), results[1][3]}, {"three is refused", 2})
end)

t.case("a setup that writes its source or header never gets another state's kernel", function()
  on_cuda()
  local folder <close> = require("command").folder()
  local function write(name, text)
    local file <close> = assert(io.open(folder.path .. "/" .. name, "w"))
    file:write(text)
  end
  for _, in_header in ipairs {false, true} do
    local kernels = {}
    sweep {axes = {{N = {4, 8}}}, setup = function(p)
      local size = ("#define N %d\n"):format(p.N)
      write("size.h", size)
      write("k.cu", (in_header and '#include "size.h"\n' or size) ..
        "__global__ void k() { __shared__ volatile char s[N]; s[threadIdx.x] = 0; }")
      kernels[p.N] = kernels[p.N] or gpu.kernel {file = folder.path .. "/k.cu"}
      return nil, "built"
    end}
    for size, kernel in pairs(kernels) do t.is(kernel:ptx():match("%[(%d+)%];"), tostring(size)) end
  end
end)

t.case("native functions run in a setup and in finalizers, but not in the work", function()
  t.on_gpu()
  local counts = {}
  sweep {axes = {{N = {1}}}, setup = function()
    local count = gpu.native("int count() { static int calls; return ++calls; }", {name = "count"})
    table.insert(counts, count())
    if #counts > 1 then return nil, "done" end
    return function()
      setmetatable({}, {__gc = function() table.insert(counts, count()) end})
      collectgarbage()
      table.insert(counts, -count())
    end
  end}
  t.is(counts, {1, 2, 3})
end)

t.case("NVRTC's process gives the code and the log that this process does", function()
  on_cuda()
  local function build(precompile)
    local kernel
    sweep {precompile = precompile, setup = function()
      kernel = kernel or gpu.kernel("__global__ void k(float *x) { int unused; *x = 1; }")
      return nil, "built"
    end}
    return {kernel:ptx(), kernel.log, kernel.registers}
  end
  local code = build(true)
  t.is({code, code[2]:match("unused")}, {build(false), "unused"})
end)
