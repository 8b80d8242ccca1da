-- The help on batched copies and their ranges.
return {
  title = "Batched copies",
  page = "algorithms.md",

  {
    "gpu.copy_batched(from: Ranges|Buffer[], to: Ranges|Buffer[], sizes: Input, options?) -> any",
    extends = "AlgorithmOptions",
    text = [[Copies `#sizes` ranges, whose sizes count items, and returns the output or the list
      behind `to`. It takes any iterators and types. In a list of buffers, which must have one type,
      range `r` is the buffer at index `r + 1`.]],
    example = [[
      local x, out = gpu.buffer("i32", {5, 6, 7, 8, 9}), gpu.buffer("i32", 4)
      gpu.copy_batched(x:ranges {4, 0}, out:ranges {0, 1}, {1, 3})
      print(out)   --> i32[4] {9, 5, 6, 7}]],
  },
  {
    "gpu.memcpy_batched(from: Ranges|Buffer[], to: Ranges|Buffer[], sizes: Input, options?) -> any",
    extends = "AlgorithmOptions",
    text = [[`gpu.copy_batched` for plain memory: it takes only buffers, and the sizes count bytes.
      Offsets still count items.]],
    example = [[
      local a, b = gpu.buffer("i32", {1, 2}), gpu.buffer("i32", {3})
      local out = gpu.buffer("i32", 3)
      gpu.memcpy_batched({a, b}, gpu.ranges(out, {1, 0}), {a.bytes, b.bytes})
      print(out)   --> i32[3] {3, 1, 2}]],
  },
  {
    "gpu.ranges(x: Input, offsets: Input) -> Ranges",
    "gpu.ranges(f: Function) -> Ranges",
    method = true,
    text = [[One side of a batched copy. Range `r` starts at item `offsets[r]` of `x`. With a
      function, item `j` of range `r` is `f(r, j)`; such ranges can only be the source.]],
    example = [[
      local out = gpu.buffer("i32", 5)
      gpu.copy_batched(gpu.ranges("10 * x + y"), gpu.ranges(out, {0, 2}), {2, 3})
      print(out)   --> i32[5] {0, 1, 10, 11, 12}]],
  },
  {
    "gpu.repeats(values: Input) -> Ranges",
    method = true,
    text = "The source of a batched copy, in which range `r` is `values[r]` over and over.",
    example = [[
      local counts, out = gpu.buffer("i32", {1, 3}), gpu.buffer("i32", 4)
      local offsets = counts:exclusive_scan()
      gpu.copy_batched(gpu.repeats {7, 8}, out:ranges(offsets), counts)
      print(out)   --> i32[4] {7, 8, 8, 8}]],
  },
  {
    class = "Ranges",
    metatable = "gpush.ranges",
    text = "The source or destination of a batched copy, from `gpu.ranges` or `gpu.repeats`.",
    example = [[
      print(gpu.ranges("x + y"))   --> ranges of a function]],
  },
}
