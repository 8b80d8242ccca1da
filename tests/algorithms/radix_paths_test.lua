-- The radix sort chooses its phases from the keys. Each kind of keys here steers it to one route.
local gpu = require "gpush"
local model = require "model"
local t = require "check"

-- A few tiles. A GPU also gets lengths at which every block has one tile, and many.
local SHORT = 30011
local LENGTHS = t.is_real_gpu() and {SHORT, 1000003, 9000001} or {SHORT}

local function positions(n) return gpu.counting():take(n) end

local function nan_last(a, b) return a < b or a == a and b ~= b end

-- The stable order: by Lua if it compares them as gpush does, or else by the merge sort.
local function order_of(x, descending)
  local order = gpu.buffer("i32", #x)
  if #x <= SHORT and not descending and x.type:find("^[if]%d%d?$") then
    return (gpu.buffer("i32", model.sort_order(x:totable(), nan_last)) - 1):copy(order)
  end
  x:sort {out = gpu.buffer(x.type, #x), values = positions(#x), values_out = order,
    descending = descending, method = "merge"}
  return order
end

local function same_bytes(got, want)
  t.is({gpu.equal(got:view("u8"), want:view("u8"))}, {true})
end

-- Sorts the keys alone and with values, in place and into another buffer.
local function sorts(x, descending)
  local order = order_of(x, descending)
  local sorted = x:permutation(order):collect()
  for _, in_place in ipairs {false, true} do
    local function sort(options)
      local keys = x:collect()
      options.out, options.descending = in_place and keys or gpu.buffer(x.type, #x), descending
      same_bytes(keys:sort(options), sorted)
    end
    sort {}
    local values = positions(#x):copy(gpu.buffer("i32", #x))
    local values_out = in_place and values or gpu.buffer("i32", #x)
    sort {values = values, values_out = values_out}
    same_bytes(values_out, order)
  end
end

local function case(name, make, descending)
  t.case(name, function()
    for _, n in ipairs(LENGTHS) do sorts(make(n):collect(), descending) end
  end)
end

local function masked(mask)
  return function(n) return gpu.random("i64", n) & mask end
end

local function between(type, min, max)
  return function(n) return gpu.random(type, n, {min = min, max = max}) end
end

t.case("lengths around where the rank sort gives way to the radix sort", function()
  for _, n in ipairs {1, 2, 33, 129, 1024, 1025, 2049, 4225, 8192, 8193} do
    sorts(gpu.random("i64", n))
    sorts(gpu.random("i64", n, {entropy = 0.201}))
  end
end)

case("sorted keys are copied", function(n) return positions(n) // 3 end)
case("equal keys are copied", masked(0))
case("reversed keys", function(n) return positions(n):reverse() // 3 end)
case("keys that are sorted but for the last", function(n) return (positions(n) + 1) % n end)
case("one pass and a finish", masked(-1))
case("two passes and a finish", masked(~(0xfe << 56)))
case("an odd number of passes", masked(0x0100010000000100))
case("an even number of passes", masked(0x00ff0000000000ff))
case("digits of one bit each", masked(0x0101010101010101))
case("keys of low entropy", function(n) return gpu.random("i64", n, {entropy = 0.201}) end)
case("a wide range around zero is surveyed again", between("i64", -(1 << 37), 1 << 37))
case("a range of a few values is counted", between("i64", -3, 3))
case("a range of the most values that are counted", between("i64", 1000, 1000 + 65535))
case("a range of one value more", function(n)
  local x = between("i64", 1000, 1000 + 65536)(n)
  x[5], x[6] = 1000, 1000 + 65536
  return x
end)

case("repeated keys crowd the bins of the finish", function(n)
  local pool = gpu.random("i64", n // 100)
  return pool:permutation(gpu.random("i32", n, {min = 0, max = #pool - 1}))
end)

-- Clusters of neighbouring keys fill bins to their limit, in any order.
for _, size in ipairs {1, 5, 11} do
  case(("32-bit keys in clusters of %d are finished by exchanges"):format(size), function(n)
    local centres = gpu.random("i32", n // size + 1)
    local keys = centres:permutation(positions(n) // size) ~ gpu.random("u8", n)
    return keys:copy(gpu.buffer("i32", n))
  end, size == 5)
end

-- Digits that depend on each other make a bucket larger than its estimate.
for name, low_bits in pairs {different = 0xffffff, equal = 0} do
  case(("a bucket of %s keys that is larger than a tile"):format(name), function(n)
    local function cluster(x) return (x >> 24) % 100 < 45 and 5 << 56 | x & low_bits or x end
    return gpu.random("i64", n):transform(cluster)
  end)
end

case("two frequent keys get all the passes", function(n)
  local function repeats(x) return x % 5 == 0 and 0x1234567890abcdef or x % 5 == 1 and -7 or x end
  return gpu.random("i64", n):transform(repeats)
end)

t.case("tuples with a base are finished in place", function()
  local x = gpu.zip(gpu.random("i32", SHORT, {min = -1, max = 0}), gpu.random("u32", SHORT))
  sorts(x:collect())
end)

t.case("a few thousand bytes are counted in one block", function()
  for _, n in ipairs {1, 255, 1025, 8192, 8193} do
    sorts(gpu.random("i8", n))
    sorts(gpu.random("u8", n, {entropy = 0.201}), true)
  end
  sorts(gpu.buffer("i8", 5000):fill(127))
end)

case("bytes are counted", function(n) return gpu.random("i8", n) end)
case("16-bit integers are counted", function(n) return gpu.random("i16", n, {entropy = 0.544}) end)

-- Any bits, so NaNs of every payload, and many zeros of both signs.
local function floats(type)
  local bits = "u" .. 8 * gpu.sizeof(type)
  return function(n)
    local x = gpu.random(bits, n)
    x:strided(7):fill(0)
    x:slice(3):strided(7):fill(1 << 8 * gpu.sizeof(type) - 1)
    return x:view(type)
  end
end

for _, type in ipairs(t.is_real_gpu() and {"f16", "bf16", "f32", "f64"} or {"f32"}) do
  case(type .. ": NaNs and zeros keep their order", floats(type))
end

if t.is_real_gpu() then
  for _, type in ipairs {"u8", "i16", "i32", "u32", "u64", "i128", "(i32,f32)", "(u8,i8,bool)"} do
    local function random(n) return gpu.random(type, n) end
    case(type .. ": random keys", random)
    case(type .. ": random keys, descending", random, true)
  end
  case("f32: descending", floats("f32"), true)
  case("i32: a narrow range, descending", between("i32", -900, 900), true)
end

t.case("passes go back and forth through a zip of strided and reversed buffers", function()
  local high, low = gpu.random("i16", SHORT, {seed = 1}), gpu.random("u32", SHORT, {seed = 2})
  local order = order_of((high << 32 | low):collect())
  local out = gpu.zip(gpu.buffer("i16", 2 * SHORT):strided(2), gpu.buffer("u32", SHORT):reverse())
  local values = gpu.buffer("i64", SHORT)
  gpu.zip(high, low):sort {out = out, values = gpu.counting(), values_out = values:reverse()}
  t.is({gpu.equal(values:reverse(), order)}, {true})
  t.is({gpu.equal(out, gpu.zip(high, low):permutation(order))}, {true})
end)

t.case("values are sorted in place while the keys go elsewhere, as another type", function()
  local keys = gpu.random("f32", SHORT, {seed = 3})
  local values, out = positions(SHORT):collect(), gpu.buffer("f64", SHORT)
  keys:sort {out = out, values = values}
  t.is({gpu.equal(values, order_of(keys))}, {true})
  t.is({gpu.equal(out, keys:permutation(values))}, {true})
end)

t.case("an input that faults is reported, and nothing around the output changes", function()
  local whole = gpu.buffer("i64", SHORT + 2)
  local keys = gpu.random("i64", SHORT):transform("x // (x % 1000)")
  t.fails("zero", function() keys:sort {out = whole:slice(1, SHORT)} gpu.sync() end)
  t.is({whole[0], whole[SHORT + 1]}, {0, 0})
end)

t.case("an output that loses keys gives some order, and stays within its buffer", function()
  local whole = gpu.buffer("i64", 102)
  local out = whole:slice(1, 100):permutation(gpu.random("i32", SHORT, {min = 0, max = 99}))
  gpu.random("i64", SHORT, {entropy = 0.811}):sort {out = out}
  t.is({whole[0], whole[101]}, {0, 0})
end)
