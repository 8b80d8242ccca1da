-- Each iterator, read and written.
local gpu = require "gpush"
local t = require "check"

local function numbers(items) return gpu.buffer("i64", items) end

local function holds(x, type, items)
  t.is(x.type, type)
  t.is(#x, #items)
  t.is(x, items)
end

t.case("a list is an input of i64, or of f64 if any item is a float", function()
  holds(gpu.collect {1, 2}, "i64", {1, 2})
  holds(gpu.collect {1, 2.0}, "f64", {1.0, 2.0})
  holds(gpu.collect {}, "i64", {})
  holds(gpu.collect {{1, 2, true}, {3, 0.5, false}}, "(i64,f64,bool)",
    {{1, 2.0, true}, {3, 0.5, false}})
  t.fails("got the string 'a'", function() gpu.collect {1, "a"} end)
  t.fails("must be a buffer, an iterator or a list, got 3", function() gpu.collect(3) end)
end)

t.case("counting is i64 if its start and step are whole", function()
  holds(gpu.counting():take(3), "i64", {0, 1, 2})
  holds(gpu.counting(2^20, -2):take(2), "i64", {1 << 20, (1 << 20) - 2})
  holds(gpu.counting(1, 0.25):take(3), "f64", {1.0, 1.25, 1.5})
  holds(gpu.counting(250, 3, "u8"):take(3), "u8", {250, 253, 0})
  holds(gpu.counting("u8"):take(2), "u8", {0, 1})
  t.is(gpu.counting(1, 3)[1 << 40], 1 + 3 * (1 << 40))
  t.is(gpu.counting(math.maxinteger)[1], math.mininteger)
  t.fails("the start must be a number", function() gpu.counting({}) end)
  t.fails("a scalar type", function() gpu.counting(0, 1, "(i8,i8)") end)
end)

t.case("counting never overflows by a float, or into one", function()
  holds(gpu.counting(2^63, 1, "u64"):take(2), "u64", {1 << 63, (1 << 63) + 1})
  t.is(gpu.counting(2^63, -1, "u64"):take(2), {1 << 63, math.maxinteger})
  t.is(gpu.counting(1, 2^63, "u64"):take(2), {1, (1 << 63) + 1})
  t.is(gpu.counting(0, 1e18, "u64")[18], 18 * math.tointeger(1e18))
  t.is(gpu.counting(2^63, 1, "u8"):take(2), {0, 1})
  t.is(gpu.counting(1, 2^62, "u8")[9], 1)
  t.is(gpu.counting(0, 1e18, "f64"):slice(9, 2), {9e18, 1e19})
  t.is(gpu.counting(1 - (1 << 62), 1 << 62, "f64"):slice(1, 4), {1.0, 2^62, 2^63, 3 * 2^62})
  t.is(gpu.counting(0, -1 << 62, "f32")[4], -2^64)
  t.is(gpu.counting(0, 2^62, "bool")[4], true)
  holds(gpu.counting(2^63, 2^63):take(2), "f64", {2^63, 2^64})
  t.is(tostring(gpu.counting(0, 2^62)), "i64[unbounded] {0, 4611686018427387904, ...}")
  t.is(gpu.counting(0, 1e18)[9], 9 * math.tointeger(1e18))
  t.fails("from position 10 on", function() return gpu.counting(0, 1e18)[10] end)
  t.fails("from position 10 on", function() gpu.counting(0, -1e18, "i64"):take(11) end)
  t.fails("from position 19 on", function() gpu.counting(0, 1e18, "u64"):take(20) end)
  t.fails("from position 1 on", function() gpu.counting(0, 1e30, "i32"):take(2) end)
  t.fails("beyond 64 bits", function() return gpu.counting(0, 4, "f64")[1 << 61] end)
  t.fails("within the range of the type", function() gpu.counting(2^63, 1, "i64") end)
  t.fails("within the range of the type", function() gpu.counting(2^64, -1, "u64") end)
end)

t.case("constant repeats a value that fits its type", function()
  holds(gpu.constant(7):take(2), "i64", {7, 7})
  holds(gpu.constant(7, "f32"):take(1), "f32", {7.0})
  holds(gpu.constant {1, 0.5, true}:take(1), "(i64,f64,bool)", {{1, 0.5, true}})
  t.fails("(u8), got 300", function() gpu.constant(300, "u8") end)
end)

t.case("an unbounded input has no length", function()
  local endless = gpu.zip(gpu.counting():slice(5):strided(2), gpu.constant(1)):transform "x + y"
  t.is(endless:take(2), {6, 8})
  for _, use in ipairs {function(x) return #x end, gpu.totable, gpu.collect, gpu.reverse} do
    t.fails("unbounded, and a length is needed here; use :take(n)", function() use(endless) end)
  end
  t.fails("position -1 is out of range", function() return endless[-1] end)
end)

t.case("transform infers its type unless it is given", function()
  local x = numbers {1, 200}
  holds(x:transform "x / 2", "f64", {0.5, 100.0})
  holds(x:transform("x * 2", "u8"), "u8", {2, 144})
  holds(x:transform(function(v) return v, v > 1 end), "(i64,bool)", {{1, false}, {200, true}})
  t.fails("needs 1 results from its function, got 2", function()
    x:transform("x, x", "i32"):collect()
  end)
  t.fails("the function must be a function", function() x:transform(3) end)
end)

t.case("an iterator reads its buffer and its captured values when it is used", function()
  local x, added = numbers {1, 2}, 0
  local sums = x:transform(function(v) return v + added end)
  local copy = sums:collect()
  x[0], added = 5, 10
  t.is({sums, copy}, {{15, 12}, {1, 2}})
end)

t.case("zip flattens, and takes the length of its bounded parts", function()
  local x = numbers {1, 2}
  holds(gpu.zip(x:zip {0.5, 1.5}, gpu.counting()), "(i64,f64,i64)", {{1, 0.5, 0}, {2, 1.5, 1}})
  holds(gpu.zip(x), "(i64)", {{1}, {2}})
  t.fails("got 2 items and then 3 in part 2", function() x:zip {1, 2, 3} end)
  t.fails("takes 1 to 32 inputs, got 0", function() gpu.zip() end)
  t.fails("cannot join", function() gpu.zip(gpu.counting(), gpu.discard()) end)
end)

t.case("a zip is written field by field", function()
  local a, b = gpu.buffer("u8", 2), gpu.buffer("(f32,i32)", 2)
  gpu.copy({{257, 2, 3}, {4, 5, 6}}, a:zip(b))
  t.is({a, b}, {{1, 4}, {{2.0, 3}, {5.0, 6}}})
  a:zip(b)[1] = {7, 8, 9}
  t.is({a[1], b[1]}, {7, {8.0, 9}})
  gpu.copy({{1, 20}, {2, 30}}, gpu.zip(gpu.discard(), a))
  t.is(a, {20, 30})
  t.fails("cannot be stored in a zip of 3 fields", function() gpu.copy({1, 2}, a:zip(b)) end)
end)

t.case("permutation gathers and scatters", function()
  local x = numbers {10, 20, 30}
  holds(x:permutation {2, 2, 0, 1}, "i64", {30, 30, 10, 20})
  t.is(gpu.counting(100):permutation {5.0}, {105})
  gpu.copy({1, 2}, x:permutation {2, 0})
  t.is(x, {2, 20, 1})
end)

t.case("a bad index is an error, and touches nothing", function()
  local whole = numbers {1, 2, 3, 4}
  local x = whole:slice(1, 2)
  for _, index in ipairs {-1, 2, 1 << 40} do
    local message = ("position %d is out of range for 2 items"):format(index)
    t.fails(message, function() x:permutation {index}:collect() end)
    t.fails(message, function() gpu.copy({9}, x:permutation {index}) end)
  end
  t.is(whole, {1, 2, 3, 4})
  t.fails("0.5 has no integer representation", function() x:permutation {0.5}:collect() end)
  t.fails("indices must be numbers", function() x:permutation {true}:collect() end)
end)

t.case("reverse and strided are read and written", function()
  local x = numbers {0, 1, 2, 3, 4}
  holds(x:reverse(), "i64", {4, 3, 2, 1, 0})
  for step, items in pairs {x:totable(), {0, 2, 4}, {0, 3}, {0, 4}, {0}, [1 << 62] = {0}} do
    holds(x:strided(step), "i64", items)
  end
  t.is({x:take(0):reverse(), x:take(0):strided(3)}, {{}, {}})
  gpu.copy({7, 8}, x:reverse())
  gpu.copy({5, 6}, x:strided(2))
  t.is(x, {5, 1, 6, 8, 7})
  t.fails("the step must be 1 or more, got 0", function() x:strided(0) end)
end)

t.case("a slice of a buffer is a buffer over the same memory", function()
  local x = numbers {0, 1, 2, 3}
  local middle = x:slice(1, 2)
  middle[1] = 9
  t.is({middle, middle.ptr, middle.bytes}, {{1, 9}, x.ptr + 8, 16})
  t.is({x:slice(2), x:slice(4), x:take(1)}, {{9, 3}, {}, {0}})
end)

t.case("a slice of an iterator is read and written", function()
  local x = numbers {0, 1, 2, 3}
  local part = x:reverse():slice(1):take(2)
  part[0] = 9
  t.is({part, x}, {{9, 1}, {0, 1, 9, 3}})
  t.is({part.ptr, part.bytes}, {})
  t.fails("position 2 is out of range for 2 items", function() return part[2] end)
end)

t.case("a slice must lie within its input", function()
  for _, x in ipairs {numbers(3), gpu.counting():take(3)} do
    t.fails("position 4 is out of range for 3 items", function() x:slice(4) end)
    t.fails("3 items from position 1 on are out of range", function() x:slice(1, 3) end)
    t.fails("out of range", function() x:slice(2, math.maxinteger - 1) end)
    t.fails("out of range", function() x:take(4) end)
    t.fails("the first position must be", function() x:slice(-1) end)
  end
end)

t.case("no position in an unbounded input wraps", function()
  local far, two = gpu.counting(0.5):slice(math.maxinteger - 2), gpu.counting(0.5):strided(2^62)
  t.is({far:take(2), two:take(2)}, {{2^63, 2^63}, {0.5, 2^62}})
  t.is(tostring(two), "f64[unbounded] {0.5, 4.6116860184274e+18, ...}")
  t.is(gpu.select_flagged({7, 8}, two), {7, 8})
  local zeros = two:transform("0")
  for _, x in ipairs {far, two, zeros, gpu.counting():permutation(zeros)} do
    for _, use in ipairs {
      function() return x[2] end,
      function() return x:take(3) end,
      function() return x:slice(1):slice(1) end,
      function() return x:zip {1, 2, 3} end,
      function() return x:copy(gpu.buffer("f64", 3)) end,
      function() return gpu.select_flagged({1, 2, 3}, x) end,
    } do
      t.fails("beyond 2^63", use)
    end
  end
  t.fails("out of range for 2 items", function() return two:permutation {2}[0] end)
  t.fails("out of range for 2 items", function()
    return gpu.transform({2}, function(i) return two[i] end)[0]
  end)
end)

t.case("one call takes at most 2^46 items", function()
  local many = gpu.permutation({1}, gpu.constant(0):take((1 << 46) + 1))
  t.fails("the limit is 2^46", function() many:reduce() end)
  t.fails("the limit is 2^46", function() many:copy(gpu.discard()) end)
  t.fails("the limit is 2^46", function() gpu.discard():take(2^62):fill(0) end)
  t.is(many[1 << 46], 1)
end)

t.case("transform_output stores what its function returns", function()
  local out = gpu.buffer("u8", 3)
  local sums = out:transform_output "x + y"
  gpu.copy({{1, 2}, {200, 100}}, sums:reverse())
  sums[0] = {4, 5}
  t.is({#sums, out}, {3, {9, 44, 3}})
end)

t.case("discard takes anything, but what feeds it still runs", function()
  t.is(#gpu.copy({1, 2}, gpu.discard():take(2)), 2)
  t.fails("division", function() gpu.copy(gpu.transform({0}, "1 // x"), gpu.discard()) end)
end)

t.case("what is for output only cannot be read", function()
  for _, out in ipairs {gpu.discard(), numbers(1):transform_output "x", gpu.discard():take(1)} do
    t.is(out.type, nil)
    t.fails("must be readable", function() return out[0] end)
    t.fails("must be readable", function() out:transform "x" end)
    t.fails("must be readable", function() numbers(1):permutation(out) end)
  end
end)

t.case("what is computed cannot be written", function()
  local x = numbers(1)
  for _, input in ipairs {
    gpu.counting(), gpu.constant(1), gpu.shuffle(1), x:transform "x", x:zip(gpu.counting()),
    gpu.counting():permutation(x), gpu.reverse {1}, gpu.take({1}, 1),
  } do
    t.fails("must be writable", function() input[0] = 1 end)
    t.fails("must be writable", function() input:transform_output "x" end)
  end
end)

t.case("nested iterators agree with plain Lua across many tiles", function()
  local length, want = 10007, {}
  local x = gpu.buffer("i32", gpu.counting(0, 7):take(3 * length + 1))
  local order = gpu.shuffle(length, 1)
  for i, index in ipairs(order:totable()) do want[i] = 7 * (1 + 3 * (length - 1 - index)) - i end
  local nested = x:slice(1):strided(3):reverse():permutation(order):zip(gpu.counting(1))
  t.is(nested:transform "x - y", want)
end)

t.case("nesting has a limit, which slices never reach", function()
  local sliced, nested = gpu.counting(), numbers(1)
  for _ = 1, 1000 do sliced = sliced:slice(1) end
  t.is(sliced[0], 1000)
  for _ = 1, 119 do nested = nested:reverse() end
  t.fails("at most 120 others; collect() a part", function() nested:reverse() end)
  local wide = gpu.buffer("(" .. ("i8"):rep(17, ",") .. ")", 1)
  t.fails("at most 32 fields", function() wide:zip(wide):collect() end)
end)

t.case("an iterator prints its ends, however long it is", function()
  t.is(tostring(gpu.counting()), "i64[unbounded] {0, 1, 2, ...}")
  t.is(tostring(gpu.counting():take(1e12)),
    "i64[1000000000000] {0, 1, 2, ..., 999999999997, 999999999998, 999999999999}")
  t.is(tostring(gpu.discard():take(3)), "output[3]")
end)
