-- Sweeps the segmented algorithms over the sizes of their segments. Compares CUB with gpush.
local ELEMENTS = gpu.device().backend == "cuda" and 1 << 26 or 1 << 14

-- The options of gpu.random_segments.
local SIZES = {
  ["1-8"] = {min = 1, max = 8},
  ["1-1024"] = {min = 1, max = 1024},
  ["1-65536"] = {min = 1, max = 65536},
  ["power law"] = {distribution = "powerlaw", max = 1 << 22},
}

gpu.bench {
  name = "segmented",
  axes = {
    {Algorithm = {"sum", "inclusive_scan", "sort"}},
    {Sizes = {"1-8", "1-1024", "1-65536", "power law"}},
    {Impl = gpu.impls()},
  },
  compare = "Impl",
  timeout = 0.1,
  precompile = true,
  setup = function(p)
    local x = gpu.random("i32", ELEMENTS)
    local offsets = gpu.random_segments(ELEMENTS, SIZES[p.Sizes])
    local options = {
      segments = offsets:copy(gpu.buffer("u32", #offsets)),
      out = gpu.buffer("i32", p.Algorithm == "sum" and #offsets - 1 or ELEMENTS),
      impl = p.Impl,
    }
    return function() return gpu[p.Algorithm](x, options) end
  end,
}
