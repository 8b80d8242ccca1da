-- Select chooses among paths by the items' size, the predicate and the share that is kept.
local gpu = require "gpush"
local model = require "model"
local oracle = require "oracle"
local t = require "check"

-- Over several tiles, the last of them partial.
local COUNT = 40003

local function agrees(x, items, keep, options)
  t.is(x:select(keep, options), model.select(items, keep))
end

for _, type in ipairs {"i8", "u8", "i16", "u16"} do
  t.case(type .. ": from none kept to all, over the whole type", function()
    local x = gpu.random(type, COUNT, {seed = 1})
    local items, span = x:totable(), 1 << 8 * gpu.sizeof(type)
    local lowest = type:find("^i") and -span // 2 or 0
    for _, share in ipairs {0, 0.004, 0.06, 0.065, 0.3, 0.99, 1} do
      local limit = lowest + math.floor(share * span)
      agrees(x, items, function(v) return v < limit end)
    end
  end)
end

t.case("bytes that are kept in bursts leave gaps of every length", function()
  local items, is_kept, left = {}, false, 0
  math.randomseed(1)
  for i = 1, COUNT do
    if left == 0 then is_kept, left = not is_kept, math.random(1 << math.random(0, 9)) end
    items[i], left = is_kept and math.random(0, 127) or -1, left - 1
  end
  agrees(gpu.buffer("i8", items), items, function(v) return v >= 0 end)
end)

t.case("a costly predicate on bytes is right about every value", function()
  for _, type in ipairs {"i8", "u8"} do
    local x = gpu.random(type, COUNT, {seed = 2})
    agrees(x, x:totable(), function(v) return (v * v + 3) % 7 < 3 and v ~= 100 end)
  end
end)

t.case("a predicate on bytes that can fault is asked only about those that occur", function()
  t.is(gpu.buffer("i8", {1, 2, 50, 3}):select("100 // x > 30"), {1, 2, 3})
end)

for _, type in ipairs {"i8", "i32", "u32", "i64"} do
  t.case(type .. ": a predicate divides by any captured integer", function()
    local items = model.join(oracle.edges(type), gpu.random(type, 300, {seed = 3}):totable())
    local x, k = gpu.buffer(type, items), nil
    local function keep(v) return (v % k ~ v // k ~ math.fmod(v, k)) & 1 == 0 end
    for _, divisor in ipairs(oracle.integers) do
      k = divisor
      if k == 0 then
        t.fails("zero", function() return #x:select(keep) end)
      else
        agrees(x, items, keep)
      end
    end
  end)
end

t.case("a captured divisor of zero is no fault unless an item reaches it", function()
  local k = 0
  t.is(gpu.buffer("i32", {1, 2, 3}):select(function(v) return v > 0 or v % k == 0 end), {1, 2, 3})
end)

t.case("division by a captured integer is exact around each of its multiples", function()
  math.randomseed(4)
  for _ = 1, 200 do
    local k, items = math.random((1 << math.random(31)) - 1), {}
    for i = 1, 60 do
      local near = math.random(-(1 << 31), (1 << 31) - 1) // k * k + i % 3 - 1
      items[i] = math.max(math.min(near, (1 << 31) - 1), -(1 << 31))
    end
    local function divide(v) return v // k, v % k, math.fmod(v, k) end
    t.is(gpu.buffer("i32", items):transform(divide),
      model.map(items, function(v) return {divide(v)} end))
  end
end)

t.case("CUB's select of bytes takes captured values that fit a byte, and others", function()
  t.on_gpu()
  local x = gpu.random("i8", COUNT, {seed = 5})
  local items = x:totable()
  for _, limit in ipairs {50, -128, 127, 128, -129, 306, 1 << 40} do
    agrees(x, items, function(v) return v < limit end, {impl = "cub"})
  end
end)
