-- Every operator on an item and a constant, for which Lua has instructions of their own and the
-- translator has shortcuts.
local check = require "check"
local oracle = require "oracle"

local INTEGERS = {0, 1, -1, 2, 7, -8, 32, 63, -64, 128, (1 << 31) - 1, 1 << 31, -(1 << 31),
  (1 << 32) - 1, (1 << 53) + 1, 1 << 62, math.maxinteger, math.mininteger}
local FLOATS = {0.0, -0.0, 2.0, -2.5, 127.0, 2^31, 2^53, 2^63, -2^63, 2^-1074, math.huge, 0 / 0}

-- One function serves all the constants: y picks which.
local function source_for(constants, operations)
  local lines = {"return function(x, y)"}
  for i, constant in ipairs(constants) do
    local results = table.concat(operations(oracle.literal(constant)), ", ")
    local condition = i < #constants and "y == " .. i or "true"
    lines[#lines + 1] = ("if %s then return %s end"):format(condition, results)
  end
  return table.concat(lines, "\n") .. " end"
end

local function agree(type, constants, operations)
  local choices = {}
  for i = 1, #constants do choices[i] = i end
  oracle.agree(oracle.pairs(type, "u8", nil, choices),
    oracle.load(source_for(constants, operations)), {names = operations("constants[y]")})
end

check.case("division by a power of two that is wider than the item", function()
  local expressions = {}
  for _, bits in ipairs {7, 30, 31, 32, 33, 62} do
    for _, form in ipairs {"x // %d", "y // %d", "x %% %d", "y %% %d"} do
      expressions[#expressions + 1] = form:format(1 << bits)
    end
  end
  oracle.expressions(oracle.pairs("i32", "u32"), expressions)
end)

local TYPES = check.by_depth({"i8", "u32", "i64", "f64"},
  {"i8", "u8", "i16", "u16", "i32", "u32", "i64", "f64"})

for _, type in ipairs(TYPES) do
  for _, constants in ipairs {INTEGERS, FLOATS} do
    local item_is_float, is_float = type == "f64", constants == FLOATS
    local kind = is_float and "a float" or "an integer"

    check.case(("%s, then %s"):format(type, kind), function()
      agree(type, constants, function(k)
        return oracle.operations("x", item_is_float, k, is_float)
      end)
    end)

    check.case(("%s, then %s"):format(kind, type), function()
      agree(type, constants, function(k)
        return oracle.operations(k, is_float, "x", item_is_float)
      end)
    end)
  end
end
