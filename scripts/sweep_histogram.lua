-- Sweeps histogram over item type, size, number of bins and the entropy of the items' bits.
-- Compares CUB with gpush.
local on_gpu = gpu.device().backend == "cuda"

gpu.bench {
  name = "histogram",
  axes = {
    {T = {"u8", "u16", "u32"}},
    {Elements = on_gpu and gpu.pow2(16, 28, 6) or gpu.pow2(10, 14, 4)},
    {Bins = {32, 2048, 65536}},
    {Entropy = {1, 0.201}},
    {Impl = gpu.impls()},
  },
  compare = "Impl",
  timeout = 0.1,
  precompile = true,
  setup = function(p)
    local values = 1 << 8 * gpu.sizeof(p.T)
    if p.Bins > values then return nil, "more bins than values" end
    -- The bins cover the whole type, so a low entropy crowds the items into the first.
    local x = gpu.random(p.T, p.Elements, {entropy = p.Entropy})
    local options = {max = values, out = gpu.buffer("i32", p.Bins), impl = p.Impl}
    return function() return x:histogram(p.Bins, options) end
  end,
}
