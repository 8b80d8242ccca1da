-- Every operator on an item and a captured number. A narrow item is compared with one in 32 bits.
local gpu = require "gpush"
local check = require "check"
local oracle = require "oracle"

local function case_for(type, kind, values)
  check.case(("%s and a captured %s"):format(type, kind), function()
    local input = gpu.buffer(type, oracle.edges(type))
    local item_is_float, is_float = type == "f64", kind == "float"
    local expressions = oracle.operations("x", item_is_float, "k", is_float)
    local swapped = oracle.operations("k", is_float, "x", item_is_float)
    table.move(swapped, 1, #swapped, #expressions + 1, expressions)
    for _, k in ipairs(values) do oracle.expressions(input, expressions, {globals = {k = k}}) end
  end)
end

local TYPES = check.by_depth({"u8", "i32", "i64", "f64"},
  {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "f64"})

for _, type in ipairs(TYPES) do
  case_for(type, "integer", oracle.integers)
  case_for(type, "float", oracle.floats)
end

check.case("both sides of a comparison are computed", function()
  local input = oracle.pairs("i32", "u32")
  local expressions = {
    "x // 2 < k + 1", "k - 1 <= y >> 1", "x & y == -k", "k * k > y", "y ~= k << 1", "x >= ~k",
    "k & 255 < k", "k & 0xffffffff == k", "x % 7 == k % 7", "gpu.i32(k) <= k", "x < #list + k",
    "math.min(y, 9) > list[0] - k", "x <= (y > 5 and k or -k)",
  }
  local list = gpu.buffer("i64", {1 << 32})
  for _, k in ipairs(oracle.integers) do
    oracle.expressions(input, expressions, {globals = {k = k, list = list}})
  end
end)
