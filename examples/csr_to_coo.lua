-- Turns the row offsets of a sparse matrix (CSR) into a row number for each entry (COO).
-- The rows' numbers and sizes are iterators, so one batched copy needs no temporary buffer.
local offsets = gpu.buffer("i32", {0, 2, 2, 5, 6})
local rows = #offsets - 1

local sizes = gpu.zip(offsets:take(rows), offsets:slice(1)):transform("y - x")
local coo_rows = gpu.buffer("i32", offsets[rows])
gpu.copy_batched(gpu.repeats(gpu.counting()), gpu.ranges(coo_rows, offsets), sizes)

print(coo_rows)
assert(gpu.equal(coo_rows, {0, 0, 2, 2, 2, 3}))
