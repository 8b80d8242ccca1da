-- The types i128 and u128.
local command = require "command"
local gpu = require "gpush"
local t = require "check"

local MIN, MAX = math.mininteger, math.maxinteger
local COUNT = t.is_real_gpu() and 3000001 or 20001

local function i128(items) return gpu.buffer("i128", items) end
local function u128(items) return gpu.buffer("u128", items) end

-- Tuples of halves have the same order as the integers.
local HALVES = {i128 = "(i64,u64)", u128 = "(u64,u64)"}

local function same(got, want) t.is({gpu.equal(got, want)}, {true}) end

t.case("an item is {high, low}, and a whole number may be stored", function()
  t.is(i128 {{1, 2}, 3, -3, 2^64, -2^127}, {{1, 2}, {0, 3}, {-1, -3}, {1, 0}, {MIN, 0}})
  t.is(u128 {2^127, -1}, {{MIN, 0}, {-1, -1}})
  t.is(i128 {{1, 2}}:view("u64"), {2, 1})
  t.is(gpu.buffer("(u8,i128)", {{1, {2, 3}}, {4, 5}}), {{1, {2, 3}}, {4, {0, 5}}})
  t.is({gpu.sizeof("__int128"), gpu.sizeof("(u8,unsigned __int128)")}, {16, 32})
end)

t.case("what does not fit is refused", function()
  for _, value in ipairs {0.5, 2^127, 0 / 0, "1", true, {1}, {1, 2, 3}, {1, 0.5}} do
    t.fails("{high, low} or a whole number that fits i128", function() i128 {value} end)
  end
  t.fails("fits u128", function() u128 {-1.0} end)
  t.fails("up to 64 bits", function() gpu.buffer("i32", 3):permutation(i128 {0}):collect() end)
  t.fails("must fit in i64", function() gpu.counting(2^70, 1, "i128") end)
end)

t.case("items print in decimal", function()
  t.is(tostring(i128 {0, -1, {MIN, 0}}),
    "i128[3] {0, -1, -170141183460469231731687303715884105728}")
  t.is(tostring(u128 {-1}), "u128[1] {340282366920938463463374607431768211455}")
end)

