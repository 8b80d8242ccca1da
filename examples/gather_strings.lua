-- Gathers strings by number from a column that is stored as bytes and offsets.
-- Permutations pick each string's start and size, and a scan packs the results.
local text = "applefigbananakiwi"
local bytes = gpu.buffer("u8", {text:byte(1, -1)})
local offsets = gpu.buffer("i32", {0, 5, 8, 14, 18})
local wanted = gpu.buffer("i32", {3, 1, 1, 0})

local starts = offsets:permutation(wanted)
local ends = offsets:slice(1):permutation(wanted)
local sizes = gpu.zip(starts, ends):transform("y - x")

local gathered = gpu.buffer("u8", sizes:reduce())
gpu.memcpy_batched(gpu.ranges(bytes, starts), gpu.ranges(gathered, sizes:exclusive_scan()), sizes)

local result = string.char(table.unpack(gathered:totable()))
print(result)
assert(result == "kiwifigfigapple")
