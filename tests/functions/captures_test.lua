-- What a function captures is read at each call, and only its type decides the code.
local gpu = require "gpush"
local check = require "check"
local oracle = require "oracle"

local run = oracle.run

local function items() return gpu.buffer("i32", {0, 1, 2}) end

-- Counts the kernels that are new to the process, whether compiled or loaded from disk.
local function new_kernels(body)
  local before = gpu.cache_stats()
  body()
  local after = gpu.cache_stats()
  return after.compiles + after.disk_hits - before.compiles - before.disk_hits
end

local function without_compiling(body) check.is(new_kernels(body), 0) end

check.case("an upvalue is read at each use", function()
  local k = 1
  local lazy = items():transform(function(x) return x + k end)
  check.is(lazy:collect(), {1, 2, 3})
  k = 1 << 40
  without_compiling(function() check.is(lazy:collect(), {k, k + 1, k + 2}) end)
end)

check.case("queued work keeps the value that it was called with", function()
  local k = 1
  local lazy = items():transform(function(x) return x + k end)
  local first = lazy:collect()
  k = 5
  check.is({lazy:collect(), first}, {{5, 6, 7}, {1, 2, 3}})
end)

check.case("new closures share a kernel and not their values", function()
  local function adder(k) return function(x) return x + k end end
  check.is(run(items(), adder(1)), {1, 2, 3})
  without_compiling(function() check.is(run(items(), adder(-1)), {-1, 0, 1}) end)
  local ten, hundred = adder(10), adder(100)
  check.is(run(items(), function(x) return ten(x), hundred(x) end)[2], {11, 101})
end)

check.case("a captured boolean chooses on the device", function()
  local negate = false
  local function f(x) return negate and -x or x end
  check.is(run(items(), f), {0, 1, 2})
  negate = true
  without_compiling(function() check.is(run(items(), f), {0, -1, -2}) end)
end)

check.case("a change of type changes the result's type, and back", function()
  local k = 2
  local lazy = items():transform(function(x) return k and x * k end)
  check.is({lazy.type, lazy:collect()}, {"i64", {0, 2, 4}})
  k = 0.5
  check.is({lazy.type, lazy:collect()}, {"f64", {0.0, 0.5, 1.0}})
  k = nil
  check.fails("is nil", function() lazy:collect() end)
  k = 3
  without_compiling(function() check.is({lazy.type, lazy:collect()}, {"i64", {0, 3, 6}}) end)
end)

check.case("an optional field may come and go", function()
  local p = {}
  local function f(x) return x + (p.offset or 100) end
  check.is(run(items(), f), {100, 101, 102})
  p.offset = 1
  check.is(run(items(), f), {1, 2, 3})
  p.offset = nil
  check.is(run(items(), f), {100, 101, 102})
end)

check.case("a replaced helper is noticed, however deep", function()
  local inner = function(x) return x + 1000 end
  local function outer(x) return inner(x) end
  local function f(x) return outer(x) end
  check.is(run(items(), f), {1000, 1001, 1002})
  inner = function(x) return x + 2000 end
  check.is(run(items(), f), {2000, 2001, 2002})
  inner = math.sqrt
  check.is(run(items(), f), {0.0, 1.0, math.sqrt(2)})
  inner = gpu.bool
  check.is(run(items(), f), {false, true, true})
  inner = gpu.f32
  check.is(run(items(), f), {0.0, 1.0, 2.0})
end)

check.case("fields, list items and lengths of tables", function()
  local p = {a = {b = {c = 1}}, list = {10, 20}}
  local function f(x) return x + p.a.b.c + p.list[2] + #p.list + (p.list[-1] or 0) end
  check.is(run(items(), f), {23, 24, 25})
  p = {a = {b = {c = 2}}, list = {0, 30, 0}}
  without_compiling(function() check.is(run(items(), f), {35, 36, 37}) end)
end)

check.case("two names for one table may part", function()
  local a = {k = 1}
  local b = a
  local function f(x) return x + a.k * 10 + b.k end
  check.is(run(items(), f), {11, 12, 13})
  b = {k = 2}
  check.is(run(items(), f), {12, 13, 14})
end)

check.case("methods and metatables", function()
  local Line = {slope = 2}
  function Line:at(x) return self.slope * x + self.height end
  local line = setmetatable({height = 1}, {__index = Line})
  local function f(x) return line:at(x) end
  check.is(run(items(), f), {1, 3, 5})
  line.slope = 3
  without_compiling(function() check.is(run(items(), f), {1, 4, 7}) end)
end)

