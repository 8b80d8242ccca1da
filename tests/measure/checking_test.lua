-- Wrong work must fail, be suspect or say that it is unchecked, and right work must pass. The work
-- here calls gpush's algorithms; user/checking_test.lua has users' own code.
local judging = require "judging"
local t = require "check"

local alone, race, has = judging.alone, judging.race, judging.has
local N = 1000

local function input() return gpu.random("i32", N, {min = 1, max = 99, seed = 1}) end
local function output() return gpu.buffer("i32", N) end

-- Work that copies x to out for its first `count` runs, and then calls `later`.
local function copying(x, out, count, later)
  local runs = 0
  return function()
    runs = runs + 1
    if runs <= (count or math.huge) then x:copy(out) else later(x, out, runs) end
    return out
  end
end

local function against_copy(count, later, options)
  return race({copying(input(), output()), copying(input(), output(), count, later)}, options)
end

local function equals(x) return function(out) return out:equal(x) end end
local function busywork() gpu.buffer("i32", 1):fill(1) end
local function first_half(x, out) x:take(N // 2):copy(out) end

t.case("work that keeps its first answer fails, with any judge or none", function()
  has(against_copy(1, busywork), "ok", "differs from the baseline once its output is overwritten")
  has(against_copy(1, first_half, {interleave = false}), "ok", "has 0 at position 500")
  local x = input()
  has(alone(copying(x, output(), 1, busywork), {check = equals(x)}),
    "timeit: the work failed: fails its check once its output is overwritten")
  has(alone(copying(x, output(), 1, busywork)), "only its first run writes the result")
  has(alone(copying(x, output(), 1, first_half)), "later runs leave 500 items of the result")
  has(alone(copying(x, gpu.random("i32", N), 1, busywork)), "only its first run writes")
end)

t.case("a result that is allocated once and then kept is poisoned too", function()
  local x, kept = input(), nil
  has(alone(function()
    busywork()
    kept = kept or x:collect()
    return kept
  end), "only its first run writes the result")
end)

t.case("work that goes wrong later fails, on whichever runs it does", function()
  local function zero_one(_, out) out:take(1):fill(0) end
  local long = {timeout = 600, precision = math.huge}
  has(against_copy(10, zero_one, long), "ok", "differs from the baseline after sampling")
  has(against_copy(1, zero_one), "ok", "differs from the baseline in its second run")
  for parity = 0, 1 do
    has(against_copy(10, function(x, out, runs)
      x:copy(out)
      if runs % 2 == parity then zero_one(x, out) end
    end, long), "ok", "differs from the baseline")
  end
  has(alone(copying(input(), output(), 10, zero_one), long), "suspect: its results after sampling")
end)

t.case("a number that goes wrong later fails", function()
  local runs = 0
  has(race {function() return 5 end, function()
    runs = runs + 1
    return runs < 4 and 5 or 6
  end}, "ok", "after sampling: the result is 6, not 5")
end)

t.case("timed runs that queue nothing are suspect, and never win", function()
  local x, out, is_done = input(), output(), false
  local function once()
    if not is_done then x:copy(out) end
    is_done = true
  end
  local outcomes, results = race {function() x:copy(out) end, once}
  has(outcomes, "unchecked", "suspect: its timed runs queued nothing")
  local row = results.rows[2]
  t.is({row.suspect, row.speedup, row.verdict}, {row.time.suspect})
  assert(results:best()[1] == results.rows[1])
  is_done = false
  local versus = gpu.versus(function() x:copy(out) end, once, judging.quick())
  t.is({versus.speedup, versus.verdict}, {})
  has(tostring(versus), "SUSPECT: its timed runs queued nothing")
  has(tostring(versus), "No speed-up, since a time is suspect")
end)

t.case("an answer that was made before the work fails, or is not believed", function()
  local x = input()
  local function ready() return copying(x, x:collect(), 0, busywork) end
  has(race {copying(x, output()), ready()}, "ok", "differs from the baseline once")
  has(race {ready(), copying(x, output())}, "unchecked: it does not write its result", "ok")
  has(alone(ready(), {check = equals(x)}), "fails its check once its output is overwritten")
  has(alone(copying(x, x:collect(), 0, first_half), {check = equals(x)}),
    "suspect: it leaves part of the result as it was")
  local out = output()
  has(race({copying(x, output()), copying(x, out, 0, busywork)},
    {reset = function() x:copy(out) end}), "ok", "differs from the baseline once")
end)

t.case("an answer that is cached in another buffer is unchecked", function()
  local cache = output()
  local x, out, is_cached = input(), output(), false
  has(race {copying(x, output()), function()
    if not is_cached then x:copy(cache) end
    is_cached = true
    return cache:copy(out)
  end}, "ok", "unchecked: only its first run reads one of its inputs")
  local sum
  has(race {function() return out:fill(x:reduce()) end, function()
    sum = sum or x:reduce()
    return out:fill(sum)
  end}, "ok", "unchecked: only its first run reads one of its inputs")
end)

t.case("work that takes equal inputs in turn is right", function()
  local inputs, out, runs = {input(), input(), input()}, output(), 0
  has(race {copying(input(), output()), function()
    runs = runs + 1
    return inputs[runs % 3 + 1]:copy(out)
  end}, "ok", "ok")
end)

t.case("work that reads another variant's scratch fails", function()
  local x = input()
  local function summing(scratch, count)
    return function()
      x:take(count):copy(scratch)
      return scratch:reduce()
    end
  end
  for _, count in ipairs {0, 4, N - 1} do
    local scratch = output()
    has(race {summing(scratch, N), summing(scratch, count), summing(scratch, N)},
      "ok", "relies on what V=1 left in a buffer that they share, and differs", "ok")
    t.is(scratch, x)
  end
  local dirty = gpu.random("i32", N)
  has(race {summing(dirty, N), summing(dirty, 4), summing(dirty, N)},
    "ok", "unchecked: it reads a buffer that V=1 overwrites", "ok")
  local out = output()
  has(race {function() return x:copy(out)[N - 1] end, function()
    first_half(x, out)
    return out[N - 1]
  end}, "ok", "relies on what V=1 left")
end)

t.case("work that gathers only what it wrote to shared scratch is right", function()
  local x, scratch, front = input(), output(), gpu.counting():take(4):collect()
  local function through(count)
    return function()
      x:take(count):copy(scratch)
      return scratch:permutation(front):collect()
    end
  end
  has(race {through(N), through(N)}, "ok", "ok")
  scratch:fill(0)
  assert(not table.concat((race {through(N), through(4)})):find("relies"))
end)

t.case("a copy in the wrong direction never passes, though check finds both sides equal", function()
  local function copies(is_backwards_first)
    local x, a, b = input(), output(), output()
    local function forwards() x:copy(a) end
    local function backwards() b:copy(x) end
    local works = is_backwards_first and {backwards, forwards} or {forwards, backwards}
    return race(works, {check = function() return x:equal(a) or x:equal(b) end}), x
  end
  local outcomes, x = copies(false)
  has(outcomes, "ok", "overwrites an input that V=1 reads")
  t.is(x, input())
  has(copies(true), "unchecked: it overwrites a buffer that V=2 reads",
    "unchecked: it reads a buffer that V=1 overwrites")
end)

t.case("a baseline that writes less than another variant is pointed out", function()
  local x = input()
  local out = x:collect()
  has(race {copying(x, out, 0, first_half), copying(x, out)},
    "unchecked: it leaves 500 items of the result unwritten", "ok")
  has(race {copying(x, output(), 0, first_half), copying(x, output())},
    "ok", "note that the baseline leaves part of its output unwritten")
end)

t.case("a check may free the result that it judges", function()
  local x = input()
  local function work() return x:collect(), N end
  local function check(out)
    local _ <close> = out
    return out:equal(x)
  end
  has(alone(work, {check = check}), "ok")
  has(race({work, work}, {check = check}), "ok", "ok")
end)

t.case("a shared output that only check reads is poisoned, with or without compare", function()
  for _, compare in ipairs {"V", false} do
    local x, out = input(), output()
    local function front(count) return function() x:take(count):copy(out) end end
    has(race({front(N), front(N - 1), front(0), front(N)},
      {compare = compare, check = function() return out:equal(x) end}),
      "ok", "fails its check once", "fails its check once", "ok")
    t.is(out, x)
  end
end)

t.case("a variant that forgets one of two shared outputs is unchecked", function()
  local x, a, b = input(), output(), output()
  has(race({function() x:copy(a); x:copy(b) end, function() x:copy(a) end},
    {check = function() return a:equal(x) and b:equal(x) end}),
    "ok", "unchecked: check reads an output of another variant")
end)

t.case("outputs are checked as returned buffers are", function()
  local x, out = input(), output()
  local function front(count) return function() x:take(count):copy(out) end end
  has(race({front(N), front(5), copying(x, out)}, {outputs = {out}}),
    "ok", "once its shared output is overwritten: the result has 0 at position 5", "ok")
  t.fails("outputs must be a list of buffers, got a gpush.buffer",
    function() gpu.timeit(front(N), {outputs = out}) end)
  t.fails("outputs must be a list of buffers", function() gpu.timeit(front(N), {outputs = {1}}) end)
end)

t.case("named buffers are compared, and named numbers may differ", function()
  local function named(count, blocks)
    local x, out = input(), output()
    return function()
      x:take(count):copy(out)
      return {sorted = {keys = out}, blocks = blocks}
    end
  end
  has(race {named(N, 1), named(N, 1), named(1, 1), named(N, 2)}, "ok", "ok",
    "the result 'sorted.keys' has 0 at position 1", "unchecked: the result 'blocks' is not the")
end)

t.case("the spoiler of an input is blamed, in any order, and the input is restored", function()
  for spoiler = 1, 3 do
    local x, works, wanted = input(), {}, {"ok", "ok", "ok"}
    for i = 1, 3 do
      local out = output()
      works[i] = function()
        x:copy(out)
        if i == spoiler then x:fill(0) end
        return out
      end
    end
    wanted[spoiler] = "overwrites an input that V=" .. (spoiler == 1 and 2 or 1) .. " reads"
    has(race(works), table.unpack(wanted))
    t.is(x, input())
  end
end)

t.case("work that destroys its own input fails, but an iteration does not", function()
  local x, out, wanted = input(), output(), input()
  local function spoiling()
    x:copy(out)
    x:fill(0)
    return out
  end
  has(alone(spoiling, {check = equals(wanted)}), "overwrites its input, and so fails its check")
  t.is(x, wanted)
  has(race {copying(wanted, output()), spoiling}, "ok", "overwrites its input, and so differs")
  local function step()
    x:transform("x + 1"):copy(out):copy(x)
    return out
  end
  has(alone(step, {check = function() return out[0] == wanted[0] + 1 end}), "ok")
end)

t.case("work in place is unchecked beside work that is not, unless it has a reset", function()
  local x, keys = input(), input()
  local works = {function() return x:unique() end,
    function() return keys:unique {inplace = true} end}
  has(race(works), "ok", "unchecked: it reads its own earlier output and has no reset")
  has(race(works, {reset = function() x:copy(keys) end}), "ok", "ok")
end)

t.case("lazy and discarded results are unchecked", function()
  local x, out = input(), output()
  local function doubled() return x:copy(out):transform("2 * x") end
  has(race {function() return doubled():collect() end, doubled}, "ok", "is a lazy iterator")
  has(race {function() return x:copy(out):reverse() end,
    function() return x:reverse():copy(out) end},
    "is a lazy iterator", "ok")
  local function into(where) return function() return x:select("x < 50", {out = where}) end end
  has(race {into(out), into(gpu.discard()), into(output():reverse())}, "ok", "discards items", "ok")
end)

t.case("nobody is blamed for differing from a stand-in baseline", function()
  local function filling(value) return function() return output():fill(value) end end
  has(race {error, filling(1), filling(2)}, "no message", "unchecked: the baseline failed",
    "unchecked: the baseline failed")
end)

t.case("check fails with nil and a reason, and passes with a bare nil", function()
  has(alone(busywork, {check = function() return nil, "too low" end}),
    "check returned nil (too low)")
  has(alone(busywork, {check = function() end}), "ok")
end)

t.case("check is called once, unpoisoned, for work that repeats itself", function()
  local x, out, seen = input(), gpu.buffer("i32", N + 1):fill(7), {}
  has(alone(function() return x:copy(out) end,
    {check = function() seen[#seen + 1] = out[N] end}), "ok")
  t.is(seen, {7})
end)

t.case("a result that only check knows of is checked again", function()
  local x, sum, runs = input(), nil, 0
  local function check() return sum == x:reduce() end
  has(alone(function() sum = x:reduce() end, {check = check}), "ok")
  has(alone(function()
    runs = runs + 1
    sum = x:take(runs < 4 and N or 1):reduce()
  end, {check = check}), "unchecked: check fails on a later run")
end)

t.case("an accumulator is left as its runs left it", function()
  local total, runs = gpu.buffer("i64", 1), 0
  has(alone(function()
    runs = runs + 1
    return total:transform("x + 1"):copy(total)
  end, {check = function() return total[0] == 1 end}), "ok")
  t.is(total[0], runs)
end)

t.case("work that swaps two buffers is not held to its first answer", function()
  local from, to = input(), output()
  local start, runs = from[0], 0
  has(alone(function()
    from:transform("x + 1"):copy(to)
    from, to, runs = to, from, runs + 1
    return from
  end, {check = function(out) return out[0] == start + 1 end}), "ok")
  t.is(from[0], start + runs)
end)

t.case("variants may swap two buffers that they share", function()
  local x, from, to = input(), output(), output()
  local function step()
    from:transform("x + 1"):copy(to)
    from, to = to, from
    return from
  end
  for samples = 10, 13 do
    has(race({step, step, step}, {min_samples = samples, reset = function() x:copy(from) end,
      check = equals(x:transform("x + 1"))}), "ok", "ok", "ok")
  end
  local function silent() step() end
  has(race {silent, silent, silent}, "unchecked", "unchecked", "unchecked")
end)

t.case("a border that the work leaves alone is no fault, and survives", function()
  for _, border in ipairs {{0, 0}, {-1, -1}, {5, 6}} do
    local x, out, wanted = input(), gpu.buffer("i32", N):fill(border[1]), input()
    out[N - 1], wanted[0], wanted[N - 1] = border[2], border[1], border[2]
    local function inner() x:slice(1, N - 2):copy(out:slice(1)); return out end
    local outcome = border[1] == border[2] and "ok" or
      "unchecked: the result depends on what it held"
    has(race({inner, inner}, {compare = false, check = equals(wanted)}), outcome, outcome)
    has(race {inner, inner}, "ok", "ok")
    t.is(out, wanted)
  end
end)

t.case("the expected answer is not poisoned, though earlier work wrote it", function()
  local x, wanted, out = input(), output(), output()
  has(alone(copying(x, wanted)), "ok")
  has(alone(function() x:copy(out) end, {check = function() return out:equal(wanted) end}), "ok")
  has(alone(function() return x:copy(out), wanted end, {check = gpu.equal}), "unchecked")
  t.is({out, wanted}, {x, x})
end)

t.case("a check may rearrange the output that it judges", function()
  local x, out, runs = gpu.counting():take(N):collect(), output(), 0
  local function check()
    out:collect():copy(out:reverse())
    return out:reduce() == x:reduce()
  end
  has(alone(function()
    runs = runs + 1
    return x:permutation(gpu.shuffle(N, runs)):copy(out)
  end, {check = check}), "ok")
end)

t.case("new data from reset is judged by check, and the last output is its input's", function()
  local x, out, seed = input(), output(), 0
  local function reset()
    seed = seed + 1
    gpu.random("i32", N, {seed = seed}):copy(x)
  end
  has(alone(copying(x, out), {reset = reset, check = equals(x)}), "ok")
  t.is(out, x)
  has(race({copying(x, out), copying(x, output())}, {reset = reset}), "unchecked: reset gives it",
    "unchecked: it found other data")
end)

t.case("floats agree within either tolerance", function()
  local function floats(value)
    return function() return gpu.buffer("f64", {value}), value end
  end
  local works = {floats(0), floats(1e-12), floats(1e-6)}
  has(race(works, {absolute_tolerance = 1e-9}), "ok", "ok", "has 1e-06 at position 0")
  has(race(works, {tolerance = 0.1}), "ok", "differs", "differs")
end)

t.case("outputs of every item size and alignment are hashed and poisoned to their ends", function()
  for _, type in ipairs {"u8", "i16", "f32", "i64", "(i32, u8, u8, i16, i32)"} do
    for _, count in ipairs {1, 7, 9001} do
      local whole = gpu.buffer(type, count + 2)
      local out, one = whole:slice(1, count), type:find(",") and {1, 2, 3, 4, 5} or 3
      local function front(length) return function() out:take(length):fill(one); return out end end
      has(race {front(count), front(count - 1), front(count)}, "ok", "overwritten", "ok")
      t.is({whole[0], whole[count + 1]}, gpu.buffer(type, 2))
    end
  end
end)

t.case("work on very many buffers says so", function()
  local x, slices = gpu.buffer("i32", 5000), {}
  for i = 1, #x do slices[i] = x:slice(i - 1, 1) end
  has(alone(function() gpu.copy_batched(gpu.repeats(gpu.counting()), slices,
    gpu.constant(1):take(#x)) end,
    {check = function() return x[9] == 9 end}), "unchecked: it uses more than 4096 buffers")
end)

t.case("checking keeps no buffer beyond the copy of the baseline's result", function()
  collectgarbage()
  local before, most = gpu.memory().used, 0
  local x, out = input(), output()
  local function work()
    most = math.max(most, gpu.memory().used - before)
    return x:copy(out)
  end
  has(race {work, work, work}, "ok", "ok", "ok")
  t.is(most, 3 * x.bytes)
end)

t.case("flops give a rate", function()
  local time = gpu.timeit(busywork, judging.quick {flops = 3e9})
  time.median = 1e-3
  has(tostring(time), "3.000 T FLOP/s")
end)

t.case("right work does not fail for the part of a shared output that no variant writes", function()
  local x, out = input(), gpu.random("i64", N, {seed = 2})
  local function work() return x:sum {out = out} end
  local function check() return out[0] == x:sum() end
  has(race({work, work}, {check = check}), "ok", "unchecked: the result")
  has(alone(work), "ok")
end)
