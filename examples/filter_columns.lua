-- Filters the rows of a table that is held as columns, in place and in one pass.
-- A zip of buffers is writable, and the predicate gets a row's fields as its arguments.
local id = gpu.buffer("i64", {101, 102, 103, 104, 105})
local price = gpu.buffer("f32", {9.5, 120, 35, 4.25, 18})
local stock = gpu.buffer("u16", {3, 8, 0, 12, 1})

local budget = 50
local function can_buy(_, cost, count) return cost <= budget and count > 0 end
local rows = gpu.zip(id, price, stock):select(can_buy, {inplace = true})

print(rows)
assert(gpu.equal(id:take(#rows), {101, 104, 105}))
assert(gpu.equal(price:take(#rows), {9.5, 4.25, 18}))
assert(gpu.equal(stock:take(#rows), {3, 12, 1}))
