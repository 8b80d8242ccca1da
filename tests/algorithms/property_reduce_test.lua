-- reduce against the model, through random iterator trees.
local folding = require "fold_cases"
local model = require "model"
local property = require "property"
local t = require "check"

local function test(name, make_operator, plan)
  property.shapes(name, plan, function(shape)
    local operator = make_operator(shape.type)
    local input = shape.tree("read")
    local output = shape.index % 2 == 0 and shape.tree("write", operator.type)
    property.at_sizes(shape.type, function(n)
      local items = model.items(shape.type, n)
      local init = shape.index % 4 < 2 and model.source(operator.type)() or nil
      local want = model.reduce(model.map(items, operator.widen), operator.combine, init)
        or operator.zero
      if not want then return end
      local x, options = input:holding(items), {init = init, impl = shape.impl}
      if not output then return t.is(x:reduce(operator.op, options), want) end
      local out, expect = output:make(math.random(3))
      options.out = out
      x:reduce(operator.op, options)
      expect {want}
    end)
  end)
end

local function least_and_count(a, count_a, b, count_b) return math.min(a, b), count_a + count_b end

test("sum", folding.sum, {gpush = 6, cub = 2})
test("min", folding.min, {gpush = 3, cub = 1})
test("max", folding.max, {gpush = 3})
test("xor", folding.custom(function(a, b) return a ~ b end, "i64"),
     {gpush = 2, types = {"u8", "i32"}})
test("pairs", folding.custom(least_and_count, "(i64,i64)"),
     {gpush = 2, cub = 1, types = {"(i16,i8)", "(i64,i32)"}})
