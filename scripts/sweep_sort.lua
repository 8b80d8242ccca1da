-- Sweeps sort over key type, size and the entropy of the keys' bits. Compares CUB with gpush.
local on_gpu = gpu.device().backend == "cuda"

gpu.bench {
  name = "sort",
  axes = {
    {T = {"i16", "i32", "i64", "f32"}},
    {Elements = on_gpu and gpu.pow2(16, 28, 6) or gpu.pow2(10, 14, 4)},
    {Entropy = {1, 0.544, 0.201}},
    {Impl = gpu.impls()},
  },
  compare = "Impl",
  timeout = 0.1,
  precompile = true,
  setup = function(p)
    local keys = gpu.random(p.T, p.Elements, {entropy = p.Entropy})
    -- Sorting into `out` leaves the keys unsorted for the next sample. They have no NaN, so CUB's
    -- radix sort can take the floats too.
    local options = {out = gpu.buffer(p.T, p.Elements), impl = p.Impl,
      method = p.Impl ~= "gpush" and "radix" or nil}
    return function() return keys:sort(options) end
  end,
}
