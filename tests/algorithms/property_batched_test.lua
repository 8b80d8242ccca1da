-- The batched copies against the model: every form of range, through random iterator trees.
local gpu = require "gpush"
local model = require "model"
local property = require "property"

local random = math.random

local function near_a_power() return (1 << random(0, 13)) + random(-1, 1) end
local function up_to(longest) return function() return random(0, longest) end end
local function skewed(longest)
  return function(r) return r % 97 == 1 and random(longest) or random(0, 3) end
end

-- Each workload is a number of ranges, and a function that draws a range's size.
local WORKLOADS = {
  {0, up_to(1)}, {1, up_to(1)}, {40, up_to(0)}, {1, function() return 70001 end}, {31, up_to(8)},
  {32, up_to(40)}, {33, up_to(300)}, {255, up_to(2)}, {256, up_to(64)}, {257, up_to(16)},
  {1025, up_to(8)}, {9000, up_to(3)}, {24, near_a_power}, {24, near_a_power}, {300, skewed(20000)},
}

-- Ranges that do not overlap, in order or not, touching or apart. Gives their offsets and extent.
local function lay_out(sizes)
  local order = model.list(#sizes, function(r) return r end)
  local offsets, extent, gap = {}, 0, model.pick {0, 5}
  for _, r in ipairs(random(2) == 1 and order or model.shuffled(order)) do
    offsets[r] = extent + random(0, gap)
    extent = offsets[r] + sizes[r]
  end
  return offsets, extent
end

local function as_ranges(shape, use, depth)
  local tree, offset_tree = shape.tree(use, nil, depth), shape.tree("read", "i32")
  return function(items, offsets)
    local x, expect = tree:holding(items)
    return gpu.ranges(x, (offset_tree:holding(offsets))), expect
  end
end

local function as_list(shape, use)
  local tree = shape.tree(use, nil, 0)
  return function(items, offsets, sizes)
    local x, expect = tree:holding(items)
    return model.list(#sizes, function(r) return x:slice(offsets[r], sizes[r]) end), expect
  end
end

-- A source returns a function that takes the sizes, and returns the argument `from` and its model.
-- Source ranges may overlap.
local function stored(form)
  return function(shape, depth)
    local describe = form(shape, "read", depth)
    return function(sizes)
      local longest = model.reduce(sizes, math.max, 0)
      local items = model.items(shape.type, longest + random(0, 500))
      local offsets = model.map(sizes, function(size) return random(0, #items - size) end)
      local function item(r, j) return items[offsets[r + 1] + j + 1] end
      return describe(items, offsets, sizes), item
    end
  end
end

local function repeated(shape)
  local tree = shape.tree("read")
  return function(sizes)
    local values = model.items(shape.type, #sizes)
    return gpu.repeats((tree:holding(values))), function(r) return values[r + 1] end
  end
end

local function computed()
  return function()
    local factor = random(1000)
    local function item(r, j) return (r * factor + j) % 127 end
    return gpu.ranges(item), item
  end
end

local function test(algorithm, name, source, destination, plan)
  local counts_bytes = algorithm == "memcpy_batched"
  local depth = counts_bytes and 0 or nil
  property.shapes(algorithm .. " " .. name, plan, function(shape)
    local make_from, make_to = source(shape, depth), destination(shape, "write", depth)
    local size_tree = shape.tree("read", model.pick {"i32", "u32", "i64"})
    local unit = counts_bytes and gpu.sizeof(shape.type) or 1
    for _, workload in ipairs(WORKLOADS) do
      property.at_size(workload[1], function(count)
        local sizes = model.list(count, workload[2])
        local offsets, extent = lay_out(sizes)
        local items = model.items(shape.type, extent)
        local from, item_of = make_from(sizes)
        local to, expect = make_to(items, offsets, sizes)
        local given = size_tree:holding(model.map(sizes, function(size) return size * unit end))
        gpu[algorithm](from, to, given, {impl = shape.impl})
        expect(model.copy_batched(item_of, items, offsets, sizes))
      end)
    end
  end)
end

local BYTES = {"u8", "(u8,u8,u8)", "i32"}

test("copy_batched", "of ranges", stored(as_ranges), as_ranges, {gpush = 6, cub = 2})
test("copy_batched", "of repeats", repeated, as_ranges, {gpush = 3, cub = 1})
test("copy_batched", "of a function", computed, as_ranges, {gpush = 2, types = {"i8", "i64"}})
test("copy_batched", "between lists", stored(as_list), as_list, {gpush = 2, cub = 1})
test("memcpy_batched", "of ranges", stored(as_ranges), as_ranges,
     {gpush = 3, cub = 1, types = BYTES})
test("memcpy_batched", "from a list", stored(as_list), as_ranges, {gpush = 1, types = BYTES})
test("memcpy_batched", "to a list", stored(as_ranges), as_list, {gpush = 1, cub = 1, types = BYTES})
