-- The batched kernels choose among paths by the ranges' sizes and by how they lie.
local gpu = require "gpush"
local model = require "model"
local t = require "check"

local function starts(sizes, first, gap_after)
  local offsets = {}
  for r, size in ipairs(sizes) do offsets[r], first = first, first + size + gap_after(r) end
  return offsets, first
end

local function no_gap() return 0 end

-- Both buffers end with their last range, so that a load or a store that strays is caught.
local function copies(type, sizes, from_gap, to_gap)
  local from_offsets, from_extent = starts(sizes, math.random(0, 40), from_gap)
  local to_offsets, to_extent = starts(sizes, math.random(0, 40), to_gap)
  local from, to = gpu.random(type, from_extent), gpu.random(type, to_extent)
  local expected = to:collect()
  for r, size in ipairs(sizes) do
    from:slice(from_offsets[r], size):copy(expected:slice(to_offsets[r]))
  end
  gpu.copy_batched(from:ranges(from_offsets), to:ranges(to_offsets), sizes)
  t.is({gpu.equal(to, expected)}, {true})
end

for _, type in ipairs {"u8", "i32"} do
  t.case(type .. ": ranges that lie end to end on both sides, on one, or now and then", function()
    math.randomseed(1)
    local function rare_gap() return math.random(6) == 1 and math.random(20) or 0 end
    local function some_gap() return math.random(3) end
    for _, gaps in ipairs {{no_gap, no_gap}, {rare_gap, no_gap}, {rare_gap, rare_gap},
      {some_gap, no_gap}, {no_gap, some_gap}} do
      local sizes = model.list(150, function(r)
        return r % 50 == 7 and 9000 or math.random(0, 1) * math.random(120)
      end)
      copies(type, sizes, table.unpack(gaps))
    end
  end)

  t.case(type .. ": ranges that are nearly all long, among some that are short", function()
    math.randomseed(2)
    local sizes = {1, 40000, 255, 256, 257, 1024, 1025, 0, 8191, 8192, 8193, 70001, 65536}
    copies(type, sizes, function() return math.random(0, 17) end, no_gap)
  end)
end

t.case("a function knows where in a long range each item lies", function()
  local size = 50001
  local out = gpu.buffer("i32", 2 * size + 3)
  gpu.copy_batched(gpu.ranges(function(r, j) return r * size + j end),
    out:ranges {3, size + 3}, {size, size})
  t.is({gpu.equal(out:slice(3), gpu.counting():take(2 * size))}, {true})
end)

t.case("long ranges of wide items go to a zip", function()
  local size = 20011
  local from = gpu.zip(gpu.counting(), gpu.counting(0, 2), gpu.counting(0, 3)):take(2 * size)
  local out = gpu.zip(gpu.buffer("i64", #from), gpu.buffer("i64", #from), gpu.buffer("i64", #from))
  gpu.copy_batched(from:collect():ranges {size, 0}, out:ranges {size, 0}, {size, size})
  t.is({gpu.equal(out, from)}, {true})
end)

t.case("long ranges that overfill the queue are still copied", function()
  local size, count = 30000, 9
  local from, out = gpu.random("u8", size, {seed = 3}), gpu.buffer("u8", 2 * size + 1)
  local offsets = model.list(count, function(r) return r == count and size + 1 or 0 end)
  local sizes = gpu.constant(size):take(count)
  gpu.memcpy_batched(from:ranges(gpu.constant(0)), out:ranges(offsets), sizes)
  t.is({gpu.equal(out:slice(size + 1), from)}, {true})
  t.is(out[size], 0)
end)
