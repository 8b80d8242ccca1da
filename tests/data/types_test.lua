-- Names and layouts of types, what fits in them, and casts.
local gpu = require "gpush"
local t = require "check"

local ranges = {
  i8 = {-128, 127}, i16 = {-32768, 32767}, i32 = {-(1 << 31), (1 << 31) - 1},
  u8 = {0, 255}, u16 = {0, 65535}, u32 = {0, (1 << 32) - 1},
}

local function canonical(type) return gpu.buffer(type, 0).type end
local function stored(type, value) return gpu.buffer(type, {value})[0] end

t.case("each scalar has its size and its aliases", function()
  for name, facts in pairs {
    i8 = {1, "int8", "int8_t", "signed char"},
    i16 = {2, "int16", "int16_t", "short"},
    i32 = {4, "int32", "int32_t", "int"},
    i64 = {8, "int64", "int64_t", "long long"},
    u8 = {1, "uint8", "uint8_t", "byte", "unsigned char"},
    u16 = {2, "uint16", "uint16_t", "unsigned short"},
    u32 = {4, "uint32", "uint32_t", "unsigned", "unsigned int"},
    u64 = {8, "uint64", "uint64_t", "size_t", "unsigned long long"},
    f16 = {2, "float16", "half"},
    bf16 = {2, "bfloat16"},
    f32 = {4, "float32", "float"},
    f64 = {8, "float64", "double"},
    bool = {1, "boolean"},
  } do
    t.is(gpu.sizeof(name), facts[1])
    for i = 2, #facts do t.is(canonical(facts[i]), name) end
  end
end)

t.case("letter case and spaces are free", function()
  t.is(canonical " I32\t", "i32")
  t.is(canonical " ( Float , UINT8 ) ", "(f32,u8)")
end)

t.case("tuples are laid out as C structs", function()
  for type, size in pairs {
    ["(i8)"] = 1, ["(u8,bool,i8)"] = 3, ["(i8,i64)"] = 16, ["(i64,i8)"] = 16,
    ["(i8,i16,i8)"] = 6, ["(i64,i32,i16,i8,i8)"] = 16, ["(" .. ("f64"):rep(32, ",") .. ")"] = 256,
  } do
    t.is(gpu.sizeof(type), size)
  end
  local bytes = gpu.buffer("(u8,u32,u16)", {{1, 0x05040302, 0x0706}}):view "u8"
  t.is(bytes, {1, 0, 0, 0, 2, 3, 4, 5, 6, 7, 0, 0})
end)

t.case("a bad type is refused with its cause", function()
  for type, cause in pairs {
    i33 = "sizeof: unknown type 'i33'; did you mean 'i32'?",
    ["(i32,flaot)"] = "did you mean 'float'?",
    [""] = "unknown type ''",
    ["i32,f32"] = 'needs brackets: "(i32,f32)"',
    ["()"] = "an empty field",
    ["(i32,)"] = "an empty field",
    ["(i32,(i8,i8))"] = "nests tuples",
    ["(i32"] = "closing bracket",
    ["(i32)x"] = "closing bracket",
    ["i32\0"] = "no zero byte",
    ["(" .. ("i8"):rep(33, ",") .. ")"] = "at most 32 fields",
    [("i"):rep(1000)] = "unknown type",
    [32] = 'the type must be a type such as "i32", got 32',
  } do
    t.fails(cause, function() gpu.sizeof(type) end)
  end
end)

t.case("a narrow integer type holds its range and no more", function()
  for type, range in pairs(ranges) do
    t.is(gpu.buffer(type, range), range)
    for _, value in ipairs {range[1] - 1, range[2] + 1, 1.5, math.huge} do
      local expected = ("from %d to %d (%s), got %s"):format(range[1], range[2], type, value)
      t.fails(expected, function() stored(type, value) end)
    end
  end
end)

