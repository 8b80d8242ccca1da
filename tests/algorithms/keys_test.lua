-- reduce_by_key, and the scans with the option keys.
local gpu = require "gpush"
local property = require "property"
local t = require "check"

local nan = 0 / 0

local function i32(list) return gpu.buffer("i32", list) end

t.each_impl("reduce_by_key gives each run's first key and its total", function(impl)
  local keys, totals = i32 {7, 7, 8, 7}:reduce_by_key(i32 {1, 2, 3, 4}, {impl = impl})
  t.is({keys, totals, keys.type, totals.type}, {{7, 8, 7}, {3, 3, 4}, "i32", "i64"})
  t.is({i32 {}:reduce_by_key(i32 {}, {impl = impl})}, {{}, {}})
end)

t.each_impl("equal compares each key with the one before it", function(impl)
  local keys, options = i32 {1, 2, 3, 3, 9, 10}, {equal = "x + 1 == y", impl = impl}
  t.is({keys:reduce_by_key(gpu.counting(), "max", options)}, {{1, 3, 9}, {2, 3, 5}})
  options.keys, options.init = keys, 10
  t.is(keys:inclusive_scan(options), {11, 13, 16, 13, 19, 29})
end)

t.each_impl("NaN equals no key", function(impl)
  local keys = gpu.buffer("f32", {nan, nan, 0.0, -0.0})
  t.is(i32 {1, 2, 3, 4}:exclusive_scan {keys = keys, impl = impl}, {0, 0, 0, 3})
end)

t.each_impl("an output that is too short is an error, and is not overrun", function(impl)
  for short = 1, 2 do
    local whole = {i32 {9, 9, 9}, gpu.buffer("i64", {9, 9, 9})}
    local out = {whole[1], whole[2]}
    out[short] = out[short]:take(2):view(out[short].type)
    t.fails("too short", function()
      i32 {1, 2, 2, 3}:reduce_by_key(i32(4), {out = out, impl = impl, check_bounds = true})
    end)
    t.is(whole[short][2], 9)
  end
end)

t.case("keys may be unbounded, and a scan may be in place", function()
  local x = i32 {1, 2, 3, 4, 5}
  x:inclusive_scan {keys = gpu.counting() // 2, out = x}
  t.is(x, {1, 3, 3, 7, 5})
end)

t.case("refuses bad arguments", function()
  local x = i32 {1, 1}
  t.fails("one key for each value, got 3 values and 2", function() x:reduce_by_key {1, 2, 3} end)
  t.fails("one key for each item, got 2 items and 1", function() x:inclusive_scan {keys = {1}} end)
  t.fails("equal needs keys", function() x:inclusive_scan {equal = "x == y"} end)
  t.fails("equal does not go with segments", function()
    x:inclusive_scan {equal = "x == y", segments = 1}
  end)
  t.fails("unbounded", function() gpu.counting():reduce_by_key(gpu.counting()) end)
  t.fails("overlaps an input", function() x:reduce_by_key(x, {out = {x}}) end)
  t.fails("overlaps an input", function() x:inclusive_scan {keys = x, out = x} end)
  t.fails("must return a boolean", function() x:reduce_by_key(x, {equal = "x - y"}) end)
  t.fails("needs the option init", function() x:exclusive_scan("max", {keys = x}) end)
end)

-- Runs shorter than a vector, and runs that cover many tiles with no head.
property.shapes("long inputs", {gpush = 1, types = {"u8", "i32"}}, function(shape)
  property.at_long_sizes("i64", function(n)
    local positions, ones = gpu.counting():take(n), gpu.buffer("f32", n):fill(1)
    for _, run in ipairs {3, n // 3} do
      local keys = (positions // run % 7):copy(gpu.buffer(shape.type, n))
      local runs = gpu.counting():take((n - 1) // run + 1)
      local firsts, totals = keys:reduce_by_key(ones)
      t.is({gpu.equal(firsts, runs % 7)}, {true})
      t.is({gpu.equal(totals, runs:transform(function(r) return math.min(run, n - r * run) end))},
           {true})
      t.is({gpu.equal(ones:exclusive_scan {keys = keys}, positions % run)}, {true})
    end
  end)
end)

t.case("there may be more than 2^32 runs", function()
  t.on_gpu()
  local keys = gpu.counting():take((1 << 32) + 9)
  local totals <close> = gpu.buffer("u8", #keys)
  t.is(#keys:reduce_by_key(keys, {out = {gpu.discard(), totals}}), #keys)
  t.is(totals:slice(#keys - 2), {7, 8})
end)
