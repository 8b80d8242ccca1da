-- gpu.random_segments and gpu.segment_ids.
local frequencies = require "frequencies"
local gpu = require "gpush"
local t = require "check"

-- Checks what all offsets must be, and gives the sizes of the segments.
local function sizes_of(n, options)
  options.seed = options.seed or 1
  local offsets = gpu.random_segments(n, options)
  local sizes = offsets:slice(1) - offsets:take(#offsets - 1)
  t.is({offsets[0], offsets[#offsets - 1], sizes:count("x < 0")}, {0, n, 0})
  return sizes
end

local function without_last(x) return x:take(#x - 1) end

t.case("uniform sizes include both ends, and the last may be short", function()
  for _, range in ipairs {{0, 4}, {3, 7}} do
    local min, max = table.unpack(range)
    local sizes = without_last(sizes_of(200000, {min = min, max = max}))
    t.is({sizes:min(), sizes:max()}, range)
    frequencies.check(sizes - min, {1, 2, 3, 4}, function(size) return size / 5 end)
  end
  t.is({sizes_of(10, {min = 4, max = 4}), sizes_of(8, {min = 4, max = 4})}, {{4, 4, 2}, {4, 4}})
  t.is({sizes_of(3, {max = 1}), sizes_of(3, {min = 1 << 46, max = 1 << 46})}, {{1, 1, 1}, {3}})
  t.is(#sizes_of(1 << 46, {min = 1 << 34, max = 1 << 34}), 1 << 12)
end)

t.case("a count gives that many log-normal sizes", function()
  local count, mean = 20000, math.exp(3 + 1.2^2 / 2)
  local n = math.floor(count * mean * 1000)
  local sizes = sizes_of(n, {count = count})
  t.is(#sizes, count)
  local logs = sizes:transform("math.log(x / 1000)")
  local centre = logs:sum() / count
  assert(math.abs(centre - 3) < 0.05, centre)
  frequencies.check(logs - centre, {-3, -2, -1, -0.5, 0, 0.5, 1, 2, 3}, frequencies.normal(0, 1.2))
  t.is({sizes_of(7, {count = 1}), #sizes_of(3, {count = 100})}, {{7}, 100})
end)

t.case("a power law's sizes exceed s with the probability s^-exponent", function()
  for _, exponent in ipairs {false, 0.7, 2} do
    local options = {distribution = "powerlaw", exponent = exponent or nil, max = 100}
    local sizes = without_last(sizes_of(400000, options))
    t.is({sizes:min(), sizes:max()}, {2, 100})
    frequencies.check(sizes, {3, 4, 6, 11, 30, 100},
      function(size) return 1 - (size - 1)^-(exponent or 1.1) end)
  end
  assert(sizes_of(1000000, {distribution = "powerlaw"}):max() > 1000)
  t.is(sizes_of(1 << 46, {distribution = "powerlaw", exponent = 1e-300}), {1 << 46})
end)

t.case("a seed decides the offsets, and no items need no segments", function()
  for _, options in ipairs {{max = 9}, {count = 9}, {distribution = "powerlaw"}} do
    local function offsets(n, seed)
      options.seed = seed
      return gpu.random_segments(n, options)
    end
    t.is(offsets(9000, 5), offsets(9e3, 5))
    assert(not offsets(9000, 5):equal(offsets(9000, 6)) and not offsets(9000):equal(offsets(9000)))
    t.is(offsets(0), options.count and gpu.buffer("i64", 10) or {0})
  end
  t.is(gpu.random_segments(0, {count = 0}), {0})
  local bytes = gpu.random_segments(255, {min = 200, max = 200, type = "uint8"})
  t.is({bytes.type, bytes}, {"u8", {0, 200, 255}})
end)

t.case("bad options of random_segments are refused", function()
  for cause, options in pairs {
    ["give max, count or distribution"] = {min = 1},
    ["min must not be above max, got 3 and 2"] = {min = 3, max = 2},
    ["min must be a whole number from 0"] = {min = -1, max = 2},
    ["max must be a whole number from 1"] = {min = 0, max = 0},
    ["count must be a whole number"] = {count = 1.5},
    ["0 segments cannot hold 128 items"] = {count = 0},
    ["give count without min, max and distribution"] = {count = 3, max = 9},
    ["unknown distribution 'zipf'"] = {distribution = "zipf"},
    ["the option 'exponent' is only for"] = {max = 3, exponent = 2},
    ["exponent must be a finite number above 0"] = {distribution = "powerlaw", exponent = 0},
    ["a power law has no min"] = {distribution = "powerlaw", min = 2},
    ["the type must be an integer type that holds 128, got i8"] = {max = 3, type = "i8"},
    ["the type must be an integer type that holds 128, got f32"] = {max = 3, type = "f32"},
    ["unknown type 'qq'"] = {max = 3, type = "qq"},
    ["seed must be a whole number"] = {max = 3, seed = 0.5},
    ["unknown option 'mean'"] = {mean = 3},
  } do
    t.fails("random_segments: " .. cause, function() gpu.random_segments(128, options) end)
  end
  t.fails("the length must be a whole number", function() gpu.random_segments(-1, {max = 3}) end)
end)

t.case("each item gets its segment's number", function()
  local offsets, want = gpu.random_segments(5000, {min = 0, max = 9, type = "u16", seed = 3}), {}
  local list = offsets:totable()
  for segment = 1, #list - 1 do
    for i = list[segment] + 1, list[segment + 1] do want[i] = segment - 1 end
  end
  t.is({offsets:segment_ids(), offsets:segment_ids().type}, {want, "i64"})
  t.is(offsets:segment_ids("u8"), gpu.buffer("i64", want) & 255)
  t.is(gpu.segment_ids({0, 0, 2^1, 3}, "bf16"), {1.0, 1.0, 2.0})
  t.is({gpu.segment_ids {0}, gpu.segment_ids {0, 0}}, {{}, {}})
  t.is((gpu.counting():take(3) * 2):segment_ids(), {0, 0, 1, 1})
end)

t.case("a bad offset is an error that names it", function()
  for cause, offsets in pairs {
    ["the offsets must start with 0, got 1"] = {1, 2},
    ["the offsets must start with 0, got none"] = {},
    ["offsets must be whole and never fall, but offset 2 is 5, after 77"] = {0, 77, 5},
    ["offsets must be whole and never fall, but offset 1 is 1.5"] = {0, 1.5, 2},
    ["offsets must be whole and never fall, but offset 1 is inf"] = {0, math.huge},
    ["the last offset must be a whole number from 0"] = gpu.buffer("u64", {0, -1}),
    ["the offsets must be numbers of up to 64 bits, got bool"] = {false},
    ["the offsets must be numbers of up to 64 bits, got (i64,i64)"] = {{0, 0}},
    ["the offsets must be a buffer, an iterator or a list, got 3"] = 3,
    ["the iterator is unbounded"] = gpu.counting(),
  } do
    t.fails("segment_ids: " .. cause, function() gpu.segment_ids(offsets) end)
  end
  t.fails("the type must be a scalar type", function() gpu.segment_ids({0}, "(i32,i32)") end)
end)
