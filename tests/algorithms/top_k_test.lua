-- top_k.
local gpu = require "gpush"
local model = require "model"
local property = require "property"
local t = require "check"

local NAN = 0 / 0

local function i32(list) return gpu.buffer("i32", list) end

t.case("takes the earliest of equal items, and NaN last", function()
  local x = gpu.buffer("f64", {0.0, NAN, 7, -0.0, 7, -1})
  local function best(k, smallest)
    return {x:top_k(k, {values = gpu.counting(), smallest = smallest})}
  end
  t.is(best(3), {{7.0, 7.0, 0.0}, {2, 4, 0}})
  t.is(best(2, true), {{-1.0, 0.0}, {5, 0}})
  t.is(best(1 << 62), {{7.0, 7.0, 0.0, -0.0, -1.0, NAN}, {2, 4, 0, 3, 5, 1}})
  t.is(best(0), {{}, {}})
  t.is({x:take(0):top_k(3)}, {{}})
end)

t.case("out need hold only k items, and is a list if there are values", function()
  local x, out = i32 {3, 9, 4}, i32 {0, 0, 5}
  t.is({x:top_k(2, {out = out})}, {{9, 4}})
  t.is(out, {9, 4, 5})
  t.is({x:top_k(1, {values = i32 {6, 7, 8}, out = {nil, out:take(1)}})}, {{9}, {7}})
  t.is({x, out}, {{3, 9, 4}, {7, 4, 5}})
end)

t.case("the traffic has all keys, and k of everything else", function()
  t.not_on_shim("cannot time anything")
  local x = i32 {3, 9, 4}
  local time = gpu.timeit(function() x:top_k(2, {values = x}) end, {timeout = 0})
  t.is({time.elements, time.bytes}, {3, 4 * (3 + 3 * 2)})
end)

t.case("misuse is named", function()
  local x = i32 {2, 1}
  for _, k in ipairs {-1, 1.5, "1", {}} do t.fails("k must be", function() x:top_k(k) end) end
  t.fails("k must be", function() x:top_k() end)
  t.fails(":take(n)", function() gpu.counting():top_k(1) end)
  t.fails("too short", function() x:top_k(2, {out = i32 {0}}) end)
  t.fails("overlap", function() x:top_k(1, {out = x}) end)
  t.fails("one value for each key", function() x:top_k(1, {values = {1}}) end)
  t.fails("a list of 2 outputs", function() x:top_k(1, {values = x, out = i32 {0}}) end)
  t.fails("true or false", function() x:top_k(1, {sorted = "no"}) end)
end)

property.shapes("top_k", {gpush = 2}, function(shape)
  local tree, smallest = shape.tree("read"), shape.index % 2 == 0
  property.at_few_sizes(shape.type, function(n)
    local keys, k = model.keys(shape.type, n), math.random(0, model.pick {5, 100, n + 1})
    local order = model.front(model.sort_order(keys, nil, not smallest), math.min(k, n))
    local options = {values = gpu.counting(1), smallest = smallest}
    t.is({tree:holding(keys):top_k(k, options)}, {model.gather(keys, order), order})
  end)
end)

t.case("cub: gives the same items if there are no ties", function()
  t.on_gpu()
  local x = gpu.buffer("f32", gpu.shuffle(100000))
  t.is(x:top_k(3, {impl = "cub", sorted = false}):sort(), {99997.0, 99998.0, 99999.0})
  t.is({x:top_k(500, {impl = "cub", smallest = true, values = gpu.counting()})},
       {x:top_k(500, {smallest = true, values = gpu.counting()})})
end)
