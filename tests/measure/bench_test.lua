-- gpu.bench: axes, skips, failures, teardowns and compare groups.
local command = require "command"
local t = require "check"

local function bench(given)
  given.quiet, given.timeout = true, given.timeout or 0
  return gpu.bench(given)
end

local function idle() end
local function set_up_idle() return idle end

local function each(rows, field_of)
  local fields = {}
  for i, row in ipairs(rows) do fields[i] = field_of(row) end
  return fields
end

local function outcome(row) return row.time and "timed" or row.skipped or row.error end

t.case("pow2 and steps", function()
  t.is(gpu.pow2(16, 28, 4), {1 << 16, 1 << 20, 1 << 24, 1 << 28})
  t.is({gpu.pow2(0, 2), gpu.pow2(4, 1, -2), gpu.pow2(62, 62)}, {{1, 2, 4}, {16, 4}, {1 << 62}})
  t.is({gpu.steps(10, 95, 40), gpu.steps(1e3, 2e3, 1e3)}, {{10, 50, 90}, {1000, 2000}})
  t.is({gpu.steps(3, 1, -1), gpu.steps(0, 1, 0.5)}, {{3, 2, 1}, {0.0, 0.5, 1.0}})
  t.is(#gpu.steps(0.1, 0.3, 0.1), 3)
  t.is(gpu.steps(1 << 62, (1 << 62) + 1), {1 << 62, (1 << 62) + 1})
  t.is(gpu.steps(0, 2e12 - 1, 1e12), {0, 1000000000000})
  t.is(gpu.steps(math.mininteger, math.maxinteger, 1 << 62), {1 << 63, -1 << 62, 0, 1 << 62})
  t.fails("pow2: the last exponent must be a whole number from 0 to 62, got 1048576",
    function() gpu.pow2(4, 2 ^ 20) end)
  t.fails("steps: the step must not be 0", function() gpu.steps(1, 2, 0) end)
  t.fails("from 5 to 1 by 1 gives no values", function() gpu.steps(5, 1) end)
  t.fails("more than 100000 values", function() gpu.steps(1, 1e12) end)
  t.fails("the last value must be a finite number, got nil", function() gpu.steps(1) end)
end)

t.case("the last axis varies fastest, and joined axes advance together", function()
  local rows = bench {axes = {{T = {"a", "b"}, N = {1, 2}}, {On = {true, false}}},
    setup = function(p) p.T = "changed"; return idle end}.rows
  t.is(each(rows, function(row) return row.params end), {
    {T = "a", N = 1, On = true}, {T = "a", N = 1, On = false},
    {T = "b", N = 2, On = true}, {T = "b", N = 2, On = false},
  })
end)

t.case("no axes make one state", function()
  t.is(each(bench {setup = set_up_idle}.rows, outcome), {"timed"})
end)

t.case("skips and failures leave the other states alone", function()
  local setups = {
    function() return nil, "too small" end,
    function() error("unsupported: not here", 0) end,
    function() return function() error("unsupported: nor here", 0) end end,
    function() error("bad setup", 0) end,
    function() return function() error("bad work", 0) end end,
    function() return idle, {teardown = function() error("bad teardown", 0) end} end,
    set_up_idle,
  }
  local rows = bench {axes = {{I = gpu.steps(1, 7)}},
    setup = function(p) return setups[p.I]() end}.rows
  t.is(each(rows, outcome), {"too small", "unsupported: not here", "unsupported: nor here",
    "bad setup", "bad work", "bad teardown", "timed"})
  t.is(each(rows, function(row) return row.error ~= nil end),
    {false, false, false, true, true, true, false})
end)

t.case("a fault belongs to the state that queued it", function()
  local rows = bench {axes = {{Divisor = {0, 1}}}, setup = function(p)
    gpu.counting():take(4):transform(function(v) return v // p.Divisor end):collect()
    return idle
  end}.rows
  assert(rows[1].error:find("zero") and rows[2].time)
end)

t.case("what setup returns is checked", function()
  local function error_of(setup) return bench {setup = setup}.rows[1].error end
  assert(error_of(idle):find("what setup returns must be a function, or nil and a reason, got nil"))
  assert(error_of(function() return idle, {rest = idle} end):find("did you mean 'reset'"))
  assert(error_of(function() return idle, {columns = {1}} end):find("table of named values"))
end)

t.case("a state's options override the sweep's", function()
  local rows = bench {axes = {{I = {1, 2}}}, timeout = 600, precision = math.huge, min_samples = 5,
    setup = function(p) return idle, {min_samples = p.I == 2 and 9 or nil} end}.rows
  t.is({#rows[1].time.samples, #rows[2].time.samples}, {5, 9})
end)

t.case("default seeds restart at each setup", function()
  local drawn = {}
  bench {axes = {{I = {1, 2}}}, setup = function(p)
    drawn[p.I] = {gpu.random("i64", 1)[0], gpu.random("i64", 1)[0]}
    return idle
  end}
  t.is(drawn[2], drawn[1])
  assert(drawn[1][1] ~= drawn[1][2])
end)

t.case("default seeds inside and outside sweeps never meet", function()
  local function draw() return gpu.random("i64", 1)[0] end
  local function sweep(count)
    local drawn = {}
    bench {setup = function()
      for i = 1, count do drawn[i] = draw() end
      return idle
    end}
    return drawn
  end
  local before, first, between, second, after = draw(), sweep(1), draw(), sweep(2), draw()
  t.is(second[1], first[1])
  local seen = {}
  for _, item in ipairs {before, between, after, second[1], second[2]} do
    assert(not seen[item], "two calls gave the same items")
    seen[item] = true
  end
end)

t.case("a sweep leaves the script's own default seeds alone", function()
  local draw = "print(gpu.random('i64', 1))"
  local inside = ([[gpu.bench {quiet = true, timeout = 0, setup = function()
    %s return function() end end}]]):format(draw)
  local plain = command.gpush {"-e", draw, "-e", draw}.out
  local first, within, last = command.gpush {"-e", draw, "-e", inside, "-e", draw}.out
    :match("^(.-\n)(.-\n)(.-\n)$")
  t.is(first .. last, plain)
  assert(within ~= first and within ~= last)
end)

local function used_at_each_setup(interleave)
  collectgarbage()
  local before, used = gpu.memory().used, {}
  bench {axes = {{N = {1, 2}}, {V = {1, 2}}}, compare = "V", interleave = interleave,
    setup = function()
      used[#used + 1] = gpu.memory().used - before
      local x = gpu.buffer("u8", 1000)
      return function() x:fill(1) end
    end}
  used[#used + 1] = gpu.memory().used - before
  return used
end

t.case("a group is set up together, and released before the next", function()
  t.is(used_at_each_setup(true), {0, 1000, 0, 1000, 0})
  t.is(used_at_each_setup(false), {0, 0, 0, 0, 0})
end)

t.case("teardown runs once, with its buffers, also after an error or Ctrl-C", function()
  local seen = {}
  local function sweep(message)
    bench {axes = {{N = {1, 2}}}, setup = function(p)
      local x = gpu.buffer("i32", p.N)
      return function() assert(not message, message) end,
        {teardown = function() seen[#seen + 1] = #x end}
    end}
  end
  sweep(nil)
  sweep("failed")
  t.fails("interrupted!", function() sweep("interrupted!") end)
  t.is(seen, {1, 2, 1, 2, 1})
end)

t.case("variants are sampled in shuffled rounds", function()
  local log = {}
  bench {axes = {{V = {"a", "b", "c"}}}, compare = "V", timeout = 600, precision = math.huge,
    min_samples = 100, setup = function(p) return function() log[#log + 1] = p.V end end}
  local orders, count = {}, 0
  for last = #log, #log - 297, -3 do
    local order = table.concat(log, "", last - 2, last)
    assert(order:find("a") and order:find("b") and order:find("c"), order)
    count, orders[order] = count + (orders[order] and 0 or 1), true
  end
  t.is(count, 6)
end)

t.case("the baseline is a group's first variant that runs", function()
  local rows = bench {axes = {{A = {1, 2}}, {N = {1, 2}}, {B = {1, 2}}}, compare = {"A", "B"},
    setup = function(p)
      if p.N == 2 and p.A == 1 and p.B == 1 then return nil, "skipped" end
      return idle
    end}.rows
  t.is(each(rows, function(row) return row.baseline or false end),
    {true, false, false, true, false, false, false, false})
  t.is(rows[6].speedup, rows[1].time.median / rows[6].time.median)
  t.is(rows[8].speedup, rows[4].time.median / rows[8].time.median)
  t.is({rows[1].speedup, rows[1].verdict, rows[3].speedup}, {1.0})
  assert(rows[8].low <= rows[8].speedup and rows[8].speedup <= rows[8].high and rows[8].verdict)
end)

t.case("best gives the fastest row, or that of each group", function()
  local function sweep(compare)
    local results = bench {axes = {{N = {1, 2, 3}}, {V = {1, 2}}}, compare = compare,
      setup = function(p) if p.N == 3 then return nil, "skipped" end; return idle end}
    for i, median in ipairs {4, 3, 1, 2} do results.rows[i].time.median = median end
    return results:best()
  end
  t.is(sweep(nil).params, {N = 2, V = 1})
  t.is(each(sweep("V"), function(row) return row.params end), {{N = 1, V = 2}, {N = 2, V = 1}})
  t.is(bench {setup = function() return nil, "skipped" end}:best(), nil)
end)

t.case("misuse is refused before anything runs, at the caller's line", function()
  local function refuses(text, given)
    given.setup = given.setup == nil and error or given.setup or nil
    local message = t.fails("bench: " .. text, function() gpu.bench(given) end)
    assert(message:find("^[^:]*bench_test.lua:%d+: bench"), message)
  end
  refuses("setup must be a function, got nil", {setup = false})
  refuses("unknown option 'axis'; did you mean 'axes'?", {axis = {}})
  refuses("axes must be a list such as", {axes = {N = {1}}})
  refuses("entry 1 of axes must be a table of named lists", {axes = {{1, 2}}})
  refuses("axis 'N' must be a list, got 5", {axes = {{N = 5}}})
  refuses("axis 'N' must be a list", {axes = {{N = setmetatable({1}, {__len = os.clock})}}})
  refuses("axis 'N' has no values", {axes = {{N = {}}}})
  refuses("axis 'N' is given twice", {axes = {{N = {1}}, {N = {2}}}})
  refuses("axis '?' is given twice", {axes = {{["\254"] = {1}}, {["\255"] = {2}}}})
  refuses("joined axes must be equally long", {axes = {{A = {1}, B = {1, 2}}}})
  refuses("unknown axis 'impl'; did you mean 'Impl'?", {axes = {{Impl = {1}}}, compare = "impl"})
  refuses("compare names 'V', but there are no axes", {compare = "V"})
  t.fails("bench: the benchmark must be a table, got nil", gpu.bench)
end)

t.case("a failed state is reported, and makes the shell exit with 1", function()
  local script = "gpu.bench {quiet = %s, axes = {{N = {7}}}, setup = function() %s end}"
  local function run(quiet, body) return command.gpush {"-e", script:format(quiet, body)} end
  command.ends(run(false, "error 'broken'"), 1, "out", "FAILED (1)", "broken")
  command.ends(run(true, "error 'broken'"), 1, "err", "benchmark N=7 failed", "broken")
  command.prints(run(true, "return nil, 'skipped'"), "")
end)

t.case("where leaves states out, also of more than a sweep may have", function()
  local axes = {{A = gpu.steps(1, 400)}, {B = gpu.steps(1, 400)}}
  local rows = bench {axes = axes, compare = "B", setup = set_up_idle,
    where = function(p) return p.A * p.B == 4 or p.A == 2 and p.B == 1 end}.rows
  t.is(each(rows, function(row) return {row.params.A, row.params.B, row.baseline or false} end),
    {{1, 4, true}, {2, 1, true}, {2, 2, false}, {4, 1, true}})
  t.fails("where refuses all 160000 states", function()
    bench {axes = axes, setup = set_up_idle, where = idle}
  end)
  t.fails("has more than 100000 states", function()
    bench {axes = axes, setup = set_up_idle, where = next}
  end)
end)
