-- lower_bound and upper_bound.
local gpu = require "gpush"
local model = require "model"
local property = require "property"
local t = require "check"

local NAN = 0 / 0

local function i32(list) return gpu.buffer("i32", list) end

t.case("zeros of both signs are equal, and NaN is last", function()
  local x, needles = {-1, -0.0, 0.0, 2, NAN}, {0.0, -5, NAN, math.huge}
  t.is({gpu.lower_bound(x, needles), gpu.upper_bound(x, needles)}, {{1, 0, 4, 4}, {3, 0, 5, 4}})
  t.is({gpu.lower_bound({}, needles), gpu.lower_bound(x, {})}, {{0, 0, 0, 0}, {}})
end)

t.case("a needle need not fit the sorted input's type", function()
  t.is(gpu.buffer("u8", {0, 2, 255}):lower_bound {-1, 1.5, 256}, {0, 1, 3})
end)

t.case("the sorted input may be longer than any memory", function()
  local needles = {(1 << 39) + 1, -1, 1 << 50}
  t.is(gpu.counting():take(1 << 40):lower_bound(needles), {(1 << 39) + 1, 0, 1 << 40})
end)

t.case("the traffic has at most one sorted item for each needle", function()
  t.not_on_shim("cannot time anything")
  local x, needles = i32 {1, 2, 3}, i32 {2, 2}
  local time = gpu.timeit(function() x:lower_bound(needles) end, {timeout = 0})
  t.is({time.elements, time.bytes}, {2, 2 * (4 + 4 + 8)})
end)

t.case("misuse is named", function()
  local x = i32 {1, 2}
  t.fails("the needles", function() x:lower_bound(1) end)
  t.fails(":take(n)", function() gpu.counting():upper_bound(x) end)
  t.fails("cannot be compared", function() x:zip(x):lower_bound(x) end)
  t.fails("too short", function() x:lower_bound(x, {out = i32 {0}}) end)
  t.fails("overlap", function() x:lower_bound({1}, {out = x:slice(1)}) end)
end)

-- How many of the sorted items pass a test that the first of them do.
local function count_front(sorted, passes)
  local low, high = 0, #sorted
  while low < high do
    local middle = (low + high) // 2
    if passes(sorted[middle + 1]) then low = middle + 1 else high = middle end
  end
  return low
end

local function test(name, plan, less)
  local before, is_upper = model.order(less), name:find("^upper")
  property.shapes(name, plan, function(shape)
    local haystack, input = shape.tree("read"), shape.tree("read")
    local output = shape.tree("write", "i32")
    property.at_few_sizes(shape.type, function(n)
      local sorted = model.sort(model.keys(shape.type, math.random(0, model.pick {9, 3000})), less)
      local pool = model.join(sorted, model.items(shape.type, 50))
      local needles = model.list(n, function() return model.pick(pool) end)
      if math.random(2) == 1 then needles = model.sort(needles, less) end
      local out, expect = output:make(n + math.random(0, 2))
      gpu[name:match("%S+")](haystack:holding(sorted), input:holding(needles), less,
                             {out = out, impl = shape.impl})
      expect(model.map(needles, function(needle)
        return count_front(sorted, function(item)
          if is_upper then return not before(needle, item) end
          return before(item, needle)
        end)
      end))
    end)
  end)
end

test("lower_bound", {gpush = 2, cub = 1})
test("upper_bound by a part of the key", {gpush = 1, cub = 1, types = {"i16", "u32", "i64"}},
     function(a, b) return a % 64 > b % 64 end)
