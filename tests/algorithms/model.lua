-- Random data, list helpers, and the models that several tests share: algorithms in plain Lua, on
-- lists. An item is a number, a boolean, or for a tuple a list of its fields.
local model = {}

local random = math.random

function model.fields(type)
  local fields = {}
  for field in type:gmatch("%w+") do fields[#fields + 1] = field end
  return fields
end

function model.type_of(fields)
  return #fields == 1 and fields[1] or "(" .. table.concat(fields, ",") .. ")"
end

function model.list(n, item_at)
  local list = {}
  for i = 1, n do list[i] = item_at(i) end
  return list
end

function model.map(list, f) return model.list(#list, function(i) return f(list[i]) end) end
function model.front(list, n) return table.move(list, 1, n, 1, {}) end
function model.join(a, b) return table.move(b, 1, #b, #a + 1, model.front(a, #a)) end
function model.pick(list) return list[random(#list)] end

function model.reverse(list)
  return model.list(#list, function(i) return list[#list + 1 - i] end)
end

function model.shuffled(list)
  list = model.front(list, #list)
  for i = #list, 2, -1 do
    local other = random(i)
    list[i], list[other] = list[other], list[i]
  end
  return list
end

-- Floats are small multiples of 1/4, so that their sums are exact in any order. A u64 stays below
-- 2^63, where Lua's comparisons agree with unsigned ones.
local function scalar_source(type)
  if type == "bool" then return function() return random(2) == 1 end end
  local kind, bits = type:sub(1, 1), tonumber(type:sub(2))
  if kind == "f" then return function() return random(-400, 400) / 4 end end
  local high = (kind == "u" and bits < 64 and 1 << bits or 1 << bits - 1) - 1
  local low = kind == "u" and 0 or -high - 1
  return function() return random(low, high) end
end

-- A function that gives a new random item at each call.
function model.source(type)
  local sources = model.map(model.fields(type), scalar_source)
  if #sources == 1 then return sources[1] end
  return function()
    local item = {}
    for i = 1, #sources do item[i] = sources[i]() end
    return item
  end
end

function model.items(type, n) return model.list(n, model.source(type)) end

-- A list of booleans of which none, all, few, most or half are true, or which has runs of equal
-- items long enough to fill whole tiles.
function model.pattern(n)
  local share = model.pick {0, 1, 0.01, 0.99, 0.5, 0.5, false, false}
  if share then return model.list(n, function() return random() < share end) end
  local value, mean_run = random(2) == 1, n // 4 + 2
  return model.list(n, function()
    if random(mean_run) == 1 then value = not value end
    return value
  end)
end

function model.same(a, b)
  if type(a) ~= "table" then return a == b end
  for i = 1, #a do
    if a[i] ~= b[i] then return false end
  end
  return true
end

-- Calls `f` as a device function is called: with a tuple's fields as its arguments.
function model.call(f, item)
  if type(item) == "table" then return f(table.unpack(item)) end
  return f(item)
end

function model.call_pair(f, left, right)
  if type(left) == "table" then return f(table.unpack(model.join(left, right))) end
  return f(left, right)
end

local function where(items, is_kept)
  local kept = {}
  for i = 1, #items do
    if is_kept(i) then kept[#kept + 1] = items[i] end
  end
  return kept
end

function model.select(items, keep)
  return where(items, function(i) return model.call(keep, items[i]) end)
end

function model.select_flagged(items, flags)
  return where(items, function(i) return flags[i] and flags[i] ~= 0 end)
end

function model.unique(items, equal)
  return where(items, function(i)
    if i == 1 then return true end
    if equal then return not model.call_pair(equal, items[i - 1], items[i]) end
    return not model.same(items[i - 1], items[i])
  end)
end

function model.partition(items, keep)
  return model.select(items, keep), model.select(items, function(...) return not keep(...) end)
end

-- Turns a device function of two items' fields into a function of the two items.
function model.on_items(op)
  return function(left, right)
    if type(left) == "table" then return {model.call_pair(op, left, right)} end
    return op(left, right)
  end
end

function model.inclusive_scan(items, op, init)
  local total = init
  return model.map(items, function(item)
    total = total == nil and item or op(total, item)
    return total
  end)
end

function model.exclusive_scan(items, op, init)
  return model.front(model.join({init}, model.inclusive_scan(items, op, init)), #items)
end

function model.reduce(items, op, init)
  return model.inclusive_scan(items, op, init)[#items] or init
end

function model.ascending(a, b)
  if type(a) == "boolean" then return b and not a end
  if type(a) ~= "table" then return a < b end
  for i = 1, #a do
    if a[i] ~= b[i] then return model.ascending(a[i], b[i]) end
  end
  return false
end

-- `less`, or else the default order, as a function of two items.
function model.order(less)
  return less and function(a, b) return model.call_pair(less, a, b) end or model.ascending
end

-- Keys to be ordered: few distinct ones, or many; at random, in order or in reverse.
function model.keys(type, n)
  local pool = model.items(type, model.pick {1, 3, 100, n + 1})
  local keys, arrangement = model.list(n, function() return model.pick(pool) end), random(4)
  if arrangement <= 2 then table.sort(keys, model.ascending) end
  return arrangement == 1 and model.reverse(keys) or keys
end

function model.gather(items, order) return model.map(order, function(i) return items[i] end) end

-- The positions of the keys, counting from 1, in stable sorted order.
function model.sort_order(keys, less, is_descending)
  local ascending = model.order(less)
  local before = is_descending and function(a, b) return ascending(b, a) end or ascending
  local order = model.list(#keys, function(i) return i end)
  table.sort(order, function(i, j)
    if i < j then return not before(keys[j], keys[i]) end
    return before(keys[i], keys[j])
  end)
  return order
end

function model.sort(keys, less) return model.gather(keys, model.sort_order(keys, less)) end

-- `source(r, j)` is item `j` of range `r`; both count from 0, as the offsets do.
function model.copy_batched(source, out, offsets, sizes)
  for r, size in ipairs(sizes) do
    for j = 0, size - 1 do out[offsets[r] + j + 1] = source(r - 1, j) end
  end
  return out
end

return model
