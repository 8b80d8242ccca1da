-- The toolkit's NVRTC compiles the kernels of each algorithm, in every tuning. CMakeLists.txt runs
-- this once for each architecture.
local gpu = require "gpush"
local sample_calls = require "sample_calls"
local t = require "check"

-- Each call must need a kernel that no earlier call has compiled.
local algorithms = {
  {"random", function(x) gpu.random(x.type, #x) end},
  {"max of rows", function(x) x:take(16):max {segments = 16} end},
}
for _, algorithm in ipairs(sample_calls.algorithms) do
  if algorithm.has_own_kernels and not algorithm.is_twin then
    table.insert(algorithms, {algorithm.title, function(x) sample_calls.call(algorithm, x) end})
  end
end

-- Items that are packed in registers, plain items, and items too wide for one load.
local TYPES = {"i8", "f32", "(i64,i32,i16,i8,i8,f64)"}
-- Input sizes in bytes, on either side of where the tunings change for the shim's two SMs.
local SIZES = {1000, 300000}
local ARCHITECTURE = os.getenv("GPUSH_SIMT_ARCH") or "sm_90"

assert(os.getenv("GPUSH_SIMT_NVRTC"), "without GPUSH_SIMT_NVRTC, NVRTC would compile nothing")

local IS_OLDEST = os.getenv("GPUSH_SIMT_TOOLKIT") == "oldest_toolkit"

-- The numbers of the types to try for algorithm number `index`. At full depth sm_90 gets all, and
-- each other architecture one. The quick depth has one for sm_75, and another for a newer one. If
-- the oldest toolkit is installed, it takes the first or the last of sm_90's types.
local function type_numbers(index)
  if ARCHITECTURE == "sm_75" then return {index % #TYPES + 1} end
  local of_oldest = index % 2 * 2 + 1
  if IS_OLDEST then return {of_oldest} end
  if t.is_full() and ARCHITECTURE == "sm_90" then
    return os.getenv("GPUSH_TEST_SHARES_SM_90") and {2, 4 - of_oldest} or {1, 2, 3}
  end
  local newer = index % 2 == 0 and "sm_90" or "sm_120"
  return {(t.is_full() or ARCHITECTURE == newer) and (index + 1) % #TYPES + 1 or nil}
end

local compiled = {}

local function note_kernels(work)
  local source = gpu.explain(work, {whole = true})
  for file in source:gmatch('#line 1 "([^"]*)"') do compiled["kernels/" .. file] = true end
end

-- Neighbouring types get different sizes. sm_75 gets another size than the oldest toolkit's sm_90.
for index, algorithm in ipairs(algorithms) do
  local name, run = table.unpack(algorithm)
  for _, number in ipairs(type_numbers(index)) do
    local type = TYPES[number]
    local bytes = SIZES[(index + (ARCHITECTURE == "sm_75" and 0 or number)) % #SIZES + 1]
    t.case(("NVRTC compiles %s of %s"):format(name, type), function()
      local before = gpu.cache_stats().compiles
      note_kernels(function() run(gpu.buffer(type, bytes // gpu.sizeof(type))) end)
      assert(gpu.cache_stats().compiles > before, "nothing was compiled")
    end)
  end
end

if not (IS_OLDEST and ARCHITECTURE == "sm_90") then return end

-- Calls that reach a file of kernels which the calls above may miss.
local OTHERS = {
  byte_sort = function() gpu.buffer("i8", 1000):sort() end,
  lookup = function() gpu.buffer("i16", 150000):transform("math.exp(x)", "f16"):collect() end,
  rank_sort = function() gpu.buffer("f32", 100):sort() end,
  radix_sort = function() gpu.buffer("f32", 75000):sort() end,
  merge_sort = function() gpu.buffer("i32", 1000):sort("x % 5 < y % 5") end,
  row_sort = function() gpu.buffer("i32", 64):sort {segments = 16} end,
  row_argmin = function() gpu.buffer("i32", 16):argmin {segments = 16} end,
  block_reduce = function() gpu.buffer("i32", 16):sum {segments = {0, 16}} end,
  block_argmin = function() gpu.buffer("i32", 16):argmin {segments = {0, 16}} end,
  segmented_reduce = function() gpu.buffer("i32", 0):sum {segments = {0, 0}} end,
  segmented_argmin = function() gpu.buffer("i32", 0):argmin {segments = {0, 0}} end,
  unique_by_key = function() gpu.buffer("i32", 100):unique {values = gpu.counting()} end,
  fronts = function() gpu.buffer("i32", 64):top_k(0, {segments = {0, 64}}) end,
  segmented_top_k = function() gpu.buffer("i32", 20000):top_k(10, {segments = {0, 20000}}) end,
}

t.case("the oldest NVRTC finishes the kernels that find runs of 128-bit keys", function()
  local x, before = gpu.buffer("u128", 100), gpu.cache_stats().compiles
  x:unique()
  x:reduce_by_key(x)
  t.is(gpu.cache_stats().compiles - before, 2)
end)

t.case("the oldest NVRTC builds a user's kernel with libcu++, the C headers and halves", function()
  local kernel = gpu.kernel([[
    #include <cuda/std/array>
    #include <cstdint>
    #include <cuda_fp16.h>
    __global__ void k(half *x, cuda::std::array<std::int8_t, 2> a) { *x = a[1]; }
  ]], {compiler = "nvrtc"})
  assert(kernel:ptx():find("release 12.4", 1, true))
end)

-- The shim gives no times, so a state fails, but only after its check and its first sample.
t.case("the oldest NVRTC compiles the kernels that check and time", function()
  local x = gpu.buffer("i32", 100)
  local results = gpu.bench {quiet = true, axes = {{Run = {1, 2}}}, compare = "Run",
    setup = function() return function() return x:fill(1) end end}
  assert(results.rows[2].error:find("cannot read the timer"), results.rows[2].error)
end)

t.case("the oldest NVRTC has compiled every algorithm's files of kernels", function()
  local files <close> = assert(io.popen("find kernels/algorithms -name '*_device.cuh'"))
  for file in files:lines() do
    local other = OTHERS[file:match("([%w_]+)_device%.cuh")]
    if other and not compiled[file] then note_kernels(other) end
    assert(compiled[file], file .. " needs a call in OTHERS")
  end
end)