t.case("64-bit integers keep every bit", function()
  local ends = {math.mininteger, -1, math.maxinteger}
  t.is(gpu.buffer("i64", ends), ends)
  t.is(gpu.buffer("u64", ends), ends)
  t.is(gpu.buffer("i64", {-2.0^63, 2^53}), {math.mininteger, 1 << 53})
  t.is(stored("u64", 2^63), math.mininteger)
  t.fails("fits i64", function() stored("i64", 2^63) end)
  t.fails("fits u64", function() stored("u64", 2^64) end)
  t.fails("fits u64", function() stored("u64", -1.0) end)
  t.fails("fits i64", function() stored("i64", 0 / 0) end)
end)

t.case("floats round, and only once", function()
  t.is(gpu.buffer("f32", {0.1, 1e39, -1e-60, 0 / 0}), {13421773 / 2^27, math.huge, -0.0, 0 / 0})
  t.is(stored("f32", (1 << 60) + (1 << 36) + 1), 2^60 + 2^37)
  t.is(stored("f64", (1 << 53) + 1), 2^53)
end)

t.case("a bool is a boolean, 0 or 1, and a number is no string or boolean", function()
  t.is(gpu.buffer("bool", {true, false, 1, 0}), {true, false, true, false})
  t.fails("must be true or false, got 2", function() stored("bool", 2) end)
  t.fails("(i32), got true", function() stored("i32", true) end)
  t.fails("(i32), got the string '1'", function() stored("i32", "1") end)
  t.fails("a number (f32), got the string '1'", function() stored("f32", "1") end)
end)

t.case("a tuple item is a list of all its fields", function()
  t.is(stored("(i8,f32,bool)", {-3, 0.5, true}), {-3, 0.5, true})
  t.is(stored("(u8)", {7}), {7})
  for _, value in ipairs {1, {1}, {1, 2, 3}} do
    t.fails("a list of 2 fields, (i8,i8)", function() stored("(i8,i8)", value) end)
  end
end)

t.case("an error says which item and field does not fit", function()
  t.fails("buffer: the list's item [3] must be", function() gpu.buffer("u8", {1, 2, 300}) end)
  t.fails("field 2 of the list's item [1] must be a whole number from 0 to 255 (u8), got -1",
    function() stored("(i8,u8)", {-1, -1}) end)
  t.fails("field 1 of the value must be", function() gpu.buffer("(i8,u8)", 1)[0] = {200, 200} end)
end)

t.case("casts wrap integers, and truncate and saturate floats", function()
  t.is({gpu.u8(300), gpu.i8(200), gpu.u32(-1), gpu.i16(true)}, {44, -56, (1 << 32) - 1, 1})
  t.is({gpu.u8(300.0), gpu.u8(-0.9), gpu.i8(-1.9), gpu.i32(0 / 0)}, {255, 0, -1, 0})
  t.is({gpu.i64(2^63), gpu.i64(-math.huge)}, {math.maxinteger, math.mininteger})
  t.is({gpu.u64(2^63), gpu.u64(2^64), gpu.u64(-5.0)}, {math.mininteger, -1, 0})
  t.is({gpu.bool(256), gpu.bool(0.5), gpu.bool(-0.0), gpu.bool(0 / 0)}, {true, true, false, true})
  t.is({gpu.f32((1 << 24) + 1), gpu.f64(3)}, {2^24, 3.0})
  t.fails("u8: the value must be a number, got the string '3'", function() gpu.u8 "3" end)
end)

local awkward = {
  i64 = {0, 1, -1, 128, 256, -32769, 1 << 32, (1 << 60) + (1 << 36) + 1, math.mininteger},
  f64 = {-0.0, 0.9, -1.9, 255.5, -129.0, 2^31, 2^32, 2^63, -2^63, 2^64, 1e300, -1 / 0, 0 / 0},
}

for from, values in pairs(awkward) do
  t.case("a store of " .. from .. " on the device converts as a cast does", function()
    local x = gpu.buffer(from, values)
    for type in ("i8 i16 i32 i64 u8 u16 u32 u64 f16 bf16 f32 f64 bool"):gmatch "%S+" do
      local want = {}
      for i, value in ipairs(values) do want[i] = gpu[type](value) end
      t.is({[type] = gpu.buffer(type, x)}, {[type] = want})
    end
  end)
end
