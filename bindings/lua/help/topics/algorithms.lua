-- The help on the algorithms, their operators and their common options.
local OUT = {"out", "Output", [[Where the result goes, by default a new buffer. Items convert as
  they are stored, and those past the result stay untouched.]]}
local INPLACE = {"inplace", "boolean", "Compacts `x` itself, as `out = x` does.", default = "false"}
local INIT = {"init", "Item", "Joined in before the first item. It must fit the accumulator."}
local OUT_ITEM =
  {"out", "Output", "Stores the value in `out[0]` instead, returns `out` and does not wait."}
local OUT_BEST = {"out", "Output[]", [[A list of two outputs, which get the position and the item at
  `[0]` and are returned in their place. With both given, the call does not wait.]]}
local EQUAL = {"equal", "Function", "Gets the earlier item, then the later. By default `==`."}
local REDUCED_SEGMENTS = {"segments", "Segments", [[Reduces each segment, and gives a buffer, or the
  front of `out`, with an item for each. It does not wait.]]}
local BEST_SEGMENTS = {"segments", "Segments", [[Gives two buffers, or the fronts of `out`, with an
  item for each segment: the position within it, and the item. An empty one gives -1 and zero.]]}
local SCAN_OPTIONS = {
  INIT, OUT,
  {"segments", "Segments", "The scan starts again, from `init`, in each segment."},
  {"keys", "Input", "One for each item, or unbounded. The scan starts again where they change."},
  {"equal", "Function", "With `keys`: gets the earlier key, then the later. By default `==`."},
}

