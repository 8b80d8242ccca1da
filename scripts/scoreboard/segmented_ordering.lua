-- The scoreboard's families for sort and top_k with segments.
local random_offsets = require "scoreboard.offsets"

-- On the host the input is shorter, since there the script only shows that the workloads run.
local ELEMENTS = gpu.device().backend == "cuda" and 1 << 26 or 1 << 12

---@type scoreboard.Target[]
local TARGETS = {{name = "over CUB", of = "speedup", mean = 2.5, worst = 1.0}}

local segmented_sort = {
  name = "segmented_sort",
  axes = {{Sizes = {"1-8", "1-64", "1-1024", "1-65536", "4194304", "power law"}}},
  setup = function(p)
    local keys = gpu.random("i32", ELEMENTS)
    local options = {segments = random_offsets(ELEMENTS, p.Sizes), impl = p.Impl,
      out = gpu.buffer("i32", ELEMENTS)}
    return function() return keys:sort(options) end
  end,
  targets = TARGETS,
}

-- The results are in no order, so each row's are sorted and checked against its sorted front.
local segmented_top_k = {
  name = "segmented_top_k",
  axes = {{Rows = {"8 of 64", "32 of 1024", "256 of 1024", "32 of 131072", "2048 of 131072"}}},
  setup = function(p)
    local length = math.min(tonumber(p.Rows:match("%d+$")) or 0, ELEMENTS)
    local k = tonumber(p.Rows:match("^%d+")) --[[@as integer]]
    local x, out = gpu.random("f32", ELEMENTS), gpu.buffer("f32", ELEMENTS // length * k)
    local sorted <close> = x:collect():sort {segments = length, descending = true}
    local best = gpu.counting():take(#out)
      :transform(function(i) return sorted[i // k * length + i % k] end):collect()
    local options = {segments = length, sorted = false, out = out, impl = p.Impl}
    return function() x:top_k(k, options) end, {check = function()
      return gpu.equal(out:collect():sort {segments = k, descending = true}, best)
    end}
  end,
  targets = TARGETS,
}

---@type scoreboard.Family[]
return {segmented_sort, segmented_top_k}
