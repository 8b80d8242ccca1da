-- Where device functions differ from Lua, and the types of their results.
local gpu = require "gpush"
local check = require "check"
local oracle = require "oracle"

local f32, ult = gpu.f32, math.ult
local SCALARS = {"i8", "i16", "i32", "i64", "u8", "u16", "u32", "u64", "f32", "f64", "bool"}

local function operations(x, y)
  return x + y, x - y, x * y, x / y, x < y, x <= y, x == y, y < x, math.min(x, y), math.max(x, y)
end

-- An f64 has enough bits that rounding its result gives what f32 arithmetic would.
local function in_f32(x, y)
  local results = {operations(f32(x), f32(y))}
  for i = 1, 4 do results[i] = f32(results[i]) end
  return table.unpack(results)
end

for _, other in ipairs {"f32", "i8", "i32", "u32", "i64"} do
  check.case("f32 with " .. other .. " is done in f32", function()
    oracle.agree(oracle.pairs("f32", other), operations, {model = in_f32})
    oracle.agree(oracle.pairs(other, "f32"), operations, {model = in_f32})
  end)
end

check.case("Lua's own numbers give way to an f32", function()
  local input = gpu.buffer("f32", oracle.edges("f32"))
  for _, values in ipairs {oracle.floats, oracle.integers} do
    for _, k in ipairs(values) do
      oracle.agree(input, function(x) return operations(x, k) end,
        {model = function(x) return in_f32(x, k) end})
    end
  end
  check.is(oracle.run(gpu.buffer("f32", {0.1, 2^24}), "x == 0.1, x == 16777217, x + 1"),
    {{true, false, f32(1.1)}, {false, true, 2^24}})
end)

check.case("an f32 gives way to an f64 item and to gpu.f64", function()
  oracle.agree(oracle.pairs("f32", "f64"), operations)
  oracle.agree(oracle.pairs("f32", "f32"), function(x, y) return operations(gpu.f64(x), y) end)
  local wide = gpu.buffer("f64", {0.1})
  oracle.agree(gpu.buffer("f32", {0.1}), function(x)
    return x == wide[0], x == gpu.f64(0.1), x * (wide[0] + 1)
  end)
end)

check.case("division and the math library in f32", function()
  local function f(x, y)
    return x // y, x % y, math.fmod(x, y), x ^ y, math.sqrt(y), math.exp(x), math.sin(x),
      math.log(y), math.atan(x, y), math.abs(x), -x
  end
  oracle.agree(oracle.pairs("f32", "f32", {-7.5, 0.25, 3}, {0.75, 2, 5}), f, {tolerance = 2^-20})
  check.is(gpu.buffer("(f32,f32)", 1):transform(f).type, "(" .. ("f32"):rep(11, ",") .. ")")
end)

local function unsigned_quotient(x, y)
  if y < 0 then return ult(x, y) and 0 or 1 end
  local quotient = (x >> 1) // y << 1
  return ult(x - quotient * y, y) and quotient or quotient + 1
end

local function unsigned_model(x, y)
  local quotient = y ~= 0 and unsigned_quotient(x, y) or 0
  local rest = y ~= 0 and x - quotient * y or 0
  return x + y, x - y, x * y, x & y, ult(x, y), not ult(y, x), x == y, quotient, rest, rest,
    ult(x, y) and x or y, ult(x, y) and y or x
end

local function unsigned_operations(x, y)
  return x + y, x - y, x * y, x & y, x < y, x <= y, x == y, y ~= 0 and x // y or 0,
    y ~= 0 and x % y or 0, y ~= 0 and math.fmod(x, y) or 0, math.min(x, y), math.max(x, y)
end

for _, types in ipairs {{"u64", "u64"}, {"u64", "i8"}, {"i32", "u64"}, {"u64", "u32"}} do
  check.case(("%s with %s is unsigned"):format(types[1], types[2]), function()
    oracle.agree(oracle.pairs(types[1], types[2]), unsigned_operations, {model = unsigned_model})
  end)
end

check.case("a u64 with constants and captured integers", function()
  local input = gpu.buffer("u64", oracle.integers)
  for _, k in ipairs(oracle.integers) do
    oracle.agree(input, function(x) return unsigned_operations(x, k) end,
      {model = function(x) return unsigned_model(x, k) end})
  end
  check.is(oracle.run(gpu.buffer("u64", {-1}), "x // 4, x % 8, x % 10, x > 0, x < -1, math.abs(x)"),
    {{-1 >> 2, 7, 5, true, false, -1}})
end)

