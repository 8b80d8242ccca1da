-- The scoreboard's families for reductions and scans of segments, and for the calls on keys.

-- On the host, sizes shrink by 2^SCALE, since there the script only shows that the workloads run.
local SCALE = gpu.device().backend == "cuda" and 0 or 14
local SEGMENTED, KEYED = 1 << 26 - SCALE, 1 << 27 - SCALE

local random_offsets = require "scoreboard.offsets"

---@param name string
---@param call fun(x: any, offsets: any, impl: string): function
---@return scoreboard.Family
local function segmented(name, call)
  return {
    name = name,
    axes = {{Sizes = {"1-8", "1-64", "1-1024", "1-65536", "4194304", "power law"}}},
    setup = function(p)
      return call(gpu.random("f32", SEGMENTED), random_offsets(SEGMENTED, p.Sizes), p.Impl)
    end,
    tolerance = 1e-3,
    targets = {
      {name = "over CUB", of = "speedup", mean = 5, worst = 1.0},
      {name = "of a copy", of = "of_plain", worst = 1 / 1.5},
    },
  }
end

local segmented_sum = segmented("segmented_sum", function(x, offsets, impl)
  local options = {segments = offsets, out = gpu.buffer("f32", #offsets - 1), impl = impl}
  return function() return x:sum(options) end
end)

local segmented_scan = segmented("segmented_scan", function(x, offsets, impl)
  local options = {segments = offsets, out = gpu.buffer("f32", #x), impl = impl}
  return function() return x:inclusive_scan(options) end
end)

-- Each makes the work, from the keys and the number of their runs.
local BY_KEY = {
  run_lengths = function(keys, runs, impl)
    local options = {out = {gpu.buffer(keys.type, runs), gpu.buffer("i32", runs)}, impl = impl}
    return function() return keys:run_lengths(options) end
  end,
  reduce_by_key = function(keys, runs, impl)
    local values = gpu.random("f32", #keys)
    local options = {out = {gpu.buffer(keys.type, runs), gpu.buffer("f32", runs)}, impl = impl}
    return function() return keys:reduce_by_key(values, options) end
  end,
  scan_by_key = function(keys, _, impl)
    local values = gpu.random("f32", #keys)
    local options = {keys = keys, out = gpu.buffer("f32", #keys), impl = impl}
    return function() return values:inclusive_scan(options) end
  end,
}

local keyed = {
  name = "keyed",
  axes = {{Call = {"run_lengths", "reduce_by_key", "scan_by_key"}}, {T = {"i8", "i32"}},
    {Runs = {"1-2", "1-16", "1-256"}}},
  setup = function(p)
    local offsets <close> = random_offsets(KEYED, p.Runs)
    local ids <close> = gpu.segment_ids(offsets, "i32")
    return BY_KEY[p.Call](ids:copy(gpu.buffer(p.T, KEYED)), #offsets - 1, p.Impl)
  end,
  tolerance = 1e-3,
  targets = {{name = "over CUB", of = "speedup", mean = 1.3, worst = 0.98}},
}

-- CUB is at the memory's limit on i32, so this has no target for its mean.
local argmin = {
  name = "argmin",
  axes = {{T = {"i8", "i32"}}, {Elements = {1 << 20 - SCALE, 1 << 28 - SCALE}}},
  setup = function(p)
    local x = gpu.random(p.T, p.Elements, {min = 0, max = 99})
    local options = {out = {gpu.buffer("i64", 1), gpu.buffer(p.T, 1)}, impl = p.Impl}
    return function() return x:argmin(options) end
  end,
  targets = {{name = "over CUB", of = "speedup", worst = 0.98}},
}

---@type scoreboard.Family[]
return {segmented_sum, segmented_scan, keyed, argmin}
