-- The toolkit's NVRTC compiles the kernels of each algorithm, in every tuning. CMakeLists.txt runs
-- this once for each architecture.
local gpu = require "gpush"
local t = require "check"

-- Each must need a kernel that none before it has compiled.
local algorithms = {
  {"random", function(x) gpu.random(x.type, #x) end},
  {"copy", function(x) gpu.copy(x, gpu.buffer(x.type, #x)) end},
  {"equal", function(x) gpu.equal(x, x) end},
  {"select", function(x) x:select(function() return true end) end},
  {"select_flagged", function(x) x:select_flagged(gpu.buffer("bool", #x)) end},
  {"unique", function(x) x:unique() end},
  {"partition", function(x) x:partition(function() return true end) end},
  {"reduce", function(x) x:reduce() end},
  {"scan", function(x) x:exclusive_scan() end},
  {"copy_batched", function(x) gpu.copy_batched({x}, {gpu.buffer(x.type, #x)}, {#x}) end},
  {"memcpy_batched", function(x) gpu.memcpy_batched(gpu.ranges(x, {0}), {x:slice(1)}, {1}) end},
}

-- Packed in registers, plain, and too wide for one load. NVRTC is slow under the sanitizers, so
-- the architectures share them out. Both the old and the new instructions meet the first two.
local TYPES = assert(({
  sm_75 = {"i8", "f32"},
  sm_90 = {"f32"},
  sm_120 = {"i8", "(i64,i32,i16,i8,i8,f64)"},
})[os.getenv("GPUSH_SIMT_ARCH") or "sm_90"])
-- On either side of where the tunings change, for the shim's two SMs.
local SMALL_BYTES, LARGE_BYTES = 1000, 300000

assert(os.getenv("GPUSH_SIMT_NVRTC"), "without GPUSH_SIMT_NVRTC, NVRTC would compile nothing")

for _, algorithm in ipairs(algorithms) do
  local name, run = table.unpack(algorithm)
  for _, type in ipairs(TYPES) do
    t.case(("NVRTC compiles %s of %s"):format(name, type), function()
      local before = gpu.cache_stats().compiles
      run(gpu.buffer(type, SMALL_BYTES // gpu.sizeof(type)))
      run(gpu.buffer(type, LARGE_BYTES // gpu.sizeof(type)))
      assert(gpu.cache_stats().compiles > before, "nothing was compiled")
    end)
  end
end
