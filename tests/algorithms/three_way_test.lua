-- partition with two predicates.
local gpu = require "gpush"
local model = require "model"
local property = require "property"
local selecting = require "select_cases"
local t = require "check"

local function i32(list) return gpu.buffer("i32", list) end

local function three_ways(items, first, second)
  local firsts, others = model.partition(items, first)
  return {firsts, model.partition(others, second)}
end

t.case("each result has its own output, which need only hold that part", function()
  local x = i32 {5, 1, 9, 2, 6, 8, 4}
  for _, impl in ipairs(t.impls()) do
    local function split(out, input)
      local options = {out = out, impl = impl, check_bounds = true}
      return {(input or x):partition("x < 3", "x < 7", options)}
    end
    t.is(split {i32 {0, 0}, nil, i32 {0, 0, 0}}, {{1, 2}, {5, 6, 4}, {9, 8}})
    t.is(split(nil, x:take(0)), {{}, {}, {}})
    for part = 1, 3 do
      t.fails("too short: it holds 1 items", function() split {[part] = i32 {0}} end)
    end
  end
end)

t.case("misuse is named", function()
  local x, spare = i32 {1, 2}, i32 {0, 0}
  t.fails("the second predicate", function() x:partition("x < 1", 5) end)
  t.fails("must return a boolean", function() x:partition("x < 1", "x + 1") end)
  t.fails("a list of 3 outputs", function() x:partition("x < 1", "x < 2", {out = spare}) end)
  t.fails("overlap", function() x:partition("x < 1", "x < 2", {out = {spare, spare}}) end)
  t.fails("overlap", function() x:partition("x < 1", "x < 2", {out = {x}}) end)
  t.fails("no option 'inplace'", function() x:partition("x < 1", "x < 2", {inplace = true}) end)
end)

t.case("the second predicate faults only on items that fail the first", function()
  local bytes, k = gpu.buffer("i8", {0, 5, 0, 100}), 0
  local function is_k(v) return v == k end
  t.is({bytes:partition(is_k, "100 // x > 3")}, {{0, 0}, {5}, {100}})
  k = 5
  t.fails("by zero", function() bytes:partition(is_k, "100 // x > 3") end)
end)

t.case("without bounds checks, the second predicate reads only where the first lets it", function()
  local marks = gpu.buffer("bool", {true, false})
  t.is({i32 {1, 1 << 20, 0, 2}:partition("x > 1", function(v) return marks[v] end,
                                         {check_bounds = false})}, {{1 << 20, 2}, {0}, {1}})
end)

t.case("positions are split by reads at them", function()
  local marks = gpu.random("u8", 9001, {max = 3})
  local function is(mark) return function(i) return marks[i] == mark end end
  local got = {gpu.counting():take(#marks):partition(is(0), is(1))}
  marks = table.move(marks:totable(), 1, #marks, 0, {})
  t.is(got, three_ways(model.list(9001, function(i) return i - 1 end), is(0), is(1)))
end)

-- Either predicate passes items in one of the model's patterns.
local function draw(type, n)
  local items, first = selecting.items_and_predicate(type, n)
  local limit = model.pick {0, 1, 4, 8}
  local function second(v) return v % 8 < limit end
  return items, first, second
end

property.shapes("three-way partition", {gpush = 2, cub = 1}, function(shape)
  local input = shape.tree("read")
  local outputs = {shape.tree("write"), shape.tree("write", nil, 0), shape.tree("write")}
  property.at_few_sizes(shape.type, function(n)
    local items, first, second = draw(shape.type, n)
    local parts, out, expect = three_ways(items, first, second), {}, {}
    for i = 1, 3 do out[i], expect[i] = outputs[i]:make(model.pick {#parts[i], n + 1}) end
    local got = {input:holding(items):partition(first, second, {out = out, impl = shape.impl})}
    for i = 1, 3 do
      t.is(#got[i], #parts[i])
      expect[i](parts[i])
    end
  end)
end)

local LONG_TYPES = t.is_real_gpu() and {"i8", "u16", "f32", "i64", "(u8,u8,u8)"} or {"i8", "i32"}

for _, type in ipairs(LONG_TYPES) do
  property.case(type .. ": a long input is split into three", function()
    local function check(n)
      local items, first, second = draw(type, property.PERIOD)
      local got = {property.cycle(type, items, n):collect():partition(first, second)}
      local ends = three_ways(model.front(items, n % #items), first, second)
      for i, part in ipairs(three_ways(items, first, second)) do
        t.is(#got[i], n // #items * #part + #ends[i])
        if #part > 0 then t.is({gpu.equal(got[i], property.cycle(type, part, #got[i]))}, {true}) end
      end
    end
    if t.is_real_gpu() then return property.at_long_sizes(type, check) end
    check(400003 // gpu.sizeof(type))
  end)
end
