-- The rows of the cross-check. To add one, write its function in calls.cu and call `add` here.

---One piece of work, written twice over the same buffers.
---@class crosscheck.Work
---@field arguments any[] For the C++ function, without its temporary storage and its stream.
---@field gpush fun() The same work with `impl = "cub"`.
---@field outputs any[] The buffers that both write, which are compared.
---@field reset? fun() Restores the input of work in place.

---@class crosscheck.Row
---@field name string The name of its function in calls.cu.
---@field type string The item type, which is that function's template argument.
---@field setup fun(type: string, n: integer): crosscheck.Work
---@field has_no_storage? boolean The function takes no temporary storage.
---@field waits? boolean The call waits for the device.

---@type crosscheck.Row[]
local rows = {}

---Adds a row for each type.
---@param name string
---@param types string Separated by spaces.
---@param setup fun(type: string, n: integer): crosscheck.Work
---@param traits? {has_no_storage: boolean?, waits: boolean?}
local function add(name, types, setup, traits)
  traits = traits or {}
  for type in types:gmatch("%S+") do
    rows[#rows + 1] = {name = name, type = type, setup = setup,
      has_no_storage = traits.has_no_storage, waits = traits.waits}
  end
end

local NO_STORAGE = {has_no_storage = true}

---@return table options
local function into(out) return {out = out, impl = "cub"} end

---Whole numbers from 0 to `max`, in any type.
local function whole(type, n, max)
  local drawn <close> = gpu.random("u8", n, {max = max})
  return drawn:copy(gpu.buffer(type, n))
end

local function new_count() return gpu.buffer("i64", 1) end

-- The functions capture these, as a C++ functor holds them.
local limit, second_limit, scale = 50, 75, 3
local function below(x) return x < limit end
local function below_second(x) return x < second_limit end
local function add_scaled(a, b) return a + scale * b end

---The setup of a call from one buffer to another, whose C++ arguments are those two and `n`.
---@param call fun(x: any, out: any)
---@param make_input? fun(type: string, n: integer): any By default random items.
---@param make_output? fun(type: string, n: integer): any By default a buffer like the input.
local function in_and_out(call, make_input, make_output)
  return function(type, n)
    local x, out = (make_input or gpu.random)(type, n), (make_output or gpu.buffer)(type, n)
    return {arguments = {x, out, n}, outputs = {out}, gpush = function() call(x, out) end}
  end
end

-- Copies

local function copy(x, out) x:copy(out, {impl = "cub"}) end

add("copy", "i8 i64", in_and_out(copy), NO_STORAGE)

add("to_float", "i8 bf16", in_and_out(copy, nil, function(_, n) return gpu.buffer("f32", n) end),
  NO_STORAGE)

add("triad", "i8 f32", function(type, n)
  local a, b, out = whole(type, n, 99), whole(type, n, 99), gpu.buffer(type, n)
  local sums = gpu.zip(a, b):transform(add_scaled)
  return {arguments = {a, b, out, n, scale}, outputs = {out},
    gpush = function() copy(sums, out) end}
end, NO_STORAGE)

add("fill", "i8 i64", function(type, n)
  local out = gpu.buffer(type, n)
  return {arguments = {out, n, 7}, outputs = {out},
    gpush = function() out:fill(7, {impl = "cub"}) end}
end, NO_STORAGE)

add("sequence", "i8 i64", function(type, n)
  local out = gpu.buffer(type, n)
  return {arguments = {out, n}, outputs = {out},
    gpush = function() out:sequence(0, 1, {impl = "cub"}) end}
end, NO_STORAGE)

-- Each side raises an error if it finds a difference.
add("equal", "i8 f64", function(type, n)
  local a = gpu.random(type, n)
  local b = a:collect()
  return {arguments = {a, b, n}, outputs = {},
    gpush = function() assert(a:equal(b, {impl = "cub"})) end}
end, {waits = true})

-- Selecting. Each row keeps about half of its items.

---The setup of a call with a predicate.
---@param method string
local function by_predicate(method)
  return function(type, n)
    local x, out = whole(type, n, 99), gpu.buffer(type, n)
    return {arguments = {x, out, new_count(), n, limit}, outputs = {out},
      gpush = function() x[method](x, below, into(out)) end}
  end
