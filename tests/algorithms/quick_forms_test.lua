-- Random integer expressions of an item, its position and captured values, against Lua. The values
-- lie on both sides of what a quick form assumes, so one kernel runs both of a function's forms.
local gpu = require "gpush"
local model = require "model"
local t = require "check"

local pick = model.pick
local OPERATORS = {"+", "-", "*", "*", "&", "|", "~", "<<", ">>"}
local DIVISORS = {"d", "d", "7", "-3", "(x | 1)", "(i % 5 + 1)", "(j | 1)", "(d * d | 1)",
  "(1 << (j & 63))", "(1 << (x & 7))", "((j & 255) + 1)", "((d ~ j) | 1)"}
local LEAVES = {"x", "x", "i", "i", "j", "k", "3", "255", "-2", "(x & 31)"}
local SMALL = {0, 1, 2, 5, 16, 31}
local VALUES = {-1, -9, 32, 255, 32767, -32767, 32768, (1 << 30) - 1, 1 - (1 << 30), 1 << 30,
  1 << 33}
local STARTS = {0, 0, 1000, (1 << 30) - 300, -100}

local function expression(depth)
  if depth == 0 then return pick(LEAVES) end
  local a, b, kind = expression(depth - 1), expression(math.random(0, depth - 1)), math.random(10)
  if kind <= 6 then return ("(%s %s %s)"):format(a, pick(OPERATORS), b) end
  if kind <= 8 then return ("(%s %s %s)"):format(a, pick {"//", "%"}, pick(DIVISORS)) end
  if kind == 9 then return ("math.%s(%s, %s)"):format(pick {"min", "max"}, a, b) end
  return ("(%s < %s and math.abs(%s) or %s)"):format(a, b, b, pick(LEAVES))
end

local function value() return pick(math.random(3) == 1 and VALUES or SMALL) end

for seed = 1, t.by_depth(6, 40) do
  t.case("seed " .. seed, function()
    math.randomseed(seed)
    local type, texts = pick {"u8", "i8", "i16", "u16", "i32", "u32"}, {}
    for n = 1, 3 do texts[n] = expression(3) end
    local text = table.concat(texts, ", ")
    local make = load("local j, k, d = ... return function(x, i) return " .. text .. " end")
    local x = gpu.random(type, 600, {seed = seed})
    local items = x:totable()
    for _ = 1, 30 do
      local j, k, d, start = value(), value(), value() | 1, pick(STARTS)
      local f = make(j, k, d)
      local want = model.list(#items, function(n) return {f(items[n], start + n - 1)} end)
      local ok, why = pcall(t.is, gpu.zip(x, gpu.counting(start)):transform(f):collect(), want)
      assert(ok, ("%s of %s, with %d, %d, %d from %d: %s"):format(text, type, j, k, d, start, why))
    end
  end)
end

local function agrees(input, f)
  local items = input:totable()
  t.is(input:transform(f):collect(), model.list(#items, function(n)
    local item = items[n]
    return {f(table.unpack(type(item) == "table" and item or {item}))}
  end))
end

t.case("division by 1 << s, for every s", function()
  local x = gpu.random("(i32,u32,i64)", 100)
  x[0] = {-1 << 31, 0xffffffff, math.mininteger}
  local s
  local function divide(a, b, c)
    return a // (1 << s), a % (1 << s), b // (1 << s), b % (1 << s), c // (1 << s), c % (1 << s)
  end
  for exponent = 0, 63 do
    s = exponent
    agrees(x, divide)
  end
  for _, exponent in ipairs {-1, 64, 1 << 32} do
    s = exponent
    t.fails("by zero", function() x:transform(divide):collect() end)
  end
end)

t.case("products of bytes with captured offsets, small and large", function()
  local x = gpu.random("(u8,i8)", 100)
  x[0], x[1] = {0, -128}, {255, 127}
  for _, k in ipairs {255, 4095, -4095, 4096, -4096, 50000, 1 << 40} do
    agrees(x, function(a, b) return ((k - a) * (b + k) + k) // 255, (k - a) * (k - b) * a end)
  end
end)

t.case("divisors that the host derives from captured values", function()
  local x, list = gpu.random("(u16,i64)", 100), gpu.buffer("u8", 7)
  local low, high
  local function stretch(a, b)
    return (a - low) * 255 // (high - low), b % (low * high | 1), math.fmod(b, math.max(-low, 3))
  end
  local function others(a, b)
    return b // ((1 << low) - 2 | 1), a % #list, b // (math.min(math.abs(low), high & 255) + 300)
  end
  for _, ends in ipairs {{300, 3900}, {9, -4}, {-65536, 1 << 30}, {65537, 1 << 40}, {63, 64}} do
    low, high = table.unpack(ends)
    agrees(x, stretch)
    agrees(x, others)
  end
  high = low
  t.fails("by zero", function() x:transform(stretch):collect() end)
end)
