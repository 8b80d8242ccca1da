-- unique and partition against the model, through random iterator trees.
local model = require "model"
local property = require "property"
local selecting = require "select_cases"
local t = require "check"

local function same_parity(a, b) return (a % 2 < 1) == (b % 2 < 1) end

local function prepare_unique(shape)
  local equal = shape.index % 2 == 0 and #model.fields(shape.type) == 1 and same_parity or nil
  return function(n)
    local items = selecting.runs(shape.type, n)
    return items, model.unique(items, equal), function(x, options)
      options.equal = equal
      return x:unique(options)
    end
  end
end

selecting.into_outputs("unique", {gpush = 6, cub = 2}, prepare_unique)
selecting.in_place("unique", {gpush = 4}, prepare_unique)

t.case("CUB's unique works in place from CCCL 3.4 on", function()
  t.on_gpu()
  local x = gpu.buffer("i32", {1, 1, 2, 4, 4, 1})
  t.is(x:unique {inplace = true, impl = "cub"}, {1, 2, 4, 1})
  t.is(x:take(4), {1, 2, 4, 1})
end)

property.shapes("partition", {gpush = 6, cub = 2}, function(shape)
  local input, output = shape.tree("read"), shape.tree("write")
  property.at_sizes(shape.type, function(n)
    local items, keep = selecting.items_and_predicate(shape.type, n)
    local passing, failing = model.partition(items, keep)
    local out, expect = output:make(n + math.random(0, 2))
    local front, back = input:holding(items):partition(keep, {out = out, impl = shape.impl})
    t.is({#front, #back}, {#passing, #failing})
    expect(model.join(passing, model.reverse(failing)))
  end)
end)
