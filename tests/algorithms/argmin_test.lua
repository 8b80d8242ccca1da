-- argmin and argmax, and sum, min and max.
local gpu = require "gpush"
local judging = require "judging"
local model = require "model"
local property = require "property"
local t = require "check"

local nan, inf = 0 / 0, math.huge

local function i32(list) return gpu.buffer("i32", list) end

local function both(x, impl) return {{x:argmin {impl = impl}}, {x:argmax {impl = impl}}} end

t.case("sum, min and max are reduce, under their own names", function()
  local x = i32 {4, 1, 9}
  t.is({x:sum(), x:min(), x:max(), gpu.sum {true, true}, gpu.sum {}}, {14, 1, 9, 2, 0})
  t.is({x:sum {init = 1}, x:min {init = 0}, x:max {out = i32 {7, 7}}}, {15, 0, {9, 7}})
  t.fails("min: the input is empty, so it needs the option init", function() gpu.min {} end)
  t.fails("max: the options must be a table, got a gpush.buffer", function() x:max(x) end)
  t.fails("sum: takes at most 2 arguments", function() x:sum({}, {}) end)
end)

t.each_impl("the first of equal items wins, even at the ends of the type", function(impl)
  local low, high = -(1 << 31), (1 << 31) - 1
  t.is(both(i32 {4, 1, 9, 1, 9}, impl), {{1, 1}, {2, 9}})
  t.is(both(i32 {high, high}, impl), {{0, high}, {0, high}})
  t.is(both(i32 {low}, impl), {{0, low}, {0, low}})
end)

t.each_impl("NaN is skipped, and zeros of both signs are equal", function(impl)
  for _, type in ipairs(impl == "gpush" and {"f16", "f32", "f64"} or {"f16"}) do
    local function of(list) return both(gpu.buffer(type, list), impl) end
    t.is(of {nan, inf, nan}, {{1, inf}, {1, inf}})
    t.is(of {nan, nan}, {{0, nan}, {0, nan}})
    local x = gpu.buffer(type, 9000):fill(nan)
    t.is(both(x, impl), {{0, nan}, {0, nan}})
    x[4097], x[4098], x[8000] = -0.0, 0.0, 0.0
    t.is(both(x, impl), {{4097, -0.0}, {4097, -0.0}})
  end
end)

t.case("u64 is unsigned, false is less than true, and tuples go field by field", function()
  t.is(both(gpu.buffer("u64", {5, -1, 2})), {{2, 2}, {1, -1}})
  local flags = gpu.buffer("u8", 100):fill(1)
  flags[40], flags[50] = 0, 7
  t.is(both(flags:view("bool")), {{40, false}, {0, true}})
  t.is(both(gpu.zip({1, 1, 2, 2}, {nan, 5, 3, 4})), {{1, {1, 5.0}}, {3, {2, 4.0}}})
  t.is(both(i32 {9, 3, 8, 2}:select("x < 5")), {{1, 2}, {0, 3}})
end)

t.each_impl("items are compared before they are converted to out's type", function(impl)
  local out = {gpu.buffer("f32", {7, 7}), gpu.buffer("u8", 1)}
  t.is({i32 {256, 255}:argmin {out = out, impl = impl}}, {{1.0, 7.0}, {255}})
end)

t.case("out may name one output, and bad arguments are refused", function()
  local x = i32 {3, 0}
  t.is({x:argmax {out = {nil, i32(1)}}}, {0, {3}})
  t.fails("argmin: the input is empty", function() i32(0):argmin() end)
  t.fails("unbounded", function() gpu.counting():argmax() end)
  t.fails("out must be a list of 2 outputs", function() x:argmin {out = i32(2)} end)
  t.fails("unknown option 'qqq'", function() x:argmin {qqq = 1} end)
  t.fails("too short", function() x:argmin {out = {i32(0)}} end)
  t.fails("argmax: integer division of 6 by zero", function() (6 // x):argmax() end)
  t.is({(6 // x:take(1)):argmax()}, {0, 2})
end)

t.case("a sweep counts the input as traffic, and checks both results", function()
  local x, out = gpu.buffer("i16", 3000):sequence(), {gpu.buffer("i64", 1), i32(1)}
  for _, options in ipairs {{}, {out = out}} do
    local function of(input) return function() return input:argmin(options) end end
    local outcomes, results = judging.race {of(x), of(x), of(x + 1), of(x:reverse())}
    t.is({outcomes[1], outcomes[2]}, {"ok", "ok"})
    assert(outcomes[3] ~= "ok" and outcomes[4] ~= "ok")
    t.is({results.rows[1].time.elements, results.rows[1].time.bytes}, {3000, 6000})
  end
end)

t.each_impl("a position may pass 2^32", function(impl)
  t.on_gpu()
  local place = (1 << 32) + 5
  local x = gpu.counting():take(place + 70001):transform(function(i) return gpu.u8(i >= place) end)
  t.is({x:argmax {impl = impl}}, {place, 1})
end)

local function descending(a, b) return model.ascending(b, a) end

for _, name in ipairs {"argmin", "argmax"} do
  local beats = name == "argmin" and model.ascending or descending
  property.shapes(name, {gpush = 6, cub = 2}, function(shape)
    local input = shape.tree("read")
    property.at_sizes(shape.type, function(n)
      if n == 0 then return end
      local items, best = model.items(shape.type, n), 1
      for i = 2, n do best = beats(items[i], items[best]) and i or best end
      local twin = model.pick {math.random(n), n}
      items[twin] = items[best]
      t.is({gpu[name](input:holding(items), {impl = shape.impl})},
           {math.min(best, twin) - 1, items[best]})
    end)
  end)
end

-- The best item is in many blocks, or only in the last few items.
property.shapes("long inputs", {gpush = 4, types = {"u8", "i16", "f32", "i64"}}, function(shape)
  property.at_long_sizes(shape.type, function(n)
    for _, first in ipairs {math.random(n) - 1, n - math.random(3)} do
      local x <close> = gpu.random(shape.type, n, {min = 1, max = 100})
      x:slice(first):strided(model.pick {1, 5003}):fill(0)
      t.is({x:argmin()}, {first, gpu[shape.type](0)})
    end
  end)
end)
