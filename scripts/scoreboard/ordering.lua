-- The scoreboard's families for sort, top_k, merge and lower_bound.

-- On the host, sizes shrink by 2^SCALE, since there the script only shows that the workloads run.
local SCALE = gpu.device().backend == "cuda" and 0 or 14
local LARGE = 1 << 28 - SCALE

---@param ... integer Exponents.
---@return integer[] sizes Without those that shrink to less than two items.
local function sizes(...)
  local list = {}
  for _, exponent in ipairs {...} do
    if exponent > SCALE then list[#list + 1] = 1 << exponent - SCALE end
  end
  return list
end

---@return scoreboard.Target
local function over_cub(mean, worst)
  return {name = "over CUB", of = "speedup", mean = mean, worst = worst}
end

local function less(a, b) return a < b end

local function sorted_random(type, count, seed)
  return gpu.random(type, count, {seed = seed}):sort()
end

-- The options of gpu.random for each kind of keys.
local KEYS = {
  random = {}, ["entropy 0.2"] = {entropy = 0.201}, ["below 2^12"] = {min = 0, max = 4095},
}

local function large_random(type)
  return function(p) return p.Keys == type .. " random" and p.Elements == LARGE end
end

-- CUB's radix sort is the baseline for floats too. These have no NaN, so its order is the same.
local sort = {
  name = "sort",
  axes = {
    {Keys = {"i8 random", "i8 entropy 0.2", "i16 random", "i16 entropy 0.2", "i32 random",
      "i32 entropy 0.2", "i32 below 2^12", "i64 random", "i64 entropy 0.2", "i64 below 2^12",
      "f32 random", "bf16 random"}},
    {Elements = sizes(12, 16, 20, 24, 28)},
  },
  setup = function(p)
    local type, kind = p.Keys:match("(%S+) (.*)")
    local keys = gpu.random(type, p.Elements, KEYS[kind])
    local options = {out = gpu.buffer(type, p.Elements), impl = p.Impl,
      method = p.Impl ~= "gpush" and "radix" or nil}
    return function() return keys:sort(options) end
  end,
  targets = {
    over_cub(2, 1.0),
    {name = "2^28 random i32, over CUB", of = "speedup", worst = 1.4, applies = large_random "i32"},
    {name = "2^28 random i64, over CUB", of = "speedup", worst = 2.2, applies = large_random "i64"},
  },
}

local WIDE_KEYS = {T = {"i32", "i64"}}

local sort_pairs = {
  name = "sort_pairs",
  axes = {WIDE_KEYS, {Elements = sizes(12, 16, 20, 24, 28)}},
  setup = function(p)
    local keys, order = gpu.random(p.T, p.Elements), gpu.buffer("i32", p.Elements)
    local options = {values = gpu.buffer("i32", p.Elements):sequence(), values_out = order,
      out = gpu.buffer(p.T, p.Elements), impl = p.Impl}
    return function() return keys:sort(options), order end
  end,
  targets = {over_cub(2, 1.0)},
}

local sort_less = {
  name = "sort_less",
  axes = {WIDE_KEYS, {Elements = sizes(12, 16, 20, 24, 28)}},
  setup = function(p)
    local keys, out = gpu.random(p.T, p.Elements), gpu.buffer(p.T, p.Elements)
    return function() return keys:sort(less, {out = out, impl = p.Impl}) end
  end,
  targets = {over_cub(1.25, 0.95)},
}

local merge = {
  name = "merge",
  axes = {WIDE_KEYS, {Elements = sizes(20, 24, 28)}},
  setup = function(p)
    local a, b = sorted_random(p.T, p.Elements // 2, 1), sorted_random(p.T, p.Elements // 2, 2)
    local out = gpu.buffer(p.T, p.Elements)
    return function() return gpu.merge(a, b, less, {out = out, impl = p.Impl}) end
  end,
  targets = {over_cub(1.25, 0.95)},
}

-- The results are in no order, so each is sorted and checked against the front of a whole sort.
local top_k = {
  name = "top_k",
  axes = {{Items = {"random", "equal"}}, {K = {32, 2048, 32768}},
    {Elements = sizes(16, 20, 24, 28)}},
  setup = function(p)
    local x = gpu.random("f32", p.Elements, {entropy = p.Items == "equal" and 0 or 1})
    local out = gpu.buffer("f32", math.min(p.K, p.Elements))
    local sorted <close> = x:sort {descending = true, out = gpu.buffer("f32", p.Elements)}
    local best = sorted:take(#out):collect()
    return function() x:top_k(p.K, {sorted = false, out = out, impl = p.Impl}) end,
      {check = function() return gpu.equal(out:collect():sort {descending = true}, best) end}
  end,
  targets = {
    over_cub(2, 1.0),
    {name = "2^28 items, of a copy", of = "of_plain", worst = 1 / 1.3,
      applies = function(p) return p.Elements == LARGE end},
  },
}

local NEEDLES = 1 << 24 - SCALE

-- `Elements` is the length of the sorted input, all of which the plain copy moves.
local search = {
  name = "search",
  axes = {{Needles = {"random", "sorted"}}, {Elements = sizes(10, 18, 26)}},
  setup = function(p)
    local x, needles = sorted_random("i32", p.Elements, 1), gpu.random("i32", NEEDLES, {seed = 2})
    local out = gpu.buffer("i32", NEEDLES)
    if p.Needles == "sorted" then needles:sort() end
    return function() return x:lower_bound(needles, less, {out = out, impl = p.Impl}) end
  end,
  plain = function(p) return "copy", 4 * NEEDLES + 2 * p.Elements end,
  targets = {over_cub(1.5, 1.0)},
}

---@type scoreboard.Family[]
return {sort, sort_pairs, sort_less, merge, top_k, search}
