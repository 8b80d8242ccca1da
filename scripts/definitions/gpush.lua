---@meta gpush
-- The gpush API, for editors that use lua-language-server: add this folder to `workspace.library`.
-- Written by scripts/dev/reference/write.lua from bindings/lua/help/topics. Edit those.

---@class gpu
gpu = {}

---The type of an item: a scalar, an alias such as `"float"`, or a tuple such
---as `"(i64,u8)"`.
---@alias gpu.Type "i8"|"i16"|"i32"|"i64"|"u8"|"u16"|"u32"|"u64"|"i128"|"u128"|"f16"|"bf16"|"f32"|"f64"|"bool"|string

---One item as a Lua value. A tuple is a list of its fields, and a 128-bit
---integer is `{high, low}`.
---@alias gpu.Item number|boolean|(number|boolean|integer[])[]

---A whole number. It may be written as a float: `2^28`, `1e6`.
---@alias gpu.Count number

---Anything with items to read. A Lua list is uploaded again by each call that
---takes it.
---@alias gpu.Input gpu.Buffer|gpu.Iterator|gpu.Item[]

---A buffer, or an iterator that can be written to.
---@alias gpu.Output gpu.Buffer|gpu.Iterator

---A Lua function, which is compiled for the device. A string is short for
---`function(x, y, z) return <string> end`, and sees no locals. A tuple arrives
---as several arguments and leaves as several results.
---@alias gpu.Function function|string

---The bytes of one item, padding included.
---@param type gpu.Type
---@return integer
function gpu.sizeof(type) end

---Casts to an integer type, in Lua and in device functions. An integer wraps.
---A float truncates and saturates, NaN giving 0. A boolean gives 0 or 1.
---@param value number|boolean
---@return integer
function gpu.i8(value) end

---Casts to an integer type, in Lua and in device functions. An integer wraps.
---A float truncates and saturates, NaN giving 0. A boolean gives 0 or 1.
---@param value number|boolean
---@return integer
function gpu.i16(value) end

---Casts to an integer type, in Lua and in device functions. An integer wraps.
---A float truncates and saturates, NaN giving 0. A boolean gives 0 or 1.
---@param value number|boolean
---@return integer
function gpu.i32(value) end

---Casts to an integer type, in Lua and in device functions. An integer wraps.
---A float truncates and saturates, NaN giving 0. A boolean gives 0 or 1.
---@param value number|boolean
---@return integer
function gpu.i64(value) end

---Casts to an integer type, in Lua and in device functions. An integer wraps.
---A float truncates and saturates, NaN giving 0. A boolean gives 0 or 1.
---@param value number|boolean
---@return integer
function gpu.u8(value) end

---Casts to an integer type, in Lua and in device functions. An integer wraps.
---A float truncates and saturates, NaN giving 0. A boolean gives 0 or 1.
---@param value number|boolean
---@return integer
function gpu.u16(value) end

---Casts to an integer type, in Lua and in device functions. An integer wraps.
---A float truncates and saturates, NaN giving 0. A boolean gives 0 or 1.
---@param value number|boolean
---@return integer
function gpu.u32(value) end

---Casts to an integer type, in Lua and in device functions. An integer wraps.
---A float truncates and saturates, NaN giving 0. A boolean gives 0 or 1.
---@param value number|boolean
---@return integer
function gpu.u64(value) end

---Casts to a 128-bit integer, as the integer casts do, and gives `{high,
---low}`. With `low`, the value is the high half. A device function can return
---the result, or index it.
---@param value number|boolean
---@param low? integer
---@return integer[]
function gpu.i128(value, low) end

---Casts to a 128-bit integer, as the integer casts do, and gives `{high,
---low}`. With `low`, the value is the high half. A device function can return
---the result, or index it.
---@param value number|boolean
---@param low? integer
---@return integer[]
function gpu.u128(value, low) end

---Casts to a float type, in Lua and in device functions. On the device it also
---sets the precision of the arithmetic that follows, which is `f32` after
---`gpu.f16` and `gpu.bf16`.
---@param value number|boolean
---@return number
function gpu.f16(value) end

---Casts to a float type, in Lua and in device functions. On the device it also
---sets the precision of the arithmetic that follows, which is `f32` after
---`gpu.f16` and `gpu.bf16`.
---@param value number|boolean
---@return number
function gpu.bf16(value) end

---Casts to a float type, in Lua and in device functions. On the device it also
---sets the precision of the arithmetic that follows, which is `f32` after
---`gpu.f16` and `gpu.bf16`.
---@param value number|boolean
---@return number
function gpu.f32(value) end

---Casts to a float type, in Lua and in device functions. On the device it also
---sets the precision of the arithmetic that follows, which is `f32` after
---`gpu.f16` and `gpu.bf16`.
---@param value number|boolean
---@return number
function gpu.f64(value) end

---Casts to a boolean, in Lua and in device functions: `true` unless the value
---is zero.
---@param value number|boolean
---@return boolean
function gpu.bool(value) end

---In Lua and in device functions: the error function; `log(1 + value)` and
---`exp(value) - 1`, both accurate near zero; and `1 / sqrt(value)`.
---@param value number
---@return number
function gpu.erf(value) end

---In Lua and in device functions: the error function; `log(1 + value)` and
---`exp(value) - 1`, both accurate near zero; and `1 / sqrt(value)`.
---@param value number
---@return number
function gpu.log1p(value) end

---In Lua and in device functions: the error function; `log(1 + value)` and
---`exp(value) - 1`, both accurate near zero; and `1 / sqrt(value)`.
---@param value number
---@return number
function gpu.expm1(value) end

---In Lua and in device functions: the error function; `log(1 + value)` and
---`exp(value) - 1`, both accurate near zero; and `1 / sqrt(value)`.
---@param value number
---@return number
function gpu.rsqrt(value) end

---`a * b + c` as a float, rounded only once, in Lua and in device functions.
---No other multiply-add is fused.
---@param a number
---@param b number
---@param c number
---@return number
function gpu.fma(a, b, c) end

---The number of set bits, and of leading zeros, in Lua and in device
---functions. The value must be whole, and has 64 bits whatever the item's
---type, so a negative one has many set.
---@param value number
---@return integer
function gpu.popcount(value) end

---The number of set bits, and of leading zeros, in Lua and in device
---functions. The value must be whole, and has 64 bits whatever the item's
---type, so a negative one has many set.
---@param value number
---@return integer
function gpu.clz(value) end

---@class gpu.BufferOptions
---Pinned memory is on the host, and the device can use it. By default
---`"device"`.
---@field memory? "device"|"pinned"

---A new buffer. Given a count, it holds that many zeros; given a list, its
---items, each of which must fit; given a buffer or a bounded iterator, a
---converted copy.
---@param type gpu.Type
---@param items gpu.Count|gpu.Input
---@param options? gpu.BufferOptions
---@return gpu.Buffer
function gpu.buffer(type, items, options) end

---@class gpu.RandomOptions
---By default 0; for integers with no `max`, the type's least.
---@field min? number|boolean
---By default 1 for floats, and the type's greatest for integers.
---@field max? number|boolean
---By default the seed is a count of the calls so far, so two calls give
---different items, and a script gives the same items each time.
---@field seed? gpu.Count
---As in CCCL's benchmarks: 1, 0.811, 0.544, 0.337 and 0.201 give the bitwise
---AND of 1 to 5 uniform items, and 0 gives one value throughout. By default
---`1`.
---@field entropy? number
---For `bool`: the chance of `true`. By default `0.5`.
---@field probability? number
---Normal integers are rounded. Zipf's is for integers, from `min`, which is
---then 0 by default, to `max`. By default `"uniform"`.
---@field distribution? "uniform"|"normal"|"zipf"
---Of the normal distribution. By default `0`.
---@field mean? number
---The normal distribution's standard deviation. By default `1`.
---@field stdev? number
---Zipf's distribution gives `min + k` the weight `(k + 1)^-exponent`. By
---default `1`.
---@field exponent? number

---`n` random items, made on the device and the same on every back end. By
---default they are uniform. Integers lie from `min` to `max`, both included,
---and by default cover the whole type. Floats lie from `min` up to but not
---including `max`. Each field of a tuple is drawn on its own.
---@param type gpu.Type
---@param n gpu.Count
---@param options? gpu.RandomOptions
---@return gpu.Buffer
function gpu.random(type, n, options) end

---@class gpu.RandomSegmentsOptions
---The least uniform size. It may be 0. By default `1`.
---@field min? gpu.Count
---The greatest size. A power law's larger sizes are cut to it.
---@field max? gpu.Count
---The number of segments. Their sizes are log-normal (mu 3, sigma 1.2) and
---scaled to add up to `n`, as in CCCL's benchmarks.
---@field count? gpu.Count
---In a power law, a size exceeds `s` with the probability `s^-exponent`. By
---default `"uniform"`.
---@field distribution? "uniform"|"powerlaw"
---Of the power law. By default `1.1`.
---@field exponent? number
---An integer type that holds `n`. By default `"i64"`.
---@field type? gpu.Type
---As for `gpu.random`.
---@field seed? gpu.Count

---The offsets of random segments that cover `n` items: one more than there are
---segments, from 0 to `n`. Give `max` for uniform sizes, `count` for
---log-normal ones, or a power law. Except with `count`, the last segment may
---be cut short. It waits for the device.
---@param n gpu.Count
---@param options? gpu.RandomSegmentsOptions
---@return gpu.Buffer
function gpu.random_segments(n, options) end

---A buffer in which each item is the number of its segment, converted to
---`type` as by a store; by default `i64`. The offsets start at 0 and never
---fall. It waits for the device.
---@param offsets gpu.Input
---@param type? gpu.Type
---@return gpu.Buffer
function gpu.segment_ids(offsets, type) end

---@class gpu.LoadOptions
---Required for a raw file. The items of other files are converted to it.
---@field type? gpu.Type
---Which array of an `.npz` or `.safetensors` file to read. Required if it has
---several, and the error then lists them.
---@field name? string

