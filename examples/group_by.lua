-- SELECT shop, count(*), sum(amount), max(amount) FROM sales GROUP BY shop
-- A sort brings each shop's rows together, and one reduce_by_key computes all three columns.
local ROWS = 100000
local shop = gpu.random("i32", ROWS, {distribution = "zipf", exponent = 1.1, min = 1, max = 500})
local amount = gpu.random("i32", ROWS, {min = 1, max = 10000})

local sorted_shop, sorted_amount = gpu.buffer("i32", ROWS), gpu.buffer("i32", ROWS)
shop:sort {values = amount, out = sorted_shop, values_out = sorted_amount}

local function as_group(value) return 1, value, value end
local function join(count_a, sum_a, max_a, count_b, sum_b, max_b)
  return count_a + count_b, sum_a + sum_b, math.max(max_a, max_b)
end
local shops, groups = sorted_shop:reduce_by_key(sorted_amount:transform(as_group), join)
print(shops)
print(groups)

-- The same in plain Lua.
local amounts, expected, shop_count = amount:totable(), {}, 0
for row, id in ipairs(shop:totable()) do
  if not expected[id] then expected[id], shop_count = {0, 0, 0}, shop_count + 1 end
  local count, sum, max = table.unpack(expected[id])
  expected[id] = {join(count, sum, max, as_group(amounts[row]))}
end
local in_order = {}
for i, id in ipairs(shops:totable()) do in_order[i] = expected[id] end
assert(#shops == shop_count and gpu.equal(groups, in_order))
