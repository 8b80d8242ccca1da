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

-- Neighbouring types get different sizes. sm_75 gets the size that the oldest toolkit's sm_90 lacks.
for index, algorithm in ipairs(algorithms) do
  local name, run = table.unpack(algorithm)
  for _, number in ipairs(type_numbers(index)) do
    local type = TYPES[number]
    local bytes = SIZES[(index + (ARCHITECTURE == "sm_75" and 0 or number)) % #SIZES + 1]
    t.case(("NVRTC compiles %s of %s"):format(name, type), function()
      local before = gpu.cache_stats().compiles
      run(gpu.buffer(type, bytes // gpu.sizeof(type)))
      assert(gpu.cache_stats().compiles > before, "nothing was compiled")
    end)
  end
end
