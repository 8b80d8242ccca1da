-- gpu.merge, and the type in which it and the searches compare two inputs.
local gpu = require "gpush"
local model = require "model"
local property = require "property"
local t = require "check"

local NAN = 0 / 0

local function i32(list) return gpu.buffer("i32", list) end

t.case("equal items of the first input come first, and NaN last", function()
  t.is(gpu.merge({-0.0, 1, NAN}, {0.0, 2, NAN}), {-0.0, 0.0, 1.0, 2.0, NAN, NAN})
  t.is(gpu.merge({0.0}, {-0.0}), {0.0, -0.0})
  t.is({gpu.merge({}, {0.5}), gpu.merge({0.5}, {}), gpu.merge({}, {})}, {{0.5}, {0.5}, {}})
end)

t.case("two types meet in one that holds both", function()
  for _, types in ipairs {
    {"u8", "i8", "i16"}, {"u32", "u16", "u32"}, {"i32", "u32", "i64"}, {"u64", "i8", "i128"},
    {"f16", "bf16", "f32"}, {"i8", "f16", "f16"}, {"i16", "f16", "f32"}, {"i32", "f32", "f64"},
    {"f32", "i64", "f64"}, {"(u8,f32)", "(i32,f16)", "(i32,f32)"},
  } do
    t.is(gpu.merge(gpu.buffer(types[1], 0), gpu.buffer(types[2], 0)).type, types[3])
  end
  t.is(gpu.merge(gpu.buffer("u8", {1, 200}), gpu.buffer("i8", {-100, 2})), {-100, 1, 2, 200})
  t.is(gpu.merge(gpu.buffer("u64", {1, -2}), {5, -1}), {1, 5, -2, -1})
end)

t.case("the traffic has each item twice", function()
  t.not_on_shim("cannot time anything")
  local a, b = i32 {1, 2, 3}, i32 {2}
  local time = gpu.timeit(function() gpu.merge(a, b) end, {timeout = 0})
  t.is({time.elements, time.bytes}, {4, 2 * 4 * 4})
end)

t.case("misuse is named", function()
  local x = i32 {1, 2}
  t.fails("the second input", function() gpu.merge(x) end)
  t.fails(":take(n)", function() gpu.merge(x, gpu.counting()) end)
  t.fails("cannot be compared", function() gpu.merge(x, x:zip(x)) end)
  t.fails("cannot be compared", function() gpu.merge(x, {true}) end)
  t.fails("cannot be compared", function() gpu.merge(x, gpu.buffer("u128", 1)) end)
  t.fails("0 is true in Lua", function() gpu.merge(x, x, "x - y") end)
  t.fails("too short", function() gpu.merge(x, x, {out = i32 {0, 0, 0}}) end)
  t.fails("overlap", function() gpu.merge(x:take(1), {}, {out = x}) end)
  t.fails("2^46", function()
    gpu.merge(gpu.counting():take(2^46), x, {out = gpu.discard()})
  end)
end)

local function test(name, plan, less)
  property.shapes(name, plan, function(shape)
    local first, second, output = shape.tree("read"), shape.tree("read"), shape.tree("write")
    property.at_few_sizes(shape.type, function(n)
      local keys, cut = model.keys(shape.type, n), model.pick {n // 2, math.random(0, n), n // 50}
      local a = model.sort(model.front(keys, cut), less)
      local b = model.sort(table.move(keys, cut + 1, n, 1, {}), less)
      local out, expect = output:make(n + math.random(0, 2))
      gpu.merge(first:holding(a), (second:holding(b)), less, {out = out, impl = shape.impl})
      expect(model.sort(model.join(a, b), less))
    end)
  end)
end

test("merge", {gpush = 2, cub = 1})
test("merge by a part of the key", {gpush = 1, cub = 1, types = {"i16", "u32", "i64"}},
     function(a, b) return a % 8 > b % 8 end)
