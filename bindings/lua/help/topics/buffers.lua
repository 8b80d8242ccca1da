-- The help on making, reading, saving and freeing buffers.
return {
  title = "Buffers",
  page = "buffers.md",

  {
    "gpu.buffer(type: Type, items: Count|Input, options?) -> Buffer",
    text = [[A new buffer. Given a count, it holds that many zeros; given a list, its items, each of
      which must fit; given a buffer or a bounded iterator, a converted copy.]],
    options = {
      {"memory", [["device"|"pinned"]], "Pinned memory is on the host, and the device can use it.",
        default = [["device"]]},
    },
    example = [[
      local x = gpu.buffer("i32", {1, 2, 300})
      print(gpu.buffer("u8", x))    --> u8[3] {1, 2, 44}
      print(gpu.buffer("f32", 3))   --> f32[3] {0.0, 0.0, 0.0}]],
  },
  {
    "gpu.random(type: Type, n: Count, options?) -> Buffer",
    text = [[`n` random items, made on the device and the same on every back end. By default they
      are uniform. Integers lie from `min` to `max`, both included, and by default cover the whole
      type. Floats lie from `min` up to but not including `max`. Each field of a tuple is drawn on
      its own.]],
    options = {
      {"min", "number|boolean", "By default 0; for integers with no `max`, the type's least."},
      {"max", "number|boolean", "By default 1 for floats, and the type's greatest for integers."},
      {"seed", "Count", [[By default the seed is a count of the calls so far, so two calls give
        different items, and a script gives the same items each time.]]},
      {"entropy", "number", [[As in CCCL's benchmarks: 1, 0.811, 0.544, 0.337 and 0.201 give the
        bitwise AND of 1 to 5 uniform items, and 0 gives one value throughout.]], default = "1"},
      {"probability", "number", "For `bool`: the chance of `true`.", default = "0.5"},
      {"distribution", [["uniform"|"normal"|"zipf"]], [[Normal integers are rounded. Zipf's is for
        integers, from `min`, which is then 0 by default, to `max`.]], default = [["uniform"]]},
      {"mean", "number", "Of the normal distribution.", default = "0"},
      {"stdev", "number", "The normal distribution's standard deviation.", default = "1"},
      {"exponent", "number", "Zipf's distribution gives `min + k` the weight `(k + 1)^-exponent`.",
        default = "1"},
    },
    example = [[
      local dice = gpu.random("i32", 1000, {min = 1, max = 6})
      print(dice:reduce("min"), dice:reduce("max"))   --> 1  6]],
  },
  {
    "gpu.random_segments(n: Count, options?) -> Buffer",
    text = [[The offsets of random segments that cover `n` items: one more than there are segments,
      from 0 to `n`. Give `max` for uniform sizes, `count` for log-normal ones, or a power law.
      Except with `count`, the last segment may be cut short. It waits for the device.]],
    options = {
      {"min", "Count", "The least uniform size. It may be 0.", default = "1"},
      {"max", "Count", "The greatest size. A power law's larger sizes are cut to it."},
      {"count", "Count", [[The number of segments. Their sizes are log-normal (mu 3, sigma 1.2) and
        scaled to add up to `n`, as in CCCL's benchmarks.]]},
      {"distribution", [["uniform"|"powerlaw"]], [[In a power law, a size exceeds `s` with the
        probability `s^-exponent`.]], default = [["uniform"]]},
      {"exponent", "number", "Of the power law.", default = "1.1"},
      {"type", "Type", "An integer type that holds `n`.", default = [["i64"]]},
      {"seed", "Count", "As for `gpu.random`."},
    },
    example = [[
      print(gpu.random_segments(10, {min = 4, max = 4}))   --> i64[4] {0, 4, 8, 10}
      print(#gpu.random_segments(1e6, {count = 50}))       --> 51]],
  },
  {
    "gpu.segment_ids(offsets: Input, type?: Type) -> Buffer",
    method = true,
    text = [[A buffer in which each item is the number of its segment, converted to `type` as by a
      store; by default `i64`. The offsets start at 0 and never fall. It waits for the device.]],
    example = [[
      print(gpu.segment_ids({0, 2, 2, 3}, "i32"))   --> i32[3] {0, 0, 2}]],
  },
  {
    "gpu.load(path: string, options?) -> Buffer",
    text = [[Reads an array from an `.npy`, `.npz` or `.safetensors` file, flattened in C order, or
      raw little-endian items from any other file.]],
    options = {
      {"type", "Type", "Required for a raw file. The items of other files are converted to it."},
      {"name", "string", [[Which array of an `.npz` or `.safetensors` file to read. Required if it
        has several, and the error then lists them.]]},
    },
    example = [[
      gpu.buffer("i32", {1, 2}):save("keys.npy")
      print(gpu.load("keys.npy"))                   --> i32[2] {1, 2}
      print(gpu.load("keys.npy", {type = "f64"}))   --> f64[2] {1.0, 2.0}]],
  },
  {
    "gpu.save(x: Input, path: string, options?)",
    method = true,
    text = [[Writes a bounded input to a file: as `.npy`, `.npz` or `.safetensors` if the path ends
      so, else as raw items. It replaces the whole file. The folder must exist.]],
    options = {
      {"name", "string", [[The array's name in an `.npz` or `.safetensors` file. The default is
        `"arr_0"`.]]},
    },
    example = [[
      gpu.buffer("u8", {1, 0, 2, 0}):save("keys.bin")
      print(gpu.load("keys.bin", {type = "u16"}))          --> u16[2] {1, 2}
      gpu.buffer("bf16", {0.5}):save("a.safetensors", {name = "w"})
      print(gpu.load("a.safetensors", {name = "w"}))   --> bf16[1] {0.5}]],
  },
  {
    "gpu.wrap(address: integer|lightuserdata, type: Type, n: Count) -> Buffer",
    text = [[A view of memory that someone else owns and keeps alive. The address must be aligned
      for the type; nothing else about it is checked.]],
    example = [[
      local owner = gpu.buffer("i32", {5, 6, 7})
      print(gpu.wrap(owner.ptr + 4, "i32", 2))   --> i32[2] {6, 7}]],
  },
  {
    "gpu.view(x: Buffer, type: Type) -> Buffer",
    method = true,
    text = "The same bytes as another type. The buffer's size and address must suit that type.",
    example = [[
      print(gpu.buffer("u16", {258}):view("u8"))   --> u8[2] {2, 1}]],
  },
  {
    "gpu.totable(x: Input) -> any[]",
    method = true,
    text = "The items of a bounded input as a Lua list, which starts at 1. Waits for the device.",
    example = [[
      print(table.concat(gpu.counting():take(3):totable(), " "))   --> 0 1 2]],
  },
  {
    "gpu.collect(x: Input) -> Buffer",
    method = true,
    text = "A new buffer with the items of a bounded input. Given a buffer, it makes a copy.",
    example = [[
      local squares = gpu.counting():transform("x * x"):take(4):collect()
      print(squares, squares.bytes)   --> i64[4] {0, 1, 4, 9}  32]],
  },
  {
    "gpu.free(x: Buffer)",
    method = true,
    text = [[Frees the memory, which is safe even while work on it is queued. `<close>` and the
      garbage collector do the same. Freeing a view invalidates only that view and the views and
      iterators made from it.]],
    example = [[
      local x = gpu.buffer("u8", 1000)
      local before = gpu.memory().used
      x:free()
      print(before - gpu.memory().used)   --> 1000]],
  },
  {
    class = "Buffer",
    extends = "Iterator",
    metatable = "gpush.buffer",
    text = [[An array of items of one type in device memory. It has all that an iterator has: `#x`,
      `x[i]` and `x[i] = v` with positions from 0, and the methods.]],
    fields = {
      {"bytes", "integer", "The size in bytes."},
      {"ptr", "integer", "The address of item 0."},
    },
    example = [[
      local x = gpu.buffer("i32", 4)
      x[0] = 7
      print(#x, x[0], x.type, x.bytes)   --> 4  7  i32  16]],
  },
}
