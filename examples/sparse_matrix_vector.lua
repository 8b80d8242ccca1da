-- A sparse matrix times a vector is one segmented sum. The matrix is in CSR form, and the lengths
-- of its rows follow a power law: most have a few entries, and some have thousands.
local ENTRIES, COLUMNS = 100000, 5000
local row_offsets = gpu.random_segments(ENTRIES, {distribution = "powerlaw", max = COLUMNS})
local columns = gpu.random("i32", ENTRIES, {min = 0, max = COLUMNS - 1})
local entries, x = gpu.random("f64", ENTRIES), gpu.random("f64", COLUMNS)

-- The gather and the products are fused into the sum's kernel.
local y = (entries * x:permutation(columns)):sum {segments = row_offsets}
print(y)

-- The same in plain Lua, whose lists count from 1.
local offsets, column_of = row_offsets:totable(), columns:totable()
local entry_list, x_list, expected = entries:totable(), x:totable(), {}
for row = 1, #offsets - 1 do
  expected[row] = 0
  for i = offsets[row] + 1, offsets[row + 1] do
    expected[row] = expected[row] + entry_list[i] * x_list[column_of[i] + 1]
  end
end
assert(gpu.equal(y, expected, {tolerance = 1e-12}))
