-- Times an algorithm's call when its code must be compiled, is in the disk cache, or is in memory.
-- The times are by the host's clock.
local COUNT, RANGES = 1024, 32

local ALGORITHMS = {
  select = function(x, out) x:select("x < 50", {out = out}) end,
  copy_batched = function(x, out)
    local size = COUNT // RANGES
    local offsets = gpu.counting(0, size)
    gpu.copy_batched(gpu.ranges(x, offsets), gpu.ranges(out, offsets),
      gpu.constant(size):take(RANGES))
  end,
  sort = function(x, out) x:sort({out = out}) end,
}

local RESETS = {
  compiled = function() gpu.clear_all_caches() end,
  disk = function() gpu.clear_all_caches {disk = false} end,
}

gpu.bench {
  name = "compile_time",
  axes = {
    {Algorithm = {"select", "copy_batched", "sort"}},
    {Code = {"compiled", "disk", "memory"}},
  },
  uses_stream = false,
  precision = 5,
  min_samples = 3,
  setup = function(p)
    local x, out = gpu.random("i32", COUNT, {max = 99}), gpu.buffer("i32", COUNT)
    return function()
      ALGORITHMS[p.Algorithm](x, out)
      gpu.sync()
    end, {reset = RESETS[p.Code]}
  end,
}