t.case("a store converts as the casts do", function()
  local numbers = {0, 1.5, -1.5, 2^63, -2^63, 2^100 + 2^60, 2^127, -2^127, 2^128, 1 / 0, 0 / 0}
  for _, type in ipairs {"i128", "u128"} do
    for _, list in ipairs {numbers, {0, -1, MIN, MAX}} do
      local want = {}
      for i, number in ipairs(list) do want[i] = gpu[type](number) end
      t.is(gpu.copy(list, gpu.buffer(type, #list)), want)
      t.is(gpu.transform(list, "gpu." .. type .. "(x)"):collect(), want)
    end
  end
  t.is({gpu.i128(-1.5), gpu.u128(-1.5), gpu.i128(1 / 0)}, {{-1, -1}, {0, 0}, {MAX, -1}})
  t.is(gpu.buffer("u64", {-1}):copy(i128(1)), {{0, -1}})
  t.is(i128 {{7, 300}, {1, 0}}:copy(gpu.buffer("u8", 2)), {44, 0})
  t.is(i128 {{1, 0}, 0}:copy(gpu.buffer("bool", 2)), {true, false})
end)

t.case("a conversion to a float rounds once", function()
  local x = i128 {{1, 1 << 11}, {1, (1 << 11) + 1}, {-1, 0}, {MAX, -1}}
  t.is(x:copy(gpu.buffer("f64", 4)), {2^64, 2^64 + 2^12, -2^64, 2^127})
  t.is(u128 {{1, (1 << 40) + 1}}:copy(gpu.buffer("f32", 1)), {2^64 + 2^41})
  t.is(u128 {{1, (1 << 56) + 1}, {1, 1 << 56}}:copy(gpu.buffer("bf16", 2)), {2^64 + 2^57, 2^64})
end)

t.case("halves are stored as one integer, and one integer as halves", function()
  t.is(gpu.zip({1, -1}, {2, -2}):copy(i128(2)), {{1, 2}, {-1, -2}})
  t.is(i128 {{-1, 2}}:copy(gpu.buffer("(i64,u64)", 1)), {{-1, 2}})
  t.is(gpu.zip({1}, {2}, {3}):copy(gpu.buffer("(u8,u128)", 1)), {{1, {2, 3}}})
  t.fails("cannot be stored", function() gpu.zip({1}, {2}, {3}):copy(i128(1)) end)
end)

t.case("a device function gets the halves, and the high one has the sign", function()
  t.is(i128 {-1}:transform("x, y").type, "(i64,u64)")
  t.is({i128 {-1}:transform("x < 0, y < 0")[0], u128 {-1}:transform("x < 0")[0]},
    {{true, false}, false})
  t.is(gpu.zip(i128 {{1, 2}}, {3}):transform("x * 100 + y * 10 + z"), {123})
  t.is(i128 {{1, 2}}:transform("y, x", "u128"), {{2, 1}})
  t.is(i128 {{1, 2}}:transform("gpu.i128(y, x), x").type, "(i128,i64)")
end)

t.case("a captured item is the list of its halves", function()
  local x, rows = i128 {{1, 2}, {3, 4}}, gpu.buffer("(u8,u128)", {{9, {5, 6}}})
  local both = gpu.counting():take(2)
  t.is(both:transform(function(i) return x[i][1] * 10 + x[i][2] + #x[i] end), {14, 36})
  t.is(both:transform(function(i) return x[1 - i] end):collect(), {{3, 4}, {1, 2}})
  t.is(both:transform(function() return rows[0][2][1] end), {5, 5})
  t.fails("128-bit", function() both:transform(function(i) return x[i] + 1 end):collect() end)
  t.fails("1 or 2", function() both:transform(function(i) return x[i][3] end):collect() end)
end)

t.case("functions that mistake the halves for two items are refused", function()
  t.fails("two arguments", function() i128 {1, 2}:sort("x < y") end)
  t.fails("must return 2 values", function() i128 {1, 2}:reduce("x + z") end)
  local many = gpu.buffer("(" .. ("i128,"):rep(16) .. "u8)", 2)
  t.fails("more than 64 arguments", function() many:unique {equal = "true"} end)
end)

t.case("counting and sequence go past 64 bits", function()
  t.is(gpu.counting(MAX, MAX, "i128"):take(3), {{0, MAX}, {0, -2}, {1, MAX - 2}})
  t.is(gpu.sequence(i128(2), MIN, -1), {{-1, MIN}, {-1, MAX}})
  t.is(u128(2):fill {3, 4}, {{3, 4}, {3, 4}})
  t.is(gpu.constant({-5, 6}, "i128"):take(1), {{-5, 6}})
end)

t.case("equality is exact, against any type", function()
  t.is({gpu.equal(i128 {1, {1, 1}}, i128 {1, 1})}, {false, 1})
  t.is({gpu.equal(i128 {-1}, u128 {-1})}, {false, 0})
  t.is({gpu.equal(u128 {{0, -1}}, gpu.buffer("u64", {-1}))}, {true})
  t.is({gpu.equal(i128 {{1, 2}}, {{1, 2}})}, {true})
  t.is({gpu.equal(i128 {2^100, {1 << 36, 1}}, {2^100, 2^100})}, {false, 1})
  t.is({gpu.equal(i128 {{MAX, -1}}, {2^127})}, {false, 0})
  t.is({gpu.equal(i128 {{MAX, -1}}, {2^127}, {absolute_tolerance = 1})}, {true})
end)

t.case("random items fill the type, or a range", function()
  for type, halves in pairs(HALVES) do
    local x = gpu.random(type, 20000, {seed = 1})
    local ones = gpu.buffer(halves, x):transform("gpu.popcount(x), gpu.popcount(y)"):sum()
    assert(math.abs(ones[1] / 640000 - 1) < 0.01 and math.abs(ones[2] / 640000 - 1) < 0.01)
    local sparse = gpu.random(type, 20000, {seed = 1, entropy = 0.811})
    local sparse_ones = sparse:transform("gpu.popcount(x) + gpu.popcount(y)"):sum()
    assert(math.abs(sparse_ones / 640000 - 1) < 0.01, sparse_ones)
    local across = gpu.random(type, 1000, {seed = 2, min = {0, -2}, max = {1, 0}})
    t.is({across:min(), across:max(), across:count("y == -1") > 0}, {{0, -2}, {1, 0}, true})
    t.is(gpu.random(type, 100, {distribution = "zipf", min = {5, 0}, exponent = 2}):min(), {5, 0})
  end
  local signed = gpu.random("i128", 1000, {seed = 2, min = -1, max = 1})
  t.is({signed:min(), signed:max()}, {{-1, -1}, {0, 1}})
  t.is(gpu.random("i128", 1, {distribution = "normal", mean = 2^70, stdev = 0}), {{64, 0}})
  t.fails("above max", function() gpu.random("i128", 1, {min = {1, 0}, max = 5}) end)
end)

t.case("raw files keep every bit", function()
  local folder <close> = command.folder()
  local x, path = gpu.random("u128", 1000), folder.path .. "/keys.bin"
  x:save(path)
  same(gpu.load(path, {type = "u128"}), x)
end)

for _, impl in ipairs(t.impls()) do
  local function by(options)
    options.impl = impl
    return options
  end

  t.case(impl .. ": sums carry into the high half, and wrap", function()
    local x = i128(COUNT):fill {0, -1}
    t.is(x:sum(by {}), {COUNT - 1, -COUNT})
    t.is(x:inclusive_scan(by {init = {1, 1}})[COUNT - 1], {COUNT, 1 - COUNT})
    t.is(i128 {{MAX, -1}, 1}:sum(by {}), {MIN, 0})
  end)

  for type, halves in pairs(HALVES) do
    t.case(("%s: %s is one number to the algorithms"):format(impl, type), function()
      local max = {type == "i128" and 1 or -1, 9}
      local x = gpu.random(type, COUNT, {seed = 3, min = {-2, 0}, max = max})
      local pairs = gpu.buffer(halves, x)
      t.is({x:max(by {}), x:argmin(by {})}, {pairs:max(), pairs:argmin()})
      same(x:select("y % 3 == 0", by {}), pairs:select("y % 3 == 0"))
      same(x:collect():sort(by {}), pairs:collect():sort())
      local function xor(a, b, c, d) return a ~ c, b ~ d end
      same(x:inclusive_scan(xor, by {}), pairs:inclusive_scan(xor))
      local runs = x:permutation(gpu.counting():take(COUNT) // 3):collect()
      same(runs:unique(by {}), x:take((COUNT + 2) // 3))
      t.is({gpu.equal(x, x:collect(), by {})}, {true})
    end)
  end
end