---Reads an array from an `.npy`, `.npz` or `.safetensors` file, flattened in C
---order, or raw little-endian items from any other file.
---@param path string
---@param options? gpu.LoadOptions
---@return gpu.Buffer
function gpu.load(path, options) end

---@class gpu.SaveOptions
---The array's name in an `.npz` or `.safetensors` file. The default is
---`"arr_0"`.
---@field name? string

---Writes a bounded input to a file: as `.npy`, `.npz` or `.safetensors` if the
---path ends so, else as raw items. It replaces the whole file. The folder must
---exist.
---@param x gpu.Input
---@param path string
---@param options? gpu.SaveOptions
function gpu.save(x, path, options) end

---A view of memory that someone else owns and keeps alive. The address must be
---aligned for the type; nothing else about it is checked.
---@param address integer|lightuserdata
---@param type gpu.Type
---@param n gpu.Count
---@return gpu.Buffer
function gpu.wrap(address, type, n) end

---The same bytes as another type. The buffer's size and address must suit that
---type.
---@param x gpu.Buffer
---@param type gpu.Type
---@return gpu.Buffer
function gpu.view(x, type) end

---The items of a bounded input as a Lua list, which starts at 1. Waits for the
---device.
---@param x gpu.Input
---@return any[]
function gpu.totable(x) end

---A new buffer with the items of a bounded input. Given a buffer, it makes a
---copy.
---@param x gpu.Input
---@return gpu.Buffer
function gpu.collect(x) end

---Frees the memory, which is safe even while work on it is queued. `<close>`
---and the garbage collector do the same. Freeing a view invalidates only that
---view and the views and iterators made from it.
---@param x gpu.Buffer
function gpu.free(x) end

---An array of items of one type in device memory. It has all that an iterator
---has: `#x`, `x[i]` and `x[i] = v` with positions from 0, and the methods.
---@class gpu.Buffer: gpu.Iterator
---The size in bytes.
---@field bytes integer
---The address of item 0.
---@field ptr integer
local Buffer = {}

---The same bytes as another type. The buffer's size and address must suit that
---type.
---@param type gpu.Type
---@return gpu.Buffer
function Buffer:view(type) end

---Frees the memory, which is safe even while work on it is queued. `<close>`
---and the garbage collector do the same. Freeing a view invalidates only that
---view and the views and iterators made from it.
function Buffer:free() end

---Item `i` is `start + i * step`, by default from 0 in steps of 1. It is an
---`i64` if both are whole, else an `f64`, and is converted to `type` if that
---is given. Beyond 64 bits, Lua integers wrap, a float `type` goes on, and any
---other count is an error. Unbounded.
---@param start? number
---@param step? number
---@param type? gpu.Type
---@return gpu.Iterator
---@overload fun(start: number, type: gpu.Type): gpu.Iterator
---@overload fun(type: gpu.Type): gpu.Iterator
function gpu.counting(start, step, type) end

---Every item is `value`, which must fit `type`. A list gives a tuple.
---Unbounded.
---@param value gpu.Item
---@param type? gpu.Type
---@return gpu.Iterator
function gpu.constant(value, type) end

---A pseudo-random permutation of 0 to `n - 1`, as `i64`. It is computed and
---not stored. Seeds are as for `gpu.random`.
---@param n gpu.Count
---@param seed? gpu.Count
---@return gpu.Iterator
function gpu.shuffle(n, seed) end

---Item `i` is `f(x[i])`. The type is inferred unless given. `f` does not run
---until the iterator is read.
---@param x gpu.Input
---@param f gpu.Function
---@param type? gpu.Type
---@return gpu.Iterator
function gpu.transform(x, f, type) end

---Item `i` is a tuple of the fields of each part's item `i`. The bounded parts
---must be equally long. Writable if all parts are.
---@param x gpu.Input
---@param ... gpu.Input
---@return gpu.Iterator
function gpu.zip(x, ...) end

---Item `i` is `x[indices[i]]`, and the length is that of `indices`. Reading it
---gathers, and writing to it scatters. Writable if `x` is.
---@param x gpu.Input
---@param indices gpu.Input
---@return gpu.Iterator
function gpu.permutation(x, indices) end

---Item `i` is `x[#x - 1 - i]`, for a bounded `x`. Writable if `x` is.
---@param x gpu.Input
---@return gpu.Iterator
function gpu.reverse(x) end

---Item `i` is `x[i * step]`, for a step of 1 or more. The length is `#x /
---step`, rounded up. Writable if `x` is.
---@param x gpu.Input
---@param step gpu.Count
---@return gpu.Iterator
function gpu.strided(x, step) end

---`count` items from position `first` on, by default all the rest. A slice of
---a buffer is a buffer that shares its memory. Writable if `x` is.
---@param x gpu.Input
---@param first gpu.Count
---@param count? gpu.Count
---@return gpu.Buffer|gpu.Iterator
function gpu.slice(x, first, count) end

---The first `n` items: `gpu.slice(x, 0, n)`. It gives an unbounded iterator a
---length.
---@param x gpu.Input
---@param n gpu.Count
---@return gpu.Buffer|gpu.Iterator
function gpu.take(x, n) end

---An output that drops what is written to it. Unbounded, and cannot be read.
---@return gpu.Iterator
function gpu.discard() end

---An output as long as `out`: writing `v` stores `f(v)` in `out`. It cannot be
---read.
---@param out gpu.Output
---@param f gpu.Function
---@return gpu.Iterator
function gpu.transform_output(out, f) end

---A sequence of items that are computed or fetched when they are used. `#x` is
---the length, and `x[i]` and `x[i] = v` read and write one item, with
---positions from 0. Each such access waits for the device or launches a
---kernel, so prefer `totable` or `copy` to a loop. Arithmetic and bitwise
---operators, with a number or another input, give the `transform` that they
---spell.
---@class gpu.Iterator
---The name of the items' type; `nil` if they cannot be read.
---@field type string
---@operator len: integer
---@operator unm: gpu.Iterator
---@operator bnot: gpu.Iterator
---@operator add: gpu.Iterator
---@operator sub: gpu.Iterator
---@operator mul: gpu.Iterator
---@operator div: gpu.Iterator
---@operator idiv: gpu.Iterator
---@operator mod: gpu.Iterator
---@operator pow: gpu.Iterator
---@operator band: gpu.Iterator
---@operator bor: gpu.Iterator
---@operator bxor: gpu.Iterator
---@operator shl: gpu.Iterator
---@operator shr: gpu.Iterator
---@field [number] any
local Iterator = {}

---A buffer in which each item is the number of its segment, converted to
---`type` as by a store; by default `i64`. The offsets start at 0 and never
---fall. It waits for the device.
---@param type? gpu.Type
---@return gpu.Buffer
function Iterator:segment_ids(type) end

---Writes a bounded input to a file: as `.npy`, `.npz` or `.safetensors` if the
---path ends so, else as raw items. It replaces the whole file. The folder must
---exist.
---@param path string
---@param options? gpu.SaveOptions
function Iterator:save(path, options) end

---The items of a bounded input as a Lua list, which starts at 1. Waits for the
---device.
---@return any[]
function Iterator:totable() end

---A new buffer with the items of a bounded input. Given a buffer, it makes a
---copy.
---@return gpu.Buffer
function Iterator:collect() end

---Item `i` is `f(x[i])`. The type is inferred unless given. `f` does not run
---until the iterator is read.
---@param f gpu.Function
---@param type? gpu.Type
---@return gpu.Iterator
function Iterator:transform(f, type) end

---Item `i` is a tuple of the fields of each part's item `i`. The bounded parts
---must be equally long. Writable if all parts are.
---@param ... gpu.Input
---@return gpu.Iterator
function Iterator:zip(...) end

---Item `i` is `x[indices[i]]`, and the length is that of `indices`. Reading it
---gathers, and writing to it scatters. Writable if `x` is.
---@param indices gpu.Input
---@return gpu.Iterator
function Iterator:permutation(indices) end

---Item `i` is `x[#x - 1 - i]`, for a bounded `x`. Writable if `x` is.
---@return gpu.Iterator
function Iterator:reverse() end

---Item `i` is `x[i * step]`, for a step of 1 or more. The length is `#x /
---step`, rounded up. Writable if `x` is.
---@param step gpu.Count
---@return gpu.Iterator
function Iterator:strided(step) end

---`count` items from position `first` on, by default all the rest. A slice of
---a buffer is a buffer that shares its memory. Writable if `x` is.
---@param first gpu.Count
---@param count? gpu.Count
---@return gpu.Buffer|gpu.Iterator
function Iterator:slice(first, count) end

---The first `n` items: `gpu.slice(x, 0, n)`. It gives an unbounded iterator a
---length.
---@param n gpu.Count
---@return gpu.Buffer|gpu.Iterator
function Iterator:take(n) end

---An output as long as `out`: writing `v` stores `f(v)` in `out`. It cannot be
---read.
---@param f gpu.Function
---@return gpu.Iterator
function Iterator:transform_output(f) end

---Stores `init + i * step` in `out[i]`, by default from 0 in steps of 1, and
---returns `out`. It is computed as by `gpu.counting`, for the type of `out`.
---@param init? number
---@param step? number
---@param options? gpu.AlgorithmOptions
---@return gpu.Output
---@overload fun(self: gpu.Iterator, init?: number, options: gpu.AlgorithmOptions): gpu.Output
---@overload fun(self: gpu.Iterator, options: gpu.AlgorithmOptions): gpu.Output
function Iterator:sequence(init, step, options) end

---Stores `value`, which must fit, in every item, and returns `out`.
---@param value gpu.Item
---@param options? gpu.AlgorithmOptions
---@return gpu.Output
function Iterator:fill(value, options) end

---Writes the `#x` items to the front of `out`, and returns `out`. An unbounded
---`x` fills it.
---@param out? gpu.Output
---@param options? gpu.CopyOptions
---@return gpu.Output
---@overload fun(self: gpu.Iterator, options: gpu.CopyOptions): gpu.Output
function Iterator:copy(out, options) end

