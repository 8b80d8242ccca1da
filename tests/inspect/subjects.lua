-- The work that the tests inspect, and the findings that each gets on an H200: a part of each
-- sentence, in order. `make` needs a GPU, and returns the work.
local gpu = require "gpush"

local N = 1 << 26
local SOURCE = debug.getinfo(1, "S").source:match("^@(.*)/") .. "/kernels.cu"

local subjects = {}

local function add(name, findings, make)
  subjects[#subjects + 1] = {name = name, findings = findings, make = make}
end

-- A planted subject gets its last finding on any GPU.
local function plant(...)
  add(...)
  subjects[#subjects].is_planted = true
end

local function launching(name, shape, argument, times)
  return function()
    local kernel = gpu.kernel({file = SOURCE}, {name = name})
    local x, y = gpu.random("f32", 2 * N), gpu.buffer("f32", N)
    return function()
      for _ = 1, times or 1 do kernel:launch(shape, x, y, argument) end
    end
  end
end

local function threads(count) return {grid = count // 256, block = 256} end

local MEMORY, CONFLICTS, NOTHING = "Bound by memory:", "has bank conflicts", "No rule applies"

plant("copy", {MEMORY}, launching("copy", threads(N // 4), N // 4))
plant("stride 2", {MEMORY, "load touches 8 sectors where 4 would do"},
  launching("strided", threads(N), 2))
plant("stride 8", {MEMORY, "load touches 32 sectors where 4 would do"},
  launching("strided", threads(N // 4), 8))
plant("bank conflicts", {"Bound by L1", CONFLICTS}, launching("banks", threads(N // 4), 32))
plant("spills", {"Registers spill"}, launching("spilling", threads(N // 16), 8))
plant("few blocks", {"The grid is too small: 8 blocks for"},
  launching("copy", {grid = 8, block = 256}, N // 64))
plant("few warps", {"The grid is too small: it has"},
  launching("copy", {grid = 256, block = 32}, N // 16))
plant("registers", {"Occupancy is limited by registers"}, launching("greedy", threads(N), 0))
plant("shared memory", {"Occupancy is limited by shared memory: with 90.0 kB a block"},
  launching("copy", {grid = N // 1024, block = 256, shared = 90000}, N // 4))
plant("small blocks", {"Occupancy is limited by small blocks"},
  launching("copy", {grid = N // 128, block = 32}, N // 4))
plant("tiny launches", {"Many tiny launches: 20 take"}, launching("copy", threads(1024), 1024, 20))

plant("pinned memory", {"the host's memory"}, function()
  local x, y = gpu.buffer("i32", N // 16, {memory = "pinned"}), gpu.buffer("i32", N // 16)
  return function() x:copy(y) end
end)

plant("download", {"Copies between the host and the device"}, function()
  local x = gpu.random("i32", N // 256)
  return function() x:transform("x + 1"):totable() end
end)

local SIDE = 8192
local function tiles(side, rows) return {grid = {side // 32, side // rows}, block = {32, 8}} end

add("scalar copy", {"Bound by memory latency"}, launching("strided", threads(N), 1))
add("no bank conflicts", {"Bound by compute"}, launching("banks", threads(N // 4), 33))
add("arithmetic", {NOTHING}, launching("arithmetic", threads(N // 16), 256))
add("doubles", {"the FP64 units run at"}, launching("logistic", threads(N // 16), 256))
add("atomics", {NOTHING}, launching("contended", threads(N // 256), 1))
add("gather", {"the loads are not coalesced"}, launching("gather", threads(N // 4), N))
add("naive transpose", {"Bound by L2", "store touches 32 sectors where 4 would do"},
  launching("naive_transpose", tiles(SIDE, 8), SIDE))
add("tiled transpose", {"Bound by L1", CONFLICTS},
  launching("tiled_transpose<0>", tiles(SIDE, 32), SIDE))
add("padded transpose", {MEMORY}, launching("tiled_transpose<1>", tiles(SIDE, 32), SIDE))
add("naive product", {"Bound by L1"}, launching("naive_product", tiles(1024, 8), 1024))

local function calling(call)
  return function()
    local x, out = gpu.random("i32", N), gpu.buffer("i32", N)
    return function() call(x, out) end
  end
end

add("gpush select", {MEMORY}, calling(function(x, out) x:select("x > 0", {out = out}) end))
add("gpush sort", {CONFLICTS}, calling(function(x, out) x:sort {out = out} end))
add("cub select", {"DeviceSelectSweepKernel: " .. NOTHING},
  calling(function(x, out) x:select("x > 0", {out = out, impl = "cub"}) end))
add("cub sort", {"DeviceRadixSortOnesweepKernel: " .. NOTHING},
  calling(function(x, out) x:sort {out = out, impl = "cub"} end))

local CUBLAS = [[
#include <cublas_v2.h>
int product(const void *x, void *y, int n, bool is_bf16, cudaStream_t stream) {
  static cublasHandle_t handle;
  if (!handle) cublasCreate(&handle), cublasSetStream(handle, stream);
  cudaDataType type = is_bf16 ? CUDA_R_16BF : CUDA_R_32F;
  float one = 1, zero = 0;
  return cublasGemmEx(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, x, type, n, x, type, n,
                      &zero, y, type, n, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
}]]

local function multiplying(type)
  return function()
    local product, n = gpu.native(CUBLAS, {name = "product", links = {"cublas"}}), 4096
    local x, y = gpu.random(type, n * n), gpu.buffer(type, n * n)
    return function() assert(product(x, y, n, type == "bf16") == 0) end
  end
end

add("cuBLAS f32", {"Bound by compute", "More would gain little"}, multiplying("f32"))
add("cuBLAS bf16", {"Bound by compute: the tensor cores"}, multiplying("bf16"))

return subjects
