-- Sweeps batched copies over item type, layout, range size and total size. Compares CUB with gpush,
-- and memcpy_batched with copy_batched.
local on_gpu = gpu.device().backend == "cuda"

---The offset of each range. The ranges lie end to end, either in order or in a random order.
---@param sizes any A buffer.
---@param layout "ordered"|"random"
---@return any offsets A buffer.
local function lay_out(sizes, layout)
  local offsets = gpu.buffer("u32", #sizes)
  if layout == "ordered" then return sizes:exclusive_scan {out = offsets} end
  local order = gpu.shuffle(#sizes)
  sizes:permutation(order):exclusive_scan {out = offsets:permutation(order)}
  return offsets
end

---Random range sizes, in items, whose total is about `p.Bytes` bytes.
---@param p {T: string, Bytes: integer, Min: integer, Max: integer}
---@return any sizes A buffer.
local function draw_sizes(p)
  local count = 2 * p.Bytes // (gpu.sizeof(p.T) * (p.Min + p.Max))
  return gpu.random("u32", math.max(count, 1), {min = p.Min, max = p.Max})
end

gpu.bench {
  name = "batched_copy",
  axes = {
    {T = {"u8", "u32"}},
    {Layout = {"ordered", "random"}},
    {Min = {1, 1, 1, 1, 1, 65536}, Max = {8, 64, 256, 1024, 65536, 65536}},
    {Bytes = on_gpu and gpu.pow2(25, 29, 2) or {1 << 18}},
    {Call = {"memcpy", "copy"}},
    {Impl = gpu.impls()},
  },
  compare = {"Call", "Impl"},
  timeout = on_gpu and 0.2 or 0.05,
  precompile = true,
  setup = function(p)
    local sizes = draw_sizes(p)
    local total = sizes:reduce()
    local from = gpu.ranges(gpu.random(p.T, total), lay_out(sizes, p.Layout))
    local to = gpu.ranges(gpu.buffer(p.T, total), lay_out(sizes, p.Layout))
    local unit = p.Call == "memcpy" and gpu.sizeof(p.T) or 1
    gpu.copy(sizes:transform(function(size) return size * unit end), sizes)
    local copy = gpu[p.Call .. "_batched"]
    return function() return copy(from, to, sizes, {impl = p.Impl}) end
  end,
}
