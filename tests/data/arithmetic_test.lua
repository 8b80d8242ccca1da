-- Lua's operators on buffers and iterators.
local gpu = require "gpush"
local judging = require "judging"
local oracle = require "oracle"
local t = require "check"

local function i32(list) return gpu.buffer("i32", list) end

-- Runs an expression in x and y once on whole inputs, and once on each pair of items.
local function agrees_with_lua(expression, xs, ys)
  local f = oracle.load("return function(x, y) return " .. expression .. " end")
  local want = oracle.map(gpu.zip(xs, ys):totable(), function(pair) return f(pair[1], pair[2]) end)
  local ok, why = pcall(t.is, f(xs, ys), want)
  assert(ok, ("%s: %s"):format(expression, why))
end

local function edge_columns(left, right)
  local divisors = oracle.filter(oracle.edges(right), function(value) return value ~= 0 end)
  local both = oracle.pairs(left, right, nil, divisors)
  return gpu.buffer(left, both:transform("x")), gpu.buffer(right, both:transform("y"))
end

for _, symbol in ipairs {"+", "-", "*", "/", "//", "%", "&", "|", "~", "<<", ">>"} do
  t.case(symbol .. " gives Lua's bits, between inputs and with a number on either side", function()
    local expression = ("(x @ y) - (x @ 3) * (-7 @ y)"):gsub("@", {["@"] = symbol})
    agrees_with_lua(expression, edge_columns("i64", "i8"))
    if symbol:find("[-+*/%%]") then agrees_with_lua(expression, edge_columns("i32", "f64")) end
  end)
end

t.case("powers, and the unary operators", function()
  t.is({i32 {1, 2, 3} ^ 2, 2 ^ i32 {0, 10}}, {{1.0, 4.0, 9.0}, {1.0, 1024.0}})
  agrees_with_lua("- -x - ~y * -~x", edge_columns("i64", "u8"))
  agrees_with_lua("-(x ^ 2) * y", edge_columns("f64", "i8"))
end)

t.case("an expression has the types of one device function", function()
  local bytes, singles = gpu.buffer("u8", {1, 200}), gpu.buffer("f32", {0.1, 0.2})
  local scaled = bytes * 0.1 + singles
  t.is({scaled.type, scaled}, {"f32", gpu.zip(bytes, singles):transform("x * 0.1 + y")})
  t.is({bytes + bytes, (gpu.buffer("f16", 1) * 2).type}, {{2, 400}, "f32"})
  t.is(gpu.buffer("u64", {-1}) // 2, {math.maxinteger})
end)

t.case("operands may be lists, unbounded, empty, or of a pending length", function()
  local x = i32 {1, 2, 3}
  t.is({x + {10, 20, 30}, {10, 20, 30} - x}, {{11, 22, 33}, {9, 18, 27}})
  t.is(x * gpu.counting(), {0, 2, 6})
  t.is({(gpu.counting() * gpu.counting(1))[1e6], i32(0) + 1}, {1000001000000, {}})
  t.is(x:select("x > 1") * {2, 3}, {4, 9})
end)

t.case("an expression reads its inputs when it is used, and keeps them alive", function()
  local x = i32 {1, 2}
  local sum = x * 2 + i32 {10, 20}
  x[0] = 5
  collectgarbage()
  collectgarbage()
  t.is({sum, sum + 1}, {{20, 24}, {21, 25}})
  t.is((sum * 2):copy(x), {40, 48})
  x:free()
  t.fails("freed", function() return sum + 1 end)
end)

t.case("an expression is one kernel, reads each input once, and takes any numbers", function()
  local a, b, out = i32(1000):fill(1), i32(1000):fill(2), i32(1000)
  local function work(k) return (a * k + b * a // (k + 1) + a ^ (k % 3)):copy(out) end
  local source = gpu.explain(function() work(2) end)
  for _, name in ipairs {"Arguments", "Function"} do
    t.is(select(2, source:gsub("struct " .. name, "")), 1)
  end
  local compiles = gpu.cache_stats().compiles
  t.is({work(1)[0], work(1 << 20)[999]}, {3, (1 << 20) + 1})
  t.is(gpu.cache_stats().compiles, compiles)
  t.is(gpu.timeit(function() work(2) end, judging.quick()).bytes, 3 * 4000)
end)

t.case("a part that is used twice is computed once, up to the limits", function()
  local power = i32 {1, -1}
  for _ = 1, 160 do power = power * power end
  t.is(power, {1, 1})
  t.fails("arithmetic: an expression can have at most", function() return power + 1 end)
  local sum = i32 {1}
  for _ = 2, 32 do sum = sum + i32 {1} end
  t.is(sum, {32})
  t.fails("at most 32 inputs", function() return sum + i32 {1} end)
end)

t.case("bad operands are refused at once, and bad items at the next wait", function()
  local x = i32 {1, 2, 3}
  for cause, operand in pairs {
    ["the operands of + must be equally long, got 3 items and 2"] = i32(2),
    ["must be a number, a buffer, an iterator or a list, got the string '1'"] = "1",
    ["an iterator or a list, got true"] = true,
    ["must be readable"] = gpu.discard(),
    ["got items of (i32,i32)"] = x:zip(x),
    ["got items of bool"] = x:transform("x > 1"),
  } do
    t.fails(cause, function() return x + operand end)
  end
  t.fails("compare the items in a function", function() return x < 2 end)
  t.fails("comparison: ", function() return x >= x end)
  t.fails("must be writable", function() (x + 1):fill(0) end)
  t.fails("sum: integer division of 1 by zero", function() (x:take(1) // 0):sum() end)
  t.fails("1.5 has no integer representation", function() (x & 1.5):sum() end)
end)
