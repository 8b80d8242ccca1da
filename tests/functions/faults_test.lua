-- What goes wrong on the device is raised once, at the next wait, and harms no later call.
local gpu = require "gpush"
local check = require "check"
local oracle = require "oracle"

local MAX_TRIPS = 1 << 24

local function line_of(f) return debug.getinfo(f, "S").linedefined end

-- The call itself must not raise, and the fault must name the line that it is on.
local function faults(text, input, f)
  local function queue() gpu.transform(input, f):collect() end
  queue()
  local message = check.fails(text, function() end)
  check.is(message:match("[%w_]+%.lua:%d+: %w+"),
    ("faults_test.lua:%d: collect"):format(line_of(queue)))
  gpu.sync()
end

check.case("a position out of range", function()
  local list = gpu.buffer("i32", {5, 6, 7})
  local function f(x) return list[x] end
  for _, position in ipairs {3, -1, 1 << 32, math.maxinteger, math.mininteger} do
    faults(("position %d is out of range for 3 items"):format(position),
      gpu.buffer("i64", {0, position, 2}), f)
  end
  check.is(oracle.run(gpu.buffer("i64", {2, 0}), f), {7, 5})
  list = gpu.buffer("i32", 0)
  faults("position 0 is out of range for 0 items", gpu.buffer("i64", 1), f)
end)

check.case("a slice ends before its buffer does", function()
  local list = gpu.buffer("i32", 9):slice(2, 3)
  faults("position 3 is out of range", gpu.buffer("i64", {3}), function(x) return list[x] end)
end)

check.case("an unbounded iterator has no negative positions", function()
  local list = gpu.counting()
  faults("position -2 is out of range", gpu.buffer("i64", {-2}), function(x) return list[x] end)
end)

for _, expression in ipairs {"x // y", "x % y", "math.fmod(x, y)", "x // 0", "x % (y & 1)"} do
  check.case(expression .. " by zero", function()
    faults("integer division of -42 by zero", gpu.buffer("(i32,u8)", {{-42, 0}}), expression)
  end)
end

check.case("a float that is no integer", function()
  for text, value in pairs {["2.5"] = 2.5, ["9.2233720368547758e+18"] = 2^63, inf = math.huge} do
    faults(text .. " has no integer representation", gpu.buffer("f64", {1, value}), "x & 1")
  end
  local list = gpu.buffer("i32", 4)
  faults("0.5 has no integer", gpu.buffer("f32", {0.5}), function(x) return list[x] end)
end)

check.case("a step of zero", function()
  local function f(x)
    local sum = 0
    for _ = 1, 3, x do sum = sum + 1 end
    return sum
  end
  faults("step is zero", gpu.buffer("i32", {1, 0}), f)
  faults("step is zero", gpu.buffer("f64", {1, -0.0}), f)
end)

check.case("a fault counts though its value is unused", function()
  faults("division of 1 by zero", gpu.buffer("i32", {0}), function(x)
    local _ = 1 // x
    return x
  end)
end)

check.case("a path that is not taken does not fault", function()
  local list, zero = gpu.buffer("i32", {5}), 0
  oracle.agree(gpu.buffer("i32", {0, 1, 2}), function(x)
    return x < #list and list[x] or -1, x > 5 and 1 // zero or 0, x > 5 and list[9] or 0
  end)
end)

check.case("padding is never an item", function()
  for _, length in ipairs {1, 33, 5001} do
    local x = gpu.counting(1, 1, "i32"):take(length):collect()
    check.is(#x:select("9 // x >= 0"), length)
    check.is(x:transform("x // x"):collect()[length - 1], 1)
  end
end)

check.case("a fault names the algorithm and the line that queued it", function()
  local x, out = gpu.buffer("i32", {1, 0}), gpu.buffer("i32", 2)
  local function queue() x:select("7 // x > 0", {out = out}) end
  queue()
  local message = check.fails("division of 7 by zero", function() return x[0] end)
  check.is(message:match("%.lua:%d+: %w+"), (".lua:%d: select"):format(line_of(queue)))
  check.is(x[0], 1)
end)

check.case("the first fault is raised, and work queued after it is right", function()
  local x = gpu.buffer("i32", {4, 0})
  local function divide(k) return x:transform(function(v) return k // v end):collect() end
  local function add() return x:transform("x + 1"):collect() end
  divide(0)
  check.fails("division of 0 by zero", add)
  divide(11)
  divide(22)
  local later = add()
  check.fails("division of 11 by zero", function() end)
  check.is(later, {5, 1})
end)

check.case("every item of a large select may fault", function()
  local x = gpu.buffer("i32", 100000)
  check.fails("division of 1 by zero", function() return #x:select("1 // x > 0") end)
  check.is(#x:select("1 // (x + 1) > 0"), 100000)
end)

local function counted(n)
  local sum = 0
  for i = 1, n do sum = sum ~ i end
  return sum
end

local function conditional(n)
  local i = 0
  while i < n do i = i + 1 end
  return i
end

local function tested_last(n)
  local i = 0
  repeat i = i + 1 until i >= n
  return i
end

for name, f in pairs {["for"] = counted, ["while"] = conditional, ["repeat"] = tested_last} do
  check.case(("a %s loop may make 2^24 trips and no more"):format(name), function()
    faults("more than 16777216 trips", gpu.buffer("i32", {1, MAX_TRIPS + 1}), f)
    check.is(oracle.run(gpu.buffer("i32", {MAX_TRIPS, MAX_TRIPS}), f), {MAX_TRIPS, MAX_TRIPS})
  end)
end

check.case("an item's loops share the limit", function()
  faults("trips", gpu.buffer("i32", {MAX_TRIPS // 2}), function(n)
    return counted(n) + conditional(n + 1)
  end)
end)

check.case("loops in a captured iterator count toward its reader's limit", function()
  local inner = gpu.counting():transform(counted)
  faults("trips", gpu.buffer("i32", {1 << 20}), function(n)
    local sum = 0
    for i = 1, n do sum = sum + inner[n + i] end
    return sum
  end)
end)

check.case("many endless items end soon after the first", function()
  faults("trips", gpu.buffer("i32", 5000), function(x)
    repeat x = x * 2 until x ~= 0
    return x
  end)
end)
