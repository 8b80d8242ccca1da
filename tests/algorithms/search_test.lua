-- count, where and find.
local gpu = require "gpush"
local judging = require "judging"
local model = require "model"
local property = require "property"
local selecting = require "select_cases"
local t = require "check"

local function i32(list) return gpu.buffer("i32", list) end

t.each_impl("count and where, on some, none and no items", function(impl)
  local options = {impl = impl}
  for _, case in ipairs {{{4, 9, 5, 1}, {1, 2}}, {{1, 2}, {}}, {{}, {}}} do
    local x, want = i32(case[1]), case[2]
    local positions = x:where("x > 4", options)
    t.is({x:count("x > 4", options), positions, positions.type}, {#want, want, "i64"})
  end
end)

t.each_impl("find gives nil, or stores the length", function(impl)
  for _, case in ipairs {{{4, 9, 5}, 1}, {{7}, 0}, {{1, 2}}, {{}}} do
    local x, want = i32(case[1]), case[2]
    t.is(table.pack(x:find("x > 4", {impl = impl})), {want, n = 1})
    for _, type in ipairs {"i64", "u8"} do
      t.is(x:find("x > 4", {out = gpu.buffer(type, {9, 9}), impl = impl}), {want or #x, 9})
    end
  end
end)

t.each_impl("an output that is too short for where is an error", function(impl)
  local whole = i32 {9, 9}
  t.fails("too short", function()
    i32 {5, 6}:where("x > 4", {out = whole:take(1), impl = impl, check_bounds = true})
  end)
  t.is(whole[1], 9)
end)

t.case("the predicate gets an item's fields, and nothing else", function()
  local function all_three(x, pred) return {x:count(pred), x:where(pred), x:find(pred)} end
  t.is(all_three(gpu.zip({1, 5, 2}, {3, 3, 3}), "x > y"), {1, {1}, 1})
  t.is(all_three(i32 {1, 2}, function(_, extra) return extra == nil end), {2, {0, 1}, 0})
  t.is(all_three(gpu.buffer("bool", {false, true}), "x"), {1, {1}, 1})
  t.is(all_three(gpu.buffer("u64", {1, -1}), "x > 1"), {1, {1}, 1})
  t.is(all_three(gpu.buffer("f16", {1, 0 / 0}), "x ~= x"), {1, {1}, 1})
  t.is(all_three(i32 {1, 8, 2, 9, 3}:select("x < 5"), "x > 1"), {2, {1, 2}, 1})
end)

t.case("bad arguments are refused", function()
  local x = i32 {1, 2}
  for _, name in ipairs {"count", "where", "find"} do
    t.fails(name .. ": a predicate must return a boolean", function() gpu[name](x, "x % 2") end)
    t.fails("the predicate must be a function", function() gpu[name](x) end)
    t.fails("unbounded", function() gpu[name](gpu.counting(), "x > 1") end)
    t.fails("overlaps an input", function() gpu[name](x, "x > 1", {out = x}) end)
    t.fails(name .. ": integer division of 6", function() gpu[name](x, "6 // (x - 2) > 0") end)
  end
  t.fails("too short", function() x:find("x > 1", {out = i32(0)}) end)
end)

t.case("find stops early", function()
  local integers = gpu.counting():take(1 << 46)
  t.is({integers:find("x >= 0"), integers:find("x * x > 1e11")}, {0, 316228})
end)

t.case("find reports the first fault before its item, and none after it", function()
  local n, goal = 50000, nil
  local x = gpu.buffer("i32", n):sequence()
  local function passes(v) return 1 // v >= 0 and v == goal end
  for _, places in ipairs {{7, 8}, {7, 1100}, {5000, 5001}, {5000, 40000}, {n - 2, n - 1}} do
    local early, late = table.unpack(places)
    x[0], x[late], goal = 1, 0, early
    t.is(x:find(passes), early)
    x[late], x[early], goal = late, 0, late
    t.fails("find: integer division of 1 by zero", function() x:find(passes) end)
    x[early] = early
  end
  local overrun = x:permutation(gpu.counting():take(2 * n))
  t.is(overrun:find("x == 49999"), n - 1)
  t.fails("position 50000 is out of range", function() overrun:find("x < 0") end)
end)

t.case("traffic is the items that must be read, and the positions", function()
  local x = gpu.buffer("i16", 1000):sequence()
  local function traffic(name, pred)
    local time = gpu.timeit(function() gpu[name](x, pred) end, judging.quick())
    return {time.elements, time.bytes}
  end
  t.is(traffic("count", "x < 10"), {1000, 2000})
  t.is(traffic("where", "x < 10"), {1000, 2000 + 8 * 10})
  t.is({traffic("find", "x == 99"), traffic("find", "x < 0")}, {{100, 200}, {1000, 2000}})
end)

t.case("a sweep checks their results", function()
  local x = gpu.buffer("i32", 3000):sequence()
  for name, length in pairs {count = 1, where = #x, find = 1} do
    for _, options in ipairs {{}, {out = gpu.buffer("i64", length)}} do
      local function above(limit)
        return function() return gpu[name](x, function(v) return v > limit end, options) end
      end
      local outcomes = judging.race {above(5), above(5), above(6)}
      t.is({outcomes[1], outcomes[2], outcomes[3] ~= "ok"}, {"ok", "ok", true})
    end
  end
end)

t.each_impl("positions and counts pass 2^32", function(impl)
  t.on_gpu()
  local x, edge = gpu.counting():take((1 << 32) + 70001), (1 << 32) + 69998
  local function is_late(i) return i > edge end
  t.is(x:count("x > 0", {impl = impl}), #x - 1)
  t.is(x:where(is_late, {out = gpu.buffer("i64", 2), impl = impl}), {edge + 1, edge + 2})
  t.is(x:find(is_late, {impl = impl}), edge + 1)
end)

local function positions_of(items, keep)
  local positions = {}
  for i, item in ipairs(items) do
    if model.call(keep, item) then positions[#positions + 1] = i - 1 end
  end
  return positions
end

property.shapes("count and where", {gpush = 6, cub = 2}, function(shape)
  local input, output = shape.tree("read"), shape.tree("write", model.pick {"i32", "i64"})
  property.at_sizes(shape.type, function(n)
    local items, keep = selecting.items_and_predicate(shape.type, n)
    local x, want = input:holding(items), positions_of(items, keep)
    local out, expect = output:make(model.pick {#want, n, n + 3})
    t.is(x:count(keep, {impl = shape.impl}), #want)
    t.is(#x:where(keep, {out = out, impl = shape.impl}), #want)
    expect(want)
  end)
end)

property.shapes("find", {gpush = 6, cub = 2}, function(shape)
  local input = shape.tree("read")
  property.at_sizes(shape.type, function(n)
    local items, keep = selecting.items_and_predicate(shape.type, n)
    t.is(input:holding(items):find(keep, {impl = shape.impl}), positions_of(items, keep)[1])
  end)
end)

-- Every item from `first` on, or every 5003rd, passes, so many blocks find one at once.
property.shapes("long inputs", {gpush = 4, types = {"u8", "i16", "f32", "i64"}}, function(shape)
  property.at_long_sizes(shape.type, function(n)
    local x = gpu.buffer(shape.type, n)
    for _, first in ipairs {math.random(n) - 1, n - 1, n} do
      local step = model.pick {1, 5003}
      x:fill(0):slice(first):strided(step):fill(1)
      local want = gpu.counting(first, step):take((n - first + step - 1) // step)
      t.is({x:count("x > 0"), x:find("x > 0")}, {#want, first < n and first or nil})
      t.is({gpu.equal(x:where("x > 0"), want)}, {true})
    end
  end)
end)