check.case("a field that a function computes", function()
  local value = 1
  local p = setmetatable({}, {__index = function() return value or error("no such field") end})
  local function f(x) return x + p.k end
  check.is(run(items(), f), {1, 2, 3})
  value = 7
  check.is(run(items(), f), {7, 8, 9})
  value = nil
  check.fails("no such field", function() run(items(), f) end)
end)

check.case("a field that changes its type at each reading", function()
  local whole = false
  local p = setmetatable({}, {__index = function()
    whole = not whole
    return whole and 1 or 0.5
  end})
  check.fails("changes its type", function() run(items(), function(x) return x + p.k end) end)
end)

check.case("a string sees globals", function()
  rawset(_G, "captured_limit", 1)
  check.is(items():select("x < captured_limit"), {0})
  rawset(_G, "captured_limit", 2)
  without_compiling(function() check.is(items():select("x < captured_limit"), {0, 1}) end)
  rawset(_G, "captured_limit", nil)
  check.fails("a string sees globals, never locals", function()
    items():select("x < captured_limit")
  end)
end)

check.case("a buffer may be rewritten, replaced, or change its type", function()
  local list = gpu.buffer("u8", {5, 6, 7})
  local function f(x) return list[x] * 10 + #list end
  check.is(run(items(), f), {53, 63, 73})
  list[1] = 0
  without_compiling(function() check.is(run(items(), f), {53, 3, 73}) end)
  list = gpu.buffer("u8", {9, 1, 2, 3, 4}):slice(1)
  without_compiling(function() check.is(run(items(), f), {14, 24, 34}) end)
  list = gpu.buffer("f64", {0.5, 1.5, 2.5})
  check.is(run(items(), f), {8.0, 18.0, 28.0})
  list:free()
  check.fails("freed", function() run(items(), f) end)
end)

check.case("a position may be a whole float", function()
  local list = gpu.buffer("bool", {true, false, true, true, false})
  check.is(run(items(), function(x) return list[x * 2.0] end), {true, true, false})
end)

check.case("a captured iterator has captures of its own", function()
  local k = 2
  local multiples = gpu.counting():transform(function(i) return i * k end)
  local function f(x) return multiples[x + 1] + k end
  check.is(run(items(), f), {4, 6, 8})
  k = 3
  without_compiling(function() check.is(run(items(), f), {6, 9, 12}) end)
  k = 0.5
  check.is(run(items(), f), {1.0, 1.5, 2.0})
end)

check.case("an iterator replaced by another of the same type", function()
  local source = gpu.buffer("i64", {7, 8, 9})
  local function f(x) return source[x] end
  check.is(run(items(), f), {7, 8, 9})
  source = gpu.counting(20):take(3)
  check.is(run(items(), f), {20, 21, 22})
end)

check.case("items of captured tuples", function()
  local rows = gpu.zip(gpu.buffer("i8", {-1, -2, -3}), gpu.buffer("f32", {0.5, 1.5, 2.5}))
  local function product(row) return row[1] * row[2] end
  check.is(run(items(), function(x) return product(rows[x]), #rows[x] end),
    {{-0.5, 2}, {-3.0, 2}, {-7.5, 2}})
  check.is(run(items(), function(x) return rows[2 - x] end), {{-3, 2.5}, {-2, 1.5}, {-1, 0.5}})
end)

check.case("a captured selection has its true length", function()
  local odd = gpu.counting():take(10):select("x % 2 == 1")
  check.is(run(items(), function(x) return odd[#odd - 1 - x] end), {9, 7, 5})
end)

check.case("an iterator keeps what its function captures alive", function()
  local function make()
    local list = gpu.buffer("u8", {5, 6, 7})
    return items():transform(function(x) return list[x] end)
  end
  local lazy = make()
  collectgarbage()
  check.is(lazy:collect(), {5, 6, 7})
end)

check.case("an iterator that reads itself is an error", function()
  local source = items()
  local lazy = items():transform(function(x) return source[x] end)
  source = lazy
  check.fails("does an iterator read itself?", function() lazy:collect() end)
  source = items()
  check.is(lazy:collect(), {0, 1, 2})
end)

check.case("writing a captured buffer is refused", function()
  local out = items()
  check.fails("overlap", function()
    gpu.copy(items():transform(function(x) return out[2 - x] end), out)
  end)
  check.is(out, {0, 1, 2})
end)

check.case("hundreds of captured values, and too many", function()
  local function summing(count)
    local p, terms = {}, {}
    for i = 1, count do p[i], terms[i] = i, ("x = x + p[%d]"):format(i) end
    return oracle.load(("return function(x) %s return x end"):format(table.concat(terms, " ")),
      {p = p})
  end
  oracle.agree(items(), summing(400))
  check.fails("448 captured values", function() run(items(), summing(449)) end)
  check.fails("more than 2000 things", function() run(items(), summing(2001)) end)
end)
