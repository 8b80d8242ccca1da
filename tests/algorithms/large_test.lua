-- Sizes that only a real GPU can hold. Results are compared on the device with closed forms.
local gpu = require "gpush"
local t = require "check"

local GB = 1000000000
local HUGE = (1 << 32) + 70001
local WIDE = "(i64,i32,i16,i8,i8)"

local function case(name, body)
  t.case(name, function()
    t.on_gpu()
    collectgarbage()
    if gpu.memory().total < 30 * GB then t.skip("needs a GPU with 30 GB") end
    body()
  end)
end

local function agree(got, want) t.is({gpu.equal(got, want)}, {true}) end
local function tabulate(n, f) return gpu.counting():take(n):transform(f) end

-- The period is prime, so a position that wraps at 2^32 gives another byte.
local function pattern(first, n) return gpu.counting(first):take(n):transform("x % 251 + 1") end
local function bytes(n) return gpu.buffer("u8", pattern(0, n)) end

case("sequence, copy and equal pass 2^32 items", function()
  local x <close> = gpu.sequence(gpu.buffer("u8", HUGE), 3)
  t.is({x[1 << 32], x[HUGE - 1]}, {3, (HUGE + 2) % 256})
  gpu.copy(pattern(0, HUGE), x)
  t.is(x[HUGE - 1], (HUGE - 1) % 251 + 1)
  x[HUGE - 2] = 0
  t.is({gpu.equal(x, pattern(0, HUGE))}, {false, HUGE - 2})
end)