---`true`, or `false` and the first position that differs or is missing. It
---compares by value, whatever the two types, and NaN equals NaN. Both inputs
---must be bounded. A negative integer in a Lua list also equals the `u64` that
---Lua would read as that integer.
---@param b gpu.Input
---@param options? gpu.EqualOptions
---@return boolean
---@return integer?
function Iterator:equal(b, options) end

---The items for which `pred` returns `true`, in order. The result is the
---filled front of `out`, which may be shorter than `x` if the result fits.
---@param pred gpu.Function
---@param options? gpu.SelectOptions
---@return gpu.Output
function Iterator:select(pred, options) end

---The items whose flag is nonzero or `true`, in order. There is one flag for
---each item; either input may be unbounded.
---@param flags gpu.Input
---@param options? gpu.SelectFlaggedOptions
---@return gpu.Output
function Iterator:select_flagged(flags, options) end

---The first of each run of equal neighbours.
---@param options? gpu.UniqueOptions
---@return gpu.Output
---@return gpu.Output?
function Iterator:unique(options) end

---The items that pass and those that fail, each in input order. `out` must
---hold all of `x`, and gets CUB's layout: the failing items reversed, ending
---at position `#x - 1`. With `second` there are three results, each in input
---order: the items that pass `pred`, the others that pass `second`, and the
---rest.
---@param pred gpu.Function
---@param second? gpu.Function
---@param options? gpu.PartitionOptions
---@return gpu.Output
---@return gpu.Iterator
---@return gpu.Output?
---@overload fun(self: gpu.Iterator, pred: gpu.Function, options: gpu.PartitionOptions): gpu.Output, gpu.Iterator, gpu.Output?
function Iterator:partition(pred, second, options) end

---Run-length encoding: the first item of each run of equal neighbours, and
---each run's length, which is an `i64` unless `out` has another type.
---@param options? gpu.RunLengthsOptions
---@return gpu.Output
---@return gpu.Output
function Iterator:run_lengths(options) end

---The first key of each run of equal neighbours, and the run's values joined
---in order with `op`, by default `"sum"`. A function must be associative.
---There is one value for each key; either input may be unbounded.
---@param values gpu.Input
---@param op? gpu.Operator
---@param options? gpu.ReduceByKeyOptions
---@return gpu.Output
---@return gpu.Output
---@overload fun(self: gpu.Iterator, values: gpu.Input, options: gpu.ReduceByKeyOptions): gpu.Output, gpu.Output
function Iterator:reduce_by_key(values, op, options) end

---Joins all items with `op`, by default `"sum"`, and returns a Lua value. A
---function must be associative and commutative. An empty sum is 0; any other
---empty reduction needs `init`.
---@param op? gpu.Operator
---@param options? gpu.ReduceOptions
---@return any
---@overload fun(self: gpu.Iterator, options: gpu.ReduceOptions): any
function Iterator:reduce(op, options) end

---`gpu.reduce(x, "sum", options)`. Integers and booleans add in 64 bits.
---@param options? gpu.SumOptions
---@return any
function Iterator:sum(options) end

---`gpu.reduce(x, "min", options)`: the least item. NaN is skipped.
---@param options? gpu.MinOptions
---@return any
function Iterator:min(options) end

---`gpu.reduce(x, "max", options)`: the greatest item. NaN is skipped.
---@param options? gpu.MaxOptions
---@return any
function Iterator:max(options) end

---The first position of the least item, then that item. Items are ordered as
---by `gpu.min`, so NaN is skipped unless all are NaN. `x` must not be empty.
---@param options? gpu.ArgminOptions
---@return any
---@return any
function Iterator:argmin(options) end

---The first position of the greatest item, then that item. Items are ordered
---as by `gpu.max`, so NaN is skipped unless all are NaN. `x` must not be
---empty.
---@param options? gpu.ArgmaxOptions
---@return any
---@return any
function Iterator:argmax(options) end

---The number of items for which `pred` returns `true`.
---@param pred gpu.Function
---@param options? gpu.CountOptions
---@return any
function Iterator:count(pred, options) end

---The positions of the items for which `pred` returns `true`, in order. They
---are `i64` unless `out` has another type. `out` may be shorter than `x` if
---the result fits.
---@param pred gpu.Function
---@param options? gpu.WhereOptions
---@return gpu.Output
function Iterator:where(pred, options) end

---The position of the first item for which `pred` returns `true`, or `nil`. It
---stops early, and the items after that one cause no fault.
---@param pred gpu.Function
---@param options? gpu.FindOptions
---@return any
function Iterator:find(pred, options) end

---Item `i` joins items 0 to `i` with `op`, by default `"sum"`. A function must
---be associative. `out` may be `x`.
---@param op? gpu.Operator
---@param options? gpu.InclusiveScanOptions
---@return gpu.Output
---@overload fun(self: gpu.Iterator, options: gpu.InclusiveScanOptions): gpu.Output
function Iterator:inclusive_scan(op, options) end

---Item `i` joins `init` and the items before `i` with `op`, by default
---`"sum"`. Any other operator needs `init`. A function must be associative.
---`out` may be `x`.
---@param op? gpu.Operator
---@param options? gpu.ExclusiveScanOptions
---@return gpu.Output
---@overload fun(self: gpu.Iterator, options: gpu.ExclusiveScanOptions): gpu.Output
function Iterator:exclusive_scan(op, options) end

---A stable sort, in place unless `out` is given; returns the sorted keys.
---`less` must be a strict weak order. With none the order is ascending, with
---NaN last, zeros of both signs equal, and tuples compared field by field.
---@param less? gpu.Function
---@param options? gpu.SortOptions
---@return gpu.Output
---@overload fun(self: gpu.Iterator, options: gpu.SortOptions): gpu.Output
function Iterator:sort(less, options) end

---The first `k` items of `x`'s descending sort, or all if there are fewer. So
---of equal items the earliest are taken, and NaN is taken last.
---@param k integer
---@param options? gpu.TopKOptions
---@return gpu.Output
---@return gpu.Output?
function Iterator:top_k(k, options) end

---Merges two inputs that are sorted by `less`, or in `gpu.sort`'s default
---order. Of equal items, those of `a` come first. Items of different types are
---converted to one that holds both.
---@param b gpu.Input
---@param less? gpu.Function
---@param options? gpu.MergeOptions
---@return gpu.Output
---@overload fun(self: gpu.Iterator, b: gpu.Input, options: gpu.MergeOptions): gpu.Output
function Iterator:merge(b, less, options) end

---For each needle, how many items of `sorted` come before it: the first
---position at which it could be inserted. The order and the types are as for
---`gpu.merge`. Positions are `i64` unless `out` has another type.
---@param needles gpu.Input
---@param less? gpu.Function
---@param options? gpu.LowerBoundOptions
---@return gpu.Output
---@overload fun(self: gpu.Iterator, needles: gpu.Input, options: gpu.LowerBoundOptions): gpu.Output
function Iterator:lower_bound(needles, less, options) end

---As `gpu.lower_bound`, but the last position at which each needle could be
---inserted.
---@param needles gpu.Input
---@param less? gpu.Function
---@param options? gpu.UpperBoundOptions
---@return gpu.Output
---@overload fun(self: gpu.Iterator, needles: gpu.Input, options: gpu.UpperBoundOptions): gpu.Output
function Iterator:upper_bound(needles, less, options) end

---How many items fall in each bin. `bins` is a number of equal bins over
---`[min, max)`, or the bins' rising edges: bin `i` is then `[bins[i], bins[i +
---1])`. NaN and items outside are not counted. Counts are `i64` unless `out`
---has another type.
---@param bins integer|gpu.Input
---@param options? gpu.HistogramOptions
---@return gpu.Output
function Iterator:histogram(bins, options) end

---One side of a batched copy. Range `r` starts at item `offsets[r]` of `x`.
---With a function, item `j` of range `r` is `f(r, j)`; such ranges can only be
---the source.
---@param offsets gpu.Input
---@return gpu.Ranges
function Iterator:ranges(offsets) end

---The source of a batched copy, in which range `r` is `values[r]` over and
---over.
---@return gpu.Ranges
function Iterator:repeats() end

---Stores `init + i * step` in `out[i]`, by default from 0 in steps of 1, and
---returns `out`. It is computed as by `gpu.counting`, for the type of `out`.
---@param out gpu.Output
---@param init? number
---@param step? number
---@param options? gpu.AlgorithmOptions
---@return gpu.Output
---@overload fun(out: gpu.Output, init?: number, options: gpu.AlgorithmOptions): gpu.Output
---@overload fun(out: gpu.Output, options: gpu.AlgorithmOptions): gpu.Output
function gpu.sequence(out, init, step, options) end

---Stores `value`, which must fit, in every item, and returns `out`.
---@param out gpu.Output
---@param value gpu.Item
---@param options? gpu.AlgorithmOptions
---@return gpu.Output
function gpu.fill(out, value, options) end

---@class gpu.CopyOptions: gpu.AlgorithmOptions
---Where the result goes, by default a new buffer. Items convert as they are
---stored, and those past the result stay untouched.
---@field out? gpu.Output

---Writes the `#x` items to the front of `out`, and returns `out`. An unbounded
---`x` fills it.
---@param x gpu.Input
---@param out? gpu.Output
---@param options? gpu.CopyOptions
---@return gpu.Output
---@overload fun(x: gpu.Input, options: gpu.CopyOptions): gpu.Output
function gpu.copy(x, out, options) end

---@class gpu.EqualOptions: gpu.AlgorithmOptions
---Relative to the larger magnitude, where either item is a float. By default
---`0`.
---@field tolerance? number
---Floats also agree if they differ by no more than this. By default `0`.
---@field absolute_tolerance? number

---`true`, or `false` and the first position that differs or is missing. It
---compares by value, whatever the two types, and NaN equals NaN. Both inputs
---must be bounded. A negative integer in a Lua list also equals the `u64` that
---Lua would read as that integer.
---@param a gpu.Input
---@param b gpu.Input
---@param options? gpu.EqualOptions
---@return boolean
---@return integer?
function gpu.equal(a, b, options) end

