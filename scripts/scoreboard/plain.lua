-- Times CUDA's own copy and memset, which show the speed that the memory allows.
local SOURCE = [[
#include <cuda_runtime.h>
cudaError_t plain(void *to, const void *from, size_t bytes, bool copies, cudaStream_t stream) {
  return copies ? cudaMemcpyAsync(to, from, bytes, cudaMemcpyDeviceToDevice, stream)
                : cudaMemsetAsync(to, 1, bytes, stream);
}]]

local plain
local known = {copy = {}, memset = {}}

---@param kind "copy"|"memset"
---@param bytes integer
---@return number seconds
local function measure(kind, bytes)
  plain = plain or gpu.native(SOURCE, {name = "plain"})
  local from <close> = gpu.random("u8", bytes)
  local to <close> = gpu.buffer("u8", bytes)
  return gpu.timeit(function() plain(to, from, bytes, kind == "copy") end,
    {flush = "write", timeout = 0.1, batch = false}).median
end

---The size is rounded down to whole 128-byte lines, since any other size slows the plain work.
---@param kind "copy"|"memset"
---@param bytes integer
---@return number seconds
return function(kind, bytes)
  bytes = math.max(bytes // 128, 1) * 128
  known[kind][bytes] = known[kind][bytes] or measure(kind, bytes)
  return known[kind][bytes]
end
