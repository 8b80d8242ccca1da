-- impl = "cub" gives the bytes that gpush's kernels give, wherever CUB is handed something other
-- than gpush's own iterators and types. Each case costs a run of nvcc.
local gpu = require "gpush"
local t = require "check"

local N = 300007

-- Random bytes as items. So floats include NaNs, and a boolean may be any byte.
local function junk(type) return gpu.random("u8", N * gpu.sizeof(type)):view(type) end

-- Runs of equal items, among which are both zeros and NaN.
local function runs(type)
  return gpu.buffer(type, {0.0, -0.0, 0 / 0, 1.5}):permutation(gpu.random("u8", N, {max = 3}))
    :collect()
end

-- `prepare()` returns a function that makes the call with the options given. The call's `out` is
-- a buffer for each of `out_types`, which have no padding, since its bytes are unspecified.
local function agrees(name, out_types, prepare)
  t.case("cub: " .. name, function()
    t.on_gpu()
    local call, bytes = prepare(), {}
    for _, impl in ipairs {"gpush", "cub"} do
      local outs = {}
      for i, type in ipairs(out_types) do outs[i] = gpu.buffer(type, N) end
      call {out = #outs > 1 and outs or outs[1], impl = impl}
      bytes[impl] = outs
    end
    for i, out in ipairs(bytes.cub) do
      t.is({gpu.equal(out:view("u8"), bytes.gpush[i]:view("u8"))}, {true})
    end
  end)
end

local function copying(x)
  return function(options) x:copy(options.out, {impl = options.impl}) end
end

local function calling(x, method, argument)
  if not argument then return function(options) x[method](x, options) end end
  return function(options) x[method](x, argument, options) end
end

agrees("a copy of nested zips, transforms and slices", {"(i32,f16,bool,u8,i64)"}, function()
  local k = 3
  local mixed = gpu.zip(junk("i8"), gpu.constant(5), junk("u16"):transform("x // 3"))
    :transform(function(a, b, c) return a * k + b - c end, "i32")
  local all = gpu.zip(gpu.zip(mixed, runs("f16")), junk("bool"), junk("u8"), gpu.counting(7))
  return copying(all:slice(5))
end)

agrees("a copy of a permutation, by computed indices", {"f32"}, function()
  return copying(runs("bf16"):permutation(junk("u16"):slice(1):transform("x + 9")))
end)

agrees("a select of f16, into f32", {"f32"}, function()
  return calling(junk("f16"), "select", "x < 0.25")
end)

agrees("a select of booleans by flags that are any byte", {"u8"}, function()
  return calling(junk("bool"), "select_flagged", junk("u8"):transform("x & 6", "u8"):collect()
    :view("bool"))
end)

agrees("a select by flags of bf16", {"i16"}, function()
  return calling(junk("i16"), "select_flagged", runs("bf16"))
end)

agrees("unique of bf16", {"bf16"}, function() return calling(runs("bf16"), "unique") end)

agrees("run lengths that wrap in their output", {"i16", "u8"}, function()
  return calling(gpu.counting():take(N):transform("x // 700", "i16"):collect(), "run_lengths")
end)

agrees("a sum of booleans that are any byte", {"i64"}, function()
  return calling(junk("bool"), "reduce", "sum")
end)

agrees("a sum of a transform", {"i16"}, function()
  return calling(junk("i32"):transform("x * x"), "reduce", "sum")
end)

agrees("a sum scan into a narrower type", {"i8"}, function()
  return calling(junk("i64"), "inclusive_scan", "sum")
end)

agrees("a sum scan into a wider type", {"u16"}, function()
  return calling(junk("i8"), "inclusive_scan", "sum")
end)

agrees("a maximum scan of f16 with NaNs", {"f16"}, function()
  local x = junk("f16")
  x[0] = -1
  return calling(x, "inclusive_scan", "max")
end)

-- Sorts by radix, and by gpush's merge sort with the same order as a function.
local function sorts_as_merged(name, key_type, sort)
  t.case("cub: the radix sort " .. name, function()
    t.on_gpu()
    for _, n in ipairs {1, 1000, N} do
      local keys = junk(key_type):take(n)
      local merged, order = keys:collect(), gpu.buffer("i32", n):sequence()
      merged:sort("x < y", {values = order})
      local sorted, values = sort(keys, gpu.buffer("i32", n):sequence())
      t.is({gpu.equal(sorted, merged)}, {true})
      t.is({gpu.equal(values, order)}, {true})
    end
  end)
end

sorts_as_merged("in place, in an odd number of passes", "i8", function(keys, values)
  return keys:sort {values = values, impl = "cub"}, values
end)

sorts_as_merged("into out, which leaves the keys", "i8", function(keys, values)
  local before = keys:collect()
  local sorted = keys:sort {values = values, out = gpu.buffer("i8", #keys), impl = "cub"}
  t.is({gpu.equal(keys, before)}, {true})
  return sorted, values
end)

sorts_as_merged("of iterators, through scratch", "i8", function(keys, values)
  local reversed, out = values:reverse():collect():reverse(), gpu.buffer("f32", #keys)
  return keys:transform("x", "i8"):sort {values = reversed, out = out, impl = "cub"}, reversed
end)

sorts_as_merged("descending, in place, with values_out", "u8", function(keys, values)
  local flipped, order = keys:transform("~x", "u8"):collect(), gpu.buffer("i32", #keys)
  flipped:sort {descending = true, values = values, values_out = order, impl = "cub"}
  return flipped:transform("~x", "u8"), order
end)

-- Integers of 128 bits, which are one number to CUB.

local function wide_runs(type) return junk(type):permutation(gpu.random("u8", N, {max = 2})) end

agrees("a transform of i128", {"i128"}, function()
  return copying(gpu.zip(junk("i128"), junk("u8")):transform(function(high, low, byte)
    return high ~ byte, low
  end, "i128"))
end)

agrees("a sequence of i128 that passes 64 bits", {"i128"}, function()
  return function(options)
    options.out:reverse():sequence(math.maxinteger - 5, 1 << 50, {impl = options.impl})
  end
end)

agrees("a select of i128", {"i128"}, function()
  return calling(junk("i128"), "select", function(high, low) return high < 0 and low & 1 == 0 end)
end)

agrees("run lengths of u128", {"u128", "i64"}, function()
  return calling(wide_runs("u128"):collect(), "run_lengths")
end)

agrees("a sum scan of i128", {"i128"}, function()
  return calling(junk("i128"), "inclusive_scan", "sum")
end)

agrees("a minimum of u128", {"u128"}, function() return calling(junk("u128"), "reduce", "min") end)

agrees("argmax of i128", {"i64", "i128"}, function() return calling(junk("i128"), "argmax") end)

t.case("cub: the radix sort orders i128 by its high half, and then its low half", function()
  t.on_gpu()
  local function halves(x)
    return x:view("(u64,i64)"):transform(function(low, high) return high, low end)
  end
  local keys = junk("i128")
  local merged = halves(keys):collect():sort()
  t.is({gpu.equal(halves(keys:sort {impl = "cub"}), merged)}, {true})
end)
