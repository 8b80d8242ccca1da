-- top_k chooses its rounds from the keys. Each case steers it one way. A sort is the reference.
local gpu = require "gpush"
local t = require "check"

-- One item in STRIDE is sampled if the input has LONG items. A SHORT input gets no sample.
local SAMPLES = 1024 * math.max(gpu.device().sm_count or 0, 1)
local STRIDE = 40
local SHORT, LONG = 9001, STRIDE * SAMPLES + 5

local function positions(n) return gpu.counting():take(n) end

local function agrees(x, counts, smallest)
  local sorted, order = gpu.buffer(x.type, #x), gpu.buffer("i64", #x)
  x:sort {out = sorted, values = gpu.counting(), values_out = order, descending = not smallest}
  for _, k in ipairs(counts) do
    for _, is_sorted in ipairs {true, false} do
      local options = {values = gpu.counting(), smallest = smallest, sorted = is_sorted}
      local best, at = x:top_k(k, options)
      local want = order:take(k):collect()
      t.is({gpu.equal(best, x:permutation(at))}, {true})
      if not is_sorted then at:sort() want:sort() end
      t.is({k, gpu.equal(at, want)}, {k, true})
    end
  end
end

local function case(name, make)
  t.case(name, function()
    agrees(make(SHORT):collect(), {1, 256, 257, SHORT})
    agrees(make(LONG):collect(), {10, 1000})
  end)
end

local function i32(x) return x:copy(gpu.buffer("i32", #x)) end

case("random keys", function(n) return gpu.random("i32", n) end)
case("equal keys", function(n) return gpu.buffer("i32", n):fill(7) end)
case("rising keys", function(n) return i32(positions(n)) end)
case("a few keys, of which the best is rare", function(n)
  return i32(gpu.random("i32", n, {entropy = 0.201}) & 7)
end)

local function is_sampled(i) return i % STRIDE == i // STRIDE % STRIDE end

t.case("a sample that has only the best keys gives too tight a bound", function()
  local function key(i) return (is_sampled(i) and 1 << 30 or 0) + i * 7 % 9973 end
  agrees(i32(positions(LONG):transform(key)), {100, 2000})
end)

t.case("a sample that has only the worst keys gives more candidates than the lists hold", function()
  local function key(i) return is_sampled(i) and -1 or i * 7 % 9973 end
  agrees(i32(positions(LONG):transform(key)), {100, LONG // 2})
end)

t.case("the smallest of a computed input of bytes", function()
  agrees(gpu.random("u8", LONG):transform("x * x % 251", "u8"), {5, 300}, true)
end)
