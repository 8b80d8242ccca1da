-- The scoreboard's families for histogram, three-way partition, and unique with values.

-- On the host, sizes shrink by 2^SCALE, since there the script only shows that the workloads run.
local SCALE = gpu.device().backend == "cuda" and 0 or 14
local SMALL, LARGE = 1 << 20 - SCALE, 1 << 28 - SCALE

---@param p table
---@return string type
---@return integer bins
local function type_and_bins(p)
  local type, bins = p.Bins:match("(%S+) (%d+)")
  return type, tonumber(bins) --[[@as integer]]
end

-- Each value has its own bin. At the low entropy about half of the items or more are 0.
local histogram = {
  name = "histogram",
  axes = {
    {Bins = {"u8 256", "i32 32", "i32 2048", "i32 32768", "i32 " .. (1 << 21 - SCALE)}},
    {Entropy = {1, 0.201}},
    {Elements = {SMALL, LARGE}},
  },
  setup = function(p)
    local type, bins = type_and_bins(p)
    local x, out = gpu.random(type, p.Elements, {entropy = p.Entropy}), gpu.buffer("i32", bins)
    x:transform(function(bits) return bits & bins - 1 end):copy(x)
    return function() return x:histogram(bins, {out = out, impl = p.Impl}) end
  end,
  targets = {
    {name = "over CUB", of = "speedup", mean = 4, worst = 1.0},
    {name = "2^28 items in up to 32768 bins, of a copy", of = "of_plain", worst = 1 / 1.15,
      applies = function(p)
        return p.Elements == LARGE and select(2, type_and_bins(p)) <= 32768
      end},
  },
}

local OVER_CUB = {name = "over CUB", of = "speedup", mean = 1.3, worst = 0.98}

local low, high = 33, 66
local function is_low(x) return x < low end
local function is_not_high(x) return x < high end

-- Each part gets a third of the items.
local three_way = {
  name = "three_way",
  axes = {{T = {"i8", "i32"}}, {Elements = {SMALL, LARGE}}},
  setup = function(p)
    local x, out = gpu.random(p.T, p.Elements, {min = 0, max = 99}), {}
    for i = 1, 3 do out[i] = gpu.buffer(p.T, p.Elements) end
    return function() return x:partition(is_low, is_not_high, {out = out, impl = p.Impl}) end
  end,
  targets = {OVER_CUB},
}

local KEYS = LARGE // 2

-- Runs have from 1 to `Run` keys, and each key has an f32.
local unique_by_key = {
  name = "unique_by_key",
  axes = {{T = {"i8", "i32"}}, {Run = {2, 16, 256}}},
  setup = function(p)
    local offsets <close> = gpu.random_segments(KEYS, {min = 1, max = p.Run})
    local numbers <close> = offsets:segment_ids("i32")
    local keys = numbers:copy(gpu.buffer(p.T, KEYS))
    local options = {values = gpu.random("f32", KEYS), impl = p.Impl,
      out = {gpu.buffer(p.T, KEYS), gpu.buffer("f32", KEYS)}}
    return function() return keys:unique(options) end
  end,
  targets = {OVER_CUB},
}

---@type scoreboard.Family[]
return {histogram, three_way, unique_by_key}
