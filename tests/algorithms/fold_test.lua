-- The rules of reduce and the scans.
local gpu = require "gpush"
local t = require "check"

local NAN, INF = 0 / 0, math.huge

local function i32(list) return gpu.buffer("i32", list) end
local function f64(list) return gpu.buffer("f64", list) end
local function second(_, b) return b end

for _, impl in ipairs(t.impls()) do
  t.case(impl .. ": integer sums accumulate in 64 bits", function()
    local x = i32 {0x7fffffff, 0x7fffffff, 2}
    t.is(x:reduce("sum", {impl = impl}), 1 << 32)
    t.is(x:take(0):reduce("sum", {impl = impl}), 0)
    local sums = x:exclusive_scan {impl = impl}
    t.is({sums.type, sums}, {"i64", {0, 0x7fffffff, 0xfffffffe}})
  end)

  t.case(impl .. ": min and max skip NaN", function()
    t.is(f64 {NAN, 2, NAN, 1, NAN}:reduce("min", {impl = impl}), 1.0)
    t.is(f64 {NAN, NAN}:reduce("min", {impl = impl}), NAN)
    t.is(f64 {NAN, INF}:reduce("min", {impl = impl}), INF)
    local highest = f64 {NAN, -INF, NAN, 2, 1}:inclusive_scan("max", {impl = impl})
    t.is(highest, {NAN, -INF, -INF, 2.0, 2.0})
  end)
end

t.case("a sum's type follows its items'", function()
  local wanted = {u8 = "i64", bool = "i64", u64 = "u64", f32 = "f32", ["(u8,f64)"] = "(i64,f64)"}
  for type, sum_type in pairs(wanted) do
    t.is(gpu.buffer(type, 1):inclusive_scan().type, sum_type)
  end
end)

t.case("booleans count, and an empty sum is zero", function()
  t.is(gpu.buffer("bool", {true, false, true}):reduce(), 2)
  t.is(gpu.buffer("f32", 0):reduce(), 0.0)
  t.is(gpu.buffer("i32", 0):inclusive_scan(), {})
end)

t.case("min and max keep the type, and take a u64 as unsigned", function()
  t.is(gpu.buffer("u64", {1, -1}):reduce("max"), -1)
  local lowest = gpu.buffer("i8", {3, -128, 5}):inclusive_scan("min")
  t.is({lowest.type, lowest}, {"i8", {3, -128, -128}})
end)

t.case("tuples add field by field, and compare as they sort", function()
  local x = gpu.buffer("(u8,f64)", {{200, 0.5}, {100, 9}, {100, 2}})
  t.is({x:reduce(), x:reduce("min"), x:reduce("max")}, {{400, 11.5}, {100, 2.0}, {200, 0.5}})
end)

t.case("a function accumulates in its result type", function()
  local x = gpu.buffer("u8", {200, 100, 3})
  t.is(x:reduce("x * y"), 60000)
  t.is(x:reduce("gpu.u8(x + y)"), 47)
  t.is(x:inclusive_scan("gpu.f32(x + y)"), {200.0, 300.0, 303.0})
end)

t.case("init counts once, on the left", function()
  t.is(gpu.fill(gpu.buffer("i32", 50000), 1):reduce("sum", {init = 1 << 40}), (1 << 40) + 50000)
  t.is(i32 {1, 2}:inclusive_scan {init = 10}, {11, 13})
  t.is(i32 {1, 2}:exclusive_scan {init = 10}, {10, 11})
  t.is(i32 {1, 2, 3}:exclusive_scan(second, {init = 9}), {9, 1, 2})
  t.is(i32 {5, 6}:reduce("min", {init = 2}), 2)
  t.is(gpu.buffer("i32", 0):reduce("min", {init = 7}), 7)
end)

t.case("only a sum can do without init", function()
  t.fails("init", function() gpu.buffer("i32", 0):reduce("min") end)
  t.fails("init", function() gpu.buffer("i32", 0):reduce("x * y") end)
  t.fails("init", function() i32 {1}:exclusive_scan("max") end)
  t.fails("init", function() i32 {1}:exclusive_scan(second) end)
end)

t.case("init must fit the accumulator", function()
  t.fails("init", function() i32 {1}:reduce("sum", {init = 0.5}) end)
  t.fails("init", function() gpu.buffer("u8", 1):reduce("max", {init = 300}) end)
  t.fails("init", function() gpu.buffer("(u8,u8)", 1):reduce("sum", {init = 0}) end)
end)

t.case("a scan keeps its operands in order across tiles", function()
  local x = gpu.sequence(gpu.buffer("i32", 80000))
  t.is({gpu.equal(x:inclusive_scan(second), x)}, {true})
  t.is({gpu.equal(x:inclusive_scan("x"), gpu.buffer("i32", #x))}, {true})
end)

t.case("an operator sees no padding", function()
  local ones = gpu.fill(gpu.buffer("i32", 1001):slice(1, 999), 1)
  t.is(ones:reduce("1 // x * (1 // y)"), 1)
  t.is(ones:inclusive_scan("1 // x * (1 // y)")[998], 1)
end)

t.case("a fault in one tile does not hang the others", function()
  local x = gpu.fill(gpu.buffer("i32", 80000), 1)
  x[3000] = 0
  t.fails("by zero", function() x:transform("1 // x"):inclusive_scan() end)
  t.is(x:reduce(), 79999)
end)

t.case("out takes the result, converted, and keeps its other items", function()
  local out = gpu.buffer("u8", {9, 9, 9})
  assert(rawequal(i32 {200, 100}:reduce {out = out}, out))
  t.is(out, {44, 9, 9})
  i32 {200, 100}:inclusive_scan {out = out}
  t.is(out, {200, 44, 9})
end)

t.case("a short output is refused", function()
  t.fails("too short", function() i32 {1}:reduce {out = gpu.buffer("i64", 0)} end)
  t.fails("too short", function() i32 {1, 2}:inclusive_scan {out = gpu.buffer("i64", 1)} end)
end)

t.case("a scan may write over its input item for item, and in no other way", function()
  local x = i32 {1, 2, 3}
  local function reads_x(a, b) return a + b + x[0] end
  t.fails("overlap", function() x:take(2):inclusive_scan {out = x:slice(1)} end)
  t.fails("overlap", function() x:reverse():exclusive_scan {out = x} end)
  t.fails("overlap", function() x:inclusive_scan(reads_x, {out = x}) end)
  t.fails("overlap", function() x:reduce {out = x} end)
  t.is(x:exclusive_scan {out = x}, {0, 1, 3})
  t.is(x:transform("x * 2"):inclusive_scan {out = x}, {0, 2, 8})
end)

t.case("misuse is named", function()
  t.fails(":take(n)", function() gpu.counting():reduce() end)
  t.fails(":take(n)", function() gpu.counting():inclusive_scan() end)
  t.fails("reduce", function() i32 {1}:reduce(5) end)
  t.fails("reduce", function() i32 {1}:reduce("x, y") end)
  t.fails("'init'", function() i32 {1}:reduce("sum", {inti = 0}) end)
end)