---@class gpu.SelectOptions: gpu.AlgorithmOptions
---Where the result goes, by default a new buffer. Items convert as they are
---stored, and those past the result stay untouched.
---@field out? gpu.Output
---Compacts `x` itself, as `out = x` does. By default `false`.
---@field inplace? boolean

---The items for which `pred` returns `true`, in order. The result is the
---filled front of `out`, which may be shorter than `x` if the result fits.
---@param x gpu.Input
---@param pred gpu.Function
---@param options? gpu.SelectOptions
---@return gpu.Output
function gpu.select(x, pred, options) end

---@class gpu.SelectFlaggedOptions: gpu.AlgorithmOptions
---Where the result goes, by default a new buffer. Items convert as they are
---stored, and those past the result stay untouched.
---@field out? gpu.Output
---Compacts `x` itself, as `out = x` does. By default `false`.
---@field inplace? boolean

---The items whose flag is nonzero or `true`, in order. There is one flag for
---each item; either input may be unbounded.
---@param x gpu.Input
---@param flags gpu.Input
---@param options? gpu.SelectFlaggedOptions
---@return gpu.Output
function gpu.select_flagged(x, flags, options) end

---@class gpu.UniqueOptions: gpu.AlgorithmOptions
---Gets the earlier item, then the later. By default `==`.
---@field equal? gpu.Function
---One for each item, or unbounded. Those of the items that are kept are a
---second result.
---@field values? gpu.Input
---Where the result goes, by default a new buffer. With `values` it is a list
---of two.
---@field out? gpu.Output|gpu.Output[]
---Compacts `x` itself, as `out = x` does. By default `false`.
---@field inplace? boolean

---The first of each run of equal neighbours.
---@param x gpu.Input
---@param options? gpu.UniqueOptions
---@return gpu.Output
---@return gpu.Output?
function gpu.unique(x, options) end

---@class gpu.PartitionOptions: gpu.AlgorithmOptions
---Where the result goes, by default a new buffer. With `second` it is a list
---of three, each of which need only hold its own part.
---@field out? gpu.Output|gpu.Output[]

---The items that pass and those that fail, each in input order. `out` must
---hold all of `x`, and gets CUB's layout: the failing items reversed, ending
---at position `#x - 1`. With `second` there are three results, each in input
---order: the items that pass `pred`, the others that pass `second`, and the
---rest.
---@param x gpu.Input
---@param pred gpu.Function
---@param second? gpu.Function
---@param options? gpu.PartitionOptions
---@return gpu.Output
---@return gpu.Iterator
---@return gpu.Output?
---@overload fun(x: gpu.Input, pred: gpu.Function, options: gpu.PartitionOptions): gpu.Output, gpu.Iterator, gpu.Output?
function gpu.partition(x, pred, second, options) end

---@class gpu.RunLengthsOptions: gpu.AlgorithmOptions
---Gets the earlier item, then the later. By default `==`.
---@field equal? gpu.Function
---A list of two: where the items go, and where the lengths go. Each is by
---default a new buffer, and may be shorter than `x` if the result fits.
---@field out? gpu.Output[]

---Run-length encoding: the first item of each run of equal neighbours, and
---each run's length, which is an `i64` unless `out` has another type.
---@param x gpu.Input
---@param options? gpu.RunLengthsOptions
---@return gpu.Output
---@return gpu.Output
function gpu.run_lengths(x, options) end

---@class gpu.ReduceByKeyOptions: gpu.AlgorithmOptions
---Gets the earlier item, then the later. By default `==`.
---@field equal? gpu.Function
---A list of two: where the keys go, and where the totals go. Each is by
---default a new buffer, and may be shorter than `keys` if the result fits.
---@field out? gpu.Output[]

---The first key of each run of equal neighbours, and the run's values joined
---in order with `op`, by default `"sum"`. A function must be associative.
---There is one value for each key; either input may be unbounded.
---@param keys gpu.Input
---@param values gpu.Input
---@param op? gpu.Operator
---@param options? gpu.ReduceByKeyOptions
---@return gpu.Output
---@return gpu.Output
---@overload fun(keys: gpu.Input, values: gpu.Input, options: gpu.ReduceByKeyOptions): gpu.Output, gpu.Output
function gpu.reduce_by_key(keys, values, op, options) end

---@class gpu.ReduceOptions: gpu.AlgorithmOptions
---Joined in before the first item. It must fit the accumulator.
---@field init? gpu.Item
---Stores the value in `out[0]` instead, returns `out` and does not wait.
---@field out? gpu.Output
---Reduces each segment, and gives a buffer, or the front of `out`, with an
---item for each. It does not wait.
---@field segments? gpu.Segments

---Joins all items with `op`, by default `"sum"`, and returns a Lua value. A
---function must be associative and commutative. An empty sum is 0; any other
---empty reduction needs `init`.
---@param x gpu.Input
---@param op? gpu.Operator
---@param options? gpu.ReduceOptions
---@return any
---@overload fun(x: gpu.Input, options: gpu.ReduceOptions): any
function gpu.reduce(x, op, options) end

---@class gpu.SumOptions: gpu.AlgorithmOptions
---Joined in before the first item. It must fit the accumulator.
---@field init? gpu.Item
---Stores the value in `out[0]` instead, returns `out` and does not wait.
---@field out? gpu.Output
---Reduces each segment, and gives a buffer, or the front of `out`, with an
---item for each. It does not wait.
---@field segments? gpu.Segments

---`gpu.reduce(x, "sum", options)`. Integers and booleans add in 64 bits.
---@param x gpu.Input
---@param options? gpu.SumOptions
---@return any
function gpu.sum(x, options) end

---@class gpu.MinOptions: gpu.AlgorithmOptions
---Joined in before the first item. It must fit the accumulator.
---@field init? gpu.Item
---Stores the value in `out[0]` instead, returns `out` and does not wait.
---@field out? gpu.Output
---Reduces each segment, and gives a buffer, or the front of `out`, with an
---item for each. It does not wait.
---@field segments? gpu.Segments

---`gpu.reduce(x, "min", options)`: the least item. NaN is skipped.
---@param x gpu.Input
---@param options? gpu.MinOptions
---@return any
function gpu.min(x, options) end

---@class gpu.MaxOptions: gpu.AlgorithmOptions
---Joined in before the first item. It must fit the accumulator.
---@field init? gpu.Item
---Stores the value in `out[0]` instead, returns `out` and does not wait.
---@field out? gpu.Output
---Reduces each segment, and gives a buffer, or the front of `out`, with an
---item for each. It does not wait.
---@field segments? gpu.Segments

---`gpu.reduce(x, "max", options)`: the greatest item. NaN is skipped.
---@param x gpu.Input
---@param options? gpu.MaxOptions
---@return any
function gpu.max(x, options) end

---@class gpu.ArgminOptions: gpu.AlgorithmOptions
---A list of two outputs, which get the position and the item at `[0]` and are
---returned in their place. With both given, the call does not wait.
---@field out? gpu.Output[]
---Gives two buffers, or the fronts of `out`, with an item for each segment:
---the position within it, and the item. An empty one gives -1 and zero.
---@field segments? gpu.Segments

---The first position of the least item, then that item. Items are ordered as
---by `gpu.min`, so NaN is skipped unless all are NaN. `x` must not be empty.
---@param x gpu.Input
---@param options? gpu.ArgminOptions
---@return any
---@return any
function gpu.argmin(x, options) end

---@class gpu.ArgmaxOptions: gpu.AlgorithmOptions
---A list of two outputs, which get the position and the item at `[0]` and are
---returned in their place. With both given, the call does not wait.
---@field out? gpu.Output[]
---Gives two buffers, or the fronts of `out`, with an item for each segment:
---the position within it, and the item. An empty one gives -1 and zero.
---@field segments? gpu.Segments

---The first position of the greatest item, then that item. Items are ordered
---as by `gpu.max`, so NaN is skipped unless all are NaN. `x` must not be
---empty.
---@param x gpu.Input
---@param options? gpu.ArgmaxOptions
---@return any
---@return any
function gpu.argmax(x, options) end

---@class gpu.CountOptions: gpu.AlgorithmOptions
---Stores the value in `out[0]` instead, returns `out` and does not wait.
---@field out? gpu.Output

---The number of items for which `pred` returns `true`.
---@param x gpu.Input
---@param pred gpu.Function
---@param options? gpu.CountOptions
---@return any
function gpu.count(x, pred, options) end

---@class gpu.WhereOptions: gpu.AlgorithmOptions
---Where the result goes, by default a new buffer. Items convert as they are
---stored, and those past the result stay untouched.
---@field out? gpu.Output

---The positions of the items for which `pred` returns `true`, in order. They
---are `i64` unless `out` has another type. `out` may be shorter than `x` if
---the result fits.
---@param x gpu.Input
---@param pred gpu.Function
---@param options? gpu.WhereOptions
---@return gpu.Output
function gpu.where(x, pred, options) end

---@class gpu.FindOptions: gpu.AlgorithmOptions
---Stores the position in `out[0]` instead, or `#x` if there is none. It
---returns `out` and does not wait.
---@field out? gpu.Output

---The position of the first item for which `pred` returns `true`, or `nil`. It
---stops early, and the items after that one cause no fault.
---@param x gpu.Input
---@param pred gpu.Function
---@param options? gpu.FindOptions
---@return any
function gpu.find(x, pred, options) end

---@class gpu.InclusiveScanOptions: gpu.AlgorithmOptions
---Joined in before the first item. It must fit the accumulator.
---@field init? gpu.Item
---Where the result goes, by default a new buffer. Items convert as they are
---stored, and those past the result stay untouched.
---@field out? gpu.Output
---The scan starts again, from `init`, in each segment.
---@field segments? gpu.Segments
---One for each item, or unbounded. The scan starts again where they change.
---@field keys? gpu.Input
---With `keys`: gets the earlier key, then the later. By default `==`.
---@field equal? gpu.Function

