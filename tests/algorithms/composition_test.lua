-- The paths that GPU kernels choose for compositions: quick forms, preloaded reads, tables of
-- results, mirrored tiles, staged offsets and deferred faults. Each must give Lua's result.
local gpu = require "gpush"
local model = require "model"
local oracle = require "oracle"
local t = require "check"

local COUNT = 5003

-- Long enough for the tunings of large inputs.
local LARGE = t.is_real_gpu() and 20000003 or 200003

local function positions(n, start, step) return gpu.counting(start or 0, step or 1):take(n) end

local function mapped(x, f)
  return model.map(x:totable(), function(item) return model.call(f, item) end)
end

local function agrees(x, f) t.is(x:transform(f):collect(), mapped(x, f)) end

-- The same items, which a kernel must read one by one in the functions' general forms.
local function singly(x) return x:permutation(positions(#x)) end

local function same(got, want) t.is({gpu.equal(got, want)}, {true}) end

-- Both sides of each limit that a quick form assumes.
local LIMITS = {0, 1, -1, 2, 3, 31, 32, 32767, 32768, -32767, -32768, (1 << 30) - 1, 1 << 30,
  1 - (1 << 30), -(1 << 30), (1 << 31) - 1, 1 << 31, 1 << 40, math.maxinteger, math.mininteger}

-- The host has no quick forms.
local HAS_ALL_TYPES = t.is_full() and gpu.device().backend == "cuda"

for _, type in ipairs(HAS_ALL_TYPES and {"u8", "i16", "u16", "i32", "u32", "i64"} or {"i16"}) do
  t.case(type .. ": captured integers of any size give Lua's results in one kernel", function()
    local x, j, k = oracle.pairs(type, type), 1, 1
    local functions = {
      function(a, b) return (a * j + b * j) // k end,
      function(a, b) return (a - b + j) % k + math.fmod(a * j, k) end,
      function(a, b) return math.max(math.min(a * j, b + k), -j) end,
      function(a, b) return ((a & 255) << j) + ((b & 0xffff) >> k) + (a >> j) end,
      function(a, b) return (a * (j - k) + b) * 0.5 end,
      function(a, b) return a * j // (k | 1) + b % (j | 1) + math.fmod(a - j, -k) end,
    }
    for _, f in ipairs(functions) do
      agrees(x, f)
      local compiles = gpu.cache_stats().compiles
      for _, first in ipairs(LIMITS) do
        for _, second in ipairs(LIMITS) do
          j, k = first, second
          if k ~= 0 then agrees(x, f) end
        end
      end
      t.is(gpu.cache_stats().compiles, compiles)
    end
  end)
end

t.case("a divisor that is computed from captured values is checked", function()
  local shift = 64
  local quotients = positions(9):transform(function(i) return i // (1 << shift) end)
  t.fails("by zero", function() quotients:sum() end)
end)

t.case("a captured exponent need not be 2", function()
  local x = gpu.buffer("i16", {0, 1, -2, 3, 200})
  for _, power in ipairs {2, 3, 0} do agrees(x, function(v) return v ^ power end) end
  t.is(gpu.buffer("f64", {4, -0.0, -math.huge, math.huge, -1, 0 / 0}):transform("x ^ 0.5"),
    {2.0, 0.0, math.huge, math.huge, 0 / 0, 0 / 0})
end)

t.case("counters that are negative, large or wrap give Lua's results", function()
  local function f(i) return i % 251 + i // 7 + (i * 3 >> 1) + math.min(i, 5) end
  for _, start in ipairs {0, -2500, (1 << 30) - 2500, (1 << 31) - 2500, math.maxinteger - 2500} do
    for _, step in ipairs {1, -1, 0, 1 << 20, 1 << 62, math.mininteger} do
      local x = positions(COUNT, start, step)
      agrees(x, f)
      t.is(x:select("x % 3 == 0"), model.select(x:totable(), function(i) return i % 3 == 0 end))
    end
  end
end)

t.case("a function without a quick form checks its divisor beside one that has it", function()
  local k, big = 3, 1 << 40
  local function costly(v) return math.floor(math.exp(v % 2) ^ 1.5 * math.sin(v) ^ 2.5 * 0) end
  local x = gpu.random("i16", COUNT, {seed = 1, min = 1, max = 3})
  local outlined = x:transform(function(v) return -v // big + costly(v) + costly(v + 0) end)
  local sums = gpu.zip(x:transform(function(v) return v // k end), outlined):transform("x + y")
  t.is(sums:collect(), mapped(x, function(v) return v // k - 1 end))
end)

-- A counter's start and step, and a captured offset.
local WALKS = {{0, 1, 1}, {-40, 1, 100}, {3, 2, -7}, {COUNT, -1, 1}, {9, 0, 1 << 62}}

for _, type in ipairs(t.by_depth({"u8", "f32"}, {"u8", "i16", "f32", "i64", "bool"})) do
  t.case(type .. ": sequential reads are right at every offset, step and end", function()
    local data = gpu.random(type, COUNT + 1, {seed = 2}):slice(1)
    local items = data:totable()
    local function item(i) return i >= 0 and i < COUNT and data[i] or data[0] end
    local function model_item(i) return items[i >= 0 and i < COUNT and i + 1 or 1] end
    if type == "bool" then
      function item(i) return i >= 0 and i < COUNT and data[i] end
      function model_item(i) return i >= 0 and i < COUNT and items[i + 1] end
    end
    for _, case in ipairs(WALKS) do
      local x, width = positions(COUNT, case[1], case[2]), case[3]
      t.is(x:transform(function(i) return item(i - 1), item(i), item(i + 2 * width) end):collect(),
        mapped(x, function(i)
          return {model_item(i - 1), model_item(i), model_item(i + 2 * width)}
        end))
      t.is(x:transform(function(i) return item(i + 2), item(i - 2), item(i + 1), item(i) end),
        mapped(x, function(i)
          return {model_item(i + 2), model_item(i - 2), model_item(i + 1), model_item(i)}
        end))
      t.is(x:select(function(i) return item(i) == item(i + width) end),
        model.select(x:totable(), function(i) return model_item(i) == model_item(i + width) end))
    end
  end)
end

t.case("a sequential read may follow a narrow counter, or one in a zip", function()
  local data = gpu.random("u8", 256, {seed = 3})
  local items = data:totable()
  t.is(gpu.counting(0, 1, "u8"):take(COUNT):transform(function(i) return data[i] end):collect(),
    model.list(COUNT, function(i) return items[(i - 1) % 256 + 1] end))
  local zipped = gpu.zip(data:reverse(), gpu.counting())
  t.is(zipped:transform(function(v, i) return data[v] - data[i] end):collect(),
    model.list(256, function(i) return items[items[257 - i] + 1] - items[i] end))
end)

t.case("a test for the first positions holds, with or without a preloaded read", function()
  local stored = gpu.random("u8", COUNT, {seed = 3})
  local items = stored:totable()
  for _, data in ipairs {stored, stored:transform("x")} do
    local function earlier(i) return i == 0 and -1 or i < 3 and -2 or data[i - 3] + i % 7 end
    t.is(positions(COUNT):transform(earlier):collect(), model.list(COUNT, function(n)
      return n == 1 and -1 or n < 4 and -2 or items[n - 3] + (n - 1) % 7
    end))
  end
end)

t.case("a sequential read outside its buffer is a fault that names the position", function()
  local data = gpu.buffer("u8", COUNT)
  local function next_is_zero(i) return data[i + 1] == 0 end
  local flags, message = positions(COUNT):transform(next_is_zero), "position " .. COUNT
  t.fails(message, function() flags:collect() end)
  t.fails(message, function() flags:reduce() end)
  t.fails(message, function() flags:inclusive_scan() end)
  t.fails(message, function() positions(COUNT):select(next_is_zero) end)
  t.fails(message, function() positions(COUNT):where(next_is_zero) end)
  t.is(positions(COUNT - 1):count(next_is_zero), COUNT - 1)
end)

for _, type in ipairs {"i8", "u8"} do
  t.case(type .. ": a costly function of bytes is right in every algorithm", function()
    local x, k = gpu.random(type, COUNT, {seed = 4}), 7
    local function f(v) return (v * v + 3) % k + v // 3 end
    local y, items = x:transform(f), mapped(x, f)
    local stored = gpu.buffer("i64", items)
    t.is(y:copy(gpu.buffer("i8", COUNT)), model.map(items, gpu.i8))
    t.is(y:copy(gpu.buffer("f32", COUNT)), model.map(items, gpu.f32))
    t.is({y:sum(), y:min(), y:find("x > 40"), y:argmax()},
      {stored:sum(), stored:min(), stored:find("x > 40"), stored:argmax()})
    same(y:inclusive_scan(), stored:inclusive_scan())
    same(y:select("x % 2 == 0"), stored:select("x % 2 == 0"))
    same(y:unique(), stored:unique())
    same(x:reverse():transform(f):collect(), stored:reverse())
  end)
end

t.case("a table reports a fault only for a byte that occurs", function()
  local ascii, x = gpu.random("u8", 128, {seed = 5}), gpu.random("u8", COUNT, {min = 1, max = 127})
  local items = ascii:totable()
  local function f(v) return ascii[v] + 1000 // v end
  local function passes(v) return f(v) > 100 end
  t.is(x:transform(f):copy(gpu.buffer("i16", COUNT)),
    mapped(x, function(v) return items[v + 1] + 1000 // v end))
  t.is(#x:select(passes), x:count(passes))
  x[COUNT - 9] = 200
  t.fails("position 200", function() x:transform(f):copy(gpu.buffer("i16", COUNT)) end)
  t.fails("position 200", function() x:select(passes) end)
  t.fails("position 200", function() x:count(passes) end)
end)

t.case("more tables than fit are computed instead", function()
  local x = gpu.random("u8", 1000, {seed = 6})
  local parts = model.list(12, function() return x:transform("x / 3") end)
  t.is(gpu.zip(table.unpack(parts)):collect(),
    mapped(x, function(v) return model.list(12, function() return v / 3 end) end))
end)

t.case("a fault in place names the item as it was before the store", function()
  local x = gpu.buffer("i32", LARGE):fill(5)
  x[LARGE - 1000] = 7
  t.fails("of 7 by zero", function() x:transform("x // (x - 7) + 9"):copy(x) end)
end)

t.case("padding is no fault", function()
  local x, one = gpu.buffer("i32", 1001):fill(1), gpu.buffer("i32", {42})
  local y = x:transform(function(v) return one[v - 1] // v end)
  t.is({y:sum(), y:collect()[1000], #y:select("x == 42")}, {42042, 42, 1001})
end)

for _, type in ipairs {"u8", "i16", "f64", "(u8,u8,u8)"} do
  t.case(type .. ": a reversed buffer is read and written at any alignment", function()
    for _, n in ipairs {4096, COUNT} do
      local x = gpu.random(type, n, {seed = 7})
      local reversed = model.reverse(x:totable())
      t.is(x:reverse():collect(), reversed)
      local out = gpu.buffer(type, n)
      x:copy(out:reverse())
      t.is(out, reversed)
    end
  end)
end

t.case("a sum is right where a subtotal or a narrow output could overflow", function()
  local x = gpu.buffer("u8", LARGE):fill(255)
  t.is(x:transform("x << 16"):sum(), LARGE * 255 << 16)
  t.is(x:transform("x << 23"):sum(), LARGE * 255 << 23)
  t.is(x:sum {out = gpu.buffer("i8", 1), init = 1000}, {gpu.i8(LARGE * 255 + 1000)})
  t.is(x:inclusive_scan {out = gpu.buffer("u16", LARGE)}[LARGE - 1], gpu.u16(LARGE * 255))
  t.is(x:transform("x - 300"):reduce("min", {init = -(1 << 40)}), -(1 << 40))
end)

t.case("a column that is used only on some paths is read wherever it is used", function()
  local prices = gpu.random("i32", COUNT + 1, {seed = 1, min = 1}):slice(1)
  local weights = gpu.random("i64", COUNT, {seed = 2, max = 999})
  local functions = {
    function(key, price) return key == 0 and price or 0 end,
    function(key, price, weight) return key == 0 and price > 9 and weight // price or key end,
    function(key, price, weight) return (key == 0 and 1 or 2) + weight + price end,
    function(key, price, weight)
      if key ~= 0 then price = 0 end
      return key > 1 and price or price + weight
    end,
  }
  for _, max in ipairs {0, 3, 255} do
    local rows = gpu.zip(gpu.random("u8", COUNT, {seed = 3, max = max}), prices, weights)
    for _, f in ipairs(functions) do t.is(rows:transform(f):sum(), gpu.sum(mapped(rows, f))) end
  end
end)

t.case("a short reduction keeps its items' order, whatever the length of a vector", function()
  for n = 1, 40 do
    local x = gpu.sequence(gpu.buffer("u8", n), 1)
    t.is({x:reduce("x"), x:reduce("y")}, {1, n})
  end
end)

t.case("the extreme of tuples is right when first fields tie or are NaN", function()
  local x = gpu.random("f32", COUNT, {seed = 8}):transform("x < 0.3 and 0 / 0 or x // 0.25")
  local rows = gpu.zip(x:collect(), gpu.random("i32", COUNT, {seed = 9}))
  t.is(rows:min(), {1.0, rows:select("x == 1"):transform("y"):min()})
  t.is(rows:max(), {3.0, rows:select("x == 3"):transform("y"):max()})
end)

t.case("large compositions give what reading item by item gives", function()
  local a, b = gpu.random("u8", LARGE, {seed = 10}), gpu.random("i8", LARGE + 1, {seed = 11})
  local k = 77
  local inputs = {
    gpu.zip(a, b:slice(1)):transform(function(x, y) return (x * k + y * (255 - k)) // 255 end),
    a:transform("(x * x) % 101"),
    positions(LARGE):transform(function(i) return b[i + 1] - b[i] + i % k end),
    positions(LARGE - 1, 1):transform(function(i) return b[i - 1] + 2 * b[i] - b[i + 1] end),
    b:permutation(a),
    b:strided(2),
  }
  for _, x in ipairs(inputs) do
    local stored = singly(x):copy(gpu.buffer("i64", #x))
    same(x:copy(gpu.buffer("i16", #x)), stored)
    t.is({x:sum(), x:max(), x:count("x > 50")},
      {stored:sum(), stored:max(), stored:count("x > 50")})
    same(x:inclusive_scan("max"), stored:inclusive_scan("max"))
    same(x:select("x > 50"), stored:select("x > 50"))
  end
end)

t.case("large counters are right whether or not they start where a vector does", function()
  local packed, n = gpu.random("u8", 4096, {seed = 13}), LARGE
  local function nibble(i, j) return packed[i >> 1 & 4095] >> (j & 1) * 4 & 15 end
  local out = gpu.buffer("u8", n + 8)
  local pairs_of_counters = {
    {positions(n), positions(n, 64)},
    {positions(n + 5, -5):slice(5), positions(n, -32)},
    {positions(n, 3), positions(n, 3)},
    {positions(n), positions(n, 1)},
    {positions(n), positions(n, 0, 3)},
    {positions(n, (1 << 30) - 1024), positions(n, math.maxinteger - n + 1 & -16)},
  }
  for _, counters in ipairs(pairs_of_counters) do
    local x = gpu.zip(counters[1], counters[2]):transform(nibble)
    local stored = singly(x):copy(gpu.buffer("i16", n))
    t.is(stored[n - 1], nibble(counters[1][n - 1], counters[2][n - 1]))
    t.is(x:sum(), stored:sum())
    for _, skew in ipairs {0, 5} do same(x:copy(out:slice(skew, n)), stored) end
  end
end)

t.case("a large copy reports a function's read outside its buffer, in any vector", function()
  local rows, out = gpu.random("(f64,i32)", LARGE, {seed = 16}), gpu.buffer("(f64,i32)", LARGE)
  local bad
  local function doubled(i)
    local row = rows[i == bad and -7 or i >> 1]
    return row[1], row[2]
  end
  bad = -1
  same(positions(LARGE):transform(doubled):copy(out), rows:permutation(positions(LARGE) >> 1))
  for _, position in ipairs {0, 130, 1000, LARGE - 1} do
    bad = position
    t.fails("-7", function() positions(LARGE):transform(doubled):copy(out) end)
  end
end)

t.case("a large copy's reads at computed positions stop at the buffer's end", function()
  local bytes = gpu.random("u8", LARGE // 2 + 1, {seed = 19})
  local digits = gpu.sequence(gpu.buffer("u8", 16), 65)
  local function hex(i) return digits[bytes[i // 2] >> (1 - i % 2) * 4 & 15] end
  local x, out = positions(LARGE):transform(hex), gpu.buffer("u8", LARGE)
  same(x:copy(out), singly(x))
  t.is({out[0], out[1]}, {65 + bytes[0] // 16, 65 + bytes[0] % 16})
  local all_digits = digits
  for _, length in ipairs {15, 0} do
    digits = all_digits:slice(0, length)
    t.fails(("out of range for %d items"):format(length), function() x:copy(out) end)
  end
  digits, bytes = all_digits, bytes:slice(0, LARGE // 2)
  t.fails(("position %d is out"):format(LARGE // 2), function() x:copy(out) end)
end)

t.case("a sort of items whose reads fault reports that, and keeps to its output", function()
  local keys = gpu.random("i32", 100, {seed = 20})
  local padded = gpu.fill(gpu.buffer("i32", LARGE + 64), 7)
  for _, start in ipairs {-LARGE // 2, (1 << 30) - LARGE // 2} do
    local x = positions(LARGE, start):transform(function(i) return keys[i // 2] end, "i32")
    t.fails("out of range for 100 items", function() x:sort {out = padded:slice(32, LARGE)} end)
    t.is({padded:slice(0, 32):count("x == 7"), padded:slice(32 + LARGE):count("x == 7")}, {32, 32})
  end
end)

t.case("a large stencil over several rows gives what reading item by item gives", function()
  for _, type in ipairs {"u8", "i16", "f32"} do
    local width, p = 1001, gpu.random(type, LARGE + 2004, {seed = 21})
    local x = positions(LARGE):transform(function(i)
      return math.max(p[i + 1], p[i + width], p[i + width + 2], p[i + 2 * width])
    end)
    same(x:copy(gpu.buffer(type, LARGE)), singly(x))
  end
end)

-- Every value of a 16-bit type, over and over.
local function all_values(type, n) return gpu.sequence(gpu.buffer("u16", n)):view(type) end

t.case("a large copy of a costly function of 16-bit items is right for every value", function()
  local gain = 255
  local function compand(x) return gain * math.abs(x) ^ 0.3 / 30 + math.sin(x) end
  for type, result in pairs {i16 = "u8", u16 = "f16", f16 = "bf16", bf16 = "i16"} do
    local items, out = all_values(type, LARGE + 3), gpu.buffer(result, LARGE + 5)
    for _, skews in ipairs {{0, 0}, {3, 5}} do
      gain = gain - 1
      local x = items:slice(skews[1], LARGE):transform(compand)
      local expected = singly(x):copy(gpu.buffer(result, LARGE))
      same(x:copy(out:slice(skews[2], LARGE)):view "u8", expected:view "u8")
    end
  end
end)

t.case("only a costly function of many 16-bit items gets a table", function()
  if not t.is_shim() then t.skip("needs the shim, whose shared memory is known") end
  local function has_table(type, n, f)
    local x = gpu.buffer(type, n):transform(f, "f16")
    local source = gpu.explain(function() x:collect() end, {whole = true})
    return source:find("lookup_device.cuh", 1, true) ~= nil
  end
  for _, f in ipairs {"math.exp(x)", "x ^ 1.7", "2 ^ x"} do
    t.is(has_table("i16", LARGE, f), true)
  end
  for _, f in ipairs {"x / 3", "math.sqrt(x)", "x ^ 3 + x ^ 0.5", "x * math.exp(2)"} do
    t.is(has_table("i16", LARGE, f), false)
  end
  t.is(has_table("f16", LARGE, "math.exp(x)"), false)
  t.is(has_table("f16", LARGE, "math.sin(math.log(1 + math.exp(x)))"), true)
  t.is(has_table("i16", COUNT, "math.exp(x)"), false)
end)

t.case("a costly function of 16-bit items may be chained, take a pair or run in place", function()
  local chain = all_values("i16", LARGE + 12):transform("math.exp(x / 9000)", "f32"):slice(7)
    :transform("math.sin(x) > math.cos(x)"):slice(2, LARGE)
  same(chain:collect(), singly(chain))
  local angles = all_values("(u8,i8)", LARGE):transform("40 * math.atan(y, x), x ^ 0.7", "(i8,u8)")
  same(angles:copy(gpu.zip(gpu.buffer("i8", LARGE), gpu.buffer("u8", LARGE))), singly(angles))
  local items = all_values("u16", LARGE)
  local roots = items:transform("x ^ 0.9 + math.log(x + 1)", "u16")
  local expected = singly(roots):collect()
  same(roots:copy(items), expected)
end)

t.case("a costly function of 16-bit items faults only on an item that occurs", function()
  local items = gpu.random("i16", LARGE, {seed = 22, min = 0, max = 999})
  local x = items:transform("math.floor(100 * math.log(x + 1) + math.sin(x)) // (x - 1000)", "i16")
  local out = gpu.buffer("i16", LARGE + 1):slice(1)
  same(x:copy(out), singly(x))
  for _, position in ipairs {0, 100, LARGE // 2, LARGE - 1} do
    items[position] = 1000
    t.fails("by zero", function() x:copy(out) end)
    items[position] = 5
  end
  items[LARGE // 3] = 1000
  t.fails("by zero", function() x:copy(items) end)
end)

t.case("a large copy with a table and one item to a vector loads every vector", function()
  local bytes, rows = gpu.random("u8", LARGE, {seed = 17}), gpu.random("(i64,i64)", 64, {seed = 18})
  local keys = positions(LARGE):transform(function(i) return rows[i & 63][1] end)
  local x = gpu.zip(bytes:transform("x * x % 101", "u8"), keys):transform("(x ~ y) & 255")
  same(x:copy(gpu.buffer("u8", LARGE)), singly(x):copy(gpu.buffer("i16", LARGE)))
end)

t.case("large copies that are bound by memory are right at any alignment", function()
  local a, b = gpu.random("i16", 3 * LARGE, {seed = 14}), gpu.random("f32", LARGE + 1, {seed = 15})
  local copies = {
    {a:slice(1, LARGE), "i16"},
    {a:slice(0, LARGE), "i64"},
    {a:strided(3), "i16"},
    {b:slice(1):transform("x > 0.5"), "bool"},
    {gpu.zip(b:take(LARGE), b:slice(1):reverse()):transform("math.sqrt(x * y)"), "f32"},
  }
  for _, copy in ipairs(copies) do
    local x, out = copy[1], gpu.buffer(copy[2], LARGE + 1)
    local stored = singly(x):copy(gpu.buffer(copy[2], LARGE))
    for skew = 0, 1 do same(x:copy(out:slice(skew, LARGE)), stored) end
  end
end)

t.case("a reduction with the largest tiles takes each item once", function()
  local n = 4 * LARGE + 1
  local x = gpu.sequence(gpu.buffer("i32", n))
  t.is({x:sum(), x:slice(1, n - 2):sum()}, {n * (n - 1) // 2, (n - 1) * (n - 2) // 2})
  local thirds = gpu.zip(positions(n):transform("x % 3", "u8"):collect(), x)
  local count = (n + 2) // 3
  t.is(thirds:transform("x == 0 and y or 0"):sum(), 3 * count * (count - 1) // 2)
end)

for _, type in ipairs {"u8", "i32"} do
  t.case(type .. ": items with their positions are selected and partitioned", function()
    local x = gpu.random(type, LARGE, {seed = 12, max = 99})
    local rows = gpu.zip(x, gpu.counting(5))
    local stored = rows:collect()
    for _, limit in ipairs {0, 1, 60, 100} do
      local function keep(v) return v < limit end
      local want = stored:select(keep)
      same(rows:select(keep), want)
      same(x:where(keep), want:transform("y - 5"))
      local out, wanted = gpu.buffer(stored.type, LARGE), gpu.buffer(stored.type, LARGE)
      rows:partition(keep, {out = out})
      stored:partition(keep, {out = wanted})
      same(out, wanted)
    end
  end)
end
