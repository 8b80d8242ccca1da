-- unique with values.
local gpu = require "gpush"
local model = require "model"
local property = require "property"
local selecting = require "select_cases"
local t = require "check"

local function i32(list) return gpu.buffer("i32", list) end

t.case("the values of the kept keys are a second result", function()
  local keys, values = i32 {7, 7, 8, 7}, i32 {1, 2, 3, 4}
  for _, impl in ipairs(t.impls()) do
    local options = {values = values, impl = impl, check_bounds = true}
    t.is({keys:unique(options)}, {{7, 8, 7}, {1, 3, 4}})
    options.out = {nil, i32 {0, 0}}
    t.fails("too short: it holds 2 items", function() keys:unique(options) end)
  end
  t.is({keys:unique {values = gpu.counting(), equal = "x <= y"}}, {{7, 7}, {0, 3}})
end)

t.case("only the values of the kept keys count as traffic", function()
  t.not_on_shim("cannot time anything")
  local keys, values = i32 {7, 7, 7, 8}, i32 {1, 2, 3, 4}
  local time = gpu.timeit(function() keys:unique {values = values} end, {timeout = 0})
  t.is(time.bytes, 4 * 4 + 2 * 3 * 4)
end)

t.case("misuse is named", function()
  local keys, values = i32 {1, 2}, i32 {3, 4}
  t.fails("one value for each key", function() keys:unique {values = {1}} end)
  t.fails("a list of 2 outputs", function() keys:unique {values = values, out = i32 {0, 0}} end)
  t.fails("in place", function() keys:unique {values = values, inplace = true} end)
  t.fails("overlap", function() keys:unique {values = values, out = {nil, values}} end)
end)

-- The positions, from 1, at which runs start.
local function heads(keys)
  return model.select(model.list(#keys, function(i) return i end), function(i)
    return i == 1 or not model.same(keys[i - 1], keys[i])
  end)
end

property.shapes("unique with values", {gpush = 2, cub = 1}, function(shape)
  local value_type = model.pick(property.TYPES)
  local inputs = {shape.tree("read"), shape.tree("read", value_type)}
  local outputs = {shape.tree("write"), shape.tree("write", value_type)}
  property.at_few_sizes(shape.type, function(n)
    local lists = {selecting.runs(shape.type, n), model.items(value_type, n)}
    local kept, out, expect = heads(lists[1]), {}, {}
    for i = 1, 2 do out[i], expect[i] = outputs[i]:make(model.pick {#kept, n + 1}) end
    local got = {inputs[1]:holding(lists[1]):unique {values = inputs[2]:holding(lists[2]),
                                                     out = out, impl = shape.impl}}
    for i = 1, 2 do
      t.is(#got[i], #kept)
      expect[i](model.map(kept, function(at) return lists[i][at] end))
    end
  end)
end)

for _, type in ipairs(t.is_real_gpu() and {"i8", "u16", "i32", "i64"} or {"i32"}) do
  t.case(type .. ": the values of a long input are those at the starts of its runs", function()
    local n = t.is_real_gpu() and 30000001 or 100003
    local keys, starts = gpu.counting():take(n):transform("x // 3 % 100", type):collect()
      :unique {values = gpu.counting()}
    t.is({gpu.equal(starts, gpu.counting(0, 3):take((n + 2) // 3))}, {true})
    t.is({#keys, keys[#keys - 1]}, {#starts, (#starts - 1) % 100})
  end)
end