---Item `i` joins items 0 to `i` with `op`, by default `"sum"`. A function must
---be associative. `out` may be `x`.
---@param x gpu.Input
---@param op? gpu.Operator
---@param options? gpu.InclusiveScanOptions
---@return gpu.Output
---@overload fun(x: gpu.Input, options: gpu.InclusiveScanOptions): gpu.Output
function gpu.inclusive_scan(x, op, options) end

---@class gpu.ExclusiveScanOptions: gpu.AlgorithmOptions
---Joined in before the first item. It must fit the accumulator.
---@field init? gpu.Item
---Where the result goes, by default a new buffer. Items convert as they are
---stored, and those past the result stay untouched.
---@field out? gpu.Output
---The scan starts again, from `init`, in each segment.
---@field segments? gpu.Segments
---One for each item, or unbounded. The scan starts again where they change.
---@field keys? gpu.Input
---With `keys`: gets the earlier key, then the later. By default `==`.
---@field equal? gpu.Function

---Item `i` joins `init` and the items before `i` with `op`, by default
---`"sum"`. Any other operator needs `init`. A function must be associative.
---`out` may be `x`.
---@param x gpu.Input
---@param op? gpu.Operator
---@param options? gpu.ExclusiveScanOptions
---@return gpu.Output
---@overload fun(x: gpu.Input, options: gpu.ExclusiveScanOptions): gpu.Output
function gpu.exclusive_scan(x, op, options) end

---@class gpu.SortOptions: gpu.AlgorithmOptions
---Reverses the order. It stays stable, and NaN stays last. By default `false`.
---@field descending? boolean
---One for each key. They are reordered along with the keys, in place unless
---`values_out` is given.
---@field values? gpu.Input
---Where the sorted keys go, leaving `x` as it is.
---@field out? gpu.Output
---Where the values go. `values` may then be any input, even an unbounded one.
---@field values_out? gpu.Output
---Which sort a GPU runs; by default it depends on the keys. A radix sort takes
---no `less`, and CUB's puts some NaNs first.
---@field method? "radix"|"merge"
---Sorts each segment by itself.
---@field segments? gpu.Segments

---A stable sort, in place unless `out` is given; returns the sorted keys.
---`less` must be a strict weak order. With none the order is ascending, with
---NaN last, zeros of both signs equal, and tuples compared field by field.
---@param x gpu.Input
---@param less? gpu.Function
---@param options? gpu.SortOptions
---@return gpu.Output
---@overload fun(x: gpu.Input, options: gpu.SortOptions): gpu.Output
function gpu.sort(x, less, options) end

---@class gpu.TopKOptions: gpu.AlgorithmOptions
---Takes them from the ascending sort. By default `false`.
---@field smallest? boolean
---`false` allows the results in any order. By default `true`.
---@field sorted? boolean
---One for each item, or unbounded. Those of the items that are taken are a
---second result, so `gpu.counting()` gives positions.
---@field values? gpu.Input
---Takes `k` items from each segment. A shorter one is an error.
---@field segments? gpu.Segments
---Where the result goes, by default a new buffer. With `values` it is a list
---of two.
---@field out? gpu.Output|gpu.Output[]

---The first `k` items of `x`'s descending sort, or all if there are fewer. So
---of equal items the earliest are taken, and NaN is taken last.
---@param x gpu.Input
---@param k integer
---@param options? gpu.TopKOptions
---@return gpu.Output
---@return gpu.Output?
function gpu.top_k(x, k, options) end

---@class gpu.MergeOptions: gpu.AlgorithmOptions
---Where the result goes, by default a new buffer. Items convert as they are
---stored, and those past the result stay untouched.
---@field out? gpu.Output

---Merges two inputs that are sorted by `less`, or in `gpu.sort`'s default
---order. Of equal items, those of `a` come first. Items of different types are
---converted to one that holds both.
---@param a gpu.Input
---@param b gpu.Input
---@param less? gpu.Function
---@param options? gpu.MergeOptions
---@return gpu.Output
---@overload fun(a: gpu.Input, b: gpu.Input, options: gpu.MergeOptions): gpu.Output
function gpu.merge(a, b, less, options) end

---@class gpu.LowerBoundOptions: gpu.AlgorithmOptions
---Where the result goes, by default a new buffer. Items convert as they are
---stored, and those past the result stay untouched.
---@field out? gpu.Output

---For each needle, how many items of `sorted` come before it: the first
---position at which it could be inserted. The order and the types are as for
---`gpu.merge`. Positions are `i64` unless `out` has another type.
---@param sorted gpu.Input
---@param needles gpu.Input
---@param less? gpu.Function
---@param options? gpu.LowerBoundOptions
---@return gpu.Output
---@overload fun(sorted: gpu.Input, needles: gpu.Input, options: gpu.LowerBoundOptions): gpu.Output
function gpu.lower_bound(sorted, needles, less, options) end

---@class gpu.UpperBoundOptions: gpu.AlgorithmOptions
---Where the result goes, by default a new buffer. Items convert as they are
---stored, and those past the result stay untouched.
---@field out? gpu.Output

---As `gpu.lower_bound`, but the last position at which each needle could be
---inserted.
---@param sorted gpu.Input
---@param needles gpu.Input
---@param less? gpu.Function
---@param options? gpu.UpperBoundOptions
---@return gpu.Output
---@overload fun(sorted: gpu.Input, needles: gpu.Input, options: gpu.UpperBoundOptions): gpu.Output
function gpu.upper_bound(sorted, needles, less, options) end

---@class gpu.HistogramOptions: gpu.AlgorithmOptions
---Where the first bin starts. Floats need it; for integers it is 0 by default.
---@field min? number
---Where the last bin ends. Floats need it; for integers it is `min + bins` by
---default.
---@field max? number
---Where the result goes, by default a new buffer. Items convert as they are
---stored, and those past the result stay untouched.
---@field out? gpu.Output

---How many items fall in each bin. `bins` is a number of equal bins over
---`[min, max)`, or the bins' rising edges: bin `i` is then `[bins[i], bins[i +
---1])`. NaN and items outside are not counted. Counts are `i64` unless `out`
---has another type.
---@param x gpu.Input
---@param bins integer|gpu.Input
---@param options? gpu.HistogramOptions
---@return gpu.Output
function gpu.histogram(x, bins, options) end

---How to join two items. A function gets the left item's fields, then the
---right's.
---@alias gpu.Operator "sum"|"min"|"max"|gpu.Function

---One length for all segments, which divides `#x`; or their offsets. There is
---one more offset than there are segments, and they run from 0 to `#x` and
---never fall.
---@alias gpu.Segments integer|gpu.Input

---What every algorithm takes.
---@class gpu.AlgorithmOptions
---`"cub"` makes the real CUB or Thrust call, and `"cub@DIR"` takes it from the
---CCCL in `DIR`. By default `"gpush"`.
---@field impl? "gpush"|"cub"|string
---Whether positions and ranges are checked on the device. By default they are,
---unless `impl` asks for CUB.
---@field check_bounds? boolean

---Copies `#sizes` ranges, whose sizes count items, and returns the output or
---the list behind `to`. It takes any iterators and types. In a list of
---buffers, which must have one type, range `r` is the buffer at index `r + 1`.
---@param from gpu.Ranges|gpu.Buffer[]
---@param to gpu.Ranges|gpu.Buffer[]
---@param sizes gpu.Input
---@param options? gpu.AlgorithmOptions
---@return any
function gpu.copy_batched(from, to, sizes, options) end

---`gpu.copy_batched` for plain memory: it takes only buffers, and the sizes
---count bytes. Offsets still count items.
---@param from gpu.Ranges|gpu.Buffer[]
---@param to gpu.Ranges|gpu.Buffer[]
---@param sizes gpu.Input
---@param options? gpu.AlgorithmOptions
---@return any
function gpu.memcpy_batched(from, to, sizes, options) end

---One side of a batched copy. Range `r` starts at item `offsets[r]` of `x`.
---With a function, item `j` of range `r` is `f(r, j)`; such ranges can only be
---the source.
---@param x gpu.Input
---@param offsets gpu.Input
---@return gpu.Ranges
---@overload fun(f: gpu.Function): gpu.Ranges
function gpu.ranges(x, offsets) end

---The source of a batched copy, in which range `r` is `values[r]` over and
---over.
---@param values gpu.Input
---@return gpu.Ranges
function gpu.repeats(values) end

---The source or destination of a batched copy, from `gpu.ranges` or
---`gpu.repeats`.
---@class gpu.Ranges

---Runs `work`, a function that queues something on the device, until its
---median time is known to within `precision`. Neither compiling nor Lua's own
---time is counted on a GPU.
---@param work function
---@param options? gpu.TimingOptions
---@return gpu.Measurement
function gpu.timeit(work, options) end

---Times two pieces of work, interleaved, and says whether `new` is faster. It
---is an error if they return different results.
---@param old function
---@param new function
---@param options? gpu.TimingOptions
---@return gpu.Versus
function gpu.versus(old, new, options) end

---What `gpu.timeit`, `gpu.versus`, `gpu.bench` and `gpu.tune` take, and a
---`setup` may return.
---@class gpu.TimingOptions
---Called, untimed, before each run. Work that changes memory in place gets a
---warning if it has no `reset`, unless the work itself allocates or fills that
---memory first.
---@field reset? function
---Called with the first run's results, and with those of a later run that
---differ. An error, `false`, or `nil` and a string fails the measurement.
---@field check? function
---Buffers that the work writes but does not return. They are checked as
---returned ones.
---@field outputs? gpu.Buffer[]
---The number of items in one run. gpush's algorithms count their own.
---@field elements? gpu.Count
---The bytes that one run reads and writes. gpush's algorithms count their own.
---@field bytes? gpu.Count
---The floating-point operations in one run, for a rate in FLOP/s.
---@field flops? number
---The fewest samples to take, unless `timeout` comes first. By default `20`.
---@field min_samples? gpu.Count
---Seconds of sampling for each variant. Time in `reset` counts, and warm-up
---does not. By default `2`.
---@field timeout? number
---Sampling stops when the median's 95% interval has this half-width, in
---percent. By default `0.5`.
---@field precision? number
---The smallest difference between variants that counts, in percent. By default
---`1`.
---@field threshold? number
---How L2 is evicted before each sample. By default `"read"`.
---@field flush? "read"|"write"|"none"
---Says that the work waits for the device. By default `false`.
---@field sync? boolean
---`false` times by the host's clock. By default `true`.
---@field uses_stream? boolean
---The relative difference that is allowed between the variants' float results.
---By default `0`.
---@field tolerance? number
---Float results also agree if their difference is at most this. By default
---`0`.
---@field absolute_tolerance? number
---`false` sets up, measures and tears down variants one at a time. By default
---`true`.
---@field interleave? boolean
---`false` leaves out the batch time. By default `true`.
---@field batch? boolean
---Collects hardware counters after the samples: for `true` the usual five, or
---those of a list of CUPTI's names. By default `false`.
---@field counters? boolean|string[]
---Runs the work once, untimed, in an NVTX range, and takes no samples. By
---default `false`.
---@field profile? boolean
---The name of the NVTX range that `profile` opens.
---@field label? string

