-- Times a library call that waits for the device. The option `sync = true` is not required: gpush
-- notices the wait during warm-up, and gives the same time in the same mode.
local gpu = require "gpush"
if gpu.device().backend ~= "cuda" then return print("This example needs a GPU.") end

local sequence = gpu.native([[
#include <thrust/execution_policy.h>
#include <thrust/sequence.h>

void sequence(int *items, size_t n, cudaStream_t stream) {
  thrust::sequence(thrust::cuda::par.on(stream), items, items + n);
}]], {name = "sequence"})

for _, announced in ipairs {true, false} do
  local items <close> = gpu.buffer("i32", (64 << 20) // gpu.sizeof("i32"))
  local time = gpu.timeit(function() sequence(items, #items) end, {
    sync = announced,
    check = function() return gpu.equal(items, gpu.counting():take(#items)) end,
    elements = #items,
    bytes = items.bytes,
  })
  print(("sync = %-5s  mode %s  %s"):format(announced, time.mode, time))
end
