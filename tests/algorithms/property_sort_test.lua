-- sort against the model, through random iterator trees.
local model = require "model"
local property = require "property"

local function test(name, count, types, body)
  property.shapes(name, {gpush = count, cub = 1, types = types}, body)
end

local draw_keys, gather = model.keys, model.gather

local function test_keys(name, types, less)
  test(name, 2, types, function(shape)
    local tree = shape.tree("both")
    property.at_few_sizes(shape.type, function(n)
      local keys = draw_keys(shape.type, n)
      local x, expect = tree:holding(keys)
      x:sort(less, {impl = shape.impl})
      expect(gather(keys, model.sort_order(keys, less)))
    end)
  end)
end

test_keys("sort", {"i32", "f64", "(i64,i32,i16,i8,i8)", "(u8,u8,u8)"})
test_keys("sort by a part of the key", {"i16", "u32"}, function(a, b) return a % 8 > b % 8 end)

test("sort into out", 2, {"f32", "(i16,bool,i16)", "u64"}, function(shape)
  local input, output = shape.tree("read"), shape.tree("both")
  local is_descending = shape.index % 2 == 1
  property.at_few_sizes(shape.type, function(n)
    local keys = draw_keys(shape.type, n)
    local x, expect_input = input:holding(keys)
    local out, expect = output:make(n + math.random(0, 2))
    x:sort {out = out, descending = is_descending, impl = shape.impl}
    expect(gather(keys, model.sort_order(keys, nil, is_descending)))
    expect_input {}
  end)
end)

test("sort with values", 2, {"(f32,u32,i8)", "i64"}, function(shape)
  local key_tree, value_tree = shape.tree("both", "i8"), shape.tree("both")
  property.at_few_sizes(shape.type, function(n)
    local keys, items = draw_keys("i8", n), model.items(shape.type, n)
    local x, expect_keys = key_tree:holding(keys)
    local values, expect_values = value_tree:holding(items)
    x:sort {values = values, impl = shape.impl}
    local order = model.sort_order(keys)
    expect_keys(gather(keys, order))
    expect_values(gather(items, order))
  end)
end)
