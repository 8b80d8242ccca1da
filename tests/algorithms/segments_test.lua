-- reduce, argmin and the scans with the option segments.
local gpu = require "gpush"
local property = require "property"
local t = require "check"

local nan = 0 / 0
local FIVE, OFFSETS = {1, 2, 3, 4, 5}, {0, 0, 2, 2, 5, 5}

local function i32(list) return gpu.buffer("i32", list) end

t.each_impl("reduce gives an item for each segment, and init for an empty one", function(impl)
  local x = i32(FIVE)
  local sums = x:sum {segments = OFFSETS, impl = impl}
  t.is({sums, sums.type}, {{0, 3, 0, 12, 0}, "i64"})
  t.is(x:max {segments = OFFSETS, init = 3, impl = impl}, {3, 3, 3, 5, 3})
  t.is(x:take(4):collect():sum {segments = 2, impl = impl}, {3, 7})
  t.is(i32 {}:sum {segments = {0, 0, 0}, impl = impl}, {0, 0})
  t.is(i32 {}:sum {segments = {0}, impl = impl}, {})
end)

t.each_impl("an empty segment with no init is an error that names it", function(impl)
  t.fails("segment 1 is empty, so it needs the option init", function()
    i32(FIVE):min {segments = {0, 2, 2, 5}, impl = impl, check_bounds = true}
  end)
end)

t.each_impl("argmin gives the first best position in each segment, and skips NaN", function(impl)
  local x = gpu.buffer("f64", {nan, 2, 1, 1, nan, nan, math.huge})
  t.is({x:argmin {segments = {0, 4, 4, 6, 7}, impl = impl}},
       {{2, -1, 0, 0}, {1.0, 0.0, nan, math.huge}})
end)

t.each_impl("a scan starts again, from init, in each segment", function(impl)
  t.is(i32(FIVE):inclusive_scan {segments = OFFSETS, impl = impl}, {1, 3, 3, 7, 12})
  t.is(i32(FIVE):exclusive_scan {segments = OFFSETS, init = 10, impl = impl}, {10, 11, 10, 13, 17})
end)

t.case("an operator that can fault never gets padding, or items of two segments", function()
  local function next_item(a, b) return b // (b > a and b // 100 == a // 100 and 1 or 0) end
  local x = gpu.counting():take(9900):collect()
  t.is(x:reduce(next_item, {segments = 100}), (gpu.counting():take(99) * 100 + 99):totable())
  t.is({gpu.equal(x:inclusive_scan(next_item, {segments = 100}), x)}, {true})
end)

local CALLS = {"sum", "inclusive_scan"}

t.case("a bad offset is an error that names its segment", function()
  for _, call in ipairs(CALLS) do
    local function refuses(text, offsets)
      t.fails(text, function() gpu[call](i32(FIVE), {segments = offsets}) end)
    end
    refuses("segment 0 runs from offset 1 to 2, in 5 items; offsets must start at 0", {1, 2, 5})
    refuses("segment 1 runs from offset 3 to 2, in 5 items; offsets must never fall", {0, 3, 2, 5})
    refuses("segment 1 runs from offset 2 to 4, in 5 items; offsets must end at the", {0, 2, 4})
    refuses("segment 1 runs from offset 2 to 9, in 5 items; offsets must stay within", {0, 2, 9})
    refuses("77", {0, 77, 5})
    refuses("-1", {0, -1, 5})
    t.fails("from offset 0 to 1, in 0", function() gpu[call](i32 {}, {segments = {0, 1}}) end)
  end
  t.fails("2.5 has no integer", function() i32(FIVE):sum {segments = {0, 2.5, 5}} end)
end)

t.case("with random offsets, nothing outside the output is written", function()
  for _, n in ipairs {3000, 70000} do
    local x = gpu.random("i32", n)
    for seed, range in ipairs {{min = 0, max = n}, {min = -n, max = 2 * n}, {}} do
      range.seed = seed
      local offsets, whole = gpu.random("i64", n + 1, range), gpu.buffer("i64", n + 200):fill(7)
      for _, call in ipairs(CALLS) do
        t.fails("offsets must", function()
          gpu[call](x, {segments = offsets, out = whole:slice(100, n)})
        end)
        t.is({whole:take(100):totable(), whole:slice(n + 100):totable()},
             {gpu.constant(7):take(100):totable(), gpu.constant(7):take(100):totable()})
      end
    end
  end
end)

t.case("a few bad offsets in an input of many tiles are found", function()
  for _, offsets in ipairs {{0, 50000, 9, 60000}, {0, 1 << 62, 60000}, {0, -9000, 60000}} do
    t.fails("offsets must", function() gpu.buffer("i32", 60000):sum {segments = offsets} end)
  end
end)

