-- What the API fuzzer starts from, as Lua expressions over the names of world.lua. A table stands
-- for a table of such expressions.
local sample_calls = require "sample_calls"

local corpus = {}

-- A count is small, or more than gpush accepts or any memory holds: one between would be hours of
-- honest work. No string is a path that leaves the current folder.
corpus.values = {
  "nil", "true", "false", "0", "1", "3", "-1", "300", "1.5", "-0.0", "2.0", "0 / 0", "1 / 0",
  "-1 / 0", "1e-320", "(1 << 48) + 1", "2^53", "2^62", "2^63", "-2^63", "1e300", "math.maxinteger",
  "math.maxinteger - 1", "math.mininteger",

  "''", "'3'", "'i32'", "'f64'", "'bool'", "'(i32,f64)'", "'(i32'", "'x < 3'", "'x +'", "'x, y'",
  "'min'", "'%s%d%'", "'a\\0b'", "'\\xff\\xfe'", "('x'):rep(5000)", "'out.json'", "'out.npy'",

  "{}", "{1, 2, 0, 1}", "{0.5}", "{true, 1}", "{{1, 2}, {3}}", "{{}}", "{'N'}", "{1, nil, 3}",
  "{[0] = 1}", "{a = 1}", "{[true] = 1}", "{ints()}", "{freed()}", "{gpu.take({1, 2}, 2)}",
  "cyclic()", "spiteful()", "proxy(2, 1)", "proxy(1 << 62, 1)", "proxy(-1, 1)", "proxy('many')",
  "setmetatable({}, getmetatable(ints()))",

  "small", "add", "idle", "faulty", "raises", "yields", "recursive", "work", "math.abs", "os.clock",
  "giving(ints():reverse())", "giving(nil, {})", "giving(idle, 3)", "giving(cyclic())",
  "reading(ints())", "reading(freed())", "coroutine.create(idle)", "io.stdout",
  "debug.upvalueid(ints, 1)",

  "ints()", "floats()", "pairs_of()", "pinned()", "gpu.buffer('i32', 0)", "ints():slice(4)",
  "ints():view('u8')", "ints():reverse()", "ints():zip(floats())", "ints():transform(faulty)",
  "ints():permutation({-1, 9, 0, 1})", "selected()", "select(2, ints():partition(small))",
  "gpu.counting()", "gpu.counting():take(2^62)", "gpu.counting():strided(2^62)",
  "ints():permutation(gpu.constant(0):take(2^62))", "gpu.discard()", "gpu.discard():take(2^62)",
  "spare():transform_output(small)", "ranges()", "gpu.repeats(ints())", "gpu.ranges(add)",
  "freed()", "freed(gpu.reverse)", "freed(gpu.repeats)", "finalized(ints())",
  "finalized(selected())", "finalized(ints():reverse())",

  "measurement()", "duel()", "results()", "collection()", "comparison()", "gpu.stream()",
  "finalized(gpu.stream())", "kernel()", "finalized(kernel())", "tensor_map()",
}

-- Names that some function takes as an option. The fuzzer finds out which.
corpus.options = {
  "absolute_tolerance", "count", "distribution", "entropy", "exponent", "probability",
  "box", "cluster", "cooperative", "l2_promotion", "shape", "strides", "swizzle",
  "descending", "method", "smallest", "sorted", "values_out",
  "ascii", "axes", "axis", "backend", "batch", "benchmark", "bins", "block", "bytes", "cccl",
  "check", "check_bounds", "compare", "csv", "defines", "device", "disk", "elements", "equal",
  "flush", "grid", "height", "html", "impl", "include", "init", "inplace", "interleave", "json",
  "label", "links", "list", "max", "md", "memory", "min", "min_samples", "name", "options", "out",
  "plot", "precision", "profile", "quiet", "reset", "seed", "setup", "shared", "stream", "sync",
  "threshold", "timeout", "tolerance", "type", "uses_stream", "values", "whole", "width", "x", "y",
}

