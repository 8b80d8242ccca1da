-- Tuning problems: made-up ones that are shaped like real ones, and a recorded one. Each has
-- `axes`, perhaps `where`, and `time(p)`, which is nil for a candidate that fails.
local import = require "import"
local made_up = require "made_up"

local landscapes = {}

local function steps(first, last, step)
  local values = {}
  for value = first, last, step or 1 do values[#values + 1] = value end
  return values
end

local function powers(first, last)
  local values = {}
  for exponent = first, last do values[#values + 1] = 1 << exponent end
  return values
end

local function is_power(n) return n & (n - 1) == 0 end
local function ceil_div(a, b) return (a + b - 1) // b end
local function octaves(a, b) return math.abs(math.log(a / b, 2)) end

-- A number from 0 to 1 that depends on the integers, but follows no pattern.
local function scatter(...)
  local bits = 0
  for _, n in ipairs {...} do
    bits = (bits + n + 1) * 0x2545F4914F6CDD1D
    bits = (bits ~ bits >> 29) * 0x5851F42D4C957F2D
  end
  return (bits >> 11) * 0x1p-53
end

-- The blocks that fit on one SM.
local function resident(threads, registers, shared)
  local warps = ceil_div(threads, 32)
  return math.min(32, 64 // warps, 256 // (ceil_div(registers, 8) * warps),
    233472 // (shared + 1024))
end

local function add(name, landscape)
  landscape.name = name
  landscapes[#landscapes + 1] = landscape
end

add("occupancy cliffs", {
  axes = {{Block = steps(64, 1024, 32)}, {Items = steps(1, 24)}, {Stages = steps(1, 4)},
    {Load = {"direct", "striped", "transpose", "vector"}}},
  time = function(p)
    local blocks =
      resident(p.Block, 20 + 3 * p.Items + 4 * p.Stages, 4 * p.Block * p.Items * p.Stages)
    if blocks == 0 then return nil end
    local in_flight = blocks * p.Block * p.Items * math.sqrt(p.Stages)
    local load = ({direct = 1 + 0.04 * p.Items, striped = 1.12,
      vector = p.Items % 4 == 0 and 1 or 1.3, transpose = p.Items % 2 == 1 and 1.04 or 1.2,
    })[p.Load]
    return load * (1 + 6000 / in_flight + 400 / (p.Block * p.Items) + 0.15 / blocks)
  end,
})

add("tiles of a matrix product", {
  axes = {{M = steps(16, 256, 16)}, {N = steps(16, 256, 16)}, {K = powers(3, 7)},
    {Warps = powers(0, 4)}, {Stages = steps(1, 5)}},
  where = function(p) return 2 * (p.M + p.N) * p.K * p.Stages <= 200000 end,
  time = function(p)
    local registers = 40 + p.M * p.N // (32 * p.Warps)
    local blocks =
      resident(32 * p.Warps, math.min(registers, 255), 2 * (p.M + p.N) * p.K * p.Stages)
    if blocks == 0 then return nil end
    local waves = ceil_div(ceil_div(4096, p.M) * ceil_div(4096, p.N), 132 * blocks)
    local tile = p.M * p.N + 24 * (p.M + p.N)
    local stalls = 1 + 1.5 / (blocks * p.Warps * p.Stages) + 4 / p.K + 0.2 / p.Stages
    return waves * blocks * tile * stalls * math.max(1, registers / 255) ^ 2
  end,
})

add("round numbers", {
  axes = {{Block = steps(8, 1024, 8)}, {Unroll = steps(1, 16)}, {Pad = steps(0, 7)}},
  time = function(p)
    return ceil_div(p.Block, 32) * 32 / p.Block * (is_power(p.Block) and 1 or 1.06) *
      (1 + 0.05 * octaves(p.Block, 300)) * (is_power(p.Unroll) and 1 or 1.1) *
      (1 + 0.06 * octaves(p.Unroll, 7)) * (p.Pad % 2 == 1 and 1 or 1.25) * (1 + 0.012 * p.Pad)
  end,
})

add("names that interact", {
  axes = {{A = {"a", "b", "c", "d", "e", "f"}}, {B = {"a", "b", "c", "d", "e", "f", "g"}},
    {C = {"a", "b", "c", "d", "e"}}, {Block = powers(5, 10)}, {Items = steps(1, 12)}},
  time = function(p)
    local a, b, c = p.A:byte(), p.B:byte(), p.C:byte()
    return (1 + 0.4 * scatter(a)) * (1 + 0.3 * scatter(1, b)) * (1 + 0.15 * scatter(a, b)) *
      (1 + 0.15 * scatter(b, c, 2)) * (1 + 0.1 * octaves(p.Block, 64 + 400 * scatter(c))) *
      (1 + 0.1 * octaves(p.Items, 2 + 9 * scatter(a, 3)))
  end,
})

add("a narrow ridge", {
  axes = {{X = steps(1, 48)}, {Y = steps(1, 48)}, {Depth = steps(1, 8)}},
  where = function(p) return p.X * p.Y <= 1024 end,
  time = function(p)
    return 1 + 0.8 * octaves(p.X * p.Y, 240) + 0.08 * octaves(p.X / p.Y, 6) +
      0.1 * octaves(p.Depth, 3)
  end,
})

add("plateaus and holes", {
  axes = {{A = steps(1, 12)}, {B = steps(1, 12)}, {C = steps(1, 10)}, {D = steps(1, 10)},
    {Idle = {1, 2}}},
  time = function(p)
    if scatter(p.A, p.B, p.C) < 0.3 or p.A + p.D > 19 then return nil end
    return 1 + 0.1 * (math.abs(p.A - 10) // 2 + math.abs(p.B - 3) // 3 + math.abs(p.C - p.D) // 2 +
      math.abs(p.D - 8) // 2)
  end,
})

add("two basins", {
  axes = {{Method = {"atomic", "tree", "shuffle"}}, {Block = steps(32, 1024, 32)},
    {Items = steps(1, 16)}, {Grid = steps(1, 8)}},
  time = function(p)
    local rough = 1 + 0.02 * scatter(p.Block, p.Items, p.Grid)
    if p.Method == "shuffle" then
      return rough * (1 + 0.25 * octaves(p.Block, 128) + 0.2 * octaves(p.Items, 12) +
        0.1 * octaves(p.Grid, 6))
    end
    return rough * (p.Method == "tree" and 1.1 or 1.3) *
      (1 + 0.05 * octaves(p.Block, 768) + 0.05 * octaves(p.Items, 3) + 0.03 * octaves(p.Grid, 2))
  end,
})

add("two basins of numbers", {
  axes = {{Split = steps(1, 6)}, {Block = steps(32, 1024, 32)}, {Items = steps(1, 16)},
    {Grid = steps(1, 8)}},
  time = function(p)
    return (1 + 0.02 * scatter(p.Block, p.Items, p.Grid)) * math.min(
      1 + 0.2 * octaves(p.Block, 192) + 0.2 * octaves(p.Items, 12) +
        0.1 * octaves(p.Grid * p.Split, 30),
      1.08 + 0.1 * octaves(p.Block, 768) + 0.05 * octaves(p.Items, 3) +
        0.03 * octaves(p.Grid, p.Split))
  end,
})

add("a stencil's halo", {
  axes = {{X = steps(8, 256, 8)}, {Y = steps(1, 32)}, {Coarsen = steps(1, 8)},
    {Cache = {"none", "shared", "texture"}}},
  where = function(p) return p.X * p.Y <= 1024 * 4 end,
  time = function(p)
    local threads, cells = p.X * p.Y, (p.X + 4) * (p.Y * p.Coarsen + 4)
    local blocks = resident(threads, 24 + 6 * p.Coarsen, p.Cache == "shared" and 8 * cells or 0)
    if threads > 1024 or blocks == 0 then return nil end
    local reads =
      cells / (threads * p.Coarsen) * ({none = 1.5, shared = 1, texture = 1.15})[p.Cache]
    return (1 + reads) * ceil_div(p.X, 32) * 32 / p.X * (1 + 150 / (blocks * threads)) *
      (p.Cache == "shared" and 1 + 0.25 / blocks or 1)
  end,
})

add("waves of blocks", {
  axes = {{Grid = steps(12, 1200, 12)}, {Block = steps(64, 1024, 64)}, {Unroll = steps(1, 8)}},
  time = function(p)
    local blocks = resident(p.Block, 24 + 8 * p.Unroll, 0)
    if blocks == 0 then return nil end
    local each = ceil_div(p.Grid, 132)
    return each * 132 / p.Grid * (1 + 900 / (math.min(each, blocks) * p.Block * p.Unroll)) *
      (1 + 0.01 * each + 0.01 * p.Unroll) * (1 + 0.03 * scatter(p.Block, p.Unroll))
  end,
})

add("fourteen switches", {
  axes = (function()
    local axes = {}
    for i = 1, 14 do axes[i] = {["S" .. i] = {false, true}} end
    return axes
  end)(),
  time = function(p)
    local time = 1
    for i = 1, 14 do
      local own, other = p["S" .. i] and 1 or 0, p["S" .. (i * 5 % 14 + 1)] and 1 or 0
      time = time * (1 + 0.15 * scatter(i, own, other))
    end
    return time
  end,
})

add("a radix sort's policy", {
  axes = {{Bits = steps(4, 11)}, {Block = steps(128, 1024, 32)}, {Items = steps(4, 32)},
    {Rank = {"match", "basic", "memoize"}}},
  time = function(p)
    local bins, tile = 1 << p.Bits, p.Block * p.Items
    local shared = 4 * tile + bins * (p.Rank == "match" and p.Block // 8 or p.Block // 2)
    local blocks = resident(p.Block, 30 + 2 * p.Items, shared)
    if blocks == 0 then return nil end
    local ranking = ({match = 0.03 * p.Bits, basic = 0.3, memoize = 0.2 + 0.004 * p.Items})[p.Rank]
    return ceil_div(32, p.Bits) * (1 + ranking + 6 * bins / tile + 100 / (blocks * p.Block) +
      0.15 / blocks) * (p.Items % 2 == 0 and 1.05 or 1) * (1 + 0.03 * scatter(p.Block, p.Items))
  end,
})

local DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

local function recorded(file, landscape)
  local space = import("sweep/space").new(import("report/axes").read(landscape.axes, {}))
  local cells = made_up.read(made_up.data(file)):gsub("#.-\n", ""):gmatch("(%S)(%S)")
  local function key_of(p) return import("report/states").label(space.axes, {params = p}) end
  local times = {}
  for point in space:points() do
    local p = space:params(point)
    if landscape.where(p) then
      local high, low = cells()
      times[key_of(p)] = high ~= "-" and
        math.exp((62 * (DIGITS:find(high) - 1) + DIGITS:find(low) - 1) / 1000) or nil
    end
  end
  assert(not cells(), "the file has more states than the space")
  function landscape.time(p) return times[key_of(p)] end
  return landscape
end

add("a stencil on an H200", recorded("stencil_h200.txt", {
  axes = {{Vector = {1, 2, 4}}, {Rows = {1, 2, 4, 8}}, {Load = {"plain", "cg", "cs"}},
    {X = {32, 8, 16, 24, 48, 64, 96, 128, 192, 256}}, {Y = {1, 2, 3, 4, 6, 8, 16}},
    {PerSM = {2, 4, 8, 16, 32, 4096}}},
  where = function(p) return p.X * p.Y >= 32 and p.X * p.Y <= 1024 end,
}))

return landscapes
