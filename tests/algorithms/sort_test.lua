-- The rules of sort.
local gpu = require "gpush"
local t = require "check"

local NAN, INF = 0 / 0, math.huge

local function i32(list) return gpu.buffer("i32", list) end

t.case("sorts in place, ascending, with NaN last and zeros in their order", function()
  local x = gpu.buffer("f64", {NAN, 0.0, INF, -0.0, -NAN, -INF, 0.0, -1})
  t.is(x:sort().ptr, x.ptr)
  t.is(x, {-INF, -1.0, 0.0, -0.0, 0.0, INF, NAN, NAN})
  t.is(x:take(0):sort(), {})
  t.is(x:take(1):sort(), {-INF})
end)

t.case("tuples sort field by field, a u64 as unsigned", function()
  local a, b = gpu.buffer("u64", {-1, 1, 1, 1}), gpu.buffer("f32", {0, NAN, 2, -2})
  t.is(gpu.zip(a, b):sort(), {{1, -2.0}, {1, 2.0}, {1, NAN}, {-1, 0.0}})
  t.is(a, {1, 1, 1, -1})
end)

t.case("less orders the keys stably, and its captured values are read at each call", function()
  local divisor = 10
  local function less(a, b) return a // divisor > b // divisor end
  local x = i32 {11, 25, 13, 21, 12}
  t.is(x:sort(less), {25, 21, 11, 13, 12})
  divisor = 1
  t.is(x:sort(less), {25, 21, 13, 12, 11})
end)

t.case("values follow their keys, stably", function()
  local n = 30000
  local keys = gpu.buffer("i32", gpu.counting():take(n):transform("x % 3"))
  local values = gpu.sequence(gpu.buffer("i64", n))
  keys:sort {values = values}
  local want = gpu.counting():take(n):transform(function(i) return i % 10000 * 3 + i // 10000 end)
  t.is({gpu.equal(values, want)}, {true})
  t.is({keys[9999], keys[10000], keys[n - 1]}, {0, 1, 2})
end)

t.case("with out, the input may be read-only, and the rest of out stays", function()
  local x, out = i32 {1, 3, 2}, i32 {9, 9, 9, 9}
  local sorted = x:transform("-x", "i32"):sort {out = out}
  t.is({sorted:take(3), out, x}, {{-3, -2, -1}, {-3, -2, -1, 9}, {1, 3, 2}})
end)

t.case("descending is stable, and keeps NaN last", function()
  local x = gpu.buffer("f64", {0.0, NAN, -0.0, -INF, 2, -NAN})
  t.is(x:sort {descending = true}, {2.0, 0.0, -0.0, -INF, NAN, NAN})
  t.is(i32 {11, 25, 13, 21}:sort("x // 10 < y // 10", {descending = true}), {25, 21, 11, 13})
end)

t.case("with values_out the values may be any input, and are left alone", function()
  local x, values, out = i32 {3, 1, 2}, i32 {7, 8, 9}, i32 {0, 0, 0, 5}
  x:sort {values = values, values_out = out, out = gpu.discard()}
  t.is({x, values, out}, {{3, 1, 2}, {7, 8, 9}, {8, 9, 7, 5}})
  t.is({x:sort {values = gpu.counting(), values_out = out}, out}, {{1, 2, 3}, {1, 2, 0, 5}})
end)

t.case("overlaps are refused", function()
  local x = i32 {4, 3, 2, 1}
  t.fails("overlap", function() x:take(3):sort {out = x:slice(1)} end)
  t.fails("overlap", function() x:sort {values = x} end)
  t.fails("overlap", function() gpu.sort({1.5, 0.5, 2.5, 3.5}, {out = x, values = x}) end)
  t.fails("overlap", function() x:take(3):sort {values = x:slice(1)} end)
  t.fails("overlap", function() x:sort {values = x, values_out = i32 {0, 0, 0, 0}} end)
  t.fails("overlap", function() gpu.sort({4, 3, 2, 1}, {values = x, values_out = x:reverse()}) end)
  t.fails("overlap", function() x:sort(function(a, b) return x[a] < x[b] end) end)
  t.is(x, {4, 3, 2, 1})
end)

t.case("misuse is named", function()
  local x = i32 {2, 1}
  t.fails("0 is true in Lua", function() x:sort("x - y") end)
  t.fails("sort", function() x:transform("x"):sort() end)
  t.fails(":take(n)", function() gpu.counting():sort {out = x} end)
  t.fails("too short", function() x:sort {out = i32 {0}} end)
  t.fails("values", function() x:sort {values = i32 {0}} end)
  t.fails("values", function() x:sort {values = gpu.counting():take(2)} end)
  t.fails("give values_out", function() x:sort {values = {1, 2}} end)
  t.fails("values_out needs values", function() x:sort {values_out = i32 {0, 0}} end)
  t.fails("too short", function() x:sort {values = {1, 2}, values_out = i32 {0}} end)
  t.fails("true or false", function() x:sort {descending = 1} end)
  t.fails("'radix'", function() x:sort {method = "quick"} end)
  t.fails("takes no less", function() x:sort("x < y", {method = "radix"}) end)
  t.fails("'values'", function() x:sort {value = x} end)
  t.is(x, {2, 1})
end)

t.case("a sort into another type counts each item once, and may write over its input", function()
  t.not_on_shim("cannot time anything")
  local x, out = i32 {3, 1, 2}, gpu.buffer("f64", 3)
  local time = gpu.timeit(function() x:sort {out = out} end, {timeout = 0})
  t.is({time.elements, time.bytes, out}, {3, 3 * (4 + 8), {1.0, 2.0, 3.0}})
  t.is(x:sort {out = x:view("u32"):reverse()}, {1, 2, 3})
  t.is(x, {3, 2, 1})
end)

t.case("more tiles than a launch can have are refused, with the limit", function()
  if gpu.device().backend ~= "cuda" then t.skip("needs kernels") end
  t.fails("tiles, and the limit is 2^31 - 1", function()
    gpu.counting():take(1 << 46):sort {out = gpu.discard(), method = "merge"}
  end)
end)