for _, impl in ipairs(t.impls()) do
  case(impl .. ": select keeps more than 2^32 items", function()
    local n = 251 * 17200000
    local x <close> = bytes(n)
    local kept <close> = x:select("x ~= 251", {impl = impl})
    agree(kept, tabulate(n // 251 * 250, "x % 250 + 1"))
  end)
end

case("flags, unique and partition pass 2^32 items", function()
  local positions = gpu.counting():take(HUGE)
  local thousands = gpu.counting(0, 1000):take((HUGE + 999) // 1000)
  local out <close> = gpu.buffer("i64", #thousands)
  agree(positions:select_flagged(positions:transform("x % 1000 == 0"), {out = out}), thousands)
  agree(positions:unique {equal = "x // 1000 == y // 1000", out = out}, thousands)
  local x <close> = bytes(HUGE)
  local ones, others = x:partition("x == 1")
  t.is(#ones, (HUGE + 250) // 251)
  agree(others, tabulate(HUGE - #ones, "x % 250 + 2"))
end)

case("reduce and the scans pass 2^32 items", function()
  local x <close> = gpu.fill(gpu.buffer("u8", HUGE), 3)
  t.is(x:reduce(), 3 * HUGE)
  local out <close> = gpu.buffer("u8", HUGE)
  local residues = out:transform_output("x % 251")
  x:inclusive_scan {out = residues}
  agree(out, tabulate(HUGE, "(x + 1) * 3 % 251"))
  x:exclusive_scan {out = residues}
  agree(out, tabulate(HUGE, "x * 3 % 251"))
end)

-- The race in which a tile writes before its neighbour has read shows only now and then, and most
-- often when few items are dropped.
for _, type in ipairs {"u8", "i32"} do
  case("select and unique in place, many times over, of " .. type, function()
    for round = 1, 24 do
      local n = (1 << 27) + round * 1001
      local x <close> = gpu.random(type, n, {max = ({1, 9, 255})[round % 3 + 1], seed = round})
      local copy <close> = x:collect()
      local kept <close> = x:select("x ~= 0")
      agree(copy:select("x ~= 0", {inplace = true}), kept)
      local firsts <close> = x:unique()
      agree(x:unique {inplace = true}, firsts)
    end
  end)
end

case("columns are filtered in place together", function()
  local n = 7 * (1 << 24)
  local ids <close> = gpu.buffer("i64", n)
  local tags <close> = gpu.buffer("u8", n)
  local rows = gpu.zip(ids, tags)
  local want = tabulate(n // 7 * 6, "x + x // 6"):transform("x, x % 251")
  for _ = 1, 8 do
    gpu.copy(tabulate(n, "x, x % 251"), rows)
    agree(rows:select("x % 7 ~= 6", {inplace = true}), want)
  end
end)

-- Copies consecutive ranges, visited at random, to `shift` bytes further on in another buffer.
local function check_batch(copy, sizes, shift, impl)
  local total, order = sizes:reduce(), gpu.shuffle(#sizes, 1)
  local starts <close> = sizes:exclusive_scan()
  local from <close> = starts:permutation(order):collect()
  local to <close> = from:transform(function(start) return start + shift end):collect()
  local shuffled <close> = gpu.buffer("i64", sizes:permutation(order))
  local x <close> = bytes(total)
  local out <close> = gpu.buffer("u8", shift + total + 64)
  copy(gpu.ranges(x, from), gpu.ranges(out, to), shuffled, {impl = impl})
  agree(out:slice(shift, total), pattern(0, total))
  t.is(out:take(shift):reduce() + out:slice(shift + total):reduce(), 0)
end

local function tiny_sizes(count) return gpu.random("i64", count, {max = 8, seed = 1}) end

local function skewed_sizes()
  local sizes = tiny_sizes(1e7)
  sizes[0], sizes[5000], sizes[5001], sizes[#sizes - 1] = 70001, 3 * GB + 1, 1000003, 2 * GB + 5
  return sizes
end

for _, name in ipairs {"copy_batched", "memcpy_batched"} do
  for _, impl in ipairs(t.impls()) do
    case(("%s: %s of 30 million tiny ranges, past 2^32"):format(impl, name), function()
      check_batch(gpu[name], tiny_sizes(3e7), (1 << 32) - 1001, impl)
    end)
  end

  case(name .. " of one range of 5 GB", function()
    check_batch(gpu[name], gpu.buffer("i64", {5 * GB}), 3)
  end)

  case(name .. " of a skewed mix", function() check_batch(gpu[name], skewed_sizes(), 5) end)
end

case("copy_batched moves wide tuples, plainly and through a transforming output", function()
  local sizes <close> = gpu.random("i32", 1e6, {max = 600, seed = 1})
  local starts <close> = sizes:exclusive_scan()
  local x <close> = gpu.random(WIDE, sizes:reduce(), {seed = 2})
  local out <close> = gpu.buffer(WIDE, #x)
  assert(x.bytes > 1 << 32)
  agree(gpu.copy_batched(gpu.ranges(x, starts), gpu.ranges(out, starts), sizes), x)
  local function swap(a, b, c, d, e) return ~a, b, c, e, d end
  gpu.copy_batched(gpu.ranges(x, starts), gpu.ranges(out:transform_output(swap), starts), sizes)
  agree(out, x:transform(swap))
end)

case("runs decode past 2^32 items", function()
  local out <close> = gpu.buffer("u8", 4300000 * 1001)
  local sizes = gpu.constant(1001):take(4300000)
  gpu.copy_batched(gpu.repeats(pattern(0, #sizes)), gpu.ranges(out, gpu.counting(0, 1001)), sizes)
  agree(out, tabulate(#out, "x // 1001 % 251 + 1"))
end)

case("sort undoes a shuffle", function()
  local keys <close> = gpu.buffer("i32", gpu.shuffle(1e8, 1))
  local values <close> = gpu.sequence(gpu.buffer("i64", #keys))
  agree(keys:sort {values = values}, gpu.counting():take(#keys))
  agree(gpu.shuffle(#keys, 1):permutation(values), gpu.counting():take(#keys))
end)

-- Each of the 251 keys occurs equally often.
local PERIODS = 17200000

case("the merge sort passes 2^32 items", function()
  local x <close> = bytes(251 * PERIODS)
  agree(x:sort("x > y"), tabulate(#x, function(i) return 251 - i // PERIODS end))
end)

case("merge and the searches pass 2^32 items", function()
  local out <close> = gpu.buffer("u8", HUGE)
  local evens, odds = gpu.counting(0, 2):take((HUGE + 1) // 2), gpu.counting(1, 2):take(HUGE // 2)
  local wrapped = out:transform_output("x % 251 + 1")
  gpu.merge(evens, odds, {out = wrapped})
  agree(out, pattern(0, HUGE))
  gpu.counting():take(HUGE):upper_bound(gpu.counting():take(HUGE), {out = wrapped})
  agree(out, pattern(1, HUGE))
end)

case("the radix sort counts, and makes passes, past 2^32 items", function()
  local x <close> = bytes(251 * PERIODS)
  local out <close> = gpu.buffer("u8", #x)
  local sorted = tabulate(#x, function(i) return i // PERIODS + 1 end)
  agree(x:sort {out = out}, sorted)
  x:sort {values = tabulate(#x, "x // 251"), values_out = out}
  agree(x, sorted)
  agree(out, tabulate(#x, function(i) return i % PERIODS & 255 end))
end)

case("the radix sort finishes buckets past 2^30 items", function()
  local n = (1 << 30) + 70001
  local x <close> = gpu.buffer("i64", gpu.shuffle(n, 2) << 20 | gpu.counting():take(n) & 0xfffff)
  agree(x:sort() >> 20, gpu.counting():take(n))
end)

case("top_k passes 2^32 items", function()
  local x <close> = gpu.buffer("u8", HUGE)
  x[5], x[HUGE - 2] = 1, 2
  t.is({x:top_k(3, {values = gpu.counting()})}, {{2, 1, 0}, {HUGE - 2, 5, 0}})
end)
