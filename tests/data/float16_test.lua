-- f16 and bf16: every value and every rounding boundary, in Lua and on the device, and then the
-- algorithms on them.
local gpu = require "gpush"
local t = require "check"

local FRACTION_BITS = {f16 = 10, bf16 = 7}
local NAN, NAN_BITS, SIGN = 0 / 0, 0x7fff, 0x8000

-- IEEE 754's definition, except that infinity is read as the next power of two.
local function finite_value(type, bits)
  local fraction_bits = FRACTION_BITS[type]
  local exponent, fraction = bits >> fraction_bits, bits % (1 << fraction_bits) / 2^fraction_bits
  local bias = (1 << 14 - fraction_bits) - 1
  return exponent == 0 and fraction * 2^(1 - bias) or (1 + fraction) * 2^(exponent - bias)
end

local function infinity_bits(type) return SIGN - (1 << FRACTION_BITS[type]) end

local function value_of(type, bits)
  if bits >= SIGN then return -value_of(type, bits - SIGN) end
  if bits < infinity_bits(type) then return finite_value(type, bits) end
  return bits == infinity_bits(type) and math.huge or NAN
end

-- Numbers at, just below and just above each midpoint of two neighbours, with both signs, and the
-- bits that each must round to. `around(midpoint)` gives those three numbers, or nothing.
local function boundaries(type, around)
  local numbers, want = {}, {}
  for bits = 0, infinity_bits(type) - 1 do
    local rounded = {bits, bits + bits % 2, bits + 1}
    local midpoint = (finite_value(type, bits) + finite_value(type, bits + 1)) / 2
    for i, number in ipairs {around(midpoint)} do
      table.move({number, -number}, 1, 2, #numbers + 1, numbers)
      table.move({rounded[i], rounded[i] + SIGN}, 1, 2, #want + 1, want)
    end
  end
  return numbers, want
end

local function neighbours(float, integer)
  return function(midpoint)
    local bits = integer:unpack(float:pack(midpoint))
    return float:unpack(integer:pack(bits - 1)), midpoint, (float:unpack(integer:pack(bits + 1)))
  end
end

local AROUND = {
  f32 = neighbours("f", "i4"),
  f64 = neighbours("d", "i8"),
  i64 = function(midpoint)
    local whole = math.tointeger(midpoint)
    if whole then return whole - 1, whole, whole + 1 end
  end,
}

for _, type in ipairs {"f16", "bf16"} do
  local function bits_of(items) return gpu.buffer(type, items):view "u16" end

  t.case("every " .. type .. " is read exactly, and stored back unchanged", function()
    local values, bits = {}, {}
    for i = 0, 0xffff do
      values[i + 1] = value_of(type, i)
      bits[i + 1] = values[i + 1] == values[i + 1] and i or NAN_BITS
    end
    local all = gpu.sequence(gpu.buffer("u16", 0x10000)):view(type)
    t.is(all, values)
    t.is(gpu.buffer("f32", all), values)
    t.is(bits_of(values), bits)
    t.is(bits_of(gpu.buffer("f32", values)), bits)
    t.is(bits_of(gpu.buffer("f64", values)), bits)
  end)

  for from, around in pairs(AROUND) do
    t.case(("%s rounds once to the nearest even %s"):format(from, type), function()
      local numbers, want = boundaries(type, around)
      assert(#numbers > 10000, "too few boundaries")
      t.is(bits_of(numbers), want)
      t.is(bits_of(gpu.buffer(from, numbers)), want)
    end)
  end

  t.case("numbers beyond the range of " .. type .. " become infinite or zero", function()
    local numbers, infinity = {1e300, -1e39, 1e-300, -1e-50, 2^-1074}, infinity_bits(type)
    local want = {infinity, infinity + SIGN, 0, SIGN, 0}
    t.is(bits_of(numbers), want)
    t.is(bits_of(gpu.buffer("f64", numbers)), want)
  end)

  t.case("sums of " .. type .. " accumulate in f32", function()
    local ones = gpu.buffer(type, 70001):fill(1)
    for _, impl in ipairs(t.impls()) do
      t.is(ones:reduce {impl = impl}, 70001.0)
      local sums = ones:inclusive_scan {impl = impl}
      t.is({sums.type, sums[70000]}, {"f32", 70001.0})
    end
  end)

  t.case(type .. " is compared by value", function()
    local x = gpu.buffer(type, {NAN, 0.0, -0.0, 2, 2, -1.5, math.huge, NAN})
    for _, impl in ipairs(t.impls()) do
      t.is(x:unique {impl = impl}, {NAN, 0.0, 2.0, -1.5, math.huge, NAN})
      t.is(x:reduce("min", {impl = impl}), -1.5)
      t.is(gpu.equal(x, {NAN, 0, 0, 2, 2, -1.5, math.huge, NAN}, {impl = impl}), true)
    end
    t.is(x:sort(), {-1.5, 0.0, -0.0, 2.0, 2.0, math.huge, NAN, NAN})
  end)

  t.case("a device function reads " .. type .. " as f32, and its cast rounds", function()
    local x, cast = gpu.buffer(type, {1, 3, 100}), gpu[type]
    t.is(x:transform("x / 3").type, "f32")
    local thirds = gpu.counting():take(3):transform(function(i) return cast(x[i] / 3) end)
    t.is(thirds.type, type)
    t.is(thirds, {cast(1 / 3), 1.0, cast(100 / 3)})
  end)

  t.case("generators make " .. type, function()
    t.is(gpu.counting(0.5, 0.25, type):take(3), {0.5, 0.75, 1.0})
    t.is(gpu.sequence(gpu.buffer(type, 3), 2^16 - 2^9, 0), {65024.0, 65024.0, 65024.0})
    t.is(gpu.constant(0.1, type)[5], gpu[type](0.1))
    local x = gpu.random(type, 20000, {min = -1, max = 3, seed = 1})
    t.is(x:reduce "min", -1.0)
    assert(x:reduce "max" < 3 and math.abs(x:reduce() / #x - 1) < 0.05)
  end)
end

t.case("the widest integers round once to bf16", function()
  local tie = math.mininteger + (1 << 55)
  t.is(gpu.buffer("bf16", gpu.buffer("u64", {tie, tie + 1, -1})), {2^63, 2^63 + 2^56, 2^64})
  t.is(gpu.buffer("bf16", gpu.buffer("i32", {0x40400001, 0x7fffffff})), {2^30 + 2^23, 2^31})
end)

t.case("the two types convert to each other, and saturate to integers", function()
  local x = gpu.buffer("f16", {1 + 2^-8, 1 + 2^-8 + 2^-10, -65504, 2^-24, NAN})
  t.is(gpu.buffer("bf16", x), {1.0, 1 + 2^-7, -65536.0, 2^-24, NAN})
  t.is(gpu.buffer("(i8,bool)", gpu.zip(x, x)),
    {{1, true}, {1, true}, {-128, true}, {0, true}, {0, true}})
end)

t.case("a 16-bit float prints with the fewest digits that identify it", function()
  t.is(tostring(gpu.buffer("(f16,bf16)", {{0.1, 0.1}, {1 / 3, 1 / 3}, {65504, 4096}})),
    "(f16,bf16)[3] {{0.1, 0.1}, {0.3333, 0.334}, {65504.0, 4096.0}}")
end)

t.case("a tuple of many fields may hold f16", function()
  local item = {}
  for i = 1, 20 do item[i] = i / 2 end
  t.is(gpu.buffer("(" .. ("f16"):rep(20, ",") .. ")", {item}):copy(), {item})
end)
