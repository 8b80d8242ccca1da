-- sort and top_k with segments against the model, through random iterator trees.
local gpu = require "gpush"
local model = require "model"
local property = require "property"
local t = require "check"

local gather = model.gather

-- Offsets from 0 to n, and the option `segments` for them: the offsets, or sometimes their one
-- length. No segment is shorter than `least`, which is at most n.
local function draw_segments(n, least)
  local most, offsets = math.max(model.pick {2, 9, 70, 1500, n}, least, 1), {0}
  local is_even = n > 0 and math.random(3) == 1
  while is_even and n % most ~= 0 do most = math.min(most + 1, n) end
  while offsets[#offsets] < n do
    local stop = offsets[#offsets] + (is_even and most or math.random(least, most))
    offsets[#offsets + 1] = stop + least > n and n or stop
  end
  return offsets, is_even and most or offsets
end

-- The positions, from 1, of each segment's first k keys in sorted order; without k, of all.
local function order_within(keys, offsets, less, is_descending, k)
  local order = {}
  for s = 2, #offsets do
    local start = offsets[s - 1]
    local segment = table.move(keys, start + 1, offsets[s], 1, {})
    local own = model.sort_order(segment, less, is_descending)
    for i = 1, k or #own do order[#order + 1] = start + own[i] end
  end
  return order
end

local function test(name, count, types, body)
  property.shapes(name, {gpush = count, cub = 1, types = types}, body)
end

local function by_part(a, b) return a % 8 > b % 8 end

test("segments in place, by a part of the key", 1, {"i16", "u32"}, function(shape)
  local tree = shape.tree("both")
  property.at_few_sizes(shape.type, function(n)
    local keys, offsets, segments = model.keys(shape.type, n), draw_segments(n, 0)
    local x, expect = tree:holding(keys)
    x:sort(by_part, {segments = segments, impl = shape.impl})
    expect(gather(keys, order_within(keys, offsets, by_part)))
  end)
end)

local KEY_TYPES = {"f32", "(i16,bool,i16)", "u64", "(i64,i32,i16,i8,i8)"}

test("segments into out", 2, KEY_TYPES, function(shape)
  local input, output = shape.tree("read"), shape.tree("write")
  local offset_tree = shape.tree("read", "i32")
  local is_descending = shape.index % 2 == 1
  property.at_few_sizes(shape.type, function(n)
    local keys, offsets, segments = model.keys(shape.type, n), draw_segments(n, 0)
    local x, expect_input = input:holding(keys)
    local out, expect = output:make(n + math.random(0, 2))
    if segments == offsets then segments = offset_tree:holding(offsets) end
    x:sort {segments = segments, out = out, descending = is_descending, impl = shape.impl}
    expect(gather(keys, order_within(keys, offsets, nil, is_descending)))
    expect_input {}
  end)
end)

test("segments with values", 1, {"(f32,u32,i8)", "i64"}, function(shape)
  local key_tree, value_tree = shape.tree("both", "i8"), shape.tree("both")
  property.at_few_sizes(shape.type, function(n)
    local keys, items = model.keys("i8", n), model.items(shape.type, n)
    local offsets, segments = draw_segments(n, 0)
    local x, expect_keys = key_tree:holding(keys)
    local values, expect_values = value_tree:holding(items)
    x:sort {segments = segments, values = values, impl = shape.impl}
    local order = order_within(keys, offsets)
    expect_keys(gather(keys, order))
    expect_values(gather(items, order))
  end)
end)

property.shapes("top_k of segments", {gpush = 2}, function(shape)
  local tree, smallest = shape.tree("read"), shape.index % 2 == 0
  local positions = gpu.counting(1)
  property.at_few_sizes(shape.type, function(n)
    local keys, k = model.keys(shape.type, n), math.random(0, math.min(model.pick {5, 100}, n))
    local offsets, segments = draw_segments(n, k)
    local order = order_within(keys, offsets, nil, not smallest, k)
    local options = {segments = segments, values = positions, smallest = smallest}
    t.is({tree:holding(keys):top_k(k, options)}, {gather(keys, order), order})
  end)
end)
