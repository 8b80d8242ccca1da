-- nvcc compiles each source that calls CUB. The shim cannot run CUB, so a call that was compiled
-- and loaded then fails within CUB. That takes ten seconds, and is done for one algorithm. At full
-- depth the others are compiled as far as PTX, which gpush then fails to load.
local gpu = require "gpush"
local sample_calls = require "sample_calls"
local t = require "check"

local STOPS_AT_PTX = (os.getenv("NVCC_APPEND_FLAGS") or ""):find("-ptx", 1, true)
local FAILURE = STOPS_AT_PTX and ": cannot load compiled code: " or ": CUB failed: "

for _, algorithm in ipairs(sample_calls.algorithms) do
  if STOPS_AT_PTX and t.is_full() and not algorithm.is_twin or algorithm.name == "copy_batched" then
    t.case("nvcc compiles " .. algorithm.title, function()
      if #gpu.impls() == 1 then t.skip("needs nvcc") end
      local message = t.fails(algorithm.name .. ": ", function()
        sample_calls.call(algorithm, gpu.buffer("i32", 100), "cub")
      end)
      assert(message:find(FAILURE), message)
    end)
  end
end
