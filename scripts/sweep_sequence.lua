-- Sweeps sequence over item type and size. Compares Thrust with gpush.
local on_gpu = gpu.device().backend == "cuda"

gpu.bench {
  name = "sequence",
  axes = {
    {T = {"i8", "i16", "i32", "i64"}},
    {Elements = on_gpu and gpu.pow2(16, 28, 4) or gpu.pow2(12, 18, 6)},
    {Impl = gpu.impls()},
  },
  compare = "Impl",
  timeout = 0.2,
  precompile = true,
  setup = function(p)
    local out = gpu.buffer(p.T, p.Elements)
    return function() return gpu.sequence(out, 0, 1, {impl = p.Impl}) end
  end,
}
