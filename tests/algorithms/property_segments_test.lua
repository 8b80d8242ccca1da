-- reduce, argmin and the scans with segments against the model, through random iterator trees.
local folding = require "fold_cases"
local gpu = require "gpush"
local model = require "model"
local property = require "property"
local segmenting = require "segment_cases"
local t = require "check"

local OFFSET_TYPES = {"i32", "i64", "u32"}

local function segments_for(shape, offsets)
  return segmenting.upload(OFFSET_TYPES[shape.index % #OFFSET_TYPES + 1], offsets)
end

local function test_reduce(name, make_operator, plan)
  property.shapes("reduce by " .. name, plan, function(shape)
    local operator = make_operator(shape.type)
    local input, output = shape.tree("read"), shape.tree("write", operator.type)
    property.at_sizes(operator.type, function(n)
      local init = shape.index % 2 == 0 and model.source(operator.type)() or nil
      local items = model.items(shape.type, n)
      local offsets = segmenting.offsets(n, init or operator.zero)
      local x, out, expect = input:holding(items), output:make(#offsets - 1 + math.random(0, 2))
      x:reduce(operator.op, {segments = segments_for(shape, offsets), init = init, out = out,
        impl = shape.impl})
      expect(model.map(segmenting.split(model.map(items, operator.widen), offsets), function(part)
        return model.reduce(part, operator.combine, init or operator.zero)
      end))
    end)
  end)
end

test_reduce("sum", folding.sum, {gpush = 3, cub = 1})
test_reduce("min", folding.min, {gpush = 1, cub = 1})
test_reduce("composition", folding.affine, {gpush = 1, types = {"(i64,i64)", "(u8,i16)"}})

local function best_position(items, is_better)
  local best = 1
  for i = 2, #items do
    if is_better(items[i], items[best]) then best = i end
  end
  return #items > 0 and best - 1 or -1
end

local function is_greater(a, b) return model.ascending(b, a) end

for name, is_better in pairs {argmin = model.ascending, argmax = is_greater} do
  property.shapes(name, {gpush = 1, cub = 1}, function(shape)
    local input = shape.tree("read")
    local outputs = {shape.tree("write", "i64"), shape.tree("write")}
    local zero = gpu.buffer(shape.type, 1)[0]
    property.at_sizes(shape.type, function(n)
      local items, offsets = model.keys(shape.type, n), segmenting.offsets(n, true)
      local x, parts = input:holding(items), segmenting.split(items, offsets)
      local position_out, expect_positions = outputs[1]:make(#parts)
      local item_out, expect_items = outputs[2]:make(#parts)
      x[name](x, {segments = segments_for(shape, offsets), out = {position_out, item_out},
        impl = shape.impl})
      local positions = model.map(parts, function(part) return best_position(part, is_better) end)
      expect_positions(positions)
      expect_items(model.list(#parts, function(s) return parts[s][positions[s] + 1] or zero end))
    end)
  end)
end

-- Lengths on both sides of each change in how many lanes take a row, or in which kernel runs.
property.shapes("rows", {gpush = 1, cub = 1, types = {"i32", "u8", "f64"}}, function(shape)
  local input, operator = shape.tree("read"), folding.sum(shape.type)
  local function sum(row) return model.reduce(row, operator.combine, operator.zero) end
  local function argmax(row) return best_position(row, is_greater) end
  local vector = 16 // gpu.sizeof(shape.type)
  local on_gpu = {1, 2, 3, 5, 8, 127, 128, 512, 513, 1025, 4096, 4097}
  for _, vectors in ipairs(t.is_real_gpu() and on_gpu or {3, 129, 513}) do
    for _, more in ipairs(vectors == 3 and {0, 1, 2, 1 - 3 * vector} or {0, 1}) do
      local length = vector * vectors + more
      property.at_size(length * math.random(2, 20000 // length + 2), function(n)
        local items = model.keys(shape.type, n)
        local x, options = input:holding(items), {segments = length, impl = shape.impl}
        local rows = segmenting.split(items, gpu.steps(0, n, length))
        t.is(x:sum(options), model.map(rows, sum))
        t.is(x:argmax(options), model.map(rows, argmax))
      end)
    end
  end
end)

local function test_scan(scan, name, make_operator, plan, in_place)
  local title = ("%s by %s%s"):format(scan, name, in_place and " in place" or "")
  property.shapes(title, plan, function(shape)
    local operator = make_operator(shape.type)
    local input = shape.tree(in_place and "both" or "read")
    local output = not in_place and shape.tree("write", operator.type)
    property.at_sizes(operator.type, function(n)
      local items, offsets = model.items(shape.type, n), segmenting.offsets(n, true)
      local init = folding.scan_init(scan, operator, shape)
      local x, expect = input:holding(items)
      local out = x
      if output then out, expect = output:make(n + math.random(0, 2)) end
      x[scan](x, operator.op, {segments = segments_for(shape, offsets), init = init, out = out,
        impl = shape.impl})
      expect(segmenting.each(items, offsets, function(part)
        return folding.scan(scan, operator, part, init)
      end))
    end)
  end)
end

test_scan("inclusive_scan", "sum", folding.sum, {gpush = 2, cub = 1})
test_scan("exclusive_scan", "sum", folding.sum, {gpush = 1, cub = 1})
test_scan("inclusive_scan", "max", folding.max, {gpush = 1}, true)
test_scan("exclusive_scan", "composition", folding.affine, {gpush = 1, types = {"(u8,i16)"}})
