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

-- The entries of `list` to try for algorithm number `index`. At the quick depth each algorithm is
-- compiled twice, with different entries: for sm_75, and for one of the newer architectures. At
-- full depth sm_90 gets every entry, and each other architecture two.
local function share_of(list, index)
  if t.is_full() and ARCHITECTURE == "sm_90" then return list end
  if t.is_full() then
    local first = ARCHITECTURE == "sm_75" and index or index + 1
    return {list[first % #list + 1], list[(first + 1) % #list + 1]}
  end
  if ARCHITECTURE == "sm_75" then return {list[index % #list + 1]} end
  local newer = index % 2 == 0 and "sm_90" or "sm_120"
  return {ARCHITECTURE == newer and list[(index + 1) % #list + 1] or nil}
end

-- At full depth sm_90 gets both sizes of every type, and each other architecture one of them.
local function sizes_for(index)
  if not t.is_full() or ARCHITECTURE == "sm_90" then return share_of(SIZES, index) end
  return {SIZES[ARCHITECTURE == "sm_75" and index % 2 + 1 or 2 - index % 2]}
end

for index, algorithm in ipairs(algorithms) do
  local name, run = table.unpack(algorithm)
  for number, type in ipairs(share_of(TYPES, index)) do
    t.case(("NVRTC compiles %s of %s"):format(name, type), function()
      local before = gpu.cache_stats().compiles
      for _, bytes in ipairs(sizes_for(index + number - 1)) do
        run(gpu.buffer(type, bytes // gpu.sizeof(type)))
      end
      assert(gpu.cache_stats().compiles > before, "nothing was compiled")
    end)
  end
end
