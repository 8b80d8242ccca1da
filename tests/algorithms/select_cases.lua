-- The property tests that the selecting algorithms share. `prepare(shape)` returns a function that
-- takes a size, and returns the items, the items that should be kept, and `run(x, options)`.
local model = require "model"
local property = require "property"
local t = require "check"

local selecting = {}

-- The predicate looks at the first field, and passes items in one of the model's patterns.
function selecting.items_and_predicate(type, n)
  local source, wanted = model.source(type), math.random(2) == 1
  local function keep(v) return (v % 2 < 1) == wanted end
  local items = model.map(model.pattern(n), function(passes)
    local item
    repeat item = source() until model.call(keep, item) == passes
    return item
  end)
  return items, keep
end

-- Runs of equal items. Some neighbours differ in one field only.
function selecting.runs(item_type, n)
  local source = model.source(item_type)
  local item = source()
  return model.map(model.pattern(n), function(changes)
    if not changes then return item end
    local other = source()
    if type(item) == "table" and math.random(2) == 1 then
      local mixed, field = model.front(item, #item), math.random(#item)
      mixed[field], other = other[field], mixed
    end
    item = other
    return item
  end)
end

function selecting.into_outputs(name, plan, prepare)
  property.shapes(name, plan, function(shape)
    local input, output, trial = shape.tree("read"), shape.tree("write"), prepare(shape)
    property.at_sizes(shape.type, function(n)
      local items, kept, run = trial(n)
      local x, expect_input = input:holding(items)
      local out, expect = output:make(model.pick {#kept, n, n + 3})
      t.is(#run(x, {out = out, impl = shape.impl}), #kept)
      expect(kept)
      expect_input {}
    end)
  end)
end

function selecting.in_place(name, plan, prepare)
  property.shapes(name .. " in place", plan, function(shape)
    local tree, trial = shape.tree("both"), prepare(shape)
    property.at_sizes(shape.type, function(n)
      local items, kept, run = trial(n)
      local x, expect = tree:holding(items)
      t.is(#run(x, {inplace = true, impl = shape.impl}), #kept)
      expect(kept)
    end)
  end)
end

return selecting
