-- What the API fuzzer starts from, as Lua expressions over the names of world.lua. A table stands
-- for a table of such expressions.
local catalog = require "import" "help/catalog"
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
  "'bf16'", "'u128'",

  "{}", "{1, 2, 0, 1}", "{0.5}", "{true, 1}", "{{1, 2}, {3}}", "{{}}", "{'N'}", "{1, nil, 3}",
  "{[0] = 1}", "{a = 1}", "{[true] = 1}", "{ints()}", "{freed()}", "{gpu.take({1, 2}, 2)}",
  "cyclic()", "spiteful()", "proxy(2, 1)", "proxy(1 << 62, 1)", "proxy(-1, 1)", "proxy('many')",
  "setmetatable({}, getmetatable(ints()))",

  "small", "add", "idle", "faulty", "raises", "yields", "recursive", "work", "math.abs", "os.clock",
  "giving(ints():reverse())", "giving(nil, {})", "giving(idle, 3)", "giving(cyclic())",
  "reading(ints())", "reading(freed())", "coroutine.create(idle)", "io.stdout",
  "debug.upvalueid(ints, 1)",

  "ints()", "floats()", "pairs_of()", "pinned()", "gpu.buffer('i32', 0)", "ints():slice(4)",
  "gpu.buffer('f16', {1, 2, 0, 1})", "gpu.buffer('i128', {1, 2, 0, 1})", "ints() * 2",
  "ints():view('u8')", "ints():reverse()", "ints():zip(floats())", "ints():transform(faulty)",
  "ints():permutation({-1, 9, 0, 1})", "selected()", "select(2, ints():partition(small))",
  "gpu.counting()", "gpu.counting():take(2^62)", "gpu.counting():strided(2^62)",
  "ints():permutation(gpu.constant(0):take(2^62))", "gpu.discard()", "gpu.discard():take(2^62)",
  "spare():transform_output(small)", "ranges()", "gpu.repeats(ints())", "gpu.ranges(add)",
  "freed()", "freed(gpu.reverse)", "freed(gpu.repeats)", "finalized(ints())",
  "finalized(selected())", "finalized(ints():reverse())",

  "measurement()", "duel()", "results()", "collection()", "comparison()", "stream()",
  "finalized(stream())", "kernel()", "finalized(kernel())", "tensor_map()", "tuned()",
  "inspection()",
}