-- Calls that work, to which one of each algorithm is added below. A function with none is still
-- found, and called with the values above.
corpus.calls = {
  {"gpu.buffer", "'i32'", "4", {}},
  {"gpu.buffer", "'(i32,f64)'", {{"1", "2"}}},
  {"gpu.buffer", "'f64'", "ints()"},
  {"gpu.random", "'i32'", "4", {}},
  {"gpu.random", "'f32'", "4", {distribution = "'normal'", mean = "1", stdev = "2"}},
  {"gpu.random", "'i32'", "4", {distribution = "'zipf'", exponent = "1"}},
  {"gpu.random_segments", "4", {max = "3"}},
  {"gpu.segment_ids", {"0", "2", "3"}, "'i32'"},
  {"gpu.sum", "ints()", {}},
  {"getmetatable(ints()).__add", "ints()", "floats()"},
  {"getmetatable(ints()).__shl", "3", "-ints()"},
  {"gpu.wrap", "memory().ptr", "'i32'", "4"},
  {"gpu.view", "ints()", "'u8'"},
  {"gpu.load", "array_file()", {}},
  {"gpu.save", "ints()", "'out.npy'"},
  {"gpu.save", "ints()", "'out.npz'", {name = "'x'"}},
  {"gpu.save", "ints()", "'out.safetensors'", {name = "'x'"}},
  {"gpu.save", "ints():reverse()", "'out.bin'"},
  {"gpu.counting", "0", "1", "'i32'"},
  {"gpu.constant", "1", "'i32'"},
  {"gpu.shuffle", "4", "1"},
  {"gpu.transform", "ints()", "small", "'i32'"},
  {"gpu.transform_output", "spare()", "small"},
  {"gpu.zip", "ints()", "floats()"},
  {"gpu.permutation", "ints()", "ints()"},
  {"gpu.strided", "ints()", "2"},
  {"gpu.slice", "ints()", "1", "2"},
  {"gpu.slice", "gpu.counting():slice(5)", "1", "2"},
  {"gpu.take", "ints()", "2"},
  {"gpu.totable", "ints()"},
  {"gpu.collect", "ints()"},
  {"gpu.sequence", "spare()", "0", "1", {}},
  {"gpu.copy", "gpu.counting()", "spare()"},
  {"gpu.select", "ints()", "reading(ints())"},
  {"gpu.inclusive_scan", "ints()", "'sum'", {}},
  {"gpu.exclusive_scan", "ints()", "'max'", {init = "0"}},
  {"gpu.sort", "ints()", {out = "floats()"}},
  {"gpu.sort", "ints()", {values = "floats()"}},
  {"gpu.ranges", "spare()", "ints()"},
  {"gpu.copy_batched", {"ints()", "ints()"}, {"spare()", "spare()"}, {"4", "2"}},
  {"gpu.memcpy_batched", "ranges()", {"spare()"}, {"8"}, {}},
  {"getmetatable(ints()).__index", "ints()", "1"},
  {"getmetatable(ints()).__index", "ints():reverse()", "1"},
  {"getmetatable(ints()).__index", "ints()", "'type'"},
  {"getmetatable(ints()).__newindex", "ints()", "1", "2"},
  {"getmetatable(ints()).__newindex", "ints():reverse()", "1", "2"},
  {"getmetatable(ints()).__tostring", "ints():reverse()"},
  {"gpu.explain", "work", {}},
  {"gpu.kernel", "SOURCE", {name = "'idle'", defines = {A = "0.5"}, include = {"'.'"}}},
  {"gpu.native", {file = "'missing.cu'"}, {name = "'idle'"}},
  {"kernel().launch", "kernel()", {grid = {"1"}, block = "32"}, "ints()", "4"},
  {"kernel().occupancy", "kernel()", {block = "32"}},
  {"kernel().symbol", "kernel()", "'weights'", "'i32'"},
  {"by_value().launch", "by_value()", {grid = "2", block = "1", cluster = "2"},
    {"ints()", {"1", "2"}}, "tensor_map()"},
  {"gpu.tensor_map", "spare()", {shape = {"2", "8"}, box = {"1", "4"}, strides = {"8", "1"}}},
  {"gpu.configure", {}},
  {"gpu.clear_all_caches", {}},
  {"gpu.timeit", "idle", {}},
  {"gpu.inspect", "idle", {counters = "false"}},
  {"gpu.versus", "idle", "idle", {}},
  {"gpu.bench", {axes = {{N = {"1", "2"}}}, compare = "'N'", setup = "setup"}},
  {"gpu.pow2", "1", "5", "2"},
  {"gpu.steps", "1", "5", "2"},
  {"gpu.results", "results_file()", {}},
  {"gpu.compare", "results()", "collection()", {}},
  {"measurement().histogram", "measurement()", {}},
  {"results().plot", "results()", {}},
  {"results().save", "results()", "'out.svg'", {}},
  {"collection().plot", "collection()", {}},
  {"collection().save", "collection()", "'out.html'", {}},
}

local BY_KIND = {
  input = "ints()", output = "spare()", value = "1", sequence = "0",
  ranges = "ranges()", predicate = "small", comparator = "less", operator = "add", number = "0",
  limit = "2", flag = "true", choice = "'merge'", segments = "1", bins = "3",
}

for _, algorithm in ipairs(sample_calls.algorithms) do
  local call = sample_calls.arguments(algorithm, function(operand)
    return operand.name == "max" and "9" or BY_KIND[operand.kind]
  end)
  table.insert(call, 1, "gpu." .. algorithm.name)
  table.insert(corpus.calls, call)
end

return corpus
