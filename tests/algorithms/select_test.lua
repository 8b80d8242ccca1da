-- The rules of select, which the other selecting algorithms share.
local gpu = require "gpush"
local t = require "check"

local function numbers(n) return gpu.sequence(gpu.buffer("i32", n)) end
local function is_odd(v) return v % 2 == 1 end
local function below(limit) return function(v) return v < limit end end

for _, impl in ipairs(t.impls()) do
  t.case(impl .. ": select gives the filled front of out", function()
    local out = gpu.fill(gpu.buffer("i32", 5), 9)
    local result = numbers(5):select(is_odd, {out = out, impl = impl})
    t.is({result, out}, {{1, 3}, {1, 3, 9, 9, 9}})
    t.is(result.ptr, out.ptr)
    t.is(numbers(0):select(is_odd, {impl = impl}), {})
  end)

  t.case(impl .. ": each result owns its count", function()
    local x, out, results = numbers(600), gpu.buffer("i32", 600), {}
    for n = 1, 600 do results[n] = x:take(n):select(is_odd, {out = out, impl = impl}) end
    for n = 600, 1, -1 do t.is(#results[n], n // 2) end
  end)

  t.case(impl .. ": discard counts", function()
    t.is(#numbers(9001):select(is_odd, {out = gpu.discard(), impl = impl}), 4500)
  end)

  t.case(impl .. ": a result that does not fit writes nothing beyond out", function()
    local whole = gpu.buffer("i32", 9000)
    local options = {out = whole:take(4499), impl = impl, check_bounds = true}
    t.fails("too short", function() numbers(9000):select(is_odd, options) end)
    t.is(gpu.equal(whole:slice(4499), gpu.buffer("i32", 4501)), true)
    t.is(#numbers(8999):select(is_odd, options), 4499)
  end)
end

t.case("a result is an input like any other", function()
  local odd = numbers(10):select(is_odd)
  t.is(odd:select(below(6)), {1, 3, 5})
  t.is(numbers(10):select(is_odd):reverse(), {9, 7, 5, 3, 1})
  t.is({odd.type, odd[4]}, {"i32", 9})
  t.fails("out of range", function() return odd[5] end)
end)

t.case("the result is converted to the type of out", function()
  t.is(gpu.select({1, 2, 301}, is_odd, {out = gpu.buffer("u8", 2)}), {1, 45})
end)

t.case("inplace = true and out = x compact x itself", function()
  local x, y = numbers(6), numbers(6)
  t.is(x:select(is_odd, {inplace = true}).ptr, x.ptr)
  t.is(y:select(is_odd, {out = y}), {1, 3, 5})
  t.is({x, y}, {{1, 3, 5, 3, 4, 5}, {1, 3, 5, 3, 4, 5}})
end)

t.case("in place takes no second buffer", function()
  local x = numbers(50000)
  collectgarbage()
  local before = gpu.memory().used
  local result = x:select(is_odd, {inplace = true})
  t.is(#result, 25000)
  assert(gpu.memory().used <= before, "more memory is in use")
end)

t.case("any other overlap is refused", function()
  local x = numbers(8)
  local function reads_x(v) return v > x[0] end
  t.fails("overlap", function() x:slice(1):select(is_odd, {out = x}) end)
  t.fails("overlap", function() x:select(is_odd, {out = x:slice(1)}) end)
  t.fails("overlap", function() x:select(is_odd, {out = x:reverse()}) end)
  t.fails("overlap", function() x:select(is_odd, {out = x:view("i16")}) end)
  t.fails("overlap", function() x:transform("x + 1"):select(is_odd, {out = x}) end)
  t.fails("overlap", function() numbers(8):select(reads_x, {out = x}) end)
  t.fails("overlap", function() x:select(reads_x, {inplace = true}) end)
  t.is(x, {0, 1, 2, 3, 4, 5, 6, 7})
  t.is(x:take(4):select(is_odd, {out = x:slice(4)}), {1, 3})
end)

t.case("the predicate sees no padding", function()
  local x = gpu.fill(gpu.buffer("i32", 1001), 0)
  t.is(#gpu.fill(x:slice(1, 999), 5):select("10 // x == 2"), 999)
end)

t.case("a fault in one tile does not hang the others", function()
  local x = gpu.fill(gpu.buffer("i32", 80000), 5)
  x[3000] = 0
  t.fails("by zero", function() x:select("10 // x == 2") end)
  t.is(#x:select(is_odd), 79999)
end)

t.case("misuse is named", function()
  local x = numbers(2)
  t.fails("0 is true in Lua; write x ~= 0", function() x:select("x % 2") end)
  t.fails("predicate", function() x:select(5) end)
  t.fails(":take(n)", function() gpu.counting():select(is_odd) end)
  t.fails("in place", function() x:transform("x"):select(is_odd, {inplace = true}) end)
  t.fails("not both", function() x:select(is_odd, {inplace = true, out = numbers(2)}) end)
  t.fails("'inplace'", function() x:select(is_odd, {in_place = true}) end)
  t.fails("(i32,i32)", function() x:select(is_odd, {out = gpu.buffer("(i32,i32)", 2)}) end)
end)

t.case("an output that is too deep to be sliced is refused before it is written", function()
  local buffer = gpu.buffer("i32", 2)
  local out = buffer
  for _ = 2, 120 do out = out:reverse() end
  t.fails("at most 120", function() gpu.select({5, 6}, "x > 0", {out = out}) end)
  t.is(buffer, {0, 0})
end)