-- Calls that work. Below, each algorithm gets one from its row, and each function that still has
-- none gets one from its signature in the help.
corpus.calls = {
  {"gpu.buffer", "'i32'", "4", {}},
  {"gpu.buffer", "'(i32,f64)'", {{"1", "2"}}},
  {"gpu.buffer", "'f64'", "ints()"},
  {"gpu.random", "'i32'", "4", {}},
  {"gpu.random", "'f32'", "4", {distribution = "'normal'", mean = "1", stdev = "2"}},
  {"gpu.random", "'i32'", "4", {distribution = "'zipf'", exponent = "1"}},
  {"gpu.random", "'bool'", "4", {probability = "0.5"}},
  {"gpu.random_segments", "4", {max = "3"}},
  {"gpu.random_segments", "4", {count = "3"}},
  {"gpu.random_segments", "4", {distribution = "'powerlaw'", exponent = "1"}},
  {"gpu.i128", "1", "2"},
  {"gpu.buffer", "'u128'", {{"1", "2"}}},
  {"gpu.segment_ids", {"0", "2", "3"}, "'i32'"},
  {"gpu.sum", "ints()", {segments = {"0", "1", "4"}}},
  {"gpu.histogram", "floats()", {"0", "0.5", "2"}},
  {"getmetatable(ints()).__add", "ints()", "floats()"},
  {"getmetatable(ints()).__shl", "3", "-ints()"},
  {"gpu.wrap", "memory().ptr", "'i32'", "4"},
  {"gpu.view", "ints()", "'u8'"},
  {"gpu.load", "array_file('npy')", {}},
  {"gpu.load", "array_file('npz')", {name = "'x'"}},
  {"gpu.load", "array_file('safetensors')", {name = "'x'"}},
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
  {"gpu.copy", "ints()", {}},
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
  {"gpu.kernel", {file = "ptx_file()"}, {parameters = {"'const i32*'", "'bytes[4]'"}}},
  {"gpu.native", "'void idle() {}'", {name = "'idle'", links = {"'m'"}, options = {"'-O2'"}}},
  {"kernel().launch", "kernel()", {grid = {"1"}, block = "32"}, "ints()", "4"},
  {"kernel().occupancy", "kernel()", {block = "32"}},
  {"kernel().symbol", "kernel()", "'weights'", "'i32'"},
  {"by_value().launch", "by_value()", {grid = "2", block = "1", cluster = "2"},
    {"ints()", {"1", "2"}}, "tensor_map()"},
  {"gpu.tensor_map", "spare()", {shape = {"2", "8"}, box = {"1", "4"}, strides = {"8", "1"}}},
  {"gpu.configure", {}},
  {"gpu.configure", {axis = {"'N=1'"}, benchmark = {{name = "'a'", axis = "'N=1'"}}}},
  {"gpu.configure", {shard = "'0/2'", tag = {"'a=b'"}, counters = {"'dram__bytes.sum'"}}},
  {"gpu.clear_all_caches", {}},
  {"gpu.timeit", "idle", {outputs = {"ints()"}}},
  {"gpu.inspect", "idle", {counters = "false"}},
  {"gpu.versus", "idle", "idle", {}},
  {"gpu.bench", {axes = {{N = {"1", "2"}}}, compare = "'N'", setup = "setup"}},
  {"state.bench", {columns = {Size = "1"}}},
  {"gpu.tune", {axes = {{N = {"1", "2"}}}, where = "giving(true)", setup = "setup"}},
  {"gpu.merge_results", {"shard_file(0)", "shard_file(1)"}},
  {"gpu.merge_results", "gpu.results(shard_file(0))", "shard_file(1)"},
  {"gpu.pow2", "1", "5", "2"},
  {"gpu.steps", "1", "5", "2"},
  {"gpu.results", "results_file()", {benchmark = "'benchmark'"}},
  {"gpu.compare", "results()", "collection()", {}},
  {"gpu.compare", "results()", "results()", {benchmark = {"'benchmark'"}, axis = {"'N=1'"}}},
  {"measurement().histogram", "measurement()", {}},
  {"results().plot", "results()", {y = "'time'"}},
  {"results().plot", "tuned()", {x = {"'N'", "'M'"}}},
  {"results().save", "results()", "'out.svg'", {x = "'N'", y = "'time'"}},
  {"results().save", "results()", "'out.json'", {}},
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

local BY_TYPE = {
  Type = "'i32'", Buffer = "ints()", Input = "ints()", Count = "2", number = "2", integer = "2",
  string = "'out.json'", ["function"] = "idle",
}

local function function_text(name)
  local class, method = name:match("(%a+):(.*)")
  return class and ("%s().%s"):format(class, method) or name, class and class .. "()"
end

local is_written = {}
for _, call in ipairs(corpus.calls) do is_written[call[1]] = true end

-- By a function's text: its options, each with a `name` and any `choices` that the help lists.
corpus.options = {}

local function options_from(members)
  local options = {}
  for i, member in ipairs(members) do
    options[i] = {name = member.name, choices = {}}
    for word in member.type:gmatch('"(%w+)"') do
      table.insert(options[i].choices, "'" .. word .. "'")
    end
  end
  return options
end

for _, entry in ipairs(catalog.entries) do
  for _, signature in ipairs(entry.signatures) do
    local call = {function_text(signature.name)}
    corpus.options[call[1]] = options_from(catalog.members(entry, "options"))
    for _, parameter in ipairs(signature.parameters) do
      if not (parameter.type and parameter.optional) then
        table.insert(call, parameter.type and (BY_TYPE[parameter.type:match("%a+")] or "nil") or {})
      end
    end
    if not is_written[call[1]] then table.insert(corpus.calls, call) end
  end
end
corpus.options["state.bench"] = options_from(catalog.members(catalog.named.StateOptions, "options"))

return corpus