t.case("one bad offset is found among many good ones", function()
  local x = gpu.random("i32", 70000)
  for _, place in ipairs {1, 777, 23456, 69999} do
    local offsets = gpu.buffer("i64", #x + 1):sequence()
    offsets[place] = place + 2
    for _, call in ipairs(CALLS) do
      t.fails(tostring(place + 2), function() gpu[call](x, {segments = offsets}) end)
    end
  end
end)

t.case("refuses bad arguments", function()
  local x, offsets = i32(FIVE), gpu.buffer("i64", {0, 1, 2, 3, 4, 5})
  local function refuses(text, options) t.fails(text, function() x:inclusive_scan(options) end) end
  refuses("segments of 2 items do not divide the input's 5", {segments = 2})
  refuses("a whole length of 1 or more, or offsets, got 0", {segments = 0})
  refuses("a whole length of 1 or more, or offsets, got the string", {segments = "rows"})
  refuses("needs offsets from 0 to 5, one more than there are segments; got 1", {segments = {0}})
  refuses("must be numbers", {segments = gpu.buffer("bool", 2)})
  refuses("unbounded", {segments = gpu.counting()})
  refuses("overlaps an input", {segments = offsets, out = offsets})
  refuses("give segments or keys, not both", {segments = 1, keys = x})
  refuses("did you mean 'segments'", {segmnts = 1})
  t.fails("too short", function() x:sum {segments = 1, out = i32(4)} end)
end)

t.case("counts the input, the offsets and the results as traffic", function()
  t.not_on_shim("cannot time")
  local x, offsets = gpu.buffer("i16", 10), i32 {0, 0, 10}
  t.is(gpu.timeit(function() x:sum {segments = offsets} end, {timeout = 0}).bytes, 20 + 12 + 16)
end)

-- Item i is i % 5, so the sum of the first i items has a closed form.
local function sum_before(i) return i // 5 * 10 + i % 5 * (i % 5 - 1) // 2 end

local function check_long(type, offsets)
  local n = offsets[#offsets - 1]
  local x = (gpu.counting():take(n) % 5):copy(gpu.buffer(type, n))
  local starts, ids = offsets:take(#offsets - 1), gpu.segment_ids(offsets, "i32")
  local sums = offsets:slice(1):transform(sum_before) - starts:transform(sum_before)
  t.is({gpu.equal(x:sum {segments = offsets}, sums)}, {true})
  local scan = gpu.counting():take(n):transform(function(i)
    return sum_before(i + 1) - sum_before(offsets[ids[i]])
  end)
  t.is({gpu.equal(x:inclusive_scan {segments = offsets}, scan)}, {true})
end

property.shapes("long inputs", {gpush = 1, types = {"u8", "i32"}}, function(shape)
  property.at_long_sizes("i64", function(n)
    local power_law = {distribution = "powerlaw", max = n}
    for _, sizes in ipairs {{min = 0, max = 3}, {min = 1, max = n}, power_law} do
      check_long(shape.type, gpu.random_segments(n, sizes))
    end
    local empty_middle = gpu.counting():take(n):transform(function(i)
      return i == 0 and 0 or i < n - 1 and n // 2 + 1 or n
    end)
    check_long(shape.type, empty_middle:collect())
  end)
end)

t.case("a few segments of a short input are right wherever they meet its tiles", function()
  local TILE = 4096
  local x = (gpu.counting():take(15 * TILE + 9) % 5):copy(gpu.buffer("i32", 15 * TILE + 9))
  local offsets = {0, 0, 2 * TILE, 4 * TILE - 1, 6 * TILE + 1, 9 * TILE - 1, 9 * TILE, #x, #x}
  local sums, peaks = {}, {}
  for s = 1, #offsets - 1 do
    local size = offsets[s + 1] - offsets[s]
    sums[s] = sum_before(offsets[s + 1]) - sum_before(offsets[s])
    peaks[s] = size > 0 and size * 2 // 3 or -1
  end
  t.is(x:sum {segments = offsets}, sums)
  for s, peak in ipairs(peaks) do
    if peak >= 0 then x[offsets[s] + peak], x[offsets[s + 1] - 1] = 7, 7 end
  end
  t.is(x:argmax {segments = offsets}, peaks)
end)

t.case("long rows are right, whether a block reads them alone or joins tiles", function()
  local TILE, many = 4096, 2 * gpu.device().sm_count + 2
  for _, length in ipairs {TILE // 2 + 4, TILE + 2, 3 * TILE + 1, 5 * TILE + 4, 33 * TILE + 8} do
    for _, count in ipairs {3, many} do
      local x <close> = gpu.buffer("i32", count * length)
      gpu.copy(gpu.counting():take(#x) % 5, x)
      local sums, peaks = {}, {}
      for s = 1, count do
        sums[s] = sum_before(s * length) - sum_before((s - 1) * length)
        peaks[s] = (length - 1) * (s - 1) // (count - 1)
      end
      t.is(x:sum {segments = length}, sums)
      for s, peak in ipairs(peaks) do x[(s - 1) * length + peak] = 7 end
      t.is(x:argmax {segments = length}, peaks)
    end
  end
end)

t.case("a sum of floats is the same in every run", function()
  t.on_gpu()
  local x, offsets = gpu.random("f32", 1 << 24), gpu.random_segments(1 << 24, {count = 100})
  local first = x:sum {segments = offsets}
  for _ = 1, 20 do t.is({gpu.equal(x:sum {segments = offsets}, first)}, {true}) end
end)

t.case("a segment may be longer than 2^32 items", function()
  t.on_gpu()
  local long = (1 << 32) + 5
  local x, offsets = gpu.counting():take(long + 7), {0, 3, long, long + 7}
  t.is(x:transform("x >= 0"):sum {segments = offsets}, {3, long - 3, 7})
  t.is(x:argmax {segments = offsets}, {2, long - 4, 6})
  local out <close> = gpu.buffer("u8", #x)
  x:transform("x >= 0"):inclusive_scan {segments = offsets, out = out}
  t.is(out:slice(long - 2), {1, 2, 1, 2, 3, 4, 5, 6, 7})
end)
