-- The scans against the model, through random iterator trees.
local folding = require "fold_cases"
local gpu = require "gpush"
local model = require "model"
local property = require "property"

local function test(scan, name, make_operator, plan)
  property.shapes(scan .. " by " .. name, plan, function(shape)
    local operator = make_operator(shape.type)
    local input, output = shape.tree("read"), shape.tree("write", operator.type)
    property.at_sizes(operator.type, function(n)
      local items, init = model.items(shape.type, n), folding.scan_init(scan, operator, shape)
      local x, out, expect = input:holding(items), output:make(n + math.random(0, 2))
      x[scan](x, operator.op, {init = init, out = out, impl = shape.impl})
      expect(folding.scan(scan, operator, items, init))
    end)
  end)
end

local function test_in_place(scan, name, make_operator, plan)
  property.shapes(scan .. " in place by " .. name, plan, function(shape)
    local operator, tree = make_operator(shape.type), shape.tree("both")
    property.at_sizes(shape.type, function(n)
      local items, init = model.items(shape.type, n), folding.scan_init(scan, operator, shape)
      local x, expect = tree:holding(items)
      x[scan](x, operator.op, {init = init, out = x, impl = shape.impl})
      expect(folding.scan(scan, operator, items, init))
    end)
  end)
end

-- Carries the latest multiple of 64 forward.
local latest = folding.custom(function(a, b) return gpu.i16(b % 64 == 0 and b or a) end, "i16")

for _, scan in ipairs {"inclusive_scan", "exclusive_scan"} do
  test(scan, "sum", folding.sum, {gpush = 4, cub = 1})
  test(scan, "min", folding.min, {gpush = 2})
  test(scan, "composition", folding.affine,
       {gpush = 2, cub = 1, types = {"(i64,i64)", "(u8,i16)"}})
  test(scan, "the latest", latest, {gpush = 1, types = {"i16"}})
  test_in_place(scan, "sum", folding.sum, {gpush = 2, cub = 1, types = {"i64", "f32", "(f64,i64)"}})
  test_in_place(scan, "max", folding.max, {gpush = 1})
end
