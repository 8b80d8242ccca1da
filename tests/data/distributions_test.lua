-- The items of gpu.random that are not uniform.
local frequencies = require "frequencies"
local gpu = require "gpush"
local t = require "check"

local N = 100000

local function random(type, options, n)
  options.seed = options.seed or 1
  return gpu.random(type, n or N, options)
end

t.case("every back end and release gives the same values", function()
  t.is(random("u16", {entropy = 0.811}, 4), {11980, 19284, 33, 20480})
  t.is(random("bool", {probability = 0.6}, 4), {false, true, true, false})
  t.is(random("f64", {distribution = "normal"}, 2), {0x1.256f016b1d889p-1, -0x1.dae3ddff4a527p+0})
  t.is(random("i64", {distribution = "zipf"}, 3), {165536100440219, 11545165, 205119027})
end)

t.case("an entropy sets each bit with the probability of an AND of draws", function()
  for draws, entropy in ipairs {1, 0.811, 0.544, 0.337, 0.201} do
    for _, type in ipairs {"i8", "u64"} do
      local x = random(type, {entropy = entropy})
      for _, bit in ipairs {0, 8 * gpu.sizeof(type) - 1} do
        frequencies.check(x >> bit & 1, {1}, function() return 1 - 2^-draws end)
      end
    end
    frequencies.check(random("bool", {entropy = entropy}):view("u8"), {1},
      function() return 1 - 2^-draws end)
  end
end)

t.case("a lower entropy only clears bits, of floats too", function()
  for type, bits in pairs {i16 = "u16", f16 = "u16", bf16 = "u16", f32 = "u32", f64 = "u64"} do
    local plain, low = random(type, {}, 1000), random(type, {entropy = 0.544}, 1000)
    t.is(random(type, {entropy = 1}, 1000), plain)
    t.is((low:view(bits) & ~plain:view(bits)):max(), 0)
    assert(not low:equal(plain) and low:max() > 0)
  end
end)

t.case("an entropy keeps to the range, and 0 is one value", function()
  for _, range in ipairs {{5, 12}, {-3, 4}, {-128, -121}} do
    local x = random("i8", {entropy = 0.811, min = range[1], max = range[2]})
    t.is({x:min(), x:max()}, range)
  end
  local floats = random("f32", {entropy = 0.811, min = -3, max = 5})
  assert(floats:min() >= -3 and floats:min() < -2 and floats:max() < 5)
  for type, range in pairs {["(i32,u8)"] = {1, 9}, f16 = {1, 2}} do
    local x = random(type, {entropy = 0, min = range[1], max = range[2]})
    t.is(x:unique(), random(type, {min = range[1], max = range[2]}, 1))
  end
end)

t.case("a probability is the share of true", function()
  for _, p in ipairs {0.001, 0.3} do
    local flags = random("bool", {probability = p}):view("u8")
    frequencies.check(flags, {1}, function() return 1 - p end)
  end
  t.is({random("bool", {probability = 0}):sum(), random("bool", {probability = 1}):sum()}, {0, N})
end)

t.case("normal items follow the bell curve, out to its tails", function()
  local edges = {-3.5, -3, -2, -1.5, -1, -0.5, -0.125, 0, 0.125, 0.5, 1, 1.5, 2, 3, 3.5}
  for _, type in ipairs {"f16", "bf16", "f32", "f64"} do
    frequencies.check(random(type, {distribution = "normal"}), edges, frequencies.normal(0, 1))
  end
  local x = random("f64", {distribution = "normal", mean = 100, stdev = 0.5})
  frequencies.check((x - 100) * 2, edges, frequencies.normal(0, 1))
  t.is(random("f64", {distribution = "normal", mean = 3, stdev = 0}):unique(), {3.0})
end)

t.case("neighbours, fields and seeds give unrelated normal items", function()
  local pair = random("(f64,f64)", {distribution = "normal"})
  local x, other = pair:transform("x"), random("f64", {distribution = "normal", seed = 2})
  for _, sum in ipairs {x + pair:transform("y"), x + other, x:take(N - 1) + x:slice(1)} do
    frequencies.check(sum, {-4, -2, -1, 0, 1, 2, 4}, frequencies.normal(0, math.sqrt(2)))
  end
end)

