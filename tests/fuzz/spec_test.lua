-- Axis specs (-a), generated and damaged, on axes of every kind. This test changes settings for
-- the rest of the process, so it has a file to itself.
local fuzzing = require "fuzzing"
local t = require "check"

local AXES = {
  {X = {1, 2}}, {X = {1 << 10, 1 << 20}}, {X = {0.5, 0 / 0, math.huge}}, {X = {"i8", "Fast"}},
  {X = {true}}, {X = {print, {}, "\255"}}, {X = {1, 0 / 0, "a", false}, Y = {1, 2, 3, 4}},
}

local WORDS = {
  "[", "]", "(", ")", "{", "=", ",", ":", "^", " ", "'", "%s", "%", "[pow2]", "0", "-1", "0.5",
  "62", "63", "1e308", "1e-320", "1e999", "0x1p4", "2^63", "9223372036854775807",
  "-9223372036854775808", "nan", "inf", "TRUE", "I8", "(i8,f32)", "table 2", "X", "Y",
}

local function sweep(entry, spec)
  gpu.configure {axis = spec}
  return gpu.bench {quiet = true, axes = {entry}, setup = function() return nil, "not run" end}
end

local function spelled(random, exponent)
  return random:pick {
    tostring(1 << exponent), "2^" .. exponent, ("%.12E"):format(1 << exponent),
    ("0x%X"):format(1 << exponent), ("+%d.0"):format(1 << exponent), ("'2 ^ %d'"):format(exponent),
  }
end

-- Gives a spec, and the values that it stands for.
local function sound_spec(random)
  local words, values = {}, {}
  local function space() return (" "):rep(random(0, 2)) end
  for i = 1, random(3) do
    local exponent, count = random(0, 30), random(3)
    words[i] = space() .. spelled(random, exponent) .. space()
    if count > 1 then
      words[i] = ("2^%d:%s%d:3"):format(exponent, space(), (1 << exponent) + 3 * count - 1)
    end
    for j = 0, count - 1 do values[#values + 1] = (1 << exponent) + 3 * j end
  end
  local name = random:pick {"X", "x"}
  return ("%s%s=%s[%s]"):format(name, space(), space(), table.concat(words, ",")), values
end

t.case("sound specs", function()
  for seed, random in fuzzing.seeds(300) do
    local spec, values = sound_spec(random)
    t.is({seed, spec, sweep(AXES[random(2)], spec).axes[1].values}, {seed, spec, values})
  end
end)

local function odd_spec(random)
  local words = {}
  for i = 1, random(3) do words[i] = random:pick(WORDS) end
  return random:pick {"X=[", "X[pow2]=["} .. table.concat(words, random:pick {",", ":"}) .. "]"
end

-- A benchmark that is only listed takes the spec's values, however many, and runs no state. What
-- the listing and the notes say is of no interest here.
local function listed(entry, spec)
  local stdout, stderr = io.stdout, io.stderr
  local nowhere <close> = assert(io.open("/dev/null", "w"))
  -- luacheck: push ignore 122
  io.stdout, io.stderr = nowhere, nowhere
  gpu.configure {list = true}
  local ok, result = pcall(sweep, entry, spec)
  gpu.configure {list = false}
  io.stdout, io.stderr = stdout, stderr
  -- luacheck: pop
  return ok, result
end

t.case("damaged specs", function()
  for seed, random in fuzzing.seeds(400) do
    local spec = random(2) == 1 and odd_spec(random)
      or "X" .. fuzzing.mutate(random, sound_spec(random):sub(2), WORDS)
    local ok, result = listed(random:pick(AXES), spec)
    if ok then
      assert(#result.axes[1].values > 0, seed)
    else
      local message = tostring(result)
      local start = message:match("^[^ ]+:%d+: configure: (axis ')") or message:match("^axis '")
      t.is({seed, start or message, fuzzing.unclear(message)}, {seed, "axis '"})
    end
  end
end)
