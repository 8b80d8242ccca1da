-- Run-length decoding is a batched copy whose sources repeat one value each.
local values = gpu.buffer("i32", {7, 3, 9, 5})
local lengths = gpu.buffer("i32", {2, 4, 0, 1})

local starts = lengths:exclusive_scan()
local decoded = gpu.buffer("i32", lengths:reduce())
gpu.copy_batched(gpu.repeats(values), gpu.ranges(decoded, starts), lengths)

print(decoded)
assert(gpu.equal(decoded, {7, 7, 3, 3, 3, 3, 5}))
