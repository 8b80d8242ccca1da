-- The batched copies that the scoreboard measures.
local ranges = {}

---Random range sizes, uniform between two bounds. The last is shortened to make the sum `total`.
---@param bounds string Such as "1-256", or "256" for one size.
---@param total integer
---@return any sizes A buffer.
local function draw_sizes(bounds, total)
  local min, max = tonumber(bounds:match("^%d+")), tonumber(bounds:match("%d+$"))
  local drawn = gpu.random("u32", 3 * total // (min + max) + 100, {min = min, max = max})
  local starts = drawn:exclusive_scan()
  local count = #starts:select(function(start) return start < total end, {out = gpu.discard()})
  drawn[count - 1] = total - starts[count - 1]
  return drawn:take(count)
end

---@return any offsets A buffer: the ranges lie end to end, in order.
local function in_order(sizes)
  return sizes:exclusive_scan {out = gpu.buffer("u32", #sizes)}
end

---@return any offsets A buffer: the ranges lie end to end, in a random order.
local function at_random(sizes)
  local offsets, order = gpu.buffer("u32", #sizes), gpu.shuffle(#sizes)
  sizes:permutation(order):exclusive_scan {out = offsets:permutation(order)}
  return offsets
end

---@return any offsets A buffer: the ranges lie in order, with a byte after each.
local function padded(sizes) return in_order(sizes:transform("x + 1")) end

-- For each layout, the functions that place the source ranges and the destination ranges.
local LAYOUTS = {
  ordered = {in_order, in_order},
  random = {at_random, at_random},
  gather = {at_random, in_order},
  padded = {padded, in_order},
}

---@param layout "ordered"|"random"|"gather"|"padded"|"decode"
---@param bounds string The bounds of the ranges' sizes, such as "1-256".
---@param total integer The number of items in all ranges.
---@param impl string
---@return function work
function ranges.work(layout, bounds, total, impl)
  local sizes, options = draw_sizes(bounds, total), {impl = impl}
  if layout == "decode" then
    local from = gpu.repeats(gpu.counting(0, 1, "i32"))
    local to = gpu.ranges(gpu.buffer("i32", total), in_order(sizes))
    return function() return gpu.copy_batched(from, to, sizes, options) end
  end
  local from = gpu.ranges(gpu.random("u8", total + #sizes), LAYOUTS[layout][1](sizes))
  local to = gpu.ranges(gpu.buffer("u8", total), LAYOUTS[layout][2](sizes))
  return function() return gpu.memcpy_batched(from, to, sizes, options) end
end

return ranges