check.case("a u64 against floats", function()
  local input = gpu.buffer("u64", {-1, math.mininteger + 1})
  check.is(oracle.run(input, "x / 1, x < 2^64, x == 2^63, x > 2^63, x > -1.0, x < 0 / 0"),
    {{2^64, true, false, true, true, false}, {2^63, true, false, true, true, false}})
end)

check.case("a u64 in shifts", function()
  local input = oracle.pairs("u64", "i8", {-1, 2}, {-1})
  check.is(oracle.run(input, "x << y, x >> y, 1 << x, 8 >> x"),
    {{math.maxinteger, -2, 0, 0}, {1, 4, 4, 2}})
end)

check.case("a loop over u64 crosses 2^63", function()
  check.is(oracle.run(gpu.buffer("u64", {math.maxinteger}), function(x)
    local up, down = 0, 0
    for _ = x - 1, x + 2 do up = up + 1 end
    for _ = x + 2, x - 2, -2 do down = down + 1 end
    return up, down
  end), {{4, 3}})
end)

check.case("an integer on one path and a float on another is a float", function()
  local function half_if_odd(x)
    if x % 2 == 1 then return x / 2 end
    return x
  end
  check.is(oracle.run(gpu.buffer("i32", {0, 3}), function(x)
    local sum = 0
    for _ = 1, x do sum = sum + 0.5 end
    return sum, x > 0 and 0.5 or 7, half_if_odd(x), math.max(x, 0.5)
  end), {{0.0, 7.0, 0.0, 0.5}, {1.5, 0.5, 1.5, 3.0}})
end)

check.case("a variable may change its type where there is one path", function()
  oracle.agree(gpu.buffer("i64", {(1 << 53) + 1}), function(x)
    local before = x
    x = x / 2
    local halved = x
    x = x > 0
    return before, halved, x
  end)
end)

check.case("result types", function()
  for _, row in ipairs {
    {"i8", "x", "i64"}, {"u32", "x + 1", "i64"}, {"u64", "x + 1", "u64"}, {"i8", "x / 1", "f64"},
    {"i8", "x ^ 2", "f64"}, {"f32", "x * 0.1", "f32"}, {"f32", "x + gpu.f64(1)", "f64"},
    {"f32", "math.floor(x)", "i64"}, {"u64", "math.ceil(x)", "u64"}, {"f32", "x & 1", "i64"},
    {"i8", "x > 0", "bool"}, {"bool", "x", "bool"}, {"i8", "1.5", "f64"},
    {"i32", "gpu.u8(x)", "u8"}, {"i32", "gpu.u8(x) + 0", "i64"}, {"i32", "-gpu.i8(x)", "i64"},
    {"i32", "math.abs(gpu.i8(x))", "i64"}, {"i32", "gpu.i64(gpu.u8(x))", "i64"},
    {"i32", "x > 0 and gpu.u8(x) or gpu.u8(1)", "u8"}, {"i32", "x > 0 and gpu.u8(x) or 1", "i64"},
    {"i32", "x > 0 and gpu.u8(x) or gpu.i8(x)", "i64"}, {"f32", "x > 0 and x or 0", "f32"},
    {"u64", "x > 0 and x or 0", "u64"},
    {"(i8,f32)", "y, x, gpu.i16(y), x < y", "(f32,i64,i16,bool)"},
  } do
    check.is({row[2], gpu.buffer(row[1], 1):transform(row[2]).type}, {row[2], row[3]})
  end
end)

for _, type in ipairs {"i8", "u32", "i64", "f32", "f64", "bool"} do
  check.case("casts of " .. type .. " equal those in plain Lua", function()
    local input = gpu.buffer(type, type == "bool" and {false, true} or oracle.edges(type))
    oracle.expressions(input, oracle.map(SCALARS, function(to) return "gpu." .. to .. "(x)" end))
  end)
end

check.case("casts wrap, truncate and saturate", function()
  check.is(oracle.run(gpu.buffer("(i32,f64)", {{300, -1.9}, {-1, 1e30}, {0, 0 / 0}}),
    "gpu.u8(x), gpu.i8(y), gpu.u16(y), gpu.u64(y), gpu.bool(x), gpu.bool(y), gpu.u8(x) + 255"), {
    {44, -1, 0, 0, true, true, 299}, {255, 127, 65535, -1, true, true, 510},
    {0, 0, 0, 0, false, true, 255},
  })
end)
