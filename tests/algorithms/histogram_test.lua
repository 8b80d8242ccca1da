-- histogram: its rules, its arithmetic, and each way of counting.
local gpu = require "gpush"
local model = require "model"
local property = require "property"
local t = require "check"

local NAN, INF = 0 / 0, math.huge
local MIN, MAX = math.mininteger, math.maxinteger

local function i32(list) return gpu.buffer("i32", list) end
local function on_gpu(all, few) return t.is_real_gpu() and all or few end

-- `bin_of` gives an item's bin, from 0, or nil.
local function count(items, bins, bin_of)
  local counts = model.list(bins, function() return 0 end)
  for _, item in ipairs(items) do
    local bin = bin_of(item)
    if bin then counts[bin + 1] = counts[bin + 1] + 1 end
  end
  return counts
end

local function by_edges(edges)
  return function(item)
    if not (item >= edges[1] and item < edges[#edges]) then return nil end
    local low, high = 1, #edges
    while high - low > 1 do
      local middle = (low + high) // 2
      if edges[middle] <= item then low = middle else high = middle end
    end
    return low - 1
  end
end

t.case("integers have a bin each from min on, unless max is given", function()
  local x = i32 {0, 1, 1, 3, 4, -1}
  t.is({x:histogram(4), x:histogram(2, {min = -1}), x:histogram(2, {max = 4.0})},
       {{1, 2, 0, 1}, {1, 1}, {3, 1}})
  t.is(x:histogram(5, {min = 0, max = 2}), {1, 0, 2, 0, 0})
  t.is({x:take(0):histogram(2), x:histogram(1).type}, {{0, 0}, "i64"})
end)

t.case("any byte but zero is true", function()
  t.is(gpu.buffer("u8", {0, 1, 7}):view("bool"):histogram(2), {1, 2})
end)

t.case("bytes share their bins in runs of every length", function()
  local x = gpu.random("i8", 3001)
  local items = x:totable()
  for _, width in ipairs {1, 2, 7, 32, 33, 250} do
    local bins = 250 // width
    t.is(x:histogram(bins, {min = -125, max = bins * width - 125}), count(items, bins, function(v)
      return v >= -125 and v + 125 < bins * width and (v + 125) // width or nil
    end))
  end
  t.is(x:transform("x > 0"):histogram(2)[1], x:count("x > 0"))
end)

t.case("the range may be all of a 64-bit type", function()
  t.is(gpu.histogram({MIN, -1, 0, MAX}, 2, {min = MIN, max = 2^63}), {2, 2})
  t.is(gpu.histogram({MIN, -1, 0, MAX}, 2, {min = MIN, max = MAX}), {2, 1})
  local unsigned = gpu.buffer("u64", {0, MAX, MIN, -2, -1})
  t.is({unsigned:histogram(4, {max = 2^64}), unsigned:histogram(1, {min = MIN, max = -1})},
       {{1, 1, 1, 2}, {2}})
end)

-- Bin b starts at the offset ceil(b * width / bins). `width` is unsigned, and so are the offsets.
local function first_offsets(width, bins)
  local whole = (width >> 1) // bins << 1
  whole = whole + (width - whole * bins) // bins
  local rest = width - whole * bins
  return model.list(bins + 1, function(b) return (b - 1) * whole - (1 - b) * rest // bins end)
end

for _, type in ipairs(on_gpu({"i32", "u32", "i64", "u64"}, {"i32", "i64"})) do
  property.case(type .. ": the first and the last integer of every bin fall in it", function()
    local bits = 8 * gpu.sizeof(type)
    for _ = 1, on_gpu(300, 24) do
      local bins = math.random(2, 60)
      local width = math.random(0) >> 64 - model.pick {bits, math.random(9, bits)} | 256
      local min = (type:find("^i") and -1 << bits - 1 or 0) + (~width & -1 >> 64 - bits) // 2 % 999
      local items = {}
      for _, offset in ipairs(first_offsets(width, bins)) do
        table.move({min + offset - 1, min + offset}, 1, 2, #items + 1, items)
      end
      t.is(gpu.buffer("i64", items):copy(gpu.buffer(type, #items))
             :histogram(bins, {min = min, max = min + width}),
           model.list(bins, function() return 2 end))
    end
  end)
end

t.case("a range may reach beyond the items' type", function()
  t.is(i32 {-(1 << 31), -1, 0, 5}:histogram(4, {min = -(1 << 40), max = 1 << 40}), {0, 2, 2, 0})
end)

for _, type in ipairs(on_gpu({"f16", "bf16", "f32", "f64"}, {"bf16"})) do
  t.case(type .. ": NaN and items outside are not counted", function()
    local x = gpu.buffer(type, {0, 0.5, 0.75, 1, NAN, -0.0, -0.25, INF, -INF})
    for _, impl in ipairs(t.impls()) do
      t.is(x:histogram(2, {min = 0, max = 1, impl = impl}), {2, 2})
    end
  end)
end

t.case("a float that rounding takes past the last bin is in the last bin", function()
  t.is(gpu.buffer("f32", {-2^-30}):histogram(4, {min = -1, max = 0}), {0, 0, 0, 1})
end)

t.case("edges are compared exactly, and may be infinite", function()
  t.is(i32 {1, 10, 99, 100, 0}:histogram {1, 10, 100}, {1, 2})
  t.is(gpu.histogram({0.1, NAN, INF, -INF, -0.0}, {-INF, 0, 0.1, INF}), {1, 1, 1})
end)

t.case("an edge that does not rise is named", function()
  for _, impl in ipairs(t.impls()) do
    for _, bad in ipairs {1.0, 0.5, NAN} do
      t.fails("edge 2 is not above edge 1", function()
        gpu.histogram({0.5}, {0, 1, bad}, {impl = impl, check_bounds = true})
      end)
    end
  end
end)

t.case("misuse is named", function()
  local x, floats = i32 {1, 2}, gpu.buffer("f32", 2)
  for _, bins in ipairs {0, -1, 1.5, (1 << 30) + 1, "4", NAN} do
    t.fails("bins must be a whole number from 1 to 2^30", function() x:histogram(bins) end)
  end
  t.fails("from 2 to 2^30 + 1 edges, got 1", function() x:histogram {1} end)
  t.fails(":take(n)", function() x:histogram(gpu.counting()) end)
  t.fails("not with edges", function() x:histogram({1, 2}, {min = 0}) end)
  t.fails("less than max", function() x:histogram(2, {min = 3, max = 3}) end)
  t.fails("min must be a whole number", function() x:histogram(2, {min = 0.5}) end)
  t.fails("max must be a whole number from -2^63", function() x:histogram(2, {max = 2^64}) end)
  t.fails("max must be a number", function() x:histogram(2, {max = "9"}) end)
  t.fails("give max", function() x:histogram(2, {min = MAX}) end)
  t.fails("need the options min and max", function() floats:histogram(2, {max = 1}) end)
  t.fails("finite, as f32", function() floats:histogram(2, {min = 0, max = 1e39}) end)
  t.fails("finite, as f32", function() floats:histogram(2, {min = NAN, max = 1}) end)
  t.fails("less than max, as f32", function() floats:histogram(2, {min = 1, max = 1 + 1e-9}) end)
  t.fails("too narrow", function() floats:histogram(2, {min = 0, max = 1e-44}) end)
  t.fails("booleans or numbers", function() x:zip(x):histogram(2) end)
  t.fails("up to 64 bits", function() gpu.buffer("i128", 1):histogram(2) end)
  t.fails("too short", function() x:histogram(3, {out = i32 {0, 0}}) end)
  t.fails("overlap", function() x:histogram(2, {out = x}) end)
  t.fails("overlap", function() i32 {1}:histogram(x, {out = x:slice(1)}) end)
end)

t.case("the traffic is the items and the counts", function()
  t.not_on_shim("cannot time anything")
  local x = i32 {1, 2, 3}
  local time = gpu.timeit(function() x:histogram(10) end, {timeout = 0})
  t.is({time.elements, time.bytes}, {3, 3 * 4 + 10 * 8})
end)

-- Checks a histogram of bins of width 1 on the device, against the runs of the sorted items.
local function agrees_with_sort(x, bins)
  local inside = x:select(function(v) return v >= 0 and v < bins end):sort()
  local values, lengths = inside:run_lengths()
  local want = gpu.buffer("i64", bins):fill(0)
  lengths:copy(want:permutation(values))
  t.is({gpu.equal(x:histogram(bins), want)}, {true})
end

-- The bins fit in a block, or are cut into parts, or are too many for that. On the shim the longer
-- input takes two rounds.
for _, bins in ipairs(on_gpu({100, 40000, 70001, 500000, 3000000}, {70001, 200000})) do
  property.case(bins .. " bins count even, frequent and sorted items", function()
    local n = on_gpu(5000011, bins < 100000 and 20011 or 280003)
    local items = model.list(property.PERIOD, function(i)
      return i < 2000 and i // 100 or math.random(3) == 1 and math.random(-9, bins + 9) or bins - 1
    end)
    if t.is_real_gpu() then
      agrees_with_sort(property.cycle("i32", items, n):collect(), bins)
      agrees_with_sort(gpu.random("i32", n, {min = -9, max = bins + 9}):sort(), bins)
    end
    items = model.list(math.min(n, 280003), function(i) return items[i % #items + 1] end)
    t.is(i32(items):histogram(bins),
         count(items, bins, function(v) return v >= 0 and v < bins and v or nil end))
  end)
end

property.case("edges that are too many for shared memory are searched in two stages", function()
  local edges = model.list(5003, function(i) return i * i end)
  local items = model.list(900, function() return model.pick(edges) - math.random(0, 1) end)
  t.is(i32(model.join(items, {0, 1, 5003 * 5003})):histogram(edges),
       count(model.join(items, {1}), #edges - 1, by_edges(edges)))
end)

t.case("a bin counts past 2^32, and so does each block", function()
  t.on_gpu()
  local n = (gpu.device().sm_count << 32) + (1 << 33) + 5
  t.is(gpu.constant(3):take(n):histogram(4), {0, 0, 0, n})
  local floats, bytes = gpu.buffer("f64", 2), gpu.constant(1, "u8"):take((1 << 33) + 1)
  t.is(bytes:histogram(2, {out = floats}), {0.0, 2^33 + 1})
  t.is(gpu.constant(7):take((1 << 32) + 9):histogram(1 << 21)[7], (1 << 32) + 9)
end)

t.case("CUB counts negative bytes, and says which ranges it cannot take", function()
  t.on_gpu()
  local x = gpu.buffer("i8", {-128, -1, 0, 5})
  t.is(x:histogram(2, {min = -128, max = 128, impl = "cub"}), {2, 2})
  t.fails("unsupported:", function() gpu.histogram({1}, 4, {max = MAX, impl = "cub"}) end)
end)

local TYPES = {"u8", "i32", "f32", "i16", "i8", "f64", "u32", "i64", "u16", "u64"}

local function test(name, plan, draw_bins)
  property.shapes(name, plan, function(shape)
    local input = shape.tree("read")
    local output = shape.tree("write", model.pick {"i32", "i64", "u32", "f64"})
    property.at_few_sizes(shape.type, function(n)
      local items = model.items(shape.type, n)
      local bins, options, bin_count, bin_of = draw_bins(shape)
      local out, expect = output:make(bin_count + math.random(0, 2))
      options.out, options.impl = out, shape.impl
      t.is(#input:holding(items):histogram(bins, options), bin_count)
      expect(count(items, bin_count, bin_of))
    end)
  end)
end

-- The range starts and ends near two items. For floats its width is a power of two, so that the
-- model's arithmetic is exact too. Wide integers are binned by their top bits, for the same reason.
test("histogram", {gpush = 3, cub = 2, types = TYPES}, function(shape)
  local bins, ends = math.random(model.pick {3, 300, 9000}), model.items(shape.type, 2)
  local unit = shape.type:find("[iu]64") and 1 << 48 or 1
  local min = math.floor(math.min(ends[1], ends[2])) // 2
  local width = math.abs(math.floor(ends[1] / unit - ends[2] / unit)) // 4 + 1
  if shape.type:find("^f") then width = 1 << math.random(0, 7) end
  if unit > 1 then
    bins = math.random(3)
    width = width * bins // 3 // bins * bins + bins
  end
  return bins, {min = min, max = min + width * unit}, bins, function(v)
    if v < min or v >= min + width * unit then return nil end
    return math.floor((unit > 1 and (v - min) // unit or v - min) * bins // width)
  end
end)

test("histogram by edges", {gpush = 2, cub = 1, types = TYPES}, function(shape)
  local edges = model.unique(model.sort(model.items(shape.type, model.pick {9, 40, 700})))
  return gpu.buffer(shape.type, edges), {}, #edges - 1, by_edges(edges)
end)
