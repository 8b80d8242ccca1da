-- top_k with segments: its rules, and the paths that its kernels choose by the sizes and the keys.
local gpu = require "gpush"
local t = require "check"

local NAN = 0 / 0

local function i32(list) return gpu.buffer("i32", list) end
local function agree(got, want) t.is({gpu.equal(got, want)}, {true}) end

t.case("gives k items of each segment, the earliest of equal ones, and NaN last", function()
  local x = gpu.buffer("f64", {0.0, NAN, -0.0, 7, -1, 7, 9})
  local function best(k, smallest)
    return {x:top_k(k, {segments = {0, 3, 7}, values = gpu.counting(), smallest = smallest})}
  end
  t.is(best(2), {{0.0, -0.0, 9.0, 7.0}, {0, 2, 6, 3}})
  t.is(best(3, true), {{0.0, -0.0, NAN, -1.0, 7.0, 7.0}, {0, 2, 1, 4, 3, 5}})
  t.is(best(0), {{}, {}})
  t.is({x:take(0):top_k(3, {segments = 2})}, {{}})
end)

t.case("out need hold only k items for each segment", function()
  local x, out = i32 {1, 5, 2, 9, 8, 7}, i32 {0, 0, 4}
  t.is({x:top_k(1, {segments = 3, out = out})}, {{5, 9}})
  t.is(out, {5, 9, 4})
  t.fails("too short", function() x:top_k(2, {segments = 3, out = out}) end)
  t.fails("overlap", function() x:top_k(1, {segments = 3, out = x}) end)
end)

t.case("the traffic has all keys and offsets, and k of everything else for each segment", function()
  t.not_on_shim("cannot time anything")
  local x, offsets = i32 {3, 9, 4}, i32 {0, 1, 3}
  local time = gpu.timeit(function() x:top_k(1, {segments = offsets}) end, {timeout = 0})
  t.is({time.elements, time.bytes}, {3, 4 * (3 + 3 + 2)})
end)

for _, impl in ipairs(t.impls()) do
  t.case(impl .. ": a short segment or a bad offset is an error that names it", function()
    local function fails(text, n, k, segments)
      local options = {segments = segments, impl = impl, check_bounds = true}
      t.fails(text, function() gpu.random("i32", n):top_k(k, options) end)
    end
    fails("segment 1 is too short: it has 1 items, and k is 2", 9, 2, {0, 4, 5, 9})
    fails("segment 1 is too short: it has 0 items, and k is 2", 9000, 2, {0, 4, 4, 9000})
    fails("segment 0 is too short: it has 3 items, and k is 5", 3, 5, 3)
    fails("segment 0 is too short: it has 0 items, and k is 1", 0, 1, {0, 0})
    fails("segment 1 runs from offset 8000 to 20", 9000, 2, {0, 8000, 20, 9000})
    fails("segment 1 runs from offset 8 to 2", 9, 0, {0, 8, 2, 9})
    fails("segment ", 90000, 2, gpu.random("i64", 99, {min = -9, max = 99000}))
  end)
end

-- Compares with the fronts of the sorted segments. `length` is given if the segments have one.
local function selects(x, k, offsets, length)
  local order = gpu.buffer("i64", #x)
  x:sort {segments = offsets, descending = true, out = gpu.discard(), values = gpu.counting(),
    values_out = order}
  local want = gpu.counting():take((#offsets - 1) * k)
    :transform(function(i) return order[offsets[i // k] + i % k] end):collect()
  local options = {segments = length or offsets, values = gpu.counting()}
  local keys, positions = x:top_k(k, options)
  agree(positions, want)
  agree(keys, x:permutation(want))
  options.sorted = false
  agree(select(2, x:top_k(k, options)):sort(), want:sort())
end

-- Keys that seldom pass the bound, that always do, and that positions must tell apart.
local function arrangements(type, n)
  return {
    gpu.random(type, n), gpu.buffer(type, n):sequence(), gpu.random(type, n, {min = 0, max = 2}),
    gpu.buffer(type, n):fill(-1 << 31),
  }
end

local function rows(count, length)
  return gpu.buffer("i64", count + 1):sequence(0, length), length
end

t.case("rows for a warp: several tiles, or one that gives an exact bound", function()
  local count = t.is_real_gpu() and 5000 or 40
  for _, x in ipairs(arrangements("i32", count * 1100)) do selects(x, 30, rows(count, 1100)) end
  selects(gpu.random("i32", count * 200, {min = 0, max = 600}), 80, rows(count, 200))
end)

t.case("short rows are sorted, and only their fronts are written", function()
  selects(gpu.random("i32", 77 * 50, {min = 0, max = 99}), 7, rows(77, 50))
end)

t.case("long segments are shared among blocks, beside short ones", function()
  local offsets = gpu.buffer("i64", {0, 300, 601, 70000, 70300, 100000})
  for _, x in ipairs(arrangements("i32", 100000)) do selects(x, 300, offsets) end
  selects(gpu.random("i32", 100000), 300, rows(2, 50000))
end)

t.case("keys of 8 bytes, and the largest k that is selected, and one more", function()
  selects(gpu.random("i64", 9000, {entropy = 0.201}), 7, gpu.buffer("i64", {0, 7, 5000, 9000}))
  for _, k in ipairs(t.is_real_gpu() and {1, 2048, 4096, 4097} or {4097}) do
    local length = t.is_real_gpu() and 400000 or 5000
    selects(gpu.random("i32", 3 * length), k, rows(3, length))
  end
end)

t.case("cub: gives the same items if there are no ties", function()
  t.on_gpu()
  local x, offsets = gpu.buffer("f32", gpu.shuffle(100000)), {0, 40, 5000, 100000}
  t.is(x:top_k(9, {segments = offsets, impl = "cub"}), x:top_k(9, {segments = offsets}))
  t.is({x:top_k(9, {segments = 1000, impl = "cub", values = gpu.counting()})},
       {x:top_k(9, {segments = 1000, values = gpu.counting()})})
end)
