-- The merge sort, merge and the searches choose their launches by the sizes of the input and of its
-- items. Their results are checked on the device, so that the inputs can be long.
local gpu = require "gpush"
local t = require "check"

local DEVICE = gpu.device()

-- Bytes of input that reach the tunings for large inputs, and that are too many for L2.
local LARGE = math.max(DEVICE.sm_count or 1, 1) * 100000
local BEYOND_L2 = DEVICE.backend == "cuda" and DEVICE.l2_bytes or 1000

local function agree(got, want) t.is({gpu.equal(got, want)}, {true}) end
local function tabulate(type, n, f) return gpu.buffer(type, gpu.counting():take(n):transform(f)) end

-- Sorts by all but the keys' last `shift` bits.
local function by_high_bits(shift)
  return function(a, b) return a >> shift < b >> shift end
end

-- Keys that give each run of a merge an even share of a tile, or all of it, or many ties.
local function arrangements(type, n)
  return {
    gpu.random(type, n, {min = 0}), gpu.random(type, n, {min = 0, max = 15}),
    gpu.buffer(type, n):sequence(), gpu.buffer(type, n):sequence(n, -1),
  }
end

-- Checks that `order` is the stable order of `keys` by their high bits.
local function is_stable_order(keys, order, shift)
  t.is(gpu.counting(1):take(#order - 1):count(function(i)
    local a, b = keys[order[i - 1]] >> shift, keys[order[i]] >> shift
    return a > b or a == b and order[i - 1] >= order[i]
  end), 0)
end

local function sorts(keys, shift)
  local order, less = gpu.buffer("i32", #keys), by_high_bits(shift)
  local with_values = keys:sort(less, {
    out = gpu.buffer(keys.type, #keys), values = gpu.counting(0, 1, "i32"), values_out = order,
  })
  is_stable_order(keys, order, shift)
  agree(with_values, keys:permutation(order))
  agree(keys:sort(less), with_values)
end

t.case("sort: one tile, and passes of two runs and of four, the last with any number", function()
  local shares = t.is_real_gpu() and {0.0001, 0.02, 0.1, 0.6, 1.1, 1.6, 2.7, 9} or {0.02, 0.3, 1.6}
  for i, share in ipairs(shares) do
    local n = math.floor(LARGE / 4 * share) + i
    for j, keys in ipairs(arrangements("i32", n + 1)) do
      if j == 1 or j == i % 3 + 2 or t.is_real_gpu() then sorts(keys:slice(j % 2), 2) end
    end
  end
end)

t.case("sort: narrow keys, at any alignment", function()
  for _, type in ipairs({"u8", t.is_real_gpu() and "u16" or nil}) do
    sorts(gpu.random(type, LARGE // gpu.sizeof(type)):slice(5), 3)
  end
end)

t.case("sort: passes through an out that is no buffer, and into one of another type", function()
  local n = LARGE // 4
  local keys, order = gpu.random("i32", n, {min = 0}), gpu.buffer("i64", n)
  local out = gpu.buffer("i32", n):reverse()
  keys:sort(by_high_bits(20), {out = out, values = gpu.counting(0, 1, "i32"), values_out = order})
  is_stable_order(keys, order, 20)
  agree(out, keys:permutation(order))
end)

t.case("sort: the widest keys and values", function()
  if DEVICE.backend == "host" or not t.is_full() then t.skip("needs kernels, at full depth") end
  local type, n = "(" .. ("i128"):rep(32, ",") .. ")", LARGE // 512
  local keys = gpu.buffer(type, n)
  gpu.shuffle(n):copy(keys:view("i128"):slice(31):strided(32))
  local values = keys:collect()
  keys:sort {values = values, method = "merge"}
  agree(keys:view("i128"):slice(31):strided(32), gpu.counting():take(n))
  agree(values:view("i64"), keys:view("i64"))
end)

t.case("merge: few tiles and many, which are even or all from one input", function()
  for _, n in ipairs {LARGE // 40, LARGE // 2} do
    for _, first in ipairs {0, n} do
      -- The low bit tells the inputs apart, and is not compared.
      local a = tabulate("i32", n + 1, function(i) return (i // 3 + first) * 2 + 1 end):slice(1)
      local b = tabulate("i32", n // 2, function(i) return i // 2 * 2 end)
      local both = gpu.buffer("i32", #a + #b)
      a:copy(both)
      b:copy(both:slice(#a))
      agree(gpu.merge(a, b, by_high_bits(1)), both:sort(by_high_bits(1)))
    end
  end
end)

t.case("searches: in the table alone, then in the input, and through an index", function()
  for _, length in ipairs {1, 64, 1000, BEYOND_L2 // 4 + 7} do
    local sorted = tabulate("i32", length, function(i) return i // 3 end)
    for _, count in ipairs {5, math.max(length // 2, LARGE // 10)} do
      local needles = gpu.random("i32", count, {min = -1, max = length // 3 + 1})
      local function clamped(x) return math.max(0, math.min(x, length)) end
      agree(sorted:lower_bound(needles), (3 * needles):transform(clamped))
      agree(sorted:upper_bound(needles), (3 * needles + 3):transform(clamped))
    end
  end
end)

-- Calls `run(x, less, out)`, and checks that the items around `out` stay.
local function stays_within(n, less, run)
  local whole = gpu.buffer("i32", n + 64):fill(-7)
  run(gpu.random("i32", n, {min = 0, max = 999}), less, whole:slice(32, n))
  gpu.sync()
  t.is({whole:take(32):count("x ~= -7"), whole:slice(n + 32):count("x ~= -7")}, {0, 0})
  return whole:slice(32, n)
end

local CALLS = {
  {"sort", function(x, less, out) x:sort(less, {out = out}) end},
  {"merge", function(x, less, out)
    gpu.merge(x:take(#x // 3), x:slice(#x // 3), less, {out = out})
  end},
  {"lower_bound", function(x, less, out) x:lower_bound(x, less, {out = out}) end},
}

for _, call in ipairs(CALLS) do
  local name, run = table.unpack(call)

  -- The table has an item for each key, so a call on anything else would fault.
  t.case(name .. ": a less that is no order gets only items, and stays in bounds", function()
    local hashes, threshold = gpu.random("u8", 1000), 0
    local function less(a, b) return (hashes[a] * 7 + hashes[b] * 13) % 256 < threshold end
    for _, n in ipairs {LARGE // 20, LARGE // 3} do
      for _, share in ipairs {128, 256} do
        threshold = share
        local out = stays_within(n, less, run)
        assert(out:min() >= 0 and out:max() <= (name == "lower_bound" and n or 999))
      end
    end
    hashes = hashes:take(900):collect()
    t.fails("out of range", function() stays_within(LARGE // 3, less, run) end)
  end)
end
