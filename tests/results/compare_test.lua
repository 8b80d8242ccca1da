-- How a sweep checks its variants against the baseline.
local t = require "check"

-- Returns "ok", "unchecked" or the error for each piece of work.
local function judge(works, options)
  local given = options or {}
  given.quiet, given.timeout, given.compare = true, 0, "V"
  given.axes = {{V = gpu.steps(1, #works)}}
  given.setup = function(p) return works[p.V] end
  local outcomes = {}
  for i, row in ipairs(gpu.bench(given).rows) do
    assert(not (row.error and (row.time or row.speedup)))
    outcomes[i] = row.error and row.error:gsub("^differs from the baseline.-: ", "") or
      row.unchecked and "unchecked" or "ok"
  end
  return outcomes
end

local function passed(outcomes)
  for i, outcome in ipairs(outcomes) do outcomes[i] = outcome == "ok" end
  return outcomes
end

local function returning(...)
  local results = table.pack(...)
  return function() return table.unpack(results, 1, results.n) end
end

local function buffer_of(list) return returning(gpu.buffer("i32", list)) end

t.case("buffers are compared by length and items", function()
  t.is(judge {buffer_of {1, 2, 3}, buffer_of {1, 2, 3}, buffer_of {1, 9, 3}, buffer_of {1, 2}},
    {"ok", "ok", "the result has 9 at position 1, not 2", "the result has 2 items, not 3"})
end)

t.case("an output is known to be shared, whichever earlier ones it overlaps", function()
  local memory = gpu.buffer("i32", 60)
  local function filling(first) return function() return memory:slice(first, 10):fill(7) end end
  for _, first in ipairs {0, 5, 15, 20, 40} do
    t.is(passed(judge {filling(40), filling(0), filling(20), filling(10), filling(5),
      returning(memory:slice(first, 10))}), {true, true, true, true, true, false})
  end
end)

t.case("iterators are compared by their items", function()
  local function zipped(start)
    local out = gpu.buffer("i32", 3)
    return function() return gpu.zip(out:sequence(start), gpu.counting()) end
  end
  t.is(judge {zipped(5), zipped(5), zipped(6)},
    {"ok", "ok", "the result has (6, 0) at position 0, not (5, 0)"})
end)

t.case("every result counts, also in a list", function()
  local x = gpu.buffer("i32", 2)
  t.is(judge {
    returning(1, {true, 0 / 0}), returning(1.0, {true, 0 / 0}), returning(1, {false, 0 / 0}),
    returning(1), returning(x, {true, 0 / 0}),
  }, {"ok", "ok", "result 2 is false, not true", "the number of results is 1, not 3",
    "result 1 is a gpush.buffer, not 1"})
end)

t.case("tolerance applies to floats only", function()
  local function floats(value) return returning(gpu.buffer("f64", {value}), value) end
  t.is(passed(judge {floats(1), floats(1.0001)}), {true, false})
  t.is(passed(judge({floats(1), floats(1.0001), floats(1.1)}, {tolerance = 1e-3})),
    {true, true, false})
  t.is(passed(judge({returning(1000), returning(1001), returning(math.huge)}, {tolerance = 0.1})),
    {true, false, false})
end)

t.case("a row with nothing to compare and no check is unchecked", function()
  t.is(judge {returning(), returning()}, {"unchecked", "unchecked"})
  t.is(judge {returning(1), returning()}, {"ok", "unchecked"})
  t.is(judge({returning(), returning()}, {check = returning(true)}), {"ok", "ok"})
end)

t.case("a variant that fails its check is not the baseline", function()
  local function is_two(value) return value == 2 end
  t.is(passed(judge({returning(1), returning(2), returning(2)}, {check = is_two})),
    {false, true, true})
end)

t.case("the snapshot is not the shared output itself", function()
  local out = gpu.buffer("i32", 4)
  local function filling(value) return function() return out:fill(value) end end
  t.is(passed(judge {filling(7), filling(8), filling(7)}), {true, false, true})
end)

t.case("writing too little of a shared output fails, whatever the right answer", function()
  local answers = {{"i32", 0}, {"u8", 1}, {"f32", 0}, {"bool", true}, {"bool", false}, {"i8", -1}}
  for _, answer in ipairs(answers) do
    local out = gpu.buffer(answer[1], 100)
    local function filling(count)
      return function() out:take(count):fill(answer[2]); return out end
    end
    for _, options in ipairs {{}, {interleave = false}, {reset = returning()}} do
      t.is(passed(judge({filling(100), filling(0), filling(99), filling(100)}, options)),
        {true, false, false, true})
    end
  end
end)

t.case("an output that only later variants share is poisoned too", function()
  local own, shared = gpu.buffer("i32", 4), gpu.buffer("i32", 4)
  t.is(passed(judge {
    function() return own:sequence() end,
    function() return shared:sequence() end,
    returning(shared),
  }), {true, true, false})
end)

t.case("an output behind an iterator is poisoned", function()
  local out = gpu.buffer("i32", 4)
  t.is(passed(judge {
    function() return gpu.zip(out:sequence(), gpu.counting()) end,
    function() gpu.buffer("i32", 1); return gpu.zip(out, gpu.counting()) end,
  }), {true, false})
end)

t.case("items that no variant writes do not count against one", function()
  local out = gpu.buffer("i32", {9, 9, 9, 9})
  local function front() out:take(2):sequence(); return out end
  t.is(passed(judge {front, front, returning(out)}), {true, true, false})
  t.is(out, {0, 1, 9, 9})
end)

t.case("an input among the results survives the poison", function()
  local x, out = gpu.buffer("i32", {4, 5, 6}), gpu.buffer("i32", 3)
  local function copy() return x:copy(out), x end
  t.is(passed(judge {copy, returning(out, x), copy}), {true, false, true})
  t.is({x, out}, {{4, 5, 6}, {4, 5, 6}})
end)

t.case("in-place work is compared after its reset, and unchecked without one", function()
  local x = gpu.buffer("i32", 4)
  local function adding(step)
    return function() return x:transform(function(v) return v + step end):copy(x) end
  end
  t.is(passed(judge({adding(1), adding(1), adding(2)}, {reset = function() x:sequence() end})),
    {true, true, false})
  t.is(judge {adding(1), adding(1)}, {"ok", "unchecked"})
end)

t.case("CUB is skipped where it cannot run, and agrees where it can", function()
  local out = gpu.buffer("i32", 1000)
  local rows = gpu.bench {quiet = true, timeout = 0, compare = "Impl",
    axes = {{Impl = {"cub", "gpush"}}},
    setup = function(p) return function() return out:sequence(3, 2, {impl = p.Impl}) end end}.rows
  local has_cub = gpu.impls()[1] == "cub"
  t.is({rows[1].skipped == nil, rows[2].verdict ~= nil, rows[2].error}, {has_cub, has_cub})
end)
