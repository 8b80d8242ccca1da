-- reduce_by_key and the scans with keys against the model, through random iterator trees.
local folding = require "fold_cases"
local model = require "model"
local property = require "property"
local segmenting = require "segment_cases"
local t = require "check"

local KEY_TYPES = {"i32", "u8", "(i16,bool,i16)", "f64", "i16"}

local function key_type(shape) return KEY_TYPES[(shape.index + #shape.type) % #KEY_TYPES + 1] end

local function test_reduce(name, make_operator, plan)
  property.shapes("reduce_by_key by " .. name, plan, function(shape)
    local operator, type = make_operator(shape.type), key_type(shape)
    local key_tree, value_tree = shape.tree("read", type), shape.tree("read")
    local first_tree, total_tree = shape.tree("write", type), shape.tree("write", operator.type)
    property.at_sizes(operator.type, function(n)
      local values, offsets = model.items(shape.type, n), segmenting.offsets(n)
      local keys, count = segmenting.keys(type, offsets), #offsets - 1
      local first_out, expect_firsts = first_tree:make(model.pick {count, n, n + 3})
      local total_out, expect_totals = total_tree:make(model.pick {count, n, n + 3})
      local firsts, totals = key_tree:holding(keys):reduce_by_key(value_tree:holding(values),
        operator.op, {out = {first_out, total_out}, impl = shape.impl})
      t.is({#firsts, #totals}, {count, count})
      expect_firsts(model.unique(keys))
      expect_totals(model.map(segmenting.split(model.map(values, operator.widen), offsets),
        function(run) return model.reduce(run, operator.combine) end))
    end)
  end)
end

test_reduce("sum", folding.sum, {gpush = 3, cub = 2})
test_reduce("composition", folding.affine, {gpush = 1, cub = 1, types = {"(i64,i64)", "(u8,i16)"}})

local function test_scan(scan, name, make_operator, plan)
  property.shapes(scan .. " by " .. name, plan, function(shape)
    local operator, type = make_operator(shape.type), key_type(shape)
    local key_tree, input = shape.tree("read", type), shape.tree("read")
    local output = shape.tree("write", operator.type)
    property.at_sizes(operator.type, function(n)
      local items, offsets = model.items(shape.type, n), segmenting.offsets(n)
      local init, keys = folding.scan_init(scan, operator, shape), segmenting.keys(type, offsets)
      local x, out, expect = input:holding(items), output:make(n + math.random(0, 2))
      x[scan](x, operator.op, {keys = key_tree:holding(keys), init = init, out = out,
        impl = shape.impl})
      expect(segmenting.each(items, offsets, function(run)
        return folding.scan(scan, operator, run, init)
      end))
    end)
  end)
end

test_scan("inclusive_scan", "sum", folding.sum, {gpush = 2, cub = 2})
test_scan("exclusive_scan", "composition", folding.affine,
          {gpush = 1, cub = 1, types = {"(u8,i16)"}})
