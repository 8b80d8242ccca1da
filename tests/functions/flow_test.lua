-- Control flow and calls, in the shapes that random functions seldom or never take.
local gpu = require "gpush"
local check = require "check"
local oracle = require "oracle"

local function agree(name, f)
  check.case(name, function() oracle.agree(gpu.counting(-3):take(24), f) end)
end

local function first_trips(start, limit, step)
  local trips, last = 0, start
  for i = start, limit, step do
    trips, last = trips + 1, i
    if trips == 4 then break end
  end
  return trips, last
end

for _, limit_type in ipairs {"i64", "f64"} do
  for _, start_type in ipairs {"i32", "i64", "f64"} do
    check.case(("a loop from %s to %s"):format(start_type, limit_type), function()
      local input = oracle.pairs(start_type, limit_type)
      for _, step in ipairs {1, -1, 3, -(1 << 32), math.maxinteger, math.mininteger} do
        oracle.agree(input, function(x, y) return first_trips(x, y, step) end)
      end
    end)
  end
end

check.case("a loop with a float step", function()
  local input = oracle.pairs("f64", "f64")
  for _, step in ipairs {0.1, -2.5, 2^-1074, math.huge, -math.huge, 0 / 0} do
    oracle.agree(input, function(x, y) return first_trips(x, y, step) end)
  end
end)

agree("variables rotate in a loop", function(x)
  local a, b, c = 1, 2, x
  for _ = 1, x do a, b, c = b, c, a end
  return a, b, c
end)

agree("a narrow value grows in a loop", function(x)
  local value, previous = gpu.u8(x), 0
  for _ = 1, x do value, previous = value * 100 + 1, value end
  return value, previous
end)

agree("nil becomes a number in a loop", function(x)
  local best, second
  for i = 1, x do
    local score = i * 7 % 11
    if not best or score > best then best, second = score, best end
  end
  return best or -1, second or -1, best == second
end)

agree("a return from nested loops", function(x)
  for i = 2, x do
    for j = 2, i do
      if i * j == x then return i, j end
    end
  end
  return 1, x
end)

agree("a goto out of nested loops", function(x)
  local sum = 0
  for i = 1, 5 do
    for j = 1, 5 do
      if i * j > x then goto done end
      sum = sum + j
    end
  end
  ::done::
  return sum
end)

agree("a local function reads variables as they are at its call", function(x)
  local base = 1
  local function offset(v)
    local function inner() return base + v end
    return inner()
  end
  local sum = offset(0)
  for i = 1, x do
    base = base * 2
    sum = sum + (function() return offset(i) end)()
  end
  return sum
end)

local function three(x) return x, x + 1, x + 2 end
local function pass(...) return ... end
local function nothing() end

agree("results are dropped and padded", function(x)
  local a, b = three(x), three(10)
  local c, d, e = (three(x)), nothing()
  return a, b, c, d == nil, e == nil, math.max(0, three(x)), pass(pass(three(x)))
end)

local function double(v) return v + v end
local function twice(f, v) return f(f(v)) end

agree("a helper is typed anew at each call", function(x)
  return double(x), double(x / 4), twice(function(v) return twice(double, v) end, x)
end)

check.case("closures that share their code are no recursion", function()
  local function compose(f, g) return function(x) return f(g(x)) end end
  local f = double
  for k = 1, 20 do f = compose(f, function(x) return x * 3 + k end) end
  oracle.agree(gpu.buffer("i32", {-1, 7}), f)
end)

agree("zero is true, and a missing argument is nil", function(x, y)
  return x and 1 or 2, not 0, y == nil
end)

check.case("what types prove dead is not looked at", function()
  local options = {}
  oracle.agree(gpu.buffer("i32", {1, 2}), function(x)
    if options.log then options.log("item " .. x) end
    return x
  end)
end)

check.case("a function stripped of its debug information", function()
  local stripped = load(string.dump(function(x) return x > 1 and x // 2 or -x end, true))
  oracle.agree(gpu.buffer("i32", {1, 9}), stripped)
end)

check.case("more constants than an instruction can name", function()
  local terms = {}
  for i = 1, 300 do terms[i] = ("x = x * 3 + %d"):format(1000003 * i) end
  local source = "return function(x) %s return math.abs(x) + p:get() end"
  local p = {value = 5, get = function(self) return self.value end}
  oracle.agree(gpu.buffer("i8", {-1, 7}),
    oracle.load(source:format(table.concat(terms, "\n")), {p = p}))
end)
