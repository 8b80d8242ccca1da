-- Seeded cases that compare an algorithm with a model in Lua, which the test file supplies. Each
-- case draws its iterator trees once, and tries them at many sizes.
local gpu = require "gpush"
local model = require "model"
local t = require "check"
local trees = require "trees"

local property = {}

local SEED = assert(math.tointeger(tonumber(os.getenv("GPUSH_TEST_SEED") or "1")),
                    "GPUSH_TEST_SEED must be an integer")
local SMALL_TILE_BYTES, LARGE_TILE_BYTES, TILES_PER_SM = 8192, 64 * 1024, 5
local PADDING = 16

-- At full depth the GPU's kernels get more sizes, and a real GPU, which is faster than the shim,
-- gets the most. The host's plain loops have no tiles, and need fewer.
local IS_THOROUGH = t.is_full() and gpu.device().backend == "cuda"
local IS_EXHAUSTIVE = t.is_full() and t.is_real_gpu()

property.PERIOD = 20011

-- Every size of item that the kernels treat differently, including tuples of odd sizes.
property.TYPES = {
  "i8", "(i64,i32,i16,i8,i8)", "i32", "(u8,u8,u8)", "u16", "f64", "(i16,bool,i16)", "i64", "f32",
  "(f32,u32,i8)", "u8", "(u64,f64,i32)", "i16", "(u8,i8)", "u32", "u64",
}

-- The trees and the size that the running case is trying, for the report of a failure.
local notes = {}

local function hash(text)
  local value = 0
  for i = 1, #text do value = value * 31 + text:byte(i) end
  return value
end

local function explain(raised)
  if t.skip_reason(raised) then return raised end
  return debug.traceback(("%s\nwith GPUSH_TEST_SEED=%d GPUSH_TEST_DEPTH=%s, at size %s\n%s")
    :format(raised, SEED, t.by_depth("quick", "full"), notes.size, table.concat(notes, "\n")), 2)
end

-- The name is part of the seed, so a case does the same when it runs alone.
function property.case(name, body)
  t.case(name, function()
    notes = {}
    math.randomseed(SEED, hash(name))
    local ok, raised = xpcall(body, explain)
    if not ok then error(raised, 0) end
  end)
end

local function add_shape(name, impl, index, types, body)
  local type = types[(hash(name) + SEED + index) % #types + 1]
  property.case(("%s: %s, shape %d, of %s"):format(name, impl, index, type), function()
    body {
      impl = impl,
      type = type,
      index = index,
      tree = function(use, item_type, depth)
        depth = depth or (index % 3 == 0 and 0 or math.random(2))
        local tree = trees.draw(item_type or type, use, depth)
        notes[#notes + 1] = ("%s: %s"):format(use, tree)
        return tree
      end,
    }
  end)
end

-- Adds `plan.gpush` cases, and on a GPU `plan.cub` for CUB, where each costs nvcc many seconds.
-- A GPU doubles gpush's cases at full depth, and the quick depth keeps each plan's second half.
-- `body` gets the shape: {impl, type, index, tree(use, type, depth)}. Its type is one of
-- `plan.types`. The trees of every third shape are plain buffers.
function property.shapes(name, plan, body)
  local is_doubled = t.is_full() and t.is_real_gpu()
  for _, impl in ipairs(t.impls()) do
    local count = (plan[impl] or 0) * (impl == "gpush" and is_doubled and 2 or 1)
    for index = t.by_depth(count // 2 + 1, 1), count do
      add_shape(name, impl, index, plan.types or property.TYPES, body)
    end
  end
end

-- Vectors, warps and tiles hold a power of two of items, or a small multiple of a power of two.
-- Unless the run is exhaustive, each of the larger boundaries is approached from one side only.
local function add_boundaries(sizes, limit)
  for power = 1, math.floor(math.log(limit, 2)) do
    local edge = 1 << power
    local all_sides = edge <= (IS_THOROUGH and 4096 or 256) or IS_EXHAUSTIVE
    for _, side in ipairs(all_sides and {-1, 0, 1} or {math.random(-1, 1)}) do
      sizes[#sizes + 1] = edge + side
    end
    if all_sides or edge <= limit // 8 then
      sizes[#sizes + 1] = edge // 2 * model.pick {3, 5, 7} + math.random(-1, 1)
    end
  end
end

-- Calls `body(n)`, and reports `n` if it fails.
function property.at_size(n, body)
  notes.size = n
  body(n)
end

-- Calls `body(n)` around the boundaries of small inputs' tiles, and beyond 33 tiles, where a
-- look-back needs a second round.
function property.at_sizes(type, body)
  local tile, sizes = SMALL_TILE_BYTES // gpu.sizeof(type), {0}
  add_boundaries(sizes, IS_THOROUGH and 32768 or 4 * tile)
  sizes[#sizes + 1] = 34 * tile + math.random(tile)
  for _, n in ipairs(sizes) do property.at_size(n, body) end
end

-- at_sizes on a GPU. Elsewhere it calls `body(n)` at a few sizes up to several tiles, for an
-- algorithm whose model, and whose run on the shim, take more than linear time.
function property.at_few_sizes(type, body)
  if t.is_real_gpu() then return property.at_sizes(type, body) end
  local tile = SMALL_TILE_BYTES // gpu.sizeof(type)
  local sizes = {0, 1, 2, math.random(3, 40), math.random(tile), 3 * tile + math.random(tile)}
  for _, n in ipairs(sizes) do property.at_size(n, body) end
end

-- Calls `body(n)` at sizes that reach the tunings for large inputs: over 33 tiles, and several for
-- each resident block. `n` is within one item of a tile's boundary, or anywhere in a tile.
function property.at_long_sizes(type, body)
  local start = (gpu.device().sm_count or 1) * TILES_PER_SM + 34
  local tile = LARGE_TILE_BYTES // gpu.sizeof(type)
  local sides = {-1, 0, 1, math.random(tile), math.random(tile)}
  if not IS_EXHAUSTIVE then
    sides = IS_THOROUGH and {math.random(-1, 1), math.random(tile)} or {model.pick(sides)}
  end
  for _, side in ipairs(sides) do
    property.at_size((start + math.random(8)) * tile + side, body)
  end
end

-- An iterator of `n` items that repeats `list`. A model of a long input then need only run on the
-- list, whose length should be a prime such as property.PERIOD, so that no tile divides it.
function property.cycle(type, list, n)
  local period = gpu.buffer(type, list)
  return period:permutation(gpu.counting():take(n):transform(function(i) return i % #period end))
end

-- Returns a misaligned buffer that starts with `content`, and a function `expect(want)`, which
-- checks on the device that the buffer now starts with `want`, and that nothing else in or around
-- it has changed.
function property.padded(type, n, content)
  local whole, first = gpu.random(type, n + 2 * PADDING), math.random(0, PADDING)
  local x = whole:slice(first, n)
  if content then gpu.copy(content, x) end
  local expected = whole:collect()
  return x, function(want)
    gpu.copy(want, expected:slice(first))
    t.is({gpu.equal(whole, expected)}, {true})
  end
end

return property
