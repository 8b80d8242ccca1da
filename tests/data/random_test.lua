-- gpu.random and gpu.shuffle.
local gpu = require "gpush"
local t = require "check"

local command = require "command"

local function extremes(x)
  local items = x:totable()
  return {math.min(table.unpack(items)), math.max(table.unpack(items))}
end

-- A chi-squared test at five standard deviations. The seeds are fixed, so it cannot fail by chance.
local function check_even(items, bins, bin_of)
  local counts, found, sum, mean = {}, 0, 0, #items / bins
  for i, item in ipairs(items) do
    local bin = bin_of(item, i)
    counts[bin] = (counts[bin] or 0) + 1
  end
  for _, count in pairs(counts) do found, sum = found + 1, sum + (count - mean)^2 / mean end
  t.is(found, bins)
  assert(sum < bins - 1 + 5 * math.sqrt(2 * (bins - 1)), ("chi-squared is %g"):format(sum))
end

local function itself(item) return item end

t.case("every back end and release gives the same values", function()
  local seed = {seed = 1}
  t.is(gpu.random("i32", 4, seed), {1072660528, -548066076, -265068605, 1950416443})
  t.is(gpu.random("u64", 3, seed):slice(1), {6869446166584666695, 8084911050856847527})
  t.is(gpu.random("f32", 3, seed):view "u32", {1061154688, 1052682840, 1054893758})
  t.is(gpu.random("f64", 2, seed):view "i64", {4604928351346079834, 4600380063439961258})
  t.is(gpu.random("bool", 4, seed), {true, false, false, true})
  t.is(gpu.random("(u8,u8)", 2, seed), {{191, 94}, {95, 241}})
  t.is(gpu.random("u8", 6, {seed = 7, max = 99}), {52, 30, 94, 88, 66, 34})
  t.is(gpu.shuffle(10, 1), {5, 3, 6, 0, 1, 8, 4, 2, 7, 9})
  t.is(gpu.shuffle(2^40, 1)[5], 559060608441)
end)

t.case("a longer buffer starts with the items of a shorter one", function()
  t.is(gpu.random("i32", 9000, {seed = 3}):take(50), gpu.random("i32", 50, {seed = 3}))
  t.is(gpu.random("i32", 0), {})
end)

t.case("an integer range includes both ends", function()
  local function reached(type, min, max)
    return extremes(gpu.random(type, 4000, {min = min, max = max, seed = 2}))
  end
  t.is(reached("i8"), {-128, 127})
  t.is(reached("u8"), {0, 255})
  t.is(reached("i8", nil, 5), {0, 5})
  t.is(reached("i8", 120), {120, 127})
  t.is(reached("i32", -7, -3), {-7, -3})
  t.is(reached("i32", 4, 4), {4, 4})
  t.is(reached("i64", math.mininteger, math.mininteger + 2), {1 << 63, (1 << 63) + 2})
  t.is(reached("u64", -3), {-3, -1})
end)

t.case("a float range leaves out its upper end", function()
  for _, type in ipairs {"f32", "f64"} do
    local unit = extremes(gpu.random(type, 4000, {seed = 2}))
    assert(unit[1] >= 0 and unit[1] < 0.01 and unit[2] > 0.99 and unit[2] < 1)
  end
  t.is(extremes(gpu.random("f32", 500, {min = 2^24, max = 2^24 + 4, seed = 2})), {2^24, 2^24 + 2})
  local wide = extremes(gpu.random("f64", 500, {min = -1.7e308, max = 1.7e308, seed = 2}))
  assert(wide[1] >= -1.7e308 and wide[1] < -1e308 and wide[2] > 1e308 and wide[2] < 1.7e308)
end)

t.case("values are spread evenly", function()
  local function items(type, min, max)
    return gpu.random(type, 10000, {min = min, max = max, seed = 5}):totable()
  end
  check_even(items("i32", -50, 49), 100, itself)
  check_even(items("bool"), 2, itself)
  check_even(items("u64"), 64, function(item) return item >> 58 end)
  check_even(items("u64"), 64, function(item) return item & 63 end)
  check_even(items("i64", -(1 << 62), math.maxinteger), 3, function(item) return item % 3 end)
  check_even(items("f32", -8, 8), 16, math.floor)
  check_even(items("(u8,u8)", 0, 7), 64, function(item) return item[1] * 8 + item[2] end)
end)

t.case("neighbouring items and neighbouring seeds are unrelated", function()
  local a = gpu.random("u8", 10001, {max = 7, seed = 10}):totable()
  local b = gpu.random("u8", 10000, {max = 7, seed = 11}):totable()
  check_even(table.move(a, 2, #a, 1, {}), 64, function(item, i) return item * 8 + a[i] end)
  check_even(b, 64, function(item, i) return item * 8 + a[i] end)
  check_even(b, 64, function(item, i) return item * 8 + a[i + 1] end)
end)

t.case("a bad range is refused", function()
  for cause, call in pairs {
    ["min must not be above max, got 0 and -5"] = {"i32", {max = -5}},
    ["above max, got 9223372036854775808 and 5"] = {"u64", {min = 2^63, max = 5}},
    ["max must be a whole number from 0 to 255 (u8), got 256"] = {"u8", {max = 256}},
    ["min must be a whole number"] = {"i32", {min = 0.5}},
    ["min must be below max"] = {"f64", {min = 1}},
    ["both finite in f32"] = {"f32", {max = 1e39}},
    ["the seed must be a whole number"] = {"i32", {seed = 0.5}},
    ["did you mean 'seed'?"] = {"i32", {sead = 1}},
  } do
    t.fails(cause, function() gpu.random(call[1], 1, call[2]) end)
  end
end)

t.case("with default seeds two calls differ, and two runs agree", function()
  local words = {"-e", "for _ = 1, 2 do print(gpu.random('i32', 4)) print(gpu.shuffle(2^30)) end"}
  local first = command.gpush(words)
  command.prints(command.gpush(words), first.out)
  local a, b, c, d = first.out:match("^(.-)\n(.-)\n(.-)\n(.-)\n$")
  assert(a and a ~= c and b ~= d, first.out)
end)

t.case("a shuffle is a permutation at every size", function()
  local sizes = {127, 128, 129, 255, 257, 1000, 4095, 4096, 4097, 20011}
  for size = 0, 66 do table.insert(sizes, size) end
  for _, size in ipairs(sizes) do
    local items = gpu.shuffle(size, size):totable()
    table.sort(items)
    t.is(items, gpu.counting():take(size))
  end
end)

t.case("a huge shuffle stays in range and holds no memory", function()
  collectgarbage()
  local before, size = gpu.memory().used, (1 << 62) + 1
  local reached = extremes(gpu.shuffle(size, 1):slice(size - 500))
  assert(reached[1] >= 0 and reached[1] < size // 50 and reached[2] < size)
  t.is(gpu.memory().used, before)
end)

t.case("a shuffle mixes positions, and reaches all orders evenly", function()
  local items = gpu.shuffle(8192, 4):totable()
  check_even(items, 64, function(item, i) return item // 1024 * 8 + (i - 1) // 1024 end)
  check_even(items, 64, function(item, i) return item % 8 * 8 + i % 8 end)
  local orders = {}
  for seed = 1, 240 do orders[seed] = table.concat(gpu.shuffle(3, seed):totable()) end
  check_even(orders, 6, itself)
end)
