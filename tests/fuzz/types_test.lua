-- The type parser against a second one, written here with patterns, on mutated names.
local gpu = require "gpush"
local t = require "check"
local fuzzing = require "fuzzing"

local SCALARS = {
  i8 = "int8 int8_t signedchar", i16 = "int16 int16_t short", i32 = "int32 int32_t int",
  i64 = "int64 int64_t longlong", u8 = "uint8 uint8_t byte unsignedchar",
  u16 = "uint16 uint16_t unsignedshort", u32 = "uint32 uint32_t unsigned unsignedint",
  u64 = "uint64 uint64_t size_t unsignedlonglong", f32 = "float32 float", f64 = "float64 double",
  bool = "boolean", f16 = "float16 half", bf16 = "bfloat16",
}

local NAMES, MEANINGS = {}, {}
for scalar, aliases in pairs(SCALARS) do
  for name in (scalar .. " " .. aliases):gmatch("%S+") do
    NAMES[#NAMES + 1], MEANINGS[name] = name, scalar
  end
end
table.sort(NAMES)

local WORDS = {"(", ")", ",", " ", "\t", "\r\n", ",I8", ", Double", "unsigned ", "_t", "()", "%s"}

-- The name that gpush should give the type; nil if the text names no type.
local function meaning_of(text)
  text = text:gsub("[ \t\r\n]", ""):lower()
  local inside, fields = text:match("^%((.*)%)$"), {}
  if not inside then return MEANINGS[text] end
  for field in (inside .. ","):gmatch("([^,]*),") do
    if not MEANINGS[field] then return nil end
    fields[#fields + 1] = MEANINGS[field]
  end
  return #fields <= 32 and ("(%s)"):format(table.concat(fields, ",")) or nil
end

local function sound_text(random)
  local fields = {}
  for i = 1, random:pick {1, 1, 2, 3, 31, 32, 33} do fields[i] = random:pick(NAMES) end
  if #fields == 1 and random(2) == 1 then return fields[1] end
  return "(" .. table.concat(fields, random:pick {",", ", "}) .. ")"
end

local function is_accepted(text)
  local ok, got = pcall(function() return gpu.buffer(text, 0).type end)
  local want = meaning_of(text)
  local is_right = ok and got == want or
    not ok and not want and got:find("buffer: ", 1, true) and not fuzzing.unclear(got)
  if not is_right then error(("%q gave %s, want %s"):format(text, got, want or "an error")) end
  return ok
end

t.case("a mutated type is what it says, or a clear error", function()
  for _, random in fuzzing.seeds(3) do
    local accepted = 0
    for _ = 1, 2000 do
      if is_accepted(fuzzing.mutate(random, sound_text(random), WORDS)) then
        accepted = accepted + 1
      end
    end
    assert(accepted > 20 and accepted < 1980, "the mutations are one-sided")
  end
end)
