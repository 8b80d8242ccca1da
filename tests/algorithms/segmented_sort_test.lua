-- sort with segments: its rules, and the paths that its kernels choose by the segments' sizes.
local gpu = require "gpush"
local t = require "check"

local NAN = 0 / 0

-- Items of i32 that reach the tunings for large inputs.
local LARGE = math.max(gpu.device().sm_count or 1, 1) * 25000

local function i32(list) return gpu.buffer("i32", list) end
local function agree(got, want) t.is({gpu.equal(got, want)}, {true}) end

t.each_impl("sorts within offsets, or segments of one length", function(impl)
  t.is(i32 {3, 1, 9, 8, 7}:sort {segments = {0, 0, 2, 2, 5, 5}, impl = impl}, {1, 3, 7, 8, 9})
  t.is(i32 {9, 8, 3, 1}:sort {segments = 2, impl = impl}, {8, 9, 1, 3})
  t.is(i32 {9, 8, 3, 1}:sort {segments = 1, impl = impl}, {9, 8, 3, 1})
  t.is(i32 {9, 8, 3, 1}:sort {segments = 4, impl = impl}, {1, 3, 8, 9})
  for _, segments in ipairs {3, {0}, {0, 0, 0}} do
    t.is(i32 {}:sort {segments = segments, impl = impl}, {})
  end
end)

t.each_impl("is stable, with zeros equal and NaN last in both directions", function(impl)
  local x, order = gpu.buffer("f64", {NAN, 0.0, 2, -0.0, -NAN, -1, -0.0, 0.0}), gpu.buffer("i64", 8)
  t.is(x:sort {segments = {0, 4, 8}, descending = true, values = gpu.counting(), values_out = order,
    impl = impl}, {2.0, 0.0, -0.0, NAN, -0.0, 0.0, -1.0, NAN})
  t.is(order, {2, 1, 3, 0, 6, 7, 5, 4})
end)

t.each_impl("bad offsets are an error that names the segment", function(impl)
  local function fails(text, n, offsets)
    local whole = gpu.buffer("i32", n + 64):fill(-7)
    t.fails(text, function()
      gpu.random("i32", n):sort {segments = offsets, out = whole:slice(32, n), impl = impl,
        check_bounds = true}
    end)
    t.is({whole:take(32):count("x ~= -7"), whole:slice(n + 32):count("x ~= -7")}, {0, 0})
  end
  fails("segment 1 runs from offset 30000 to 20", 40000, {0, 30000, 20, 40000})
  fails("segment 0 runs from offset 1 to 5", 5, {1, 5})
  fails("segment 1 runs from offset 2 to 4", 5, {0, 2, 4})
  fails("segment 1 runs from offset 2 to 1099511627776", 5, {0, 2, 1 << 40})
  if impl == "gpush" then fails("segment 1 runs from offset 0 to 3", 0, {0, 0, 3}) end
  fails("segment ", 40000, gpu.random("i64", 999, {min = -9, max = 50000}))
  t.is(i32 {2, 1}:sort {segments = {0, 2}, impl = impl, check_bounds = true}, {1, 2})
end)

t.case("misuse is named", function()
  local x = i32 {0, 2, 3}
  t.fails("do not divide", function() x:sort {segments = 2} end)
  t.fails("overlap", function() x:sort {segments = x} end)
  t.fails("takes no less", function() x:sort("x < y", {segments = 1, method = "radix"}) end)
end)

local function by_high_bits(a, b) return a >> 4 < b >> 4 end

