-- No kernel has the instruction that ptxas gets wrong (clamp_count in device/count_between.cuh).
-- Its fault may show only as a read past a buffer's end, which other tests can miss.
local gpu = require "gpush"
local sample_calls = require "sample_calls"
local t = require "check"

for _, algorithm in ipairs(sample_calls.algorithms) do
  if algorithm.has_own_kernels and not algorithm.is_twin then
    t.case(algorithm.title .. " tests no result of a fused clamp", function()
      t.on_gpu()
      for type, length in pairs {i8 = 1 << 25, i32 = 1000, f64 = 1 << 22} do
        local x = gpu.buffer(type, length)
        local ok, sass = pcall(gpu.explain, function() sample_calls.call(algorithm, x) end,
          {as = "sass"})
        if not ok and sass:find("needs nvdisasm") then t.skip("needs nvdisasm") end
        assert(ok and sass:find("EXIT"), sass)
        t.is(sass:match("VIMNMX%.RELU R%d+, P[^;]*"), nil)
      end
    end)
  end
end
