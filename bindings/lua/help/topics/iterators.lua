-- The help on iterators.
return {
  title = "Iterators",
  page = "iterators.md",

  {
    "gpu.counting(start?: number, step?: number, type?: Type) -> Iterator",
    "gpu.counting(start: number, type: Type) -> Iterator",
    "gpu.counting(type: Type) -> Iterator",
    text = [[Item `i` is `start + i * step`, by default from 0 in steps of 1. It is an `i64` if
      both are whole, else an `f64`, and is converted to `type` if that is given. Beyond 64 bits,
      Lua integers wrap, a float `type` goes on, and any other count is an error. Unbounded.]],
    example = [[
      print(gpu.counting():take(3))         --> i64[3] {0, 1, 2}
      print(gpu.counting(1, 0.5):take(3))   --> f64[3] {1.0, 1.5, 2.0}]],
  },
  {
    "gpu.constant(value: Item, type?: Type) -> Iterator",
    text = "Every item is `value`, which must fit `type`. A list gives a tuple. Unbounded.",
    example = [[
      print(gpu.constant(7, "u8"):take(3))   --> u8[3] {7, 7, 7}]],
  },
  {
    "gpu.shuffle(n: Count, seed?: Count) -> Iterator",
    text = [[A pseudo-random permutation of 0 to `n - 1`, as `i64`. It is computed and not stored.
      Seeds are as for `gpu.random`.]],
    example = [[
      print(gpu.shuffle(5):collect():sort())   --> i64[5] {0, 1, 2, 3, 4}]],
  },
  {
    "gpu.transform(x: Input, f: Function, type?: Type) -> Iterator",
    method = true,
    text = [[Item `i` is `f(x[i])`. The type is inferred unless given. `f` does not run until the
      iterator is read.]],
    example = [[
      local x = gpu.buffer("i32", {1, 2, 3})
      print(x:transform("x * x"))          --> i64[3] {1, 4, 9}
      print(x:transform("x / 2", "f32"))   --> f32[3] {0.5, 1.0, 1.5}]],
  },
  {
    "gpu.zip(x: Input, ...: Input) -> Iterator",
    method = true,
    text = [[Item `i` is a tuple of the fields of each part's item `i`. The bounded parts must be
      equally long. Writable if all parts are.]],
    example = [[
      local a, b = gpu.buffer("i32", {1, 2}), gpu.buffer("i32", {10, 20})
      print(gpu.zip(a, b):transform("x + y"))   --> i64[2] {11, 22}]],
  },
  {
    "gpu.permutation(x: Input, indices: Input) -> Iterator",
    method = true,
    text = [=[Item `i` is `x[indices[i]]`, and the length is that of `indices`. Reading it gathers,
      and writing to it scatters. Writable if `x` is.]=],
    example = [[
      local x = gpu.buffer("i32", {10, 20, 30})
      print(x:permutation {2, 2, 0})   --> i32[3] {30, 30, 10}]],
  },
  {
    "gpu.reverse(x: Input) -> Iterator",
    method = true,
    text = "Item `i` is `x[#x - 1 - i]`, for a bounded `x`. Writable if `x` is.",
    example = [[
      print(gpu.reverse {1, 2, 3})   --> i64[3] {3, 2, 1}]],
  },
  {
    "gpu.strided(x: Input, step: Count) -> Iterator",
    method = true,
    text = [[Item `i` is `x[i * step]`, for a step of 1 or more. The length is `#x / step`, rounded
      up. Writable if `x` is.]],
    example = [[
      print(gpu.counting():take(7):strided(3))   --> i64[3] {0, 3, 6}]],
  },
  {
    "gpu.slice(x: Input, first: Count, count?: Count) -> Buffer|Iterator",
    method = true,
    text = [[`count` items from position `first` on, by default all the rest. A slice of a buffer is
      a buffer that shares its memory. Writable if `x` is.]],
    example = [[
      local x = gpu.buffer("i32", {10, 20, 30, 40})
      print(x:slice(1, 2), x:slice(3))   --> i32[2] {20, 30}  i32[1] {40}]],
  },
  {
    "gpu.take(x: Input, n: Count) -> Buffer|Iterator",
    method = true,
    text = "The first `n` items: `gpu.slice(x, 0, n)`. It gives an unbounded iterator a length.",
    example = [[
      print(gpu.counting(1):take(100):reduce())   --> 5050]],
  },
  {
    "gpu.discard() -> Iterator",
    text = "An output that drops what is written to it. Unbounded, and cannot be read.",
    example = [[
      print(#gpu.select({1, 2, 3}, "x > 1", {out = gpu.discard()}))   --> 2]],
  },
  {
    "gpu.transform_output(out: Output, f: Function) -> Iterator",
    method = true,
    text = "An output as long as `out`: writing `v` stores `f(v)` in `out`. It cannot be read.",
    example = [[
      local out = gpu.buffer("i32", 3)
      gpu.copy({1, 2, 3}, out:transform_output("-x"))
      print(out)   --> i32[3] {-1, -2, -3}]],
  },
  {
    class = "Iterator",
    metatable = "gpush.iterator",
    annotations = {
      "@operator len: integer", "@operator unm: Iterator", "@operator bnot: Iterator",
      "@operator add: Iterator", "@operator sub: Iterator", "@operator mul: Iterator",
      "@operator div: Iterator", "@operator idiv: Iterator", "@operator mod: Iterator",
      "@operator pow: Iterator", "@operator band: Iterator", "@operator bor: Iterator",
      "@operator bxor: Iterator", "@operator shl: Iterator", "@operator shr: Iterator",
      "@field [number] any",
    },
    text = [[A sequence of items that are computed or fetched when they are used. `#x` is the
      length, and `x[i]` and `x[i] = v` read and write one item, with positions from 0. Each such
      access waits for the device or launches a kernel, so prefer `totable` or `copy` to a loop.
      Arithmetic and bitwise operators, with a number or another input, give the `transform` that
      they spell.]],
    fields = {
      {"type", "string", "The name of the items' type; `nil` if they cannot be read."},
    },
    example = [[
      local odd = gpu.counting(1, 2):take(1e12)
      print(#odd, odd[5], odd.type)     --> 1000000000000  11  i64
      print((odd * odd - 1):take(3))   --> i64[3] {0, 8, 24}]],
  },
}