t.case("normal integers are rounded to the nearest, and saturate", function()
  local x = random("u8", {distribution = "normal", mean = 2, stdev = 2})
  frequencies.check(x, {1, 2, 3, 4, 6, 9}, frequencies.normal(2.5, 2))
end)

t.case("Zipf's items have the weights of their ranks", function()
  for _, exponent in ipairs {0, 0.5, 1, 1 + 1e-12, 1.1, 2} do
    local weight_below = {[0] = 0}
    for rank = 1, 1000 do weight_below[rank] = weight_below[rank - 1] + rank^-exponent end
    local x = random("i16", {distribution = "zipf", exponent = exponent, min = -5, max = 994})
    frequencies.check(x + 5, {1, 2, 3, 4, 6, 10, 30, 100, 500},
      function(rank) return weight_below[rank] / weight_below[1000] end)
    assert(x:min() == -5 and x:max() <= 994)
  end
end)

t.case("Zipf's range may be one value or a whole type, and its exponent huge", function()
  local function harmonic(n) return math.log(n) + 0.5772156649 end
  frequencies.check(random("u64", {distribution = "zipf"}), {1 << 10, 1 << 30, 1 << 50, 1 << 62},
    function(rank) return harmonic(rank) / harmonic(2^64) end)
  local bytes = random("i8", {distribution = "zipf"})
  t.is({bytes:min(), bytes:max()}, {0, 127})
  t.is(random("i8", {distribution = "zipf", min = 7, max = 7}):unique(), {7})
  for _, exponent in ipairs {60, 1e308} do
    t.is(random("u64", {distribution = "zipf", exponent = exponent}):unique(), {0})
  end
end)

t.case("bad options are refused", function()
  local normal, zipf = "normal", "zipf"
  for cause, call in pairs {
    ["entropy must be 1, 0.811, 0.544, 0.337, 0.201 or 0, got 0.5"] = {"i32", {entropy = 0.5}},
    ["entropy must be a number"] = {"i32", {entropy = "0.544"}},
    ["floats need a range that includes 0"] = {"f32", {entropy = 0.544, min = 1, max = 2}},
    ["need a range that includes 0"] = {"f32", {entropy = 0.544, min = -1, max = 0}},
    ["did you mean 'normal'?"] = {"f32", {distribution = "norml"}},
    ["distribution must be a string"] = {"f32", {distribution = 1}},
    ["'mean' is only for distribution = 'normal'"] = {"f32", {mean = 1}},
    ["'stdev' is only for"] = {"i32", {distribution = zipf, stdev = 1}},
    ["'exponent' is only for distribution = 'zipf'"] = {"i32", {exponent = 1}},
    ["is only for distribution = 'uniform'"] = {"i32", {distribution = zipf, entropy = 1}},
    ["'probability' is only for"] = {"bool", {distribution = normal, probability = 1}},
    ["has no min or max"] = {"f32", {distribution = normal, max = 1}},
    ["is for numbers, not bool"] = {"(f32,bool)", {distribution = normal}},
    ["mean must be a finite number"] = {"f32", {distribution = normal, mean = 0 / 0}},
    ["stdev must be a finite number of 0 or more"] = {"f32", {distribution = normal, stdev = -1}},
    ["is for integers, not f16"] = {"f16", {distribution = zipf}},
    ["exponent must be a finite number"] = {"i32", {distribution = zipf, exponent = math.huge}},
    ["min must not be above max"] = {"i32", {distribution = zipf, max = -1}},
    ["probability is for bool, not u8"] = {"u8", {probability = 0.5}},
    ["probability must be a number from 0 to 1"] = {"bool", {probability = 1.5}},
    ["without min, max and entropy"] = {"bool", {probability = 0.5, entropy = 1}},
  } do
    t.fails(cause, function() gpu.random(call[1], 1, call[2]) end)
  end
end)
