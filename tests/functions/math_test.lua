-- The math library and ^.
local gpu = require "gpush"
local check = require "check"
local oracle = require "oracle"

local FEW_ULP = {tolerance = 2^-49}
local TYPES = {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "f64"}

local function edges(type) return gpu.buffer(type, oracle.edges(type)) end

local function calls(names)
  local present = oracle.filter(names, function(name) return math[name] end)
  return oracle.map(present, function(name) return ("math.%s(x)"):format(name) end)
end

-- ptxas drops a negation when it joins two minima or maxima of 32 bits, however they are written.
check.case("extremes of negated integers", function()
  local small = {-100, -7, -1, 0, 1, 2, 9, 100}
  oracle.expressions(oracle.pairs("i16", "i16", small, small), {
    "math.min(x, -y, 3)", "math.max(x, 0 - y, x + y)", "math.max(-x, -y, x * y)",
    "math.min(x & 255, (y & 255) * -1, y)", "math.max(x < -y and -y or x, x * y)",
    "(x < -x and -x or x) < y and y or (x < -x and -x or x)",
  })
  local x = gpu.random("i32", 5000, {min = 1, max = 1 << 30, seed = 1})
  local negated = x:transform("-x", "i32")
  check.is({negated:reduce("min"), negated:reduce("max")}, {-x:reduce("max"), -x:reduce("min")})
  check.is(negated:inclusive_scan("min"), x:inclusive_scan("max"):transform("-x"):totable())
  local function least(a, b) return gpu.i32(b < a and b or a) end
  check.is(negated:reduce(least), -x:reduce("max"))
end)

for _, type in ipairs(TYPES) do
  check.case("exact functions of " .. type, function()
    oracle.expressions(edges(type), {
      "math.abs(x)", "math.sqrt(x)", "math.deg(x)", "math.rad(x)", "x ^ 2", "x ^ 2.0",
      "math.min(x)", "math.max(x, -x, x * x)", "math.min(x, -x, x * x)", "math.tointeger(x) or 42",
      "math.tointeger(x) == nil", "x * math.pi", "x < math.huge", "x + math.maxinteger",
      "x == math.mininteger",
    })
  end)

  check.case("rounding " .. type, function()
    local function fits(x) return x >= -2^63 and x < 2^63 end
    oracle.agree(gpu.buffer(type, oracle.filter(oracle.edges(type), fits)), function(x)
      return math.floor(x), math.ceil(x), math.modf(x)
    end)
  end)
end

-- A Lua that was not built to be compatible with 5.3 lacks the last four.
for _, type in ipairs {"i8", "u32", "i64", "f64"} do
  check.case("transcendentals of " .. type, function()
    oracle.expressions(edges(type), calls {"exp", "log", "sin", "cos", "tan", "asin", "acos",
      "atan", "sinh", "cosh", "tanh", "log10"}, FEW_ULP)
  end)
end

for _, types in ipairs {{"f64", "f64"}, {"i32", "f64"}, {"f64", "i8"}, {"i64", "u8"}} do
  check.case(("functions of %s and %s"):format(types[1], types[2]), function()
    oracle.expressions(oracle.pairs(types[1], types[2]),
      {"x ^ y", "math.atan(x, y)", "math.log(x, y)"}, FEW_ULP)
  end)
end

check.case("constant exponents and bases", function()
  oracle.expressions(edges("f64"), {
    "x ^ 0", "x ^ 1", "x ^ -1", "x ^ 0.5", "x ^ 3", "2 ^ x", "math.log(x, 2)", "math.log(x, 10)",
    "math.log(x, 3)", "math.log(x, nil)", "math.atan(x, nil)", "math.atan(1, x)",
  }, FEW_ULP)
end)

check.case("no multiply-add is fused", function()
  local input = gpu.zip(gpu.buffer("f64", {1 + 2^-30}), gpu.buffer("f32", {1 + 2^-13}))
  check.is(oracle.run(input, "x * x - 1, y * y - 1"), {{2^-29, 2^-12}})
end)

