-- copy, fill, sequence and equal against the model, through random iterator trees.
local gpu = require "gpush"
local model = require "model"
local property = require "property"
local t = require "check"

local random = math.random

property.shapes("copy", {gpush = 9, cub = 2}, function(shape)
  local input, output = shape.tree("read"), shape.tree("write")
  property.at_sizes(shape.type, function(n)
    local items = model.items(shape.type, n)
    local x, expect_input = input:holding(items)
    local out, expect = output:make(n + random(0, 2))
    gpu.copy(x, out, {impl = shape.impl})
    expect(items)
    expect_input {}
  end)
end)

property.shapes("fill", {gpush = 3, cub = 1}, function(shape)
  local output = shape.tree("write")
  property.at_sizes(shape.type, function(n)
    local value = model.source(shape.type)()
    local out, expect = output:make(n)
    gpu.fill(out, value, {impl = shape.impl})
    expect(model.list(n, function() return value end))
  end)
end)

local stored_as = {
  i8 = function(v) return (v + 128) % 256 - 128 end,
  u16 = function(v) return v % 65536 end,
  i64 = function(v) return v end,
}

property.shapes("sequence", {gpush = 3, cub = 1, types = {"i8", "u16", "i64"}}, function(shape)
  local output = shape.tree("both")
  property.at_sizes(shape.type, function(n)
    local init, step = random(-1 << 40, 1 << 40), random(-1000, 1000)
    local out, expect = output:make(n)
    gpu.sequence(out, init, step, {impl = shape.impl})
    expect(model.list(n, function(i) return stored_as[shape.type](init + (i - 1) * step) end))
  end)
end)

local function other_than(item, source)
  local other = source()
  return model.same(item, other) and other_than(item, source) or other
end

property.shapes("equal", {gpush = 3, cub = 1}, function(shape)
  local left, right, source = shape.tree("read"), shape.tree("read"), model.source(shape.type)
  property.at_sizes(shape.type, function(n)
    local items, options = model.items(shape.type, n), {impl = shape.impl}
    local x = left:holding(items)
    t.is({gpu.equal(x, (right:holding(items)), options)}, {true})
    if n == 0 then return end
    local first = model.pick {1, random(n), n}
    for _, i in ipairs(first < n and {first, random(first + 1, n)} or {first}) do
      items[i] = other_than(items[i], source)
    end
    t.is({gpu.equal(x, (right:holding(items)), options)}, {false, first - 1})
  end)
end)