end

add("select_if", "i8 f16 i32 i64", by_predicate("select"))
add("partition", "i8 i64", by_predicate("partition"))

add("three_way_partition", "i8 i32", function(type, n)
  local x, outputs = whole(type, n, 99), {}
  for i = 1, 3 do outputs[i] = gpu.buffer(type, n) end
  local counts = gpu.buffer("i64", 2)
  return {outputs = outputs,
    arguments = {x, outputs[1], outputs[2], outputs[3], counts, n, limit, second_limit},
    gpush = function() x:partition(below, below_second, into(outputs)) end}
end)

add("select_in_place", "i16", function(type, n)
  local original, x = whole(type, n, 99), gpu.buffer(type, n)
  return {arguments = {x, new_count(), n, limit}, outputs = {x},
    reset = function() original:copy(x) end, gpush = function() x:select(below, into(x)) end}
end)

add("select_flagged", "i8 i64", function(type, n)
  local x, flags, out = gpu.random(type, n), gpu.random("bool", n), gpu.buffer(type, n)
  return {arguments = {x, flags, out, new_count(), n}, outputs = {out},
    gpush = function() x:select_flagged(flags, into(out)) end}
end)

add("unique", "i8 i64 i128", function(type, n)
  local x, out = whole(type, n, 1), gpu.buffer(type, n)
  return {arguments = {x, out, new_count(), n}, outputs = {out},
    gpush = function() x:unique(into(out)) end}
end)

add("unique_by_key", "i32", function(type, n)
  local keys, values = whole(type, n, 1), gpu.random(type, n)
  local outputs = {gpu.buffer(type, n), gpu.buffer(type, n)}
  return {arguments = {keys, values, outputs[1], outputs[2], new_count(), n}, outputs = outputs,
    gpush = function() keys:unique {values = values, out = outputs, impl = "cub"} end}
end)

add("run_lengths", "i8 i64", function(type, n)
  local x, outputs = whole(type, n, 1), {gpu.buffer(type, n), gpu.buffer("i32", n)}
  return {arguments = {x, outputs[1], outputs[2], new_count(), n}, outputs = outputs,
    gpush = function() x:run_lengths(into(outputs)) end}
end)

-- Reducing and scanning

---Few enough ones among zeros that every float type adds them exactly, in any order.
local function summable(type, n)
  if not type:find("f") then return gpu.random(type, n) end
  local drawn <close> = gpu.random("u8", n)
  return drawn:transform("x < 8"):copy(gpu.buffer(type, n))
end

---@param op string
---@param total? string The result's type; by default the items'.
local function reducing(op, total)
  return in_and_out(function(x, out) x:reduce(op, into(out)) end, summable,
    function(type) return gpu.buffer(total or type, 1) end)
end

---@param method string
---@param op string
local function scanning(method, op)
  return in_and_out(function(x, out) x[method](x, op, into(out)) end, summable)
end

add("reduce_sum", "i8 f64", reducing("sum"))
add("reduce_to_i64", "i32", reducing("sum", "i64"))
add("reduce_to_f32", "f16", reducing("sum", "f32"))
add("reduce_max", "i16 f32", reducing("max"))
add("inclusive_sum", "i8 i32 f32", scanning("inclusive_scan", "sum"))
add("exclusive_sum", "i16 i64 i128", scanning("exclusive_scan", "sum"))
add("inclusive_max", "i8 f32", scanning("inclusive_scan", "max"))

-- Segments and keys, in runs of 1 to 1024 items.

local function offsets_for(n) return gpu.random_segments(n, {min = 1, max = 1024, type = "i32"}) end

