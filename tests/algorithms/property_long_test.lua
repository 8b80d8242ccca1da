-- The tunings for large inputs. An input repeats a random list of prime length, which no tile
-- divides, so the model need only run on that list, and the device can compare the rest.
local folding = require "fold_cases"
local gpu = require "gpush"
local model = require "model"
local property = require "property"
local selecting = require "select_cases"
local t = require "check"

local PERIOD, at_long_sizes = property.PERIOD, property.at_long_sizes
local cycle, padded = property.cycle, property.padded

-- The items that the model's `select` keeps, out of `n` items that repeat the list `items`.
local function kept_of_cycle(type, items, n, select)
  local kept = select(items)
  return cycle(type, kept, n // PERIOD * #kept + #select(model.front(items, n % PERIOD)))
end

local function test_selection(name, plan, draw)
  property.shapes(name, plan, function(shape)
    at_long_sizes(shape.type, function(n)
      local items, select, run = draw(shape.type, n)
      local want = kept_of_cycle(shape.type, items, n, select)
      local x, expect_x = padded(shape.type, n, cycle(shape.type, items, n))
      local out, expect = padded(shape.type, #want)
      t.is(#run(x, {out = out, impl = shape.impl}), #want)
      expect(want)
      if shape.impl == "cub" then return end
      t.is(#run(x, {inplace = true}), #want)
      expect_x(want)
    end)
  end)
end

-- Few types, so that the kernels that make and compare the data are shared.
local TYPES = {"i8", "i32", "(i64,i32,i16,i8,i8)", "(u8,u8,u8)"}

test_selection("select", {gpush = 2, cub = 1, types = TYPES}, function(type)
  local items, keep = selecting.items_and_predicate(type, PERIOD)
  return items, function(list) return model.select(list, keep) end,
    function(x, options) return x:select(keep, options) end
end)

test_selection("select_flagged", {gpush = 1, types = TYPES}, function(type, n)
  local flags = model.pattern(PERIOD)
  local stored = cycle("bool", flags, n):collect()
  return model.items(type, PERIOD), function(list) return model.select_flagged(list, flags) end,
    function(x, options) return x:select_flagged(stored, options) end
end)

test_selection("unique", {gpush = 2, types = TYPES}, function(type)
  local items, source = selecting.runs(type, PERIOD), model.source(type)
  -- No run of equal items may reach from one period into the next.
  while model.same(items[1], items[PERIOD]) do items[PERIOD] = source() end
  return items, model.unique, gpu.unique
end)

property.shapes("partition", {gpush = 2, types = TYPES}, function(shape)
  at_long_sizes(shape.type, function(n)
    local items, keep = selecting.items_and_predicate(shape.type, PERIOD)
    local x, out = padded(shape.type, n, cycle(shape.type, items, n)), padded(shape.type, n)
    for side, result in ipairs {x:partition(keep, {out = out})} do
      local function part(list) return (select(side, model.partition(list, keep))) end
      t.is({gpu.equal(result, kept_of_cycle(shape.type, items, n, part))}, {true})
    end
  end)
end)

property.shapes("sums", {gpush = 2, types = {"i8", "i32"}}, function(shape)
  at_long_sizes(shape.type, function(n)
    local items = model.items(shape.type, PERIOD)
    local sums = model.inclusive_scan(model.join({0}, items), folding.sum(shape.type).combine)
    local before = gpu.buffer("i64", sums)
    local want = gpu.counting():transform(function(i)
      return i // PERIOD * before[PERIOD] + before[i % PERIOD]
    end)
    local x = padded(shape.type, n, cycle(shape.type, items, n))
    local out, expect = padded("i64", n)
    t.is(x:reduce(), n // PERIOD * sums[PERIOD + 1] + sums[n % PERIOD + 1])
    x:exclusive_scan {out = out}
    expect(want:slice(0, n))
    x:inclusive_scan {out = out}
    expect(want:slice(1, n))
  end)
end)

t.case("a copy and a select read strides, which they prefetch, up to a buffer's ends", function()
  at_long_sizes("i32", function(n)
    local x <close> = gpu.buffer("i32", n):sequence()
    for _, step in ipairs {1, -1, 2, -2, 3} do
      local view = (step < 0 and x:reverse() or x):strided(math.abs(step))
      local want = gpu.counting(step < 0 and n - 1 or 0, step):take(#view)
      t.is({gpu.equal(view:collect(), want)}, {true})
      t.is({gpu.equal(view:select("x >= 0"), want)}, {true})
    end
  end)
end)
