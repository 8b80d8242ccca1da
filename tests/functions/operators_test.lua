-- Every operator on two items. departures_test.lua covers f32 and u64.
local check = require "check"
local oracle = require "oracle"

local function case_for(left, right)
  check.case(("%s with %s"):format(left, right), function()
    local expressions = oracle.operations("x", left == "f64", "y", right == "f64")
    table.insert(expressions, "-x")
    table.insert(expressions, "not x")
    table.insert(expressions, "x and y")
    table.insert(expressions, "x or y")
    table.insert(expressions, "math.abs(x)")
    if left ~= "f64" then table.insert(expressions, "~x") end
    oracle.expressions(oracle.pairs(left, right), expressions)
  end)
end

local types = check.by_depth({"i32", "u32", "i64", "f64"}, {"i8", "u8", "i32", "u32", "i64", "f64"})
for _, left in ipairs(types) do
  for _, right in ipairs(types) do case_for(left, right) end
end

-- Products of 16-bit items are the smallest that can exceed the range of i32 or u32.
for _, left in ipairs {"i16", "u16"} do
  for _, right in ipairs {"i16", "u16", "i32"} do case_for(left, right) end
end

check.case("whole floats are operands of bitwise operators", function()
  local whole = oracle.filter(oracle.floats, math.tointeger)
  oracle.expressions(oracle.pairs("f64", "i32", whole), {
    "x & y", "y | x", "x ~ x", "~x", "x << y", "y << x", "x >> y", "y >> x", "y & 255.0",
    "math.ult(x, y)", "math.ult(y, x)",
  })
end)

check.case("booleans", function()
  oracle.expressions(oracle.pairs("bool", "bool", {false, true}, {false, true}), {
    "x", "not x", "x and y", "x or y", "x == y", "x ~= y", "x == true", "x ~= false", "x == nil",
    "x == 1", "x == 0", "x and 1 or 0", "(x or nil) == (y or nil)", "(x and 1) == (y and 1.0)",
    "(x and 0) == y", "not (x and nil)", "(x or nil) == (y and nil)",
  })
end)