-- Checks on the device that each item stays in its segment, in the stable order of its high bits.
local function sorts(offsets, length)
  local n, ids = offsets[#offsets - 1], gpu.segment_ids(offsets)
  local keys = gpu.random("i32", n + 1, {min = 0, max = 9999}):slice(1)
  local order, segments = gpu.buffer("i32", n), length or offsets
  local sorted = keys:sort(by_high_bits, {
    segments = segments, out = gpu.buffer("i32", n), values = gpu.counting(0, 1, "i32"),
    values_out = order,
  })
  t.is(gpu.counting():take(n):count(function(i)
    if ids[order[i]] ~= ids[i] or sorted[i] ~= keys[order[i]] then return true end
    if i == 0 or ids[i - 1] ~= ids[i] then return false end
    local a, b = sorted[i - 1] >> 4, sorted[i] >> 4
    return a > b or a == b and order[i - 1] >= order[i]
  end), 0)
  agree(keys:sort(by_high_bits, {segments = segments}), sorted)
end

local function offsets_of(sizes)
  local offsets = {0}
  for i, size in ipairs(sizes) do offsets[i + 1] = offsets[i] + size end
  return gpu.buffer("i64", offsets)
end

t.case("segments within a thread, a warp and a tile, and across tiles", function()
  for _, n in ipairs(t.is_real_gpu() and {LARGE // 4, LARGE * 3} or {LARGE}) do
    for _, max in ipairs {1, 8, 40, 700, 20000} do
      sorts(gpu.random_segments(n + max, {min = 0, max = max, seed = max}))
    end
  end
  sorts(gpu.random_segments(9999, {distribution = "powerlaw", exponent = 0.5, max = 7000}))
end)

t.case("neighbouring segments need from no passes to three, between runs of empty ones", function()
  local sizes = {8191, 2, 8700, 7600, 1, 140000, 33000, 8192}
  for _ = 1, 3000 do table.insert(sizes, 5, 0) end
  sorts(offsets_of(sizes))
end)

t.case("rows of one length for a thread, some lanes, the largest block, or more", function()
  local all = {1, 2, 16, 17, 100, 1000, 9000, 17000, 24000}
  for _, length in ipairs(t.is_real_gpu() and all or {17, 130, 17000, 24000}) do
    sorts(gpu.buffer("i64", LARGE // length + 2):sequence(0, length), length)
  end
end)

t.case("passes through an out that is no buffer, and into one of another type", function()
  local offsets = offsets_of {5, 40000, 7, 9000}
  local keys = gpu.random("i32", 49012)
  local out, values = gpu.buffer("i32", #keys):reverse(), gpu.buffer("i64", #keys)
  keys:sort {segments = offsets, out = out, values = keys, values_out = values}
  agree(out, keys:sort {segments = offsets})
  agree(values, keys)
end)

t.case("the widest keys and values", function()
  if not t.is_real_gpu() then t.skip("takes long to compile") end
  local keys = gpu.buffer("(" .. ("i128"):rep(32, ",") .. ")", 3000)
  local last_fields = keys:view("i128"):slice(31):strided(32)
  last_fields:sequence(0, -1)
  local values = keys:collect()
  keys:sort {values = values, segments = {0, 1, 3000}}
  agree(last_fields:slice(1), gpu.counting(-2999):take(2999))
  agree(values:view("i64"), keys:view("i64"))
end)

-- The table has an item for each key, so a call on anything else would fault.
t.case("a less that is no order gets only items, and stays in bounds", function()
  local hashes, threshold = gpu.random("u8", 1000), 0
  local function less(a, b) return (hashes[a] * 7 + hashes[b] * 13) % 256 < threshold end
  local offsets = offsets_of {3, 500, 0, 40000, 20, 9000}
  local n = offsets[6]
  for _, share in ipairs {128, 256} do
    threshold = share
    local whole = gpu.buffer("i32", n + 64):fill(-7)
    local out = gpu.random("i32", n, {min = 0, max = 999})
      :sort(less, {segments = offsets, out = whole:slice(32, n)})
    assert(out:min() >= 0 and out:max() <= 999)
    out:take(49500):sort(less, {segments = 500})
    assert(out:min() >= 0 and out:max() <= 999)
    t.is(whole:count("x == -7"), 64)
  end
end)
