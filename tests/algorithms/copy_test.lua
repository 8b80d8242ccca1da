-- The rules of copy, fill, sequence and equal.
local gpu = require "gpush"
local t = require "check"

local NAN, INF = 0 / 0, math.huge

local function numbers(n) return gpu.sequence(gpu.buffer("i32", n)) end

for _, impl in ipairs(t.impls()) do
  t.case(impl .. ": copy returns out, and leaves the rest of it alone", function()
    local out = gpu.buffer("i32", {9, 9, 9, 9})
    assert(rawequal(gpu.copy(numbers(3), out, {impl = impl}), out))
    t.is(out, {0, 1, 2, 9})
    t.is(gpu.copy(numbers(0), out, {impl = impl}), {0, 1, 2, 9})
  end)

  t.case(impl .. ": copy works item for item in place", function()
    local x = numbers(20000)
    gpu.copy(x:transform("x * 2"), x, {impl = impl})
    t.is(gpu.equal(x, gpu.counting(0, 2):take(#x)), true)
  end)

  t.case(impl .. ": a short output is refused before anything is written", function()
    local out = gpu.buffer("i32", {9, 9})
    t.fails("too short", function() gpu.copy(numbers(3), out, {impl = impl}) end)
    t.is(out, {9, 9})
  end)
end

t.case("an unbounded input fills the output", function()
  t.is(gpu.copy(gpu.counting(5), gpu.buffer("i32", 3)), {5, 6, 7})
  t.fails(":take(n)", function() gpu.copy(gpu.counting(), gpu.discard()) end)
  t.fails(":take(n)", function() gpu.fill(gpu.discard(), 1) end)
end)

t.case("a Lua list is an input", function()
  t.is(gpu.copy({1, 2}, gpu.buffer("f64", 2)), {1.0, 2.0})
  t.is(gpu.copy({1, 2.5}, gpu.buffer("f64", 2)), {1.0, 2.5})
end)

t.case("a store wraps integers, saturates floats, and takes nonzero for true", function()
  t.is(gpu.copy({300, -1, 256}, gpu.buffer("u8", 3)), {44, 255, 0})
  t.is(gpu.copy({1.9, -1.9, 1e9, -INF, NAN}, gpu.buffer("i8", 5)), {1, -1, 127, -128, 0})
  t.is(gpu.copy({-5.0, 1e30}, gpu.buffer("u64", 2)), {0, -1})
  t.is(gpu.copy({0, 256, -1}, gpu.buffer("bool", 3)), {false, true, true})
end)

t.case("sequence computes as counting does, and then stores", function()
  t.is(gpu.sequence(gpu.buffer("u8", 3), 254), {254, 255, 0})
  t.is(gpu.sequence(gpu.buffer("i32", 4), 0, 0.5), {0, 0, 1, 1})
  t.is(gpu.sequence(gpu.buffer("f64", 3), 1, -0.25), {1.0, 0.75, 0.5})
  t.is(gpu.sequence(gpu.buffer("i64", 2), (1 << 60) + 1, 2), {(1 << 60) + 1, (1 << 60) + 3})
end)

t.case("fill takes a value that fits", function()
  t.is(gpu.fill(gpu.buffer("(i8,f64)", 2), {1, 0.5}), {{1, 0.5}, {1, 0.5}})
  t.fails("300", function() gpu.fill(gpu.buffer("u8", 1), 300) end)
  t.fails("1.5", function() gpu.fill(gpu.buffer("i32", 1), 1.5) end)
end)

t.case("copy refuses every overlap that is not item for item", function()
  local x = numbers(8)
  t.fails("overlap", function() gpu.copy(x:take(7), x:slice(1)) end)
  t.fails("overlap", function() gpu.copy(x:slice(1), x) end)
  t.fails("overlap", function() gpu.copy(x:reverse(), x) end)
  t.fails("overlap", function() gpu.copy(x:strided(2), x) end)
  t.fails("overlap", function() gpu.copy(x:view("i16"):take(8), x) end)
  t.fails("overlap", function() gpu.copy(x:permutation(gpu.shuffle(8, 1)), x) end)
  t.fails("overlap", function() gpu.copy(x:transform(function(i) return x[i] end), x) end)
  t.fails("overlap", function() gpu.copy(gpu.zip(numbers(8), numbers(8)), gpu.zip(x, x)) end)
  t.fails("overlap", function()
    gpu.copy(numbers(8), x:transform_output(function(v) return v + x[0] end))
  end)
  t.is(x, {0, 1, 2, 3, 4, 5, 6, 7})
end)

t.case("an output cannot overwrite its own indices", function()
  local indices, x = gpu.buffer("i32", {2, 1, 0}), numbers(3)
  local both = gpu.zip(indices, x:permutation(indices))
  t.fails("its own indices", function() gpu.copy(gpu.zip({0, 1, 2}, {7, 8, 9}), both) end)
  t.fails("its own indices", function() both:select("x < 2", {inplace = true}) end)
  t.is({indices, x}, {{2, 1, 0}, {0, 1, 2}})
  t.is(gpu.copy(gpu.permutation({7, 8, 9}, indices), indices), {9, 8, 7})
end)

t.case("parts of one buffer that share no item do not overlap", function()
  local x = numbers(6)
  gpu.copy(x:take(3), x:slice(3))
  t.is(x, {0, 1, 2, 0, 1, 2})
  gpu.copy(x:strided(2), x:slice(1):strided(2))
  t.is(x, {0, 0, 2, 2, 1, 1})
end)

t.case("columns can be swapped item for item", function()
  local a, b = numbers(3), gpu.buffer("i32", {7, 8, 9})
  gpu.copy(gpu.zip(b, a), gpu.zip(a, b))
  t.is({a, b}, {{7, 8, 9}, {0, 1, 2}})
end)

t.case("a bad index writes nothing outside its buffer", function()
  local whole = gpu.buffer("i32", 6)
  local out = whole:slice(1, 3):permutation {0, 3, -1}
  t.fails("out of range", function() gpu.fill(out, 7) end)
  t.is({whole[0], whole[4], whole[5]}, {0, 0, 0})
end)

t.each_impl("equal gives the first position that differs or is missing", function(impl)
  local function equal(a, b) return {gpu.equal(a, b, {impl = impl})} end
  t.is(equal({1, 2, 3}, {1, 2, 3}), {true})
  t.is(equal({1, 2, 3}, {1, 0, 0}), {false, 1})
  t.is(equal({1, 2}, {1, 2, 3}), {false, 2})
  t.is(equal({1, 2, 3}, {0, 2}), {false, 0})
  t.is(equal(numbers(0), numbers(0)), {true})
  t.is(equal(numbers(0), numbers(1)), {false, 0})
end)

t.case("equal compares values, and NaN equals NaN", function()
  t.is(gpu.equal(numbers(2), {0.0, 1.0}), true)
  t.is(gpu.equal({NAN, 0.0, INF}, {NAN, -0.0, INF}), true)
  t.is(gpu.equal({NAN}, {1.0}), false)
  t.is(gpu.equal({(1 << 53) + 1}, {2.0 ^ 53}), false)
end)

t.case("equal allows floats a tolerance", function()
  t.is(gpu.equal({1.0}, {1.001}, {tolerance = 0.01}), true)
  t.is(gpu.equal({1.0}, {1.1}, {tolerance = 0.01}), false)
  t.is(gpu.equal({1.0}, {INF}, {tolerance = 0.01}), false)
end)

for _, impl in ipairs(t.impls()) do
  t.case(impl .. ": a sequence does not overflow on the way to its output", function()
    local function last(out, start, step)
      return out:sequence(start, step, {impl = impl})[#out - 1]
    end
    local floats, integers = gpu.buffer("f64", 11), gpu.buffer("i64", 11)
    t.is({last(floats, 0, 1e18), last(floats, 0, -math.tointeger(1e18))}, {1e19, -1e19})
    t.is(last(floats:reverse(), math.maxinteger, 1), 2^63)
    t.is(last(gpu.buffer("u64", 3), 2^63, 1), (1 << 63) + 2)
    t.is(last(integers, 0, 1 << 62), 10 << 62) -- Lua's integers wrap.
    t.fails("item 10 is beyond the range of i64", function() last(integers, 0, 1e18) end)
    t.is(integers[1], 1 << 62)
    t.is(last(integers:take(10), 0, 1e18), 9 * math.tointeger(1e18))
  end)

  t.case(impl .. ": equal allows floats either tolerance", function()
    local function near(a, b, absolute, relative)
      local options = {absolute_tolerance = absolute, tolerance = relative, impl = impl}
      return (gpu.equal({a}, {b}, options))
    end
    t.is({near(0.0, 1e-12, 1e-9), near(0.0, 1e-6, 1e-9), near(-0.25, 0.25, 0.5)},
      {true, false, true})
    t.is({near(0.0, 1e-12, 1e-9, 1e-3), near(1e6, 1e6 + 1, 1e-9, 1e-3)}, {true, true})
    t.is(near(1.0, 1.15, 0.1, 0.1), false) -- The two are not added.
    t.is({near(1.0, INF, INF), near(1.0, NAN, INF), near(INF, -INF, INF)}, {false, false, false})
    t.is({near(INF, INF, 1), near(NAN, NAN, 1), near(0.0, 0.0, 0, INF)}, {true, true, true})
    t.is({near({1, 0.0}, {1, 0.5}, 2), near({1, 0.0}, {2, 0.0}, 2)}, {true, false})
  end)

  t.case(impl .. ": equal compares mixed types by their exact values", function()
    local function same(a, b, absolute)
      return (gpu.equal(a, b, {absolute_tolerance = absolute, impl = impl}))
    end
    local function pair(type, first, second) return gpu.buffer(type, {{first, second}}) end
    local top, minus_one = gpu.buffer("u64", {-1}), gpu.buffer("i64", {-1})
    t.is({same(top, minus_one), same(top, {-1}), same({-1}, top)}, {false, true, true})
    t.is(same(pair("(i8,u64)", -1, 7), pair("(u64,i64)", -1, 7)), false)
    t.is(same(pair("(i8,u64)", 1, math.maxinteger), pair("(u64,i64)", 1, math.maxinteger)), true)
    t.is({same(top, {-1.0}), same(top, {2.0 ^ 64}), same(top, {2.0 ^ 64}, 1)}, {false, false, true})
    local odd = {-(1 << 53) - 1}
    t.is({same(odd, {-2.0 ^ 53}, 0.5), same(odd, {-2.0 ^ 53}, 1)}, {false, true})
    t.is({same({math.mininteger}, {-2.0 ^ 63}), same({math.maxinteger}, {2.0 ^ 63})}, {true, false})
    t.is({same({-5}, {-5 + 2.0 ^ -50}), same({0}, {1e-300}), same({0}, {NAN})},
      {false, false, false})
  end)
end

t.case("misuse is named", function()
  local x = numbers(2)
  t.fails("copy", function() gpu.copy(x, gpu.counting()) end)
  t.fails("copy", function() gpu.copy(gpu.discard(), x) end)
  t.fails("(i32,i32)", function() gpu.copy(x, gpu.buffer("(i32,i32)", 2)) end)
  t.fails("sequence", function() gpu.sequence(x, "one") end)
  t.fails("'impl'", function() gpu.fill(x, 1, {imp = "cub"}) end)
  t.fails(":take(n)", function() gpu.equal(x, gpu.counting()) end)
  t.fails("tolerance", function() gpu.equal(x, x, {tolerance = -1}) end)
  t.fails("absolute_tolerance", function() gpu.equal(x, x, {absolute_tolerance = NAN}) end)
end)
