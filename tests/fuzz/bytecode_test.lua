-- The bytecode reader and the translator, on mutants of random functions. Each is translated or
-- clearly refused. Lua itself never runs them, since damaged bytecode would crash it.
local gpu = require "gpush"
local t = require "check"
local fuzzing = require "fuzzing"
local oracle = require "oracle"
local random_source = require "random_source"

local MUTANTS, OPCODES = 150, 83

-- Finds the bytes of a dump that may be mutated: its instructions, and other bytes that no size
-- depends on. Lua's own loader crashes on a wrong size.
local function map_of(dump)
  local map, at = {instructions = {}, bytes = {}}, 33
  local function number()
    local value = 0
    repeat
      local byte = dump:byte(at)
      at, value = at + 1, value << 7 | byte & 0x7f
    until byte >= 0x80
    return value
  end
  local function take(count, size, list)
    for _ = 1, count do
      table.insert(list or {}, at)
      at = at + size
    end
  end
  local function text() take(1, math.max(number() - 1, 0)) end
  local function constant()
    local kind = dump:byte(at) & 15
    at = at + 1
    if kind == 3 then take(8, 1, map.bytes) end
    if kind == 4 then text() end
  end
  local function prototype()
    text(); number(); number()
    take(3, 1, map.bytes)
    take(number(), 4, map.instructions)
    for _ = 1, number() do constant() end
    take(3 * number(), 1, map.bytes)
    for _ = 1, number() do prototype() end
    take(number(), 1, map.bytes)
    for _ = 1, 2 * number() do number() end
    for _ = 1, number() do text(); number(); number() end
    for _ = 1, number() do text() end
  end
  prototype()
  t.is(at, #dump + 1)
  return map
end

local function replaced(dump, at, bytes)
  return dump:sub(1, at - 1) .. bytes .. dump:sub(at + #bytes)
end

local function mutate_once(random, dump, map)
  if random(8) == 1 then
    return replaced(dump, random:pick(map.bytes), string.char(random:pick {0, 1, 2, 128, 255}))
  end
  local at = random:pick(map.instructions)
  local word = string.unpack("I4", dump, at)
  return replaced(dump, at, string.pack("I4", random:pick {
    word ~ 1 << random(0, 31),
    word ~ 1 << random:pick {7, 8, 15, 16, 17, 24, 25},
    word & ~0x7f | random(0, OPCODES - 1),
    word & 0x7f | random:bits() & 0xffffff80,
    (string.unpack("I4", dump, random:pick(map.instructions))),
  }))
end

local function with_upvalues_of(original, mutant)
  for i = 1, debug.getinfo(original, "u").nups do debug.upvaluejoin(mutant, i, original, i) end
  return mutant
end

local function load_source(source)
  return oracle.load(source, {
    k = 3, q = 0.5, flag = true, list = gpu.buffer("i32", 4), rows = gpu.buffer("(u16,f64)", 4),
  })
end

local function new_input()
  return gpu.zip(table.unpack(oracle.map(random_source.TYPES, function(type)
    return gpu.buffer(type, 2)
  end)))
end

local function type_of(input, f) return input:transform(f).type end

-- `.type` translates, and compiles nothing.
local function is_translated(input, f, label)
  local ok, message = pcall(type_of, input, f)
  local complaint = not ok and fuzzing.unclear(message)
  if complaint then error(("%s: %s: %s"):format(label, complaint, message)) end
  return ok
end

-- The C++ must compile, and the worst that it may do is to report a fault.
local function check_runs(input, f, label)
  local ok, message = pcall(function() return input:transform(f):totable() end)
  local is_fault = not ok and message:find("^[^\n]*: totable: [^\n]*$")
  if not ok and not is_fault then error(label .. ": " .. message) end
end

t.case("a function with damaged bytecode is translated or refused", function()
  local input, translated, refused = new_input(), 0, 0
  for seed, random in fuzzing.seeds(4) do
    math.randomseed(seed)
    local original, latest = load_source(random_source.program()), nil
    local dump = string.dump(original, seed % 4 == 0)
    local map = map_of(dump)
    for i = 1, MUTANTS do
      local mutant = dump
      for _ = 1, random:pick {1, 1, 2, 5} do mutant = mutate_once(random, mutant, map) end
      local f = with_upvalues_of(original, assert(load(mutant, "mutant", "b")))
      if is_translated(input, f, ("seed %d, mutant %d"):format(seed, i)) then
        translated, latest = translated + 1, f
      else
        refused = refused + 1
      end
    end
    if latest then check_runs(input, latest, "seed " .. seed) end
  end
  assert(translated > 0 and refused > 0, "the mutations are one-sided")
end)

local WORDS = {
  " nil ", " true ", " ... ", " 'text' ", " {} ", " not ", " # ", " - ", " ~ ", " .. ", " == ",
  " and ", " or ", " list ", " rows[0] ", " math ", " print ", " gpu.f32 ", " 1e999 ", " 0 ", "()",
  "[1]", ".x", ":len()", " break ", " do return end ", " ::again:: ", " goto again ", ", ",
  " local z <const> = 1 ", " (function(...) return ... end) ", " while true do end ",
}

-- Mutates whole words, since otherwise almost no mutant would be valid Lua. The code before the
-- function runs in Lua, and is left alone.
local function mutate_source(random, source)
  local _, start = source:find("\nreturn function%b()")
  local first, last = source:find("%f[%w_][%w_.]+", random(start, #source))
  if not first or last == #source then return source end
  local word, kept = random:pick(WORDS), source:sub(first, last)
  return source:sub(1, first - 1) .. random:pick {word, word .. kept, kept .. word} ..
    source:sub(last + 1)
end

t.case("a function with mutated source is translated or refused", function()
  local input, tried = new_input(), 0
  for seed, random in fuzzing.seeds(4) do
    math.randomseed(seed)
    local source = random_source.program()
    for _ = 1, MUTANTS do
      local mutant = mutate_source(random, source)
      local is_lua, f = pcall(load_source, mutant)
      if is_lua and type(f) == "function" then
        is_translated(input, f, mutant)
        tried = tried + 1
      end
    end
  end
  assert(tried > 0, "no mutant was Lua")
end)