---The time of one piece of work, in seconds. It prints as one line, and any
---warnings.
---@class gpu.Measurement
---The median of the samples: the time that is shown.
---@field median number
---Half the width of the median's 95% interval, over the median.
---@field ci number
---The mean of the samples.
---@field mean number
---The standard deviation of the samples.
---@field stdev number
---The shortest sample.
---@field min number
---The lower quartile.
---@field q1 number
---The upper quartile.
---@field q3 number
---The longest sample.
---@field max number
---Every sample, in the order taken.
---@field samples number[]
---The time of one run among many in a row, with a warm cache.
---@field batch number?
---What taking the samples took, by the host's clock.
---@field walltime number
---The samples' mean SM clock in Hz; `nil` in `wall` mode.
---@field clock number?
---The number of samples dropped for a low clock.
---@field throttled integer
---Sampling ended short of `precision` or `min_samples`.
---@field timed_out boolean
---Why the time cannot be believed.
---@field suspect string?
---Why a wrong result could have gone unnoticed.
---@field unchecked_reason string?
---The items of one run, if known.
---@field elements integer?
---The bytes that one run reads and writes, if known.
---@field bytes integer?
---The operations of one run, if given.
---@field flops number?
---`bytes` over `median`.
---@field bandwidth number?
---`bandwidth` over the device's peak; `nil` on the host.
---@field utilization number?
---So much of the output is still in L2 at the stop event that the rates are
---too high.
---@field output_in_l2 boolean?
---With `counters = true`: the bytes that one run's kernels read from DRAM.
---@field dram_read integer?
---With `counters = true`: the bytes that they write to DRAM.
---@field dram_written integer?
---With `counters = true`: the share of L2's sectors that were hits.
---@field l2_hit_rate number?
---With `counters = true`: the share of an SM's warps that were resident.
---@field occupancy number?
---With `counters = true`: the 32-byte sectors that a warp's global load
---touches.
---@field sectors_per_load number?
---With a list as `counters`: the value of each.
---@field counters table<string, number>?
---Why `counters` gave none, and the remedy.
---@field uncounted_reason string?
---How it was timed.
---@field mode "gated"|"sync"|"wall"|"profile"
---How L2 was evicted.
---@field flush string
---The device's name.
---@field device string
---On the host, every time is a CPU time.
---@field backend "cuda"|"host"
---Only from a file that gives no `samples`: how many were taken.
---@field sample_count integer?
---Only from a file that gives no `samples`: items a second.
---@field item_rate number?
---Only from Google Benchmark's files: the timer that the benchmark used.
---@field google_timer "real"|"manual"|nil
local Measurement = {}

---A histogram of the samples, for a terminal.
---@param options? gpu.MeasurementHistogramOptions
---@return string
function Measurement:histogram(options) end

---@class gpu.MeasurementHistogramOptions
---The number of bars, from 1 to 1,000.
---@field bins? gpu.Count
---Draws with ASCII only. By default true unless the locale is UTF-8.
---@field ascii? boolean

---What `gpu.versus` gives. It prints both times and the verdict. If a time is
---`suspect`, or only one is the GPU's, it has no `speedup`, `low`, `high` or
---`verdict`.
---@class gpu.Versus
---The time of the baseline.
---@field old gpu.Measurement
---The time of the new work.
---@field new gpu.Measurement
---The old median divided by the new median.
---@field speedup number
---The lower end of the speed-up's 95% interval.
---@field low number
---The upper end of the speed-up's 95% interval.
---@field high number
---Whether the new work is faster.
---@field verdict gpu.Verdict
---True if a wrong result could have gone unnoticed.
---@field unchecked boolean?
---Why it is `unchecked`.
---@field unchecked_reason string?

---Where a speed-up's 95% interval lies: wholly beyond the threshold on one
---side or the other, wholly within it, or across it.
---@alias gpu.Verdict "FAST"|"SLOW"|"SAME"|"UNSURE"

---@class gpu.InspectOptions
---Called before each run. What it launches is left out.
---@field reset? function
---CUPTI's names of more counters to collect. `false` collects none at all. By
---default `true`.
---@field counters? boolean|string[]
---How L2 is evicted before each run. By default `"read"`.
---@field flush? "read"|"write"|"none"
---Says that the work waits for the device. By default `false`.
---@field sync? boolean

---Says why `work` is as fast as it is. Lists each kernel, copy and memset that
---it runs, whoever launched it, with the GPU's hardware counters. The work is
---run many times.
---@param work function
---@param options? gpu.InspectOptions
---@return gpu.Inspection
function gpu.inspect(work, options) end

---What `gpu.inspect` gives. It prints as a table of launches, and the
---findings.
---@class gpu.Inspection
---In the order of launch. Empty without CUPTI, and on the host.
---@field launches gpu.Launch[]
---Sentences about what limits the work, each from a stated rule.
---@field findings string[]
---The time of the whole work, from 0.1 s of samples.
---@field time gpu.Measurement
---As from `gpu.device`.
---@field device gpu.Device
---Why launches or counters are missing, and the remedy.
---@field note string?

---One kernel, copy or memset. Only a kernel has the fields from `full_name`
---on, and it has those from `occupancy` on only if counters were collected.
---@class gpu.Launch
---What was launched.
---@field kind "kernel"|"copy"|"memset"
---A kernel's name, shortened; or such as `copy to host`.
---@field name string
---Its seconds on the device.
---@field time number
---CUPTI's number for its stream.
---@field stream integer
---The size of a copy or a memset.
---@field bytes integer?
---The kernel's whole C++ declaration.
---@field full_name string?
---Its blocks in x, y and z.
---@field grid integer[]?
---A block's threads in x, y and z.
---@field block integer[]?
---A thread's registers.
---@field registers integer?
---A block's bytes of shared memory, static and dynamic.
---@field shared integer?
---The share of an SM's warps that can be resident.
---@field max_occupancy number?
---Why no more can: `warps`, `blocks`, `registers` or `shared memory`.
---@field occupancy_limit string?
---The share that was resident, on average, while an SM had any.
---@field occupancy number?
---The bytes read from DRAM.
---@field dram_read integer?
---The bytes written to DRAM.
---@field dram_written integer?
---Those two over `time`, as a share of the peak bandwidth.
---@field utilization number?
---The share of L2's sectors, read or written, that were hits.
---@field l2_hit_rate number?
---The 32-byte sectors that a warp's global load touches.
---@field sectors_per_load number?
---Every counter that was collected, by CUPTI's name.
---@field counters table<string, number>?

---@class gpu.BenchOptions: gpu.TimingOptions
---Makes one state's inputs, and returns its work.
---@field setup gpu.Setup
---The name in the table, in result files and for `-b`. By default
---`"benchmark"`.
---@field name? string
---A list such as `{{T = {"i8", "i32"}}, {N = {1, 2}}}`. The last entry varies
---fastest, and axes in one entry advance together.
---@field axes? table<string, any[]>[]
---The axes whose values are variants of one job. The variants are measured
---interleaved, and checked against the first variant.
---@field compare? string|string[]
---Leaves out the states for which it is false.
---@field where? fun(p: table<string, any>): any
---Builds the states' code on all cores before measuring. `setup` and the work
---may then be called an extra time, in any order. By default `false`.
---@field precompile? boolean
---Prints no table. By default `false`.
---@field quiet? boolean

---Measures work at every combination of the axes' values, prints a table and
---returns the results. Command-line flags override its axes and options.
---@param options gpu.BenchOptions
---@return gpu.Results
function gpu.bench(options) end

---@class gpu.TuneOptions: gpu.TimingOptions
---Makes one candidate's inputs, and returns its work.
---@field setup gpu.Setup
---As for `gpu.bench`. By default `"benchmark"`.
---@field name? string
---As for `gpu.bench`, with any number of combinations.
---@field axes? table<string, any[]>[]
---Leaves out the states for which it is false.
---@field where? fun(p: table<string, any>): any
---The seconds that it may take. Without `tries`, the default is 60.
---@field budget? number
---The most candidates to try, up to 100,000.
---@field tries? gpu.Count
---Chooses the random candidates. By default `1`.
---@field seed? gpu.Count
---As for `gpu.bench`, for each batch. By default `true`.
---@field precompile? boolean
---Prints no tables. By default `false`.
---@field quiet? boolean

---Searches the combinations of the axes' values for the fastest one that is
---right, prints the best ten and returns all that it tried. `results:best()`
---is the winner.
---@param options gpu.TuneOptions
---@return gpu.Results
function gpu.tune(options) end

---Called once for each state, untimed, with the state's value of each axis in
---`p`. It returns the work and any options; or `nil` and the reason to skip
---the state.
---@alias gpu.Setup fun(p: table<string, any>): function?, (gpu.StateOptions|string)?

---The options that a `setup` may return. They override the options of
---`gpu.bench`.
---@class gpu.StateOptions: gpu.TimingOptions
---Values to add to the row, such as `{Regs = 32}`.
---@field columns? table<string, any>
---Called before the state's buffers are released, also after an error or
---Ctrl-C.
---@field teardown? function

