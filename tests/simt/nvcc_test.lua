-- nvcc compiles each source that calls CUB. The shim cannot run CUB, so a call that was compiled
-- and loaded then fails within CUB. Each takes some seconds, so the quick depth has only one.
local gpu = require "gpush"
local sample_calls = require "sample_calls"
local t = require "check"

for _, algorithm in ipairs(sample_calls.algorithms) do
  if t.is_full() and not algorithm.is_twin or algorithm.name == "copy_batched" then
    t.case("nvcc compiles " .. algorithm.title, function()
      if #gpu.impls() == 1 then t.skip("needs nvcc") end
      local message = t.fails(algorithm.name .. ": ", function()
        sample_calls.call(algorithm, gpu.buffer("i32", 100), "cub")
      end)
      if message:find("^unsupported: .* needs CCCL") then t.skip("needs a newer CCCL") end
      assert(message:find(": CUB failed: "), message)
    end)
  end
end
