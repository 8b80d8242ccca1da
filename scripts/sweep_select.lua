-- Sweeps select over item type, size and the percentage of items kept. Compares CUB with gpush.
local on_gpu = gpu.device().backend == "cuda"

gpu.bench {
  name = "select",
  axes = {
    {T = {"i8", "i32", "i64"}},
    {Elements = on_gpu and gpu.pow2(16, 28, 6) or gpu.pow2(12, 18, 3)},
    {Keep = {1, 50, 99}},
    {Impl = gpu.impls()},
  },
  compare = "Impl",
  timeout = 0.1,
  precompile = true,
  setup = function(p)
    local x = gpu.random(p.T, p.Elements, {max = 99})
    local out = gpu.buffer(p.T, p.Elements)
    local function keep(v) return v < p.Keep end
    return function() return x:select(keep, {out = out, impl = p.Impl}) end
  end,
}