local topic = {
  title = "Algorithms",
  page = "algorithms.md",

  {
    "gpu.sequence(out: Output, init?: number, step?: number, options?) -> Output",
    text = [[Stores `init + i * step` in `out[i]`, by default from 0 in steps of 1, and returns
      `out`. It is computed as by `gpu.counting`, for the type of `out`.]],
    example = [[
      print(gpu.buffer("i32", 4):sequence(10, -2))   --> i32[4] {10, 8, 6, 4}]],
  },
  {
    "gpu.fill(out: Output, value: Item, options?) -> Output",
    text = "Stores `value`, which must fit, in every item, and returns `out`.",
    example = [[
      print(gpu.buffer("f32", 3):fill(0.5))   --> f32[3] {0.5, 0.5, 0.5}]],
  },
  {
    "gpu.copy(x: Input, out?: Output, options?) -> Output",
    text = [[Writes the `#x` items to the front of `out`, and returns `out`. An unbounded `x` fills
      it.]],
    options = {OUT},
    example = [[
      local x = gpu.buffer("i32", {1, 2, 3})
      print(gpu.copy(x:transform("x * 10"), x))   --> i32[3] {10, 20, 30}]],
  },
  {
    "gpu.equal(a: Input, b: Input, options?) -> boolean, integer?",
    text = [[`true`, or `false` and the first position that differs or is missing. It compares
      by value, whatever the two types, and NaN equals NaN. Both inputs must be bounded. A
      negative integer in a Lua list also equals the `u64` that Lua would read as that integer.]],
    options = {
      {"tolerance", "number", "Relative to the larger magnitude, where either item is a float.",
        default = "0"},
      {"absolute_tolerance", "number", "Floats also agree if they differ by no more than this.",
        default = "0"},
    },
    example = [[
      print(gpu.equal({1, 2, 3}, {1, 2, 4}))                  --> false  2
      print(gpu.equal({1.0}, {1.0001}, {tolerance = 1e-3}))   --> true]],
  },
  {
    "gpu.select(x: Input, pred: Function, options?) -> Output",
    text = [[The items for which `pred` returns `true`, in order. The result is the filled front of
      `out`, which may be shorter than `x` if the result fits.]],
    options = {OUT, INPLACE},
    example = [[
      local x, limit = gpu.buffer("i32", {4, 9, 5, 1}), 5
      print(x:select("x > 4"))                            --> i32[2] {9, 5}
      print(x:select(function(v) return v < limit end))   --> i32[2] {4, 1}]],
  },
  {
    "gpu.select_flagged(x: Input, flags: Input, options?) -> Output",
    text = [[The items whose flag is nonzero or `true`, in order. There is one flag for each item;
      either input may be unbounded.]],
    options = {OUT, INPLACE},
    example = [[
      print(gpu.counting():select_flagged {0, 1, 0, 1})   --> i64[2] {1, 3}]],
  },
  {
    "gpu.unique(x: Input, options?) -> Output, Output?",
    text = "The first of each run of equal neighbours.",
    options = {
      EQUAL,
      {"values", "Input", [[One for each item, or unbounded. Those of the items that are kept are a
        second result.]]},
      {"out", "Output|Output[]", [[Where the result goes, by default a new buffer. With `values` it
        is a list of two.]]},
      INPLACE,
    },
    example = [[
      local x = gpu.buffer("i32", {4, 4, 5, 6, 4})
      print(x:unique())                              --> i32[4] {4, 5, 6, 4}
      print(x:unique {equal = "x // 2 == y // 2"})   --> i32[3] {4, 6, 4}
      local _, starts = x:unique {values = gpu.counting()}
      print(starts)                                  --> i64[4] {0, 2, 3, 4}]],
  },
  {
    "gpu.partition(x: Input, pred: Function, second?: Function, options?)"
      .. " -> Output, Iterator, Output?",
    text = [[The items that pass and those that fail, each in input order. `out` must hold all of
      `x`, and gets CUB's layout: the failing items reversed, ending at position `#x - 1`. With
      `second` there are three results, each in input order: the items that pass `pred`, the others
      that pass `second`, and the rest.]],
    options = {
      {"out", "Output|Output[]", [[Where the result goes, by default a new buffer. With `second` it
        is a list of three, each of which need only hold its own part.]]},
    },
    example = [[
      local even, odd = gpu.partition({1, 2, 3, 4}, "x % 2 == 0")
      print(even, odd)   --> i64[2] {2, 4}  i64[2] {1, 3}
      local low, middle, high = gpu.partition({5, 1, 9}, "x < 3", "x < 7")
      print(low, middle, high)   --> i64[1] {1}  i64[1] {5}  i64[1] {9}]],
  },
  {
    "gpu.run_lengths(x: Input, options?) -> Output, Output",
    text = [[Run-length encoding: the first item of each run of equal neighbours, and each run's
      length, which is an `i64` unless `out` has another type.]],
    options = {
      EQUAL,
      {"out", "Output[]", [[A list of two: where the items go, and where the lengths go. Each is by
        default a new buffer, and may be shorter than `x` if the result fits.]]},
    },
    example = [[
      local items, lengths = gpu.buffer("i32", {7, 7, 7, 2, 7}):run_lengths()
      print(items, lengths)   --> i32[3] {7, 2, 7}  i64[3] {3, 1, 1}]],
  },
  {
    "gpu.reduce_by_key(keys: Input, values: Input, op?: Operator, options?) -> Output, Output",
    text = [[The first key of each run of equal neighbours, and the run's values joined in order
      with `op`, by default `"sum"`. A function must be associative. There is one value for each
      key; either input may be unbounded.]],
    options = {
      EQUAL,
      {"out", "Output[]", [[A list of two: where the keys go, and where the totals go. Each is by
        default a new buffer, and may be shorter than `keys` if the result fits.]]},
    },
    example = [[
      local keys, sums = gpu.buffer("i32", {7, 7, 8, 7}):reduce_by_key {1, 2, 3, 4}
      print(keys, sums)   --> i32[3] {7, 8, 7}  i64[3] {3, 3, 4}]],
  },
  {
    "gpu.reduce(x: Input, op?: Operator, options?) -> any",
    text = [[Joins all items with `op`, by default `"sum"`, and returns a Lua value. A function must
      be associative and commutative. An empty sum is 0; any other empty reduction needs `init`.]],
    options = {INIT, OUT_ITEM, REDUCED_SEGMENTS},
    example = [[
      local x = gpu.buffer("i32", {3, 1, 4})
      print(x:reduce(), x:reduce("max"), x:reduce("x * y"))   --> 8  4  12]],
  },
  {
    "gpu.sum(x: Input, options?) -> any",
    text = [[`gpu.reduce(x, "sum", options)`. Integers and booleans add in 64 bits.]],
    options = {INIT, OUT_ITEM, REDUCED_SEGMENTS},
    example = [[
      print(gpu.sum {3, 1, 4}, gpu.sum {})   --> 8  0
      print(gpu.sum({3, 1, 4}, {segments = {0, 2, 2, 3}}))   --> i64[3] {4, 0, 4}]],
  },
  {
    "gpu.min(x: Input, options?) -> any",
    text = [[`gpu.reduce(x, "min", options)`: the least item. NaN is skipped.]],
    options = {INIT, OUT_ITEM, REDUCED_SEGMENTS},
    example = [[
      print(gpu.min {3, 1, 4}, gpu.min({}, {init = 9}))   --> 1  9]],
  },
  {
    "gpu.max(x: Input, options?) -> any",
    text = [[`gpu.reduce(x, "max", options)`: the greatest item. NaN is skipped.]],
    options = {INIT, OUT_ITEM, REDUCED_SEGMENTS},
    example = [[
      print(gpu.max {3, 0 / 0, 4})   --> 4.0]],
  },
  {
    "gpu.argmin(x: Input, options?) -> any, any",
    text = [[The first position of the least item, then that item. Items are ordered as by
      `gpu.min`, so NaN is skipped unless all are NaN. `x` must not be empty.]],
    options = {OUT_BEST, BEST_SEGMENTS},
    example = [[
      print(gpu.argmin {3, 1, 4, 1, 4})   --> 1  1]],
  },
  {
    "gpu.argmax(x: Input, options?) -> any, any",
    text = [[The first position of the greatest item, then that item. Items are ordered as by
      `gpu.max`, so NaN is skipped unless all are NaN. `x` must not be empty.]],
    options = {OUT_BEST, BEST_SEGMENTS},
    example = [[
      print(gpu.argmax {3, 1, 4, 1, 4})   --> 2  4]],
  },
  {
    "gpu.count(x: Input, pred: Function, options?) -> any",
    text = "The number of items for which `pred` returns `true`.",
    options = {OUT_ITEM},
    example = [[
      print(gpu.count({4, 9, 5, 1}, "x > 4"))   --> 2]],
  },
  {
    "gpu.where(x: Input, pred: Function, options?) -> Output",
    text = [[The positions of the items for which `pred` returns `true`, in order. They are `i64`
      unless `out` has another type. `out` may be shorter than `x` if the result fits.]],
    options = {OUT},
    example = [[
      print(gpu.where({4, 9, 5, 1}, "x > 4"))   --> i64[2] {1, 2}]],
  },
  {
    "gpu.find(x: Input, pred: Function, options?) -> any",
    text = [[The position of the first item for which `pred` returns `true`, or `nil`. It stops
      early, and the items after that one cause no fault.]],
    options = {
      {"out", "Output", [[Stores the position in `out[0]` instead, or `#x` if there is none. It
        returns `out` and does not wait.]]},
    },
    example = [[
      local x = gpu.buffer("i32", {4, 9, 5, 1})
      print(x:find("x > 4"), x:find("x > 9"))   --> 1  nil]],
  },
  {
    "gpu.inclusive_scan(x: Input, op?: Operator, options?) -> Output",
    text = [[Item `i` joins items 0 to `i` with `op`, by default `"sum"`. A function must be
      associative. `out` may be `x`.]],
    options = SCAN_OPTIONS,
    example = [[
      print(gpu.inclusive_scan {3, 1, 4})           --> i64[3] {3, 4, 8}
      print(gpu.inclusive_scan({3, 1, 4}, "max"))   --> i64[3] {3, 3, 4}
      print(gpu.inclusive_scan({3, 1}, {keys = {7, 8}}))   --> i64[2] {3, 1}]],
  },
  {
    "gpu.exclusive_scan(x: Input, op?: Operator, options?) -> Output",
    text = [[Item `i` joins `init` and the items before `i` with `op`, by default `"sum"`. Any other
      operator needs `init`. A function must be associative. `out` may be `x`.]],
    options = SCAN_OPTIONS,
    example = [[
      print(gpu.exclusive_scan {3, 1, 4})                 --> i64[3] {0, 3, 4}
      print(gpu.exclusive_scan({3, 1, 4}, {init = 10}))   --> i64[3] {10, 13, 14}]],
  },
  {
    "gpu.sort(x: Input, less?: Function, options?) -> Output",
    text = [[A stable sort, in place unless `out` is given; returns the sorted keys. `less` must be
      a strict weak order. With none the order is ascending, with NaN last, zeros of both signs
      equal, and tuples compared field by field.]],
    options = {
      {"descending", "boolean", "Reverses the order. It stays stable, and NaN stays last.",
        default = "false"},
      {"values", "Input", [[One for each key. They are reordered along with the keys, in place
        unless `values_out` is given.]]},
      {"out", "Output", "Where the sorted keys go, leaving `x` as it is."},
      {"values_out", "Output", [[Where the values go. `values` may then be any input, even an
        unbounded one.]]},
      {"method", [["radix"|"merge"]], [[Which sort a GPU runs; by default it depends on the keys. A
        radix sort takes no `less`, and CUB's puts some NaNs first.]]},
      {"segments", "Segments", "Sorts each segment by itself."},
    },
    example = [[
      local keys, order = gpu.buffer("i32", {30, 10, 20}), gpu.buffer("i32", 3)
      keys:sort {values = gpu.counting(), values_out = order}
      print(keys, order)   --> i32[3] {10, 20, 30}  i32[3] {1, 2, 0}
      print(keys:sort {descending = true})   --> i32[3] {30, 20, 10}
      print(keys:sort("x % 20 < y % 20"))    --> i32[3] {20, 30, 10}
      print(keys:sort {segments = {0, 1, 3}})   --> i32[3] {20, 10, 30}]],
  },
  {
    "gpu.top_k(x: Input, k: integer, options?) -> Output, Output?",
    text = [[The first `k` items of `x`'s descending sort, or all if there are fewer. So of equal
      items the earliest are taken, and NaN is taken last.]],
    options = {
      {"smallest", "boolean", "Takes them from the ascending sort.", default = "false"},
      {"sorted", "boolean", "`false` allows the results in any order.", default = "true"},
      {"values", "Input", [[One for each item, or unbounded. Those of the items that are taken are a
        second result, so `gpu.counting()` gives positions.]]},
      {"segments", "Segments", "Takes `k` items from each segment. A shorter one is an error."},
      {"out", "Output|Output[]", [[Where the result goes, by default a new buffer. With `values` it
        is a list of two.]]},
    },
    example = [[
      local x = gpu.buffer("i32", {3, 7, 1, 7})
      local best, at = x:top_k(3, {values = gpu.counting()})
      print(best, at)   --> i32[3] {7, 7, 3}  i64[3] {1, 3, 0}
      print(x:top_k(2, {smallest = true}))   --> i32[2] {1, 3}
      print(x:top_k(1, {segments = 2}))      --> i32[2] {7, 7}]],
  },
  {
    "gpu.merge(a: Input, b: Input, less?: Function, options?) -> Output",
    text = [[Merges two inputs that are sorted by `less`, or in `gpu.sort`'s default order. Of equal
      items, those of `a` come first. Items of different types are converted to one that holds
      both.]],
    options = {OUT},
    example = [[
      print(gpu.merge({1, 4}, {2, 3}))           --> i64[4] {1, 2, 3, 4}
      print(gpu.merge({4, 1}, {2.5}, "x > y"))   --> f64[3] {4.0, 2.5, 1.0}]],
  },
  {
    "gpu.lower_bound(sorted: Input, needles: Input, less?: Function, options?) -> Output",
    text = [[For each needle, how many items of `sorted` come before it: the first position at which
      it could be inserted. The order and the types are as for `gpu.merge`. Positions are `i64`
      unless `out` has another type.]],
    options = {OUT},
    example = [[
      print(gpu.lower_bound({1, 3, 3, 8}, {0, 3, 9}))   --> i64[3] {0, 1, 4}]],
  },
  {
    "gpu.upper_bound(sorted: Input, needles: Input, less?: Function, options?) -> Output",
    text = "As `gpu.lower_bound`, but the last position at which each needle could be inserted.",
    options = {OUT},
    example = [[
      print(gpu.upper_bound({1, 3, 3, 8}, {0, 3, 9}))   --> i64[3] {0, 3, 4}]],
  },
  {
    "gpu.histogram(x: Input, bins: integer|Input, options?) -> Output",
    text = [[How many items fall in each bin. `bins` is a number of equal bins over `[min, max)`, or
      the bins' rising edges: bin `i` is then `[bins[i], bins[i + 1])`. NaN and items outside are
      not counted. Counts are `i64` unless `out` has another type.]],
    options = {
      {"min", "number", [[Where the first bin starts. Floats need it; for integers it is 0 by
        default.]]},
      {"max", "number", [[Where the last bin ends. Floats need it; for integers it is `min + bins`
        by default.]]},
      OUT,
    },
    example = [[
      local x = gpu.buffer("i32", {0, 1, 1, 3, 9})
      print(x:histogram(4))                        --> i64[4] {1, 2, 0, 1}
      print(x:histogram(2, {min = 0, max = 10}))   --> i64[2] {4, 1}
      print(x:histogram {1, 2, 100})               --> i64[2] {2, 2}]],
  },
}

local function mark_algorithm(entry) entry.method, entry.extends = true, "AlgorithmOptions" end
for _, entry in ipairs(topic) do mark_algorithm(entry) end

table.insert(topic, {
  alias = "Operator",
  type = [["sum"|"min"|"max"|Function]],
  text = "How to join two items. A function gets the left item's fields, then the right's.",
})

table.insert(topic, {
  alias = "Segments",
  type = "integer|Input",
  text = [[One length for all segments, which divides `#x`; or their offsets. There is one more
    offset than there are segments, and they run from 0 to `#x` and never fall.]],
})

table.insert(topic, {
  class = "AlgorithmOptions",
  text = "What every algorithm takes.",
  options = {
    {"impl", [["gpush"|"cub"|string]], [[`"cub"` makes the real CUB or Thrust call, and `"cub@DIR"`
      takes it from the CCCL in `DIR`.]], default = [["gpush"]]},
    {"check_bounds", "boolean", [[Whether positions and ranges are checked on the device. By default
      they are, unless `impl` asks for CUB.]]},
  },
})

return topic
