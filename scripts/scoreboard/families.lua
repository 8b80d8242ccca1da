-- The scoreboard's workloads, and the targets for each family of them.
local lines = require "scoreboard.compositions"
local ranges = require "scoreboard.ranges"

---Lower bounds for the cells that `applies` accepts, or for all cells if there is no `applies`.
---@class scoreboard.Target
---@field name string
---@field of "speedup"|"of_plain"|"of_first" The field of a cell that is bounded.
---@field mean? number The minimum for the geometric mean.
---@field worst number The minimum for any one cell.
---@field applies? fun(p: table): boolean

---A sweep with its targets. `plain` returns the copy or memset to compare with, and its bytes.
---By default that is a copy with the same traffic.
---@class scoreboard.Family
---@field name string
---@field axes table[] Every axis except `Impl`.
---@field setup fun(p: table): function, table?
---@field tolerance? number
---@field plain? fun(p: table, time: table): "copy"|"memset", integer
---@field targets scoreboard.Target[]

-- On the host, sizes shrink by 2^SCALE, since there the script only shows that the workloads run.
local SCALE = gpu.device().backend == "cuda" and 0 or 14
local TYPES = {"i8", "i16", "i32", "i64"}
local LARGE = 1 << 28 - SCALE

---@param ... integer Exponents.
---@return integer[]
local function sizes(...)
  local list = {}
  for i, exponent in ipairs {...} do list[i] = 1 << exponent - SCALE end
  return list
end

local function percentiles(type, count) return gpu.random(type, count, {max = 99}) end

local function below(limit)
  return function(v) return v < limit end
end

local function select_work(x, keep, out, impl)
  return function() return gpu.select(x, keep, {out = out, impl = impl}) end
end

local select = {
  name = "select",
  axes = {{T = TYPES}, {Elements = sizes(16, 20, 24, 28)}, {Keep = {1, 50, 99}}},
  setup = function(p)
    local x, out = percentiles(p.T, p.Elements), gpu.buffer(p.T, p.Elements)
    return select_work(x, below(p.Keep), out, p.Impl)
  end,
  targets = {
    {name = "over CUB", of = "speedup", mean = 1.5, worst = 1.05},
    {name = "2^28 items, of a copy", of = "of_plain", worst = 0.9,
      applies = function(p) return p.Elements == LARGE end},
  },
}

-- Each of these keeps about half of the items.
local COMPACTIONS = {
  inplace = function(p, out)
    local x = percentiles(p.T, p.Elements)
    return select_work(out, below(50), out, p.Impl), {reset = function() x:copy(out) end}
  end,
  flagged = function(p, out)
    local x, flags = percentiles(p.T, p.Elements), gpu.random("bool", p.Elements)
    return function() return x:select_flagged(flags, {out = out, impl = p.Impl}) end
  end,
  unique = function(p, out)
    local x = gpu.random(p.T, p.Elements, {max = 1})
    return function() return x:unique {out = out, impl = p.Impl} end
  end,
  partition = function(p, out)
    local x, keep = percentiles(p.T, p.Elements), below(50)
    return function() return x:partition(keep, {out = out, impl = p.Impl}) end
  end,
}

local compact = {
  name = "compact",
  axes = {{Call = {"inplace", "flagged", "unique", "partition"}}, {T = TYPES},
    {Elements = sizes(20, 28)}},
  setup = function(p) return COMPACTIONS[p.Call](p, gpu.buffer(p.T, p.Elements)) end,
  targets = {{name = "over CUB", of = "speedup", mean = 1.3, worst = 1.0}},
}

local RANGE_ITEMS = LARGE // 2
local RANGE_SIZES = {"1-8", "1-64", "1-256", "1-1024", "1-65536", "65536"}

local function batched_setup(p) return ranges.work(p.Layout, p.Sizes, RANGE_ITEMS, p.Impl) end

-- The plain work moves only the items. Reading sizes and offsets counts against the batched copy.
local function batched_plain(p)
  if p.Layout == "decode" then return "memset", 4 * RANGE_ITEMS end
  return "copy", RANGE_ITEMS
end

local function laid_out_from(layout, longest)
  return function(p) return p.Layout == layout and tonumber(p.Sizes:match("%d+$")) >= longest end
end

