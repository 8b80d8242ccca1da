-- Seeded cases: each draws its iterator trees once, and tries them at many sizes.
local gpu = require "gpush"
local model = require "model"
local t = require "check"
local trees = require "trees"

local property = {}

local SEED = assert(math.tointeger(tonumber(os.getenv("GPUSH_TEST_SEED") or "1")),
                    "GPUSH_TEST_SEED must be an integer")
local SMALL_TILE_BYTES = 8192

-- Every size of item that the kernels treat differently, odd tuples among them.
property.TYPES = {
  "i8", "(i64,i32,i16,i8,i8)", "i32", "(u8,u8,u8)", "u16", "f64", "(i16,bool,i16)", "i64", "f32",
  "(f32,u32,i8)", "u8", "(u64,f64,i32)", "i16", "(u8,i8)", "u32", "u64",
}

local notes = {}

local function hash(text)
  local value = 0
  for i = 1, #text do value = value * 31 + text:byte(i) end
  return value
end

local function explain(raised)
  if t.skip_reason(raised) then return raised end
  return debug.traceback(("%s\nwith GPUSH_TEST_SEED=%d, at size %s\n%s")
    :format(raised, SEED, notes.size, table.concat(notes, "\n")), 2)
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

-- Adds `plan.gpush` cases, twice as many on a GPU, and `plan.cub` for CUB, whose every shape takes
-- nvcc many seconds. `body` gets {impl, type, index, tree(use, type, depth)}. Every third
-- uses plain buffers.
function property.shapes(name, plan, body)
  for _, impl in ipairs(t.impls()) do
    local count = (plan[impl] or 0) * (impl == "gpush" and t.is_real_gpu() and 2 or 1)
    for index = 1, count do add_shape(name, impl, index, plan.types or property.TYPES, body) end
  end
end

-- Runs, warps and tiles hold a power of two of items, or a small multiple of one. Off a GPU, the
-- larger boundaries are approached from one side each, to save time.
local function add_boundaries(sizes, limit)
  for power = 1, math.floor(math.log(limit, 2)) do
    local edge = 1 << power
    local all_sides = edge <= 256 or t.is_real_gpu()
    for _, side in ipairs(all_sides and {-1, 0, 1} or {math.random(-1, 1)}) do
      sizes[#sizes + 1] = edge + side
    end
    if all_sides or edge <= limit // 8 then
      sizes[#sizes + 1] = edge // 2 * model.pick {3, 5, 7} + math.random(-1, 1)
    end
  end
end

function property.at_size(n, body)
  notes.size = n
  body(n)
end

-- Calls `body(n)` around the boundaries of small inputs' tiles, and beyond 33 tiles, where a
-- look-back needs a second round.
function property.at_sizes(type, body)
  local tile, sizes = SMALL_TILE_BYTES // gpu.sizeof(type), {0}
  add_boundaries(sizes, t.is_real_gpu() and 32768 or 4 * tile)
  sizes[#sizes + 1] = 34 * tile + math.random(tile)
  for _, n in ipairs(sizes) do property.at_size(n, body) end
end

return property
