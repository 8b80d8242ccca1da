-- The operators that the property tests of reduce and the scans share. Each is made for a type of
-- item, and has `op` for gpush, `combine` for the model, the accumulator's `type`, `widen` to take
-- an item to that type, and `zero` if it needs no init.
local model = require "model"

local folding = {}

local function same(item) return item end

local function by_field(f)
  return function(a, b)
    if type(a) ~= "table" then return f(a, b) end
    return model.list(#a, function(i) return f(a[i], b and b[i]) end)
  end
end

local function sum_type(field)
  return (field == "u64" or field:find("^f")) and field or "i64"
end

local function as_number(v) return v == true and 1 or v or 0 end

function folding.sum(item_type)
  local fields = model.map(model.fields(item_type), sum_type)
  local zeros = model.map(fields, function(field) return field:find("^f") and 0.0 or 0 end)
  return {
    op = "sum",
    combine = by_field(function(a, b) return a + b end),
    type = model.type_of(fields),
    widen = by_field(as_number),
    zero = #zeros == 1 and zeros[1] or zeros,
  }
end

function folding.min(type)
  local function smaller(a, b) return model.ascending(b, a) and b or a end
  return {op = "min", combine = smaller, type = type, widen = same}
end

function folding.max(type)
  local function larger(a, b) return model.ascending(a, b) and b or a end
  return {op = "max", combine = larger, type = type, widen = same}
end

-- For a device function whose result has the type `type`.
function folding.custom(op, type)
  return function() return {op = op, combine = model.on_items(op), type = type, widen = same} end
end

-- Composes v -> a * v + b, which does not commute. Odd factors never multiply to zero.
folding.affine = folding.custom(function(a1, b1, a2, b2)
  return (a1 | 1) * (a2 | 1), b1 * (a2 | 1) + b2
end, "(i64,i64)")

-- An init where a scan needs one, and for every second shape.
function folding.scan_init(scan, operator, shape)
  local is_needed = scan == "exclusive_scan" and not operator.zero
  if is_needed or shape.index % 2 == 0 then return model.source(operator.type)() end
end

function folding.scan(scan, operator, items, init)
  return model[scan](model.map(items, operator.widen), operator.combine, init or operator.zero)
end

return folding