local batched = {
  name = "batched",
  axes = {{Layout = {"ordered", "random", "decode"}}, {Sizes = RANGE_SIZES}},
  setup = batched_setup,
  plain = batched_plain,
  targets = {
    {name = "over CUB", of = "speedup", mean = 1.4, worst = 1.0},
    {name = "in order from 1-256, of a copy", of = "of_plain", worst = 0.85,
      applies = laid_out_from("ordered", 256)},
    {name = "at random from 1-1024, of a copy", of = "of_plain", worst = 0.85,
      applies = laid_out_from("random", 1024)},
  },
}

-- gpush merges ranges that are adjacent in both source and destination. These layouts prevent that.
local gather = {
  name = "gather",
  axes = {{Layout = {"gather", "padded"}}, {Sizes = RANGE_SIZES}},
  setup = batched_setup,
  plain = batched_plain,
  targets = {{name = "over CUB", of = "speedup", worst = 1.0}},
}

local sequence = {
  name = "sequence",
  axes = {{T = TYPES}, {Elements = sizes(16, 20, 24, 28)}},
  setup = function(p)
    local out = gpu.buffer(p.T, p.Elements)
    return function() return gpu.sequence(out, 0, 1, {impl = p.Impl}) end
  end,
  plain = function(_, time) return "memset", time.bytes end,
  targets = {{name = "from 2^24 items, of a memset", of = "of_plain", worst = 0.97,
    applies = function(p) return p.Elements >= LARGE // 16 end}},
}

local fold = {
  name = "fold",
  axes = {{Call = {"reduce", "inclusive_scan"}}, {T = {"i32", "f32"}},
    {Elements = sizes(20, 24, 28)}},
  setup = function(p)
    local x = percentiles(p.T, p.Elements)
    local out = gpu.buffer(p.T == "i32" and "i64" or p.T, p.Call == "reduce" and 1 or p.Elements)
    return function() return gpu[p.Call](x, "sum", {out = out, impl = p.Impl}) end
  end,
  tolerance = 1e-3, -- A scan adds tens of thousands of tiles' totals in f32, in no fixed order.
  targets = {{name = "over CUB", of = "speedup", mean = 1.0, worst = 0.9}},
}

-- Each case gives the input, the predicate and the output of a select that keeps about half.
local CASES = {
  plain = function(n) return percentiles("i32", n), below(50), gpu.buffer("i32", n) end,
  misaligned = function(n)
    return percentiles("i32", n + 1):slice(1), below(50), gpu.buffer("i32", n + 3):slice(3)
  end,
  zip = function(n)
    local half = n // 2
    return gpu.zip(percentiles("i32", half), percentiles("i32", half)),
      function(a, b) return a < b end, gpu.zip(gpu.buffer("i32", half), gpu.buffer("i32", half))
  end,
  transformed = function(n)
    return percentiles("i32", n):transform("3 * x + 1", "i32"), below(150), gpu.buffer("i32", n)
  end,
  f32 = function(n) return gpu.random("f32", n), below(0.5), gpu.buffer("f32", n) end,
  modulo = function(n)
    local divisor = 10
    return percentiles("i32", n), function(v) return v % divisor < 5 end, gpu.buffer("i32", n)
  end,
}

local cliffs = {
  name = "cliffs",
  axes = {{Case = {"plain", "misaligned", "zip", "transformed", "f32", "modulo"}}},
  setup = function(p)
    local x, keep, out = CASES[p.Case](LARGE)
    return select_work(x, keep, out, p.Impl)
  end,
  targets = {
    {name = "over CUB", of = "speedup", worst = 1.0},
    {name = "of the plain case", of = "of_first", worst = 1 / 1.15},
  },
}

local LINE_ITEMS = LARGE // 2
local line_names, line_named = {}, {}
for i, line in ipairs(lines) do line_names[i], line_named[line.name] = line.name, line end

local compositions = {
  name = "compositions",
  axes = {{Line = line_names}},
  setup = function(p) return line_named[p.Line].make(LINE_ITEMS, p.Impl) end,
  tolerance = 1e-3, -- Sums of floats are added in no fixed order.
  plain = function(p, time)
    return "copy", math.floor(time.bytes + line_named[p.Line].uncounted * LINE_ITEMS) // 2
  end,
  targets = {
    {name = "of a copy", of = "of_plain", mean = 0.85, worst = 0.5},
    {name = "over CUB", of = "speedup", worst = 1.0},
  },
}

---@type scoreboard.Family[]
return {select, compact, batched, sequence, fold, gather, cliffs, compositions}
