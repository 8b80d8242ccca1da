local gpu = require "gpush"
local model = require "model"
local property = require "property"
local selecting = require "select_cases"
local t = require "check"

local nan = 0 / 0

local function i32(list) return gpu.buffer("i32", list) end

t.each_impl("gives each run's first item and its length", function(impl)
  local items, lengths = i32 {7, 7, 7, 2, 7}:run_lengths {impl = impl}
  t.is({items, lengths, items.type, lengths.type}, {{7, 2, 7}, {3, 1, 1}, "i32", "i64"})
  t.is({i32 {5}:run_lengths {impl = impl}}, {{5}, {1}})
  t.is({i32 {}:run_lengths {impl = impl}}, {{}, {}})
end)

t.each_impl("NaN equals nothing; zeros keep their first sign, in CUB the last", function(impl)
  local x = gpu.buffer("f64", {nan, 1, 1, nan, nan, -0.0, 0.0})
  local zero = impl == "cub" and 0.0 or -0.0
  t.is({x:run_lengths {impl = impl}}, {{nan, 1.0, nan, nan, zero}, {1, 2, 1, 1, 2}})
end)

t.each_impl("equal compares each item with the one before it", function(impl)
  t.is({i32 {1, 2, 3, 3, 9, 10}:run_lengths {equal = "x + 1 == y", impl = impl}},
       {{1, 3, 9}, {3, 1, 2}})
end)

t.each_impl("an output that is too short is an error, and is not overrun", function(impl)
  for short = 1, 2 do
    local whole = {i32 {9, 9, 9}, i32 {9, 9, 9}}
    local out = {whole[1], whole[2]}
    out[short] = out[short]:take(2)
    t.fails("too short", function()
      i32 {1, 2, 2, 3}:run_lengths {out = out, impl = impl, check_bounds = true}
    end)
    t.is(whole[short][2], 9)
  end
end)

t.case("out may name one output, or discard one", function()
  local x, counts = i32 {4, 4, 5}, gpu.buffer("u8", {9, 9, 9})
  t.is({x:run_lengths {out = {nil, counts}}}, {{4, 5}, {2, 1}})
  t.is(counts, {2, 1, 9})
  local dropped, lengths = x:run_lengths {out = {gpu.discard()}}
  t.is({#dropped, lengths}, {2, {2, 1}})
end)

t.case("either result outlives the other", function()
  local lengths = select(2, i32 {4, 4, 5}:run_lengths())
  collectgarbage()
  t.is(lengths, {2, 1})
  local items, freed = i32 {4, 4, 5}:run_lengths()
  freed:free()
  t.is(items, {4, 5})
end)

t.case("refuses bad arguments", function()
  local x, out = i32 {1, 1}, i32(2)
  local function refuses(text, options) t.fails(text, function() x:run_lengths(options) end) end
  refuses("out must be a list of 2 outputs, got a gpush.buffer", {out = out})
  refuses("one of its keys is 3", {out = {out, i32(2), i32(2)}})
  refuses("one of its keys is the string 'lengths'", {out = {lengths = out}})
  refuses("out[2] must be writable", {out = {out, gpu.counting()}})
  refuses("out[1] must be a buffer or an iterator, got 3", {out = {3}})
  refuses("overlap each other", {out = {out, out}})
  refuses("overlaps an input", {out = {x}})
  refuses("cannot be stored", {out = {nil, gpu.buffer("(i32,i32)", 2)}})
  refuses("must return a boolean", {equal = "x - y"})
  t.fails("unbounded", function() gpu.counting():run_lengths() end)
end)

t.case("counts the input and both results as traffic", function()
  t.not_on_shim("cannot time")
  local x = gpu.counting():take(1000):transform("x // 10", "i16"):collect()
  local time = gpu.timeit(function() x:run_lengths() end, {timeout = 0})
  t.is({time.elements, time.bytes}, {1000, 2 * 1000 + (2 + 8) * 100})
end)

t.each_impl("a run may be longer than 2^32 items", function(impl)
  t.on_gpu()
  local x = gpu.counting():take((1 << 32) + 12):transform("x // 4294967301", "u8")
  local out = {gpu.buffer("u8", 2), gpu.buffer("i64", 2)}
  t.is({x:run_lengths {out = out, impl = impl}}, {{0, 1}, {(1 << 32) + 5, 7}})
  t.is({x:run_lengths {out = out, equal = "x == y", impl = impl}}, {{0, 1}, {(1 << 32) + 5, 7}})
end)

local function same_parity(a, b) return (a % 2 < 1) == (b % 2 < 1) end

-- Two neighbours are in one run exactly if `unique` drops the second.
local function encode(items, equal, keeps_last)
  local firsts, lengths = {}, {}
  for i, item in ipairs(items) do
    if i == 1 or #model.unique({items[i - 1], item}, equal) == 2 then
      firsts[#firsts + 1], lengths[#lengths + 1] = item, 0
    end
    lengths[#lengths] = lengths[#lengths] + 1
    if keeps_last then firsts[#firsts] = item end
  end
  return firsts, lengths
end

property.shapes("run_lengths", {gpush = 6, cub = 3}, function(shape)
  local input, first_tree, length_tree =
    shape.tree("read"), shape.tree("write"), shape.tree("write", "i64")
  local equal = shape.index % 2 == 0 and #model.fields(shape.type) == 1 and same_parity or nil
  local is_plain_cub = shape.impl == "cub" and not equal and #model.fields(shape.type) == 1
  property.at_sizes(shape.type, function(n)
    local items = selecting.runs(shape.type, n)
    local firsts, lengths = encode(items, equal, is_plain_cub)
    local x, expect_input = input:holding(items)
    local first_out, expect_firsts = first_tree:make(model.pick {#firsts, n, n + 3})
    local length_out, expect_lengths = length_tree:make(model.pick {#firsts, n, n + 3})
    local a, b = x:run_lengths {equal = equal, out = {first_out, length_out}, impl = shape.impl}
    t.is({#a, #b}, {#firsts, #firsts})
    expect_firsts(firsts)
    expect_lengths(lengths)
    expect_input {}
  end)
end)

-- Runs shorter than a vector, and runs that cover many tiles with no head.
property.shapes("long inputs", {gpush = 4, types = {"u8", "i16", "i32", "f64"}}, function(shape)
  property.at_long_sizes(shape.type, function(n)
    local run = model.pick {1, 3, 1000, n // 3}
    local count = (n + run - 1) // run
    local x = gpu.counting():take(n):transform(function(i) return i // run % 7 end, shape.type)
    local items, lengths = x:collect():run_lengths()
    local runs = gpu.counting():take(count)
    t.is({gpu.equal(items, runs:transform("x % 7"))}, {true})
    t.is({gpu.equal(lengths, runs:transform(function(r) return math.min(run, n - r * run) end))},
         {true})
  end)
end)
