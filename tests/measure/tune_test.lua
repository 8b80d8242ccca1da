-- gpu.tune on real work: checking, the final, reports, files and flags.
local command = require "command"
local made_up = require "made_up"
local t = require "check"

local function tune(given)
  given.quiet, given.timeout, given.min_samples = true, given.timeout or 0.01, 5
  given.uses_stream = false
  return gpu.tune(given)
end

-- Work that takes about `cost` times 20 us, and returns `answer`.
local function spinning(cost, answer)
  return function()
    for _ = 1, 4000 * cost do end
    return answer
  end
end

local function each(rows, field_of)
  local fields = {}
  for i, row in ipairs(rows) do fields[i] = field_of(row) end
  return fields
end

local function by_value(results)
  local rows = {}
  for _, row in ipairs(results.rows) do
    assert(not rows[row.params.I], "a state appears twice")
    rows[row.params.I] = row
  end
  return rows
end

-- Tunes a list of setups.
local function among(setups, given)
  given = given or {}
  given.axes, given.setup = {{I = gpu.steps(1, #setups)}}, function(p) return setups[p.I]() end
  local results = tune(given)
  return results, by_value(results)
end

local function answering(cost, answer) return function() return spinning(cost, answer) end end

t.case("a small space is searched whole, and only the finalists are set up again", function()
  local setups = {}
  local results = tune {
    axes = {{I = gpu.steps(1, 40)}}, where = function(p) return p.I % 2 == 1 end,
    precompile = false,
    setup = function(p)
      setups[p.I] = (setups[p.I] or 0) + 1
      return spinning(p.I == 17 and 1 or 30, 7)
    end,
  }
  local rows, best = by_value(results), results:best()
  t.is({#results.rows, best.params.I, best.standing, #results.ties}, {20, 17, "best", 0})
  t.is({setups[17], setups[19], tostring(best.params)}, {2, 1, "I=17"})
  assert(best.search_time and not best.unchecked and not rows[19].standing)
  made_up.has(tostring(results), "Best: I=17, ", "Tried the whole space: 20 states.")
end)

t.case("clear losers get three samples", function()
  local results = tune {axes = {{I = {1, 2, 3}}}, precision = 0, timeout = 0.05,
    setup = function(p) return spinning(p.I == 1 and 1 or 50, 7) end}
  local rows = by_value(results)
  t.is({#rows[2].time.samples, #rows[3].time.samples}, {3, 3})
  assert(#rows[1].time.samples > 3)
end)

t.case("the finalists are interleaved, and equals tie", function()
  local order, live = {}, 0
  local results = tune {axes = {{I = gpu.steps(1, 12)}}, threshold = 1000, setup = function(p)
    live = live + 1
    return function()
      order[#order + 1] = live > 1 and p.I or nil
      return spinning(2, 7)()
    end, {teardown = function() live = live - 1 end}
  end}
  local switches = 0
  for i = 2, #order do switches = switches + (order[i] ~= order[i - 1] and 1 or 0) end
  assert(switches >= 2 * #results.ties and #results.ties < 10)
  for _, row in ipairs(results.rows) do
    assert(row.standing ~= "slower" and (row.standing == "best") == (row == results:best()))
  end
end)

t.case("tries and budget bound a space of 10^9 points", function()
  local given = {axes = {}, setup = function() return spinning(0, 7) end, timeout = 0, tries = 70}
  for i = 1, 3 do given.axes[i] = {["A" .. i] = gpu.steps(1, 1000)} end
  local results = tune(given)
  t.is(#results.rows, 70)
  made_up.has(tostring(results), "Tried 70 states of 1000000000, with seed 1.")
  t.is(select(2, results:plot {}:gsub("the best for each", "")), 3)
  given.budget = 0
  t.is(#tune(given).rows, 1)
  given.budget, given.tries = 0.05, nil
  assert(tune(given):best())
  given.where = function() return false end
  t.fails("states of 'benchmark' that were drawn at random", function() tune(given) end)
end)

t.case("the reference is the first candidate that runs, and the fast wrong ones lose", function()
  local results, rows = among {
    function() error("it does not compile", 0) end, function() return nil, "too large" end,
    answering(30, 7), answering(10, 7), answering(30, 7), answering(30, 7),
    function() return function() error("it cannot be launched", 0) end end,
  }
  t.is({results:best().params.I, rows[1].error}, {4, "it does not compile"})
  made_up.has(tostring(results), "1 skipped, I=2: too large", "I=7: it cannot be launched")
  results, rows = among {answering(30, 7), answering(0, 8), answering(5, 7), answering(30, 7)}
  t.is({results:best().params.I, results:best().unchecked}, {3})
  made_up.has(rows[2].error, "differs from the baseline")
  made_up.has(tostring(results), "1 failed, I=2: differs from the baseline")
end)

t.case("a check alone judges a candidate that has one", function()
  local results, rows = among({answering(0, -1), answering(30, 1), answering(5, 2)},
    {check = function(answer) return answer > 0 end})
  t.is({results:best().params.I, rows[2].error}, {3})
  made_up.has(rows[1].error, "check returned false")
end)

t.case("a wrong first candidate does not win", function()
  local results = among {answering(0, 8), answering(1, 7), answering(1, 7)}
  t.is({results:best(), #results.ties}, {nil, 0})
  made_up.has(tostring(results), "No candidate can win.", "2 of the first 3 results differ")
  results = tune {axes = {{I = gpu.steps(1, 500)}}, setup = function(p) return spinning(0, p.I) end}
  t.is({#results.rows, results:best()}, {32})
  results = among {answering(0, 8), answering(1, 7)}
  made_up.has(results:best().unchecked_reason, "1 of the first 2 results differ")
end)

t.case("a candidate that fails in the final gives way to the next", function()
  local count = 0
  local results, rows = among({answering(30, 7), function()
    count = count + 1
    return spinning(1, count == 1 and 7 or 8)
  end, answering(8, 7)}, {precompile = false})
  t.is({results:best().params.I, rows[2].time}, {3})
end)

t.case("an unchecked candidate wins only if all are", function()
  t.is(among {answering(30, 7), answering(1, nil)}:best().params.I, 1)
  local results = among {answering(30, nil), answering(1, nil)}
  t.is({results:best().params.I, results:best().unchecked}, {2, true})
  made_up.has(tostring(results), ", unchecked.")
end)

t.case("no candidate wins by what another left in its output, or by spoiling an input", function()
  local x, out = gpu.random("i32", 1000), gpu.buffer("i32", 1000)
  local kept = x:collect()
  local function honest()
    return function() spinning(30)() return x:copy(out) end
  end
  local results, rows = among {
    honest, honest, honest, honest,
    function() return function() return out end end,
    function() return function() x:take(10):copy(out:take(10)) return out end end,
    function() return function() x:copy(out) x:fill(0) return out end end,
  }
  assert(results:best().params.I <= 4 and not results:best().unchecked)
  for i, row in ipairs(rows) do
    t.is({i, (row.error or row.suspect or row.unchecked) ~= nil}, {i, i > 4})
  end
  t.is(x, kept)
end)

t.case("the candidates' buffers are released as the search goes", function()
  local most = 0
  tune {axes = {{I = gpu.steps(1, 60)}}, timeout = 0, precompile = false, interleave = false,
    setup = function()
      collectgarbage()
      most = math.max(most, gpu.memory().used)
      local out = gpu.buffer("u8", 1 << 16)
      return function() return out:fill(1) end
    end}
  assert(most <= 12 << 16, most)
end)

t.case("a saved search has the same winner, ties and report", function()
  local results = tune {axes = {{I = {1, 2, 3}}, {M = {"<b>", "c"}}}, threshold = 1000,
    setup = function(p) return spinning(p.I == 2 and 1 or 9, 7) end}
  local loaded = made_up.load(made_up.saved(results, "json"))
  local function label(row) return tostring(row.params) end
  t.is(label(loaded:best()), label(results:best()))
  t.is(each(loaded.ties, label), each(results.ties, label))
  t.is(tostring(loaded), tostring(results))
  made_up.has(made_up.saved(results, "csv"), '"Final"', '"best"')
  local page = made_up.saved(results, "html")
  made_up.has(page, "Best: I=2", "A typical other value")
  made_up.lacks(page, "<b>")
end)

t.case("an axis's effect is taken along the line through the winner", function()
  local given = {axes = {{A = {1, 2, 3, 4}}, {B = {"x", "y"}}, {C = {5}}}}
  local results = made_up.results(given, function(p)
    return made_up.time(1e-3 * (p.B == "x" and p.A or 1.1 * p.A * p.A))
  end)
  results.tuning = {points = 8, seed = 1}
  made_up.has(tostring(results), [[
| A    |    1 |               +200.0% |   +300.0% |       4 of 4 |
| B    |    x |                +10.0% |    +10.0% |       2 of 2 |]])
end)

t.case("mistakes name gpu.tune", function()
  for text, given in pairs {
    ["tune: budget must be a number of seconds, got -1"] = {budget = -1},
    ["tune: tries must be a whole number from 1 to 100000, got 0"] = {tries = 0},
    ["tune: seed must be a whole number"] = {seed = 0.5},
    ["tune: unknown option 'compare'"] = {compare = "I"},
    ["tune: axis 'I' has no values"] = {axes = {{I = {}}}},
    ["tune: where refuses all 2 states"] = {axes = {{I = {1, 2}}}, where = function() end},
  } do
    given.setup = answering(0, 7)
    t.fails(text, function() tune(given) end)
  end
end)

local SCRIPT = [[
  gpu.tune {name = "t", axes = {{I = gpu.steps(1, 9)}}, timeout = 0, setup = function(p)
    assert(p.I ~= 2, "no build")
    return function() return 7 end
  end}]]

t.case("the flags of gpu.bench apply, and failures matter only if nothing wins", function()
  local script <close> = command.file(SCRIPT)
  local function run(...) return command.gpush {script.path, ...} end
  made_up.has(run("--list").out, "[0] t: 9 states")
  local quiet = run("-a", "I=[1,2]", "-b", "t", "-q")
  t.is({quiet.status, quiet.out}, {0, ""})
  made_up.has(quiet.err, "t: 1 failed, I=2: ")
  t.is(run("-a", "I=2").status, 1)
  command.ends(run("--profile"), 2, "err", "gpu.tune needs times")
  local out <close> = command.folder()
  command.ends(run("--shard", "0/2", "--json", out.path .. "/out.json"), 2, "err",
    "gpu.tune cannot run under --shard")
end)

t.case("-b neither counts nor leaves out a search that a state starts", function()
  local script <close> = command.file [[
    local function idle() end
    gpu.bench {name = "outer", axes = {{N = {1, 2}}}, timeout = 0, setup = function()
      print(#gpu.tune {name = "inner", axes = {{B = {1, 2, 3}}}, timeout = 0,
        setup = function() return idle end}.rows)
      return idle
    end}
    gpu.bench {name = "last", timeout = 0, setup = function() print "last" return idle end}]]
  local function run(...) return command.gpush {script.path, "-q", ...} end
  command.prints(run("-b", "outer"), "3\n3\n")
  command.prints(run("-b", "0", "-b", "1"), "3\n3\nlast\n")
  command.prints(run("-b", "outer", "-b", "inner", "-a", "B=2"), "1\n1\n")
end)

t.case("the prompt prints a search's report once", function()
  local result = command.gpush {"-i", input = SCRIPT .. "\n", env = {"XDG_CONFIG_HOME=/dev/null"}}
  t.is(select(2, result.out:gsub("## t\n", "")), 1)
end)