---Powers of two for an axis, with exponents from `first` to `last`, both
---included.
---@param first gpu.Count
---@param last gpu.Count
---@param step? gpu.Count
---@return integer[]
function gpu.pow2(first, last, step) end

---Evenly spaced values for an axis, from `first` to `last`, both included.
---@param first number
---@param last number
---@param step? number
---@return number[]
function gpu.steps(first, last, step) end

---Joins the JSON files of a run's shards, as `--merge` does. They may also be
---given one by one, or as `gpu.results` has read them. A shard that is
---missing, repeated or of another run is an error that names it.
---@param files string[]
---@return gpu.Results|gpu.Collection
function gpu.merge_results(files) end

---The results of one benchmark on one device. They print as a Markdown table.
---@class gpu.Results
---The benchmark's name.
---@field name string
---Where the benchmark ran.
---@field device gpu.Device
---One for each state; of `gpu.tune`, for each that was tried.
---@field rows gpu.Row[]
---Of `gpu.tune`: the other rows that cannot be told from the winner.
---@field ties gpu.Row[]?
---For results read from a file: a list of just these results.
---@field benchmarks gpu.Results[]?
---For results read from a file: whether its run finished, if known.
---@field finished boolean?
local Results = {}

---The fastest row that is not `suspect`, or `nil` if there is none. With
---`compare`, a list of the fastest row of each group. For `gpu.tune`, the
---winner.
---@return gpu.Row|gpu.Row[]
function Results:best() end

---A plot for a terminal, with a line for each combination of the other axes,
---or with bars where lines would hide each other.
---@param options? gpu.ResultsPlotOptions
---@return string
function Results:plot(options) end

---Writes a file, and makes any missing folders. Only JSON can be read back.
---HTML and SVG hold charts, to which `x` and `y` apply.
---@param path string
---@param options? gpu.ResultsSaveOptions
function Results:save(path, options) end

---One state of a sweep. It has exactly one of `time`, `skipped` and `error`.
---@class gpu.Row
---Its value of each axis.
---@field params table<string, any>
---As from `gpu.timeit`.
---@field time gpu.Measurement?
---Why it was skipped.
---@field skipped string?
---Why it failed.
---@field error string?
---Those that `setup` gave.
---@field columns table<string, any>?
---With `compare`: the first variant of its group that ran.
---@field baseline boolean?
---With `compare`: the baseline's median over this one's.
---@field speedup number?
---The lower end of the speed-up's 95% interval.
---@field low number?
---The upper end of the speed-up's 95% interval.
---@field high number?
---With `compare`: whether it beats the baseline.
---@field verdict gpu.Verdict?
---For a finalist of `gpu.tune`: `"best"`, `"tie"` or `"slower"`.
---@field standing string?
---For a finalist of `gpu.tune`: its median before it was timed again.
---@field search_time number?
---A wrong result could have gone unnoticed.
---@field unchecked boolean?
---Why it is `unchecked`.
---@field unchecked_reason string?
---As `time.suspect`. The row cannot win.
---@field suspect string?

---@class gpu.ResultsPlotOptions
---The axis to plot along: a numeric axis gives lines, and any other gives
---bars. By default the first axis that is shown in powers of two, or else the
---numeric axis with the most values. A list of two axes gives a heat map.
---@field x? string|string[]
---`time`, `batch`, `items`, `bandwidth`, `utilization`, `flops`, `dram_read`,
---`dram_written`, `l2_hit_rate`, `occupancy`, `sectors_per_load`, `speedup`,
---or one of your `columns`. By default `time`, after the speed-ups or the heat
---map of a sweep that compares or tunes.
---@field y? string
---Draws with ASCII only. By default true unless the locale is UTF-8.
---@field ascii? boolean

---@class gpu.ResultsSaveOptions
---By default the path's extension. Required if the path is `stdout` or
---`stderr`.
---@field format? "json"|"csv"|"md"|"html"|"svg"
---The axis to plot along: a numeric axis gives lines, and any other gives
---bars. By default the first axis that is shown in powers of two, or else the
---numeric axis with the most values. A list of two axes gives a heat map.
---@field x? string|string[]
---`time`, `batch`, `items`, `bandwidth`, `utilization`, `flops`, `dram_read`,
---`dram_written`, `l2_hit_rate`, `occupancy`, `sectors_per_load`, `speedup`,
---or one of your `columns`. By default `time`, after the speed-ups or the heat
---map of a sweep that compares or tunes.
---@field y? string
---With JSON, also writes NVBench's files of samples, in `PATH-bin`.
---@field jsonbin? boolean

---@class gpu.ResultsOptions
---Reads only the benchmark of this name.
---@field benchmark? string

---Reads a JSON file of gpush's, NVBench's or Google Benchmark's. A file with
---one benchmark on one device gives `Results`, and any other file gives a
---`Collection`.
---@param path string
---@param options? gpu.ResultsOptions
---@return gpu.Results|gpu.Collection
function gpu.results(path, options) end

---The results of several benchmarks or devices. It prints, plots and saves as
---results do, and `best()` gives the best rows of them all in one list.
---@class gpu.Collection
---One for each benchmark and device.
---@field benchmarks gpu.Results[]
---The rows of all the benchmarks.
---@field rows gpu.Row[]
local Collection = {}

---The fastest row that is not `suspect`, or `nil` if there is none. With
---`compare`, a list of the fastest row of each group. For `gpu.tune`, the
---winner.
---@return gpu.Row|gpu.Row[]
function Collection:best() end

---A plot for a terminal, with a line for each combination of the other axes,
---or with bars where lines would hide each other.
---@param options? gpu.ResultsPlotOptions
---@return string
function Collection:plot(options) end

---Writes a file, and makes any missing folders. Only JSON can be read back.
---HTML and SVG hold charts, to which `x` and `y` apply.
---@param path string
---@param options? gpu.ResultsSaveOptions
function Collection:save(path, options) end

---@class gpu.CompareOptions
---The least difference that counts, in percent. By default `5`.
---@field threshold? number
---The least difference that counts, in seconds. For Google Benchmark's times
---the default is 0. By default `1e-6`.
---@field min_difference? number
---Compares only these benchmarks, as `-b` does. An item may be `{name = ...,
---axis = ...}`.
---@field benchmark? string|(string|table)[]
---Compares only the states with these values, as `-a` does: `"T=[i8,i32]"`.
---@field axis? string|string[]

---Compares two runs of a sweep state by state, as `gpush --compare` does. A
---difference counts if it exceeds both `threshold` and `min_difference`.
---@param ref gpu.Run
---@param new gpu.Run
---@param options? gpu.CompareOptions
---@return gpu.Comparison
function gpu.compare(ref, new, options) end

---Results, or the path of a JSON file.
---@alias gpu.Run gpu.Results|gpu.Collection|string

---What `gpu.compare` gives. It prints as a table for each benchmark.
---@class gpu.Comparison
---The states that both runs measured in the same way.
---@field rows gpu.Difference[]
---The states that could not be compared.
---@field unmatched gpu.Difference[]
---Sentences on how the runs differ, in device or method.
---@field warnings string[]
---Whether any state is a regression.
---@field regressed boolean
---Why the reference is unusable: it is unfinished, or has no times.
---@field problem string?
---There is no regression and no `problem`. A gate should test this.
---@field passed boolean
local Comparison = {}

---Writes the comparison to a file, as `--compare` does with `--json` and the
---like.
---@param path string
---@param options? gpu.ComparisonSaveOptions
function Comparison:save(path, options) end

---@class gpu.ComparisonSaveOptions
---By default the path's extension. Required if the path is `stdout` or
---`stderr`.
---@field format? "json"|"csv"|"md"|"html"

---One state of a comparison.
---@class gpu.Difference
---The benchmark's name.
---@field benchmark string
---The state's value of each axis.
---@field params table<string, any>
---The state's row in the reference.
---@field ref gpu.Row?
---The state's row in the new run.
---@field new gpu.Row?
---The reference's time divided by the new time.
---@field speedup number?
---The lower end of the speed-up's 95% interval.
---@field low number?
---The upper end of the speed-up's 95% interval.
---@field high number?
---Whether the new run is faster.
---@field verdict gpu.Verdict?
---Why the times were not compared.
---@field problem string?
---The verdict is `SLOW`, or only the reference has a valid time.
---@field regressed boolean

---@class gpu.KernelOptions: gpu.BuildOptions
---By default NVRTC is tried first, and nvcc if the source needs it.
---@field compiler? "nvrtc"|"nvcc"
---The parameter types of prebuilt code: `{"const f32*", "f32*", "i32"}`. They
---are checked against the sizes that the driver reports.
---@field parameters? string[]

---Compiles a `__global__` function, from any source that nvcc builds, or loads
---it from a `.ptx`, `.cubin` or `.fatbin` file. No host code is run. Needs a
---GPU.
---@param source gpu.Source
---@param options? gpu.KernelOptions
---@return gpu.Kernel
function gpu.kernel(source, options) end

---What `gpu.kernel` gives. It prints its parameters.
---@class gpu.Kernel
---The registers of one thread.
---@field registers integer
---The local memory of one thread.
---@field local_bytes integer
---A block's static shared memory, in bytes.
---@field shared integer
---The compiler's warnings and other messages.
---@field log string
local Kernel = {}

---Queues the kernel and returns. The arguments are checked against its real
---parameters, and converted to their types.
---@param options gpu.KernelLaunchOptions
---@param ... gpu.Argument
function Kernel:launch(options, ...) end

---The share of an SM's warps that a launch can keep resident, from 0 to 1;
---what limits it, which is `"warps"`, `"blocks"`, `"registers"` or `"shared
---memory"`; and the blocks on one SM.
---@param options gpu.KernelOccupancyOptions
---@return number
---@return string
---@return integer
function Kernel:occupancy(options) end

---A buffer over a `__constant__` or `__device__` variable of the kernel's
---code. `gpu.clear_all_caches` frees it.
---@param name string
---@param type gpu.Type
---@return gpu.Buffer
function Kernel:symbol(name, type) end