---The setup of a call whose C++ arguments are the input, the output, the offsets and their count.
---@param method string
local function by_segments(method)
  return function(type, n)
    local x, offsets = summable(type, n), offsets_for(n)
    local out = gpu.buffer(type, method == "sum" and #offsets - 1 or n)
    return {arguments = {x, out, offsets, #offsets - 1}, outputs = {out},
      gpush = function() x[method](x, {segments = offsets, out = out, impl = "cub"}) end}
  end
end

add("segmented_sum", "f32", by_segments("sum"))
add("segmented_scan", "f32", by_segments("inclusive_scan"))

add("row_sums", "f32", function(type, n)
  local x, out, length = summable(type, n), gpu.buffer(type, n // 64), 64
  return {arguments = {x, out, #out, length}, outputs = {out},
    gpush = function() x:sum {segments = length, out = out, impl = "cub"} end}
end)

-- CUB writes pairs, so gpush's two outputs are the fields of one buffer.
add("segmented_argmin", "i32", function(type, n)
  local x, offsets = gpu.random(type, n), offsets_for(n)
  local bests = gpu.buffer(type, 2 * (#offsets - 1))
  local options = {segments = offsets, out = {bests:strided(2), bests:slice(1):strided(2)},
    impl = "cub"}
  return {arguments = {x, bests, offsets, #offsets - 1}, outputs = {bests},
    gpush = function() x:argmin(options) end}
end)

add("reduce_by_key", "i32", function(type, n)
  local keys, values = offsets_for(n):segment_ids(type), summable("f32", n)
  local outputs = {gpu.buffer(type, n), gpu.buffer("f32", n)}
  return {arguments = {keys, outputs[1], values, outputs[2], new_count(), n}, outputs = outputs,
    gpush = function() keys:reduce_by_key(values, into(outputs)) end}
end)

add("scan_by_key", "i32", function(type, n)
  local keys, values = offsets_for(n):segment_ids(type), summable("f32", n)
  local out = gpu.buffer("f32", n)
  return {arguments = {keys, values, out, n}, outputs = {out},
    gpush = function() values:inclusive_scan {keys = keys, out = out, impl = "cub"} end}
end)

-- Searching

add("count", "i8 f32", function(type, n)
  local x, out = whole(type, n, 99), new_count()
  return {arguments = {x, out, n, limit}, outputs = {out},
    gpush = function() x:count(below, into(out)) end}
end)

add("where", "i8 i64", function(type, n)
  local x, out = whole(type, n, 99), gpu.buffer("i32", n)
  return {arguments = {x, out, new_count(), n, limit}, outputs = {out},
    gpush = function() x:where(below, into(out)) end}
end)

-- The only match is in the middle.
add("find", "i8 i64", function(type, n)
  local x, out = gpu.buffer(type, n):fill(limit), new_count()
  x[n // 2] = 0
  return {arguments = {x, out, n, limit}, outputs = {out},
    gpush = function() x:find(below, into(out)) end}
end)

add("argmin", "i8 f32 i64", function(type, n)
  local x, outputs = gpu.random(type, n), {new_count(), gpu.buffer(type, 1)}
  return {arguments = {x, outputs[1], outputs[2], n}, outputs = outputs,
    gpush = function() x:argmin(into(outputs)) end}
end)

-- Sorting

add("sort", "i8 i32 i64 f32", in_and_out(function(x, out) x:sort(into(out)) end))
add("sort_by_less", "i16 i64", in_and_out(function(x, out) x:sort("x > y", into(out)) end))

add("sort_pairs", "i32", function(type, n)
  local original, keys, values = gpu.random(type, n), gpu.buffer(type, n), gpu.buffer("i32", n)
  return {
    arguments = {keys, gpu.buffer(type, n), values, gpu.buffer("i32", n), n},
    outputs = {keys, values},
    reset = function() original:copy(keys) values:sequence() end,
    gpush = function() keys:sort {values = values, impl = "cub"} end,
  }
end)

add("sort_descending", "f32", in_and_out(function(x, out)
  x:sort {descending = true, method = "radix", out = out, impl = "cub"}
end))

add("sort_pairs_copy", "i32", function(type, n)
  local keys, values = gpu.random(type, n), gpu.buffer("i32", n):sequence()
  local out, values_out = gpu.buffer(type, n), gpu.buffer("i32", n)
  local options = {values = values, values_out = values_out, out = out, impl = "cub"}
  return {arguments = {keys, out, values, values_out, n}, outputs = {out, values_out},
    gpush = function() keys:sort(options) end}
end)

-- The results are in no order. They can be compared because the greatest item occurs k times.
add("top_k", "f32", function(type, n)
  local x, out = gpu.random(type, n), gpu.buffer(type, 32)
  x:strided(n // #out):fill(1)
  return {arguments = {x, out, n, #out}, outputs = {out},
    gpush = function() x:top_k(#out, {sorted = false, out = out, impl = "cub"}) end}
end)

add("segmented_sort", "i32", function(type, n)
  local x, out = gpu.random(type, n), gpu.buffer(type, n)
  local offsets = gpu.random_segments(n, {min = 1, max = 64, type = "i32"})
  return {arguments = {x, out, n, offsets, #offsets - 1}, outputs = {out},
    gpush = function() x:sort {segments = offsets, out = out, impl = "cub"} end}
end, {waits = true})

add("sort_rows_by_less", "i32", function(type, n)
  local x, out, length = gpu.random(type, n), gpu.buffer(type, n), 256
  return {arguments = {x, out, gpu.buffer("i32", n), n, length}, outputs = {out},
    gpush = function() x:sort("x > y", {segments = length, out = out, impl = "cub"}) end}
end)

-- The greatest item occurs 32 times in each row of 1024.
add("top_k_of_rows", "f32", function(type, n)
  local x, out = gpu.random(type, n), gpu.buffer(type, n // 32)
  x:strided(32):fill(1)
  return {arguments = {x, out, n // 1024}, outputs = {out},
    gpush = function() x:top_k(32, {segments = 1024, sorted = false, out = out, impl = "cub"}) end}
end)

add("merge", "i32 i64", function(type, n)
  local a, b = gpu.random(type, n // 2):sort(), gpu.random(type, n // 2, {seed = 1}):sort()
  local out = gpu.buffer(type, n)
  return {arguments = {a, b, out, #a}, outputs = {out},
    gpush = function() gpu.merge(a, b, "x < y", into(out)) end}
end)

add("lower_bound", "i32", function(type, n)
  local sorted, needles = gpu.random(type, 4096):sort(), gpu.random(type, n, {seed = 1})
  local out = gpu.buffer("i32", n)
  return {arguments = {sorted, #sorted, needles, out, n}, outputs = {out},
    gpush = function() sorted:lower_bound(needles, "x < y", into(out)) end}
end)

-- Histograms of 128 bins over [0, 256)

add("histogram_even", "u8 i32 f16", function(type, n)
  local x, out = whole(type, n, 255), gpu.buffer("i32", 128)
  return {arguments = {x, out, #out, 256, n}, outputs = {out},
    gpush = function() x:histogram(#out, {min = 0, max = 256, out = out, impl = "cub"}) end}
end)

add("histogram_range", "f32", function(type, n)
  local x, out = whole(type, n, 255), gpu.buffer("i32", 128)
  local edges = gpu.buffer(type, #out + 1):sequence(0, 2)
  return {arguments = {x, out, #out, edges, n}, outputs = {out},
    gpush = function() x:histogram(edges, into(out)) end}
end)

-- Batched copies, of ranges of 1 to 256 items that lie end to end.

---@param method string
---@param side "ranges"|"repeats" How the source is read.
local function batched(method, side)
  return function(type, n)
    local sizes = gpu.random("u32", n // 160, {min = 1, max = 256})
    local offsets = sizes:exclusive_scan {out = gpu.buffer("u32", #sizes)}
    local x, out = gpu.random(type, n), gpu.buffer(type, n)
    local from, to = side == "ranges" and x:ranges(offsets) or x:repeats(), out:ranges(offsets)
    return {arguments = {x, out, offsets, sizes, #sizes}, outputs = {out},
      gpush = function() gpu[method](from, to, sizes, {impl = "cub"}) end}
  end
end

add("memcpy_batched", "u8", batched("memcpy_batched", "ranges"))
add("copy_batched", "i8 i64", batched("copy_batched", "ranges"))
add("decode", "i32", batched("copy_batched", "repeats"))

return rows
