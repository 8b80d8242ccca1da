-- The rules of select_flagged, unique and partition. Shared rules are in select_test.lua.
local gpu = require "gpush"
local t = require "check"

local NAN = 0 / 0

local function i32(list) return gpu.buffer("i32", list) end
local function numbers(n) return gpu.sequence(gpu.buffer("i32", n)) end
local function is_odd(v) return v % 2 == 1 end

for _, impl in ipairs(t.impls()) do
  t.case(impl .. ": select_flagged keeps the items whose flag is nonzero", function()
    local out = i32 {9, 9, 9, 9}
    t.is(numbers(4):select_flagged({0, 1 << 32, -1, 0}, {out = out, impl = impl}), {1, 2})
    t.is(out, {1, 2, 9, 9})
  end)

  t.case(impl .. ": unique keeps the first of each run, and NaN is unlike itself", function()
    local x = gpu.buffer("f64", {1, 1, NAN, NAN, -0.0, 0.0, 1})
    t.is(x:unique {impl = impl}, {1.0, NAN, NAN, -0.0, 1.0})
    t.is(x:take(1):unique {impl = impl}, {1.0})
    t.is(x:take(0):unique {impl = impl}, {})
  end)

  t.case(impl .. ": both sides of a partition read in input order", function()
    local out = gpu.fill(gpu.buffer("i32", 6), 9)
    local passing, failing = numbers(5):partition(is_odd, {out = out, impl = impl})
    t.is({failing, passing, out}, {{0, 2, 4}, {1, 3}, {1, 3, 4, 2, 0, 9}})
    t.is({numbers(1):partition(is_odd, {impl = impl})}, {{}, {0}})
    t.is({numbers(2):slice(1):partition(is_odd, {impl = impl})}, {{1}, {}})
    t.is({numbers(0):partition(is_odd, {impl = impl})}, {{}, {}})
  end)
end

t.case("flags may be floats, and either side may be unbounded", function()
  t.is(numbers(4):select_flagged {0.5, 0.0, -0.0, NAN}, {0, 3})
  t.is(numbers(3):select_flagged(gpu.counting()), {1, 2})
  t.is(gpu.counting(10):select_flagged(gpu.buffer("bool", {true, false, true})), {10, 12})
  t.fails(":take(n)", function() gpu.counting():select_flagged(gpu.counting()) end)
end)

t.case("flags must be as many as the items, and not tuples", function()
  t.fails("flags", function() numbers(3):select_flagged {1, 1} end)
  t.fails("flags", function() numbers(3):select_flagged {1, 1, 1, 1} end)
  t.fails("flags", function() numbers(3):select_flagged(gpu.buffer("(u8,u8)", 3)) end)
end)

t.case("in place, flags may come from the same item, but from no other", function()
  local x = numbers(6)
  t.fails("overlap", function() x:select_flagged(x:reverse(), {inplace = true}) end)
  t.fails("overlap", function() numbers(6):select_flagged(x, {out = x}) end)
  t.is(x:select_flagged(x:transform(is_odd), {inplace = true}), {1, 3, 5})
end)

t.case("unique compares neighbours in the input, the left one first", function()
  t.is(i32 {1, 2, 3, 5, 4}:unique {equal = "y == x + 1"}, {1, 5, 4})
end)

t.case("unique compares tuples field by field", function()
  local x = gpu.buffer("(i8,i64)", {{1, 1}, {1, 1}, {1, 2}, {2, 2}})
  t.is(x:unique(), {{1, 1}, {1, 2}, {2, 2}})
  t.is(x:unique {equal = function(a, _, b) return a == b end}, {{1, 1}, {2, 2}})
end)

t.case("unique's function sees nothing before the first item or after the last", function()
  local x = gpu.fill(gpu.buffer("i32", 1001):slice(1, 999), 5)
  t.is(x:unique {equal = "10 // x == 10 // y"}, {5})
end)

t.case("only gpush has unique in place", function()
  local x = i32 {1, 1, 2, 2, 3}
  if t.is_real_gpu() then
    t.fails("unsupported:", function() x:unique {inplace = true, impl = "cub"} end)
  end
  t.is({x:unique {inplace = true}, x}, {{1, 2, 3}, {1, 2, 3, 2, 3}})
end)

t.case("discard counts", function()
  local x, options = numbers(9001), {out = gpu.discard()}
  t.is(#x:select_flagged(x, options), 9000)
  t.is(#x:transform("x // 10"):unique(options), 901)
  local passing, failing = x:partition(is_odd, options)
  t.is({#failing, #passing}, {4501, 4500})
end)

t.case("a result that does not fit writes nothing beyond out", function()
  local x, whole = numbers(5), gpu.buffer("i32", 5)
  local options = {out = whole:take(2)}
  t.fails("too short", function() x:select_flagged(x, options) end)
  t.fails("too short", function() x:unique(options) end)
  t.fails("too short", function() x:partition(is_odd, options) end)
  t.is(whole:slice(2), {0, 0, 0})
end)

t.case("overlaps are refused, and partition has no in-place form", function()
  local x = numbers(6)
  local function reads_x(a, b) return a == b + x[0] end
  t.fails("overlap", function() x:slice(1):unique {out = x} end)
  t.fails("overlap", function() x:unique {equal = reads_x, inplace = true} end)
  t.fails("overlap", function() x:partition(is_odd, {out = x}) end)
  t.fails("needs a second buffer", function() x:partition(is_odd, {inplace = true}) end)
  t.is(x, {0, 1, 2, 3, 4, 5})
end)

t.case("functions must give booleans", function()
  t.fails("0 is true in Lua", function() numbers(2):partition("x % 2") end)
  t.fails("0 is true in Lua", function() numbers(2):unique {equal = "x - y"} end)
end)
