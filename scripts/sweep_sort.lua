-- Sweeps sort over key type, size and comparator, for keys alone and for pairs. A GPU always uses
-- CUB, so there is no second implementation to compare. i32 in the default order gets the radix
-- sort, and the other states the merge sort.
local on_gpu = gpu.device().backend == "cuda"

local comparators = {descending = "x > y"}

gpu.bench {
  name = "sort",
  axes = {
    {T = {"i32", "f64"}},
    {Items = {"keys", "pairs"}},
    {Elements = on_gpu and gpu.pow2(16, 28, 6) or gpu.pow2(10, 14, 4)},
    {Order = {"default", "descending"}},
  },
  timeout = 0.2,
  setup = function(p)
    -- Sorting into `out` leaves the keys unsorted for the next sample.
    local keys, out = gpu.random(p.T, p.Elements), gpu.buffer(p.T, p.Elements)
    local values = p.Items == "pairs" and gpu.sequence(gpu.buffer("i32", p.Elements)) or nil
    local less, options = comparators[p.Order], {out = out, values = values}
    local reset = values and function() gpu.sequence(values) end
    return function() return keys:sort(less, options) end, {reset = reset}
  end,
}