check.case("gpu.fma rounds once, in its operands' precision", function()
  local input = gpu.zip(gpu.buffer("f64", {1 + 2^-30}), gpu.buffer("f32", {1 + 2^-13}))
  local fused = input:transform("gpu.fma(x, x, -1), gpu.fma(y, y, -1), gpu.fma(y, x, 0)")
  check.is({fused.type, fused[0]},
    {"(f64,f32,f64)", {2^-29 + 2^-60, 2^-12 + 2^-26, (1 + 2^-13) * (1 + 2^-30)}})
  check.is({gpu.fma(1 + 2^-30, 1 + 2^-30, -1), gpu.fma(2, 3, 4)}, {2^-29 + 2^-60, 10.0})
  oracle.expressions(oracle.pairs("i64", "f64"), {"gpu.fma(x, y, 3)", "gpu.fma(x, x, y)"})
end)

check.case("erf, log1p, expm1 and rsqrt", function()
  local names = {"gpu.erf(x)", "gpu.log1p(x)", "gpu.expm1(x)", "gpu.rsqrt(x)"}
  for _, type in ipairs {"i8", "f64"} do oracle.expressions(edges(type), names, FEW_ULP) end
  local singles = gpu.buffer("f32", {1e-10, 0.25, 1, 30})
  oracle.expressions(singles, names, {tolerance = 2^-21})
  check.is(singles:transform(table.concat(names, ", ")).type, "(f32,f32,f32,f32)")
  check.is({gpu.equal({gpu.erf(1), gpu.log1p(1), gpu.expm1(1), gpu.rsqrt(2)},
    {0.8427007929497149, math.log(2), math.exp(1) - 1, 0.5^0.5}, {tolerance = 1e-15})}, {true})
end)

local function count_bits(x)
  local ones, zeros = 0, 64
  for bit = 0, 63 do
    if x >> bit & 1 == 1 then ones, zeros = ones + 1, 63 - bit end
  end
  return ones, zeros
end

for _, type in ipairs {"i8", "u16", "i32", "u32", "i64", "u64"} do
  check.case("popcount and clz of " .. type, function()
    local function counts(x) return gpu.popcount(x), gpu.clz(x) end
    oracle.agree(edges(type), counts, {model = count_bits})
    oracle.agree(edges(type), counts)
  end)
end

check.case("a count of bits is known to be small, and takes only whole numbers", function()
  oracle.expressions(edges("i64"), {"gpu.popcount(x) << 25", "(gpu.clz(x) << 26) - 1"})
  local source = gpu.explain(function() edges("i64"):transform("gpu.clz(x) * 3"):collect() end)
  assert(source:find("multiply<i32>"), source)
  check.is(oracle.run({6.0}, gpu.popcount), {2})
  check.fails("1.5 has no integer representation", function() oracle.run({1.5}, gpu.clz) end)
  check.fails("clz: the value must be a whole number, got 1.5", function() gpu.clz(1.5) end)
  check.fails("argument 3 of gpu.fma must be", function() oracle.run({1}, "gpu.fma(x, x)") end)
  check.fails("fma: the addend must be a number, got nil", function() gpu.fma(1, 2) end)
end)

check.case("rounding saturates where Lua would give a float", function()
  local min, max = math.mininteger, math.maxinteger
  local got = oracle.run(gpu.buffer("f64", {2^63, -1e300, math.huge, 0 / 0}), function(x)
    return math.floor(x), math.ceil(x), math.modf(x)
  end)
  check.is(got, {{max, max, max, 0.0}, {min, min, min, 0.0}, {max, max, max, 0.0},
    {0, 0, 0, 0 / 0}})
end)

check.case("a function is known by what it is, not by its name", function()
  local floor, renamed = math.ceil, {sqrt = math.abs}
  oracle.agree(gpu.buffer("f64", {-2.5, 6.25}), function(x) return floor(x), renamed.sqrt(x) end)
end)

check.case("a builtin is a device function", function()
  oracle.agree(gpu.buffer("f64", {-2.5, 6.25}), math.abs)
  oracle.agree(gpu.buffer("f64", {-2.5, 6.25}), math.modf)
  oracle.agree(oracle.pairs("i8", "u32"), math.max)
end)