---The kernel's PTX.
---@return string
function Kernel:ptx() end

---The kernel's machine code, as the toolkit's `nvdisasm` prints it.
---@return string
function Kernel:sass() end

---@class gpu.KernelLaunchOptions
---Blocks, in up to three dimensions. 0 launches nothing.
---@field grid gpu.Count|gpu.Count[]
---Threads in a block, in up to three dimensions.
---@field block gpu.Count|gpu.Count[]
---Bytes of dynamic shared memory, up to the device's limit. No opt-in is
---needed above 48 KiB. By default `0`.
---@field shared? gpu.Count
---A side stream, in place of gpush's own.
---@field stream? gpu.Stream
---Blocks in a cluster, in up to three dimensions, each of which divides the
---grid's. By default the kernel's `__cluster_dims__`. Needs sm_90.
---@field cluster? gpu.Count|gpu.Count[]
---All blocks run at once, so they may wait for each other. A grid that cannot
---be resident is an error. By default, whether the kernel calls `grid.sync()`.
---@field cooperative? boolean

---An argument of a kernel or a native function. A vector or a plain struct is
---a list of its members, a null pointer is `false`, and any value but a
---pointer may be a string of its bytes.
---@alias gpu.Argument gpu.Buffer|gpu.TensorMap|number|boolean|string|any[]

---@class gpu.KernelOccupancyOptions
---Threads in a block, in up to three dimensions.
---@field block gpu.Count|gpu.Count[]
---Bytes of dynamic shared memory. By default `0`.
---@field shared? gpu.Count
---Ignored, so that a launch's table can be given.
---@field grid? gpu.Count|gpu.Count[]

---@class gpu.NativeOptions: gpu.BuildOptions
---Libraries, by name (`"cublas"`) or by path.
---@field links? string[]

---Compiles a host function with nvcc. It may launch kernels and call any
---library. Needs a GPU.
---@param source gpu.Source
---@param options? gpu.NativeOptions
---@return gpu.Native
function gpu.native(source, options) end

---What `gpu.native` gives. Call it with the C++ function's arguments. Leave
---out a last `cudaStream_t`, for which gpush passes its stream. If the
---function returns a number or a `bool`, so does the call.
---@class gpu.Native
---@overload fun(...: gpu.Argument): any

---CUDA C++ as text, or `{file = path}`. The options may stand in that table
---too.
---@alias gpu.Source string|{file: string}

---What `gpu.kernel` and `gpu.native` take.
---@class gpu.BuildOptions
---The function as C++ would name it: `"scan"`, `"ops::saxpy<float, 4>"`. It
---need not be `extern "C"`. A native function must have it, and must not be
---overloaded. A kernel needs it only if there are several; `"k(float *)"`
---picks an overload.
---@field name? string
---Macros for your source and headers: `{UNROLL = 4, T = "float"}`. A whole
---number is written as an integer, and a boolean as 1 or 0.
---@field defines? table<string, any>
---More folders to search for headers. The source file's folder is always
---searched, or the current folder if the source is text.
---@field include? string[]
---Compiler options, such as `"--use_fast_math"`. A path goes in the same
---string as its option: `"-Llib"`.
---@field options? string[]

---@class gpu.TensorMapOptions
---The tensor's items, in up to five dimensions. By default `#buffer`.
---@field shape? gpu.Count|gpu.Count[]
---The items that one copy moves, up to 256 in each dimension.
---@field box gpu.Count|gpu.Count[]
---The items from one index to the next, in each dimension. The last is 1. By
---default the tensor is dense.
---@field strides? gpu.Count|gpu.Count[]
---The span of the swizzle in shared memory: 32, 64 or 128 bytes. By default
---`0`.
---@field swizzle? gpu.Count
---The bytes that L2 fetches at a time: 64, 128 or 256. By default `0`.
---@field l2_promotion? gpu.Count

---A descriptor for the tensor memory accelerator (TMA), to pass as a
---`CUtensorMap`. Its lists have the outermost dimension first, as NumPy's do:
---`{rows, columns}`. That is the reverse of the driver's order, and of a
---kernel's coordinates. Needs sm_90.
---@param buffer gpu.Buffer
---@param options gpu.TensorMapOptions
---@return gpu.TensorMap
function gpu.tensor_map(buffer, options) end

---What `gpu.tensor_map` gives. It keeps its buffer alive.
---@class gpu.TensorMap

---A side stream, for persistent kernels. A launch on it starts after the work
---that is already queued, and then runs concurrently with gpush's stream.
---Needs a GPU.
---@return gpu.Stream
function gpu.stream() end

---What `gpu.stream` gives.
---@class gpu.Stream
local Stream = {}

---Waits for the stream's kernels. Neither `gpu.sync` nor the timer waits for
---them.
function Stream:sync() end

---@class gpu.ExplainOptions
---On a GPU, gives what the compiler makes of that source. By default
---`"source"`.
---@field as? "source"|"ptx"|"sass"
---Expands the `#include`s, giving the text that the compiler gets. By default
---`false`.
---@field whole? boolean

---Runs `work`, and returns the generated source of each distinct program that
---it launches, for the back end in use.
---@param work function
---@param options? gpu.ExplainOptions
---@return string
function gpu.explain(work, options) end

---The device in use. The call opens the device if it is not yet open.
---@return gpu.Device
function gpu.device() end

---Lists each GPU and then the host. It opens none of them.
---@return gpu.Device[]
function gpu.devices() end

---A GPU, or the host. On the host the numbers after `memory` are 0.
---@class gpu.Device
---Whether the device is a GPU or the host.
---@field backend "cuda"|"host"
---The name that results show.
---@field name string
---The device's number, for `--device`.
---@field index integer
---The size of its memory, in bytes.
---@field memory integer
---The compute capability: 90 for sm_90.
---@field architecture integer
---The number of multiprocessors.
---@field sm_count integer
---The size of the L2 cache, in bytes.
---@field l2_bytes integer
---Bytes a second: 2 x memory clock x bus width.
---@field peak_bandwidth number
---The width of the memory bus, in bits.
---@field bus_width integer
---Whether the memory's error correction is on.
---@field ecc boolean

---The values of `impl` that can run here, `"cub"` first, so that it is a
---sweep's baseline.
---@return string[]
function gpu.impls() end

---Waits for the queued work, and raises its first fault. gpush does the same
---when a value is read, and at the end of a script, an entry at the prompt or
---a measurement.
function gpu.sync() end

---How much of the device's memory is in use.
---@return gpu.Memory
function gpu.memory() end

---What `gpu.memory` gives, in bytes.
---@class gpu.Memory
---The memory of buffers that are not yet freed or collected.
---@field used integer
---The memory that is left to allocate.
---@field free integer
---All of the device's memory.
---@field total integer

---@class gpu.ConfigureOptions
---`"auto"` falls back to the host if there is no GPU. By default `"auto"`.
---@field backend? "auto"|"cuda"|"host"
---The GPU's number. By default `0`.
---@field device? gpu.Count
---The folder of a CCCL to use in place of the toolkit's.
---@field cccl? string
---Runs only these benchmarks, as `-b` does. An item may be `{name = ..., axis
---= ...}`.
---@field benchmark? string|(string|table)[]
---Replaces an axis's values, as `-a` does: `"T=[i8,i32]"`.
---@field axis? string|string[]
---Lists each benchmark's axes instead of running it.
---@field list? boolean
---Overrides the option `precompile` of every sweep.
---@field precompile? boolean
---The most builds that `precompile` runs at once. By default, one for each
---core.
---@field jobs? gpu.Count
---Keeps the finished states of the JSON file, and measures the rest.
---@field resume? boolean
---Runs only a share of the compare groups, such as `"0/4"`.
---@field shard? string
---Overrides that option of every measurement.
---@field min_samples? gpu.Count
---Overrides that option of every measurement.
---@field timeout? number
---Overrides that option of every measurement.
---@field precision? number
---Overrides that option of every measurement.
---@field threshold? number
---Overrides that option of every measurement.
---@field flush? "read"|"write"|"none"
---Overrides that option of every measurement.
---@field batch? boolean
---Overrides that option of every measurement.
---@field counters? boolean|string[]
---Overrides that option of every measurement.
---@field profile? boolean
---Writes every benchmark's results to this file, as `--json` does.
---@field json? string|string[]
---Writes JSON and NVBench's files of samples, as `--jsonbin` does.
---@field jsonbin? string|string[]
---Writes every benchmark's results to this file, as `--csv` does.
---@field csv? string|string[]
---Writes every benchmark's results to this file, as `--md` does.
---@field md? string|string[]
---Writes every benchmark's results to this file, as `--html` does.
---@field html? string|string[]
---Labels the saved results, as `--tag` does: `"commit=3f62818"`. Each call
---adds to the earlier tags.
---@field tag? string|string[]
---Plots each benchmark after its table.
---@field plot? boolean
---Prints no tables and no progress.
---@field quiet? boolean

---Sets what the command line sets, for scripts and for other Lua hosts. The
---back end and the device are fixed at first use.
---@param options gpu.ConfigureOptions
function gpu.configure(options) end

---What the compile cache has done for this Lua state.
---@return gpu.CacheStats
function gpu.cache_stats() end

---What `gpu.cache_stats` gives.
---@class gpu.CacheStats
---Programs that were compiled.
---@field compiles integer
---Uses of code that was already loaded.
---@field memory_hits integer
---Programs that were loaded from disk.
---@field disk_hits integer
---The time that compiling took.
---@field compile_seconds number

---@class gpu.ClearAllCachesOptions
---`false` lets kernels load from disk instead. By default `true`.
---@field disk? boolean

---Makes each kernel compile again at its next use, so that compiling can be
---timed. It deletes no files.
---@param options? gpu.ClearAllCachesOptions
function gpu.clear_all_caches(options) end

---Deletes the compiled code on disk, as `--clear-cache` does, and returns its
---folder.
---@return string
function gpu.clear_disk_cache() end

---gpush's version, as major.minor.patch.
---@type string
gpu.version = nil

return gpu
